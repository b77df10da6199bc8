"""The last stage of a build: recognising what published pages lack, and writing them again.

The models read the site's own copies and pictures. Those have passed the gate, and have nothing
of a withheld passage or a hidden picture.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sitegen.building.drafting import Drafted, Drafter
from sitegen.building.jobs import NEEDS_MASTER
from sitegen.building.publishing import Publisher
from sitegen.building.report import Kind, OnProgress, Outcome, Progress, Stage
from sitegen.building.survey import Survey
from sitegen.building.wording import item_name
from sitegen.errors import SitegenError, explain
from sitegen.settings import Recognition
from sitegen.store.records import Item
from sitegen.workers.dispatching import Dispatcher
from sitegen.workers.job import Job, Recognising


@dataclass(frozen=True)
class Recogniser:
    survey: Survey
    dispatcher: Dispatcher
    publisher: Publisher
    progress: OnProgress

    def run(self, kind: Recognition, drafters: Sequence[Drafter]) -> Iterator[Outcome]:
        """Do one kind for every item that lacks it, and yield the failures."""
        jobs: dict[Job, tuple[Drafter, Item]] = {}
        for drafter, item in ((each, item) for each in drafters for item in each.unrecognised):
            try:
                if job := self._job(kind, drafter, item):
                    jobs[job] = drafter, item
            except Exception as error:
                yield _failed(kind, drafter, item, error)
        # A model that is missing is one failure, not one for each video.
        for _, failure in self._do([self._loading(kind)] if jobs else [], Stage.LOADING):
            if failure:
                yield Outcome(Kind.FAILED, text=failure)
                return
        for job, failure in self._do(list(jobs), Stage[kind.name]):
            drafter, item = jobs[job]
            try:
                self.publisher.publish(_draft(drafter, item), drafter.source)
                if failure:
                    raise SitegenError(failure)
            except Exception as error:
                yield _failed(kind, drafter, item, error)

    def _loading(self, kind: Recognition) -> Job:
        options, cache = self.survey.options, self.survey.cache
        model, language = options.recognition.model(kind), options.recognition.language
        asked = Recognising(kind, model, language, cache.models)
        return Job(cache.models, settings=options.settings, recognising=asked)

    def _job(self, kind: Recognition, drafter: Drafter, item: Item) -> Job | None:
        drafted = _draft(drafter, item)
        lacking = drafted.drafts[item.id].lacking
        if not lacking:  # A build that was stopped had found the rest.
            self.publisher.publish(drafted, drafter.source)
        if not (pieces := tuple(each for each in lacking if each.kind is kind)):
            return None
        job, video = self._loading(kind), self.survey.options.output / item.address
        assert job.recognising
        results = self.survey.cache.recognitions(drafter.master.content)
        asked = replace(job.recognising, item=item.id, pieces=pieces, results=results)
        if item.hosted_at and kind is not Recognition.PICTURES:
            if not drafter.source:
                raise SitegenError(NEEDS_MASTER.format("it is hosted elsewhere, so that"))
            video, asked = drafter.source.found.path, replace(asked, uncopied=item.cut)
        size = round(sum(each.end - each.start or 1 for each in pieces))
        return replace(job, video=video, recognising=asked, size=size)

    def _do(self, jobs: Sequence[Job], stage: Stage) -> Iterator[tuple[Job, str | None]]:
        def tick(fraction: float, finished: int) -> None:
            self.progress(Progress(stage, fraction, finished, len(jobs)))

        return self.dispatcher.run(jobs, tick) if jobs else iter(())


def _draft(drafter: Drafter, item: Item) -> Drafted:
    return drafter.draft([drafter.inputs(item)])


def _failed(kind: Recognition, drafter: Drafter, item: Item, error: Exception) -> Outcome:
    name = item_name(drafter.master, item)
    return Outcome(
        Kind.FAILED, name, f"its page is up, without all its {kind}: {explain(name, error)}"
    )
