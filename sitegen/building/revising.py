"""From an item's uncorrected summary to the one that is published."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from sitegen.curation.applying import (
    Corrected,
    apply_corrections,
    correct_again,
)
from sitegen.curation.corrections import Correction
from sitegen.curation.passages import subtitles_between
from sitegen.errors import SitegenError
from sitegen.project.options import Options
from sitegen.recognise.placing import with_words, without_hidden_text
from sitegen.store.findings import Basis
from sitegen.store.records import Item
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
    return with_words(with_embedded(basis, options), basis.recognised.values())


def with_embedded(basis: Basis, options: Options) -> Summary:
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
        corrected = Corrected(
            with_words(basis.page, basis.recognised.values()) if basis.page else start
        )
    details = item.entry.details if item.entry else Details()
    adopted = basis.page if inherited and inherited.hides != 0 else None
    summary = replace(
        without_hidden_text(corrected, item.corrections, adopted),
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
        if applies([*rows, row]):
            rows.append(row)
    return replace(item, corrections=tuple(rows))
