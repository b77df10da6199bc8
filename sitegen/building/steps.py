"""The plan, as data: what is to become of each master."""

from dataclasses import dataclass

from sitegen.sources.pairing import Video
from sitegen.store.records import Master


@dataclass(frozen=True)
class Step:
    video: Video
    sure: Master
    """As it was, less whatever is surely withdrawn. It stays so while any doubt stands."""
    wanted: Master
    """As its file and its rows would have it."""
    doubts: tuple[str, ...] = ()
    failure: str = ""
    disputed: bool = False
    """Whether its rows may be about other footage, so that none of them is sure."""
    unstudied: bool = False
    """Whether nothing can be said until its file has been looked at."""


@dataclass(frozen=True)
class Plan:
    steps: tuple[Step, ...]
    doubts: tuple[str, ...]
    """About the sheets. While one stands, nothing new is published."""
    warnings: tuple[str, ...]
