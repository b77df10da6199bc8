"""What the list says of each page: where it stands, and what needs attention."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sitegen.building.report import Kind, Report
from sitegen.curation.matching import name_key
from sitegen.editor.materials import Materials
from sitegen.editor.pages import Page
from sitegen.editor.project import Project
from sitegen.editor.rows import review_key, reviewed_rows
from sitegen.store.records import Status

TO_ADD, TO_CHANGE, TO_WITHDRAW = "To be published", "Changes to publish", "To be withdrawn"


@dataclass(frozen=True)
class Notice:
    kind: str
    text: str


@dataclass(frozen=True)
class Listed:
    page: Page
    status: str
    reviewed: bool
    notices: Sequence[Notice]

    @property
    def is_pending(self) -> bool:
        return self.status in (TO_ADD, TO_CHANGE, TO_WITHDRAW)


def listed(
    project: Project, materials: Materials, report: Report | None, pages: Sequence[Page]
) -> list[Listed]:
    reviewed = {(name_key(row["file"]), row["start"]) for row in reviewed_rows(project)}
    reported = defaultdict(list)
    for each in report.of(Kind.DOUBT, Kind.FAILED) if report else ():
        reported[each.video].append(Notice(each.kind, each.text))
    return [
        Listed(
            page,
            status(project, page),
            review_key(page) in reviewed or page.is_tape or page.is_leftover,
            [
                *dict.fromkeys(
                    [*_notices(project, materials, page), *reported[page.step.wanted.name]]
                )
            ],
        )
        for page in pages
    ]


def about_the_project(project: Project) -> list[Notice]:
    plan, outcomes = project.review.plan, project.review.survey.outcomes
    return [
        *(Notice(Kind.DOUBT, text) for text in plan.doubts),
        *(Notice(each.kind, each.line) for each in outcomes),
        *(Notice(Kind.WARNING, text) for text in plan.warnings),
    ]


def status(project: Project, page: Page) -> str:
    item, live = page.item, page.live
    if page.is_tape:
        return "Whole tape"
    if not item.published:
        undecided = item.status is Status.LEFT_OUT
        return TO_WITHDRAW if live else "Undecided" if undecided else "Not published"
    if live is None:
        return TO_ADD
    now, then = (
        (each.entry and each.entry.details, each.span, set(rows))
        for each, rows in ((item, project.rows(page)), (live, live.corrections))
    )
    return "Published" if now == then and not page.step.video.changed else TO_CHANGE


def _notices(project: Project, materials: Materials, page: Page) -> Iterator[Notice]:
    step = page.step
    yield from (Notice(Kind.DOUBT, text) for text in step.doubts)
    yield from (Notice(Kind.FAILED, t) for t in (step.failure, materials.failure(page)) if t)
    if made := step.video.known.made.get(page.item.id):
        # Those about rows may have been mended since, and the video's page gives them afresh.
        sheets = tuple(map(str, project.options.corrections))
        warnings = [text for text in made.warnings if not text.startswith(sheets)]
    else:
        warnings = list(materials.damage(page))
    yield from (Notice(Kind.WARNING, text) for text in warnings)
    if step.video.source is None:
        yield Notice("away", "Its master is not among the project's videos now.")
