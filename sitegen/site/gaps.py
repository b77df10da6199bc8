"""The stretches of a video that are not content: junk that was removed, and withheld passages."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from sitegen.summary import Passage, RemovedFrame, Summary

WITHHELD = "withheld"
LONG_JUNK = 5.0
"""Seconds. Less may be a pause between scenes, with sound that belongs to them."""
ROUNDING = 0.002
"""Seconds. Times that differ by less are the same, rounded differently."""


@dataclass(frozen=True)
class Gap:
    start: float
    end: float
    reason: str
    """A `Reason` or `WITHHELD`, which are also the keys of their names among the page's words."""
    image: str = ""
    skipped: bool = True
    """Whether playing on jumps over it."""


def find_gaps(summary: Summary) -> list[Gap]:
    """In time order. None overlaps another, and one that touches another ends where that starts."""
    times = [keyframe.time for keyframe in summary.keyframes]
    junk = [
        piece
        for frame in summary.removed
        # A picture that is shown must play, whatever was thought of its stretch.
        if bisect_left(times, frame.start) == bisect_left(times, frame.end)
        for piece in _outside(frame, summary.withheld)
    ]
    withheld = [Gap(passage.start, passage.end, WITHHELD) for passage in summary.withheld]
    runs: list[list[Gap]] = []
    for gap in sorted([*junk, *withheld], key=lambda gap: gap.start):
        if not runs or gap.start > runs[-1][-1].end + ROUNDING:
            runs.append([gap])
        elif gap.end > runs[-1][-1].end:
            runs[-1].append(replace(gap, start=runs[-1][-1].end))
    return [gap for run in runs for gap in _joined(run)]


def content_length(summary: Summary) -> float:
    """The video's length in seconds, without its gaps."""
    return summary.source.duration - sum(gap.end - gap.start for gap in find_gaps(summary))


def trimmed_spans(summary: Summary, gaps: Sequence[Gap]) -> list[tuple[float, float]]:
    """The start and end of each keyframe's span, without the gaps at either end of it."""
    starts = [gap.start for gap in gaps]

    def gap_at(time: float) -> Gap | None:
        place = bisect_right(starts, time) - 1
        return gaps[place] if place >= 0 and time < gaps[place].end else None

    spans = []
    for keyframe in summary.keyframes:
        start, end = keyframe.start, keyframe.end
        while (gap := gap_at(start + ROUNDING)) and gap.end <= keyframe.time + ROUNDING:
            start = gap.end
        while (gap := gap_at(end - ROUNDING)) and gap.start > keyframe.time:
            end = gap.start
        spans.append((start, end))
    return spans


def _outside(frame: RemovedFrame, passages: Sequence[Passage]) -> Iterator[Gap]:
    """What is left of a removed frame's stretch around the passages."""
    start = frame.start
    for passage in sorted(passages, key=lambda passage: passage.start):
        if start < passage.start < frame.end:
            yield Gap(start, passage.start, frame.reason, frame.image)
        if passage.start < frame.end:
            start = max(start, passage.end)
    if start < frame.end:
        yield Gap(start, frame.end, frame.reason, frame.image)


def _joined(run: Sequence[Gap]) -> Iterator[Gap]:
    """Gaps that touch are long or short together, and those of one kind are one."""
    is_long = run[-1].end - run[0].start >= LONG_JUNK
    for reason, alike in groupby(run, key=lambda gap: gap.reason):
        first, *rest = alike
        end = rest[-1].end if rest else first.end
        yield replace(first, end=end, skipped=is_long or reason == WITHHELD)
