"""What a video's page holds for its script. `Data` in static/video/film.js describes each field."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace

from sitegen.site.gaps import content_length, find_gaps, trimmed_spans
from sitegen.summary import Chapter, Keyframe, Summary, thumbnail_path

SEEK_MARGIN = 0.01
"""Seconds. Asked for a cut's exact time, browsers may show the last frame of the shot before."""


def page_data(summary: Summary, words: Mapping[str, str]) -> dict[str, object]:
    """Every level, in about 30 bytes a keyframe. It is in the page as file:// forbids fetching."""
    keyframes = summary.keyframes
    gaps = find_gaps(summary)
    return {
        "video": summary.video,
        "duration": seconds(summary.source.duration),
        "contentLength": seconds(content_length(summary)),
        "frameLength": 1 / summary.source.frame_rate,
        "margin": seek_margin(summary),
        "thumbnailSize": summary.thumbnail_size,
        "defaultLevel": summary.default_level,
        "times": [seconds(keyframe.time) for keyframe in keyframes],
        "starts": [seconds(keyframe.start) for keyframe in keyframes],
        "lastLevels": [keyframe.last_level for keyframe in keyframes],
        "partedUntil": _parted_until(keyframes),
        "trimmed": {
            i: (seconds(start), seconds(end))
            for i, (start, end) in enumerate(trimmed_spans(summary, gaps))
            if (start, end) != (keyframes[i].start, keyframes[i].end)
        },
        "captions": {
            i: keyframe.caption for i, keyframe in enumerate(keyframes) if keyframe.caption
        },
        "unusualImages": {
            i: keyframe.image
            for i, keyframe in enumerate(keyframes)
            if keyframe.image != thumbnail_path(keyframe.time)
        },
        "gaps": [
            asdict(replace(gap, start=seconds(gap.start), end=seconds(gap.end))) for gap in gaps
        ],
        "chapters": [asdict(chapter) for chapter in headed_chapters(summary, words)],
        "words": words,
    }


def _parted_until(keyframes: Sequence[Keyframe]) -> list[int]:
    """For each keyframe, the last level at which it is not in the group of the one before."""
    levels = [0] * len(keyframes)
    firsts = list(range(len(keyframes)))  # Where the group of each keyframe starts, so far.
    for index, keyframe in sorted(enumerate(keyframes), key=lambda pair: pair[1].last_level):
        if keyframe.parent is not None:
            left, right = sorted((index, keyframe.parent))
            levels[firsts[right]] = keyframe.last_level
            firsts[keyframe.parent] = firsts[left]
    return levels


def headed_chapters(summary: Summary, words: Mapping[str, str]) -> list[Chapter]:
    """The chapters, numbered where they have no title. One alone divides nothing."""
    chapters = [
        Chapter(
            seconds(chapter.start),
            seconds(chapter.end),
            chapter.title or words["chapter"].replace("{number}", str(number)),
        )
        for number, chapter in enumerate(summary.chapters, 1)
    ]
    return chapters if len(chapters) > 1 else []


def seek_margin(summary: Summary) -> float:
    return min(SEEK_MARGIN, 0.5 / summary.source.frame_rate)


def seconds(time: float) -> float:
    """To the millisecond, and printed as JavaScript prints it: 4 and not 4.0."""
    rounded = round(float(time), 3)
    return int(rounded) if rounded.is_integer() else rounded
