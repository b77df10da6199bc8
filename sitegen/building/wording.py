"""What the report says of a master."""

from collections.abc import Container, Iterator
from dataclasses import replace

from sitegen.building.report import Kind, Outcome
from sitegen.building.survey import Survey
from sitegen.project.options import REMEMBERED, Options
from sitegen.sources.pairing import Video
from sitegen.store.findings import THE_END
from sitegen.store.records import Extent, Item, Made, Master, Secret, Status
from sitegen.timecode import format_time


def item_name(master: Master, item: Item) -> str:
    return (
        master.name if item.whole else f"{master.name} ({_times(item.span.start, item.span.end)})"
    )


def describe_exposure(secret: Secret, master: Master, owner: Master) -> str:
    own = secret in master.secrets
    whose = "it" if own else repr(owner.name)
    times = _times(secret.start, secret.end)
    if secret.extent is Extent.PICTURE:
        what = f"the picture at {format_time(secret.start)}, which was hidden in {whose}"
        remedy = "Hide it by a row of corrections"
    elif secret.extent is Extent.PASSAGE:
        what = f"the passage {times}, which was withheld from {whose}"
        remedy = "Withhold it by a row of corrections"
    else:
        whole = secret.start == 0 and secret.end >= THE_END
        what = f"footage that was withheld{'' if whole else f' ({times})'}"
        what += "" if own else f" as {whose}"
        remedy = "Say yes in its own row" if own else "Set publish to no"
    return f"it would show {what}. {remedy}, or give --accept."


def as_accepted(doubt: Outcome) -> Outcome:
    """Without its last sentence, if that is the advice which has now been taken."""
    facts, _, advice = doubt.text.rpartition(". ")
    text = f"{facts}." if facts and "--accept" in advice else doubt.text
    return replace(doubt, kind=Kind.ACCEPTED, text=text)


def describe_dropped_options(last: Options, survey: Survey) -> Iterator[Outcome]:
    """A project remembers nothing, so an option that was given once is easily lost."""
    request, defaults = survey.request, Options()
    dropped = [
        f"--{name.replace('_', '-')}".replace("--columns", "--column")
        for name in REMEMBERED
        if name not in request.stated and getattr(last, name) != getattr(defaults, name)
    ]
    if request.project and dropped:
        yield Outcome(
            Kind.WARNING,
            text=f"the last build had {', '.join(dropped)}, and this one does not. "
            f"To keep an option, write it in {request.project}.",
        )


def describe_removal(master: Master, item: Item, survey: Survey) -> Iterator[Outcome]:
    why = "the catalogue says no." if item.status is Status.WITHHELD else ""
    yield Outcome(Kind.REMOVED, item_name(master, item), why)
    if (folder := survey.options.output / item.address).exists() and not survey.request.dry_run:
        yield Outcome(
            Kind.WARNING,
            text=f"{folder}: its video is gone, but files that sitegen did not write are still "
            "there. Delete the folder if they should go too.",
        )


def describe_result(
    master: Master, video: Video, rewritten: Container[str], decoded: bool, survey: Survey
) -> Iterator[Outcome]:
    """What became of each item of a master that passed the gate, and its warnings."""
    before = {item.id: item.status for item in video.known.items}
    for item in master.items:
        name, was = item_name(master, item), before.get(item.id, Status.LEFT_OUT)
        if not item.published:
            if video.source and was is not Status.PUBLISHED and (item.entry or len(before) < 2):
                says = "says no" if item.status is Status.WITHHELD else "does not say yes"
                yield Outcome(Kind.LEFT_OUT, name, f"the catalogue {says} to it.")
            continue
        kind = {Status.LEFT_OUT: Kind.ADDED, Status.WITHHELD: Kind.RELEASED}.get(was)
        made = master.made.get(item.id, Made())
        kind = kind or (Kind.CHANGED if item.id in rewritten else Kind.UNCHANGED)
        why = _changes(item, made, video) if kind is Kind.CHANGED else f"at {item.address}/"
        page = survey.options.output / item.address / "index.html" if video.source else None
        yield Outcome(kind, name, why, page, decoded)
        if video.source or kind is not Kind.UNCHANGED:
            yield from (Outcome(Kind.WARNING, name, line) for line in made.warnings)
    if video.source and master.published:
        unused = survey.subtitles[video.source.found.path].unused
        yield from (Outcome(Kind.WARNING, text=line) for line in unused)


def _changes(item: Item, made: Made, video: Video) -> str:
    old = next(each for each in video.known.items if each.id == item.id)
    was = video.known.made.get(item.id, Made())
    changes = {
        "master": video.changed,
        "details": (old.entry and old.entry.details) != (item.entry and item.entry.details),
        "corrections": old.corrections != item.corrections,
        "subtitles": was.subtitles != made.subtitles,
        "analysis": was.analysis != made.analysis and not video.changed,
        "copy": was.copy != made.copy and not video.changed,
        "recognition": was.unrecognised or made.unrecognised,
    }
    return f"new {', '.join(name for name, changed in changes.items() if changed) or 'page'}."


def _times(start: float, end: float) -> str:
    return f"{format_time(start)} to {'the end' if end >= THE_END else format_time(end)}"
