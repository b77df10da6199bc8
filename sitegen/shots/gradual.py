"""Find dissolves, wipes and fades: spans of many lengths are screened, and the likely ones judged.

Each span is described by frames at fixed shares of its length, so one network serves all lengths.
"""

import numpy as np

from sitegen.records import Floats
from sitegen.shots.likeness import compare, side_by_side
from sitegen.shots.motion import unexplained_change
from sitegen.shots.networks import Network, Networks
from sitegen.shots.sliding import seam_features, sliding_features
from sitegen.shots.strip import BLANK_CONTRAST, Indices, Seconds, Strip, difference, row_means

SCREEN_THRESHOLD = 0.25
THRESHOLD = 0.93  # Gradual transitions are far rarer in real videos than in training.
FADE_THRESHOLD = 0.8  # Little else leads from a picture to a blank screen, or back.
LEAST_CHANGE = 1.0  # Mean levels of luma between a span's ends.
MOST_OFF_LINE = 0.6  # Of the distance between a span's ends. Half-way through a wipe it is 0.5.

TICKS_A_SECOND = 12
HALF_LENGTHS = np.array([1, 2, 3, 4, 6, 9, 13, 18, 24])  # Ticks.
LONGEST_SECONDS = 2 * int(HALF_LENGTHS[-1]) / TICKS_A_SECOND
FLANK_TICKS = 5, 16  # The least and most that is looked at beyond each end.

# The nine frames that describe a span.
EARLIER, BEFORE, START, EARLY, MIDDLE, LATE, END, AFTER, LATER = range(9)
STEPS = [(probe, probe + 1) for probe in range(LATER)]
STRIDES = [(START, MIDDLE), (MIDDLE, END), (EARLY, LATE), (START, END)]
OUTSIDE = [(BEFORE, AFTER), (EARLIER, LATER), (EARLIER, START), (END, LATER)]
PAIRS = STEPS + STRIDES + OUTSIDE
BLENDS = [(START, MIDDLE, END), (START, EARLY, MIDDLE), (EARLY, MIDDLE, LATE), (MIDDLE, LATE, END)]


def find_gradual(
    strip: Strip, start: float, end: float, networks: Networks
) -> list[tuple[float, float]]:
    """The starts and ends of gradual changes centred between two times. They may overlap."""
    spans, features = screened_spans(strip, start, end, networks.screen)
    if not len(spans):
        return []
    scores = networks.gradual.probability(features)
    found = []
    blank = strip.contrast[strip.shown_at(spans)] < BLANK_CONTRAST
    needed = np.where(blank[:, 0] != blank[:, 1], FADE_THRESHOLD, THRESHOLD)
    while (scores > needed).any():
        best = spans[np.argmax(scores * (scores > needed))]
        shared = overlap(spans, best)
        found.append(_trimmed(strip, np.average(spans, axis=0, weights=scores * (shared > 0.5))))
        scores = np.where(shared > 0.2, 0, scores)
    return found


def _trimmed(strip: Strip, span: Seconds) -> tuple[float, float]:
    """A span that holds more than its transition scores as well, so see where the picture turns.

    The times when it is a fifth and four fifths of the way are extended to the whole way.
    """
    first, last = strip.shown_at(span)
    moved = strip.luma[first : last + 1].reshape(last + 1 - first, -1).astype(np.float32)
    moved -= moved[0]
    progress, times = moved @ moved[-1], strip.times[first : last + 1]
    early = times[progress >= 0.2 * progress[-1]][0]
    late = times[progress <= 0.8 * progress[-1]][-1]
    # Only a blend or a wipe stays near the straight line between its ends.
    off_line = np.vecdot(moved, moved) * progress[-1] - progress**2
    overshoots = progress.max() > 1.1 * progress[-1]
    if late <= early or overshoots or off_line.max() > (MOST_OFF_LINE * progress[-1]) ** 2:
        return float(span[0]), float(span[1])
    rest = (late - early) / 3 + (times[-1] - times[0]) / len(times)
    return float(max(span[0], early - rest)), float(min(span[1], late + rest))


