"""Multiresolution RSST: a picture as a few regions of like colour (section 2.1).

The recursive shortest spanning tree joins the cheapest pair of neighbouring regions, again and
again. Here all pairs that are each other's cheapest choice join in the same round, in all pictures
of a batch, so the work is a few dozen array operations and not a heap of pixels.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sitegen.records import Floats, Pixels

Indices = NDArray[np.intp]

GRIDS = (8, 16)  # Cells a side at each resolution.
COARSENESS = 0.06  # The costliest merge allowed, as a share of the picture's contrast.
LEAST_CONTRAST = 8.0  # Grey levels. Keeps the noise of a blank picture from forming regions.


@dataclass(frozen=True, eq=False)
class Regions:
    """The regions of a batch of pictures, numbered from 0 in the order of the pictures."""

    labels: Indices
    """(pictures, height, width) the region of each pixel."""

    @cached_property
    def areas(self) -> Indices:
        """(regions,) in pixels."""
        return np.bincount(self.labels.ravel())

    @cached_property
    def owners(self) -> Indices:
        """(regions,) the picture that each region is part of."""
        return np.searchsorted(self.labels.max(axis=(1, 2)), np.arange(len(self)))

    def __len__(self) -> int:
        return len(self.areas)


def segment(pictures: Pixels) -> Regions:
    """Segment (n, side, side, 3) RGB pictures, whose side is a multiple of the finest grid's."""
    count, side = pictures.shape[:2]
    pyramid = [np.moveaxis(pictures, 3, 0).astype(np.float32, order="C")]
    while pyramid[-1].shape[-1] > GRIDS[0]:
        pyramid.append(_halve(pyramid[-1]))
    contrast = np.sqrt(pyramid[-1].reshape(3, count, -1).var(axis=2).sum(axis=0))
    ceilings = COARSENESS * np.maximum(contrast, LEAST_CONTRAST)

    coarsest, *finer = pyramid[::-1][: len(GRIDS)]
    cells = np.arange(coarsest[0].size).reshape(coarsest[0].shape)
    labels = merge_neighbours(Regions(cells), coarsest, ceilings)
    for colours in finer:
        labels = merge_neighbours(_split_boundaries(labels), colours, ceilings)
    return Regions(_enlarge(labels, side // GRIDS[-1]))


def merge_neighbours(regions: Regions, colours: Floats, ceilings: Floats) -> Indices:
    """Run RSST on (3, n, height, width) colours until every merge costs its picture's ceiling.

    A merge costs the distance between the mean colours times a₁a₂/(a₁+a₂), with areas as shares of
    the picture. Returns the new labels.
    """
    labels, count = regions.labels, len(regions)
    areas = regions.areas.astype(np.float32)
    sums = [np.bincount(labels.ravel(), plane.ravel()).astype(np.float32) for plane in colours]
    limits = ceilings[regions.owners] * labels[0].size
    merged_into = np.arange(count)
    first, second = _touching(labels)
    while True:
        first, second = _distinct_pairs(first, second)
        area, other_area = areas[first], areas[second]
        squares = sum((total[first] / area - total[second] / other_area) ** 2 for total in sums)
        # The small constant lets flat areas grow evenly, smallest pieces first.
        costs = (np.sqrt(squares) + 0.01) * area * other_area / (area + other_area)
        joining = _mutually_cheapest(first, second, costs, count) & (costs < limits[first])
        if not joining.any():
            break
        kept, gone = first[joining], second[joining]
        for total in (areas, *sums):
            total[kept] += total[gone]
        merged_into[gone] = kept
        first, second = merged_into[first], merged_into[second]
    while not np.array_equal(further := merged_into[merged_into], merged_into):
        merged_into = further
    return renumber(merged_into[labels])


def renumber(labels: Indices) -> Indices:
    """Close the gaps in a numbering, keeping its order."""
    used = np.zeros(labels.max() + 1, dtype=bool)
    used[labels] = True
    numbers = np.empty(len(used), dtype=np.intp)
    numbers[used] = np.arange(np.count_nonzero(used))
    return numbers[labels]


def _mutually_cheapest(
    first: Indices, second: Indices, costs: Floats, count: int
) -> NDArray[np.bool_]:
    """Mark the pairs that are the cheapest of both their regions. Ties go to the earlier pair."""
    # Positive floats sort as their bits do, which leaves room for the tie-break below them.
    ranks = costs.view(np.int32).astype(np.int64) << 32 | np.arange(len(costs))
    cheapest = np.full(count, np.iinfo(np.int64).max)
    np.minimum.at(cheapest, first, ranks)
    np.minimum.at(cheapest, second, ranks)
    mutual: NDArray[np.bool_] = (cheapest[first] == ranks) & (cheapest[second] == ranks)
    return mutual


def _touching(labels: Indices) -> tuple[Indices, Indices]:
    """The labels of every two cells that share a side."""
    return (
        np.concatenate([labels[:, :, :-1], labels[:, :-1]], axis=None),
        np.concatenate([labels[:, :, 1:], labels[:, 1:]], axis=None),
    )


def _distinct_pairs(first: Indices, second: Indices) -> tuple[Indices, Indices]:
    """Each pair of different regions once, in order, the lower number first."""
    pairs = np.sort((np.minimum(first, second) << 32 | np.maximum(first, second))[first != second])
    is_new = np.ones(len(pairs), dtype=bool)
    is_new[1:] = pairs[1:] != pairs[:-1]
    pairs = pairs[is_new]
    return pairs >> 32, pairs & 0xFFFFFFFF


def _split_boundaries(labels: Indices) -> Regions:
    """Double the resolution, making four new regions of each cell that touches another region."""
    around = np.pad(labels, ((0, 0), (1, 1), (1, 1)), mode="edge")
    sides = around[:, :-2, 1:-1], around[:, 2:, 1:-1], around[:, 1:-1, :-2], around[:, 1:-1, 2:]
    inner = _enlarge(np.all([side == labels for side in sides], axis=0), 2)
    cells = np.arange(inner.size).reshape(inner.shape)
    # Naming what is left of a region after one of its cells keeps the pictures in order.
    names = np.full(labels.max() + 1, inner.size)
    enlarged = _enlarge(labels, 2)
    np.minimum.at(names, enlarged[inner], cells[inner])
    return Regions(renumber(np.where(inner, names[enlarged], cells)))


def _halve(planes: Floats) -> Floats:
    rows = planes[..., ::2, :] + planes[..., 1::2, :]
    return ((rows[..., ::2] + rows[..., 1::2]) / 4).astype(np.float32, copy=False)


def _enlarge(cells: Indices, factor: int) -> Indices:
    return cells.repeat(factor, axis=2).repeat(factor, axis=1)
