"""Reading the text in a stretch of video.

One picture a second is searched for lines, at a small size. Only a line that is new or has changed
is spelt out, from the full picture. The frames in between tell when each line came and went.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from sitegen.recognise.text_following import Follower, Frame
from sitegen.recognise.text_models import Corners, Models
from sitegen.recognise.text_sightings import Box, Sighting
from sitegen.records import Pixels
from sitegen.video.browsing import pictures_between

_STEP_SECONDS = 0.25
_SEARCHED_AT = 0.25  # Into each second, since a video's very first picture is often black.
_MARGIN_SECONDS = 3  # How far a line is followed back, and beyond the ends of the stretch.
_MAX_LINES = 720
_FOLLOWING_PIXELS = 640 * 360
_GLANCE_PIXELS = 416 * 256
_MOST_ENLARGEMENT = 1.6
_SMALL_PRINT_PIXELS = 16  # At a glance, lines lower than this run together or break up.
_LEAST_CONFIDENCE, _FAIR, _SURE = 0.5, 0.9, 0.98
_MOST_READINGS = 2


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


@dataclass(eq=False)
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
        found: list[Corners] = []
        # A picture that stands still may be a slide or a page, and is worth one close search.
        if changed or doubtful or not self._is_studied:
            self._is_studied, self._searched = not changed, frame.grey
            found = self._find(picture, [line.follower.box for line in settled], not changed)
        boxes = [_box(corners, picture) for corners in found]
        # A faint line is easier to follow than to find.
        for line in doubtful:
            if line.is_there and not any(box.meets(line.follower.box) for box in boxes):
                boxes.append(line.follower.box)
                found.append(_corners(line.follower.box, picture))
        for line in settled:
            line.sighting = _again(line.sighting, changed)
        plain = bool(found) and _is_plain(frame.grey, boxes + [s.follower.box for s in settled])
        self._lines = settled
        for corners, box in zip(found, boxes, strict=True):
            self._alive()
            text, confidence = self._models.spell(picture, corners)
            if confidence < _LEAST_CONFIDENCE:
                continue
            there = [line for line in doubtful if line.follower.box.meets(box)]
            if same := next((line for line in there if line.sighting.text == text), None):
                doubtful.remove(same)
                self._lines.append(self._confirmed(same, box, confidence, changed))
            else:
                start = self._arrival(box, is_replacing=bool(there))
                sighting = Sighting(start, start, text, confidence, box, frame.time)
                self._lines.append(_Line(replace(sighting, plain=plain), Follower(frame, box)))
        self._ended += [line.ended(frame.time) for line in doubtful]

    def finish(self, end: float) -> tuple[Sighting, ...]:
        sightings = self._ended + [line.ended(end) for line in self._lines]
        return tuple(sorted(sightings, key=lambda s: (s.seen, s.box.top)))

    def _find(self, picture: Pixels, known: list[Box], closely: bool) -> list[Corners]:
        """The lines that are not among the known."""
        height, width, _ = picture.shape
        glance = min(math.sqrt(_GLANCE_PIXELS / (width * height)), _MOST_ENLARGEMENT)
        close = min(2 * glance, _MOST_ENLARGEMENT)

        def new(top: int, bottom: int, scale: float) -> Iterator[Corners]:
            for corners in self._models.find(picture[top:bottom], scale):
                corners[:, 1] += top
                if not _is_known(_box(corners, picture), known):
                    yield corners

        if closely:
            return list(new(0, height, close))
        found = list(new(0, height, glance))
        small = [c[:, 1] for c in found if np.ptp(c[:, 1]) * glance < _SMALL_PRINT_PIXELS]
        if not small or close < 1.25 * glance:
            return found
        # The band that holds the small print is searched again, with room for whole lines.
        room = _SMALL_PRINT_PIXELS / glance
        top, bottom = np.min(small) - room / 2, np.max(small) + room / 2
        inside = [c for c in found if top <= c[:, 1].min() and c[:, 1].max() <= bottom]
        outside = [c for c in found if not any(c is other for other in inside)]
        known = known + [_box(corners, picture) for corners in outside]
        closer = new(max(0, int(top - room)), int(bottom + room), close)
        return outside + [c for c in closer if top <= c[:, 1].mean() <= bottom]

    def _confirmed(self, line: _Line, box: Box, confidence: float, changed: float) -> _Line:
        """The line, which has been read the same again."""
        sighting = _again(line.sighting, changed)
        sighting = replace(sighting, confidence=max(sighting.confidence, confidence))
        return _Line(sighting, Follower(self._recent[-1], box), line.readings + 1)

    def _arrival(self, box: Box, is_replacing: bool) -> float:
        """A time before the line in `box` came."""
        now, *earlier = reversed(self._recent)
        follower = Follower(now, box)
        follower.follow(earlier)
        start = self._recent[0].time if follower.gone is None else follower.gone
        # Two lines in one place may look alike, but a second ago the other was read.
        return max(0, start, now.time - 1 if is_replacing else 0)


def _again(sighting: Sighting, changed: float) -> Sighting:
    outlasted = sighting.outlasted + (changed > 0.25)
    return replace(sighting, seconds=sighting.seconds + 1, outlasted=outlasted)


def _box(corners: Corners, picture: Pixels) -> Box:
    shares = (corners / picture.shape[1::-1]).clip(0, 1)
    return Box(*(round(float(share), 4) for share in (*shares.min(axis=0), *shares.max(axis=0))))


def _corners(box: Box, picture: Pixels) -> Corners:
    across, down = (box.left, box.right, box.right, box.left), (box.top,) * 2 + (box.bottom,) * 2
    return np.asarray(np.column_stack([across, down]) * picture.shape[1::-1], np.float32)


def _is_known(box: Box, known: list[Box]) -> bool:
    """Whether known lines fill the box's length. One that has grown by a word is new."""
    met = [other for other in known if other.meets(box)]
    if not met:
        return False
    beyond = max(min(b.left for b in met) - box.left, box.right - max(b.right for b in met))
    return beyond < 0.5 * box.height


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
