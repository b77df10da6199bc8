"""What the catalogue makes of one master: its items, and whether each is published."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace

from sitegen.building.gate import secrets_of
from sitegen.curation.catalogue import Catalogue, Entry, Label, Publish
from sitegen.curation.matching import name_key
from sitegen.curation.times import Moment, may_be_rewritten, read_moment
from sitegen.errors import SitegenError
from sitegen.sources.pairing import Video
from sitegen.store.findings import THE_END
from sitegen.store.records import Extent, Item, Master, Status
from sitegen.summary import Details
from sitegen.video.cuts import Cut

Duration = Callable[[], float]
"""Asked for only where it is needed, since finding it may take a decoding."""


@dataclass(frozen=True)
class Rules:
    """What holds for every master of a build."""

    catalogue: Catalogue | None
    needs_yes: bool
    """Whether a new video that has no row is in doubt."""
    continues: bool
    """Whether the catalogue has rows for known videos. If not, it is a new disk's."""
    names_videos: bool
    telling: Container[Label]
    """The titles and identifiers that are one item's alone."""


def decide(
    video: Video, entries: Sequence[Entry], rules: Rules, duration: Duration
) -> tuple[Master, list[str]]:
    """The master as its rows would have it, and the doubts about that."""
    master, doubts, items = video.now, [], []
    if not (video.source or master.published):  # Nothing can be published, so only a no counts.
        entries = [entry for entry in entries if entry.publish is Publish.NO]
    rows = _with_cuts(entries, duration)
    inherited = master.items[0].inherited if len(master.items) == len(rows) == 1 else None
    if inherited and not (video.source or inherited.fingerprint):
        # An adopted page may be the programme that its row describes, whose start is unknown.
        [(entry, cut)] = rows
        if cut.end is None or abs(cut.end - cut.start - duration()) < 1:
            rows = [(entry, master.items[0].cut)]
    pairs = _pair(master.items, rows, rules.telling)
    for place, (entry, cut) in enumerate(rows):
        old = pairs.get(place) or Item()
        status = {Publish.NO: Status.WITHHELD, Publish.EMPTY: old.status}.get(entry.publish)
        item = replace(old, status=status or Status.PUBLISHED, entry=entry, cut=cut)
        if entry.publish is Publish.EMPTY and old.published:
            item = replace(item, status=Status.LEFT_OUT)
            doubts.append(
                f"{entry.where} no longer says yes to it, so its page would be removed. "
                "Write yes or no there, or give --accept."
            )
        elif entry.publish is Publish.EMPTY and old.status is Status.WITHHELD:
            item = old
        elif entry.publish is Publish.NO_COLUMN and old.status is Status.LEFT_OUT:
            doubts += [_UNDECIDED] if rules.needs_yes and rules.continues else []
        doubts += _slips(old, item) if place in pairs else ()
        items.append(item)
    for old in (item for item in master.items if item not in pairs.values()):
        item, doubt = _without_row(old, video, rules, has_rows=bool(rows))
        # Its passages are for the corrections to say, as the master's times may have changed.
        items.append(replace(item, cut=replace(item.cut, withheld=())))
        doubts += doubt
    if video.source and not rows and all(item.status is Status.LEFT_OUT for item in items):
        if rules.catalogue and rules.catalogue.decides:
            items = items or [Item()]
        else:
            first = replace(items[0], cut=Cut(), entry=None) if items else Item()
            items[:1] = [replace(first, status=Status.PUBLISHED)]
            doubts += [_UNDECIDED] if rules.needs_yes else []
    return _with_releases(replace(master, items=tuple(items)), video.known, entries), doubts


_UNDECIDED = (
    "a catalogue has decided what this site publishes, but none says yes to this video. "
    "Give one that does, or --publish-all if none decides any more, or --accept."
)


def _slips(old: Item, new: Item) -> Iterator[str]:
    """What a row does to its own item that the curator is unlikely to have meant."""
    was, entry = old.entry, new.entry
    if not (was and entry and old.status is not Status.LEFT_OUT):
        return
    if min(old.span.end, new.span.end) <= max(old.span.start, new.span.start):
        yield (
            f"{entry.where} would pass to another part of the tape altogether. "
            "Check its start and end, or give --accept."
        )
    if old.published and new.published and was.details.title and not entry.details.title:
        yield (
            f"{entry.where} has no title, so {old.address}/ would go by its file's name. "
            "Give it one, or give --accept."
        )


