"""Reducing every frame to a miniature, and keeping the steadiest of each half second."""

from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np
from av.video.frame import PictureType, VideoFrame
from av.video.plane import VideoPlane
from av.video.reformatter import Interpolation, VideoReformatter

from sitegen.records import CHROMA_SHAPE, LUMA_SHAPE, PICTURE_SIDE, Frames, Pixels, Sample
from sitegen.video.borders import find_borders
from sitegen.video.picture import scaled
from sitegen.video.stills import Display, encode_thumbnail, upright_rgb

_SLOT_SECONDS = 0.5
_JUMP = 0.03  # A change this large, and twice the one before it, may be a cut.
_B_FRAME_FLAW = 0.05  # Counted as motion: these get the fewest bits, and are decoded hastily.
_LUMA_RANGE = 219
_LARGEST_KEPT_PIXELS = 720 * 480


@dataclass(frozen=True)
class _Choice:
    time: float
    motion: float
    frame: VideoFrame
    flaw: float


class Sampler:
    """Takes consecutive 8-bit 4:2:0 frames, and gives them back in batches of `Frames`.

    Time is cut into slots, each of which gives one sample. A jump in the picture opens a new
    slot, so that even the shortest shot has a sample before anyone knows that it is a shot.
    """

    def __init__(self, display: Display) -> None:
        self._display = display
        self._shrinker, self._scaler = VideoReformatter(), VideoReformatter()
        # Twice the miniature's size, to be averaged down: reading every pixel would cost
        # as much as half the decoding.
        self._luma_size = display.orientation.turned((2 * LUMA_SHAPE[1], 2 * LUMA_SHAPE[0]))
        self._chroma_size = display.orientation.turned((2 * CHROMA_SHAPE[1], 2 * CHROMA_SHAPE[0]))
        self._times: list[float] = []
        self._luma: list[np.ndarray] = []
        self._chroma: list[np.ndarray] = []
        self._samples: list[Sample] = []
        self._previous: np.ndarray | None = None
        self._motion = 0.0
        self._slot_start = 0.0
        self._steadiest: _Choice | None = None
        self._borders = (0, 0)

    def add(self, frame: VideoFrame, time: float) -> None:
        y, cb, cr = frame.planes
        luma = cv2.resize(_pixels(y), self._luma_size)
        self._times.append(time)
        self._luma.append(luma)
        self._chroma += [cv2.resize(_pixels(plane), self._chroma_size) for plane in (cb, cr)]

        motion = 1.0
        if self._previous is not None:
            change = cv2.norm(luma, self._previous, cv2.NORM_L1)
            motion = min(1.0, change / (luma.size * _LUMA_RANGE))
        jumped = motion > max(_JUMP, 2 * self._motion)
        if jumped or time - self._slot_start >= _SLOT_SECONDS:
            self._close_slot()
        if self._steadiest is None:
            self._slot_start = time
        flaw = motion + _B_FRAME_FLAW * (frame.pict_type == PictureType.B)
        if self._steadiest is None or flaw <= self._steadiest.flaw:
            self._steadiest = _Choice(time, motion, frame, flaw)
        self._previous, self._motion = luma, motion

    def take(self) -> list[Frames]:
        """The frames added since the last call, as one batch; or none, if there are none."""
        if not self._times:
            return []
        self._close_slot()
        batch = Frames(
            times=np.array(self._times),
            luma=self._miniatures(self._luma),
            chroma=self._miniatures(self._chroma).reshape(-1, 2, *CHROMA_SHAPE),
            samples=tuple(self._samples),
        )
        self._times, self._luma, self._chroma, self._samples = [], [], [], []
        return [batch]

    def _miniatures(self, planes: list[np.ndarray]) -> Pixels:
        tall = np.concatenate(planes)
        halved = cv2.resize(tall, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        stack = halved.reshape(len(planes), -1, halved.shape[1])
        turns = self._display.orientation.quarter_turns
        return np.ascontiguousarray(np.rot90(stack, turns, axes=(1, 2)), np.uint8)

    def _close_slot(self) -> None:
        if self._steadiest is None:
            return
        choice, self._steadiest = self._steadiest, None
        display, frame = self._display, choice.frame
        if frame.width * frame.height > _LARGEST_KEPT_PIXELS:
            size = display.orientation.turned(display.thumbnail_size)
            frame = self._shrinker.reformat(
                frame, *size, interpolation=Interpolation.AREA, threads=1
            )
        thumbnail = partial(encode_thumbnail, frame, display, display.thumbnail_size)
        self._samples.append(Sample(choice.time, self._working(frame), choice.motion, thumbnail))

    def _working(self, frame: VideoFrame) -> Pixels:
        display = self._display
        size = scaled(display.size, PICTURE_SIDE / max(display.size))
        picture = upright_rgb(frame, display, size, self._scaler)
        rows, columns = self._borders = find_borders(picture, self._borders)
        inside = picture[rows : size[1] - rows, columns : size[0] - columns]
        height, width = inside.shape[:2]
        if max(width, height) == PICTURE_SIDE:
            return np.ascontiguousarray(inside)
        size = scaled((width, height), PICTURE_SIDE / max(width, height))
        return np.asarray(cv2.resize(inside, size, interpolation=cv2.INTER_CUBIC), np.uint8)


def _pixels(plane: VideoPlane) -> np.ndarray:
    return np.ndarray(
        (plane.height, plane.width), np.uint8, memoryview(plane), 0, (plane.line_size, 1)
    )
