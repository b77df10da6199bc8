"""Following a line of text by its pixels, which costs a hundredth of reading it again."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from sitegen.recognise.text_sightings import Box
from sitegen.records import Pixels

# Likeness is correlation, so that a line is the same line while it fades.
_PRESENT = 0.55
_UNCHANGED, _UNCHANGED_IN_MOTION = 0.85, 0.7
_SUDDEN_DROP = 0.35
# How far a line may be from its course, and may move between frames, as shares of the picture.
_WOBBLE, _REACH = 0.005, 0.08
_NOISE = 30.0  # The variance of grey levels that grain and compression add.
_LINGER_SECONDS = 1.0


@dataclass(frozen=True)
class Frame:
    time: float
    grey: Pixels


class Follower:
    """Keeps track of what is in `box`, through later frames or through earlier ones."""

    def __init__(self, frame: Frame, box: Box) -> None:
        height, width = frame.grey.shape
        self._first_box = box
        self._x = min(int(box.left * width), width - 1)
        self._y = min(int(box.top * height), height - 1)
        self._first_place = self._x, self._y
        right = max(self._x + 1, round(box.right * width))
        bottom = max(self._y + 1, round(box.bottom * height))
        self._patch = frame.grey[self._y : bottom, self._x : right].copy()
        self._latest, self._likeness, self._step = frame, 1.0, (0, 0)
        self.gone: float | None = None
        """A time by which it had surely left, once it is lost."""

    @property
    def box(self) -> Box:
        """Where it was last found."""
        (height, width), (x, y) = self._latest.grey.shape, self._first_place
        return self._first_box.moved((self._x - x) / width, (self._y - y) / height)

    @property
    def found(self) -> float:
        """When it was last found."""
        return self._latest.time

    def follow(self, frames: Iterable[Frame]) -> None:
        for frame in frames:
            if self.gone is not None:
                return
            # Where it is heading comes first: in credits, the same name may be just as near.
            likeness, x, y = self._search(frame.grey, self._step, _WOBBLE)
            if likeness < _UNCHANGED:
                likeness, x, y = self._search(frame.grey, (0, 0), _REACH)
            if likeness >= _PRESENT:
                self._step = x - self._x, y - self._y
                self._latest, self._likeness, self._x, self._y = frame, likeness, x, y
            elif self._is_moving or self._likeness - likeness < _SUDDEN_DROP:
                # What slides, turns or dissolves away can be seen for longer than it is followed.
                self.gone = frame.time + _LINGER_SECONDS * (1 if frame.time > self.found else -1)
            else:
                self.gone = frame.time

    def is_unchanged(self) -> bool:
        """Whether every letter is as it was. One new digit hardly alters the whole line."""
        if self.gone is not None:
            return False
        height, width = self._patch.shape
        if self._is_moving and self._likeness >= _UNCHANGED_IN_MOTION:
            return True  # Rolling letters fall between pixels, and so never match closely.
        now = self._latest.grey[self._y : self._y + height, self._x : self._x + width]
        letters = max(1, 2 * width // height)
        parts = (np.array_split(patch, letters, axis=1) for patch in (self._patch, now))
        return all(_alike(*pair) >= _UNCHANGED for pair in zip(*parts, strict=True) if pair[0].size)

    @property
    def _is_moving(self) -> bool:
        return max(map(abs, self._step)) > 1

    def _search(self, grey: Pixels, step: tuple[int, int], reach: float) -> tuple[float, int, int]:
        """The best likeness near where a step would take it, and where that is."""
        height, width = self._patch.shape
        down, across = (math.ceil(side * reach) for side in grey.shape)
        x = min(max(0, self._x + step[0]), grey.shape[1] - width)
        y = min(max(0, self._y + step[1]), grey.shape[0] - height)
        left, top = max(0, x - across), max(0, y - down)
        around = grey[top : y + height + down, left : x + width + across]
        scores = cv2.matchTemplate(around, self._patch, cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(scores)
        return best, left + x, top + y


def _alike(first: Pixels, second: Pixels) -> float:
    """The structure term of SSIM: 1 for the same pattern, or for two blanks."""
    a, b = first - first.mean(), second - second.mean()
    return float((2 * (a * b).mean() + _NOISE) / ((a * a).mean() + (b * b).mean() + _NOISE))
