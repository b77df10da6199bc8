"""Carrying a plan out: withdrawals first, then each master as it is ready and passes the gate."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from sitegen.building.drafting import Drafted, Drafter
from sitegen.building.gate import exposed, secrets_of
from sitegen.building.planning import Plan, Step
from sitegen.building.publishing import Publisher
from sitegen.building.report import Kind, OnProgress, Outcome, Progress, Stage, counting
from sitegen.building.wording import describe_exposure, item_name, outcomes_of
from sitegen.curation.corrections import CONCEALING
from sitegen.errors import SitegenError, explain
from sitegen.project.request import Request
from sitegen.sources.identifying import Source
from sitegen.store.records import Master, Secret, Status
from sitegen.workers.decoding import Decoder
from sitegen.workers.job import Job


@dataclass(frozen=True)
class _Task:
    step: Step
    held: bool
    """Whether the master stays as it was, but for what is surely withdrawn."""
    tried: tuple[Job, ...] = ()

    @property
    def master(self) -> Master:
        return self.step.sure if self.held else self.step.wanted

    @property
    def source(self) -> Source | None:
        return None if self.held else self.step.video.source

    @property
    def conceals_more(self) -> bool:
        """Whether it may bring secrets that other videos must be checked against."""
        new, old = self.master, self.step.video.known
        rows = [
            {r for i in m.items for r in i.corrections if r.action in CONCEALING}
            for m in (new, old)
        ]
        return bool(new.secrets or rows[0]) and (
            rows[0] != rows[1]
            or new.secrets != old.secrets
            or not self.step.video.known.made
            or self.step.video.changed
        )


@dataclass
class Run:
    request: Request
    drafter: Drafter
    publisher: Publisher
    decoder: Decoder
    progress: OnProgress
    outcomes: list[Outcome] = field(default_factory=list)
    decoded: set[str] = field(default_factory=set)
    """The subjects of the jobs that have been done."""
    _waiting: dict[str, tuple[_Task, Job]] = field(default_factory=dict)
    _drafted: list[tuple[_Task, Drafted]] = field(default_factory=list)
    _secrets: defaultdict[str, dict[Secret, Master]] = field(
        default_factory=lambda: defaultdict(dict)
    )
    _rewritten: set[str] = field(default_factory=set)

    def withdraw(self, plan: Plan) -> None:
        """Remove the pages that surely go, and record what is surely withheld."""
        for step in plan.steps:
            known = self.publisher.ledger.masters.get(step.sure.id)
            gone = (
                [i for i in known.published if i.id not in {p.id for p in step.sure.published}]
                if known
                else []
            )
            if (
                gone
                or step.sure.secrets != (known or Master()).secrets
                or any(i.address and not i.published for i in step.sure.items)
            ):
                with self._reporting(step.sure):
                    self._record(step.sure)
                    self.outcomes += self._removed(step.sure, [item.id for item in gone])

    def carry_out(self, plan: Plan) -> None:
        frozen = not self._accepted("", plan.doubts)
        self.outcomes += (Outcome(Kind.WARNING, text=line) for line in plan.warnings)
        tasks = [self._first_task(step, frozen) for step in plan.steps]
        for task in tasks:
            self._note_secrets(task.master)
        for task in counting(tasks, Stage.UPDATING, self.progress):
            self._draft(task)
        self._publish_drafted()
        if self._waiting:
            self._hide_at_once()
            self.publish_collection()
        while self._waiting:
            self._decode()
        self.publish_collection()

    def publish_collection(self) -> None:
        if not self.request.dry_run:
            with self._reporting(Master(name=str(self.publisher.site / "index.html"))):
                self.publisher.publish_collection(self.drafter.look)

    def _first_task(self, step: Step, frozen: bool) -> _Task:
        name, known = step.video.now.name, step.video.known
        if step.failure:
            self._fail(step.video.now, step.failure)
        held = bool(step.failure) or step.unstudied or not self._accepted(name, step.doubts)
        before = {(item.id, item.span) for item in known.published if not step.video.changed}
        if frozen and not held and any((i.id, i.span) not in before for i in step.wanted.published):
            self.outcomes.append(
                Outcome(Kind.LEFT_OUT, name, "it waits for the doubt about a sheet.")
            )
            held = True
        return _Task(step, held)

    def _accepted(self, name: str, doubts: Iterable[str]) -> bool:
        doubts = list(doubts)
        accepted = all(map(self.request.accepts, doubts))
        self.outcomes += (
            Outcome(Kind.ACCEPTED if accepted else Kind.DOUBT, name, d) for d in doubts
        )
        return accepted

    def _draft(self, task: _Task) -> None:
        try:
            result = self.drafter.draft(task.master, task.source)
            if result in task.tried:
                raise SitegenError("what was made of it has gone from the cache. Build again.")
        except Exception as error:
            self._give_up(task, explain(task.master.name, error))
            return
        if isinstance(result, Job):
            self._waiting[task.master.id] = replace(task, tried=(*task.tried, result)), result
        else:
            self._note_secrets(result.master)
            self._drafted.append((task, result))

    def _decode(self) -> None:
        # Identical files share their results, so all but one of them wait for the next round.
        jobs = {job.subject: job for _, job in reversed(self._waiting.values())}
        owners = {job: key for key, (_, job) in reversed(self._waiting.items())}
        urgent = {job for task, job in self._waiting.values() if task.conceals_more}

        def tick(fraction: float, finished: int) -> None:
            self.progress(Progress(Stage.ANALYSING, fraction, finished, len(jobs)))

        for job, failure in self.decoder.run(list(jobs.values()), tick, urgent, self._warm_up):
            task, _ = self._waiting.pop(owners[job])
            if failure:
                self._give_up(task, failure)
            else:
                self.decoded.add(job.subject)
                self._draft(task)
            self._publish_drafted()
        for key, (task, job) in list(self._waiting.items()):
            if job is not jobs.get(job.subject) and job in owners:
                del self._waiting[key]
                self._draft(replace(task, tried=task.tried[:-1]))
        self._publish_drafted()

    def _warm_up(self) -> None:
        """Do while the workers start what would otherwise delay the first page."""
        from sitegen.site import collection, environment, video_page  # noqa: F401

        environment.compile_templates(self.publisher.settings)

    def _hide_at_once(self) -> None:
        """A picture that is newly hidden must not wait for hours of other videos' decoding."""
        for task, _ in (*self._drafted, *self._waiting.values()):
            sure, known = task.step.sure, task.step.video.known
            if sure.published and [i.corrections for i in sure.items] != [
                i.corrections for i in known.items
            ]:
                try:
                    if isinstance(drafted := self.drafter.draft(sure, None), Drafted):
                        self._publish(drafted, None)
                except (SitegenError, OSError):
                    continue  # Its own turn will meet the same error, and report it.

    def _publish_drafted(self) -> None:
        while self._drafted and not any(task.conceals_more for task, _ in self._waiting.values()):
            task, drafted = self._drafted.pop(0)
            try:
                passed = drafted if task.held else self._gate(drafted)
                if passed is None:
                    self._draft(_Task(task.step, held=True))
                    continue
                before = {
                    i.id
                    for i in self.publisher.ledger.masters.get(task.master.id, Master()).published
                }
                self._publish(passed, task.source)
            except Exception as error:
                self._give_up(task, explain(task.master.name, error))
                continue
            self.outcomes += self._removed(passed.master, before)
            if not task.held:
                self.outcomes += outcomes_of(
                    passed.master, task.step.video, self._rewritten, self.decoded, self.drafter
                )

    def _gate(self, drafted: Drafted) -> Drafted | None:
        """The master as it may be published, or None if a doubt stands."""
        master, library = drafted.master, self.drafter.library
        if master.published:
            library.guard(self._secrets)
            library.compare(master.content)
        shown = {
            i.id: list(exposed(master, i, self._secrets, library.footage)) for i in master.published
        }
        doubts = [
            describe_exposure(secret, master, self._secrets[secret.content][secret])
            for secrets in shown.values()
            for secret in secrets
        ]
        if not self._accepted(master.name, dict.fromkeys((*drafted.doubts, *doubts))):
            self._note_secrets(self.publisher.ledger.masters.get(master.id, Master()))
            return None
        if not doubts:
            return drafted
        spans = {item.span for item in master.published}
        items = tuple(
            i
            for i in master.items
            if i.status is not Status.WITHHELD or i.address or i.span not in spans
        )
        items = tuple(
            replace(i, status=Status.LEFT_OUT)
            if i.status is Status.WITHHELD and i.span in spans
            else i
            for i in items
        )
        master = replace(master, items=items)
        freed = {s for each in shown.values() for s in each if s in master.secrets} - {
            *secrets_of(master)
        }
        items = tuple(
            replace(i, allowed=(*i.allowed, *(s for s in shown.get(i.id, ()) if s not in freed)))
            for i in items
        )
        secrets = tuple(secret for secret in master.secrets if secret not in freed)
        return replace(drafted, master=replace(master, items=items, secrets=secrets))

    def _note_secrets(self, master: Master) -> None:
        for secret in master.secrets:
            self._secrets[secret.content].setdefault(secret, master)

    def _publish(self, drafted: Drafted, source: Source | None) -> None:
        self._rewritten.update(drafted.drafts)
        if self.request.dry_run:
            self._record(drafted.master)
        else:
            self.publisher.publish(drafted, source.found.path if source else None)

    def _record(self, master: Master) -> None:
        (self.publisher.ledger.save if self.request.dry_run else self.publisher.record)(master)

    def _removed(self, master: Master, before: Iterable[str]) -> Iterator[Outcome]:
        for item in (each for each in master.items if each.id in before and not each.published):
            why = "the catalogue says no." if item.status is Status.WITHHELD else ""
            yield Outcome(Kind.REMOVED, item_name(master, item), why)
            folder = self.publisher.site / item.address
            if folder.exists() and not self.request.dry_run:
                yield Outcome(
                    Kind.WARNING,
                    text=f"{folder}: its video is gone, but files that sitegen did not write are "
                    "still there. Delete the folder if they should go too.",
                )

    def _give_up(self, task: _Task, failure: str) -> None:
        if task.master.published:
            self._fail(task.master, failure, quietly=task.held)
        else:
            self.outcomes.append(Outcome(Kind.WARNING, task.master.name, failure))
        if not task.held:
            self._draft(_Task(task.step, held=True))

    def _fail(self, master: Master, failure: str, quietly: bool = False) -> None:
        known = self.publisher.ledger.masters.get(master.id, Master())
        if quietly and any(o.kind is Kind.FAILED and o.video == master.name for o in self.outcomes):
            return
        still = " Its earlier page is still in the site." * any(
            m.files for m in known.made.values() if known.published
        )
        self.outcomes.append(Outcome(Kind.FAILED, master.name, failure + still))

    @contextmanager
    def _reporting(self, master: Master) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.outcomes.append(Outcome(Kind.FAILED, master.name, explain(master.name, error)))
