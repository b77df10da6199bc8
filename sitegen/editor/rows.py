"""Turning what is wanted of a page into changes to the cells of the project's sheets."""

from collections.abc import Iterator, Mapping
from datetime import date
from itertools import chain, count

from sitegen.building.rows import page_names
from sitegen.building.sheets import layout_of
from sitegen.curation.catalogue import Catalogue
from sitegen.curation.corrections import Correction
from sitegen.curation.matching import name_key
from sitegen.curation.sheets import column_key, read_sheet, tables_in
from sitegen.curation.text import slug
from sitegen.curation.times import Moment
from sitegen.editor.correcting import Amendment
from sitegen.editor.pages import Page
from sitegen.editor.project import REVIEWED_COLUMNS, Project, start_sheet
from sitegen.editor.saving import Cells, Change, cells_at, is_workbook
from sitegen.errors import SitegenError


def time_cell(time: Moment | float | None) -> str:
    """With its unit it stays text. A spreadsheet might make 12.5 a date, or 12.500 thousands."""
    seconds = time.seconds if isinstance(time, Moment) else time
    return "" if seconds is None else f"{seconds:.3f}s"


def correction_cells(row: Correction, name: str) -> Cells:
    times = {"time": time_cell(row.time), "end": time_cell(row.end)}
    return {"file": name, **times, "action": row.action, "text": row.text}


def amending(project: Project, page: Page, amendment: Amendment) -> list[Change]:
    changes = [Change(r.sheet, project.cells(r), None, r.line) for r in amendment.removed]
    if amendment.added:
        name, naming = lasting_name(project, page)
        sheet = project.sheet_for_corrections()
        changes += naming
        changes += (Change(sheet, None, correction_cells(row, name)) for row in amendment.added)
    return changes


def lasting_name(project: Project, page: Page) -> tuple[str, list[Change]]:
    """What a page's corrections are to call it, and any change that gives it that name."""
    if page.name:
        return page.name, []
    if page.row and not page.row.details.identifier and not why_read_only(project, page):
        name = new_identifier(project, page.title if page.row.details.title else "programme", page)
        return name, cataloguing(project, page, {"identifier": name})
    if page.item.address:
        return page.item.address, []
    raise SitegenError("Give this programme an identifier of its own in the catalogue first.")


def renaming(project: Project, page: Page) -> list[Change]:
    """Changes that tie a page's corrections to it, so that no new title or row can part them."""
    rows = [row for row in project.rows(page) if name_key(row.file) != name_key(page.name)]
    if page.is_tape or not (rows := [row for row in rows if not is_workbook(row.sheet)]):
        return []
    if page.name == page.file:  # Any spelling of its file will last.
        rows = [row for row in rows if name_key(row.file) in page_names(page.item)]
    name, changes = lasting_name(project, page)
    for row in rows:
        before = project.cells(row)
        changes.append(Change(row.sheet, before, overlaid(before, {"file": name})))
    return changes


def overlaid(cells: Cells, new: Mapping[str, str]) -> Cells:
    """The cells with new values, under the sheet's own spelling of each heading."""
    headings = {column_key(heading): heading for heading in cells}
    return cells | {headings.get(column_key(name), name): text for name, text in new.items()}


def new_identifier(project: Project, title: str, page: Page | None = None) -> str:
    others = (each for each in project.pages.values() if each is not page)
    taken = {name for each in others for name in (*page_names(each.item), name_key(each.file))}
    choices = chain([slug(title)], (f"{slug(title)}-{number}" for number in count(2)))
    return next(each for each in choices if each not in taken)


