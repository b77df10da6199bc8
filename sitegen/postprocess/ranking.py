"""The default hierarchy: each finer level adds the keyframe that shows most of what is missing.

Complete link sees only neighbours and ignores time, so its coarse levels are no better than even
sampling. Here a keyframe counts for all that it resembles, and for how long that lasts.
"""

import heapq
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sitegen.postprocess.hierarchy import Merge
from sitegen.postprocess.likeness import Doubles, Points, same_subject, same_view

REACH = 128  # Keyframes to either side. A view that returns after more is new again.
SAME_VIEW = 0.6  # The likeness at which a keyframe has nothing left to add.
LEAST_NOVELTY = 0.75  # A keyframe of one second that is like no other has a novelty of 1.


@dataclass(frozen=True)
class Pick:
    """A keyframe in its turn, how unlike all earlier picks it is, and whether it is a new view."""

    index: int
    difference: float
    is_new: bool


def weights_of(points: Points, seconds: Sequence[float]) -> Doubles:
    """Each keyframe's share of the root of its shot's length, so a long take drowns nothing."""
    return np.asarray(seconds / np.sqrt(np.bincount(points.shots, seconds)[points.shots]))


def rank(
    points: Points,
    seconds: Sequence[float],
    cards: Mapping[int, int],
    doubtful: Collection[int] = (),
) -> list[Pick]:
    """Every keyframe, first those that show most of the video. New views come before all repeats.

    In judging what is new a keyframe weighs at least 1, so that a brief shot is not lost for
    being brief. The first pick of each group of `cards` is new, whatever it looks like.
    Nothing is gained by showing the `doubtful`, which are nearly junk.
    """
    weights = weights_of(points, seconds)
    novelty_weights = np.maximum(np.sqrt(seconds), 1) / SAME_VIEW
    weights[list(doubtful)] = novelty_weights[list(doubtful)] = 0
    windows = [slice(max(index - REACH, 0), index + REACH + 1) for index in range(len(seconds))]
    subjects = [same_subject(points, index, window) for index, window in enumerate(windows)]
    views = [same_view(points, index, window) for index, window in enumerate(windows)]
    covered, seen = np.zeros((2, len(seconds)))  # Each one's likeness to the picks, in both ways.
    unshown_cards = set(cards.values())

    def priority(index: int) -> tuple[bool, float, int]:
        """The least goes first. Rounding lets the earlier keyframe win a tie on any machine."""
        window = windows[index]
        gain = np.maximum(subjects[index] - covered[window], 0)
        unseen = np.maximum(np.minimum(views[index], SAME_VIEW) - seen[window], 0)
        novelty = float(unseen @ novelty_weights[window])
        is_new = novelty >= LEAST_NOVELTY or cards.get(index) in unshown_cards
        return not is_new, -round(float(gain @ weights[window]), 9), index

    # Gains only shrink, so a stale entry need not be looked at until it comes to the top.
    queue = sorted(map(priority, range(len(seconds))))
    picks = []
    while queue:
        is_repeat, _, index = fresh = priority(queue[0][-1])
        if fresh != queue[0]:
            heapq.heapreplace(queue, fresh)
            continue
        heapq.heappop(queue)
        picks.append(Pick(index, 1 - float(seen[index]), not is_repeat))
        unshown_cards.discard(cards.get(index, -1))
        window = windows[index]
        covered[window] = np.maximum(covered[window], subjects[index])
        seen[window] = np.maximum(seen[window], views[index])
    return picks


def merge_by_rank(points: Points, picks: Sequence[Pick], chapters: Sequence[int]) -> list[Merge]:
    """Hide the last pick first. A level costs the greatest difference of any hidden so far.

    A span goes to a neighbour in the same one of `chapters`, then to one in the same shot, then
    to the more alike.
    """
    count = len(picks)
    before, after = list(range(-1, count)), list(range(1, count + 2))
    merges, cost = [], 0.0
    for pick in reversed(picks[1:]):
        child = pick.index
        earlier, later = before[child], after[child]
        after[earlier], before[later] = later, earlier
        neighbours = [index for index in (earlier, later) if 0 <= index < count]
        scores = same_view(points, child, neighbours)
        scores += points.shots[neighbours] == points.shots[child]
        scores += [2 * (chapters[index] == chapters[child]) for index in neighbours]
        cost = max(cost, pick.difference)
        merges.append(Merge(child, neighbours[scores.argmax()], cost))
    return merges
