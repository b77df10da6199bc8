"""Which level a visitor sees first. `costs[k]` is the cost of reaching level k, from 0."""

from collections.abc import Iterable, Sequence, Set

import numpy as np

from sitegen.postprocess.ranking import Pick

MOST_SHOWN = 60  # About what a person takes in from one page.
END_SHARE = 0.1
END_LEVELS = 2
LEAST_SPREAD = 1e-6  # Eq. 12 would divide by zero where each group's costs are equal.


def shown_first(picks: Sequence[Pick], groups: Iterable[Set[int]]) -> tuple[list[Pick], int]:
    """The picks with those of the default level in front, and that level.

    It shows the best keyframe of each of the `groups`, and then each view once, or the first
    picked of them if they are too many. Fisher's index parts the costs in two even where no
    shot repeats another.
    """
    turns = {pick.index: turn for turn, pick in enumerate(picks)}
    shown = {min(turns[index] for index in group) for group in groups if group}
    others = (turn for turn, pick in enumerate(picks) if pick.is_new and turn not in shown)
    shown.update(list(others)[: max(MOST_SHOWN - len(shown), 0)])
    shown = shown or {0}
    return sorted(picks, key=lambda pick: turns[pick.index] not in shown), len(picks) - len(shown)


def fisher_index(costs: Sequence[float]) -> list[float]:
    """Eq. 11-14: how well a stop at each of levels 0 to N-3 parts cheap merges from costly ones.

    As in eq. 13 and 14 the last cost is left out, and a spread is a sum of squares.
    """
    values = np.array(costs[:-1])
    low_count = np.arange(1, len(values))
    high_count = len(values) - low_count
    low_sum = np.cumsum(values)[:-1]
    low_mean, high_mean = low_sum / low_count, (values.sum() - low_sum) / high_count
    spread = (values**2).sum() - low_count * low_mean**2 - high_count * high_mean**2
    index: list[float] = ((low_mean - high_mean) ** 2 / np.maximum(spread, LEAST_SPREAD)).tolist()
    return index


def fisher_level(costs: Sequence[float]) -> int:
    """Eq. 15: the level of the greatest index, or 0 if that is very close to either end."""
    index = fisher_index(costs)
    if not index:
        return 0
    level, last_level = int(np.argmax(index)), len(costs) - 1
    margin = max(END_LEVELS, END_SHARE * len(costs))
    return level if margin <= level < last_level - margin else 0
