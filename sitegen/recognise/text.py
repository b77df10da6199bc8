"""Reading the text in a stretch of video.

One picture a second is searched for lines, at a small size. Only a line that is new or has changed
is spelt out, from the full picture. The frames in between tell when each line came and went.
"""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from sitegen.recognise.text_finding import Page, Reading
from sitegen.recognise.text_following import Follower, Frame
from sitegen.recognise.text_models import Models
from sitegen.recognise.text_sightings import Box, Sighting
from sitegen.records import Pixels
from sitegen.video.browsing import pictures_between

_STEP_SECONDS = 0.25
_SEARCHED_AT = 0.25  # Into each second, since a video's very first picture is often black.
_MARGIN_SECONDS = 3  # How far a line is followed back, and beyond the ends of the stretch.
_MAX_LINES = 720
_FOLLOWING_PIXELS = 640 * 360
_FAIR, _SURE = 0.9, 0.98
_MOST_READINGS = 2
_NEW_PICTURE = 0.25  # The share that has changed.


class Reader:
    """`model` is a folder of PaddleOCR models in ONNX form, or "" for rapidocr's own."""

    def __init__(self, model: str, threads: int) -> None:
        self._models = Models(model, threads)

    def read(
        self, video: Path, start: float, end: float, progress: Callable[[float], None]
    ) -> tuple[Sighting, ...]:
        """The lines that are found from `start` to `end`. Their times may reach beyond both."""
        first, last = max(0, start - _MARGIN_SECONDS), end + _MARGIN_SECONDS
        watch, done = _Watch(self._models, lambda: progress(done)), 0.0
        for time, picture in pictures_between(video, first, last, _STEP_SECONDS, _MAX_LINES):
            watch.add(time, picture)
            if start <= time < end and time % 1 == _SEARCHED_AT:
                watch.search(picture)
                progress(done := (time - start) / (end - start))
        progress(1)
        return watch.finish(last)


@dataclass(frozen=True, eq=False)
class _Line:
    """A line that is on screen."""

    sighting: Sighting
    follower: Follower
    readings: int = 1

    @property
    def is_settled(self) -> bool:
        is_sure = self.sighting.confidence >= _SURE or self.readings >= _MOST_READINGS
        return is_sure and self.follower.is_unchanged()

    @property
    def is_there(self) -> bool:
        return self.follower.gone is None and self.sighting.confidence >= _FAIR

    def seen_again(self, changed: float) -> "_Line":
        seconds, outlasted = self.sighting.seconds + 1, self.sighting.outlasted
        outlasted += changed > _NEW_PICTURE
        return replace(self, sighting=replace(self.sighting, seconds=seconds, outlasted=outlasted))

    def read_again(self, reading: Reading, frame: Frame) -> "_Line":
        confidence = max(self.sighting.confidence, reading.confidence)
        sighting = replace(self.sighting, confidence=confidence)
        return _Line(sighting, Follower(frame, reading.box), self.readings + 1)

    def ended(self, time: float) -> Sighting:
        """It is known to be off screen, or to say something else, by `time`."""
        sighting, follower = self.sighting, self.follower
        fallen, seconds = follower.box.top - sighting.box.top, follower.found - sighting.seen
        fall = round(fallen / seconds, 4) if seconds else 0.0
        return replace(sighting, end=follower.gone or time, fall=fall)


class _Watch:
    """The lines on screen, and those that have left it."""

    def __init__(self, models: Models, alive: Callable[[], None]) -> None:
        self._models, self._alive = models, alive
        self._recent: deque[Frame] = deque(maxlen=round(_MARGIN_SECONDS / _STEP_SECONDS) + 1)
        self._lines: list[_Line] = []
        self._ended: list[Sighting] = []
        self._searched: Pixels | None = None
        self._is_studied = False

    def add(self, time: float, picture: Pixels) -> None:
        grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
        scale = min(1, math.sqrt(_FOLLOWING_PIXELS / grey.size))
        size = [math.ceil(side * scale) for side in grey.shape[::-1]]
        small = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
        self._recent.append(Frame(time, np.asarray(small, np.uint8)))
        for line in self._lines:
            line.follower.follow([self._recent[-1]])

    def search(self, picture: Pixels) -> None:
        """Bring the lines up to date with the latest frame, which is `picture`."""
        frame = self._recent[-1]
        changed = 1.0 if self._searched is None else _changed_share(self._searched, frame.grey)
        settled = [line for line in self._lines if line.is_settled]
        doubtful = [line for line in self._lines if line not in settled]
        readings: list[Reading] = []
        if changed or doubtful or not self._is_studied:
            # A picture that stands still may be a slide or a page, and is worth one close search.
            self._is_studied, self._searched = not changed, frame.grey
            page = Page(self._models, picture, [line.follower.box for line in settled])
            expected = [line.follower.box for line in doubtful if line.is_there]
            for reading in page.read(expected, closely=not changed):
                self._alive()
                readings.append(reading)
        self._lines = [line.seen_again(changed) for line in settled]
        boxes = [reading.box for reading in readings] + [line.follower.box for line in settled]
        for reading in readings:
            text, box = reading.text, reading.box
            there = [line for line in doubtful if line.follower.box.meets(box)]
            if same := next((line for line in there if line.sighting.text == text), None):
                doubtful.remove(same)
                self._lines.append(same.seen_again(changed).read_again(reading, frame))
            else:
                start, plain = self._arrival(box, bool(there)), _is_plain(frame.grey, boxes)
                new = Sighting(start, start, text, reading.confidence, box, frame.time, plain=plain)
                self._lines.append(_Line(new, Follower(frame, box)))
        self._ended += [line.ended(frame.time) for line in doubtful]

    def finish(self, end: float) -> tuple[Sighting, ...]:
        sightings = self._ended + [line.ended(end) for line in self._lines]
        return tuple(sorted(sightings, key=lambda s: (s.seen, s.box.top)))

    def _arrival(self, box: Box, is_replacing: bool) -> float:
        """A time before the line in `box` came."""
        now, *earlier = reversed(self._recent)
        follower = Follower(now, box)
        follower.follow(earlier)
        start = self._recent[0].time if follower.gone is None else follower.gone
        # Two lines in one place may look alike, but a second ago the other was read.
        return max(0, start, now.time - 1 if is_replacing else 0)


def _changed_share(before: Pixels, now: Pixels) -> float:
    """How much of the picture differs, in patches that are too large for grain to alter."""
    difference = cv2.absdiff(cv2.blur(before, (5, 5)), cv2.blur(now, (5, 5)))
    return float(np.mean(difference > 12))


def _is_plain(grey: Pixels, lines: list[Box]) -> bool:
    """Whether there is hardly an edge outside the lines. A border and scratches are allowed."""
    small = cv2.resize(grey, (128, 96), interpolation=cv2.INTER_AREA)
    edges = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 16
    for box in lines:
        rows = slice(max(0, int(box.top * 96) - 2), int(box.bottom * 96) + 3)
        edges[rows, max(0, int(box.left * 128) - 2) : int(box.right * 128) + 3] = False
    return bool(edges[14:-14, 18:-18].mean() < 0.06)
