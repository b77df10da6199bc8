"""The rows of corrections that a click on a picture, passage, chapter or line removes and adds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sitegen.curation.corrections import Action, Correction, withheld_by
from sitegen.curation.locating import Timeline, Window
from sitegen.curation.passages import tiled, touches
from sitegen.curation.times import Moment
from sitegen.curation.transcript import corrected_lines, lines_meant, recognised_lines
from sitegen.errors import SitegenError
from sitegen.summary import Chapter, Cue, Summary

ADDING = (Action.KEEP, Action.POSTER)


@dataclass(frozen=True)
class Amendment:
    removed: Sequence[Correction] = ()
    added: Sequence[Correction] = ()


def new_row(action: Action, time: float, end: float | None = None, text: str = "") -> Correction:
    start, stop = (None if at is None else Moment(round(at, 3), False) for at in (time, end))
    return Correction(action, start, stop, text)


@dataclass(frozen=True)
class Corrector:
    """One page's uncorrected summary and its rows, however a person may have typed them."""

    summary: Summary
    rows: Sequence[Correction]

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self.summary)

    @cached_property
    def added_frames(self) -> list[float]:
        windows = map(self.timeline.window_of, self.having(*ADDING))
        return sorted({each.time for each in windows if not self.timeline.same_picture(each)})

    def having(self, *actions: Action) -> list[Correction]:
        return [row for row in self.rows if row.action in actions]

    def pictures_of(self, row: Correction) -> list[float]:
        """The times of the pictures that a row acts on."""
        timeline, window = self.timeline, self.timeline.window_of(row)
        if row.action in ADDING:
            picture = timeline.same_picture(window)
            return [picture.time if picture else window.time]
        times = [picture.time for picture in timeline.within(window)]
        times = sorted(times + self.added_frames[window.select(self.added_frames)])
        times = times or [picture.time for picture in timeline.standing_for(window)]
        return times if row.action is Action.HIDE else times[:1]

    def pictures(self, action: Action) -> list[float]:
        return sorted({time for row in self.having(action) for time in self.pictures_of(row)})

    def set(self, action: Action, time: float, text: str = "") -> Amendment:
        """Hide, keep or caption a picture, or make it the poster. A kept frame may be a new one."""
        row, old = new_row(action, time, text=text), self._about(time, action)
        if action is Action.POSTER:
            old = self.having(action)
        elif old and all(each.text == text for each in old):
            return Amendment()
        return self._without_orphans(Amendment(old, [row]))

    def clear(self, action: Action, time: float) -> Amendment:
        """A row that hid several pictures gives way to a row for each of the others."""
        rows = self._about(time, action)
        others = {each for row in rows for each in self.pictures_of(row)} - {time}
        return self._without_orphans(Amendment(rows, [new_row(action, t) for t in sorted(others)]))

    def count_pictures(self, count: int) -> Amendment:
        row = Correction(Action.PICTURES, None, None, str(count))
        return Amendment(self.having(Action.PICTURES), [row])

    @cached_property
    def chapters(self) -> tuple[Chapter, ...]:
        duration = self.summary.source.duration
        marks = [(self._chapter_start(row), row.text) for row in self.having(Action.CHAPTER)]
        return tiled(marks, duration) if marks else self.summary.chapters

    def set_chapter(self, time: float, title: str | None) -> Amendment:
        """Start or name a chapter, or with no `title` join it to the one before."""
        if rows := self.having(Action.CHAPTER):
            old, marks = [row for row in rows if self._chapter_start(row) == time], {}
        else:  # The first row replaces all the chapters that there were, so write those too.
            old, marks = [], {round(each.start, 3): each.title for each in self.chapters}
        marks.pop(time, None)
        if title is not None:
            marks[time] = title
        elif len(old) == len(rows) and not marks:
            marks[0] = ""
        added = [new_row(Action.CHAPTER, at, text=text) for at, text in sorted(marks.items())]
        return Amendment(old, added)

    def lines(self) -> list[tuple[Cue, str]]:
        """Each recognised line that is not withheld, with the text that the rows give it."""
        withheld = withheld_by(self.rows, self.summary.source.duration)
        corrected, _ = corrected_lines(self.summary, self.rows, withheld)
        return [
            (heard, line.text)
            for heard, line in zip(recognised_lines(self.summary), corrected, strict=True)
            if not touches(withheld, heard.start, heard.end)
        ]

    def set_line(self, time: float, text: str | None) -> Amendment:
        """Correct the line that starts at `time`, or with no `text` restore what was heard."""
        heard, duration = recognised_lines(self.summary), self.summary.source.duration
        index = next((i for i, line in enumerate(heard) if round(line.start, 3) == time), None)
        if index is None:
            raise SitegenError("The speech has been recognised anew. Reload the page.")
        rows = self.having(Action.TRANSCRIPT)
        meant = {row: lines_meant(row, heard, duration) for row in rows}
        old = [row for row in rows if index in meant[row]]
        # A row that stood for several lines gives way to a row for each of the others.
        texts = {i: row.text * (i == meant[row][0]) for row in old for i in meant[row]}
        texts[index] = heard[index].text if text is None else text
        changed = [(heard[i], texts[i]) for i in sorted(texts) if texts[i] != heard[i].text]
        added = [new_row(Action.TRANSCRIPT, line.start, line.end, new) for line, new in changed]
        return Amendment(old, added)

    def after(self, amendment: Amendment) -> "Corrector":
        gone = set(map(id, amendment.removed))
        rows = [row for row in self.rows if id(row) not in gone]
        return replace(self, rows=[*rows, *amendment.added])

    def _about(self, time: float, *actions: Action) -> list[Correction]:
        return [row for row in self.having(*actions) if time in self.pictures_of(row)]

    def _without_orphans(self, amendment: Amendment) -> Amendment:
        """A frame that is no longer added must not leave its caption to a neighbour."""
        if not any(row.action in ADDING for row in amendment.removed):
            return amendment
        gone = {*self.added_frames} - {*self.after(amendment).added_frames}
        rows = self.having(Action.CAPTION, Action.HIDE)
        orphans = [row for row in rows if gone.issuperset(self.pictures_of(row))]
        return replace(amendment, removed=[*amendment.removed, *orphans])

    def _chapter_start(self, row: Correction) -> float:
        window = self.timeline.window_of(row)
        return round(_first_within(window, (shot.start for shot in self.summary.shots)), 3)


def _first_within(window: Window, times: Iterable[float]) -> float:
    return next((time for time in times if window.start <= time < window.end), window.time)
