"""What a build tells its caller, as it goes and when it ends."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


class Stage(StrEnum):
    CHECKING = "checking"
    WAITING = "waiting"
    """For another build of the same site."""
    UPDATING = "updating"
    ANALYSING = "analysing"
    LOADING = "loading a model"
    PICTURES = "recognising pictures"
    SPEECH = "recognising speech"
    TEXT = "recognising text"
    TRAINING = "training"


@dataclass(frozen=True)
class Progress:
    """`fraction` of a stage's work is done, and `finished` of its `total` videos."""

    stage: Stage
    fraction: float = 0.0
    finished: int = 0
    total: int = 0


OnProgress = Callable[[Progress], None]


def counting(videos: Sequence[T], stage: Stage, progress: OnProgress) -> Iterator[T]:
    """Yield the videos, telling `progress` before each."""
    for finished, video in enumerate(videos):
        progress(Progress(stage, finished / len(videos), finished, len(videos)))
        yield video


class Kind(StrEnum):
    """In the order of the closing report, which ends with what most needs reading."""

    UNCHANGED = "unchanged"
    ADDED = "added"
    CHANGED = "changed"
    WARNING = "warning"
    LEFT_OUT = "left out"
    RELEASED = "released"
    """It was withheld, and is now published."""
    REMOVED = "removed"
    ACCEPTED = "accepted"
    """A doubt that was let through."""
    FAILED = "failed"
    DOUBT = "doubt"


@dataclass(frozen=True)
class Outcome:
    """One thing that a build did or found, or that a dry run would."""

    kind: Kind
    video: str = ""
    """Its path within the folder that was named, with a programme's times. Empty for a sheet."""
    text: str = ""
    """Why, and what to do about it."""
    page: Path | None = None
    decoded: bool = False
    repeated: bool = False
    """Whether the last build gave this warning too."""

    @property
    def line(self) -> str:
        named = self.video and self.video not in self.text.partition(": ")[0]
        return ": ".join(filter(None, (self.video if named else "", self.text)))


@dataclass(frozen=True)
class Report:
    index: Path
    """The collection page."""
    outcomes: tuple[Outcome, ...] = ()
    dry_run: bool = False

    def of(self, *kinds: Kind) -> list[Outcome]:
        return [each for each in self.outcomes if each.kind in kinds]

    @property
    def pages(self) -> dict[str, Path]:
        """The page of each video that was named and is now published."""
        return {each.video: each.page for each in self.outcomes if each.page}

    @property
    def analysed(self) -> list[str]:
        """Videos that were decoded."""
        return [each.video for each in self._written if each.decoded]

    @property
    def updated(self) -> list[str]:
        """Videos whose pages were written with no decoding."""
        return [each.video for each in self._written if not each.decoded]

    @property
    def unchanged(self) -> list[str]:
        return [each.video for each in self.of(Kind.UNCHANGED)]

    @property
    def left_out(self) -> list[str]:
        return [each.video for each in self.of(Kind.LEFT_OUT)]

    @property
    def removed(self) -> list[str]:
        return [each.video for each in self.of(Kind.REMOVED)]

    @property
    def doubts(self) -> list[str]:
        return [each.line for each in self.of(Kind.DOUBT)]

    @property
    def failures(self) -> list[str]:
        """A line for all that was asked for and not done, doubts included."""
        return [each.line for each in self.of(Kind.FAILED, Kind.DOUBT)]

    @property
    def warnings(self) -> list[str]:
        return [each.line for each in self.of(Kind.WARNING)]

    @property
    def _written(self) -> list[Outcome]:
        return self.of(Kind.ADDED, Kind.CHANGED, Kind.RELEASED)
