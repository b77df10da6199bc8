"""The text of a CSV file, changed a cell at a time so that all the rest stays as it was typed."""

import codecs
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from sitegen.curation.sheets import Sheet, as_cell, column_key, no_header, read_sheet, tables_in
from sitegen.curation.text import read_bytes, read_text, tidy
from sitegen.errors import SitegenError

LINE = re.compile(r"[^\r\n]*(?:\r+\n|\r|\n)|[^\r\n]+")
LINE_END = re.compile(r"\r+\n|\r|\n")
BYTE_ORDER_MARK = "\ufeff"


@dataclass(frozen=True)
class SheetFormat:
    """How the header of one kind of sheet is recognised."""

    required: Collection[str]
    known: Collection[str]
    encoding: str | None = None
    last_read: tuple[bytes, Sheet] | None = None
    """Spares parsing a long sheet again, while it still has those bytes."""


@dataclass(eq=False)
class Record:
    """A row as it is written and as it is read. One that is no table's row has no `header`."""

    text: str
    cells: list[str]
    header: "Record | None" = None


class CsvText:
    def __init__(self, path: Path, form: SheetFormat) -> None:
        self.path, self.data = path, read_bytes(path)
        if form.last_read and form.last_read[0] == self.data:
            sheet = form.last_read[1]
        else:
            sheet = read_sheet(path, form.known, form.encoding)
        tables = tables_in(sheet.tabs[0], form.required, form.known)
        if not tables:
            raise no_header(path, form.required)
        self._encoding, text = _decoded(path, self.data, form.encoding)
        self._mark = BYTE_ORDER_MARK * text.startswith(BYTE_ORDER_MARK)
        self._separator = sheet.separator
        self._newline = found[0] if (found := LINE_END.search(text)) else "\r\n"
        lines, rows = LINE.findall(text.removeprefix(self._mark)), sheet.tabs[0].rows
        ends = [row.line - 1 for row in rows[1:]] + [len(lines)]
        records = {
            row.line: Record("".join(lines[row.line - 1 : end]), list(row.cells))
            for row, end in zip(rows, ends, strict=True)
        }
        for table in tables:
            for row in table.rows:
                records[row.line].header = records[table.header.line]
        self._headers = [records[table.header.line] for table in tables]
        self._records = list(records.values())

    def find(self, cells: Mapping[str, str]) -> list[Record]:
        """The rows that have these cells, whatever others they have."""
        wanted = {
            header: [(_place(header, name), tidy(text)) for name, text in cells.items()]
            for header in self._headers
        }
        return [
            row
            for row in self._records
            if row.header and all(_cell(row, place) == text for place, text in wanted[row.header])
        ]

    def change(self, row: Record, cells: Mapping[str, str]) -> None:
        """Set cells by their headings, adding any column that is needed."""
        assert row.header
        for heading, text in cells.items():
            place = _place(row.header, heading)
            if _cell(row, place) != tidy(text):
                if place == len(row.header.cells):
                    self._put(row.header, place, heading)
                self._put(row, place, text)

    def remove(self, row: Record) -> None:
        self._records.remove(row)

    def add(self, cells: Mapping[str, str], line: int = 0) -> None:
        """Put a row at that line if it lies in a table, or else at the end."""
        starts = enumerate(self._first_lines())
        place = next((n for n, first in starts if first >= line), 0)
        if place <= self._records.index(self._headers[0]):
            place = len(self._records)
        header = next(each for each in reversed(self._records[:place]) if each in self._headers)
        above = self._records[place - 1]
        if not above.text.endswith(("\r", "\n")):
            above.text += self._newline
        width = len(header.cells)
        row = Record(self._separator * (width - 1) + self._newline, [""] * width, header)
        self._records.insert(place, row)
        self.change(row, cells)

    @property
    def text(self) -> str:
        return "".join(record.text for record in self._records)

    def encoded(self) -> bytes:
        text = self.text
        if self._encoding == "utf-8" and self.data.isascii() and not text.isascii():
            return codecs.BOM_UTF8 + text.encode()  # Without it Excel would garble the letters.
        try:
            return (self._mark + text).encode(self._encoding)
        except UnicodeEncodeError as error:
            raise old_encoding(self.path) from error

    def _first_lines(self) -> Iterator[int]:
        line = 1
        for record in self._records:
            yield line
            line += len(LINE_END.findall(record.text))

    def _put(self, record: Record, place: int, text: str) -> None:
        body, text = record.text.rstrip("\r\n"), tidy(text)
        cell = rf'{self._separator}( *"(?:[^"]|"")*"|[^{self._separator}]*)'
        written = re.findall(cell, self._separator + body)
        for cells in (written, record.cells):
            cells += [""] * (place + 1 - len(cells))
        written[place], record.cells[place] = _quoted(as_cell(text)), text
        record.text = self._separator.join(written) + record.text[len(body) :]


def old_encoding(path: Path) -> SitegenError:
    return SitegenError(
        f"{path}: its old encoding cannot hold this text. "
        'Save it from your spreadsheet as "CSV UTF-8", and try again.'
    )


def as_read(text: str) -> str:
    return LINE_END.sub("\n", text.removeprefix(BYTE_ORDER_MARK))


def _decoded(path: Path, data: bytes, stated: str | None) -> tuple[str, str]:
    """The encoding in which a build reads the file, and the text with its own line ends."""
    read = read_text(path, stated)
    for encoding in filter(None, ("utf-8", "utf-16-le", "utf-16-be", read.guessed or stated)):
        text = data.decode(encoding, errors="replace")
        if as_read(text) == as_read(read.text) and text.encode(encoding, "replace") == data:
            return encoding, text
    raise old_encoding(path)


def _place(header: Record, heading: str) -> int:
    """Where a column is, or where it would be added."""
    keys = [*map(column_key, header.cells), column_key(heading)]
    return keys.index(keys[-1])


def _cell(row: Record, place: int) -> str:
    return row.cells[place] if place < len(row.cells) else ""


def _quoted(text: str) -> str:
    # Any of the separators, since a spreadsheet may be set to split at all of them.
    return '"' + text.replace('"', '""') + '"' if re.search(r'[,;\t"\n]', text) else text
