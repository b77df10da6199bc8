"""A table of text from a CSV file or a workbook, as spreadsheets really save them."""

import csv
import io
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from itertools import islice
from pathlib import Path

from sitegen.curation.text import fold, read_bytes, read_text, tidy
from sitegen.errors import SitegenError

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
SEPARATORS = ",;\t"
HEADER_WITHIN_ROWS = 50
OTHER_NAMES = {"filename": "file"}


@dataclass(frozen=True)
class Row:
    """One row's cells, and the line of the file (or row of the sheet) on which it starts."""

    sheet: Path
    line: int
    cells: tuple[str, ...]

    @property
    def where(self) -> str:
        return f"{self.sheet}, line {self.line}"


@dataclass(frozen=True)
class Table:
    """A header and the rows below it that are not empty, all of the same width."""

    header: Row
    rows: tuple[Row, ...]

    def column(self, name: str) -> list[str]:
        """Each row's cell under that heading. They are empty if there is no such column."""
        key = column_key(name)
        places = [i for i, cell in enumerate(self.header.cells) if column_key(cell) == key]
        if len(places) > 1:
            raise SitegenError(
                f"{self.header.where}: {len(places)} columns are named {name!r}. Keep only one."
            )
        return [row.cells[places[0]] if places else "" for row in self.rows]


def column_key(heading: str) -> str:
    """A heading's letters and digits, so that "Video URL" names the column video_url."""
    key = "".join(filter(str.isalnum, fold(heading)))
    return OTHER_NAMES.get(key, key)


def headings(row: Row) -> set[str]:
    return set(map(column_key, row.cells))


def read_tables(sheet: Path, required: Collection[str], known: Collection[str]) -> dict[str, Table]:
    """Each table that has the `required` columns, by the name of its tab.

    The header is the row with the most `known` headings, so that a title may stand above it.
    """
    if sheet.suffix.lower() in WORKBOOK_SUFFIXES:
        tabs = _workbook_tabs(sheet)
    else:
        tabs = {"": _csv_rows(sheet, known)}
    tables = {}
    for name, rows in tabs.items():
        top = [row for row in rows[:HEADER_WITHIN_ROWS] if headings(row).issuperset(required)]
        if top:
            # Group names stand above column names, so the lower row wins a tie.
            header = max(reversed(top), key=lambda row: _likeness(row, known))
            below = (row for row in rows if row.line > header.line and any(row.cells))
            tables[name] = Table(header, tuple(_fitted(row, header) for row in below))
    if not tables:
        raise SitegenError(
            f"{sheet}: no row names the columns. Put a header above the table, "
            f"with at least {' and '.join(map(repr, required))}."
        )
    return tables


def only_table(sheet: Path, tables: dict[str, Table]) -> Table:
    """Refuse to choose between tabs, as a row on another might withhold something."""
    if len(tables) > 1:
        raise SitegenError(
            f"{sheet}: the tabs {' and '.join(map(repr, tables))} each hold such a table. "
            "Join them, or hide the tabs that are not to be read."
        )
    return next(iter(tables.values()))


def _likeness(row: Row, known: Collection[str]) -> int:
    return len(headings(row).intersection(map(column_key, known)))


def _fitted(row: Row, header: Row) -> Row:
    width = len(header.cells)
    if any(row.cells[width:]):
        raise SitegenError(
            f"{row.where}: the row has more cells than the header. "
            "Put quotation marks around any text that holds the separator."
        )
    return Row(row.sheet, row.line, (row.cells + ("",) * width)[:width])


def _csv_rows(sheet: Path, known: Collection[str]) -> list[Row]:
    text = read_text(sheet).text

    def best_header(separator: str) -> int:
        top = islice(_split(sheet, text, separator, strict=False), HEADER_WITHIN_ROWS)
        return max((_likeness(row, known) for row in top), default=0)

    # Strict, or a stray quotation mark would swallow the rows after it.
    return list(_split(sheet, text, max(SEPARATORS, key=best_header), strict=True))


def _split(sheet: Path, text: str, separator: str, strict: bool) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for cells in reader:
            yield Row(sheet, line, tuple(map(tidy, cells)))
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise SitegenError(
                f"{sheet}, line {line}: a quotation mark is not closed at the end of its cell. "
                'Mend it, writing "" for a mark inside quoted text.'
            ) from error


def _workbook_tabs(sheet: Path) -> dict[str, list[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    def rows(tab: str) -> list[Row]:
        values = book.get_sheet_by_name(tab, load_merged_cells=False).to_python(
            skip_empty_area=False
        )
        return [Row(sheet, n, tuple(map(_as_text, cells))) for n, cells in enumerate(values, 1)]

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(sheet)))
        return {
            tab.name: rows(tab.name)
            for tab in book.sheets_metadata
            if tab.visible == SheetVisibleEnum.Visible
        }
    except CalamineError as error:
        raise SitegenError(
            f"{sheet}: the workbook cannot be read ({error}). "
            "Save it again as xlsx or CSV, without a password."
        ) from error


def _as_text(value: object) -> str:
    """A workbook's cell as text. Dates are ISO 8601, and times are HH:MM:SS."""
    match value:
        case float():
            return f"{value:.15g}"
        case datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
        case time():
            return value.isoformat("milliseconds").removesuffix(".000")
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds(), 3), 60)
            return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(
                ".000"
            )
    return tidy(str(value))
