"""Corrections applied to a summary. A picture is known throughout by its time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from sitegen.curation.corrections import Action, Correction, withheld_by
from sitegen.curation.locating import PRECISION, Picture, Timeline, Window
from sitegen.curation.passages import between, tiled, touches, without_passages
from sitegen.curation.regrouping import regroup
from sitegen.curation.transcript import corrected_lines, with_lines
from sitegen.errors import SitegenError
from sitegen.summary import Keyframe, Passage, Shot, Summary
from sitegen.timecode import format_time


@dataclass(frozen=True)
class Corrected:
    """The new summary. The rest is for the curator alone, as it tells what is hidden."""

    summary: Summary
    warnings: tuple[str, ...] = ()
    hidden: tuple[Picture, ...] = ()
    """The pictures that `hide` rows took out."""


def apply_corrections(summary: Summary, rows: Sequence[Correction]) -> Corrected:
    """Correct a summary as the analysis made it. `hide` and `withhold` win over other rows."""
    rows = list(dict.fromkeys(rows))  # Two sheets may well repeat a row.
    edit = _Edit(summary)
    # Frames are added before anything is hidden, so that a `hide` can name one of them.
    edit.choose(edit.locate(rows, Action.KEEP, Action.POSTER))
    for row, window in edit.locate(rows, Action.HIDE):
        edit.hide(row, window)
    added = (Keyframe(at, at, at + PRECISION, "", 0, None) for at in edit.added)
    hidden = tuple(each for each in (*edit.timeline.pictures, *added) if each.time in edit.hidden)
    edit.withhold(rows)
    for row, window in edit.locate(rows, Action.CAPTION):
        edit.caption(row, window)
    edit.correct_lines(rows)
    edit.name_chapters(edit.locate(rows, Action.CHAPTER))
    _only_row(rows, Action.POSTER)
    return Corrected(edit.finish(_only_row(rows, Action.PICTURES)), tuple(edit.warnings), hidden)


def rows_without_picture(published: Summary, rows: Iterable[Correction]) -> list[Correction]:
    """The rows whose times match no picture of a published page. Theirs may have been hidden."""
    timeline = Timeline(published)
    return [
        row
        for row in rows
        if row.action in (Action.HIDE, Action.KEEP, Action.POSTER, Action.CAPTION)
        and not timeline.within(timeline.window_of(row))
    ]


def shots_without_picture(published: Summary) -> list[Shot]:
    """Every shot had a picture, so these show where one was hidden."""
    timeline = Timeline(published)
    return [s for s in published.shots if not timeline.within(Window(s.start, s.start, s.end))]


def doubtful_hides(published: Summary, rows: Sequence[Correction], hides: int) -> list[Correction]:
    """The `hide` rows that `correct_again` leaves unused, though they may just be mistyped."""
    return _unexplained(published, _taken_as_obeyed(published, rows, hides))


def correct_again(published: Summary, rows: Sequence[Correction], hides: int) -> Corrected:
    """Correct a summary from which so many `hides` have already taken pictures.

    A time that no picture has may be a hidden one's, so its row must neither bring that frame
    back nor pass to a neighbour.
    """
    unmatched = _taken_as_obeyed(published, rows, hides)
    corrected = apply_corrections(published, [row for row in rows if row not in unmatched])
    unused = (
        f"{row.where}: no picture on the page has that time, so the row is taken to mean one that "
        "is hidden already. If it does not, write the time that the page shows."
        for row in unmatched
    )
    return replace(corrected, warnings=(*unused, *corrected.warnings))


def _taken_as_obeyed(
    published: Summary, rows: Sequence[Correction], hides: int
) -> list[Correction]:
    """If more hides lack a picture than were obeyed, one is new, so all that may be are applied."""
    unmatched = rows_without_picture(published, rows)
    if sum(row.action is Action.HIDE for row in unmatched) <= hides:
        return unmatched
    may_be_new = _unexplained(published, unmatched)
    return [row for row in unmatched if row not in may_be_new]


def _unexplained(published: Summary, rows: Iterable[Correction]) -> list[Correction]:
    """The `hide` rows that are not in a shot whose picture is gone."""
    timeline, bare = Timeline(published), shots_without_picture(published)
    hides = ((row, timeline.window_of(row)) for row in rows if row.action is Action.HIDE)
    return [row for row, at in hides if not any(s.start <= at.time < s.end for s in bare)]


def _only_row(rows: Iterable[Correction], action: Action) -> Correction | None:
    found = [row for row in rows if row.action is action]
    if len(found) > 1:
        raise SitegenError(
            f"{found[1].where}: the video has a different '{action}' row at {found[0].where}. "
            "Keep one of the two."
        )
    return found[0] if found else None


class _Edit:
    """The changes gathered so far."""

    def __init__(self, summary: Summary) -> None:
        self.summary = summary
        self.timeline = Timeline(summary)
        self.showing = {keyframe.time for keyframe in summary.keyframes}
        self.chosen: list[tuple[float, Correction]] = []
        self.added: list[float] = []
        self.hidden: dict[float, Correction] = {}
        self.captions: dict[float, str] = {}
        self.passages: tuple[Passage, ...] = ()
        self.warnings: list[str] = []

    def warn(self, correction: Correction, message: str) -> None:
        self.warnings.append(f"{correction.where}: {message}")

    def warn_if_several(self, correction: Correction, times: Sequence[float]) -> None:
        if len(times) > 1:
            outcome = "all are hidden" if correction.action is Action.HIDE else "the first is taken"
            self.warn(
                correction,
                f"the pictures at {_listed(times)} share that second, and {outcome}. "
                "To choose one, write its time with the fraction.",
            )

    def locate(
        self, corrections: Iterable[Correction], *actions: Action
    ) -> list[tuple[Correction, Window]]:
        """The rows with those actions whose times are in the video."""
        located, duration = [], self.summary.source.duration
        for correction in corrections:
            if correction.action not in actions or correction.time is None:
                continue
            window = self.timeline.window_of(correction)
            if window.time < duration:
                located.append((correction, window))
                continue
            cause = f"the time is past the video's end at {format_time(duration)}"
            if correction.action is Action.HIDE:
                raise SitegenError(f"{correction.where}: {cause}. Check the time and the file.")
            self.warn(correction, f"{cause}, so the row is not used. Check the time.")
        return located

    def choose(self, located: Iterable[tuple[Correction, Window]]) -> None:
        """Find each row's picture, or else add the frame at its time."""
        for correction, window in located:
            self.warn_if_several(correction, self.pictures_at(window))
            picture = self.timeline.same_picture(window)
            self.chosen.append((picture.time if picture else window.time, correction))
        self.added = sorted({time for time, _ in self.chosen} - self.showing)
        self.showing.update(self.added)

    def pictures_at(self, window: Window) -> list[float]:
        """The pictures that have the window's time, added ones included."""
        found = {picture.time for picture in self.timeline.within(window)}
        return sorted(found.union(self.added[window.select(self.added)]))

    def hide(self, correction: Correction, window: Window) -> None:
        """Where there is doubt, hide every picture that may be meant, and say so."""
        times = self.pictures_at(window)
        if not correction.end:
            self.warn_if_several(correction, times)
        if not times:
            times = [picture.time for picture in self.timeline.standing_for(window)]
            self.warn(
                correction,
                f"no picture has the time {format_time(window.time)}, so what stands for that "
                f"moment is hidden, at {_listed(times)}. Check the page, and correct the time.",
            )
        self.hidden.update(dict.fromkeys(times, correction))
        self.showing.difference_update(times)

    def withhold(self, rows: Sequence[Correction]) -> None:
        """Hide the pictures of the withheld passages. If none is left, show what remains."""
        source = self.summary.source
        self.passages = withheld_by(rows, source.duration)
        row = next((row for row in rows if row.action is Action.WITHHOLD), None)
        if row is None:
            return
        had_pictures = bool(self.showing)
        for time in (*(each.time for each in self.timeline.pictures), *self.added):
            # The frame on screen as a passage starts is withheld too.
            if touches(self.passages, time, time + 1 / source.frame_rate - PRECISION):
                self.hidden[time] = row
                self.showing.discard(time)
        left = between(self.passages, 0, source.duration)
        if had_pictures and not self.showing and left:
            longest = max(left, key=lambda each: each.end - each.start)
            if (middle := round((longest.start + longest.end) / 2, 3)) not in self.hidden:
                self.added.append(middle)
                self.showing.add(middle)

    def correct_lines(self, rows: Sequence[Correction]) -> None:
        lines, warnings = corrected_lines(self.summary, rows, self.passages)
        self.summary = with_lines(self.summary, lines)
        self.warnings += warnings

    def name_chapters(self, located: Sequence[tuple[Correction, Window]]) -> None:
        """The rows, if there are any, are the video's chapters. Each starts with its shot."""
        if located:
            cuts = [shot.start for shot in self.summary.shots]
            marks = [([*cuts[at.select(cuts)], at.time][0], row.text) for row, at in located]
            chapters = tiled(marks, self.summary.source.duration)
            self.summary = replace(self.summary, chapters=chapters)

    def caption(self, correction: Correction, window: Window) -> None:
        times = self.pictures_at(window) or [self.timeline.standing_for(window)[0].time]
        shown = [time for time in times if time in self.showing]
        if not shown:
            self.warn(correction, "that picture is hidden or removed, so its caption is not used.")
            return
        self.warn_if_several(correction, shown)
        if self.captions.get(shown[0], correction.text) != correction.text:
            self.warn(correction, "this replaces an earlier row's caption. Keep one of the two.")
        self.captions[shown[0]] = correction.text

    def finish(self, pictures: Correction | None) -> Summary:
        added = set(self.added)
        if not self.showing:
            raise SitegenError(
                f"{list(self.hidden.values())[-1].where}: every picture of the video is hidden. "
                "Add another with 'keep', or set publish to no in the catalogue."
            )
        kept, poster = set(), None
        if self.summary.poster is not None:
            poster = self.summary.poster_frame.time
        for time, correction in self.chosen:
            if time in self.hidden:
                self.warn(correction, "another row hides that picture, so this one is not used.")
            elif correction.action is Action.KEEP:
                kept.add(time)
            else:
                poster = time
        size = int(pictures.text) if pictures else None
        unmarked = without_passages(self.summary, self.passages)
        summary = regroup(unmarked, added, self.hidden.keys(), kept, size)
        shown = len(summary.keyframes) - summary.default_level
        if pictures and shown != size:
            cause = "are kept" if shown == len(kept) > int(pictures.text) else "are all there are"
            self.warn(pictures, f"the page opens with {shown} pictures, not {size}: they {cause}.")
        times = [keyframe.time for keyframe in summary.keyframes]
        gone = added.union(self.hidden)
        return replace(
            summary,
            keyframes=tuple(
                replace(each, caption=self.captions.get(each.time, each.caption))
                for each in summary.keyframes
            ),
            removed=tuple(frame for frame in summary.removed if frame.time not in gone),
            poster=times.index(poster) if poster in self.showing else None,
        )


def _listed(times: Iterable[float]) -> str:
    return " and ".join(f"{format_time(time)}.{f'{time:.3f}'[-3:]}" for time in sorted(times))
