"""The semantic signature of Ciocca and Schettini (eq. 6): indoor, outdoor and close-up.

The forest sees their families of features: colour, skin, texture, edges and composition.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from sitegen.postprocess import local_measures
from sitegen.postprocess.signatures import COLOURS, EDGES, WAVELETS
from sitegen.records import Floats, Pixels


def scene_features(pictures: Sequence[Pixels], pictorial: Floats) -> Floats:
    """One row for each of at least one picture.

    Users' trained weights depend on these: a change needs a new `weights.FORMAT`.
    """
    measured = [_measure(picture) for picture in pictures]
    maps, patterns = (np.array(part) for part in zip(*measured, strict=True))
    parts = [
        _moments(maps),
        _composition(maps),
        _correlations(maps),
        np.sqrt(patterns),
        np.sqrt(pictorial[:, COLOURS]),
        np.log(pictorial[:, WAVELETS] + 0.002),
        np.sqrt(_directions(pictorial[:, EDGES])),
    ]
    return np.hstack([part.reshape(len(pictures), -1) for part in parts], dtype=np.float32)


def _measure(picture: Pixels) -> tuple[Floats, Floats]:
    """(measures, 9, 12) maps, and the shares of the patterns at three scales."""
    sizes = local_measures.pyramid(picture)
    lumas = [np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), np.uint8) for rgb in sizes]
    fine, coarse = local_measures.texture_maps(lumas[0]), local_measures.texture_maps(lumas[1])
    sharpness = fine[:1] - coarse[:1]
    maps = np.concatenate([local_measures.colour_maps(sizes[1]), fine, coarse, sharpness])
    return maps, np.concatenate([local_measures.pattern_shares(luma) for luma in lumas])


def _moments(maps: Floats) -> Floats:
    """The mean, deviation, skew and extremes of each measure."""
    ranked = np.sort(maps.reshape(*maps.shape[:2], -1))
    mean, deviation = ranked.mean(2), ranked.std(2)
    skew = (mean - ranked[..., ranked.shape[2] // 2]) / (deviation + 1e-3)
    return np.dstack([mean, deviation, skew, ranked[..., [10, -11, -2]]])


def _composition(maps: Floats) -> Floats:
    """Where each measure is high, and its fragmentation and symmetry."""
    top, bottom = maps[:, :, :3].mean((2, 3)), maps[:, :, -3:].mean((2, 3))
    centre, column = maps[:, :, 3:-3, 3:-3].mean((2, 3)), maps[:, :, :-3, 3:-3].mean((2, 3))
    deviation = maps.std((2, 3)) + 1e-3
    across, down = (abs(np.diff(maps, axis=axis)).mean((2, 3)) for axis in (3, 2))
    fragmentation, grain = (across + down) / deviation, across / (across + down + 1e-3)
    asymmetry = abs(maps - maps[..., ::-1]).mean((2, 3)) / deviation
    return np.dstack([top, bottom, centre, column, fragmentation, grain, asymmetry])


def _correlations(maps: Floats) -> Floats:
    """How each measure goes with each other, with height, and with distance from the middle."""
    down, across = np.indices(maps.shape[2:], np.float32)
    places = np.broadcast_to([down, abs(across - across.mean())], (len(maps), 2, *down.shape))
    rows = np.hstack([maps, places]).reshape(len(maps), -1, down.size)
    rows = (rows - rows.mean(2, keepdims=True)) / (rows.std(2, keepdims=True) + 1e-3)
    first, second = np.triu_indices(rows.shape[1], 1)
    return np.asarray((rows @ rows.swapaxes(1, 2))[:, first, second] / down.size, np.float32)


def _directions(edges: Floats) -> Floats:
    """Edge shares by their tilt either way, finest near upright and level, and the peaks."""
    folded = (edges + np.roll(edges[:, ::-1], 1, axis=1))[:, :37]
    tilts = np.add.reduceat(folded, [0, 1, 2, 4, 8, 14, 23, 29, 33, 35, 36], axis=1)
    return np.hstack([tilts, np.sort(edges)[:, [7, 36, -4, -1]]])
