"""Finding and spelling out the new lines in one picture, with as few pixels as will do."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sitegen.recognise.text_models import Corners, Models
from sitegen.recognise.text_sightings import Box
from sitegen.records import Pixels

_GLANCE_PIXELS = 416 * 256
_MOST_ENLARGEMENT = 1.6
_SMALL_PRINT_PIXELS = 16  # At a glance, lines lower than this run together or break up.
_HEADLINE_HEIGHT = 0.15
_LEAST_CONFIDENCE, _GOOD = 0.5, 0.95


@dataclass(frozen=True)
class Reading:
    text: str
    confidence: float
    box: Box


class Page:
    """One picture, in which the lines at `known` need no reading."""

    def __init__(self, models: Models, picture: Pixels, known: Sequence[Box]) -> None:
        self._models, self._picture, self._known = models, picture, known
        height, width = picture.shape[:2]
        self._size = height, width
        self._glance = min(math.sqrt(_GLANCE_PIXELS / (width * height)), _MOST_ENLARGEMENT)
        self._close = min(2 * self._glance, _MOST_ENLARGEMENT)

    def read(self, expected: Sequence[Box], closely: bool) -> Iterator[Reading]:
        """`expected` places are read even if nothing is found there, as a faint line may not be."""
        found = self._find(0, self._size[0], self._close) if closely else self._glance_over()
        boxes = [self._box(corners) for corners in found]
        found += [self._corners(box) for box in expected if not any(map(box.meets, boxes))]
        for corners in found:
            reading = self._spell(corners)
            if reading.confidence >= _LEAST_CONFIDENCE:
                yield from self._halves(corners, reading) or [reading]

    def _glance_over(self) -> list[Corners]:
        """Only the band in which there is small print is searched closely."""
        found, room = self._find(0, self._size[0], self._glance), _SMALL_PRINT_PIXELS / self._glance
        small = [corners[:, 1] for corners in found if np.ptp(corners[:, 1]) < room]
        if not small or self._close < 1.25 * self._glance:
            return found
        top, bottom = np.min(small) - room / 2, np.max(small) + room / 2
        outside = [c for c in found if c[:, 1].min() < top or c[:, 1].max() > bottom]
        taken = [self._box(corners) for corners in outside]
        closer = self._find(max(0, int(top - room)), int(bottom + room), self._close)
        return outside + [
            corners
            for corners in closer
            if top <= corners[:, 1].mean() <= bottom and not _is_among(self._box(corners), taken)
        ]

    def _find(self, top: int, bottom: int, scale: float) -> list[Corners]:
        shift = np.array([0, top], np.float32)
        found = (corners + shift for corners in self._models.find(self._picture[top:bottom], scale))
        return [corners for corners in found if not _is_among(self._box(corners), self._known)]

    def _spell(self, corners: Corners) -> Reading:
        return Reading(*self._models.spell(self._picture, corners), self._box(corners))

    def _halves(self, corners: Corners, whole: Reading) -> list[Reading]:
        """The two lines of a title, if they are set so tightly that they were found as one."""
        if whole.confidence >= _GOOD or whole.box.height < _HEADLINE_HEIGHT:
            return []
        left, right = (corners[0] + corners[3]) / 2, (corners[1] + corners[2]) / 2
        parts = [*corners[:2], right, left], [left, right, *corners[2:]]
        halves = [self._spell(np.array(part, np.float32)) for part in parts]
        return halves if all(h.confidence >= _GOOD and len(h.text) > 1 for h in halves) else []

    def _box(self, corners: Corners) -> Box:
        shares = (corners / self._size[::-1]).clip(0, 1)
        return Box(*(round(float(side), 4) for side in (*shares.min(axis=0), *shares.max(axis=0))))

    def _corners(self, box: Box) -> Corners:
        across, down = (box.left, box.right, box.right, box.left), (box.top, box.bottom)
        shares = np.column_stack([across, np.repeat(down, 2)])
        return np.asarray(shares * self._size[::-1], np.float32)


def _is_among(box: Box, lines: Sequence[Box]) -> bool:
    """Whether these lines fill the box's length. One that has grown by a word is new."""
    met = [line for line in lines if line.meets(box)]
    if not met:
        return False
    beyond = max(min(b.left for b in met) - box.left, box.right - max(b.right for b in met))
    return beyond < 0.5 * box.height
