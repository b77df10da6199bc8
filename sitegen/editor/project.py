"""An open project. It follows the sheets on disk, whoever saves them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from threading import RLock

import tomlkit
from filelock import FileLock

from sitegen.building.report import OnProgress
from sitegen.building.reviewing import Review, review
from sitegen.building.sheets import layout_of
from sitegen.curation import catalogue, corrections
from sitegen.curation.corrections import Correction, Corrections, read_corrections
from sitegen.editor.csv_text import SheetFormat
from sitegen.editor.history import History, SavedEdit, read_history, write_history
from sitegen.editor.pages import Page, pages_of
from sitegen.editor.saving import (
    Cells,
    Change,
    SheetConflict,
    cells_at,
    is_workbook,
    replace_file,
    save,
)
from sitegen.errors import SitegenError
from sitegen.project.options import Options
from sitegen.project.request import Request
from sitegen.store.files import BOOKKEEPING

REVIEWED_FILE = "reviewed.csv"
REVIEWED_COLUMNS = ("file", "start", "reviewed")
Contents = tuple[bytes, ...]


class Project:
    """Hold `lock` from `refresh` until whatever was decided on its findings is saved."""

    def __init__(self, file: Path, progress: OnProgress) -> None:
        self.file, self.lock = file, RLock()
        self.reviewed_sheet = file.with_name(REVIEWED_FILE)
        self._private = file.parent / BOOKKEEPING / "editor"
        self._planned_from: Contents = ()
        self._corrected_from: Contents | None = None
        self._corrections: dict[Path, Corrections] = {}
        self._rows: dict[str, list[Correction]] = {}
        self._take(review(Request(project=file), progress))

    @property
    def options(self) -> Options:
        return self.review.survey.options

    def reopen(self, progress: OnProgress) -> None:
        """Look for the masters again, and read the ledger that a build has changed."""
        found = review(Request(project=self.file), progress)
        with self.lock:
            self._take(found)
            self.drop_plan()

    def drop_plan(self) -> None:
        """Have the next `refresh` plan again, as more is now known of the masters."""
        self._planned_from = ()

    def refresh(self, replan: bool = False) -> None:
        """Catch up with the sheets. New corrections alone get a new plan only if asked for."""
        contents, compared = self.contents(), None if replan else 2
        if contents[:compared] != self._planned_from[:compared]:
            self._take(self.review.with_sheets_reread())
            self._planned_from = contents
        contents = _contents(self.options.corrections)
        if contents != self._corrected_from:
            encoding = self.options.encoding
            read = {path: read_corrections(path, encoding) for path in self.options.corrections}
            rows = [row for each in read.values() for row in each.rows]
            self._rows = self.review.corrections_by_item(rows)
            self._corrections, self._corrected_from = read, contents

    def contents(self) -> Contents:
        """All that the curators have decided: the project file, the catalogue and the rest."""
        return _contents([self.file, self.options.catalogue, *self.options.corrections])

    def rows(self, page: Page) -> list[Correction]:
        return self._rows.get(page.item.id, [])

    def assume(self, page: Page, rows: Sequence[Correction]) -> None:
        """Take a page's rows as they were just saved, until the next `refresh` reads them."""
        self._rows, self._corrected_from = self._rows | {page.item.id: list(rows)}, None

    def same_tape(self, page: Page) -> list[Page]:
        return [each for each in self.pages.values() if each.step is page.step]

    def cells(self, row: Correction) -> Cells:
        if is_workbook(row.sheet):
            raise SitegenError(
                f"{row.where} decides this, and the editor never rewrites a workbook. "
                "Change that row in your spreadsheet."
            )
        return cells_at(self._corrections[row.sheet].tables, row.line)

    def sheet_for_corrections(self) -> Path:
        """The first CSV file of corrections. If there is none, the project gains one."""
        for sheet in self.options.corrections:
            if not is_workbook(sheet):
                return sheet
        names = (f"corrections{f'-{n}' * (n > 1)}.csv" for n in count(1))
        sheet = next(path for path in map(self.file.with_name, names) if not path.exists())
        start_sheet(sheet, corrections.COLUMNS)
        # Another site that shares the workbook must not publish what is withheld here.
        for file in (*self._projects_sharing_sheets(), self.file):
            _list_corrections(file, sheet.name)
        self.refresh()
        return sheet

    def history(self, page: Page) -> History:
        return read_history(self._history_file(page))

    def do(self, page: Page, saved: SavedEdit) -> None:
        if saved.changes:
            self.save(saved.changes)
            write_history(self.history(page).after(saved), self._history_file(page))

    def undo(self, page: Page, again: bool = False) -> str:
        """Undo the master's last edit, or do the last undone one `again`. Returns its label."""
        history = self.history(page)
        source, target = (history.undone, history.done) if again else (history.done, history.undone)
        if not source:
            raise SitegenError(f"There is nothing to {'redo' if again else 'undo'}.")

        def remember(target: tuple[SavedEdit, ...]) -> None:
            stacks = (target, source[:-1]) if again else (source[:-1], target)
            write_history(History(*stacks), self._history_file(page))

        try:
            self.save((source[-1] if again else source[-1].reversed()).changes)
        except SheetConflict:
            remember(target)  # It can never be undone, and would bar the way to earlier edits.
            raise
        remember((*target, source[-1]))
        return source[-1].label

    def save(self, changes: Sequence[Change]) -> None:
        options, layout = self.options, layout_of(self.options)
        form = SheetFormat(corrections.REQUIRED, corrections.COLUMNS, options.encoding)
        read = zip(self._corrected_from or (), self._corrections.values(), strict=True)
        forms = {new.sheet.path: replace(form, last_read=(data, new.sheet)) for data, new in read}
        forms[self.reviewed_sheet] = SheetFormat(["file"], REVIEWED_COLUMNS, options.encoding)
        if options.catalogue:
            known = [layout.heading(column) for column in catalogue.COLUMNS]
            forms[options.catalogue] = replace(form, required=known[:1], known=known)
        with FileLock(self._private / "saving.lock"):  # Two editors may be open.
            save(changes, forms)

    def _projects_sharing_sheets(self) -> Iterator[Path]:
        """The other project files in this folder that read one of its sheets of corrections."""
        for file in sorted(set(self.file.parent.glob("*.toml")) - {self.file}):
            with suppress(SitegenError):  # It is some other program's.
                theirs = Request(project=file).stated.get("corrections", ())
                if set(theirs) & set(self.options.corrections):
                    yield file

    def _take(self, found: Review) -> None:
        self.review, self.pages, self._corrected_from = found, pages_of(found), None

    def _history_file(self, page: Page) -> Path:
        return self._private / f"{self.file.stem}-{page.tape_key}.json"


def start_sheet(path: Path, headings: Iterable[str]) -> None:
    replace_file(path, f"{','.join(headings)}\r\n".encode("utf-8-sig"))


def _list_corrections(project: Path, sheet: str) -> None:
    settings = tomlkit.parse(project.read_bytes().decode("utf-8-sig"))
    listed = settings.unwrap().get("corrections", [])
    settings["corrections"] = [*([listed] if isinstance(listed, str) else listed), sheet]
    replace_file(project, settings.as_string().encode())


def _contents(paths: Iterable[Path | None]) -> Contents:
    return tuple(path.read_bytes() if path and path.is_file() else b"" for path in paths)
