"""What looking at a master finds out. Workers write these records, and the ledger keeps them."""

from dataclasses import dataclass, field

from sitegen.recognise.text_sightings import Sighting
from sitegen.summary import Chapter, Subtitles, Summary

THE_END = 1e6
"""Seconds: later than any video ends."""


@dataclass(frozen=True)
class Recognised:
    """What a model made of one piece of an item. Only the field for its kind is filled."""

    speech: Subtitles | None = None
    text: tuple[Sighting, ...] = ()
    look: bytes = b""


@dataclass(frozen=True)
class Basis:
    """An item's summary before any correction, and the text that its master carries."""

    summary: Summary
    subtitles: tuple[Subtitles, ...] = ()
    chapters: tuple[Chapter, ...] = ()
    notes: tuple[str, ...] = ()
    page: Summary | None = None
    """For an adopted item, what its page showed."""
    recognised: dict[str, Recognised] = field(default_factory=dict)
    """By the piece's key, in order of time. It took long to find, so it outlives the cache."""


@dataclass(frozen=True)
class Overlap:
    """From `start` to `end`, a master shows what the `other` does `offset` seconds later."""

    other: str
    start: float
    end: float
    offset: float
    seconds: float
    """How much of that time is neither blank nor junk."""
    exact: bool = False
    """Whether the offset is known to be right to the frame."""


@dataclass(frozen=True)
class Footage:
    """What has been learnt by looking at one content."""

    duration: float
    seconds: float
    """How much of it is neither blank nor junk."""
    compared: int = 0
    """With how many of `State.guarded` it has been compared, to find its `overlaps`."""
    overlaps: tuple[Overlap, ...] = ()
    same_as: dict[str, bool] = field(default_factory=dict)
    """Whether it is the same footage as each content whose place it may be taking."""
