"""Reading the catalogue: a sheet that describes each video and says whether to publish it."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from sitegen.curation.sheets import (
    Row,
    Sheet,
    Table,
    column_key,
    headings,
    no_header,
    read_sheet,
    tables_in,
)
from sitegen.curation.text import fold
from sitegen.errors import SitegenError
from sitegen.summary import Details

DETAIL_COLUMNS = ("title", "description", "date", "creator", "subject", "rights", "identifier")
COLUMNS = ("file", "publish", "start", "end", "video_url", *DETAIL_COLUMNS)

# A spreadsheet saves a tick box as TRUE or FALSE in its own language.
YES_WORDS = {
    *("yes", "y", "true", "1", "sì", "sí", "si", "sim", "oui", "ja"),
    *("vero", "verdadero", "verdadeiro", "vrai", "wahr", "waar"),
}
NO_WORDS = {
    *("no", "n", "false", "0", "não", "non", "nein", "nee", "nej", "nei"),
    *("falso", "faux", "falsch", "onwaar"),
}
# No "user:password@", which would be published, and no "#", since the page adds "#t=".
HOSTED_ADDRESS = re.compile(r"https?://[^\s/?#@\\]+([/?][^#\n\t]*)?", re.IGNORECASE)

Label = tuple[str, str]
"""A column, and a row's text in it."""


class Publish(StrEnum):
    """What a row says about publishing."""

    YES = "yes"
    NO = "no"
    EMPTY = "empty"
    NO_COLUMN = "no column"


@dataclass(frozen=True)
class Layout:
    """How to read a catalogue that was made for another purpose."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """The sheet's heading for each of our columns that it names otherwise."""
    publish_when: Collection[str] = ()
    """If any are given, these values mean yes and all others mean no."""
    extra: Collection[str] = ()
    """Further columns to publish."""
    encoding: str | None = None

    def heading(self, column: str) -> str:
        return self.columns.get(column, column)


@dataclass(frozen=True)
class Entry:
    """One row. `start` and `end` are as typed, or None where the sheet lacks the column."""

    file: str
    publish: Publish = Publish.NO_COLUMN
    details: Details = field(default_factory=Details)
    video_url: str = ""
    start: str | None = None
    end: str | None = None
    sheet: Path = Path()
    line: int = field(default=0, compare=False)

    @property
    def where(self) -> str:
        return f"{self.sheet}, line {self.line}"

    @property
    def labels(self) -> set[Label]:
        """What may tell the row from others, whichever file it names."""
        cells = {"title": self.details.title, "identifier": self.details.identifier}
        return {(column, fold(cell)) for column, cell in cells.items() if cell}


@dataclass(frozen=True)
class Catalogue:
    sheet: Sheet
    tables: tuple[Table, ...]
    entries: tuple[Entry, ...]
    decides: bool
    """Whether it has a column that says what to publish."""
    unread: tuple[str, ...]
    """The headings of the other columns that hold anything."""


def read_catalogue(path: Path, layout: Layout) -> Catalogue:
    known = [layout.heading(column) for column in COLUMNS]
    sheet = read_sheet(path, known, layout.encoding)
    tables = _catalogue_tables(sheet, layout, known)
    publish = column_key(layout.heading("publish"))
    deciding = [publish in headings(table.header) - {""} for table in tables]
    if any(deciding) and not all(deciding):
        where = tables[deciding.index(False)].header.where
        raise SitegenError(f"{where}: this table has no column that says what to publish. Add it.")
    read = set(map(column_key, (*known, *layout.extra))) - {""}
    unread = (
        repr(heading) if heading else f"number {place + 1}"
        for table in tables
        for place, heading in enumerate(table.header.cells)
        if column_key(heading) not in read and any(row.cells[place] for row in table.rows)
    )
    entries = tuple(entry for table in tables for entry in _entries(table, layout, deciding[0]))
    return Catalogue(sheet, tuple(tables), entries, deciding[0], tuple(dict.fromkeys(unread)))


def _catalogue_tables(sheet: Sheet, layout: Layout, known: Collection[str]) -> list[Table]:
    required = [layout.heading("file")]
    tabs = {
        tab.name: tables
        for tab in sheet.tabs
        if not tab.hidden and (tables := tables_in(tab, required, known))
    }
    if not tabs:
        raise no_header(sheet.path, required)
    # One workbook may hold the corrections too, on a tab of their own.
    tabs = {
        name: tables
        for name, tables in tabs.items()
        if "action" not in (found := headings(tables[0].header))
        or column_key(layout.heading("publish")) in found
    } or tabs
    if len(tabs) > 1:  # A row on the other might withhold something.
        raise SitegenError(
            f"{sheet.path}: the tabs {' and '.join(map(repr, tabs))} each hold a catalogue. "
            "Join them, or hide the tabs that are not to be read."
        )
    return next(iter(tabs.values()))


def _entries(table: Table, layout: Layout, decides: bool) -> Iterator[Entry]:
    spellings = {column_key(cell): cell for cell in table.header.cells if cell}
    deciding = [layout.heading("publish")] if layout.publish_when else []
    for name in filter(None, (*layout.columns.values(), *layout.extra, *deciding)):
        if column_key(name) not in spellings:
            raise SitegenError(
                f"{table.header.where}: there is no column {name!r}. "
                f"The columns are {', '.join(map(repr, spellings.values()))}."
            )
    standard = {column_key(layout.heading(column)) for column in COLUMNS}
    extra = [spellings[key] for key in map(column_key, layout.extra) if key not in standard]
    has_start, has_end = (column_key(layout.heading(c)) in spellings for c in ("start", "end"))
    yes = set(map(fold, layout.publish_when))
    columns = [*(table.column(layout.heading(name)) for name in COLUMNS), *map(table.column, extra)]
    for row, file, publish, start, end, address, *cells in zip(table.rows, *columns, strict=True):
        further = zip(extra, cells[len(DETAIL_COLUMNS) :], strict=True)
        yield Entry(
            file,
            _decision(publish, yes, row) if decides else Publish.NO_COLUMN,
            Details(
                **dict(zip(DETAIL_COLUMNS, cells, strict=False)),
                extra={name: cell for name, cell in further if cell},
            ),
            _hosted_address(address, row),
            start if has_start else None,
            end if has_end else None,
            row.sheet,
            row.line,
        )


def _decision(cell: str, yes: Collection[str], row: Row) -> Publish:
    if fold(cell) in (yes or YES_WORDS):
        return Publish.YES
    if yes or fold(cell) in NO_WORDS:
        return Publish.NO
    if not cell:
        return Publish.EMPTY
    raise SitegenError(
        f"{row.where}: publish is {cell!r}. "
        "Write yes or no, or name the values that mean yes with --publish-when."
    )


def _hosted_address(cell: str, row: Row) -> str:
    if cell and not HOSTED_ADDRESS.fullmatch(cell):
        raise SitegenError(
            f"{row.where}: video_url must begin with https:// or http://, and hold no password "
            "and no '#'. Give the address of the video file itself."
        )
    scheme, colon, rest = cell.partition(":")
    return scheme.lower() + colon + rest.replace(" ", "%20")
