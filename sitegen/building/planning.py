"""Deciding what the site should hold. Nothing is written here, so bad input changes nothing."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from sitegen.building.addresses import Addresses
from sitegen.building.footage import FootageLibrary
from sitegen.building.gate import secrets_of
from sitegen.building.items import Duration, Rules, decide
from sitegen.building.rows import page_names, place_corrections, place_entries
from sitegen.building.sheets import Sheets
from sitegen.curation.catalogue import Entry
from sitegen.curation.corrections import CONCEALING, Action, Correction
from sitegen.curation.matching import name_key
from sitegen.curation.passages import shifted, withheld_by
from sitegen.curation.times import may_be_rewritten
from sitegen.errors import SitegenError
from sitegen.project.options import Options
from sitegen.project.request import Request
from sitegen.sources.claiming import with_real_content
from sitegen.sources.finding import holds_videos
from sitegen.sources.pairing import Video
from sitegen.store.ledger import Ledger
from sitegen.store.records import THE_END, Item, Master, Secret, Status
from sitegen.summary import VIDEO_FILE, Details, Passage


@dataclass(frozen=True)
class Step:
    """What is to become of one master."""

    video: Video
    sure: Master
    """As it was, less whatever is surely withdrawn."""
    wanted: Master
    doubts: tuple[str, ...] = ()
    failure: str = ""
    unstudied: bool = False
    """Whether nothing can be said until its file has been looked at."""


@dataclass(frozen=True)
class Plan:
    steps: tuple[Step, ...]
    doubts: tuple[str, ...]
    """About the sheets. While one stands, nothing new is published."""
    warnings: tuple[str, ...]


class _Unstudied(Exception):
    pass


@dataclass(frozen=True)
class Planner:
    request: Request
    options: Options
    sheets: Sheets
    ledger: Ledger
    library: FootageLibrary

    def plan(self, videos: Sequence[Video], unreadable: Collection[Path]) -> Plan:
        catalogue = self.sheets.catalogue
        entries = place_entries(catalogue.entries if catalogue else (), videos)
        needs_yes = self.ledger.state.decided and not self.options.publish_all
        # Rows for new videos alone are another disk's catalogue, not ours with a column lost.
        ours = any(v.known.entries and v.known.id in entries.rows for v in videos)
        rules = Rules(catalogue, needs_yes, needs_yes and ours, bool(self.options.sources))
        addresses = Addresses(self.ledger)
        joined = {p: v.now.name for v in videos if v.source for p in v.source.found.parts[1:]}
        steps = []
        for video in videos:
            key = video.known.id
            step = Step(video, video.known, video.known, tuple(entries.disputes[key]))
            step = self._catalogued(step, entries.rows.get(key, []), rules, addresses)
            if (
                video.source is None
                and video.known.published
                and video.known.path not in unreadable
            ):
                step = self._unnamed(step, joined.get(video.known.path or Path()))
            steps.append(step)
        items = {step.video.known.id: step.wanted.items for step in steps}
        rows = place_corrections(self.sheets.corrections, videos, items)
        return Plan(
            tuple(
                self._corrected(step, rows.rows[step.sure.id], rows.disputes[step.sure.id])
                for step in steps
            ),
            (*self.sheets.doubts, *entries.doubts, *rows.doubts),
            (*self.sheets.warnings, *entries.warnings, *rows.warnings),
        )

    def _catalogued(
        self, step: Step, entries: Sequence[Entry], rules: Rules, addresses: Addresses
    ) -> Step:
        video = step.video
        if video.same_footage is None:
            return replace(step, unstudied=True)
        try:
            wanted, doubts = decide(video, entries, rules, self._duration(video))
        except _Unstudied:
            return replace(step, unstudied=True)
        except SitegenError as error:
            return replace(step, failure=str(error))
        if not video.same_footage:
            pages = " and ".join(f"{item.address}/" for item in video.known.published)
            doubts.insert(
                0,
                f"the file now holds other footage, which would replace the video at {pages}. "
                "To keep both, give it another name or a catalogue of its own; or give --accept.",
            )
        wanted, unsure = with_real_content(wanted, video, self.ledger, self.library.footage)
        items = [self._published(item, wanted, video, addresses) for item in wanted.items]
        wanted, sure = replace(wanted, items=tuple(items)), video.known
        if video.same_footage and not step.doubts:
            withheld = {item.id: item for item in items if item.status is Status.WITHHELD}
            sure = _withdrawn(sure, withheld) if wanted.published or doubts else wanted
        return Step(video, sure, wanted, (*step.doubts, *doubts, *unsure))

    def _published(self, item: Item, master: Master, video: Video, addresses: Addresses) -> Item:
        """The item with its address, and that of its video if that is hosted elsewhere."""
        if not item.published:
            return item
        source, prefix = video.source, self.options.video_url
        given = source.summarised.summary if source and source.summarised and item.whole else None
        if given and given.details != Details():
            entry = replace(item.entry or Entry(master.name), details=given.details)
            item = replace(item, entry=entry)
        hosted_at = f"{prefix.rstrip('/')}/{quote(master.name)}" if prefix else ""
        if source is None:  # It can gain no copy, and must not lose one that it has.
            hosted_at = item.hosted_at and (hosted_at or item.hosted_at)
        if given and given.video != VIDEO_FILE:
            hosted_at = given.video
        return replace(
            item,
            address=item.address or addresses.new(master, item, source),
            hosted_at=(item.entry and item.entry.video_url) or hosted_at,
        )

    def _unnamed(self, step: Step, joined_to: str | None) -> Step:
        path = step.sure.path
        gone = _withdrawn(
            step.sure, {i.id: replace(i, status=Status.LEFT_OUT) for i in step.sure.published}
        )
        if joined_to:
            doubt = (
                f"it is now part of {joined_to}, so its own page would be removed. Give --accept."
            )
        elif not self.options.prune:
            return step
        elif path and holds_videos(path.parent, self.options.output):
            return Step(step.video, gone, gone)
        else:
            doubt = (
                f"--prune would remove it, but {path.parent if path else 'its folder'} is empty or "
                "missing, as if its disk were not mounted. Mount that, or give --accept."
            )
        return replace(step, wanted=gone, doubts=(*step.doubts, doubt))

    def _corrected(self, step: Step, rows: Sequence[Correction], disputes: Sequence[str]) -> Step:
        video, doubts = step.video, [*step.doubts, *disputes]
        if step.unstudied:
            return step
        try:
            by_item = {item.id: list[Correction]() for item in step.wanted.items}
            for row in rows:
                for item in _meant_by(row, step.wanted.items):
                    by_item[item.id].append(row)
            items = []
            for item in step.wanted.items:
                kept, unread = self._from_other_sheets(item, by_item[item.id], video)
                items.append(self._with_rows(item, [*by_item[item.id], *kept], video))
                doubts += unread
            wanted, sure = _guarding(replace(step.wanted, items=tuple(items))), step.sure
            if not (disputes or video.changed):
                sure = self._concealing(sure, wanted, video)
        except _Unstudied:
            return replace(step, unstudied=True)
        except SitegenError as error:
            return replace(step, failure=step.failure or str(error))
        hosted = (i for i in wanted.published if i.hosted_at and (i.cut.withheld or not i.whole))
        failure = step.failure or _HOSTED * any(hosted)
        return Step(video, _guarding(sure), wanted, tuple(dict.fromkeys(doubts)), failure)

    def _from_other_sheets(
        self, item: Item, rows: Sequence[Correction], video: Video
    ) -> tuple[list[Correction], list[str]]:
        """The item's rows in sheets that are not read now: those that stay, and doubts."""
        old = [r for r in item.corrections if r.sheet not in self.sheets.read and r not in rows]
        if "corrections" in self.request.stated and not self.options.corrections:
            return [], []
        named = video.source is not None and item.published
        kept = [row for row in old if row.sheet in self.sheets.away or not named]
        return kept, [
            f"its corrections in {sheet} would be dropped, as that sheet is not read. "
            "Give it as --corrections too, or give --accept."
            for sheet in {row.sheet: None for row in old if row not in kept}
        ]

    def _with_rows(self, item: Item, rows: Sequence[Correction], video: Video) -> Item:
        start, end = item.span.start, item.span.end
        cutting = [row for row in rows if row.action is Action.WITHHOLD]
        if any(may_be_rewritten([r.time, r.end]) for r in cutting if r.time and r.end):
            end = min(end, self._duration(video)())
        passages = shifted(withheld_by(cutting, end - start), start)
        passages = tuple(Passage(each.start, min(each.end, item.span.end)) for each in passages)
        if item.inherited and video.source is None and not passages:
            passages = item.cut.withheld
        return replace(item, corrections=tuple(rows), cut=replace(item.cut, withheld=passages))

    def _concealing(self, sure: Master, wanted: Master, video: Video) -> Master:
        """`sure` with the new rows that hide or withhold, which need not wait for any doubt."""
        wants = {item.id: item for item in wanted.items}
        items = []
        for item in sure.items:
            new = wants.get(item.id, item)
            rows = [
                r for r in new.corrections if r.action in CONCEALING and r not in item.corrections
            ]
            if rows and new.cut.start == item.cut.start:
                item = self._with_rows(item, [*item.corrections, *rows], video)
            items.append(item)
        passages = (each for each in wanted.secrets if each.content == sure.content)
        return _guarding(replace(sure, items=tuple(items)), passages if not sure.items else ())

    def _duration(self, video: Video) -> Duration:
        def duration() -> float:
            if footage := self.library.find(video.now.content):
                return footage.duration
            if video.source:
                raise _Unstudied
            bases = filter(None, (self.ledger.basis(item.id) for item in video.known.items))
            return max((basis.summary.source.duration for basis in bases), default=THE_END)

        return duration


_HOSTED = (
    "it is hosted elsewhere, so no passage or programme can be cut from it. Let the site hold its "
    "copy, or set publish to no."
)


def _withdrawn(master: Master, gone: dict[str, Item]) -> Master:
    items = (
        replace(item, status=gone[item.id].status, entry=gone[item.id].entry)
        if item.id in gone
        else item
        for item in master.items
    )
    return _guarding(replace(master, items=tuple(items))) if gone else master


def _guarding(master: Master, more: Iterable[Secret] = ()) -> Master:
    return replace(
        master, secrets=tuple(dict.fromkeys((*master.secrets, *secrets_of(master), *more)))
    )


def _meant_by(row: Correction, items: Sequence[Item]) -> Sequence[Item]:
    if named := [item for item in items if name_key(row.file) in page_names(item)]:
        return named
    published = [item for item in items if item.published]
    if len(published) > 1:
        raise SitegenError(
            f"{row.where}: {row.file!r} has several pages, each with its own times. Name one by "
            f"its identifier or its address: {', '.join(item.address for item in published)}."
        )
    return published or items[:1]
