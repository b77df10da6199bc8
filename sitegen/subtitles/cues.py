"""From cues as they are written, in a file or in a master, to plain text in time order."""

import html
import re
from collections.abc import Iterable
from dataclasses import replace
from html.entities import html5
from itertools import pairwise

from sitegen.curation.text import tidy
from sitegen.summary import Cue

_MARKUP = {
    # SRT has no escapes, so only known tags are markup: "x < y" and "<inaudible>" are text.
    "srt": re.compile(r"</?(?:[bius]|font|span)(?:\s[^<>]*)?>|\{\\[^{}]*\}", re.IGNORECASE),
    "vtt": re.compile(r"<rt>[^<]*|</?[a-z0-9][^<>]*>", re.IGNORECASE),
    # Between {\p1} and {\p0} lies a drawing.
    "ass": re.compile(r"\{[^{}]*\\p[1-9][^{}]*\}[^{]*|\{[^{}]*\}"),
}
_LINE_BREAK = re.compile(r"\\N|<br\s*/?>")
_ENTITY = re.compile(r"&(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|\w+;)")
_UNTIMED_SECONDS = 3.0
_ROLLING_LINES = 4


def plain_text(text: str, markup: str) -> str:
    """A cue's words alone. `markup` is "srt", "vtt", "ass", or "" for none."""
    if markup == "ass":
        text = text.replace(r"\n", " ").replace(r"\h", " ")
    if markup:
        text = _ENTITY.sub(_character, _MARKUP[markup].sub("", _LINE_BREAK.sub("\n", text)))
    return "\n".join(filter(None, map(tidy, text.split("\n"))))


def in_order(cues: Iterable[Cue]) -> tuple[Cue, ...]:
    """The cues that have words, once each. One that has no length lasts until the next."""
    distinct = dict.fromkeys(cue for cue in cues if cue.text)
    ordered = _unrolled(sorted(distinct, key=lambda cue: cue.start))
    timed = []
    for index, cue in enumerate(ordered):
        end = cue.end
        if end <= cue.start:
            later = [
                each.start for each in ordered[index + 1 : index + 2] if each.start > cue.start
            ]
            end = min([cue.start + _UNTIMED_SECONDS, *later])
        if end > 0:
            timed.append(Cue(round(max(0.0, cue.start), 3), round(end, 3), cue.text))
    return tuple(timed)


def _unrolled(cues: list[Cue]) -> list[Cue]:
    """Captions that roll up the screen repeat the lines before. A transcript wants each once."""
    new = [replace(cue, text=_new_lines(before.text, cue.text)) for before, cue in pairwise(cues)]
    rolled = sum(rest.text not in ("", cue.text) for rest, cue in zip(new, cues[1:], strict=True))
    if rolled < max(2, len(cues) / 3):
        return cues
    return [cues[0], *(cue for cue in new if cue.text)]


def _new_lines(before: str, text: str) -> str:
    shown, lines = before.split("\n"), text.split("\n")
    repeats = (count for count in range(_ROLLING_LINES, 0, -1) if shown[-count:] == lines[:count])
    return "\n".join(lines[next(repeats, 0) :])


def _character(entity: re.Match[str]) -> str:
    """Only a whole, known entity is one: left to itself, `unescape` finds "&not" in "&notes;"."""
    is_known = entity[1] in html5 or entity[1].startswith("#")
    return html.unescape(entity[0]) if is_known else entity[0]
