"""A video's table of contents, which WebVTT, IIIF and schema.org all carry."""

from dataclasses import dataclass

from sitegen.summary import Chapter, Summary
from sitegen.timecode import format_time


@dataclass(frozen=True)
class Section:
    """A stretch in seconds, with its picture and its title. Either may be empty."""

    start: float
    end: float
    image: str
    title: str

    @property
    def label(self) -> str:
        """The title on one line, or else the times, which need no translating."""
        return " ".join(self.title.split()) or f"{format_time(self.start)}–{format_time(self.end)}"


def chapters(summary: Summary) -> list[Section]:
    """The video's chapters or, if it has none, the pictures of its default level."""
    return [
        Section(chapter.start, chapter.end, _best_picture(chapter, summary), chapter.title)
        for chapter in summary.chapters
    ] or pictures(summary)


def pictures(summary: Summary) -> list[Section]:
    """The spans of the default level, titled by their captions."""
    shown = ((span, summary.keyframes[span.index]) for span in summary.spans(summary.default_level))
    return [Section(span.start, span.end, frame.image, frame.caption) for span, frame in shown]


def _best_picture(chapter: Chapter, summary: Summary) -> str:
    own = [frame for frame in summary.keyframes if chapter.start <= frame.time < chapter.end]
    return max(own, key=lambda frame: frame.last_level).image if own else ""
