"""What a page can ask for, and carrying it out."""

from dataclasses import dataclass, field
from typing import Literal

from sitegen.building.amending import HOSTED
from sitegen.curation.corrections import Action, Correction
from sitegen.curation.text import tidy
from sitegen.editor import rows
from sitegen.editor.correcting import Amendment, Corrector, new_row
from sitegen.editor.history import Deed
from sitegen.editor.materials import Materials, corrected
from sitegen.editor.pages import Page
from sitegen.editor.programmes import make_programme
from sitegen.editor.project import Project
from sitegen.editor.saving import Change
from sitegen.errors import SitegenError
from sitegen.store.digests import digest
from sitegen.store.records import THE_END
from sitegen.summary import Passage, Summary
from sitegen.timecode import format_time

Field = Literal["title", "date", "description", "creator", "subject", "rights", "publish"]
LONGEST_TEXT = 20_000
"""A spreadsheet's cell holds 32,767 characters."""
LABELS = {
    Action.HIDE: ("hide the picture at {}", "show the picture at {} again"),
    Action.KEEP: ("keep the picture at {}", "stop keeping the picture at {}"),
    Action.POSTER: ("make the picture at {} the poster", "let sitegen choose the poster"),
    Action.CAPTION: ("caption the picture at {}", "remove the caption at {}"),
    Action.CHAPTER: ("set the chapter at {}", "remove the chapter at {}"),
}


@dataclass(frozen=True)
class Edit:
    """Times are the page's own. With `on` false, an action is taken back."""

    action: Literal[
        "hide", "keep", "poster", "caption", "chapter", "withhold", "pictures",
        "remove", "details", "programme", "reviewed", "undo", "redo",
    ]  # fmt: skip
    on: bool = True
    time: float = 0.0
    end: float = 0.0
    text: str = ""
    count: int = 1
    rows: tuple[str, ...] = ()
    """The corrections to remove, each as `row_key` names it."""
    values: dict[Field, str] = field(default_factory=dict)


def row_key(row: Correction) -> str:
    """It holds when a colleague moves the row, and fails when they change it."""
    return digest(row.action, row.time, row.end, row.text)


def carry_out(project: Project, materials: Materials, page: Page, edit: Edit) -> str:
    """Save the edit, and return what to tell the curator."""
    if max(map(len, (edit.text, *edit.values.values()))) > LONGEST_TEXT:
        raise SitegenError(f"That text is too long. Keep it to {LONGEST_TEXT:,} characters.")
    if edit.action in ("undo", "redo"):
        label = project.undo(page, again=edit.action == "redo")
        return f"{edit.action.capitalize()}ne: {label}."
    if edit.action == "reviewed":
        label = f"mark as {'not ' * (not edit.on)}reviewed"
        changes = rows.reviewing(project, page, edit.on)
    elif edit.action == "details":
        label = f"set {' and '.join(edit.values)}"
        changes = _details(project, page, edit)
    elif edit.action == "programme":
        label = f"make the programme “{tidy(edit.values.get('title', ''))}”"
        changes = _programme(project, page, materials.needed(page).summary, edit)
    elif edit.action == "remove":
        gone = [row for row in project.rows(page) if row_key(row) in edit.rows]
        label = f"remove the {gone[0].action} row{'s' * (len(gone) > 1)}" if gone else ""
        changes = rows.amending(project, page, Amendment(gone))
    else:
        corrector = Corrector(materials.needed(page).summary, project.rows(page))
        label, amendment = _amendment(project, page, corrector, edit)
        _check(project, page, corrector.after(amendment))
        changes = rows.amending(project, page, amendment)
    project.do(page, Deed(label, tuple(changes)))
    return f"Saved: {label}." if changes else "That was so already."


def _amendment(
    project: Project, page: Page, corrector: Corrector, edit: Edit
) -> tuple[str, Amendment]:
    action, time, text = Action(edit.action), round(edit.time, 3), tidy(edit.text)
    if page.is_tape:
        raise SitegenError("This tape is published as programmes. Open one to correct it.")
    if not 0 <= time < corrector.summary.source.duration:
        raise SitegenError("That time is outside the video.")
    if action is Action.WITHHOLD:
        passage = _marked(project, page, corrector.summary, edit)
        label = f"withhold {format_time(passage.start)}–{format_time(passage.end)}"
        row = new_row(action, passage.start, passage.end)
        return label, Amendment(added=[row] * (row not in corrector.rows))
    if action is Action.PICTURES:
        count = max(edit.count, 1)
        return f"open with {count} pictures", corrector.count_pictures(count)
    on = edit.on and (bool(text) or action is not Action.CAPTION)
    label = LABELS[action][not on].format(format_time(time))
    if action is Action.CHAPTER:
        return label, corrector.set_chapter(time, text if on else None)
    return label, corrector.set(action, time, text) if on else corrector.clear(action, time)


def _check(project: Project, page: Page, corrector: Corrector) -> None:
    """Refuse rows that a build would refuse."""
    try:
        corrected(project, page, corrector.summary, corrector.rows)
    except SitegenError as error:
        unsaved = f"{new_row(Action.HIDE, 0).where}: "
        raise SitegenError(f"Not saved: {str(error).removeprefix(unsaved)}") from error


def _marked(project: Project, page: Page, summary: Summary, edit: Edit) -> Passage:
    if project.options.video_url or (page.item.entry and page.item.entry.video_url):
        raise SitegenError(f"{page.file}: {HOSTED}")
    start, end = round(edit.time, 3), round(min(edit.end, summary.source.duration), 3)
    if not 0 <= start < end:
        raise SitegenError("The out mark must come after the in mark.")
    return Passage(start, end)


def _values(project: Project, page: Page, edit: Edit) -> dict[str, str]:
    values: dict[str, str] = {name: tidy(text) for name, text in edit.values.items()}
    if "publish" in values:
        values["publish"] = rows.publish_cell(project, page, values["publish"] == "yes")
    return values


def _deciding(project: Project, page: Page) -> Page:
    rows.make_catalogue_decide(project, page)
    return project.pages[page.key]


def _details(project: Project, page: Page, edit: Edit) -> list[Change]:
    if page.is_tape:
        raise SitegenError("This tape is published as programmes. Open one to describe it.")
    if edit.values.get("publish", "yes") != "yes":
        page = _deciding(project, page)
    changes = rows.cataloguing(project, page, _values(project, page, edit))
    tying = [change for each in project.same_tape(page) for change in rows.renaming(project, each)]
    return changes and [*tying, *changes]


def _programme(project: Project, page: Page, summary: Summary, edit: Edit) -> list[Change]:
    marked, span = _marked(project, page, summary, edit), page.item.span
    if not tidy(edit.values.get("title", "")) or "publish" not in edit.values:
        raise SitegenError("Give the programme a title, and say whether to publish it.")
    to_the_end = marked.end >= round(summary.source.duration, 3)
    end = span.end if to_the_end else round(span.start + marked.end, 3)
    part = Passage(round(span.start + marked.start, 3), end)
    if part == Passage(0, THE_END):
        raise SitegenError("The marks take in the whole video. Mark a part of it.")
    if edit.values["publish"] != "yes" or any(map(project.rows, project.same_tape(page))):
        page = _deciding(project, page)
    return make_programme(project, page, summary, part, _values(project, page, edit))
