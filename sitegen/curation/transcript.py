"""Corrections to the lines of recognised speech.

A row knows its line only by time, and another model or version may place or divide lines otherwise.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace

from sitegen.curation.corrections import Action, Correction
from sitegen.curation.passages import touches
from sitegen.curation.times import Moment, read_passage, two_readings
from sitegen.summary import Cue, Passage, Summary
from sitegen.timecode import format_time

LINE_DRIFT_SECONDS = 0.75
"""How far a line may move and still be taken for the same."""
LONGEST_LINE_SECONDS = 8


def recognised_lines(summary: Summary) -> tuple[Cue, ...]:
    return next((track.cues for track in summary.subtitles if track.automatic), ())


def lines_meant(row: Correction, lines: Sequence[Cue], duration: float) -> list[int]:
    """The indices of the lines that a row replaces. Only a row with an end can mean several."""
    assert row.time
    if row.end:
        if row.time.seconds >= duration and not row.time.if_rewritten:
            return []
        return _sharing(lines, *read_passage(row.time, row.end, duration, row.where))
    written = _starting_at(lines, row.time)
    if row.time.if_rewritten is None:
        return written
    typed = _starting_at(lines, Moment(row.time.if_rewritten, whole=True))
    if typed and written:
        raise two_readings(row.time, row.where)
    return typed or written


def corrected_lines(
    summary: Summary, rows: Sequence[Correction], withheld: Sequence[Passage]
) -> tuple[list[Cue], list[str]]:
    """Each recognised line as the rows have it, even if they empty it, and warnings."""
    heard, duration = recognised_lines(summary), summary.source.duration
    lines, warnings, changed = list(heard), [], set[int]()
    for row in (each for each in rows if each.action is Action.TRANSCRIPT):
        if not (meant := lines_meant(row, heard, duration)):
            warnings.append(
                f"{row.where}: no line of recognised speech has that time, so the row is not used. "
                "Check the time. Subtitles of your own are corrected in their file."
            )
            continue
        first, last = heard[meant[0]], heard[meant[-1]]
        start, end = _written_for(row, first, duration)
        # What is left of the line may be outside the passage, while the row still quotes all of it.
        if row.text and touches(withheld, start, end):
            warnings.append(
                f"{row.where}: that line may reach into a withheld passage, so the row is not "
                "used. Correct what is left of the line in the editor, or give the row an end."
            )
            continue
        moved = max(abs(first.start - start), abs(last.end - end))
        if row.end and moved > LINE_DRIFT_SECONDS + row.end.whole:
            warnings.append(
                f"{row.where}: no line has just those times, so the row replaces all that is said "
                f"from {format_time(first.start)} to {format_time(last.end)}. Check the transcript."
            )
        if changed.intersection(meant):
            warnings.append(f"{row.where}: this replaces an earlier row's line. Keep one of them.")
        changed.update(meant)
        for index in meant:
            lines[index] = replace(heard[index], text="")
        lines[meant[0]] = Cue(first.start, last.end, row.text)
    return lines, warnings


def with_lines(summary: Summary, lines: Sequence[Cue]) -> Summary:
    """The summary with these as its recognised speech, less the empty ones."""
    cues = tuple(line for line in lines if line.text)
    tracks = (replace(each, cues=cues) if each.automatic else each for each in summary.subtitles)
    return replace(summary, subtitles=tuple(t for t in tracks if t.cues or not t.automatic))


def _sharing(lines: Sequence[Cue], start: float, end: float) -> list[int]:
    """The lines that are mostly in that stretch, or that hold most of it."""
    first = bisect_right(lines, start, key=lambda line: line.end)
    return [
        index
        for index, line in enumerate(lines[first : bisect_left(lines, end, key=_start)], first)
        if 2 * (min(line.end, end) - max(line.start, start))
        > min(line.end - line.start, end - start)
    ]


def _starting_at(lines: Sequence[Cue], moment: Moment) -> list[int]:
    """The line that starts at that time or nearly so, or else the one that is being said."""
    first, last = moment.seconds, moment.seconds + 0.999 * moment.whole
    after = bisect_left(lines, first, key=_start)
    distances = {
        index: max(first - lines[index].start, lines[index].start - last)
        for index in (after - 1, after)
        if 0 <= index < len(lines)
    }
    if near := [index for index in distances if distances[index] <= LINE_DRIFT_SECONDS]:
        return [min(near, key=distances.__getitem__)]
    return [index for index in distances if lines[index].start <= first < lines[index].end]


def _written_for(row: Correction, line: Cue, duration: float) -> tuple[float, float]:
    """The stretch whose words the row may quote. Without an end, it may be as long as any line."""
    if row.time and row.end:
        return read_passage(row.time, row.end, duration, row.where)
    return line.start - LINE_DRIFT_SECONDS, line.start + LONGEST_LINE_SECONDS


def _start(line: Cue) -> float:
    return line.start
