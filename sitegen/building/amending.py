"""What the corrections make of one master's items: the rows of each, and its withheld passages."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from sitegen.building.gate import guarded
from sitegen.building.items import Duration
from sitegen.building.rows import page_names
from sitegen.building.sheets import Sheets
from sitegen.building.steps import Step
from sitegen.curation.corrections import CONCEALING, Action, Correction, withheld_by
from sitegen.curation.matching import name_key
from sitegen.curation.passages import joined, shifted
from sitegen.curation.times import may_be_rewritten
from sitegen.errors import SitegenError
from sitegen.store.records import Item, Master, Status
from sitegen.summary import Passage

HOSTED = (
    "it is hosted elsewhere, so no passage or programme can be cut from it. "
    "Let the site hold its copy, or set publish to no."
)


def amend(
    step: Step, rows: Sequence[Correction], disputes: list[str], sheets: Sheets, duration: Duration
) -> Step:
    step = replace(step, doubts=(*step.doubts, *disputes), disputed=step.disputed or bool(disputes))
    if not step.disputed:
        step = replace(step, sure=_concealing(step, rows, duration))
    try:
        step = _with_corrections(step, rows, sheets, duration)
    except SitegenError as error:
        return replace(step, failure=step.failure or str(error))
    if not (step.sure.items or step.disputed):  # It has no page yet, but its secrets are kept.
        step = replace(step, sure=replace(step.sure, secrets=step.wanted.secrets))
    hosted = any(i.hosted_at and (i.cut.withheld or not i.whole) for i in step.wanted.published)
    return replace(step, failure=step.failure or (HOSTED if hosted else ""))


def _with_corrections(
    step: Step, rows: Sequence[Correction], sheets: Sheets, duration: Duration
) -> Step:
    video, doubts, items = step.video, list(step.doubts), []
    meant = [{i.id for i in meant_by(row, step.wanted.items, video.known.items)} for row in rows]
    before = {item.id: item for item in video.known.items}
    for item in step.wanted.items:
        own = [row for row, keys in zip(rows, meant, strict=True) if item.id in keys]
        unread = [r for r in item.corrections if r.sheet not in sheets.read and r not in own]
        if sheets.cleared:
            unread = []
        # Each disk may have sheets of its own, so only a video that is named needs them given.
        needs_sheets = video.source is not None and item.published
        kept = [r for r in unread if r.sheet in sheets.away or not needs_sheets]
        doubts += (
            f"its corrections in {row.sheet} would be dropped, as that sheet is not read. "
            "Give it as --corrections too, or give --accept."
            for row in unread
            if row not in kept and (row.sheet.exists() or not own)
        )
        # No row may be left for what was cut from an adopted page, and its copy cannot regain it.
        lasting = before[item.id].cut.withheld if item.inherited and not video.source else ()
        items.append(_with_rows(item, [*own, *kept], duration, lasting))
    wanted = guarded(replace(step.wanted, items=tuple(items)))
    return replace(step, wanted=wanted, doubts=tuple(dict.fromkeys(doubts)))


def meant_by(row: Correction, items: Sequence[Item], known: Sequence[Item] = ()) -> Sequence[Item]:
    """The items of one master that a row is about. `known` are its items in the ledger."""
    if len(items) == 1:
        return items
    if named := [item for item in items if name_key(row.file) in page_names(item)]:
        return named
    # A row that names the file stays with the page that it was written for.
    had_it = {(item.id, item.cut.start) for item in known if row in item.corrections}
    if kept := [item for item in items if (item.id, item.cut.start) in had_it]:
        return kept
    published = [item for item in items if item.published]
    if len(published) > 1:
        raise SitegenError(
            f"{row.where}: {row.file!r} has several pages, each with its own times. Name one by "
            f"its identifier or its address: {', '.join(item.address for item in published)}."
        )
    return published or items[:1]


def _with_rows(
    item: Item, rows: Sequence[Correction], duration: Duration, lasting: Sequence[Passage]
) -> Item:
    start, end = item.span.start, item.span.end
    cutting = [row for row in rows if row.action is Action.WITHHOLD]
    unsure = any(may_be_rewritten([row.time, row.end]) for row in cutting if row.time and row.end)
    passages = shifted(
        withheld_by(cutting, (min(end, duration()) if unsure else end) - start), start
    )
    withheld = joined([*lasting, *(Passage(each.start, min(each.end, end)) for each in passages)])
    return replace(item, corrections=tuple(rows), cut=replace(item.cut, withheld=withheld))


def _concealing(step: Step, rows: Sequence[Correction], duration: Duration) -> Master:
    """The sure master with all that is newly hidden or withheld, which waits for no other row."""
    items = {item.id: item for item in step.sure.items}
    if not items:
        return step.sure
    for row in (each for each in rows if each.action in CONCEALING):
        with suppress(SitegenError):  # The wanted master meets the same error, and reports it.
            for new in meant_by(row, step.wanted.items, step.video.known.items):
                old = items.get(new.id)
                if old and old.cut.start == new.cut.start and row not in old.corrections:
                    cut = _with_rows(old, [row], duration, old.cut.withheld).cut
                    items[old.id] = replace(old, cut=cut, corrections=(*old.corrections, row))
    for refused in (item for item in step.wanted.items if item.status is Status.WITHHELD):
        for old in (item for item in list(items.values()) if item.published):
            start, end = (
                max(old.span.start, refused.span.start),
                min(old.span.end, refused.span.end),
            )
            if start < end:  # Until the tape can be split, the programme is cut like a passage.
                cut = replace(old.cut, withheld=joined([*old.cut.withheld, Passage(start, end)]))
                items[old.id] = replace(old, cut=cut)
        items.setdefault(refused.id, refused)
    return guarded(replace(step.sure, items=tuple(items.values())))
