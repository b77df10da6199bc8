"""Measure how well a frame is explained as two pictures that slide, side by side.

A pan slides too, but what leaves the screen and what enters it meet without a seam.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from sitegen.records import Floats
from sitegen.shots.likeness import side_by_side
from sitegen.shots.strip import Indices, Strip


def seam_features(strip: Strip, probes: Indices) -> Floats:
    """(m, 2 axes × 5) from (m, 5) frames at even steps through m spans.

    They are the strongest new seam of each inner frame, and how far it moves in each step.
    """
    features = []
    for seams in _new_seams(strip, probes):
        places = seams.argmax(axis=2) / seams.shape[2]
        moves = np.diff(places, axis=0) * np.sign(places[2] - places[0])
        features += [np.sqrt(seams.max(axis=2)).T, moves.T]
    return side_by_side(*features)


def sliding_features(strip: Strip, probes: Indices) -> Floats:
    """(m, features) from (m, 5) frames at even steps through m spans.

    A push moves both pictures, and a slide moves one on or off. Each of the three is measured in
    the direction that suits it best.
    """
    rows = strip.luma[probes.T[::2]].astype(np.float32)
    columns = np.ascontiguousarray(rows.swapaxes(2, 3))
    axes = zip((rows, columns), _new_seams(strip, probes), strict=True)
    fits = np.concatenate([_fits(*axis) for axis in axes], axis=2)
    best = np.take_along_axis(fits, fits[..., :1].argmin(axis=2, keepdims=True), axis=2)
    return side_by_side(np.sqrt(best[..., 1:5]), np.log(best[..., [0, 5, 6, 7]] + 0.5))


def _new_seams(strip: Strip, probes: Indices) -> Iterator[Floats]:
    """For each axis, (3, m, lines) the seams of the inner frames that the outer ones lack."""
    for axis in strip.seams:
        seams = axis[probes.T].astype(np.float32)
        yield np.maximum(seams[1:-1] - np.minimum(seams[0], seams[-1]), 0)


def _fits(pictures: Floats, seams: Floats) -> Floats:
    """(m, 3 effects, 2 directions, measures) of (3, m, lines, pixels) sliding across lines.

    The measures are the middle picture's error at its best split, how central that is, the seam
    there, the sharpest seams that come before and after it, the step between the two edges that
    should meet, and the usual step inside each of those.
    """
    old, middle, new = pictures
    count, lines, pixels = middle.shape
    # With the old picture first, things move up or left; with the new one first, the other way.
    errors = np.stack(
        [_split_errors(old, middle, new), _split_errors(new, middle, old)[:, [0, 2, 1]]], axis=2
    )
    split = errors.argmin(axis=3) + _splits(lines)[0]
    error = np.sqrt(np.maximum(errors.min(axis=3), 0) / (lines * pixels))
    off_centre = np.abs(split - lines / 2) * 8 / lines
    seam = seams[1, np.arange(count)[:, None, None, None], split[..., None] + [-1, 0]].max(axis=3)
    halves = np.stack([half.max(axis=2) for half in np.array_split(seams, 2, axis=2)], axis=2)
    early, late = halves[0, :, None, ::-1], halves[2, :, None]
    last, first = pictures[[0, -1], :, -1], pictures[[-1, 0], :, 0]
    edges = last - first, last - pictures[[0, -1], :, -2], first - pictures[[-1, 0], :, 1]
    meeting = (np.abs(edge).mean(axis=2).T[:, None] for edge in edges)
    measures = np.broadcast_arrays(error, off_centre, seam, early, late, *meeting)
    return np.stack(measures, axis=3, dtype=np.float32)


def _split_errors(first: Floats, middle: Floats, second: Floats) -> Floats:
    """(m, 3, splits) squared errors of showing `first` before a split and `second` after it.

    Both have moved towards the start, or only `second` has, or only `first`.
    """
    lines = middle.shape[1]
    own = np.vecdot(middle, middle)[:, :, None]
    sums = []
    for picture, pairing in zip((first, second), _pairings(lines), strict=True):
        apart = own + np.vecdot(picture, picture)[:, None] - 2 * middle @ picture.mT.copy()
        sums.append((apart.reshape(len(middle), -1) @ pairing).reshape(len(middle), 2, -1))
    return np.asarray(sums[0][:, [1, 0, 1]] + sums[1][:, [1, 1, 0]])


def _splits(lines: int) -> range:
    return range(lines // 8, lines - lines // 8 + 1)


@cache
def _pairings(lines: int) -> tuple[Floats, Floats]:
    """For each picture, which of its lines each line of the screen shows: unmoved, and moved."""
    screen, source = np.indices((lines, lines)).reshape(2, -1, 1)
    split = np.array(_splits(lines))
    before = [(screen < split) & (source == screen + shift) for shift in (0, lines - split)]
    after = [(screen >= split) & (source == screen - shift) for shift in (0, split)]
    return np.hstack(before, dtype=np.float32), np.hstack(after, dtype=np.float32)
