"""Giving film back its 24 even frames a second, where it was spread over NTSC's 60 fields.

Four frames of film, A to D, are stored as five: AA BB BC CD DD. Each such cycle is recognised by
itself, so edits and inserts of real video may fall anywhere.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np
from av.video.frame import VideoFrame

from sitegen.video.combs import teeth, thinned
from sitegen.video.picture import Picture, rows_of

_FIELD_SECONDS = 1001 / 60_000
_SLACK_SECONDS = 0.0015
_REPEAT = 0.9  # Noise and all, a repeated field changes by less than this share of its partner.
_FAINT = 0.05  # A mean change, or a mean of teeth, that says nothing.


@dataclass(frozen=True, eq=False)
class _Stored:
    picture: Picture
    lines: np.ndarray
    changes: tuple[float, float]
    """How much the top and the bottom field differ from those of the frame before."""


@dataclass(frozen=True)
class _Cadence:
    first: int
    """The field that is shown first: 0 for the top one."""
    teeth: float
    """How combed the film's own detail looks."""


def without_pulldown(pictures: Iterable[Picture]) -> Iterator[Picture]:
    window: deque[_Stored] = deque()
    cadence: _Cadence | None = None
    for picture in _evened(pictures):
        lines = thinned(picture.frame) if _lasts(picture.start, picture.end, fields=2) else None
        if lines is None or (window and window[-1].picture.form != picture.form):
            yield from (stored.picture for stored in window)
            window.clear()
        if lines is None:
            yield picture
            continue
        before = window[-1].lines if window else lines
        changes = [cv2.norm(lines[field::2], before[field::2], cv2.NORM_L1) for field in (0, 1)]
        window.append(_Stored(picture, lines, (changes[0] / lines.size, changes[1] / lines.size)))
        if len(window) == 5:
            cycle = list(window)
            if (cadence := _cadence_of(cycle, cadence)) is None:
                yield window.popleft().picture
            else:
                yield from _film(cycle, cadence.first)
                window.clear()
    yield from (stored.picture for stored in window)


def _lasts(start: float, end: float, fields: int) -> bool:
    return abs(end - start - fields * _FIELD_SECONDS) < _SLACK_SECONDS


def _evened(pictures: Iterable[Picture]) -> Iterator[Picture]:
    """A disc may store the film's own frames, to be shown for three fields and two in turn."""
    before = None
    for picture in pictures:
        if before:
            if _lasts(before.start, before.end, 3) and _lasts(picture.start, picture.end, 2):
                middle = (before.start + picture.end) / 2
                before, picture = replace(before, end=middle), replace(picture, start=middle)
            yield before
        before = picture
    if before:
        yield before


def _cadence_of(cycle: list[_Stored], before: _Cadence | None) -> _Cadence | None:
    """Five frames are a cycle if two fields repeat, and weaving C anew takes the combs away.

    Where too little moves to show combs, the cycle just `before` sets the beat.
    """
    aa, bb, bc, cd, dd = cycle
    for first in (0, 1):
        expected = before if before and before.first == first else None
        excess = (
            bc.changes[first] - _REPEAT * bc.changes[1 - first],
            dd.changes[1 - first] - _REPEAT * dd.changes[first],
        )
        if sum(excess) > 2 * _FAINT if expected else max(excess) > -_FAINT:
            continue
        rebuilt = teeth(cd.lines, bc.lines) if first == 0 else teeth(bc.lines, cd.lines)
        mixed = max(teeth(each.lines, each.lines) for each in (bc, cd))
        whole = max(rebuilt, *(teeth(each.lines, each.lines) for each in (aa, bb, dd)))
        if mixed >= 2 * whole + _FAINT:
            return _Cadence(first, whole)
        if expected and whole <= 1.5 * expected.teeth + _FAINT:
            return expected
    return None


def _film(cycle: list[_Stored], first: int) -> Iterator[Picture]:
    aa, bb, bc, cd, dd = (stored.picture for stored in cycle)
    frames = aa.frame, bb.frame, _woven(cd.frame, bc.frame, 1 - first), dd.frame
    times = np.linspace(aa.start, dd.end, 5).tolist()
    for frame, (start, end) in zip(frames, pairwise(times), strict=True):
        yield Picture(frame, aa.form, start, end, is_film=True)


def _woven(frame: VideoFrame, other: VideoFrame, field: int) -> VideoFrame:
    """The frame, with one field taken from the other."""
    frame.make_writable()  # Its decoder may still predict from it.
    for plane, source in zip(frame.planes, other.planes, strict=True):
        rows, taken = rows_of(plane), rows_of(source)
        width = min(rows.shape[1], taken.shape[1])
        rows[field::2, :width] = taken[field::2, :width]
    return frame
