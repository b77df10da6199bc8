"""What a page can ask for, and carrying it out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from sitegen.building.amending import HOSTED
from sitegen.curation.corrections import Action, Correction
from sitegen.curation.text import tidy
from sitegen.editor import rows
from sitegen.editor.correcting import Amendment, Corrector, new_row
from sitegen.editor.history import SavedEdit
from sitegen.editor.materials import Materials
from sitegen.editor.pages import Page
from sitegen.editor.programmes import make_programme
from sitegen.editor.project import Project
from sitegen.editor.saving import Change
from sitegen.errors import SitegenError
from sitegen.store.digests import digest
from sitegen.store.findings import THE_END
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
    Action.TRANSCRIPT: ("correct the line at {}", "restore the line at {}"),
}
REMOVALS = {
    Action.WITHHOLD: "put the passage back",
    Action.CHAPTER: "take back chapters",
    Action.PICTURES: "let sitegen choose how many pictures",
}


@dataclass(frozen=True)
class Edit:
    """Times are the page's own. With `on` false, an action is taken back."""

    action: Literal[
        "hide", "keep", "poster", "caption", "chapter", "withhold", "pictures", "transcript",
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
    """Save the edit, bring the project up to date, and return what to tell the curator."""
    if max(map(len, (edit.text, *edit.values.values()))) > LONGEST_TEXT:
        raise SitegenError(f"That text is too long. Keep it to {LONGEST_TEXT:,} characters.")
    # A row that was at fault, or in doubt, may be the one that goes.
    had_faults, new_rows = bool(page.step.failure or page.step.doubts), None
    if edit.action in ("undo", "redo"):
        label = project.undo(page, again=edit.action == "redo")
        project.refresh(replan=had_faults)
        return f"{edit.action.capitalize()}ne: {label}."
    if edit.action in tuple(Action):
        saved, new_rows = _correcting(project, materials, page, edit)
    else:
        saved = _other_edit(project, materials, page, edit)
    project.do(page, saved)
    if new_rows is None or had_faults:
        project.refresh(replan=had_faults)
    else:  # Reading a long sheet again would take as long as all the rest.
        project.assume(page, new_rows)
    still = " Its moment can still be played." * (edit.action == "hide" and edit.on)
    return f"Saved: {saved.label}.{still}" if saved.changes else "That was so already."


def _correcting(
    project: Project, materials: Materials, page: Page, edit: Edit
) -> tuple[SavedEdit, Sequence[Correction] | None]:
    """What to save, and the page's new rows if it can be drawn without knowing their lines."""
    corrector = Corrector(materials.needed(page).summary, project.rows(page))
    label, amendment = _amendment(project, page, corrector, edit)
    after = corrector.after(amendment).rows
    try:
        result = materials.corrected(page, corrector.summary, after)
    except SitegenError as error:  # A build would refuse them too.
        unsaved = f"{new_row(Action.HIDE, 0).where}: "
        raise SitegenError(f"Not saved: {str(error).removeprefix(unsaved)}") from error
    saved = SavedEdit(label, rows.amending(project, page, amendment))
    plain = page.name and result.warnings == corrector.summary.warnings
    return saved, after if plain and page is project.pages[page.key] else None


def _other_edit(project: Project, materials: Materials, page: Page, edit: Edit) -> SavedEdit:
    if edit.action == "reviewed":
        label = f"mark as {'not ' * (not edit.on)}reviewed"
        return SavedEdit(label, rows.reviewing(project, page, edit.on))
    if edit.action == "details":
        told = {"yes": "publish this video", "no": "do not publish this video"}
        label = told.get(edit.values.get("publish", ""), f"set the {' and '.join(edit.values)}")
        return SavedEdit(label, _details(project, page, edit))
    if edit.action == "programme":
        label = f"make the programme “{tidy(edit.values.get('title', ''))}”"
        return SavedEdit(label, _programme(project, page, materials.needed(page).summary, edit))
    gone = [row for row in project.rows(page) if row_key(row) in edit.rows]
    label = " and ".join({REMOVALS.get(r.action, f"remove a {r.action} row"): r for r in gone})
    return SavedEdit(label, rows.amending(project, page, Amendment(gone)))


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
    if action is Action.TRANSCRIPT:
        return label, corrector.set_line(time, " ".join(text.split()) if on else None)
    return label, corrector.set(action, time, text) if on else corrector.clear(action, time)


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
