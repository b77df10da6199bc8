"""Parsing subtitles with pysubs2, which is taught the looser ways in which people write times."""

import io
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

from pysubs2 import SSAFile
from pysubs2.formats.subrip import SubripFormat

from sitegen.subtitles.cues import plain_text
from sitegen.summary import Cue

_TIME = r"(-?)(?:(\d{1,3}): ?)?(\d{1,3}): ?(\d\d?)(?:[.,:] ?(\d{1,9}))?(?![\w:])"
_ARROW = r" ?[-–—]{1,3} ?> ?"
_TIMING = re.compile(rf"{_TIME}{_ARROW}{_TIME}")
_MEANT_AS_TIMING = re.compile(rf"\S*\w:\d\S*{_ARROW}(?:\S*\d|$)|\S*{_ARROW}\d+:\d+[:.,]\d")
# Whole times need no arrow: YouTube's SBV has a comma.
_WITHOUT_ARROW = re.compile(r"^(\d+:\d+:\d+[.,]\d+)[-–—=>, ]+(\d+:\d+:\d+[.,]\d+)$")
_NUMBER_BEFORE_TIMING = re.compile(rf"^\d+[.)]? (?={_TIMING.pattern})")
_CUE_SETTINGS = r"(?: \w+:\S+)*"
_VTT_REMARK = re.compile(r"\n\n(?:NOTE|STYLE|REGION)(?: .*)?(?=\n)(?:\n(?!.*-->).+)*")
_SUBSTATION = re.compile(r"^\[(?:Script Info|Events)\]", re.IGNORECASE | re.MULTILINE)
_UNTIMED = "-9:00 --> -8:00"  # What ends before the video starts is left out.


@dataclass(frozen=True)
class Parsed:
    cues: tuple[Cue, ...]
    untimed_lines: tuple[int, ...]
    """Where cues were left out because their times cannot be read."""


class _LooseSubrip(SubripFormat):
    """Hours and milliseconds are optional, and a time counts only beside its arrow."""

    TIMESTAMP = re.compile(rf"(?:^(?=[-\d:., ]+{_ARROW}-?\d)|(?<=\d){_ARROW}){_TIME}")

    @staticmethod
    def timestamp_to_ms(groups: Sequence[str]) -> int:
        sign, hours, minutes, seconds, fraction = groups
        time = 3600 * int(hours or 0) + 60 * int(minutes) + float(f"{seconds}.{fraction}")
        return round(-1000 * time if sign else 1000 * time)


def parse(text: str) -> Parsed:
    """The format is told from the text, since files are often given another's suffix."""
    lines = [re.sub(r"[ \t\xa0]+", " ", line).strip(" \ufeff") for line in text.split("\n")]
    if _SUBSTATION.search("\n".join(lines)):
        return _parse_substation(lines)
    return _parse_subrip(lines, "vtt" if text.lstrip("\ufeff \n").startswith("WEBVTT") else "srt")


def _parse_subrip(lines: list[str], markup: str) -> Parsed:
    lines = [
        _WITHOUT_ARROW.sub(r"\1 --> \2", _NUMBER_BEFORE_TIMING.sub("", line)) for line in lines
    ]
    untimed = [
        number
        for number, line in enumerate(lines, 1)
        if _MEANT_AS_TIMING.match(line) and not _TIMING.match(line)
    ]
    for number in untimed:  # Otherwise its words would join the cue before.
        lines[number - 1] = _UNTIMED
    file, text = SSAFile(), _numbered(lines, markup)
    _LooseSubrip.from_file(file, io.StringIO(text), "srt", keep_html_tags=True)
    return Parsed(_cues(file, markup), tuple(untimed))


def _numbered(lines: list[str], markup: str) -> str:
    """The text with one number after every cue's words, and no names or remarks between cues.

    pysubs2 takes all up to the next cue for words, but for a last number, which might be "1962".
    """
    text = re.sub(r"\n{3,}", "\n\n", "\n\n" + "\n".join(lines) + "\n")
    timing = _TIMING.pattern
    if markup == "vtt":
        text, label = _VTT_REMARK.sub("", text), rf"(?<=\n\n)(?!{timing}).+\n"
    elif re.match(r"\s*\d+\n", text):
        label = r"(?<=\n\n)\d+\n\n|\d+\n"
    else:
        label = r"(?<=\n\n)\d+\n"
    head = rf"(?m)^(?:{label})?(?P<times>{timing}){_CUE_SETTINGS}"
    return re.sub(head, r"\n0\n\g<times>\n", text) + "\n0\n"


def _parse_substation(lines: list[str]) -> Parsed:
    """Each line is parsed by itself, since pysubs2 gives up a whole file for one bad line."""
    cues: list[Cue] = []
    untimed = []
    for number, line in enumerate(lines, 1):
        if line.startswith("Dialogue:"):
            try:
                with warnings.catch_warnings(action="ignore"):  # Of layers and margins.
                    cues += _cues(SSAFile.from_string(line, "ass"), "ass")
            except (ValueError, TypeError):
                untimed.append(number)
    return Parsed(tuple(cues), tuple(untimed))


def _cues(file: SSAFile, markup: str) -> tuple[Cue, ...]:
    return tuple(Cue(e.start / 1000, e.end / 1000, plain_text(e.text, markup)) for e in file)
