"""What the corrections make of one master's items: the rows of each, and its withheld passages."""

from collections.abc import Sequence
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
from sitegen.store.records import Item, Master
from sitegen.summary import Passage

HOSTED = (
    "it is hosted elsewhere, so no passage or programme can be cut from it. "
    "Let the site hold its copy, or set publish to no."
)


def amend(
    step: Step, rows: Sequence[Correction], disputes: list[str], sheets: Sheets, duration: Duration
) -> Step:
    video, doubts, items = step.video, [*step.doubts, *disputes], []
    meant = [{item.id for item in meant_by(row, step.wanted.items)} for row in rows]
    before = {item.id: item for item in video.known.items}
    for item in step.wanted.items:
        own = [row for row, keys in zip(rows, meant, strict=True) if item.id in keys]
        # Each disk may have sheets of its own, so only a video that is named needs them given.
        unread = [r for r in item.corrections if r.sheet not in sheets.read and r not in own]
        needs_sheets = video.source is not None and item.published
        kept = [r for r in unread if r.sheet in sheets.away or not needs_sheets]
        if sheets.cleared:
            unread = kept = []
        doubts += (
            f"its corrections in {row.sheet} would be dropped, as that sheet is not read. "
            "Give it as --corrections too, or give --accept."
            for row in unread
            if row not in kept
        )
        # No row may be left for what was cut from an adopted page, and its copy cannot regain it.
        lasting = before[item.id].cut.withheld if item.inherited and not video.source else ()
        items.append(_with_rows(item, [*own, *kept], duration, lasting))
    wanted, sure = guarded(replace(step.wanted, items=tuple(items))), step.sure
    if not (disputes or video.changed):
        sure = _concealing(sure, wanted, duration)
    hosted = any(i.hosted_at and (i.cut.withheld or not i.whole) for i in wanted.published)
    return Step(video, sure, wanted, (*dict.fromkeys(doubts),), step.failure or HOSTED * hosted)


def meant_by(row: Correction, items: Sequence[Item]) -> Sequence[Item]:
    if named := [item for item in items if name_key(row.file) in page_names(item)]:
        return named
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


def _concealing(sure: Master, wanted: Master, duration: Duration) -> Master:
    """`sure` with the new rows that hide or withhold, which need not wait for any doubt."""
    if not sure.items:  # It has no page yet, but what is withheld from it is remembered.
        return replace(sure, secrets=wanted.secrets)
    wants, items = {item.id: item for item in wanted.items}, []
    for item in sure.items:
        new = wants.get(item.id, item)
        rows = [r for r in new.corrections if r.action in CONCEALING and r not in item.corrections]
        if rows and new.cut.start == item.cut.start:
            item = _with_rows(item, [*item.corrections, *rows], duration, item.cut.withheld)
        items.append(item)
    return guarded(replace(sure, items=tuple(items)))
