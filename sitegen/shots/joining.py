"""Turn what the detectors find into transitions as an editor would count them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sitegen.records import Transition
from sitegen.shots.strip import Strip

BLANK_CONTRAST = 3.0  # Levels. One line of small white text on black has about five.
SLACK_SECONDS = 0.15  # How far the ends of a gradual transition may be misjudged.
LONGEST_JOINED_SECONDS = 6.0

# A blank screen is part of the transitions around it up to these lengths, and beyond them a shot.
BLANK_BETWEEN_FADES_SECONDS = 1.5
BLANK_BESIDE_CUT_SECONDS = 0.6
BLANK_BETWEEN_CUTS_SECONDS = 0.14


@dataclass(frozen=True)
class Change:
    """A cut or a gradual change of picture, with the same times as a `Transition`."""

    start: float
    end: float
    divides: bool = True
    """False for a fade that only opens or closes a shot whose boundary is elsewhere."""

    @property
    def is_cut(self) -> bool:
        return self.start == self.end

    @property
    def transition(self) -> Transition:
        return Transition(self.start, self.end)


def join(strip: Strip, found: Sequence[Change]) -> list[Change]:
    """Put changes in order without overlaps, so that one passage through black is one boundary."""
    joined: list[Change] = []
    for change in sorted(_without_doubles(found), key=lambda change: change.transition.boundary):
        if joined:
            change = replace(change, start=max(change.start, joined[-1].start))
            joined.extend(_met(strip, joined.pop(), change))
        else:
            joined.append(change)
    return [
        replace(change, divides=False) if _opens_or_closes_video(strip, change) else change
        for change in joined
    ]


def with_others(found: list[Change], others: Sequence[Change]) -> list[Change]:
    """Add those of `others` that are not a second account of a change already found."""
    return found + [
        other
        for other in others
        if all(max(other.start - old.end, old.start - other.end) > SLACK_SECONDS for old in found)
    ]


def _without_doubles(found: Sequence[Change]) -> list[Change]:
    """One cut in the middle of a span is the better account of it; several are the span's steps."""
    doubles = set()
    for span in found:
        inside = [cut for cut in found if cut.is_cut and span.start < cut.start < span.end]
        quarter = (span.end - span.start) / 4
        if any(span.start + quarter < cut.start < span.end - quarter for cut in inside):
            doubles.update([span] if len(inside) == 1 else inside)
    return [change for change in found if change not in doubles]


def _met(strip: Strip, earlier: Change, later: Change) -> list[Change]:
    """What becomes of two changes that follow each other."""
    if earlier.is_cut and later.is_cut:
        between = strip.contrast[slice(*np.searchsorted(strip.times, [earlier.end, later.start]))]
        brief = later.start - earlier.end < BLANK_BETWEEN_CUTS_SECONDS
        if brief and (between < BLANK_CONTRAST).all():
            return [Change(earlier.start, later.end)]
        return [earlier, later]
    if earlier.is_cut or later.is_cut:
        # The cut's time is exact, so the fade gives way, and the cut is the boundary.
        apart = not _is_brief_blank(strip, earlier.end, later.start, BLANK_BESIDE_CUT_SECONDS)
        if earlier.is_cut:
            return [earlier, replace(later, divides=later.divides and apart)]
        end = min(earlier.end, later.start)
        return [Change(earlier.start, end, earlier.divides and apart), later]
    end = max(earlier.end, later.end)
    touching = later.start - earlier.end < SLACK_SECONDS
    if end - earlier.start < LONGEST_JOINED_SECONDS and (
        touching or _is_brief_blank(strip, earlier.end, later.start, BLANK_BETWEEN_FADES_SECONDS)
    ):
        return [Change(earlier.start, end, earlier.divides or later.divides)]
    return [earlier, Change(max(earlier.end, later.start), end, later.divides)]


def _opens_or_closes_video(strip: Strip, change: Change) -> bool:
    """The strip reaches well past any change, except at the end of the video."""
    gaps = (0.0, change.start), (change.end, float(strip.times[-1]))
    return not change.is_cut and any(
        _is_brief_blank(strip, *gap, BLANK_BETWEEN_FADES_SECONDS) for gap in gaps
    )


def _is_brief_blank(strip: Strip, start: float, end: float, longest: float) -> bool:
    """Whether the screen is blank for most of a gap, or at some time near a very short one."""
    if end - start > longest or end < strip.times[0]:
        return False
    short = end - start < 2 * SLACK_SECONDS
    first, last = strip.shown_at(np.sort([start, end]) + np.array([-1, 1]) * SLACK_SECONDS * short)
    contrast = strip.contrast[first : last + 1]
    return bool((contrast.min() if short else np.median(contrast)) < BLANK_CONTRAST)
