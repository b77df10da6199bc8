"""Find cuts: frames that stand out by their change are described, and a network judges them."""

import numpy as np

from sitegen.records import Floats
from sitegen.shots.likeness import compare, side_by_side
from sitegen.shots.motion import BLOCK_RANKS, unexplained_change
from sitegen.shots.networks import Network
from sitegen.shots.strip import Indices, Strip, difference, halve

THRESHOLD = 0.4
SHORTEST_SHOT_SECONDS = 0.07  # Two cuts any closer are one cut, smeared over a blended frame.

# Between two sure cuts this close, the frames that describe a cut belong to other shots, and
# less is asked of it.
SURE, MONTAGE_SECONDS = 0.9, 0.5

# A candidate's change is in levels, as a share of the contrast, and as a multiple of those nearby.
LEAST_CHANGE = 1.0
LEAST_SHARE, LEAST_MULTIPLE = 0.12, 1.4
LARGE_SHARE = 0.6

# Six frames each way reach the next real frame even where each is shown six times.
NEARBY = np.array([-1, -2, -3, -4, -5, -6, 1, 2, 3, 4, 5, 6])

# A second each way shows whether such changes are common here, as they are in flickering light.
FURTHER = np.array([*range(-7, -31, -1), *range(7, 31)])
FURTHER_RANKS = [6, 12, 19, 22, 23]

# Offsets from the first new frame. The far ones show whether the old picture comes back.
PROBES = np.array([-12, -6, -3, -2, -1, 0, 1, 2, 5, 11])
ACROSS = [(4, 5), (3, 6), (2, 7), (1, 8), (0, 9)]
FROM_LAST_OLD = [(4, 6), (4, 7), (4, 8), (4, 9), (4, 3), (4, 2), (4, 1)]
FROM_FIRST_NEW = [(5, 3), (5, 2), (5, 1), (5, 0), (5, 6), (5, 7), (5, 8)]
PAIRS = np.array(ACROSS + FROM_LAST_OLD + FROM_FIRST_NEW)


def find_cuts(strip: Strip, start: float, end: float, network: Network) -> list[float]:
    """The times of the first frames of new shots, from `start` up to `end`."""
    frames = cut_candidates(strip, start - MONTAGE_SECONDS, end + MONTAGE_SECONDS)
    if not len(frames):
        return []
    scores = network.probability(cut_features(strip, frames))
    times = strip.times[frames]
    sure = np.concatenate([[-np.inf], times[scores > SURE], [np.inf]])
    in_montage = np.diff(sure)[np.searchsorted(sure, times) - 1] < MONTAGE_SECONDS
    frames = frames[scores > np.where(in_montage, THRESHOLD / 2, THRESHOLD)]
    cuts: list[float] = []
    for time in strip.times[frames[np.argsort(-strip.change[frames], kind="stable")]].tolist():
        if all(abs(time - cut) > SHORTEST_SHOT_SECONDS for cut in cuts):
            cuts.append(time)
    return [time for time in cuts if start <= time < end]


def cut_candidates(strip: Strip, start: float, end: float) -> Indices:
    """The frames between two times that change much, or much more than those nearby."""
    frames = np.arange(*np.searchsorted(strip.times, [start, end]))
    change = strip.change[frames]
    nearby = np.sort(strip.change[strip.around(frames, NEARBY)])
    contrast = np.maximum(strip.contrast[frames], strip.contrast[frames - 1])
    # The two largest changes nearby may be cuts themselves.
    stands_out = (change > LEAST_MULTIPLE * nearby[:, -3]) & (change > LEAST_SHARE * contrast)
    large = (change > LARGE_SHARE * contrast) & (change >= nearby[:, 3])
    return frames[(change > LEAST_CHANGE) & (stands_out | large)]


def cut_features(strip: Strip, frames: Indices) -> Floats:
    """(m, features) for cuts just before each of m frames."""
    nearby = strip.around(frames, NEARBY).reshape(len(frames), 2, -1)
    changes = strip.change[nearby]
    # The liveliest frame on each side shows how well motion explains that shot's own changes.
    liveliest = np.take_along_axis(nearby, changes.argmax(axis=2, keepdims=True), axis=2)[..., 0]
    matched = np.column_stack([frames, liveliest])
    intervals = np.diff(strip.times[strip.around(frames, np.arange(-2, 2))])
    return side_by_side(
        np.log(side_by_side(strip.change[frames], changes[..., :2], np.sort(changes)) + 0.2),
        np.log(np.clip(intervals, 1 / 30, 1), dtype=np.float32),
        compare(strip, strip.around(frames, PROBES), PAIRS).features(),
        np.log(
            np.sort(strip.change[strip.around(frames, FURTHER)].reshape(len(frames), 2, -1))[
                ..., FURTHER_RANKS
            ]
            + 0.2
        ),
        unexplained_change(strip, np.maximum(matched - 1, 0), matched),
        _spread(strip, frames),
    )


def _spread(strip: Strip, frames: Indices) -> Floats:
    """How widely the change is spread: a jump cut moves everything a little, a caption a few rows.

    Blocks are ranked by their change, by its ratio to that of the frames beside it, and by how
    much of it lasts. Rows and columns of blocks are ranked by that ratio too.
    """
    count = len(frames)
    near = strip.around(frames, np.arange(-3, 3))
    features = []
    for planes, shrink in (strip.luma[near], True), (strip.chroma[near], False):
        apart = difference(planes[:, [0, 1, 2, 3, 4, 0]], planes[:, [1, 2, 3, 4, 5, 5]])
        blocks = halve(halve(apart)) if shrink else apart.max(axis=2)
        sizes = np.log(blocks + np.float32(1))
        ratio = sizes[:, 2] - sizes[:, [0, 1, 3, 4]].max(axis=1)
        maps = np.stack([sizes[:, 2], ratio, sizes[:, 5] - sizes[:, 2]], axis=1)
        features += [
            np.sort(maps.reshape(count, 3, -1))[..., BLOCK_RANKS],
            np.sort(ratio.mean(axis=2)),
            np.sort(ratio.mean(axis=1))[:, ::2],
            maps[:, :, 1:3, 2:6].mean(axis=(2, 3)),
        ]
    return side_by_side(*features)
