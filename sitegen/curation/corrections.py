"""Reading the corrections: a sheet of changes to summaries, keyed by time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from sitegen.curation.passages import joined
from sitegen.curation.sheets import Row, Sheet, Table, column_key, no_header, read_sheet, tables_in
from sitegen.curation.text import fold
from sitegen.curation.times import Moment, is_time, read_moment, read_passage
from sitegen.errors import SitegenError
from sitegen.summary import Passage

COLUMNS = ("file", "time", "end", "action", "text")
REQUIRED = ("file", "action")
NOTES = ("note", "comment", "reason")
"""A column whose heading begins so is the curator's own."""
COUNT = re.compile(r"0*([1-9][0-9]{0,5})([.,]0+)?")


class Action(StrEnum):
    HIDE = "hide"
    WITHHOLD = "withhold"
    KEEP = "keep"
    CAPTION = "caption"
    POSTER = "poster"
    CHAPTER = "chapter"
    PICTURES = "pictures"
    TRANSCRIPT = "transcript"


CONCEALING = (Action.HIDE, Action.WITHHOLD)
WITH_AN_END = (*CONCEALING, Action.TRANSCRIPT)


@dataclass(frozen=True)
class Correction:
    """One row. `time` is None for `pictures`, whose `text` is a whole number.

    Two rows are equal if they make the same change, wherever they stand and whatever they call
    the video.
    """

    action: Action
    time: Moment | None
    end: Moment | None = None
    text: str = ""
    file: str = field(default="", compare=False)
    sheet: Path = field(default=Path(), compare=False)
    line: int = field(default=0, compare=False)

    @property
    def where(self) -> str:
        return f"{self.sheet}, line {self.line}"


@dataclass(frozen=True)
class Corrections:
    sheet: Sheet
    tables: tuple[Table, ...]
    rows: tuple[Correction, ...]
    unread: tuple[str, ...]
    """A line about each tab, row or column that may hold corrections and is not read."""


def read_corrections(path: Path, encoding: str | None = None) -> Corrections:
    sheet = read_sheet(path, COLUMNS, encoding)
    shown = (tab for tab in sheet.tabs if not tab.hidden)
    tables = [table for tab in shown for table in tables_in(tab, REQUIRED, COLUMNS)]
    if not tables:
        raise no_header(path, REQUIRED)
    # One workbook may hold the catalogue too, and that may have a column called "action".
    tables = [table for table in tables if "time" in map(column_key, table.header.cells)] or tables
    rows = (
        _correction(*cells)
        for table in tables
        for cells in zip(table.rows, *map(table.column, COLUMNS), strict=True)
    )
    unread = [line for table in tables for line in _unread_columns(table)]
    return Corrections(sheet, tuple(tables), tuple(rows), (*unread, *unread_rows(sheet, tables)))


def withheld_by(rows: Iterable[Correction], duration: float) -> tuple[Passage, ...]:
    """The passages that the rows withhold from a page of that duration, in order and apart."""
    return joined(
        Passage(*read_passage(row.time, row.end, duration, row.where))
        for row in rows
        if row.action is Action.WITHHOLD and row.time and row.end
    )


def unread_rows(sheet: Sheet, read: Sequence[Table]) -> Iterator[str]:
    """A line for each tab with a row, outside the tables that are `read`, that names an action."""
    seen = {(row.line, tuple(filter(None, row.cells))) for table in read for row in table.rows}
    for tab in sheet.tabs:
        for row in tab.rows:
            cells = tuple(filter(None, row.cells))
            if len(cells) > 1 and (row.line, cells) not in seen and _names_an_action(cells):
                place = f" of the {'hidden ' * tab.hidden}tab {tab.name!r}" if tab.name else ""
                yield (
                    f"{row.where}{place} looks like a correction, and would not be read. Put it "
                    "below a header with file, time and action, in a sheet given as --corrections."
                )
                break


def _names_an_action(cells: Sequence[str]) -> bool:
    """A catalogue may well have a column or a value "transcript", so that needs a time too."""
    words = {*map(fold, cells)} & {*Action}
    return bool(words - {Action.TRANSCRIPT} or (words and any(map(is_time, cells))))


def _unread_columns(table: Table) -> Iterator[str]:
    for place, heading in enumerate(table.header.cells):
        key = column_key(heading)
        known = key in COLUMNS or key.startswith(NOTES)
        if not known and any(row.cells[place] for row in table.rows):
            yield (
                f"{table.header.where}: the column {repr(heading) if heading else place + 1} would "
                f"not be read. Name it {', '.join(COLUMNS)} or, if it is yours alone, note."
            )


def _correction(row: Row, file: str, time: str, end: str, word: str, text: str) -> Correction:
    where = row.where
    try:
        action = Action(fold(word))
    except ValueError:
        raise SitegenError(
            f"{where}: the action is {repr(word) if word else 'missing'}. "
            f"Write one of {', '.join(Action)}."
        ) from None
    if not file:
        raise SitegenError(f"{where}: the file is missing. Name the video on every row.")
    if action is Action.WITHHOLD and not end:
        raise SitegenError(f"{where}: the passage has no end. Put it in a column named end.")
    if end and action not in WITH_AN_END:
        raise SitegenError(
            f"{where}: only 'hide', 'withhold' and 'transcript' take an end. Empty that cell."
        )
    if action is Action.CAPTION and not text:
        raise SitegenError(f"{where}: the caption is missing. Put it in the text column.")
    if action is Action.PICTURES:
        if not (count := COUNT.fullmatch(text)):
            raise SitegenError(
                f"{where}: 'pictures' needs a whole number, 1 or more. Put it in the text column."
            )
        return Correction(action, None, None, count[1], file, row.sheet, row.line)
    # Beside any other action, text is the curator's own note.
    text *= action in (Action.CAPTION, Action.CHAPTER, Action.TRANSCRIPT)
    start, stop = read_moment(time, where), read_moment(end, where) if end else None
    return Correction(action, start, stop, text, file, row.sheet, row.line)