def why_read_only(project: Project, page: Page) -> str:
    """Why the page's row of the catalogue cannot be changed here, if it cannot."""
    path, catalogue = project.options.catalogue, project.review.survey.sheets.catalogue
    if path is None:
        return f"{project.file} names no catalogue, so titles and programmes cannot be set here."
    if is_workbook(path):
        return f"{path} is a workbook, which the editor never rewrites. Change its rows there."
    if catalogue is None:
        return f"{path} is not read until the doubt about it is settled."
    if not (page.row or page.is_tape) and (page.step.failure or page.step.unstudied):
        return page.step.failure or "Its rows cannot be read until the video has been looked at."
    return ""


def catalogue_of(project: Project, page: Page) -> Catalogue:
    catalogue = project.review.survey.sheets.catalogue
    if (why := why_read_only(project, page)) or catalogue is None:
        raise SitegenError(why)
    return catalogue


def cataloguing(project: Project, page: Page, values: Mapping[str, str]) -> list[Change]:
    """Set some of our columns in the page's row. Only those cells can then clash with others'."""
    catalogue, heading = catalogue_of(project, page), layout_of(project.options).heading
    if page.row is None:
        kept = {"publish": publish_cell(project, page, True)} if page.item.published else {}
        return [new_catalogue_row(project, page, {**kept, **values})]
    cells = {column_key(k): text for k, text in cells_at(catalogue.tables, page.row.line).items()}
    names = map(heading, ("file", "start", "end", *values))
    before = {name: cells.get(column_key(name), "") for name in names if name}
    after = before | _by_heading(project, values)
    return [Change(catalogue.sheet.path, before, after)] * (after != before)


def new_catalogue_row(project: Project, page: Page, values: Mapping[str, str]) -> Change:
    cells = _by_heading(project, {"file": page.file, "start": "", "end": "", **values})
    return Change(catalogue_of(project, page).sheet.path, None, cells)


def publish_cell(project: Project, page: Page, yes: bool) -> str:
    """What the catalogue says for yes or no. It needs a column for that only to say no."""
    if yes and not catalogue_of(project, page).decides:
        return ""
    return (project.options.publish_when or ["yes"])[0] if yes else "no"


def make_catalogue_decide(project: Project, page: Page) -> None:
    """Give the catalogue a publish column that says yes to all that it publishes now."""
    catalogue = catalogue_of(project, page)
    if not catalogue.decides:
        yes = {"publish": "yes"}
        unlisted = (p for p in project.pages.values() if p.item.published and not p.row)
        rows = [new_catalogue_row(project, each, yes) for each in unlisted]
        project.save([Change(catalogue.sheet.path, {}, _by_heading(project, yes)), *rows])
        project.refresh()


def reviewed_rows(project: Project) -> Iterator[Cells]:
    if project.reviewed_sheet.exists():
        sheet = read_sheet(project.reviewed_sheet, REVIEWED_COLUMNS, project.options.encoding)
        for table in tables_in(sheet.tabs[0], ["file"], REVIEWED_COLUMNS):
            for cells in zip(*map(table.column, REVIEWED_COLUMNS), strict=True):
                yield dict(zip(REVIEWED_COLUMNS, cells, strict=True))


def review_key(page: Page) -> tuple[str, str]:
    return name_key(page.file), "" if page.item.whole else time_cell(page.item.cut.start)


def reviewing(project: Project, page: Page, done: bool) -> list[Change]:
    sheet, key = project.reviewed_sheet, review_key(page)
    rows = [row for row in reviewed_rows(project) if (name_key(row["file"]), row["start"]) == key]
    if not done:
        return [Change(sheet, row, None) for row in rows]
    if not sheet.exists():
        start_sheet(sheet, REVIEWED_COLUMNS)
    row = {"file": page.file, "start": key[1], "reviewed": date.today().isoformat()}
    return [] if rows else [Change(sheet, None, row)]


def _by_heading(project: Project, values: Mapping[str, str]) -> Cells:
    heading = layout_of(project.options).heading
    for column in (name for name, text in values.items() if text and not heading(name)):
        raise SitegenError(f"{project.file} says that the catalogue has no {column}. Name one.")
    return {heading(name): text for name, text in values.items() if heading(name)}
