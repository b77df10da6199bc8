"""Telling the text that nobody would search for: clocks, counters, watermarks and nonsense."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sitegen.recognise.text_lines import Line, bare, likeness
from sitegen.recognise.text_sightings import Box, Sighting

_TIMECODE = re.compile(r"\d{1,2}[:;] ?\d\d[:;] ?\d\d([:;.,] ?\d{1,3})?( ?[AP]M\b)?", re.I)
_CLOCK = re.compile(r"(\b[AP]M ?)?\d{1,2}[:;] ?\d\d( ?[AP]M\b)?", re.I)
_NUMBER = re.compile(r"\d[\d\W]*")
_YEAR = re.compile(r"\W*(1[89]|20)\d\d\W*")
_LONGEST_LABEL = 4  # Such as "TCR" or "PLAY", beside a timecode.
_LEAST_COUNTS = 3
_LEGIBLE, _CLEAR = 0.9, 0.97
_LOGO_SECONDS, _HEADLINE_SECONDS = 60, 300


def without_clocks(sightings: Sequence[Sighting]) -> Iterator[Sighting]:
    """Hours and minutes may be part of a notice, unless that is where they also stand alone."""
    faces = {_spot(s.box): s.box for s in sightings if _CLOCK.fullmatch(s.text)}.values()
    for sighting in sightings:
        text = _TIMECODE.sub(" ", sighting.text)
        if _CLOCK.search(text) and any(face.meets(sighting.box) for face in faces):
            text = _CLOCK.sub(" ", text)
        if _length(text) > (0 if text == sighting.text else _LONGEST_LABEL):
            yield replace(sighting, text=" ".join(text.split()))


def _spot(box: Box) -> tuple[int, int]:
    x, y = box.middle
    return int(x * 20), int(y * 20)


def without_counters(sightings: Iterable[Sighting]) -> Iterator[Sighting]:
    """A counter shows a new number in one place each second. One that comes to rest stays."""
    runs: dict[str, list[list[Sighting]]] = defaultdict(list)
    for sighting in sorted(sightings, key=lambda sighting: sighting.seen):
        if sighting.seconds > 1 or not _NUMBER.search(sighting.text):
            yield sighting
            continue
        alike = runs[bare(_NUMBER.sub("", sighting.text))]
        for run in alike[-8:]:
            if sighting.seen - run[-1].seen <= 2 and run[-1].box.meets(sighting.box):
                run.append(sighting)
                break
        else:
            alike.append([sighting])
    for run in (run for alike in runs.values() for run in alike):
        # Small print that is misread gives the same few numbers over again.
        if len({bare(sighting.text) for sighting in run}) < max(_LEAST_COUNTS, 0.8 * len(run)):
            yield from run


def without_watermarks(lines: Sequence[Line], duration: float) -> list[Line]:
    """A watermark's misreadings go with it."""
    stays: dict[tuple[str, int, int], list[Line]] = defaultdict(list)
    for line in lines:
        x, y = line.box.middle
        stays[bare(line.text), int(x * 3), int(y * 3)].append(line)
    marks = [
        max(stay, key=lambda line: line.seconds)
        for stay in stays.values()
        if _is_watermark(stay, duration)
    ]
    return [line for line in lines if not any(_is_reading_of(line, mark) for mark in marks)]


def _is_watermark(stay: list[Line], duration: float) -> bool:
    """`stay` is every time that one text was in one part of the picture."""
    longest = max(stay, key=lambda line: line.seconds)
    stay = [line for line in stay if line.box.meets(longest.box)]
    seconds = sum(line.seconds for line in stay)
    outlasted = sum(_outlasted(line) for line in stay)
    is_throughout = seconds >= max(8, 0.8 * duration)
    # A headline also outlasts the pictures of its story, but it is wider than a logo.
    limit = _LOGO_SECONDS if longest.box.width < 0.35 else _HEADLINE_SECONDS
    if outlasted >= limit or (is_throughout and outlasted >= 3):
        return True
    # A faint logo shows only now and then, against a ground that suits it.
    flickers = len(stay) >= 3 and " " not in longest.text and seconds <= 3 * len(stay)
    return _is_in_corner(longest.box) and (flickers or seconds >= max(8, duration / 2))


def _outlasted(line: Line) -> int:
    return sum(sighting.outlasted for sighting in line.sightings)


def _is_in_corner(box: Box) -> bool:
    return (box.right < 0.35 or box.left > 0.65) and (box.bottom < 0.25 or box.top > 0.75)


def _is_reading_of(line: Line, mark: Line) -> bool:
    if not line.box.meets(mark.box):
        return False
    is_garbled = line.best.confidence < _CLEAR and line.box.width < 1.5 * mark.box.width
    return is_garbled or (
        line.box.width < 2 * mark.box.width and likeness(line.text, mark.text) > 0
    )


def is_fragment(line: Line, others: Iterable[Line]) -> bool:
    """Whether it is a part of a longer line, which is on screen for all of its time."""
    part = bare(line.text)
    around = (bare(other.text) for other in others if other.last_seen >= line.last_seen)
    return not line.best.is_firm and any(part in whole and part != whole for whole in around)


def is_legible(line: Line) -> bool:
    """Whether it may be quoted. One wrong letter costs a short line more confidence."""
    return line.best.confidence >= (_LEGIBLE if _length(line.text) > 5 else _CLEAR)


def says_something(line: Line) -> bool:
    """Whether it could stand alone. Shapes in a picture pass for a letter or two, or for digits."""
    letters = "".join(filter(str.isalpha, line.text))
    if _YEAR.fullmatch(line.text):
        return line.seconds > 1
    is_word = _length(letters) >= 3 and len(set(letters.casefold())) > 1
    return is_word and (line.seconds > 1 or line.best.confidence >= 0.95)


def is_figure(line: Line) -> bool:
    """Whether it is a number that is worth keeping beside words."""
    return line.best.is_firm and _length(line.text) >= 3


def _length(text: str) -> int:
    """In letters. A Chinese or Japanese character says as much as two."""
    return sum(1 + (unicodedata.east_asian_width(sign) == "W") for sign in text if sign.isalnum())
