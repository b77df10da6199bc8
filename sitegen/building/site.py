"""A whole build: find the masters, read the sheets, make a plan and carry it out."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from sitegen.building.drafting import Drafter, look_digest
from sitegen.building.footage import FootageLibrary
from sitegen.building.planning import Plan, Planner
from sitegen.building.publishing import Publisher
from sitegen.building.report import Kind, OnProgress, Outcome, Progress, Report, Stage, counting
from sitegen.building.running import Run
from sitegen.building.sheets import read_sheets
from sitegen.errors import SitegenError
from sitegen.project.options import Options, check_options, check_outside
from sitegen.project.request import Request, to_remember
from sitegen.sources.claiming import claim
from sitegen.sources.finding import find_videos
from sitegen.sources.identifying import Source, Summarised, identify, unreadable
from sitegen.sources.pairing import pair
from sitegen.store.adopting import adopt_site
from sitegen.store.cache import Cache, copy_key, method_digest
from sitegen.store.digests import digest
from sitegen.store.files import refuse_to_overwrite
from sitegen.store.ledger import Ledger, locked, open_ledger
from sitegen.subtitles.finding import find_subtitles
from sitegen.workers.decoding import Decoder
from sitegen.workers.job import Job
from sitegen.workers.local import Runner, usable_cores


def build_site(
    request: Request,
    runner: Runner,
    progress: OnProgress,
    summarised: Mapping[Path, Summarised] | None = None,
) -> Report:
    """Until the ledger's `begin`, nothing is written, so a wrong call leaves no trace."""
    site = request.stated["output"]
    with locked(site, lambda: progress(Progress(Stage.WAITING))):
        ledger = open_ledger(site, request.project)
        if ledger.adopts:
            adopt_site(ledger)
        options = request.options(ledger.state.options)
        cache, look = Cache.at(options.cache), look_digest(options.settings.site)
        _check(options, request, ledger, cache, look)
        sheets = read_sheets(options, request)
        sources, outcomes, unusable = _find_sources(options, ledger, summarised or {}, progress)
        claim(ledger, sources, sheets.catalogue.entries if sheets.catalogue else ())
        library = FootageLibrary(ledger, cache, method_digest(options.settings.analysis))
        planner = Planner(request, options, sheets, ledger, library)

        def make_plan() -> Plan:
            usable = [source for source in sources if source.found.path not in unusable]
            videos = pair(usable, ledger.masters.values(), library.same, options.catalogue)
            return planner.plan(videos, unusable)

        plan = make_plan()
        decides = bool(sheets.catalogue and sheets.catalogue.decides)
        ledger.state = replace(
            ledger.state,
            options=to_remember(options),
            look=look,
            decided=ledger.state.decided or decides,
        )
        if not request.dry_run:
            ledger.begin(request.project)
        subtitles = find_subtitles(source.found.path for source in sources)
        # A cluster shares its own cores out, one to each of Dask's threads.
        cores = 1 if options.scheduler else options.jobs or usable_cores()
        run = Run(
            request,
            Drafter(options, ledger, cache, library, look, subtitles, request.dry_run),
            Publisher(site, options.settings.site, ledger, cache),
            Decoder(runner, cores, options.timeout, cache, site),
            progress,
            outcomes,
        )
        try:
            run.withdraw(plan)
            while any(step.unstudied for step in plan.steps):
                run.publish_collection()
                unusable |= _study(plan, run, options)
                run.withdraw(plan := make_plan())
            run.carry_out(plan)
            return _report(run.outcomes, ledger, request.dry_run)
        finally:
            ledger.end()


def _check(options: Options, request: Request, ledger: Ledger, cache: Cache, look: str) -> None:
    site, collection = options.output, ledger.state.collection
    check_options(options)
    private = (options.catalogue, *options.corrections, request.project, ledger.folder)
    check_outside(site, *options.sources, *private, cache.folder)
    refuse_to_overwrite(site, ["index.html"], {*collection.files, *collection.former})
    if look != ledger.state.look:
        from sitegen.site.environment import check_site_settings

        check_site_settings(options.settings.site)


