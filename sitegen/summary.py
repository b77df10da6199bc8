"""The summary of one video: what the analysis makes and what `summary.json` stores.

Times are seconds from the first picture. Paths are relative to the summary's folder.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Literal

import msgspec

SUMMARY_FILE = "summary.json"
VIDEO_FILE = "video.mp4"

# Ordinary subtitles, those for the deaf and hard of hearing, or those for foreign speech alone.
SubtitleKind = Literal["", "sdh", "forced"]


class Reason(StrEnum):
    """Why a frame was removed."""

    BARS = "colour bars"
    BLACK = "black"
    BLANK = "blank screen"
    SNOW = "snow"
    LEADER = "film leader"
    BURNT_OUT = "burnt out"
    UNFOCUSED = "out of focus"


@dataclass(frozen=True)
class Source:
    """The video that was summarised. Its size is that of the upright picture as shown."""

    name: str
    duration: float
    width: int
    height: int
    frame_rate: float


@dataclass(frozen=True)
class Shot:
    """The stretch between two transitions. Shots tile the video."""

    start: float
    end: float


@dataclass(frozen=True)
class Keyframe:
    """A picture, and the span that it stands for at level 0.

    It is shown up to `last_level`. Above that its span passes to `parent`, the index of a
    keyframe that is its neighbour at that level; the last survivor has none.
    """

    time: float
    start: float
    end: float
    image: str
    last_level: int
    parent: int | None
    caption: str = ""


@dataclass(frozen=True)
class RemovedFrame:
    """A keyframe that was judged meaningless, and the span that it would have stood for."""

    time: float
    start: float
    end: float
    reason: Reason
    image: str


@dataclass(frozen=True)
class Chapter:
    """A part that a person would name. Chapters tile the video; `title` may be empty."""

    start: float
    end: float
    title: str = ""


@dataclass(frozen=True)
class Passage:
    """A stretch that the curator withheld. The copy has a plain card and silence there."""

    start: float
    end: float


@dataclass(frozen=True)
class Details:
    """What the catalogue says of a video. `extra` holds the further columns asked for."""

    title: str = ""
    description: str = ""
    date: str = ""
    creator: str = ""
    subject: str = ""
    rights: str = ""
    identifier: str = ""
    extra: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Cue:
    """One subtitle, as plain text."""

    start: float
    end: float
    text: str


@dataclass(frozen=True)
class Subtitles:
    """One track. `language` is a BCP 47 tag, or empty where it is not known."""

    language: str
    cues: tuple[Cue, ...]
    kind: SubtitleKind = ""
    automatic: bool = False
    """Whether a model heard these words, and no person wrote them."""


@dataclass(frozen=True)
class ScreenText:
    """Words that a model read in the picture, and the time for which they are there."""

    start: float
    end: float
    text: str
    card: bool = False
    """Whether they are what the picture is for, as on a title card."""


@dataclass(frozen=True)
class Span:
    """A keyframe as one level shows it: its index, its widened span and its group's size."""

    index: int
    start: float
    end: float
    count: int


@dataclass(frozen=True, kw_only=True)
class Summary:
    """A video's shots, keyframes and levels. With N keyframes, level k shows N-k of them.

    `video` is the copy's path or a hosted video's address. `merge_costs[k]` is the cost of
    reaching level k and `fisher_index[k]` rates a stop there; the second ends sooner.
    `highlights` are the times of the pictures that best introduce the video, best first.
    `poster` is an index into `keyframes`, or null for the best highlight that is left.
    `looks` is empty, or has for each keyframe what a model saw in it, as signed bytes.
    """

    format: Literal[1] = 1
    source: Source
    video: str = VIDEO_FILE
    warnings: tuple[str, ...] = ()
    thumbnail_size: tuple[int, int]
    shots: tuple[Shot, ...]
    keyframes: tuple[Keyframe, ...]
    removed: tuple[RemovedFrame, ...] = ()
    default_level: int
    merge_costs: tuple[float, ...] = ()
    fisher_index: tuple[float, ...] = ()
    poster: int | None = None
    highlights: tuple[float, ...] = ()
    details: Details = Details()
    subtitles: tuple[Subtitles, ...] = ()
    chapters: tuple[Chapter, ...] = ()
    withheld: tuple[Passage, ...] = ()
    screen_text: tuple[ScreenText, ...] = ()
    looks: tuple[bytes, ...] = ()

    @property
    def title(self) -> str:
        return self.details.title or Path(self.source.name).stem

    @property
    def poster_frame(self) -> Keyframe:
        if self.poster is not None:
            return self.keyframes[self.poster]
        return self.highlight_frames[0]

    @property
    def highlight_frames(self) -> list[Keyframe]:
        """The highlights that are still keyframes or, failing any, all by how long they survive."""
        by_time = {keyframe.time: keyframe for keyframe in self.keyframes}
        left = [by_time[time] for time in self.highlights if time in by_time]
        return left or sorted(self.keyframes, key=lambda keyframe: -keyframe.last_level)

    def spans(self, level: int) -> list[Span]:
        """What a level shows, in time order. The spans tile the video."""
        keyframes = self.keyframes
        owner = list(range(len(keyframes)))
        # A parent outlives its children, so the longest-lived are settled first.
        for index in sorted(owner, key=lambda index: -keyframes[index].last_level):
            parent = keyframes[index].parent
            if parent is not None and keyframes[index].last_level < level:
                owner[index] = owner[parent]
        groups: dict[int, list[Keyframe]] = {}
        for index, keyframe in zip(owner, keyframes, strict=True):
            groups.setdefault(index, []).append(keyframe)
        return [Span(i, group[0].start, group[-1].end, len(group)) for i, group in groups.items()]


def thumbnail_path(time: float) -> str:
    return f"thumbs/{time:.3f}.webp"


def read_summary(folder: Path) -> Summary:
    return msgspec.json.decode((folder / SUMMARY_FILE).read_bytes(), type=Summary)


def write_summary(summary: Summary, folder: Path) -> None:
    (folder / SUMMARY_FILE).write_bytes(msgspec.json.encode(summary))
