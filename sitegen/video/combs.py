"""Telling from the pictures themselves whether a video is interlaced, whatever its flags say."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from av.video.frame import VideoFrame

from sitegen.video.picture import rows_of

_COLUMNS = 96
_SMALLEST = 16  # Pixels a side.
# Until what time, and every how many frames, to look. Primes, so that no cadence can hide.
_SCHEDULE = ((0.5, 1), (20, 13), (math.inf, 47))
_SETTLING_FRAMES = 7  # A stretch often begins at a cut, and may be short.
_VISIBLE = 12  # Of 255: smaller teeth are noise.
_LEAST_MOVING = 0.002  # Of the pixels.


@dataclass(frozen=True)
class Votes:
    """How many pairs of moving frames proved interlaced, and how many progressive."""

    combed: int = 0
    clean: int = 0

    def __add__(self, other: "Votes") -> "Votes":
        return Votes(self.combed + other.combed, self.clean + other.clean)

    @property
    def say_interlaced(self) -> bool:
        return self.combed >= max(4, self.clean / 4)


class CombWatch:
    """Is shown consecutive frames, and looks at a few pairs of them."""

    def __init__(self) -> None:
        self._votes, self._count = Votes(), 0
        self._schedule: tuple[tuple[float, int], ...] = _SCHEDULE
        self._before: np.ndarray | None = None

    def add(self, frame: VideoFrame, time: float) -> None:
        before, self._before = self._before, None
        self._count += 1
        while time >= self._schedule[0][0]:
            self._schedule = self._schedule[1:]
        starts_pair = (self._count - _SETTLING_FRAMES) % self._schedule[0][1] == 0
        if (starts_pair or before is not None) and (lines := thinned(frame)) is not None:
            if before is not None and before.shape == lines.shape:
                self._votes += _vote(before, lines)
            if starts_pair:
                self._before = lines

    def take(self) -> Votes:
        votes, self._votes = self._votes, Votes()
        return votes


def thinned(frame: VideoFrame) -> np.ndarray | None:
    """The brightness of every line, in 8 bits and at a few columns; None for a tiny frame."""
    if min(frame.width, frame.height) < _SMALLEST:
        return None
    form, lines = frame.format, frame.height // 2 * 2
    bits = form.components[0].bits
    if not form.is_planar or form.is_big_endian or not 8 <= bits <= 16:
        frame, bits = frame.reformat(format="gray", threads=1), 8
    rows = rows_of(frame.planes[0]).view(np.uint8 if bits == 8 else np.uint16)
    columns = rows[:lines, : frame.width : max(1, frame.width // _COLUMNS)]
    return np.ascontiguousarray(
        columns if bits == 8 else np.right_shift(columns, bits - 8), np.uint8
    )


def teeth(top: np.ndarray, bottom: np.ndarray) -> float:
    """How combed one frame's top field would look if woven with another's bottom field.

    A tooth is a pixel that is lighter, or darker, than both of its vertical neighbours.
    """
    above, line, below = top[:-2:2], bottom[1:-1:2], top[2::2]
    lighter = cv2.subtract(line, cv2.max(above, below))
    darker = cv2.subtract(cv2.min(above, below), line)
    visible = cv2.threshold(cv2.max(lighter, darker), _VISIBLE, 0, cv2.THRESH_TOZERO)[1]
    return float(cv2.mean(visible)[0])


def _vote(before: np.ndarray, frame: np.ndarray) -> Votes:
    """Weave each field with the other field of the frame before.

    In progressive video both weaves are equally combed, and far more than the frames are. In
    interlaced video one pairs fields as close in time as the frame's own, and the other does not.
    Fine stripes and noise look alike in every weave, and so say nothing.
    """
    near, far = sorted((teeth(frame, before), teeth(before, frame)))
    own = max(teeth(frame, frame), teeth(before, before))
    if far - min(near, own) < _LEAST_MOVING * _VISIBLE:
        return Votes()
    if own < 0.6 * near:
        return Votes(clean=1)
    return Votes(combed=int(far > 1.3 * near and own > 0.25 * far))
