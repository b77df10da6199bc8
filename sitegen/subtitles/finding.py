"""Matching the subtitle files in a folder to its videos, by their names."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from sitegen.curation.text import fold
from sitegen.subtitles.languages import language_in_name
from sitegen.subtitles.logs import is_camera_log
from sitegen.summary import SubtitleKind
from sitegen.video.formats import VIDEO_SUFFIXES
from sitegen.video.parts import recordings

# In order of preference, among files of the same age.
SUBTITLE_SUFFIXES = (".vtt", ".srt", ".ass", ".ssa", ".sbv")
_UNREAD_SUFFIXES = {".dfxp", ".idx", ".sami", ".scc", ".smi", ".sub", ".sup", ".ttml"}
_KINDS: dict[str, SubtitleKind] = {"sdh": "sdh", "cc": "sdh", "hi": "sdh"}
_KINDS |= {"forced": "forced", "foreign": "forced"}
_FILLERS = {"", "default", "full", "sub", "subs", "subtitles", "captions", "und"}
_SEPARATOR = re.compile(r"[-._ (\[]")


@dataclass(frozen=True)
class SubtitleFile:
    path: Path
    language: str
    """A BCP 47 tag, or empty where the file's name has none."""
    kind: SubtitleKind = ""


@dataclass(frozen=True)
class FoundSubtitles:
    files: tuple[SubtitleFile, ...] = ()
    unused: tuple[str, ...] = ()
    """A line for the curator about each file that is passed over."""


def find_subtitles(videos: Iterable[Path]) -> dict[Path, FoundSubtitles]:
    """Each video's NAME.srt, NAME.it.vtt and so on. A folder is listed once.

    A file that belongs to no video is reported with the first of its folder's videos.
    """
    folders: defaultdict[Path, list[Path]] = defaultdict(list)
    found = {}
    for video in videos:
        folders[video.parent].append(video)
        found[video] = FoundSubtitles()
    for folder, wanted in folders.items():
        found |= _in_folder(folder, wanted)
    return found


def _in_folder(folder: Path, videos: list[Path]) -> dict[Path, FoundSubtitles]:
    try:
        paths = [folder / name for name in sorted(os.listdir(folder)) if name[0] != "."]  # noqa: PTH208
    except OSError:  # The masters may be on a disk that is not mounted.
        return {}
    files = [p for p in paths if p.suffix.lower() in {*SUBTITLE_SUFFIXES, *_UNREAD_SUFFIXES}]
    if not files:
        return {}
    masters = sorted({*videos, *(p for p in paths if p.suffix.lower() in VIDEO_SUFFIXES)})
    names, first_parts = _names(masters)
    candidates: defaultdict[Path, list[SubtitleFile]] = defaultdict(list)
    unused: defaultdict[Path, list[str]] = defaultdict(list)
    for path in files:
        owners, words = _owners(path.stem, names)
        if not owners:
            unused[videos[0]].append(_not_used(path, "no video beside it has its name"))
        for owner in owners:
            if first := first_parts.get(owner):
                reason = f"{owner.name} continues {first.name}, and shares its subtitles"
                unused[first].append(_not_used(path, reason))
            elif isinstance(file := _described(path, words), SubtitleFile):
                candidates[owner].append(file)
            else:
                unused[owner].append(_not_used(path, file))
    return {video: _one_of_each(video, candidates[video], unused[video]) for video in videos}


def _names(masters: list[Path]) -> tuple[dict[str, list[Path]], dict[Path, Path]]:
    """The videos by each name that their subtitles may have, and each later part's first."""
    names: defaultdict[str, list[Path]] = defaultdict(list)
    for master in masters:
        for name in {fold(master.name), fold(master.stem)}:
            names[name].append(master)
    first_parts: dict[Path, Path] = {}
    for recording in recordings(masters).recordings:
        first, *later = recording.parts
        names.setdefault(fold(Path(recording.name).stem), [first])
        first_parts |= dict.fromkeys(later, first)
    return names, first_parts


def _owners(stem: str, names: dict[str, list[Path]]) -> tuple[list[Path], str]:
    """The videos with the longest name that `stem` begins with, and the rest of it."""
    for end in reversed([*(mark.start() for mark in _SEPARATOR.finditer(stem)), len(stem)]):
        if alike := names.get(fold(stem[:end])):
            exact = [video for video in alike if stem[:end] in (video.name, video.stem)]
            return exact or alike, stem[end:]
    return [], ""


def _described(path: Path, ending: str) -> SubtitleFile | str:
    """The file as its name describes it, or why it is not used."""
    if path.suffix.lower() in _UNREAD_SUFFIXES:
        return "this format is not read. Save it as SRT or WebVTT"
    language = ""
    kind: SubtitleKind = ""
    for word in _words(ending):
        # "hi" is Hindi, unless it follows a language: then it is for the hearing impaired.
        if not language and (language := language_in_name(word)):
            continue
        if fold(word) in _KINDS:
            kind = _KINDS[fold(word)]
        elif fold(word) not in _FILLERS and language_in_name(word) != (language or None):
            return f"{word!r} in its name is not a language. To use it, name it like NAME.en.srt"
    return SubtitleFile(path, language, kind)


def _words(ending: str) -> Iterator[str]:
    for piece in re.split(r"[.,()\[\]]", ending):
        piece = piece.strip("-_ ")
        yield from [piece] if language_in_name(piece) else re.split(r"[-_ ]", piece)


def _one_of_each(video: Path, files: list[SubtitleFile], unused: list[str]) -> FoundSubtitles:
    """One file of each language and kind: the newest that holds subtitles."""
    groups: defaultdict[tuple[str, bool, str], list[SubtitleFile]] = defaultdict(list)
    for file in files:
        groups[file.language, file.kind == "forced", file.kind].append(file)
    chosen, passed_over = [], []
    for _, rivals in sorted(groups.items()):
        best = max(rivals, key=lambda file: _merit(file.path, video)) if rivals[1:] else rivals[0]
        chosen.append(best)
        reason = f"{best.path.name} is used for that language. Remove the one that is out of date"
        passed_over += [_not_used(file.path, reason) for file in rivals if file != best]
    return FoundSubtitles(tuple(chosen), (*unused, *passed_over))


def _merit(path: Path, video: Path) -> tuple[bool, bool, int, int]:
    try:
        with path.open("rb") as file:
            head, changed = file.read(4096), os.fstat(file.fileno()).st_mtime_ns
    except OSError:
        return False, False, 0, 0
    is_its_alone = fold(path.name).startswith(fold(video.name))
    order = SUBTITLE_SUFFIXES.index(path.suffix.lower())
    return _holds_words(head), is_its_alone, changed, -order


def _holds_words(head: bytes) -> bool:
    """A glance at a file's start, so that an empty file or a drone's log displaces nothing."""
    text = head.decode(errors="replace").replace("\0", "")
    cues = re.split(r"(?m)^(?:\d+\s+)?[\d:.,]+ ?--> ?[\d:.,]+|^Dialogue:(?:[^,]*,){9}", text)[1:]
    return not is_camera_log(cues) and len(text.split()) > 1


def _not_used(path: Path, reason: str) -> str:
    return f"{path} is not used: {reason}."
