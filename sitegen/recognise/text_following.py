"""Following a line of text by its pixels, which costs a hundredth of reading it again."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from sitegen.recognise.text_sightings import Box
from sitegen.records import Pixels

# Likeness is correlation, so that a line is the same line while it fades.
_PRESENT = 0.55
_UNCHANGED = 0.85
_SUDDEN_DROP = 0.35
_REACH = 0.08  # How far a line may move from one frame to the next, as a share of the picture.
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
        self._latest, self._likeness, self._is_moving = frame, 1.0, False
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
            likeness, x, y = self._search(frame.grey, 0)
            if likeness < 0.95:
                likeness, x, y = self._search(frame.grey, _REACH)
            if likeness >= _PRESENT:
                self._is_moving = max(abs(x - self._x), abs(y - self._y)) > 1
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
        now = self._latest.grey[self._y : self._y + height, self._x : self._x + width]
        letters = max(1, 2 * width // height)
        parts = (np.array_split(patch, letters, axis=1) for patch in (self._patch, now))
        return all(_alike(*pair) >= _UNCHANGED for pair in zip(*parts, strict=True) if pair[0].size)

    def _search(self, grey: Pixels, reach: float) -> tuple[float, int, int]:
        """The best likeness nearby, and where it is."""
        (height, width), (down, across) = self._patch.shape, (int(n * reach) for n in grey.shape)
        left, top = max(0, self._x - across), max(0, self._y - down)
        around = grey[top : self._y + height + down, left : self._x + width + across]
        scores = cv2.matchTemplate(around, self._patch, cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(scores)
        return best, left + x, top + y


def _alike(first: Pixels, second: Pixels) -> float:
    """The structure term of SSIM: 1 for the same pattern, or for two blanks."""
    a, b = first - first.mean(), second - second.mean()
    return float((2 * (a * b).mean() + _NOISE) / ((a * a).mean() + (b * b).mean() + _NOISE))
