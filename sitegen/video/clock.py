"""The one clock of the summary and the copy: seconds from the first picture, always rising."""

from collections import deque
from fractions import Fraction

TICKS_PER_SECOND = 90_000
TIME_BASE = Fraction(1, TICKS_PER_SECOND)

_LEAST_STEP = 0.001  # Times are stored to the millisecond, and no two frames may share one.
_JITTER = 0.5  # A smaller step backwards is a misordered frame and not a restart.


class Clock:
    """Turns the timestamps of pictures, taken in order, into times.

    A timestamp that is missing, steps back or leaps more than `longest_gap` seconds ahead is
    bridged by one frame's duration. Time zero is the first timestamp, unless `origin` is given.
    """

    def __init__(self, longest_gap: float, origin: float | None = None) -> None:
        self.end = 0.0
        """When the latest picture ends."""
        self.longest_gap = longest_gap
        self._shown_until = 0.0
        self._latest: float | None = None
        self.origin = origin
        """The timestamp of time zero, once a picture has had one."""
        self._origins: deque[float] = deque([] if origin is None else [origin], maxlen=4)

    def picture_time(self, stamp: float | None, duration: float) -> float:
        time = self.end
        if stamp is not None:
            if self._origins and self._follows(stamp - self._origins[-1]):
                time = stamp - self._origins[-1]
            else:
                self._origins.append(stamp - time)
                self.origin = self._origins[0] if self.origin is None else self.origin
        if self._latest is not None:
            time = max(time, self._latest + _LEAST_STEP)
        self._latest, self.end = time, time + duration
        return time

    def extend_to(self, end: float) -> None:
        """Allow for a picture that is shown later than it is stored."""
        self._shown_until = max(self._shown_until, end)

    @property
    def duration(self) -> float:
        return self._shown_until or self.end

    def sound_time(self, stamp: float | None, expected: float) -> float:
        """Place sound by the picture's clock, given where the sound before it ended.

        Near a restart, sound may belong on either side of it: it goes where it fits best.
        """
        if stamp is None or not self._origins:
            return expected
        times = [stamp - origin for origin in self._origins]
        time = min(times, key=lambda time: abs(time - expected))
        return time if time < self.end + self.longest_gap else expected

    def _follows(self, time: float) -> bool:
        return (self._latest or 0) - _JITTER < time < self.end + self.longest_gap
