"""The editor's HTML, made from the public page's templates and its own."""

import os
import re
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import cast

from sitegen.building.reviewing import Material
from sitegen.curation.corrections import Action, withheld_by
from sitegen.curation.locating import Picture
from sitegen.editor.correcting import Corrector, new_row
from sitegen.editor.edits import row_key
from sitegen.editor.listing import Listed, Notice
from sitegen.editor.materials import Materials
from sitegen.editor.project import Project
from sitegen.editor.rows import why_read_only
from sitegen.errors import SitegenError
from sitegen.recognise.text_sifting import title_card
from sitegen.settings import SiteSettings
from sitegen.site.environment import render_template
from sitegen.site.joining import joined_script, joined_style
from sitegen.site.page_data import page_data, seconds
from sitegen.site.video_page import STYLES, page_context
from sitegen.summary import VIDEO_FILE, Summary, thumbnail_path
from sitegen.theme import load_words

PLAIN = SiteSettings()
"""A theme may leave out controls that the editor needs."""
OWN_STYLES = [f"editor/{name}.css" for name in ("frame", "list", "tools", "panels")]
ACCEPT_OPTION = re.compile(r"(give |(?<=or ))--accept", re.IGNORECASE)


@cache
def style() -> str:
    return joined_style(["base.css", *STYLES, *OWN_STYLES], PLAIN)


@cache
def script(name: str) -> str:
    return joined_script([f"editor/{name}.js"], PLAIN)


@cache
def _words() -> dict[str, str]:
    return load_words("base", PLAIN) | load_words("video", PLAIN)


def plainly(project: Path, message: str) -> str:
    """A build's message for someone who has no command line, and knows where the project is."""
    text = ACCEPT_OPTION.sub("accept it when you publish", message)
    text = text.replace("by a row of corrections", "on its page")
    text = text.replace(f"{project.parent}{os.sep}", "")
    return re.sub(r"(^|\. )(it|its|the|a|accept) ", lambda at: f"{at[1]}{at[2].title()} ", text)


def render(template: str, project: Path, root: str, /, **context: object) -> str:
    """`root` is the editor's own address, with its token."""
    shared = {
        "site": PLAIN,
        "words": _words(),
        "logo": None,
        "root": root,
        "project_name": project.parent.name,
        "style": f"{root}editor.css",
        "script": f"{root}{'video' if template == 'video' else 'main'}.js",
        "plainly": partial(plainly, project),
    }
    html = render_template(f"editor/{template}.html", PLAIN, shared | context)
    return html.encode(errors="replace").decode()  # A file's name may be in any encoding.


def page_facts(project: Project, listed: Listed) -> dict[str, object]:
    """What can be shown of a page before its video is ready."""
    page, keys = listed.page, [key for key, each in project.pages.items() if not each.is_leftover]
    after = keys[keys.index(page.key) + 1 :] if page.key in keys else []
    return {
        "page": page,
        "listed": listed,
        "notices": listed.notices,
        "read_only": why_read_only(project, page),
        "history": project.history(page),
        "next_key": after[0] if after else "",
        "rows": project.rows(page),
        "row_key": row_key,
        "summary": None,
    }


def video_facts(
    project: Project, materials: Materials, listed: Listed, material: Material
) -> dict[str, object]:
    """All that the panels are drawn from. `data` and `marked` are for the script."""
    page, start, notices = listed.page, material.summary, list(listed.notices)
    corrector = Corrector(start, [] if page.is_tape else project.rows(page))
    try:
        result = materials.corrected(page, start, corrector.rows)
        notices += (Notice("warning", text) for text in result.warnings)
    except SitegenError as error:
        corrector = Corrector(start, [])
        result = materials.corrected(page, start, [])
        notices.append(Notice("failed", f"{error} Until then no correction is shown here."))
    video = VIDEO_FILE if material.video else result.summary.video
    # Recognised speech has a panel of its own, in place of the page's transcript.
    written = tuple(track for track in result.summary.subtitles if not track.automatic)
    summary = replace(result.summary, video=video, subtitles=written)
    duration = start.source.duration
    cutting = corrector.having(Action.WITHHOLD)
    parts = [each.item.span for each in project.same_tape(page) if each.item.published]
    data = page_data(summary, _words())
    for gap in cast(list[dict[str, object]], data["gaps"]):
        gap["skipped"] = False  # A curator has to see all that there is.
    return {
        "summary": summary,
        "notices": list(dict.fromkeys(notices)),
        "hidden": [_picture(corrector, time) for time in corrector.pictures(Action.HIDE)],
        "passages": [(row, withheld_by([row], duration)[0]) for row in cutting],
        "chapters": corrector.chapters,
        "chapter_rows": list(map(row_key, corrector.having(Action.CHAPTER))),
        "lines": [] if page.is_tape else corrector.lines(),
        "language": next((track.language for track in start.subtitles if track.automatic), ""),
        "title_card": title_card(summary),
        "data": data,
        "marked": {
            "kept": list(map(seconds, corrector.pictures(Action.KEEP))),
            "poster": seconds(summary.poster_frame.time),
            "posterChosen": bool(corrector.having(Action.POSTER)),
            "countRows": list(map(row_key, corrector.having(Action.PICTURES))),
            "programmes": [(p.start, min(p.end, duration)) for p in parts if page.is_tape],
        },
    }


def _picture(corrector: Corrector, time: float) -> Picture:
    """The picture at that time, with its span. An added frame has that of its neighbour."""
    window = corrector.timeline.window_of(new_row(Action.HIDE, time))
    near = corrector.timeline.within(window) or corrector.timeline.standing_for(window)
    return replace(near[0], time=time, image=thumbnail_path(time))


def public_facts(summary: Summary) -> dict[str, object]:
    return page_context(summary, "", PLAIN)
