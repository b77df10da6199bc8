"""What each of the editor's addresses gives. A page that must wait has the status 202."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec
from flask import Blueprint, abort, redirect, request
from werkzeug import Response

from sitegen.building.report import OnProgress
from sitegen.building.wording import item_name
from sitegen.editor import views
from sitegen.editor.edits import Edit, carry_out
from sitegen.editor.listing import Listed, about_the_project, listed
from sitegen.editor.materials import Materials, thumbnail
from sitegen.editor.pages import Page
from sitegen.editor.project import Project
from sitegen.editor.publishing import Consent, Publishing
from sitegen.editor.tasks import Task
from sitegen.errors import SitegenError
from sitegen.site.server import send, send_from_site
from sitegen.summary import VIDEO_FILE, Summary
from sitegen.theme import STATIC

T = TypeVar("T")
PICTURE_SECONDS = 600
CHANGING_LINES = ("transcript", "withhold", "remove", "undo", "redo")
"""A long transcript is slow to draw, so it is sent again only after these edits."""
NO_PICTURE = '<svg xmlns="http://www.w3.org/2000/svg"/>'


@dataclass(frozen=True)
class Opened:
    project: Project
    materials: Materials
    publishing: Publishing

    def listed(self, *pages: Page) -> list[Listed]:
        return listed(self.project, self.materials, self.publishing.report, pages)

    def catch_up(self) -> None:
        """Read the sheets between two clicks. The next request will tell of any fault."""
        with self.project.lock, suppress(SitegenError, OSError):
            self.project.refresh()


class Editor:
    def __init__(self, project: Path, root: str) -> None:
        self._file, self._root = project, root
        self._last_opened: Opened | None = None
        self._opening = Task(project, self._open)

    def blueprint(self) -> Blueprint:
        routes: dict[str, Callable[..., Response]] = {
            "GET /": self.videos,
            "POST /reopen": self.reopen,
            "GET /videos/<key>/": self.video,
            "POST /videos/<key>/edit": self.edit,
            f"GET /videos/<key>/{VIDEO_FILE}": self.copy,
            "GET /videos/<key>/thumbs/<float:time>.webp": self.picture,
            "GET /videos/<key>/poster": self.poster,
            "GET /publish/": self.publish,
            "POST /publish/<any(plan, build, stop):verb>": self.steer,
            "GET /site/": self.site,
            "GET /site/<path:name>": self.site,
            "GET /icon.svg": lambda: send(STATIC / "editor/icon.svg"),
            "GET /editor.css": lambda: Response(views.style(), mimetype="text/css"),
            "GET /<any(main, video):name>.js": lambda name: Response(
                views.script(name), mimetype="text/javascript"
            ),
        }
        blueprint = Blueprint("editor", __name__)
        for number, (route, view) in enumerate(routes.items()):
            method, rule = route.split(" ", 1)
            blueprint.add_url_rule(rule, str(number), view, methods=[method])
        return blueprint

    def videos(self) -> Response:
        with self._current(replan=True) as opened:
            opened.publishing.plan_if_quick()
        checking = opened.publishing.task
        busy = checking is not None and not checking.is_over()
        with self._current() as opened:
            project = opened.project
            return self._page(
                "list",
                videos=opened.listed(*project.pages.values()),
                notices=about_the_project(project),
                has_site=(project.options.output / "index.html").is_file(),
                busy=busy,
                publishing=busy and opened.publishing.is_build,
                status=202 if busy else 200,
            )

    def reopen(self) -> Response:
        if self._opening.is_over(0):
            self._opening = Task(self._file, self._open)
        return _json({"go": self._root})

    def video(self, key: str) -> Response:
        with self._current() as opened:
            if key not in opened.project.pages:
                return redirect(self._nearest(opened, key))
            page = opened.project.pages[key]
            task = None if opened.materials.ready(page) else opened.materials.preparing(page)
        if task:
            task.is_over()
        if page.step.unstudied:
            opened.project.drop_plan()
        with self._current() as opened:
            page = self._find(opened, key)
            facts = self._facts(opened, page)
            if summary := cast(Summary | None, facts["summary"]):
                return self._page("video", 200, **views.public_facts(summary) | facts)
            waiting = None if task is None or task.error else task
            return self._page("unready", task=waiting, status=202 if waiting else 200, **facts)

    def edit(self, key: str) -> Response:
        edit = _posted(Edit)
        with self._current() as opened:
            page = self._find(opened, key)
            told = carry_out(opened.project, opened.materials, page, edit)
            now = opened.project.pages.get(key)
            if now is None or now.is_tape != page.is_tape:
                return _json({"told": told, "go": self._nearest(opened, key)})
            facts = self._facts(opened, now)
        panels = self._html("panels", with_lines=edit.action in CHANGING_LINES, **facts)
        film = {name: facts.get(name) for name in ("data", "marked")}
        response = _json({"told": told, "panels": panels, **film})
        response.call_on_close(opened.catch_up)
        return response

    def copy(self, key: str) -> Response:
        opened = self._opened()
        material = opened.materials.ready(self._find(opened, key))
        return send(material.video) if material and material.video else abort(404)

    def picture(self, key: str, time: float) -> Response:
        opened = self._opened()
        material = opened.materials.ready(self._find(opened, key))
        response = _picture(thumbnail(material, time) if material else None)
        response.headers["Cache-Control"] = f"private, max-age={PICTURE_SECONDS}"
        return response

    def poster(self, key: str) -> Response:
        opened = self._opened()
        project, page = opened.project, self._find(opened, key)
        if (material := opened.materials.without_video(page)) is None:
            return Response(NO_PICTURE, mimetype="image/svg+xml")
        summary = material.summary
        with suppress(SitegenError):  # The video's own page tells what is wrong.
            summary = opened.materials.corrected(page, summary, project.rows(page)).summary
        time = summary.poster_frame.time
        return _picture(thumbnail(material, time) or thumbnail(opened.materials.needed(page), time))

    def publish(self) -> Response:
        with self._current() as opened:
            publishing = opened.publishing
            if not publishing.is_current:
                publishing.plan()
            task, keys = publishing.task, _keys_by_name(opened.project)
        assert task
        if not task.is_over():
            heading = "Publishing" if publishing.is_build else "Working out what will change"
            return self._page("waiting", heading=heading, task=task, stoppable=True, status=202)
        if not (publishing.is_build or publishing.is_current):
            return redirect(request.path)
        built = publishing.is_build
        return self._page("publish", task=task, built=built, keys=keys, plan=publishing.plan_id)

    def steer(self, verb: str) -> Response:
        with self._current() as opened:
            if verb == "plan":
                opened.publishing.plan()
            elif verb == "build":
                opened.publishing.build(_posted(Consent))
            elif opened.publishing.task:
                opened.publishing.task.stop()
        return _json({"go": f"{self._root}publish/"})

    def site(self, name: str = "") -> Response:
        return send_from_site(self._opened().project.options.output, name)

    def _open(self, progress: OnProgress) -> Opened:
        if self._last_opened is None:
            project = Project(self._file, progress)
            self._last_opened = Opened(project, Materials(project), Publishing(project))
        else:
            self._last_opened.project.reopen(progress)
            self._last_opened.materials.forget_failures()
        return self._last_opened

    def _opened(self) -> Opened:
        """The first look at a project reads every new master through, which may take long."""
        task = self._opening
        if not task.is_over():
            if request.method == "POST":
                raise SitegenError("The editor is still looking for videos. Try again shortly.")
            heading = "Looking for the videos"
            abort(self._page("waiting", heading=heading, task=task, stoppable=False, status=202))
        if task.result is None:
            raise SitegenError(task.error)
        return task.result

    @contextmanager
    def _current(self, replan: bool = False) -> Iterator[Opened]:
        opened = self._opened()
        with opened.project.lock:
            opened.project.refresh(replan)
            yield opened

    def _find(self, opened: Opened, key: str) -> Page:
        if page := opened.project.pages.get(key):
            return page
        if request.method == "GET":
            abort(404)
        raise SitegenError("The catalogue no longer has this video's times. Reload the page.")

    def _nearest(self, opened: Opened, key: str) -> str:
        """The address of the page's whole tape, or else of the list."""
        tape = key.partition("-")[0]
        return self._root + f"videos/{tape}/" * (tape in opened.project.pages)

    def _facts(self, opened: Opened, page: Page) -> dict[str, Any]:
        tape = opened.listed(*opened.project.same_tape(page))
        entry = next(each for each in tape if each.page is page)
        facts = views.page_facts(opened.project, entry) | {"tape": tape}
        if material := opened.materials.ready(page):
            facts |= views.video_facts(opened.project, opened.materials, entry, material)
        return facts

    def _html(self, template: str, /, **context: object) -> str:
        return views.render(template, self._file, self._root, **context)

    def _page(self, template: str, /, status: int = 200, **context: object) -> Response:
        return Response(self._html(template, **context), status, mimetype="text/html")


def _keys_by_name(project: Project) -> dict[str, tuple[str, str]]:
    """The key and the title of each page, by what a build's report calls it."""
    pages = project.pages.values()
    return {item_name(page.step.wanted, page.item): (page.key, page.title) for page in pages}


def _posted(kind: type[T]) -> T:
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except msgspec.DecodeError as error:
        raise SitegenError(f"The page sent something that cannot be read ({error}).") from error


def _json(value: object) -> Response:
    return Response(msgspec.json.encode(value), mimetype="application/json")


def _picture(data: bytes | None) -> Response:
    return Response(data, mimetype="image/webp") if data else abort(404)
