"""Deciding what the site should hold. Nothing is written here, so bad input changes nothing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import quote

from sitegen.building.addresses import Addresses
from sitegen.building.adoption import with_hides_checked
from sitegen.building.amending import amend
from sitegen.building.gate import guarded
from sitegen.building.items import Rules, decide
from sitegen.building.recipes import subtitles_digest
from sitegen.building.rows import label_holders, place_corrections, place_entries
from sitegen.building.steps import Plan, Step
from sitegen.building.survey import Survey
from sitegen.curation.catalogue import Entry
from sitegen.errors import SitegenError
from sitegen.sources.claiming import with_real_content
from sitegen.sources.finding import holds_videos
from sitegen.sources.pairing import Video, pair
from sitegen.store.findings import THE_END
from sitegen.store.records import Item, Master, Status
from sitegen.summary import VIDEO_FILE, Details


class _Unstudied(Exception):
    """The answer depends on a file that has not been decoded."""


def make_plan(survey: Survey) -> Plan:
    options, sheets, ledger = survey.options, survey.sheets, survey.ledger
    sources = [each for each in survey.sources if each.found.path not in survey.unreadable]
    videos = pair(sources, ledger.masters.values(), survey.library.same, options.catalogue)
    entries = place_entries(sheets.catalogue.entries if sheets.catalogue else (), videos)
    needs_yes = ledger.state.decided and not options.publish_all
    continues = any(video.known.items and video.known.id in entries.rows for video in videos)
    rules = Rules(
        sheets.catalogue, needs_yes, continues, bool(options.sources), label_holders(videos)
    )
    former_names = {v.known.path: v.known for v in videos if v.known.items and v.source}
    addresses = Addresses(ledger)
    superseded = {each.path: each.reason for each in survey.passed_over} | {
        part: f"it is now part of {each.found.name}"
        for each in sources
        for part in each.found.parts[1:]
    }
    steps = {}
    for video in videos:
        known, key = video.known, video.known.id
        disputes = entries.disputes[key] or _taken_name(video, former_names, survey)
        step = Step(video, known, known, tuple(disputes), disputed=bool(disputes) or video.changed)
        step = _attempt(step, _catalogued, entries.rows.get(key, []), rules, addresses, survey)
        if known.published and not video.source and known.path not in survey.unreadable:
            step = _unnamed(step, superseded, survey)
        steps[key] = step
    items = {key: step.wanted.items for key, step in steps.items()}
    rows = place_corrections(sheets.corrections, videos, items)
    for key, step in steps.items():
        duration = partial(_duration, step.video, survey)
        step = _attempt(step, amend, rows.rows[key], rows.disputes[key], sheets, duration)
        steps[key] = _attempt(step, with_hides_checked, ledger)
    return Plan(
        tuple(steps.values()),
        (*_other_project(survey), *sheets.doubts, *entries.doubts, *rows.doubts),
        (*sheets.warnings, *entries.warnings, *rows.warnings),
    )


def _other_project(survey: Survey) -> list[str]:
    project, last = survey.request.project, survey.ledger.state.project
    if not (project and last not in ("", project.name) and project.with_name(last).exists()):
        return []
    return [f"{project}: its site is that of {last}. Give it an output of its own, or --accept."]


def _attempt(step: Step, stage: Callable[..., Step], *arguments: object) -> Step:
    """A fault in one master's rows stops no other."""
    try:
        return step if step.unstudied else stage(step, *arguments)
    except _Unstudied:
        return replace(step, unstudied=True)
    except SitegenError as error:
        return replace(step, failure=step.failure or str(error))


def _taken_name(video: Video, former: Mapping[Path | None, Master], survey: Survey) -> list[str]:
    """With another video's name, a published one may also get its title or its subtitles."""
    known, path = video.known, video.now.path
    if not (
        path and known.published and former.get(path, known) is not known and path != known.path
    ):
        return []
    subtitles = subtitles_digest(survey.subtitles[path], survey.options)
    if subtitles not in ("", *(made.subtitles for made in known.made.values())):
        gain = "its subtitles"
    elif not all(item.entry for item in known.published):
        gain = "its title"
    else:
        return []
    return [f"it has another video's name, and would get {gain}. Check them, and give --accept."]


