"""Finding the videos among the files and folders that the user names."""

import glob
import os
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from sitegen.store.cache import CACHE_TAG
from sitegen.store.files import MARKER_FILE
from sitegen.video.formats import VIDEO_SUFFIXES
from sitegen.video.parts import LeftOut, recordings

SYSTEM_FOLDERS = {"$RECYCLE.BIN", "System Volume Information", "lost+found", "@eaDir", "#recycle"}


@dataclass(frozen=True)
class Found:
    """A recording, and the folder that it was sought in. The paths are absolute."""

    parts: tuple[Path, ...]
    root: Path
    name: str
    """Its first part's path within that folder, as text that is the same on every system."""
    file_name: str
    """What a page with no title calls it."""
    by_itself: bool = False

    @property
    def path(self) -> Path:
        return self.parts[0]


@dataclass(frozen=True)
class Search:
    videos: tuple[Found, ...]
    passed_over: tuple[LeftOut, ...]
    unreadable: dict[Path, OSError]
    empty_folders: tuple[Path, ...]


def as_name(path: Path) -> str:
    return unicodedata.normalize("NFC", os.fsencode(path.as_posix()).decode(errors="replace"))


def find_videos(sources: Iterable[Path], site: Path, trees: Container[Path] = ()) -> Search:
    """Take files as they are named, and search folders by suffix.

    `trees` were built before with their subfolders. Once tapes/ has been, tapes/1964/new.mp4 is
    1964/new.mp4 however it is named.
    """
    roots: dict[Path, Path] = {}
    unreadable: dict[Path, OSError] = {}
    alone, empty_folders = set(), []
    for source in (path for each in sources for path in _expanded(each)):
        if os.path.isdir(source):  # noqa: PTH112 (Path.is_dir raises where access is denied)
            root = source.resolve()
            paths = list(_search(root, root, {site}, unreadable))
            if not paths:
                empty_folders.append(source)
        else:  # A link that is named keeps its own name.
            root = source.parent.resolve()
            alone.update(paths := [root / source.name])
        root = next((tree for tree in reversed(root.parents) if tree in trees), root)
        for path in paths:
            # A file that is named twice keeps the longer of its names.
            if root in roots.setdefault(path, root).parents:
                roots[path] = root
    grouping = recordings(sorted(roots))
    videos = [
        Found(
            each.parts,
            root := roots[each.parts[0]],
            as_name(each.parts[0].relative_to(root)),
            os.fsencode(each.name).decode(errors="replace"),
            each.parts[0] in alone,
        )
        for each in grouping.recordings
    ]
    return Search(_named_apart(videos), grouping.left_out, unreadable, tuple(empty_folders))


def holds_videos(folder: Path, site: Path) -> bool:
    """False for a folder that has gone empty or missing, as on a disk that is not mounted."""
    return any(_search(folder, folder, {site}, {}))


def _expanded(source: Path) -> list[Path]:
    """Windows leaves patterns such as *.mpg to the program, and so does a project file."""
    if os.path.lexists(source):
        return [source]
    return sorted(map(Path, glob.glob(str(source).replace("[", "[[]")))) or [source]  # noqa: PTH207


def _named_apart(videos: list[Found]) -> tuple[Found, ...]:
    """Lengthen each shared name by its folders: reel.mp4 becomes 1963/reel.mp4."""
    while True:
        uses = Counter(each.name for each in videos)
        longer = [
            replace(
                each, root=each.root.parent, name=as_name(each.path.relative_to(each.root.parent))
            )
            if uses[each.name] > 1
            else each
            for each in videos
        ]
        if longer == videos:
            return tuple(videos)
        videos = longer


def _search(
    folder: Path, root: Path, seen: set[Path], unreadable: dict[Path, OSError]
) -> Iterator[Path]:
    real = folder.resolve()
    # A link may lead in a circle, or to a folder that the search reaches by its own name.
    if real in seen or (real != folder and real.is_relative_to(root)):
        return
    seen.add(real)
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        unreadable[folder] = error
        return
    if folder != root and any(os.path.lexists(folder / mark) for mark in (MARKER_FILE, CACHE_TAG)):
        return
    for entry in entries:
        path = folder / entry.name
        if entry.name.startswith(".") or entry.name in SYSTEM_FOLDERS:
            continue
        if os.path.isdir(path):  # noqa: PTH112
            yield from _search(path, root, seen, unreadable)
        elif path.suffix.lower() in VIDEO_SUFFIXES:
            yield path
