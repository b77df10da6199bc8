"""Reduce a shot's samples to its distinct views, each shown by a sharp and settled frame.

This is not in the paper. It spares the descriptors every frame that repeats another, and keeps
noise, flicker, flashes and blur out of the thesaurus.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from sitegen.keyframes.coverage import most_representative
from sitegen.keyframes.thesaurus import squared_distances
from sitegen.records import Floats, Pixels, Sample

MINIATURE_SIDE = 32
LAYOUT_SIDE = 8
LEAST_CONTRAST = 5  # Grey levels. Keeps the noise of a blank picture from becoming its layout.
BLURRING_MOTION = 0.03  # This much halves a frame's clarity.
STILL_MOTION = 0.0005  # Less than any camera gives.
FULL_DETAIL = 0.95

# Distances between layouts. Those of unrelated pictures are about 1 apart.
SAME_VIEW = 0.5
UNLIKE_VIEW = 0.6
FIRST_TO_LAST = 0.5  # What time adds when choosing within a view: its middle is most typical.

PASSING_SECONDS = 0.9  # A view no longer than this is dropped if its clarity is poor,
POOR_CLARITY = 0.5  # which is under this share of the shot's median.
HELD_SECONDS = 1.75  # A view this long is one that the camera dwells on.


@dataclass(frozen=True, eq=False)
class View:
    """A sample, standing for the seconds of its shot that look like it."""

    sample: Sample
    seconds: float
    miniature: Pixels
    """(MINIATURE_SIDE, MINIATURE_SIDE, 3) RGB."""
    layout: Floats
    """Coarse colours at unit contrast, and brightness, so that flicker moves it only a little."""
    clarity: float
    """Positive; higher for a frame that is sharp and settled."""
    variation: float = 0.0
    """The mean squared distance from its layout to those of the frames that it stands for."""


def view_of(sample: Sample, seconds: float) -> View:
    """Measure one sample."""
    # Shrinking by whole factors is several times faster than by any other.
    half = cv2.resize(sample.picture, (2 * MINIATURE_SIDE, 2 * MINIATURE_SIDE))
    miniature = _shrink(half, MINIATURE_SIDE)
    cells = _shrink(miniature, LAYOUT_SIDE).astype(np.float32).ravel()
    brightness, contrast = np.ravel(cv2.meanStdDev(miniature.ravel())).tolist()
    # Snow has much contrast, but little that outlasts the shrinking, so its layout is steady.
    cells -= brightness
    cells /= math.hypot(contrast, LEAST_CONTRAST) * math.sqrt(cells.size)

    edges = cv2.Laplacian(cv2.cvtColor(half, cv2.COLOR_RGB2GRAY), cv2.CV_16S)
    # Relative to brightness, or a flash would pass for the sharpest frame.
    sharpness = (cv2.norm(edges, cv2.NORM_L1) + 1) / edges.size / (brightness + 64)
    # The cap is for the first frame after a jump, whose motion says nothing of its blur.
    blur = min(sample.motion / BLURRING_MOTION, 2)
    layout = np.concatenate([cells, [brightness / 255]])
    return View(sample, seconds, miniature, layout, sharpness / (1 + blur))


def distinct_views(frames: Sequence[View]) -> list[View]:
    """Gather frames that look alike, the longest-seen view first. Returns them in time order."""
    if len(frames) == 1:
        return list(frames)
    layouts = np.array([frame.layout for frame in frames])
    seconds, clarity = seconds_and_clarity(frames)
    alike = squared_distances(layouts, layouts) < SAME_VIEW**2
    left = np.array([not frame.sample.in_transition for frame in frames])
    if not left.any():
        left[:] = True
    poor = clarity < POOR_CLARITY * np.sort(clarity[left])[left.sum() // 2]
    times = np.array([frame.sample.time for frame in frames])
    placed = np.column_stack([layouts, FIRST_TO_LAST * (times - times[0]) / max(np.ptp(times), 1)])
    chosen = []
    while left.any():
        members = left & alike[np.argmax(np.vecdot(alike, seconds * left) * left)]
        # A poor view that lasts may be a dim scene; one that passes is a flash or a whip pan.
        if not poor[members].all() or seconds @ members > PASSING_SECONDS:
            best = most_representative(placed, seconds * members, clarity)
            if _is_slide(frames[best]):
                # One that builds up line by line is whole where it has the most detail.
                whole = members & (clarity >= FULL_DETAIL * clarity[members].max())
                best = most_representative(placed, seconds * whole, clarity)
            chosen.append(best)
        left &= ~members
    return keep_only(frames, chosen, layouts)


def revise_by_layout(views: Sequence[View], chosen: Sequence[int]) -> list[int]:
    """Drop chosen views that repeat an earlier choice, and add held views that are like none.

    The thesaurus knows what regions there are, but hardly where. To it, most views of a monochrome
    film are the same few greys, and a colourful view that is cut up differently is a new one.
    """
    distances = _distances_at_best_shift(np.array([view.layout for view in views]))
    longest_first = sorted(range(len(views)), key=lambda index: -views[index].seconds)
    held = [index for index in longest_first if views[index].seconds >= HELD_SECONDS]
    kept: list[int] = []
    for indices, least_distance in ((chosen, SAME_VIEW), (held, UNLIKE_VIEW)):
        for index in indices:
            if (distances[index, kept] > least_distance).all():
                kept.append(index)
    return kept


def keep_only(views: Sequence[View], chosen: Sequence[int], vectors: Floats) -> list[View]:
    """The chosen views in time order, each with the seconds of those whose vector is nearest."""
    kept = sorted(chosen)
    nearest = squared_distances(vectors, vectors[kept]).argmin(axis=1)
    nearest[kept] = range(len(kept))
    layouts = np.array([view.layout for view in views])
    offsets = layouts - layouts[kept][nearest]
    seconds, variations = np.array([(view.seconds, view.variation) for view in views]).T
    totals = np.bincount(nearest, seconds)
    means = np.bincount(nearest, seconds * (variations + np.vecdot(offsets, offsets))) / totals
    return [
        replace(views[index], seconds=total, variation=mean)
        for index, total, mean in zip(kept, totals.tolist(), means.tolist(), strict=True)
    ]


def seconds_and_clarity(views: Sequence[View]) -> tuple[Floats, Floats]:
    seconds, clarity = np.array([(v.seconds, v.clarity) for v in views], dtype=np.float32).T
    return seconds, clarity


def _is_slide(view: View) -> bool:
    """Whether it is quite still, and mostly plain."""
    if view.sample.motion >= STILL_MOTION:
        return False
    steps = cv2.absdiff(view.miniature[:, 1:], view.miniature[:, :-1])
    return bool(np.count_nonzero(steps <= 1) > steps.size / 2)


def _distances_at_best_shift(layouts: Floats) -> Floats:
    """Between every two layouts, where either may move by one cell to fit the other."""
    shifted = np.concatenate([layouts[:, shift] for shift in _shifts()])
    squares = squared_distances(shifted, layouts).reshape(-1, len(layouts), len(layouts)).min(0)
    distances: Floats = np.sqrt(np.minimum(squares, squares.T))
    return distances


@cache
def _shifts() -> list[NDArray[np.intp]]:
    """Indices that move a layout's cells up, left, nowhere, right and down. Brightness stays."""
    cells = np.arange(LAYOUT_SIDE**2 * 3).reshape(LAYOUT_SIDE, LAYOUT_SIDE, 3)
    padded = np.pad(cells, ((1, 1), (1, 1), (0, 0)), mode="edge")
    corners = (2, 1), (1, 2), (1, 1), (1, 0), (0, 1)
    return [np.append(padded[y : y + LAYOUT_SIDE, x : x + LAYOUT_SIDE], -1) for y, x in corners]


def _shrink(picture: cv2.typing.MatLike, side: int) -> Pixels:
    return np.asarray(cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA), np.uint8)
