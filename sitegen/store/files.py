"""Changing the site on disk: only our own files, each by one rename, readable by a web server.

No folder is renamed and no permission is copied, since Windows and network shares refuse both.
"""

import os
import shutil
import stat
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sitegen.errors import SitegenError
from sitegen.store.digests import content_hash

BOOKKEEPING = ".sitegen"
MARKER_FILE = f"{BOOKKEEPING}/site.json"
STAGING = f"{BOOKKEEPING}/staging"
LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}
"""What file managers leave in any folder that they show."""


Files = dict[str, tuple[str, int, int]]
"""The hash, size and time of each file that we wrote in a folder, by its relative path."""


def new_id() -> str:
    return os.urandom(8).hex()


def files_in(folder: Path, prefix: str = "") -> list[str]:
    """The relative paths of all files under a folder. A link counts as a file."""
    files = []
    for entry in os.scandir(folder):
        if entry.is_dir(follow_symlinks=False):
            files += files_in(folder / entry.name, f"{prefix}{entry.name}/")
        else:
            files.append(prefix + entry.name)
    return sorted(files)


def describe(file: Path) -> tuple[str, int, int]:
    status = file.stat()
    return content_hash(file), status.st_size, status.st_mtime_ns


def intact(folder: Path, files: Files) -> Files:
    """Those of the files that are still as we wrote them. Only one whose time is new is read."""
    found = {}
    for name, (content, size, time) in files.items():
        with suppress(OSError):
            status = os.stat(f"{folder}/{name}")  # noqa: PTH116 (a Path costs more than the call)
            if status.st_size == size and (
                status.st_mtime_ns == time or content_hash(folder / name) == content
            ):
                found[name] = (content, size, status.st_mtime_ns)
    return found


@contextmanager
def staging(site: Path) -> Iterator[Path]:
    """An empty folder on the site's own disk, from which a rename can publish."""
    folder = site / STAGING / new_id()
    make_folder(folder)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def refuse_to_overwrite(folder: Path, files: Iterable[str], ours: Collection[str]) -> None:
    for file in sorted(set(files).difference(ours)):
        if os.path.lexists(folder / file):
            raise SitegenError(
                f"{folder / file}: sitegen did not write this file, and will not overwrite it. "
                "Move it away, or choose another folder with -o."
            )


def move_in(staged: Path, folder: Path, names: Iterable[str]) -> Files:
    """Publish the staged files: the video first and the page last, so that it lacks nothing.

    One that is there already keeps its time, so that neither rsync nor a browser sends it again.
    """
    names = sorted(names, key=lambda name: (name == "index.html", not name.endswith(".mp4")))
    for parent in {name.rpartition("/")[0] for name in names}:
        make_folder(folder / parent)
    files = {}
    for name in names:
        file, target = staged / name, folder / name
        content, size, _ = describe(file)
        if target.is_symlink() or not intact(folder, {name: (content, size, 0)}):
            make_readable(file)
            file.replace(target)
        make_readable(target)
        files[name] = content, size, target.stat().st_mtime_ns
    return files


def delete(folder: Path, names: Iterable[str]) -> None:
    """Delete files, and the folders that this empties. One that resists does not spare the rest."""
    errors, parents = [], {folder}
    for path in (folder / name for name in names):
        try:
            if path.parent.resolve().is_relative_to(folder.resolve()):
                parents.update(each for each in path.parents if each.is_relative_to(folder))
                path.unlink(missing_ok=True)
        except OSError as error:
            errors.append(error)
    for parent in sorted(parents, reverse=True):
        with suppress(OSError):
            if LITTER.issuperset(left := [each.name for each in parent.iterdir()]):
                for name in left:
                    (parent / name).unlink()
                parent.rmdir()
    if errors:
        raise errors[0]


def write_whole(path: Path, data: bytes) -> None:
    """Replace a file in one step, so that no interruption leaves half of it."""
    unfinished = path.with_name(f".{path.name}.{new_id()}")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        unfinished.write_bytes(data)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def make_folder(folder: Path) -> None:
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        make_readable(folder)


def make_readable(path: Path) -> None:
    """Let a web server's user read it, whatever our umask."""
    mode = path.stat().st_mode
    wanted = mode | (0o755 if stat.S_ISDIR(mode) else 0o644)
    if wanted != mode:
        with suppress(OSError):  # FAT and some network shares have no permissions to set.
            path.chmod(stat.S_IMODE(wanted))
