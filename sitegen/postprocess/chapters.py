"""Chapters: the runs of keyframes that are most alike within themselves.

Each new chapter has a price, which a gap of junk or a fade lowers. Prices and gains are in squared
distances between subjects, for a keyframe of the video's usual length.
"""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from sitegen.postprocess.likeness import Doubles, Points
from sitegen.postprocess.spans import Piece
from sitegen.records import Described, Transition

SHORTEST_VIDEO = 240  # Seconds.
SHORTEST_CHAPTER = 12  # Seconds of content.
MOST_IN_AN_HOUR = 30
GROWTH = 0.4  # The power of a video's length by which that limit grows: 15 for ten minutes.

PRICE = 0.6
GAP_DISCOUNT = 1.0
FADE_DISCOUNT = 0.2
FULL_GAP, FULL_FADE = 1.0, 2.0  # Seconds. A shorter one earns its share of the discount.
MID_SHOT_SURCHARGE = 2.0
ASPECT_WEIGHT = 4.0  # A change from 4:3 to 16:9 then counts as much as half a change of subject.
CARD_WEIGHT = 0.3  # Title cards look alike, and unlike the programmes that they belong to.

MOST_PLACES = 600  # Where a chapter may start. It bounds the time and the memory.
CONTEXT = 8  # Keyframes on each side, by which those places are chosen.

Indices = NDArray[np.intp]


def find_chapters(
    frames: Sequence[Described],
    pieces: Sequence[Piece],
    points: Points,
    transitions: Collection[Transition],
    duration: float,
) -> list[int]:
    """The index of each chapter's first keyframe; none if the video is short or all of a kind.

    `pieces` are the keyframes' own stretches of the video, so junk leaves gaps between them.
    """
    if duration < SHORTEST_VIDEO:
        return []
    starts, ends = np.array([(piece.start, piece.end) for piece in pieces]).T
    seconds = np.maximum(ends - starts, 0.001)
    gaps = np.minimum((starts[1:] - ends[:-1]) / FULL_GAP, 1)
    lengths = {round(each.boundary, 3): each.end - each.start for each in transitions}
    fades = np.minimum([lengths.get(start, 0) / FULL_FADE for start in starts[1:].tolist()], 1)
    mid_shot = (np.diff(points.shots) == 0) & (gaps == 0)
    prices = PRICE - GAP_DISCOUNT * gaps - FADE_DISCOUNT * fades + MID_SHOT_SURCHARGE * mid_shot

    # A tape of many short programmes may pass the limit, where junk parts them.
    most = round(MOST_IN_AN_HOUR * (duration / 3600) ** GROWTH)
    most = int(np.clip(np.count_nonzero(gaps == 1) + 1, most, 2 * most))
    aspects = ASPECT_WEIGHT**0.5 * np.log([frame.aspect for frame in frames])
    weights = np.sqrt(seconds) * [1 if frame.card is None else CARD_WEIGHT for frame in frames]
    weights /= weights.mean()
    sums = _running(np.column_stack([points.subjects, aspects]) * weights[:, None])
    firsts = _best_division(sums, _running(weights), _running(seconds), np.pad(prices, 1), most)
    return firsts if len(firsts) > 1 else []


def _best_division(
    sums: Doubles, weights: Doubles, seconds: Doubles, prices: Doubles, most: int
) -> list[int]:
    """The division with the least spread and price, by dynamic programming.

    The arrays have a row for each place between keyframes, and for both ends. All but `prices`
    are running totals. A run's spread is a constant less its squared sum over its weight.
    """
    places = _likeliest_places(sums, weights, prices)
    sums, weights, seconds, prices = sums[places], weights[places], seconds[places], prices[places]
    products = sums @ sums.T
    squares = np.add.outer(products.diagonal(), products.diagonal()) - 2 * products
    costs = prices - squares / np.maximum(weights - weights[:, None], 1e-9)
    costs[seconds - seconds[:, None] < SHORTEST_CHAPTER] = np.inf
    costs = costs.round(6)  # So that a tie falls the same way on any machine.

    # Entry k has, for each place, the least cost of k + 1 chapters up to it, and the last's start.
    least, last_starts = [costs[0]], [np.zeros(len(places), np.intp)]
    for _ in range(most - 1):
        totals = least[-1][:, None] + costs
        least.append(totals.min(axis=0))
        last_starts.append(totals.argmin(axis=0))
    count = int(np.argmin([row[-1] for row in least])) + 1
    chain = [len(places) - 1]
    for starts in reversed(last_starts[:count]):
        chain.append(starts[chain[-1]])
    return [int(places[link]) for link in reversed(chain[1:])]


def _likeliest_places(sums: Doubles, weights: Doubles, prices: Doubles) -> Indices:
    """Both ends, and the places where a division would gain most among the keyframes nearby."""
    last = len(weights) - 1
    inner = np.arange(1, last)
    before, after = np.maximum(inner - CONTEXT, 0), np.minimum(inner + CONTEXT, last)
    left, right = weights[inner] - weights[before], weights[after] - weights[inner]
    mean_before = (sums[inner] - sums[before]) / left[:, None]
    step = mean_before - (sums[after] - sums[inner]) / right[:, None]
    gains = np.vecdot(step, step) * left * right / (left + right) - prices[inner]
    return np.sort([0, *inner[np.argsort(-gains.round(6), kind="stable")[:MOST_PLACES]], last])


def _running(values: Doubles) -> Doubles:
    return np.cumulative_sum(values, axis=0, include_initial=True)
