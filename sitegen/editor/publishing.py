"""Publishing from the editor: the plan first, and then a build that accepts what was ticked."""

from contextlib import suppress
from dataclasses import dataclass

from sitegen import api
from sitegen.building.report import Kind, OnProgress, Report
from sitegen.editor.project import Contents, Project
from sitegen.editor.tasks import Task
from sitegen.errors import SitegenError
from sitegen.project.request import Request
from sitegen.store.files import new_id


@dataclass(frozen=True)
class Consent:
    """The plan that the curator saw, and the places among its doubts of those that they ticked."""

    plan: str
    accept: frozenset[int]


class Publishing:
    """The latest plan or build. There is only ever one at work."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._started_from: Contents = ()
        self.task: Task[Report] | None = None
        self.is_build = False
        self.plan_id = ""

    @property
    def is_busy(self) -> bool:
        return self.task is not None and not self.task.is_over(0)

    @property
    def is_current(self) -> bool:
        """Whether the sheets are as they were when it began."""
        return self._started_from == self._project.contents()

    @property
    def report(self) -> Report | None:
        return self.task.result if self.task and self.is_current else None

    def plan(self) -> None:
        if not self.is_busy:
            self._start(Request(project=self._project.file, dry_run=True))

    def plan_if_quick(self) -> None:
        """Only the gate knows some doubts. But nobody has asked for hours of decoding yet."""
        review, last = self._project.review, self.task and self.task.result
        failed = {each.video for each in last.of(Kind.FAILED)} if last else set()
        masters = (step.wanted for step in review.plan.steps if step.video.source)
        wanted = (each for each in masters if each.published and each.name not in failed)
        known = (review.survey.library.find(each.content) for each in wanted)
        if not self.is_current and all(known):
            self.plan()

    def build(self, consent: Consent) -> None:
        plan = self.report
        if self.is_build or plan is None or consent.plan != self.plan_id:
            raise SitegenError("Something has changed since this plan was made. Reload the page.")
        doubts = enumerate(plan.of(Kind.DOUBT))
        ticked = {doubt.line for place, doubt in doubts if place in consent.accept}
        self._start(Request(project=self._project.file, accept=ticked))

    def _start(self, request: Request) -> None:
        def work(progress: OnProgress) -> Report:
            try:
                return api.run(request, progress)
            finally:
                # A sheet may have been spoilt meanwhile, which the next page will tell.
                with suppress(SitegenError):
                    if not request.dry_run:
                        self._project.reopen(lambda _: None)

        self._started_from, self.is_build = self._project.contents(), not request.dry_run
        self.task, self.plan_id = Task(self._project.file, work), new_id()
