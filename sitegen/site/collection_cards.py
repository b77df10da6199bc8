"""What the collection shows of each video, and in what order."""

import re
from collections.abc import Mapping
from urllib.parse import quote

import msgspec

from sitegen.exports.dates import sortable_date
from sitegen.site.collection_words import words_of
from sitegen.site.gaps import content_length, find_gaps, trimmed_spans
from sitegen.summary import Summary
from sitegen.timecode import format_time

STRIP_PICTURES = 4


class Picture(msgspec.Struct, frozen=True, array_like=True):
    """A picture of the strip. `start` is in seconds, and `image` is inside the video's folder."""

    image: str
    start: float
    label: str


class Card(msgspec.Struct, frozen=True, array_like=True):
    """One video. It travels as an array, which static/collection/cards.js reads in this order."""

    folder: str
    title: str
    date: str
    sortable_date: str
    length: str
    seconds: float
    upright: bool
    poster: str
    strip: tuple[Picture, ...]


def by_title(summaries: Mapping[str, Summary]) -> dict[str, Summary]:
    """The same summaries in alphabetical order, with "Reel 2" before "Reel 10"."""

    def place(address: str) -> tuple[str, str]:
        title = " ".join(words_of(summaries[address].title))
        return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), title), address

    return {address: summaries[address] for address in sorted(summaries, key=place)}


def card(summary: Summary, address: str, date_order: str | None = None) -> Card:
    """The strip holds the best highlights but the poster, in time order."""
    poster = summary.poster_frame
    top = [frame for frame in summary.highlight_frames if frame is not poster][:STRIP_PICTURES]
    spans = trimmed_spans(summary, find_gaps(summary))
    starts = {frame.time: start for frame, (start, _) in zip(summary.keyframes, spans, strict=True)}
    length = content_length(summary)
    return Card(
        folder=quote(address),
        title=summary.title,
        date=summary.details.date,
        sortable_date=sortable_date(summary.details.date, date_order),
        length=format_time(length),
        seconds=round(length, 1),
        upright=summary.source.height > summary.source.width,
        poster=poster.image,
        strip=tuple(
            Picture(
                frame.image,
                starts[frame.time],
                f"{format_time(frame.time)} {frame.caption}".strip(),
            )
            for frame in sorted(top, key=lambda keyframe: keyframe.time)
        ),
    )
