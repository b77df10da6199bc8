"""From an item's uncorrected summary to the one that is published."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from sitegen.curation.applying import (
    Corrected,
    apply_corrections,
    correct_again,
    rows_without_picture,
)
from sitegen.curation.corrections import Action, Correction
from sitegen.curation.passages import subtitles_between
from sitegen.errors import SitegenError
from sitegen.project.options import Options
from sitegen.recognise.placing import with_words, without_hidden_text
from sitegen.store.cache import pictures_of
from sitegen.store.findings import Basis
from sitegen.store.records import Inherited, Item
from sitegen.subtitles.finding import SubtitleFile
from sitegen.subtitles.reading import read_subtitles
from sitegen.summary import VIDEO_FILE, Details, Subtitles, Summary


def with_subtitle_files(
    basis: Basis, files: Sequence[SubtitleFile], item: Item, encoding: str | None
) -> tuple[Basis, list[str]]:
    readings = [read_subtitles(file, encoding) for file in files]
    tracks = (each.subtitles for each in readings if each.subtitles)
    warnings = [line for each in readings for line in each.warnings]
    return with_subtitles(basis, tracks, item.span.start, item.span.end), warnings


def with_subtitles(basis: Basis, tracks: Iterable[Subtitles], start: float, end: float) -> Basis:
    parts = (subtitles_between(track, start, end) for track in tracks)
    return replace(
        basis, summary=replace(basis.summary, subtitles=tuple(t for t in parts if t.cues))
    )


def uncorrected(basis: Basis, options: Options) -> Summary:
    return with_words(unrecognised(basis, options), basis.recognised.values())


def unrecognised(basis: Basis, options: Options) -> Summary:
    """The summary with what its master carries. A file beside that wins over a track inside it."""
    summary = basis.summary
    if options.leave_embedded:
        return summary
    given = {(track.language, track.kind) for track in summary.subtitles}
    inside = (track for track in basis.subtitles if (track.language, track.kind) not in given)
    chapters = basis.chapters or summary.chapters
    return replace(summary, subtitles=(*summary.subtitles, *inside), chapters=chapters)


def revise(basis: Basis, item: Item, file_name: str, options: Options) -> Corrected:
    start, inherited = uncorrected(basis, options), item.inherited
    if inherited is None or (inherited.hides == 0 and item.corrections):
        corrected = apply_corrections(start, item.corrections)
    elif item.corrections:
        corrected = correct_again(start, item.corrections, inherited.hides or 0)
    else:  # An adopted page whose sheet is not given keeps what that did.
        corrected = Corrected(basis.page or start)
    details = item.entry.details if item.entry else Details()
    unknown_hides = inherited is not None and inherited.hides != 0
    summary = replace(
        without_hidden_text(corrected, item.corrections, unknown_hides),
        # A file's name may be private, and a title makes it needless.
        source=replace(start.source, name=details.title or file_name or start.source.name),
        details=details,
        video=item.hosted_at or VIDEO_FILE,
    )
    warnings = (*start.warnings, *basis.notes, *corrected.warnings)
    return replace(corrected, summary=summary, warnings=warnings)


def with_sound_rows(basis: Basis, item: Item, options: Options) -> Item:
    """The item with as many of its corrections as can be applied together."""

    def applies(rows: Sequence[Correction]) -> bool:
        with suppress(SitegenError):
            return bool(revise(basis, replace(item, corrections=tuple(rows)), "", options))
        return False

    if applies(item.corrections):
        return item
    rows: list[Correction] = []
    for row in item.corrections:
        rows += [row] * applies([*rows, row])
    return replace(item, corrections=tuple(rows))


def adoption_doubts(basis: Basis, old: Basis | None, item: Item, options: Options) -> Iterator[str]:
    """What a new analysis would show that an adopted page may have been keeping back."""
    inherited, page = item.inherited or Inherited(), old and old.page
    shown = pictures_of(apply_corrections(basis.summary, item.corrections).summary).values()
    if inherited.hides != 0 and (not page or _may_restore(shown, page, item, inherited.hides)):
        yield (
            "its page would gain pictures, which an earlier build may have hidden. "
            "Give that build's --corrections, or --accept."
        )
    elif not item.corrections and (
        inherited.corrected or (page and any(k.caption for k in page.keyframes))
    ):
        yield "its corrections would be dropped. Give --corrections, or --accept."
    if page and page.video != VIDEO_FILE and not item.hosted_at:
        yield "it was hosted elsewhere, and would get a copy here. Give --video-url, or --accept."
    had_text = not inherited.fingerprint and page and (page.subtitles or page.chapters)
    if (basis.subtitles or basis.chapters) and not (had_text or options.leave_embedded):
        yield (
            "the subtitles or chapters inside its master, which were left out before, would be "
            "published. Give --accept, or --leave-embedded."
        )


def _may_restore(shown: Iterable[float], page: Summary, item: Item, hides: int | None) -> bool:
    """Whether any of those pictures may be one that so many rows hid from the page."""
    had = set(pictures_of(page).values())
    gained = set(shown) - had
    spent = sum(row.action is Action.HIDE for row in rows_without_picture(page, item.corrections))
    # Every shot had a picture, so a shot that has none shows where one was hidden.
    bare = [shot for shot in page.shots if not any(shot.start <= at < shot.end for at in had)]
    in_bare_shot = any(shot.start <= at < shot.end for shot in bare for at in gained)
    return in_bare_shot or bool(gained and (hides is None or spent < hides))
