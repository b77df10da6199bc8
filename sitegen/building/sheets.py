"""The sheets of one build, read and checked as a whole."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sitegen.curation.catalogue import COLUMNS, Catalogue, Layout, Publish, read_catalogue
from sitegen.curation.corrections import Correction, read_corrections, unread_rows
from sitegen.errors import SitegenError
from sitegen.exports.dates import date_order_warning
from sitegen.project.options import Options
from sitegen.project.request import Request


@dataclass(frozen=True)
class Sheets:
    catalogue: Catalogue | None
    corrections: tuple[Correction, ...]
    read: tuple[Path, ...]
    """The sheets of corrections that were read."""
    away: tuple[Path, ...]
    """Remembered sheets whose disk is not mounted."""
    cleared: bool
    """Whether the curator asks for no corrections at all."""
    doubts: tuple[str, ...]
    """Any of these may mean that something is withheld and we cannot tell what."""
    warnings: tuple[str, ...]


def layout_of(options: Options) -> Layout:
    if unknown := set(options.columns).difference(COLUMNS):
        raise SitegenError(f"{min(unknown)!r} is not one of our columns: {', '.join(COLUMNS)}.")
    return Layout(options.columns, options.publish_when, options.publish_column, options.encoding)


def read_sheets(options: Options, request: Request) -> Sheets:
    remembered: dict[str, Iterable[Path]] = {
        "catalogue": filter(None, [options.catalogue]),
        "corrections": options.corrections,
    }
    away = [
        path
        for option, paths in remembered.items()
        for path in paths
        if option not in request.stated and _is_unmounted(path, option)
    ]
    paths = tuple(path for path in options.corrections if path not in away)
    read = [read_corrections(path, options.encoding) for path in paths]
    doubts = [line for each in read for line in each.unread]
    warnings = [line for each in read for line in each.sheet.warnings]
    warnings += (f"{path} is not mounted, so its rows stay as they were." for path in away)
    catalogue = None
    if options.catalogue and options.catalogue not in away:
        catalogue = read_catalogue(options.catalogue, layout_of(options))
        warnings += catalogue.sheet.warnings
        public = (e for e in catalogue.entries if e.publish in (Publish.YES, Publish.NO_COLUMN))
        if unsure := date_order_warning([e.details.date for e in public], options.date_order):
            warnings.append(f"{options.catalogue}: {unsure}")
        if options.catalogue not in paths:
            doubts += unread_rows(catalogue.sheet, catalogue.tables)
        if catalogue.unread and not (catalogue.decides or options.publish_all):
            doubts.append(
                f"{options.catalogue}: there is no publish column, and the column "
                f"{' or '.join(catalogue.unread)} may be meant to withhold videos. Name the one "
                "that decides with --column publish=HEADING, or say that none does: --publish-all."
            )
            catalogue = catalogue if request.accepts(doubts[-1]) else None
    elif (
        any(map(request.given.get, ("publish_column", "columns", "publish_when")))
        and not options.catalogue
    ):
        raise SitegenError("Columns are named, but no catalogue. Give --catalogue too.")
    rows = tuple(row for each in read for row in each.rows)
    cleared = "corrections" in request.stated and not options.corrections
    return Sheets(catalogue, rows, paths, tuple(away), cleared, tuple(doubts), tuple(warnings))


def _is_unmounted(sheet: Path, option: str) -> bool:
    if not sheet.exists() and sheet.parent.is_dir() and any(sheet.parent.iterdir()):
        raise SitegenError(
            f"{sheet}, which the last build read, is gone. "
            f"Give its new name as --{option}, or --forget {option}."
        )
    return not sheet.exists()
