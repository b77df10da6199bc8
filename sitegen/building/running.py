"""Carrying a plan out: withdrawals first, then each master as it is ready and passes the gate."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property

from sitegen.building.drafting import Drafted, Drafter
from sitegen.building.gatekeeper import Gatekeeper
from sitegen.building.jobs import needed_job
from sitegen.building.publishing import Publisher
from sitegen.building.recognising import Recogniser
from sitegen.building.report import Kind, OnProgress, Outcome, Progress, Stage, counting
from sitegen.building.steps import Plan, Step
from sitegen.building.survey import Survey
from sitegen.building.wording import (
    as_accepted,
    describe_removal,
    describe_result,
)
from sitegen.curation.corrections import CONCEALING, Correction
from sitegen.errors import SitegenError, explain
from sitegen.sources.pairing import Video
from sitegen.store.records import Extent, Master, Secret
from sitegen.workers.dispatching import Dispatcher
from sitegen.workers.job import Job


@dataclass(frozen=True)
class _Task:
    step: Step
    held: bool = False
    """Whether the master is to stay as it was, but for what is surely withdrawn."""
    blocked: bool = False
    """Whether it is known already that it will be held, and only its doubts are sought."""
    done: tuple[Job, ...] = ()

    @cached_property
    def conceals_more(self) -> bool:
        """Whether it may bring secrets that other videos must be checked against."""
        new, old = self.step.wanted, self.step.video.known
        changed = _concealing_rows(new) != _concealing_rows(old) or new.secrets != old.secrets
        adopted = any(item.inherited and item.inherited.hides != 0 for item in new.items)
        return changed or adopted or bool(new.secrets and (self.step.video.changed or not old.made))


def _concealing_rows(master: Master) -> set[Correction]:
    return {row for item in master.items for row in item.corrections if row.action in CONCEALING}


class Run:
    def __init__(self, survey: Survey, dispatcher: Dispatcher, progress: OnProgress) -> None:
        self._survey, self._dispatcher, self._progress = survey, dispatcher, progress
        self._publisher = Publisher(survey)
        self.outcomes = list(survey.outcomes)
        self._waiting: dict[str, tuple[_Task, Job]] = {}
        self._drafted: list[tuple[_Task, Drafted]] = []
        self._gatekeeper = Gatekeeper(survey.library)
        self._has_secrets = False
        self._rewritten: set[str] = set()
        self._decoded: set[str] = set()
        self._passed: list[tuple[Master, Video]] = []

    def withdraw(self, plan: Plan) -> None:
        """Remove the pages that surely go, and record what is surely withheld."""
        for step in plan.steps:
            if step.sure.secrets or len(step.sure.published) < len(step.sure.items):
                with self._reporting(step.sure.name), self._noting_removals(step.sure):
                    self._publisher.record(step.sure)
        if any(each.kind is Kind.REMOVED for each in self.outcomes):
            self.publish_collection()  # The rest of the build may be long, or be stopped.

    def carry_out(self, plan: Plan) -> None:
        sheets_in_doubt = not self._accepted("", plan.doubts)
        self.outcomes += (Outcome(Kind.WARNING, text=line) for line in plan.warnings)
        tasks = [self._first_task(step, sheets_in_doubt) for step in plan.steps]
        for task in tasks:
            master = task.step.wanted
            self._gatekeeper.note(task.step.sure if task.held or task.blocked else master)
            adopted = any(item.inherited for item in master.items)
            self._has_secrets |= bool(_concealing_rows(master)) or adopted
        self._has_secrets |= self._gatekeeper.has_secrets
        for task in counting(tasks, Stage.UPDATING, self._progress):
            self._draft(task)
            if not self._has_secrets:
                self._publish_drafted()
        self._publish_drafted()
        if self._waiting and not self._survey.request.dry_run:
            self._hide_at_once()
            self.publish_collection()
        while self._waiting:
            self._decode_waiting()
        self.publish_collection()
        self._recognise()
        for master, video in self._passed:
            decoded = self._survey.library.analysis_key(master.content) in self._decoded
            self.outcomes += describe_result(master, video, self._rewritten, decoded, self._survey)

    def publish_collection(self) -> None:
        with self._reporting(str(self._survey.options.output / "index.html")):
            self._publisher.publish_collection()

    def decode(
        self, jobs: Sequence[Job], urgent: Collection[Job] = ()
    ) -> Iterator[tuple[Job, str | None]]:
        def tick(fraction: float, finished: int) -> None:
            self._progress(Progress(Stage.ANALYSING, fraction, finished, len(jobs)))

        for job, failure in self._dispatcher.run(jobs, tick, urgent, self._publisher.warm_up):
            self._decoded.add(job.subject)
            yield job, failure

    def _first_task(self, step: Step, sheets_in_doubt: bool) -> _Task:
        name, video = step.video.now.name, step.video
        if step.failure:
            self._fail(video.now, step.failure)
            return _Task(step, held=True)
        before = {(item.id, item.span) for item in video.known.published if not video.changed}
        waits = sheets_in_doubt and any(
            (item.id, item.span) not in before for item in step.wanted.published
        )
        if waits and not step.doubts:
            self.outcomes.append(Outcome(Kind.LEFT_OUT, name, "it waits for a sheet to be mended."))
        lines = (Outcome(Kind.DOUBT, name, doubt).line for doubt in step.doubts)
        return _Task(step, blocked=waits or not all(map(self._survey.request.accepts, lines)))

    def _draft(self, task: _Task) -> None:
        step = task.step
        drafter = Drafter(self._survey, step.wanted, step.video.source)
        if task.held:
            drafter = Drafter(self._survey, step.sure, None, lenient=True)
        # What will not be published is looked at only if the gate may have more to say of it.
        for_real = not (task.blocked or self._survey.request.dry_run)
        try:
            stale = drafter.stale()
            job = needed_job(drafter, stale, with_copies=for_real)
            if job in task.done:
                raise SitegenError("what was made of it has gone from the cache. Build again.")
            if job and (for_real or self._has_secrets):
                self._waiting[step.sure.id] = task, job
                return
            drafted = Drafted(drafter.master) if job else drafter.draft(stale)
        except Exception as error:
            self._give_up(task, explain(drafter.master.name, error))
            return
        self._rewritten.update(each.item.id for each in stale)
        self._gatekeeper.note(drafted.master, has_unknown_secrets=bool(drafted.doubts))
        self._drafted.append((task, drafted))

    def _decode_waiting(self) -> None:
        # Identical files share their results, so all but one of them wait for the next round.
        turns = {job.subject: (key, job) for key, (_, job) in self._waiting.items()}
        others = set(self._waiting).difference(key for key, _ in turns.values())
        urgent = {job for task, job in self._waiting.values() if task.conceals_more}
        for job, failure in self.decode([job for _, job in turns.values()], urgent):
            task, _ = self._waiting.pop(turns[job.subject][0])
            if failure:
                self._give_up(task, failure)
            else:
                self._draft(replace(task, done=(*task.done, job)))
            self._publish_drafted()
            if job in urgent and not self._awaits_secrets:
                self.publish_collection()  # Its search must not keep withheld words for hours more.
        for key in sorted(others):
            self._draft(self._waiting.pop(key)[0])
        self._publish_drafted()

    def _hide_at_once(self) -> None:
        """A picture that is newly hidden must not wait for hours of other videos' decoding."""
        for task, _ in (*self._drafted, *self._waiting.values()):
            if _concealing_rows(task.step.sure) - _concealing_rows(task.step.video.known):
                drafter = Drafter(self._survey, task.step.sure, None, lenient=True)
                with suppress(SitegenError, OSError):  # Its own turn will meet it, and report it.
                    if not needed_job(drafter, stale := drafter.stale(), with_copies=True):
                        self._rewritten.update(each.item.id for each in stale)
                        self._publisher.publish(drafter.draft(stale), None)

    @property
    def _awaits_secrets(self) -> bool:
        return any(task.conceals_more for task, _ in self._waiting.values())

    def _publish_drafted(self) -> None:
        while self._drafted and not self._awaits_secrets:
            task, drafted = self._drafted.pop(0)
            video = task.step.video
            try:
                passed = drafted if task.held else self._gate(task, drafted)
                if passed is None:
                    self._hold(task.step, drafted.master.secrets)
                    continue
                with self._noting_removals(passed.master):
                    self._publisher.publish(passed, None if task.held else video.source)
            except Exception as error:
                self._give_up(task, explain(drafted.master.name, error))
                continue
            if not task.held:
                self._passed.append((passed.master, video))

    def _recognise(self) -> None:
        """Add to the pages that are up, so that no withdrawal waits for a model."""
        masters = self._survey.ledger.masters
        drafters = [Drafter(self._survey, masters[m.id], video.source) for m, video in self._passed]
        recogniser = Recogniser(self._survey, self._dispatcher, self._publisher, self._progress)
        self._rewritten.update(item.id for each in drafters for item in each.unrecognised)
        if self._survey.request.dry_run:
            return
        for kind in self._survey.options.recognition.kinds:
            self.outcomes += recogniser.run(kind, drafters)
            self.publish_collection()
        self._passed = [(masters[master.id], video) for master, video in self._passed]

    def _hold(self, step: Step, found: Iterable[Secret] = ()) -> None:
        """Leave a master as it was, but remember the pictures that its rows hide."""
        hidden = (each for each in found if each.extent is Extent.PICTURE and not step.disputed)
        sure = replace(step.sure, secrets=tuple(dict.fromkeys((*step.sure.secrets, *hidden))))
        self._gatekeeper.note(sure)
        self._draft(_Task(replace(step, sure=sure), held=True))

    def _gate(self, task: _Task, drafted: Drafted) -> Drafted | None:
        """The master as it may be published, or None while a doubt stands."""
        passed, doubts = self._gatekeeper.check(drafted, is_new=not task.step.video.known.published)
        accepted = self._accepted(drafted.master.name, [*task.step.doubts, *doubts])
        return passed if accepted and not task.blocked else None

    def _accepted(self, name: str, texts: Iterable[str]) -> bool:
        doubts = [Outcome(Kind.DOUBT, name, text) for text in texts]
        accepted = all(self._survey.request.accepts(doubt.line) for doubt in doubts)
        self.outcomes += map(as_accepted, doubts) if accepted else doubts
        return accepted

    def _give_up(self, task: _Task, failure: str) -> None:
        master = task.step.video.now
        if not (task.step.wanted.published or task.step.sure.published):
            self.outcomes.append(Outcome(Kind.WARNING, master.name, failure))
        elif not any((o.kind, o.video) == (Kind.FAILED, master.name) for o in self.outcomes):
            self._fail(master, failure)
        if not task.held:
            self.outcomes += (
                Outcome(Kind.DOUBT, master.name, d) for d in task.step.doubts if task.blocked
            )
            self._hold(task.step)

    def _fail(self, master: Master, failure: str) -> None:
        still = " Its earlier page is still in the site." if master.published else ""
        self.outcomes.append(Outcome(Kind.FAILED, master.name, failure + still))

    @contextmanager
    def _noting_removals(self, master: Master) -> Iterator[None]:
        before = {item.id for item in self._survey.ledger.masters.get(master.id, master).published}
        yield
        for item in (each for each in master.items if each.id in before and not each.published):
            self.outcomes += describe_removal(master, item, self._survey)

    @contextmanager
    def _reporting(self, name: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.outcomes.append(Outcome(Kind.FAILED, name, explain(name, error)))
