"""Which pictures of a summary a correction's time means."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from sitegen.curation.corrections import Correction
from sitegen.curation.times import Moment, read_passage, two_readings
from sitegen.summary import Keyframe, RemovedFrame, Summary

Picture = Keyframe | RemovedFrame

# Times are written to the millisecond.
PRECISION = 0.001
# How far a new version may move a picture that `keep` or `poster` still takes for the same.
KEYFRAME_DRIFT = 0.25
REMOVED_DRIFT = 1.0


@dataclass(frozen=True)
class Window:
    """The times that a correction's `time` stands for, from `start` up to but excluding `end`."""

    time: float
    start: float
    end: float

    def distance(self, time: float) -> float:
        return max(self.start - time, time - self.end, 0.0)

    def select(self, times: Sequence[float]) -> slice:
        """Where the window falls in some sorted times."""
        return slice(bisect_left(times, self.start), bisect_left(times, self.end))


class Timeline:
    """A summary's keyframes and removed frames, searchable by time."""

    def __init__(self, summary: Summary) -> None:
        self._duration = summary.source.duration
        self._keyframes, self._removed = summary.keyframes, summary.removed
        self.pictures: list[Picture] = [*summary.keyframes, *summary.removed]
        self.pictures.sort(key=lambda picture: picture.time)
        self._times = [picture.time for picture in self.pictures]

    def window_of(self, row: Correction) -> Window:
        """What a row's time stands for, once any rewriting by a spreadsheet is undone."""
        moment, where = row.time or Moment(0, whole=True), row.where
        if row.end:
            start, end = read_passage(moment, row.end, self._duration, where)
            return Window(start, start - PRECISION, end)
        if not moment.whole:
            return Window(moment.seconds, moment.seconds - PRECISION, moment.seconds + PRECISION)
        written = _second(moment.seconds)
        if moment.if_rewritten is None:
            return written
        typed = _second(moment.if_rewritten)
        if written.time >= self._duration:
            return typed
        shown = [window for window in (typed, written) if self.within(window)]
        if len(shown) != 1:
            raise two_readings(moment, where)
        return shown[0]

    def within(self, window: Window) -> list[Picture]:
        """The pictures that have the window's time."""
        return self.pictures[window.select(self._times)]

    def standing_for(self, window: Window) -> list[Picture]:
        """The pictures whose spans reach into the window, nearest first. There is always one."""
        removed = _reaching(self._removed, window)
        # A keyframe's span was widened over its removed neighbours, but it does not show them.
        if removed and removed[0].start <= window.time and window.end <= removed[0].end + PRECISION:
            return removed[:1]
        found = removed + _reaching(self._keyframes, window)
        return sorted(found, key=lambda picture: window.distance(picture.time))

    def same_picture(self, window: Window) -> Picture | None:
        """The picture that has the window's time, or did so until it moved a little."""
        if found := self.within(window):
            return found[0]
        for picture in self.standing_for(window):
            if isinstance(picture, RemovedFrame):
                drift = REMOVED_DRIFT
            else:  # A time to the fraction asks for that very frame.
                drift = KEYFRAME_DRIFT * (window.end - window.start)
            if window.distance(picture.time) <= drift:
                return picture
        return None


def _reaching(pictures: Sequence[Picture], window: Window) -> list[Picture]:
    first = bisect_right(pictures, window.time, key=lambda picture: picture.end)
    return list(pictures[first : bisect_left(pictures, window.end, key=lambda each: each.start)])


def _second(time: float) -> Window:
    return Window(float(time), time, time + 1)
