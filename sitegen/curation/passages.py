"""Stretches of time: the programmes of a tape, and the passages that are withheld from one."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from sitegen.summary import Chapter, Passage, Shot, Subtitles, Summary


def joined(passages: Iterable[Passage]) -> tuple[Passage, ...]:
    apart: list[Passage] = []
    for passage in sorted(passages, key=lambda each: each.start):
        if apart and passage.start <= apart[-1].end:
            apart[-1] = Passage(apart[-1].start, max(apart[-1].end, passage.end))
        else:
            apart.append(passage)
    return tuple(apart)


def between(passages: Iterable[Passage], start: float = 0, end: float = math.inf) -> list[Passage]:
    """What the passages leave of the time from `start` to `end`."""
    edges = [start, *(t for each in joined(passages) for t in (each.start, each.end)), end]
    gaps = zip(edges[::2], edges[1::2], strict=True)
    return [Passage(max(a, start), min(b, end)) for a, b in gaps if min(b, end) > max(a, start)]


def shifted(passages: Iterable[Passage], seconds: float) -> tuple[Passage, ...]:
    return tuple(Passage(round(p.start + seconds, 3), round(p.end + seconds, 3)) for p in passages)


def touches(passages: Iterable[Passage], start: float, end: float) -> bool:
    """Whether any of that time, or that instant, is in a passage."""
    return any(start < each.end and (end > each.start or start == each.start) for each in passages)


def subtitles_between(subtitles: Subtitles, start: float, end: float) -> Subtitles:
    """The cues of one programme, in its own times. One that runs well into another is left out."""
    cues = (
        replace(
            cue,
            start=round(max(cue.start - start, 0), 3),
            end=round(min(cue.end, end) - start, 3),
        )
        for cue in subtitles.cues
        if start <= cue.start + (spill := (cue.end - cue.start) / 4) and cue.end - spill <= end
    )
    return replace(subtitles, cues=tuple(cues))


def tiled(marks: Iterable[tuple[float, str]], duration: float) -> tuple[Chapter, ...]:
    """Chapters that start at the marks. An unnamed one fills any time before the first."""
    titles = {0.0: ""} | {round(max(time, 0.0), 3): text for time, text in marks if time < duration}
    starts = [*sorted(titles), duration]
    return tuple(Chapter(start, end, titles[start]) for start, end in pairwise(starts))


def without_passages(summary: Summary, passages: Sequence[Passage]) -> Summary:
    """The summary with nothing in it of what is said or happens in the passages.

    Their pictures are another matter, since hiding those changes the levels.
    """
    if not passages:
        return summary
    duration = summary.source.duration
    passages = [Passage(each.start, min(each.end, duration)) for each in passages]
    cuts = {shot.start for shot in summary.shots if not touches(passages, shot.start, shot.start)}
    cuts |= {0.0, duration, *(edge for each in passages for edge in (each.start, each.end))}
    subtitles = (
        replace(track, cues=tuple(c for c in track.cues if not touches(passages, c.start, c.end)))
        for track in summary.subtitles
    )
    # A chapter that starts in a passage may be named after what happens there.
    marks = [
        (left[0].start, "")
        if touches(passages, each.start, each.start)
        else (each.start, each.title)
        for each in summary.chapters
        if (left := between(passages, each.start, each.end))
    ]
    return replace(
        summary,
        shots=tuple(Shot(*edges) for edges in pairwise(sorted(cuts))),
        subtitles=tuple(track for track in subtitles if track.cues),
        chapters=tiled(marks, duration) if marks else (),
        withheld=tuple(passages),
    )
