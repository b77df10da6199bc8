"""Which part of a master a copy holds. Planning a build needs this, so it loads no decoder."""

from dataclasses import dataclass

from sitegen.summary import Passage

COPY_VERSION = 1
"""Raised whenever the same master, cut and settings would give another copy."""

ROUNDING_SECONDS = 0.0006  # A stored time is its frame's, rounded to the millisecond.
_HELD_SECONDS = 0.25


@dataclass(frozen=True)
class Cut:
    """A part of a master, less its withheld passages. All times are the master's."""

    start: float = 0.0
    end: float | None = None
    withheld: tuple[Passage, ...] = ()

    def is_over(self, time: float) -> bool:
        return self.end is not None and time >= self.end - ROUNDING_SECONDS

    def holds(self, start: float, end: float) -> bool:
        """Whether the frame shown from `start` to `end` belongs to this part.

        One that began earlier is the last of what came before, unless it is held, as a slide is.
        """
        if start >= self.start - ROUNDING_SECONDS:
            return not self.is_over(start)
        return end > self.start + _HELD_SECONDS or self.is_over(end)

    def withholds(self, start: float, end: float) -> bool:
        """Whether any of the time from `start` to `end` is withheld."""
        return any(
            end > passage.start + ROUNDING_SECONDS
            and start < max(passage.end - ROUNDING_SECONDS, passage.start + ROUNDING_SECONDS)
            for passage in self.withheld
        )