def _catalogued(
    step: Step, entries: Sequence[Entry], rules: Rules, addresses: Addresses, survey: Survey
) -> Step:
    video, sure = step.video, step.video.known
    if video.same_footage is None:
        raise _Unstudied
    wanted, doubts = decide(video, entries, rules, partial(_duration, video, survey))
    wanted, unsure = with_real_content(wanted, video, survey.ledger, survey.library.footage)
    items = tuple(_placed(item, wanted, video, addresses, survey) for item in wanted.items)
    wanted = guarded(replace(wanted, items=items))
    if not video.same_footage:
        pages = " and ".join(f"{item.address}/" for item in sure.published)
        unsure.append(
            f"the file now holds other footage, which would replace the video at {pages}. "
            "To keep both, give it another name or a catalogue of its own; or give --accept."
        )
    elif not step.doubts:
        withheld = [item for item in items if item.status is Status.WITHHELD]
        sure = _withdrawing(sure, withheld) if wanted.published or doubts else wanted
    return replace(step, sure=sure, wanted=wanted, doubts=(*step.doubts, *unsure, *doubts))


def _placed(item: Item, master: Master, video: Video, addresses: Addresses, survey: Survey) -> Item:
    """The item with its address, and that of its video if that is hosted elsewhere."""
    if not item.published:
        return item
    source, prefix = video.source, survey.options.video_url
    hosted_at = f"{prefix.rstrip('/')}/{quote(master.name)}" if prefix else ""
    if source is None:  # It can gain no copy, and must not lose one that it has.
        hosted_at = item.hosted_at and (hosted_at or item.hosted_at)
    elif source.summarised and item.whole:  # What the caller put in the summary has the last word.
        given = source.summarised.summary
        hosted_at = hosted_at if given.video == VIDEO_FILE else given.video
        if given.details != Details():
            item = replace(
                item, entry=replace(item.entry or Entry(master.name), details=given.details)
            )
    return replace(
        item,
        address=item.address or addresses.new(master, item, source),
        hosted_at=(item.entry and item.entry.video_url) or hosted_at,
    )


def _unnamed(step: Step, superseded: Mapping[Path, str], survey: Survey) -> Step:
    """A published master that this build does not name stays, with two exceptions."""
    path = step.sure.path
    gone = _withdrawing(
        step.sure, [replace(i, status=Status.LEFT_OUT) for i in step.sure.published]
    )
    if path and path in superseded:
        doubt = f"{superseded[path]}, so its own page would be removed. Give --accept."
    elif not survey.options.prune:
        return step
    elif survey.incomplete and path and path.exists():
        doubt = (
            "--prune would remove it, but a source is missing or empty, as if it were misspelt. "
            "Mend that, or give --accept."
        )
    elif path and holds_videos(path.parent, survey.options.output):
        return Step(step.video, gone, gone)
    else:
        doubt = (
            f"--prune would remove it, but {path.parent if path else 'its folder'} is empty or "
            "missing, as if its disk were not mounted. Mount that, or give --accept."
        )
    return replace(step, wanted=gone, doubts=(*step.doubts, doubt))


def _withdrawing(master: Master, going: Sequence[Item]) -> Master:
    """The master with those items' new status and rows, and all else as it was."""
    gone = {item.id: item for item in going}
    items = (
        replace(item, status=new.status, entry=new.entry) if (new := gone.get(item.id)) else item
        for item in master.items
    )
    return guarded(replace(master, items=tuple(items)))


def _duration(video: Video, survey: Survey) -> float:
    if footage := survey.library.find(video.now.content):
        return footage.duration
    if video.source:
        raise _Unstudied
    return max(survey.ledger.durations(video.known), default=THE_END)