def _find_sources(
    options: Options, ledger: Ledger, summarised: Mapping[Path, Summarised], progress: OnProgress
) -> tuple[list[Source], list[Outcome], set[Path]]:
    """The masters that are named, what there is to report, and the files that cannot be read."""
    masters = ledger.masters.values()
    trees = {
        m.path.parents[m.name.count("/")]
        for m in masters
        if m.path and "/" in m.name and m.path.as_posix().count("/") > m.name.count("/")
    }
    search = find_videos(options.sources, options.output, trees)
    outcomes = [
        Outcome(Kind.FAILED, text=str(unreadable(*each))) for each in search.unreadable.items()
    ]
    outcomes += (
        Outcome(Kind.WARNING, text=f"{each.path} is passed over: {each.reason}.")
        for each in search.passed_over
    )
    empty = [
        f"{folder}: no videos were found here. Check that its disk is mounted, "
        "or name files with unusual suffixes one by one."
        for folder in search.empty_folders
    ]
    is_new = not (ledger.state.collection.files or ledger.state.collection.former)
    if is_new and not any(os.path.lexists(found.path) for found in search.videos):
        missing = search.videos[0].path if search.videos else options.output / "index.html"
        raise SitegenError(
            empty[0] if empty else f"{missing} does not exist. Name a video, or a folder of videos."
        )
    outcomes += (Outcome(Kind.WARNING, text=line) for line in empty)
    contents = {master.stamp: master.content for master in masters}
    sources, unusable = [], set()
    with ThreadPoolExecutor(2) as threads:  # More would make a disk seek.
        try:
            readings = [(f, threads.submit(identify, f, contents)) for f in search.videos]
            for found, reading in counting(readings, Stage.CHECKING, progress):
                try:
                    sources.append(replace(reading.result(), summarised=summarised.get(found.path)))
                except SitegenError as error:
                    outcomes.append(Outcome(Kind.FAILED, found.name, str(error)))
                    unusable.add(found.path)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
    return sources, outcomes, unusable


def _study(plan: Plan, run: Run, options: Options) -> set[Path]:
    """Look at the files that the plan cannot decide on. Returns those that cannot be decoded."""
    library, cache, settings = run.drafter.library, run.drafter.cache, options.settings
    jobs: dict[str, tuple[Job, Source]] = {}
    for step in plan.steps:
        known, source = step.video.known, step.video.source
        if not (step.unstudied and source):
            continue
        if step.video.changed and (copy := library.stand_in(known)):
            folder = cache.analysis(library.analysis_key(known.content))
            jobs[known.content] = Job(copy, folder, analyse=True, settings=settings), source
        if library.find(source.content) is None:
            # It will most likely need the copies that it had, and one decoding can make them too.
            cuts = [i.cut for i in known.published if not (i.hosted_at or run.request.dry_run)]
            copies = {cache.new_copy(copy_key(source.content, c, settings.copy)): c for c in cuts}
            folder = cache.analysis(library.analysis_key(source.content))
            job = Job(
                source.found.path, folder, True, (), tuple(copies.items()), settings, source.size
            )
            jobs[source.content] = job, source

    def tick(fraction: float, finished: int) -> None:
        run.progress(Progress(Stage.ANALYSING, fraction, finished, len(jobs)))

    contents = {job: content for content, (job, _) in jobs.items()}
    failed = set()
    for job, failure in run.decoder.run(list(contents), tick):
        source = jobs[contents[job]][1]
        run.decoded.add(job.subject)
        if failure or library.find(contents[job]) is None:
            run.outcomes.append(
                Outcome(Kind.FAILED, source.found.name, failure or "it cannot be analysed.")
            )
            failed.add(source.found.path)
    return failed


def _report(outcomes: Sequence[Outcome], ledger: Ledger, dry_run: bool) -> Report:
    outcomes = sorted(dict.fromkeys(outcomes), key=lambda outcome: outcome.video)
    marks = {
        each: digest(each.line.encode(errors="replace"))
        for each in outcomes
        if each.kind is Kind.WARNING
    }
    seen = set(ledger.state.warnings)
    ledger.state = replace(ledger.state, warnings=tuple(marks.values()))
    marked = (
        replace(each, repeated=True) if marks.get(each) in seen else each for each in outcomes
    )
    return Report(ledger.state.site / "index.html", tuple(marked), dry_run)
