"""What a worker must do before a master's pages can be drafted and published."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from sitegen.building.drafting import Drafter, Inputs
from sitegen.curation.passages import between, shifted
from sitegen.errors import SitegenError
from sitegen.settings import CopySettings
from sitegen.store.files import intact
from sitegen.store.findings import THE_END
from sitegen.store.records import Status
from sitegen.summary import VIDEO_FILE
from sitegen.video.cuts import Cut
from sitegen.workers.job import Job

NEEDS_MASTER = "{} must come from its master. Mount that and name it, or set publish to no."


def needed_job(drafter: Drafter, stale: Iterable[Inputs], with_copies: bool) -> Job | None:
    survey, source, key = drafter.survey, drafter.source, drafter.analysis_key
    folder = survey.cache.analysis(key)
    idle = job = Job(folder, folder, settings=survey.options.settings)
    if source:
        idle = replace(job, video=source.found.path, size=source.size)
        # What is withheld is looked at too, so as to know it again in another file.
        decided = any(item.status is not Status.LEFT_OUT for item in drafter.master.items)
        job = replace(idle, analyse=decided and not survey.library.find(source.content))
    for inputs in stale:
        item, new = inputs.item, inputs.made
        if inputs.basis is None:
            cached = bool(key) and survey.cache.holds_analysis(key)
            if not (source or cached):
                raise SitegenError(NEEDS_MASTER.format("a summary of its new times"))
            parts = () if item.whole else (Cut(item.cut.start, item.cut.end),)
            job = replace(job, analyse=not cached, parts=job.parts + parts)
        in_site = new.copy == drafter.last_made(item).copy and VIDEO_FILE in new.files
        wanted = with_copies and item.published and not (item.hosted_at or in_site)
        if wanted and not survey.cache.find_copy(new.copy):
            job = _with_copy(drafter, job, survey.cache.new_copy(new.copy), item.cut)
    return None if job == idle else job


def _with_copy(drafter: Drafter, job: Job, target: Path, cut: Cut) -> Job:
    """With the master away, a published copy that has all that is wanted is cut instead."""
    if drafter.source:
        return replace(job, copies=(*job.copies, (target, cut)))
    options, wanted = drafter.survey.options, between(cut.withheld, cut.start, cut.end or THE_END)
    for other in drafter.known.published:
        made, folder = drafter.last_made(other), options.output / other.address
        has = between(made.cut.withheld, made.cut.start, made.cut.end or THE_END)
        lacks = any(between(has, each.start, each.end) for each in wanted)
        if lacks or VIDEO_FILE not in intact(folder, made.files):
            continue
        if job.copies and job.video != folder / VIDEO_FILE:
            return job  # It will have its turn.
        start = made.cut.start
        own = Cut(cut.start - start, cut.end and cut.end - start, shifted(cut.withheld, -start))
        as_large = CopySettings(max_lines=1080, crf=options.crf)
        return replace(
            job,
            video=folder / VIDEO_FILE,
            copies=(*job.copies, (target, own)),
            settings=replace(job.settings, copy=as_large),
        )
    raise SitegenError(NEEDS_MASTER.format("its copy"))
