"""Turn what the detectors find into transitions as an editor would count them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from sitegen.records import Transition
from sitegen.shots.strip import BLANK_CONTRAST, Strip

SLACK_SECONDS = 0.15  # How far the ends of a gradual transition may be misjudged.
SHORTEST_HOLD_SECONDS = 0.4  # Anything briefer between two gradual changes is part of them.
FADE_STEP = 0.1  # Of the full contrast.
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
    touching = later.start - earlier.end < SHORTEST_HOLD_SECONDS
    if end - earlier.start < LONGEST_JOINED_SECONDS and (
        touching or _is_brief_blank(strip, earlier.end, later.start, BLANK_BETWEEN_FADES_SECONDS)
    ):
        return [Change(earlier.start, end, earlier.divides or later.divides)]
    return [earlier, Change(max(earlier.end, later.start), end, later.divides)]


def _opens_or_closes_video(strip: Strip, change: Change) -> bool:
    """Whether a change leads from or to nothing: a brief blank screen, or hardly any time.

    The strip reaches well past any change, except at the end of the video.
    """
    if change.is_cut:
        return _is_quick_opening_fade(strip, change.start)
    gaps = (0.0, change.start), (change.end, float(strip.times[-1]))
    return any(
        end - start < SHORTEST_HOLD_SECONDS
        or _is_brief_blank(strip, start, end, BLANK_BETWEEN_FADES_SECONDS)
        for start, end in gaps
    )


def _is_quick_opening_fade(strip: Strip, time: float) -> bool:
    """A fade of a few frames is taken for a cut, but it gains its contrast in several steps."""
    if time > BLANK_BETWEEN_FADES_SECONDS + SLACK_SECONDS:
        return False
    frame = np.searchsorted(strip.times, [time])
    contrast = strip.contrast[strip.around(frame, np.arange(-3, 3))[0]]
    steps = np.count_nonzero(np.diff(contrast) > FADE_STEP * contrast[-1])
    blank_until = time - SLACK_SECONDS
    return bool(steps > 1) and (
        blank_until < 0 or _is_brief_blank(strip, 0.0, blank_until, BLANK_BETWEEN_FADES_SECONDS)
    )


def _is_brief_blank(strip: Strip, start: float, end: float, longest: float) -> bool:
    """Whether the screen is blank for most of a gap, or at some time near a very short one."""
    if end - start > longest or end < strip.times[0]:
        return False
    short = end - start < 2 * SLACK_SECONDS
    first, last = strip.shown_at(np.sort([start, end]) + np.array([-1, 1]) * SLACK_SECONDS * short)
    contrast = strip.contrast[first : last + 1]
    return bool((contrast.min() if short else median(contrast)) < BLANK_CONTRAST)
