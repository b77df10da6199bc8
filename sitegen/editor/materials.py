"""Each page's summary, pictures and playable copy, made ready when it is first opened."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from threading import Lock

from sitegen.building.report import OnProgress, Progress, Stage
from sitegen.building.reviewing import Material, material, prepare
from sitegen.building.revising import revise
from sitegen.curation.applying import Corrected
from sitegen.curation.corrections import Correction
from sitegen.editor.pages import Page
from sitegen.editor.project import Project
from sitegen.editor.tasks import Task
from sitegen.errors import SitegenError
from sitegen.store.findings import Basis
from sitegen.summary import Summary, thumbnail_path

MOST_HELD = 8


class Materials:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._held: dict[tuple[str, str, str], tuple[Material, int]] = {}
        self._damage: dict[tuple[str, str], Sequence[str]] = {}
        self._tasks: dict[str, Task[Material]] = {}
        self._decoding: defaultdict[str, Lock] = defaultdict(Lock)
        self._last_corrected: tuple[object, Corrected] | None = None

    def ready(self, page: Page) -> Material | None:
        made = page.step.video.known.made.get(page.item.id)
        # A build may have recognised speech and text since, and then has another basis.
        key = page.key, page.step.video.now.content, made.basis if made else ""
        found, written = self._held.get(key, (None, 0))
        # Publishing moves the copy from the cache to the site, and may replace it with a cut one.
        if found is None or _written(found.video) != written:
            found = material(self._project.review, page.step, page.item)
        if found:
            others = [each for each in self._held.items() if each[0] != key]
            self._held = dict([*others, (key, (found, _written(found.video)))][-MOST_HELD:])
        return found

    def needed(self, page: Page) -> Material:
        if found := self.ready(page):
            return found
        raise SitegenError("This video has to be made ready again. Reload the page.")

    def without_video(self, page: Page) -> Material | None:
        return material(self._project.review, page.step, page.item, playable=False)

    def damage(self, page: Page) -> Sequence[str]:
        """What the analysis found wrong, if there has been one."""
        key = page.key, page.step.video.now.content
        if key not in self._damage and (found := self.without_video(page)):
            self._damage[key] = found.summary.warnings
        return self._damage.get(key, ())

    def preparing(self, page: Page) -> Task[Material]:
        """The task that is making the page ready. One that has failed is not tried again."""

        def work(progress: OnProgress) -> Material:
            def tick(fraction: float) -> None:
                progress(Progress(Stage.ANALYSING, fraction))

            with self._decoding[page.tape_key]:
                return prepare(self._project.review, page.step, page.item, tick)

        task = self._tasks.get(page.key)
        if task is None or task.result:
            task = self._tasks[page.key] = Task(page.file, work)
        return task

    def corrected(self, page: Page, start: Summary, rows: Sequence[Correction]) -> Corrected:
        """What a build would publish. The last is kept, as an edit is tried and then shown."""
        asked, last = (page, start, list(rows)), self._last_corrected
        if last and last[0] == asked:
            return last[1]
        inherited = None if page.step.video.source else page.item.inherited
        item = replace(page.item, corrections=tuple(rows), inherited=inherited)
        result = revise(Basis(start), item, page.step.wanted.name, self._project.options)
        # A warning about a row gives its line, which may change while the row does not.
        self._last_corrected = (asked, result) if result.warnings == start.warnings else None
        return result

    def failure(self, page: Page) -> str:
        return self._tasks[page.key].error if page.key in self._tasks else ""

    def forget_failures(self) -> None:
        self._tasks = {key: task for key, task in self._tasks.items() if not task.error}


def thumbnail(found: Material, time: float) -> bytes | None:
    """The picture at that time, taken from the video if the analysis did not choose it."""
    for folder in found.pictures:
        if (path := folder / thumbnail_path(time)).is_file():
            return path.read_bytes()
    if found.video and time <= found.summary.source.duration:
        return _grabbed(found.video, _written(found.video), time, found.summary.thumbnail_size)
    return None


@lru_cache(maxsize=256)
def _grabbed(video: Path, _written: int, time: float, size: tuple[int, int]) -> bytes:
    from sitegen.video.grab import grab_thumbnail

    return grab_thumbnail(video, time, size)


def _written(video: Path | None) -> int:
    return video.stat().st_mtime_ns if video and video.is_file() else 0