def _without_row(old: Item, video: Video, rules: Rules, has_rows: bool) -> tuple[Item, list[str]]:
    """Each disk may have its own catalogue, so a row is missed only where it was to be expected."""
    catalogue = rules.catalogue
    if not (catalogue and old.published):
        return old, []
    sheet = old.entry.sheet if old.entry and old.entry.sheet.name else None
    expected = video.source or has_rows or (rules.continues and sheet == catalogue.sheet.path)
    if not (expected or (sheet is None and old.inherited is None and not rules.names_videos)):
        return old, []
    if catalogue.decides or has_rows or not old.whole:
        item, outcome = replace(old, status=Status.LEFT_OUT), "be removed"
    elif old.entry and old.entry.details != Details() and (sheet or old.inherited):
        item, outcome = replace(old, entry=None), "lose its title and details"
    else:
        return old, []
    return item, [
        f"it has no row in {catalogue.sheet.path}, so its page at {old.address}/ would {outcome}. "
        "Give it a row, or its own catalogue, or --accept."
    ]


def _with_releases(master: Master, known: Master, entries: Sequence[Entry]) -> Master:
    """Let go of the withheld footage that the master's own rows now say yes to."""
    has_start, has_end = (
        any(getattr(i.cut, edge) for i in known.items) for edge in ("start", "end")
    )

    def says_yes(entry: Entry | None) -> bool:
        """A sheet that has lost the column which cut the tape says nothing about the rest."""
        if entry is None or entry not in entries or entry.publish is not Publish.YES:
            return False
        return not ((has_start and entry.start is None) or (has_end and entry.end is None))

    if not (master.published and all(says_yes(item.entry) for item in master.published)):
        return master
    # Whatever is still withheld of the present content is worked out again from the items.
    all_free = not any(secret.extent is Extent.VIDEO for secret in secrets_of(master))
    secrets = (
        secret
        for secret in master.secrets
        if secret.extent is not Extent.VIDEO or not (all_free or secret.content == master.content)
    )
    return replace(master, secrets=tuple(secrets))


def _with_cuts(entries: Sequence[Entry], duration: Duration) -> list[tuple[Entry, Cut]]:
    zero = Moment(0, whole=True)
    times = [
        [read_moment(cell, entry.where) if cell else zero for cell in (entry.start, entry.end)]
        for entry in entries
    ]
    moments = [moment for pair in times for moment in pair]
    # As typed, the times would all lie in the tape's first sixtieth, so only its end can tell.
    rewritten = may_be_rewritten(moments) and max(m.seconds for m in moments) > 2 * duration()
    rows: dict[Cut, Entry] = {}
    for entry, pair in zip(entries, times, strict=True):
        start, end = (float(moment.seconds) / (60 if rewritten else 1) for moment in pair)
        if entry.end and end <= start:
            raise SitegenError(
                f"{entry.where}: the programme ends before it starts. Mend its times."
            )
        earlier = rows.setdefault(Cut(start, end or None), entry)
        if replace(entry, file=earlier.file) != earlier:
            raise SitegenError(
                f"{entry.where}: the video has a different row on line {earlier.line}. "
                "Keep one of the two, or give each a start and an end."
            )
    return [(entry, cut) for cut, entry in rows.items()]


def _pair(
    items: Sequence[Item], rows: Sequence[tuple[Entry, Cut]], telling: Container[Label]
) -> dict[int, Item]:
    """The item that each row continues, by the row's place. The likest are paired first."""
    likeness = {
        (place, item.id): score
        for place, (entry, cut) in enumerate(rows)
        for item in items
        if (score := _likeness(item, entry, cut, telling))
    }
    free, pairs = {item.id: item for item in items}, {}
    for place, key in sorted(likeness, key=likeness.__getitem__, reverse=True):
        if place not in pairs and key in free:
            pairs[place] = free.pop(key)
    return pairs


def _likeness(item: Item, entry: Entry, cut: Cut, telling: Container[Label]) -> tuple[float, ...]:
    """Empty if the row cannot be the item's own."""
    old = item.entry or entry
    same_label = bool(item.entry) and any(label in telling for label in entry.labels & old.labels)
    same_times = (item.cut.start, item.cut.end) == (cut.start, cut.end)
    shared = min(item.span.end, cut.end or THE_END) - max(item.span.start, cut.start)
    withheld, says_no = item.status is Status.WITHHELD, entry.publish is Publish.NO
    if withheld and not says_no:
        same_file = name_key(entry.file) == name_key(old.file)
        own = (same_label and shared > 0) or (same_file and (same_times or item.whole))
    else:
        own = same_label or shared > 0
    in_force = item.status is not Status.LEFT_OUT
    return (same_label, same_times, in_force, withheld == says_no, shared) if own else ()
