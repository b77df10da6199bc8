"""One recording in several files: what a DVD or a camera split by size, and what goes with it."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, takewhile
from pathlib import Path

_DVD_TITLE = re.compile(r"VTS_(?P<title>\d\d)_(?P<part>[1-9])\.VOB", re.IGNORECASE)
_DVD_MENU = re.compile(r"(?:VIDEO_TS|VTS_\d\d_0)\.VOB", re.IGNORECASE)
# A GoPro before the HERO6 follows GOPR0042.MP4 with GP010042.MP4.
_OLD_GOPRO = re.compile(r"G(?:OPR|P(?P<part>\d\d))\d{4}\.MP4", re.IGNORECASE)
# Names that only a split recording has, with the folder where the name alone is not enough.
_NUMBERED_PARTS = re.compile(
    r"""
      .*/VTS_\d\d_([1-9])\.VOB
    | .*/G[HXP](\d\d)\d{4}\.MP4                      # GoPro
    | .*/DJI_\d{4}_(\d{3})\.(?:MP4|MOV)
    | (?P<canon>[A-Z]{2}\d{4})/(?P=canon)(\d\d)\.MXF  # Canon XF
    """,
    re.IGNORECASE | re.VERBOSE,
)
_PROXY_SUFFIXES = {".lrv", ".lrf"}
_PROXY_FOLDERS = {"proxy", "proxies", "sub"}
_PROXY_ENDING = re.compile(r"[-_. ]proxy$", re.IGNORECASE)
_SONY_PROXY_ENDING = re.compile(r"(?<=\d)S0\d$")


@dataclass(frozen=True)
class Recording:
    parts: tuple[Path, ...]
    """In order. The first stands for the whole."""
    name: str
    """The first part's name; or for a DVD its folder's, as in "Wedding.vob"."""


@dataclass(frozen=True)
class LeftOut:
    path: Path
    reason: str


@dataclass(frozen=True)
class Grouping:
    recordings: tuple[Recording, ...]
    left_out: tuple[LeftOut, ...]


def recordings(paths: Sequence[Path]) -> Grouping:
    """Group files into recordings, in the order of their first parts.

    A first part brings its later ones, whether or not they are among `paths`. A menu or a proxy
    is kept if it is the only path, since it must then be what was asked for.
    """
    stems = {(path.parent, path.stem.lower()) for path in paths}
    reasons = {path: _why_left_out(path, stems) if len(paths) > 1 else "" for path in paths}
    groups = [parts_of(path) for path, reason in reasons.items() if not reason]
    later = {part for parts in groups for part in parts[1:]}
    groups = [parts for parts in groups if parts[0] not in later]
    titles = Counter(parts[0].parent for parts in groups if _DVD_TITLE.fullmatch(parts[0].name))
    return Grouping(
        tuple(Recording(parts, _name(parts[0], titles[parts[0].parent])) for parts in groups),
        tuple(LeftOut(path, reason) for path, reason in reasons.items() if reason),
    )


def parts_of(first_part: Path) -> tuple[Path, ...]:
    """The files of the recording that begins with this one, up to any that is missing.

    A part from the middle of a recording is a recording by itself.
    """
    earlier = next(_neighbours(first_part, -1), None)
    if earlier and _holds_data(earlier):
        return (first_part,)
    return (first_part, *takewhile(_holds_data, _neighbours(first_part, +1)))


def _neighbours(path: Path, step: int) -> Iterator[Path]:
    """The names that the parts after this one would have, or the parts before it."""
    name = path.name
    if old := _OLD_GOPRO.fullmatch(name):
        for number in count(int(old["part"] or 0) + step, step):
            start = f"GP{number:02}" if number else "GOPR"
            yield path.with_name((start if name[0] == "G" else start.lower()) + name[4:])
    elif match := _NUMBERED_PARTS.fullmatch(f"{path.parent.name}/{name}"):
        first, last = (end - len(path.parent.name) - 1 for end in match.span(match.lastindex or 0))
        for number in takewhile(bool, count(int(name[first:last]) + step, step)):
            yield path.with_name(f"{name[:first]}{number:0{last - first}}{name[last:]}")


def _holds_data(path: Path) -> bool:
    return os.path.isfile(path) and path.stat().st_size > 0  # noqa: PTH113 (it never raises)


def _why_left_out(path: Path, stems: set[tuple[Path, str]]) -> str:
    if _DVD_MENU.fullmatch(path.name):
        return "it is a DVD's menu"
    if _DVD_TITLE.fullmatch(path.name) and path.exists() and not _holds_data(path):
        return "it is empty"
    if path.suffix.lower() in _PROXY_SUFFIXES or _is_proxy_of_one(path, stems):
        return "it is a proxy, a small copy of another video"
    return ""


def _is_proxy_of_one(path: Path, stems: set[tuple[Path, str]]) -> bool:
    """Whether it is named as a proxy, and its master is there: otherwise it is all there is."""
    stem, folder = _PROXY_ENDING.sub("", path.stem), path.parent
    places = [folder] if stem != path.stem else []
    if folder.name.lower() in _PROXY_FOLDERS:
        places += [folder.parent / name for name in ("CLIP", "Clip")]
        places += [folder.parent] if folder.name.lower() != "sub" else []
        stem = _SONY_PROXY_ENDING.sub("", stem)
    return any((place, stem.lower()) in stems for place in places)


def _name(first_part: Path, titles_in_folder: int) -> str:
    title = _DVD_TITLE.fullmatch(first_part.name)
    folder = first_part.absolute().parent
    disc = (folder.parent if folder.name.upper() == "VIDEO_TS" else folder).name
    if not title or not disc:
        return first_part.name
    number = f", title {int(title['title'])}" if titles_in_folder > 1 else ""
    part = f", part {title['part']}" if title["part"] != "1" else ""
    return f"{disc}{number}{part}.vob"