def screened_spans(
    strip: Strip, start: float, end: float, screen: Network
) -> tuple[Seconds, Floats]:
    """The (m, 2) spans that pass the screen, and their cheap and costly features."""
    spans, probes = candidate_spans(strip, start, end)
    if len(spans):
        cheap = screen_features(strip, spans, probes)
        passed = screen.probability(cheap) > SCREEN_THRESHOLD
        if passed.any():
            costly = _pixel_features(strip, probes[passed])
            return spans[passed], side_by_side(cheap[passed], costly)
    return np.empty((0, 2)), np.empty((0, 0), np.float32)


def candidate_spans(strip: Strip, start: float, end: float) -> tuple[Seconds, Indices]:
    """(m, 2) spans over which the picture changes, and the (m, 9) frames that describe them."""
    ticks = np.arange(*np.ceil(np.array([start, end]) * TICKS_A_SECOND).astype(np.intp))
    # Long spans need not be tried at every tick.
    tick, size = np.nonzero(ticks[:, None] % np.maximum(HALF_LENGTHS // 3, 1) == 0)
    half = HALF_LENGTHS[size]
    flank = np.clip(half, *FLANK_TICKS)
    reach = np.column_stack([half // 2, half, half + flank // 2, half + flank])
    offsets = np.column_stack([-reach[:, ::-1], np.zeros_like(half), reach])
    times = (ticks[tick, None] + offsets) / TICKS_A_SECOND
    probes = strip.shown_at(times)
    apart = row_means(difference(strip.luma[probes[:, START]], strip.luma[probes[:, END]]))
    wanted = (apart > LEAST_CHANGE) & (probes[:, END] - probes[:, START] > 1)
    return times[wanted][:, [START, END]], probes[wanted]


def screen_features(strip: Strip, spans: Seconds, probes: Indices) -> Floats:
    """(m, features) from the likeness of the describing frames and the changes between them."""
    likeness = compare(strip, probes, np.array(PAIRS))
    # A blend of two pictures lies on the straight line between them; a moved picture does not.
    sides = [[PAIRS.index(pair) for pair in ((a, b), (b, c), (a, c))] for a, b, c in BLENDS]
    there, onward, direct = likeness.distance[:, np.transpose(sides), :3].swapaxes(0, 1)
    # One frame holds most of the change in a cut, and little of it in a gradual transition.
    padded = np.append(strip.change, np.float32(0))
    largest = np.maximum.reduceat(padded, probes.ravel() + 1).reshape(probes.shape)[:, :-1]
    total = np.diff(np.cumsum(strip.change)[probes])
    sizes = np.column_stack([np.diff(spans), probes[:, END] - probes[:, START]])
    return side_by_side(
        likeness.features(),
        np.log((there + onward) / direct),
        np.log(side_by_side(largest * (total > 0), total, sizes) + 0.2),
        seam_features(strip, probes[:, START:AFTER]),
    )


def overlap(spans: Seconds, span: Seconds) -> Seconds:
    """The intersection over union of (..., 2) spans; negative for those apart."""
    inner = np.minimum(spans[..., 1], span[..., 1]) - np.maximum(spans[..., 0], span[..., 0])
    outer = np.maximum(spans[..., 1], span[..., 1]) - np.minimum(spans[..., 0], span[..., 0])
    return np.asarray(inner / outer)


def _pixel_features(strip: Strip, probes: Indices) -> Floats:
    """In a dissolve each pixel stays between its two ends, and in a wipe it equals one of them."""
    inside = strip.luma[probes[:, EARLY:END].ravel()]
    old, new = (strip.luma[probes[:, probe].repeat(END - EARLY)] for probe in (START, END))
    from_old, from_new = difference(inside, old), difference(inside, new)
    strayed = difference(inside, np.clip(inside, np.minimum(old, new), np.maximum(old, new)))
    gaps = from_old, from_new, np.minimum(from_old, from_new), strayed, difference(old, new)
    # Over a short step, a pan stays within the reach of block matching.
    step = np.maximum((probes[:, END] - probes[:, START]) // 12, 1)
    first = np.column_stack([probes[:, START], np.maximum(probes[:, MIDDLE] - step, 0)])
    second = np.column_stack([probes[:, END], np.minimum(probes[:, MIDDLE] + step, probes[:, END])])
    return side_by_side(
        *(np.log(row_means(gap) + 0.2).reshape(len(probes), -1) for gap in gaps),
        unexplained_change(strip, first, second),
        sliding_features(strip, probes[:, START:AFTER]),
    )
