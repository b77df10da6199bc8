"""A table of text from a CSV file or a workbook, as spreadsheets really save them."""

import csv
import io
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from functools import lru_cache
from itertools import islice
from pathlib import Path

from sitegen.curation.text import fold, guess_warning, read_bytes, read_text, tidy
from sitegen.errors import SitegenError

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
SEPARATORS = ",;\t"
HEADER_WITHIN_ROWS = 50
OTHER_NAMES = {"filename": "file"}
FORMULA_STARTS = ("=", "+", "-", "@")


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
class Tab:
    name: str
    rows: tuple[Row, ...]
    hidden: bool = False


@dataclass(frozen=True)
class Sheet:
    """A workbook, or a CSV file as one tab."""

    path: Path
    tabs: tuple[Tab, ...]
    separator: str = ""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    """A header and the rows below it that are not empty, all of the same width."""

    header: Row
    rows: tuple[Row, ...]

    def column(self, name: str) -> list[str]:
        """Each row's cell under that heading. They are empty if there is no such column."""
        key = column_key(name)
        places = [i for i, cell in enumerate(self.header.cells) if key and column_key(cell) == key]
        if len(places) > 1:
            raise SitegenError(
                f"{self.header.where}: {len(places)} columns are named {name!r}. Keep only one."
            )
        return [row.cells[places[0]] if places else "" for row in self.rows]


@lru_cache(maxsize=4096)
def column_key(heading: str) -> str:
    """A heading's letters and digits, so that "Video URL" names the column video_url."""
    key = "".join(filter(str.isalnum, fold(heading)))
    return OTHER_NAMES.get(key, key)


def as_cell(text: str) -> str:
    """Text that a spreadsheet will not take for a formula. Reading it drops the space again."""
    return f" {text}" if text.startswith(FORMULA_STARTS) else text


def headings(row: Row) -> set[str]:
    return set(map(column_key, row.cells))


def read_sheet(path: Path, known: Collection[str], encoding: str | None = None) -> Sheet:
    """Every tab's rows. A CSV file's separator is the one that finds most `known` headings."""
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        return Sheet(path, _workbook_tabs(path))
    text = read_text(path, encoding)
    separator = _separator(path, text.text, known)
    # Strict, or a stray quotation mark would swallow the rows after it.
    rows = tuple(_split(path, text.text, separator, strict=True))
    warnings = (guess_warning(path, text.guessed),) if text.guessed else ()
    return Sheet(path, (Tab("", rows),), separator, warnings)


def tables_in(tab: Tab, required: Collection[str], known: Collection[str]) -> list[Table]:
    """The tab's table with the `required` columns, and any that were pasted below it.

    The header is the row with the most `known` headings, so that a title may stand above it.
    """
    keys = set(map(column_key, required))
    top = [row for row in tab.rows[:HEADER_WITHIN_ROWS] if headings(row) >= keys]
    if not top:
        return []
    # Group names stand just above column names, so the lower of two such rows wins a tie.
    top = [row for count, row in enumerate(top) if row.line == top[0].line + count]
    header = max(reversed(top), key=lambda row: _likeness(row, known))
    spellings = {fold(cell) for cell in header.cells if column_key(cell) in keys} | keys
    sections: list[tuple[Row, list[Row]]] = [(header, [])]
    for row in (row for row in tab.rows if row.line > header.line and any(row.cells)):
        if not spellings.isdisjoint(map(str.casefold, row.cells)) and headings(row) >= keys:
            sections.append((row, []))
        else:
            sections[-1][1].append(_fitted(row, sections[-1][0]))
    return [Table(header, tuple(rows)) for header, rows in sections]


def no_header(sheet: Path, required: Collection[str]) -> SitegenError:
    return SitegenError(
        f"{sheet}: no row names the columns. Put a header above the table, "
        f"with at least {' and '.join(map(repr, required))}."
    )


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


def _separator(sheet: Path, text: str, known: Collection[str]) -> str:
    def best_header(separator: str) -> int:
        top = islice(_split(sheet, text, separator, strict=False), HEADER_WITHIN_ROWS)
        return max((_likeness(row, known) for row in top), default=0)

    return max(SEPARATORS, key=best_header)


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


def _workbook_tabs(sheet: Path) -> tuple[Tab, ...]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    from sitegen.curation.zeros import padded_cells

    def cells(tab: str, line: int, values: Sequence[object]) -> Iterator[str]:
        for column, value in enumerate(values, 1):
            text = _as_text(value)
            is_whole = isinstance(value, int | float) and text.isdigit()
            yield text.zfill(digits.get((tab, line, column), 0)) if is_whole else text

    def rows(tab: str) -> tuple[Row, ...]:
        values = book.get_sheet_by_name(tab, load_merged_cells=False).to_python(
            skip_empty_area=False
        )
        return tuple(Row(sheet, n, tuple(cells(tab, n, row))) for n, row in enumerate(values, 1))

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data := read_bytes(sheet)))
        digits = padded_cells(data)
        return tuple(
            Tab(tab.name, rows(tab.name), hidden=tab.visible != SheetVisibleEnum.Visible)
            for tab in book.sheets_metadata
        )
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
