"""How alike two keyframes are. This takes the place of eq. 8 by default.

There are two questions. Whether they are the same view decides what is a repeat. How far one can
stand for the other, as any two shots of a football match can, decides the coarse levels.

The paper's products of distances vanish when two of the three do, as in monochrome film. Here
the parts add up instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sitegen.postprocess.signatures import COLOURS, WAVELETS
from sitegen.records import Described

Doubles = NDArray[np.float64]

# For views. Each part is measured against its usual size between two shots of one film.
COLOUR_WEIGHT = 2.5
WAVELET_WEIGHT = 0.2
LAYOUT_WEIGHT = 6.0
SEMANTIC_WEIGHT = 0.5
FAINTEST_TEXTURE = 0.003  # In luma from 0 to 1. Below this lies the codec's noise.

# For subjects.
EMBEDDING_WEIGHT = 0.35
SUBJECT_COLOUR_WEIGHT = 0.1
UNRELATED = 0.8  # The usual squared distance between pictures that have nothing in common.
LEAST_VARIATION = 0.15  # Even a still picture differs from its keyframe in ways that go unmeasured.

SAME_SHOT = 0.5  # What differs within a shot is mostly movement, so it counts for less.


@dataclass(frozen=True, eq=False)
class Points:
    """Keyframes as (n, d) points in two spaces, with their (n,) variations and shot numbers."""

    views: Doubles
    subjects: Doubles
    variations: Doubles
    shots: NDArray[np.intp]


def points_of(frames: Sequence[Described], shots: Sequence[int]) -> Points:
    """Histograms are compared by their roots (Hellinger's distance), and textures by ratio."""
    pictorial = np.array([frame.pictorial for frame in frames])
    colours = np.sqrt(pictorial[:, COLOURS])
    views = _joined(
        (COLOUR_WEIGHT, colours),
        (WAVELET_WEIGHT, np.log(pictorial[:, WAVELETS] + FAINTEST_TEXTURE)),
        (LAYOUT_WEIGHT, np.sqrt([frame.layout for frame in frames])),
        (SEMANTIC_WEIGHT, np.array([frame.semantic for frame in frames])),
    )
    subjects = _joined(
        (EMBEDDING_WEIGHT, np.array([frame.embedding for frame in frames])),
        (SUBJECT_COLOUR_WEIGHT, colours),
    )
    return Points(views, subjects, np.array([frame.variation for frame in frames]), np.array(shots))


def same_view(points: Points, index: int, others: slice | list[int]) -> Doubles:
    """Of one keyframe to each of the others: 1 for the same picture, under 0.1 for unlike shots."""
    return np.exp(-_squared_distances(points.views, points.shots, index, others))


def same_subject(points: Points, index: int, others: slice | list[int]) -> Doubles:
    """How much nearer one keyframe is than an unrelated one to what each of the others stands for.

    That is a stretch of video, whose frames lie around its keyframe. The more they vary, the less
    any one picture can show of them, so a steady shot gains more from its keyframe than a busy one.
    """
    squared = _squared_distances(points.subjects, points.shots, index, others)
    around = LEAST_VARIATION + points.variations[others]
    return np.asarray(np.maximum(np.sqrt(UNRELATED + around) - np.sqrt(squared + around), 0))


def _squared_distances(
    space: Doubles, shots: NDArray[np.intp], index: int, others: slice | list[int]
) -> Doubles:
    point, rest = space[index], space[others]
    squared: Doubles = np.vecdot(rest, rest) - 2 * np.vecdot(rest, point) + point @ point
    squared = squared.round(12)  # So that equal pictures are exactly 0 apart.
    squared[shots[others] == shots[index]] *= SAME_SHOT
    return squared


def _joined(*parts: tuple[float, np.ndarray]) -> Doubles:
    return np.hstack([weight**0.5 * part for weight, part in parts], dtype=np.float64)
