"""Changes to the rows of sheets, and saving them whole or not at all.

A change names its row by what the row says, not by where it stands. So it still holds after a
colleague has sorted the sheet or added to it, and its reverse undoes it.
"""

import glob
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from sitegen.curation.sheets import WORKBOOK_SUFFIXES, Row, Table, column_key
from sitegen.curation.text import read_bytes, read_text
from sitegen.editor.csv_text import CsvText, SheetFormat, as_read, old_encoding
from sitegen.errors import SitegenError
from sitegen.store.files import new_id

Cells = dict[str, str]
"""Some of a row's cells, by their headings."""


class SheetConflict(SitegenError):
    """Someone else has changed the very row."""


@dataclass(frozen=True)
class Change:
    """With no `before` a row is added, at `line` if it has one. With no `after` it is removed."""

    sheet: Path
    before: Cells | None
    after: Cells | None
    line: int = 0

    def reversed(self) -> "Change":
        return Change(self.sheet, self.after, self.before, self.line)


def is_workbook(sheet: Path) -> bool:
    return sheet.suffix.lower() in WORKBOOK_SUFFIXES


def cells_at(tables: Sequence[Table], line: int) -> Cells:
    """All of a row, so that undoing its removal brings a colleague's note back too."""
    header, row = next((t.header, row) for t in tables for row in t.rows if row.line == line)
    return _named(header, row)


def save(changes: Sequence[Change], forms: Mapping[Path, SheetFormat]) -> None:
    """Make the changes in the sheets as they are on disk now."""
    sheets = dict.fromkeys(change.sheet for change in changes)
    for sheet in filter(is_workbook, sheets):
        raise SitegenError(f"{sheet}: the editor never rewrites a workbook. Make the change there.")
    for sheet in sheets.keys() - forms.keys():
        raise SheetConflict(f"{sheet} is no longer one of the project's sheets.")
    while True:
        texts = [_changed(CsvText(sheet, forms[sheet]), changes) for sheet in sheets]
        with ExitStack() as stack:
            staged = [stack.enter_context(_staged(each.path, each.encoded())) for each in texts]
            for text, file in zip(texts, staged, strict=True):
                # An old encoding is guessed from the text, and new words might sway the guess.
                if as_read(read_text(file, forms[text.path].encoding).text) != as_read(text.text):
                    raise old_encoding(text.path)
            if all(read_bytes(each.path) == each.data for each in texts):
                return _replace_all(texts, staged)


def replace_file(path: Path, data: bytes) -> None:
    with _staged(path, data) as file:
        _replace(path, file)


def _changed(text: CsvText, changes: Sequence[Change]) -> CsvText:
    ours = [change for change in changes if change.sheet == text.path]
    for change in ours:
        if change.before is None:
            continue
        rows = text.find(change.before)
        if change.before and not rows:
            raise SheetConflict(
                f"{text.path}: someone has changed or removed that row meanwhile, so it is left "
                "as they saved it."
            )
        if change.after is None:
            text.remove(rows[-1])
        for row in rows if change.after else ():
            text.change(row, change.after or {})
    for change in sorted(ours, key=lambda change: (not change.line, change.line)):
        if change.before is None and change.after:
            text.add(change.after, change.line)
    return text


def _replace_all(texts: Sequence[CsvText], staged: Sequence[Path]) -> None:
    with ExitStack() as undoing:
        for text, file in zip(texts, staged, strict=True):
            _replace(text.path, file)
            undoing.callback(replace_file, text.path, text.data)
        undoing.pop_all()


def _replace(path: Path, staged: Path) -> None:
    try:
        if path.exists():
            path.open("ab").close()  # A rename would pass over a file's being read-only.
        staged.replace(path.resolve())
    except PermissionError as error:
        raise SitegenError(
            f"{path} is read-only, or open in a spreadsheet. Close it there, and try again."
        ) from error


@contextmanager
def _staged(path: Path, data: bytes) -> Iterator[Path]:
    """The data safe on the disk, beside the file that it is to replace."""
    staged = path.resolve().with_name(f".{path.name}.{new_id()}")
    for left in staged.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 16}"):
        left.unlink(missing_ok=True)  # By an editor that was killed.
    try:
        with staged.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # A new file, or a share that has no permissions.
            shutil.copymode(path, staged)
        yield staged
    finally:
        staged.unlink(missing_ok=True)


def _named(header: Row, row: Row) -> Cells:
    pairs = zip(header.cells, row.cells, strict=True)
    return {heading: cell for heading, cell in pairs if column_key(heading)}
