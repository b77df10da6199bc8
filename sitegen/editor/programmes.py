"""Making a programme of part of a master, and carrying the corrections over to its times.

What no programme covers has no page for corrections to name. So a part that is left over with
some gets an unpublished row, from which a later programme takes them.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from sitegen.building.rows import page_names
from sitegen.curation.corrections import CONCEALING, WITH_AN_END, Action, Correction
from sitegen.curation.matching import name_key
from sitegen.curation.passages import between, touches
from sitegen.editor.correcting import Corrector
from sitegen.editor.pages import LEFTOVER, Page
from sitegen.editor.project import Project
from sitegen.editor.rows import (
    catalogue_of,
    cataloguing,
    new_catalogue_row,
    new_identifier,
    overlaid,
    publish_cell,
    renaming,
    time_cell,
)
from sitegen.editor.saving import Change, cells_at
from sitegen.errors import SitegenError
from sitegen.store.findings import THE_END
from sitegen.summary import Passage, Summary


@dataclass(frozen=True)
class Placed:
    """A correction in the master's times. One about a single frame has no `end`."""

    row: Correction
    start: float
    end: float | None = None

    def falls_in(self, part: Passage) -> bool:
        """A corrected line that reaches outside the part would quote what is said there."""
        if self.row.action is Action.TRANSCRIPT and self.row.text and self.end:
            return part.start <= self.start and self.end <= part.end
        return touches([part], self.start, self.end or self.start)


def make_programme(
    project: Project, page: Page, summary: Summary, part: Passage, values: Mapping[str, str]
) -> list[Change]:
    """`part` is in the master's times. It takes the page's own row, unless that is a whole tape."""
    tape = [each for each in project.same_tape(page) if not each.is_tape]
    met = [each for each in tape if touches([part], each.item.span.start, each.item.span.end)]
    divided = [each for each in met if each is page or each.is_leftover]
    for other in (each for each in met if each not in divided and not each.item.published):
        if values["publish"] != "no":
            raise SitegenError(f"The marks reach into “{other.title}”, which is not published.")
    if any(each not in divided and each.item.span == part for each in tape):
        raise SitegenError("There is a programme with just these times already.")
    own = "" if page.is_leftover or not page.row else page.row.details.identifier
    shared = sum(name_key(own) in page_names(each.item) for each in project.pages.values()) > 1
    name = own if own and not shared else new_identifier(project, values["title"], page)
    cells = {**values, "identifier": name, **_time_cells(part)}
    if page.is_tape:
        rights = next((each.row.details.rights for each in tape if each.row), "")
        changes = [new_catalogue_row(project, page, {"rights": rights, **cells})]
    else:
        changes = cataloguing(project, page, cells)
    for other in tape:
        placed = list(_placed(project, other, summary, exact=other is page)) * (other in met)
        if other in divided:
            changes += _dividing(project, other, placed, part, keeps_row=other is page)
        else:  # Where two programmes overlap, what one conceals the other must too.
            placed = [each for each in placed if each.row.action in CONCEALING]
            changes += renaming(project, other)
        changes += _carried(project, placed, part, name)
    return changes


def _dividing(
    project: Project, page: Page, placed: Sequence[Placed], part: Passage, keeps_row: bool
) -> Iterator[Change]:
    """Remove the page's corrections, and give those outside the new programme rows to name."""
    yield from (Change(row.sheet, project.cells(row), None, row.line) for row in project.rows(page))
    if page.row and not keeps_row:
        cells = cells_at(catalogue_of(project, page).tables, page.row.line)
        yield Change(page.row.sheet, cells, None, page.row.line)
    timed = [each for each in placed if each.row.time]
    for rest in between([part], page.item.span.start, page.item.span.end):
        name = f"{LEFTOVER}{page.tape_key}-{rest.start:.3f}"
        if carried := list(_carried(project, timed, rest, name)):
            no = publish_cell(project, page, False)
            yield new_catalogue_row(
                project, page, {"identifier": name, "publish": no, **_time_cells(rest)}
            )
            yield from carried


def _placed(project: Project, page: Page, summary: Summary, exact: bool) -> Iterator[Placed]:
    """The `summary` is `exact` if it is the page's own, and can tell which picture a row means."""
    corrector = Corrector(summary, project.rows(page))
    offset, last = page.item.span.start, page.item.span.end
    window_of = corrector.timeline.window_of
    starts = sorted(offset + window_of(row).time for row in corrector.having(Action.CHAPTER))
    for row in corrector.rows:
        window = window_of(row)
        start = offset + window.time
        if row.time is None:
            yield Placed(row, offset, last)
        elif row.action is Action.CHAPTER:
            yield Placed(row, start, next((each for each in starts if each > start), last))
        elif row.end or (row.action is Action.HIDE and row.time.whole and not exact):
            yield Placed(row, start, min(offset + window.end, last))
        elif exact and row.action is not Action.TRANSCRIPT:
            times = corrector.pictures_of(row) or [window.time]
            yield from (Placed(row, offset + time) for time in times)
        else:
            yield Placed(row, start)


def _carried(
    project: Project, placed: Sequence[Placed], part: Passage, name: str
) -> Iterator[Change]:
    for each in (each for each in placed if each.falls_in(part)):
        start = max(each.start - part.start, 0) if each.row.time else None
        end = each.end if each.row.action in WITH_AN_END else None
        end = end and min(end, part.end) - part.start
        cells = {"file": name, "time": time_cell(start), "end": time_cell(end)}
        yield Change(each.row.sheet, None, overlaid(project.cells(each.row), cells))


def _time_cells(part: Passage) -> dict[str, str]:
    return {"start": time_cell(part.start), "end": time_cell(part.end) * (part.end < THE_END)}
