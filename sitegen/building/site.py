"""A whole build: survey what there is, make a plan and carry it out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from sitegen.building.planning import make_plan
from sitegen.building.report import Kind, OnProgress, Outcome, Progress, Report, Stage
from sitegen.building.running import Run
from sitegen.building.steps import Plan
from sitegen.building.survey import Survey, take_survey
from sitegen.building.wording import describe_dropped_options
from sitegen.project.request import Request, to_remember
from sitegen.sources.identifying import Source, Summarised
from sitegen.store.cache import copy_key
from sitegen.store.digests import digest
from sitegen.store.ledger import Ledger, locked
from sitegen.workers.dispatching import Dispatcher
from sitegen.workers.job import Job
from sitegen.workers.local import Runner, usable_cores


def build_site(
    request: Request,
    runner: Runner,
    progress: OnProgress,
    summarised: Mapping[Path, Summarised] | None = None,
) -> Report:
    site = request.stated["output"]
    with locked(site, lambda: progress(Progress(Stage.WAITING))):
        survey = take_survey(request, progress, summarised)
        options, ledger, catalogue = survey.options, survey.ledger, survey.sheets.catalogue
        plan = make_plan(survey)
        dropped = list(describe_dropped_options(ledger.state.options, survey))
        decides = bool(catalogue and catalogue.decides)
        ledger.state = replace(
            ledger.state,
            # The word that no column decides does not outlive a catalogue in which one does.
            options=to_remember(replace(options, publish_all=options.publish_all and not decides)),
            design=survey.design,
            decided=ledger.state.decided or decides,
        )
        # A cluster shares its own cores out, one to each of Dask's threads.
        cores = 1 if options.scheduler else options.jobs or usable_cores()
        run = Run(survey, Dispatcher(runner, cores, options.timeout, survey.cache, site), progress)
        run.outcomes += dropped
        if not request.dry_run:
            ledger.begin()
        try:
            run.withdraw(plan)
            while any(step.unstudied for step in plan.steps):
                run.publish_collection()
                survey = replace(survey, unreadable=survey.unreadable | _study(plan, run, survey))
                run.withdraw(plan := make_plan(survey))
            run.carry_out(plan)
            if request.project and all(map(request.accepts, plan.doubts)):
                ledger.state = replace(ledger.state, project=request.project.name)
            return Report(site / "index.html", _with_repeats(run.outcomes, ledger), request.dry_run)
        finally:
            ledger.end()


def _study(plan: Plan, run: Run, survey: Survey) -> set[Path]:
    """Look at the files that the plan cannot decide on. Returns those that cannot be decoded."""
    library, cache, settings = survey.library, survey.cache, survey.options.settings
    jobs: dict[str, tuple[Job, str, Source]] = {}

    def add(job: Job, content: str, source: Source) -> None:
        folder = cache.analysis(library.analysis_key(content))
        jobs[folder.name] = replace(job, analysis=folder, settings=settings), content, source

    for step in plan.steps:
        known, source = step.video.known, step.video.source
        if not (step.unstudied and source):
            continue
        if step.video.changed and (copy := library.stand_in(known)):
            add(Job(copy, analyse=True), known.content, source)
        if library.find(source.content) is None:
            # It will most likely need the copies that it had, and one decoding can make them too.
            cuts = (i.cut for i in known.published if not (i.hosted_at or survey.request.dry_run))
            keys = {copy_key(source.content, cut, settings.copy): cut for cut in cuts}
            copies = tuple((cache.new_copy(key), cut) for key, cut in keys.items())
            job = Job(source.found.path, analyse=True, copies=copies, size=source.size)
            add(job, source.content, source)
    failed = set()
    for job, failure in run.decode([job for job, *_ in jobs.values()]):
        _, content, source = jobs[job.subject]
        if failure or library.find(content) is None:
            text = failure or "its analysis has gone from the cache. Build again."
            run.outcomes.append(Outcome(Kind.FAILED, source.found.name, text))
            failed.add(source.found.path)
    return failed


def _with_repeats(outcomes: Sequence[Outcome], ledger: Ledger) -> tuple[Outcome, ...]:
    """Mark the warnings that the last build gave too, and remember these for the next."""
    outcomes = sorted(dict.fromkeys(outcomes), key=lambda outcome: outcome.video)
    warnings = (each for each in outcomes if each.kind is Kind.WARNING)
    marks = {each: digest(each.line.encode(errors="replace")) for each in warnings}
    seen = set(ledger.state.warnings)
    ledger.state = replace(ledger.state, warnings=tuple(marks.values()))
    return tuple(replace(each, repeated=marks.get(each) in seen) for each in outcomes)
