"""The gate: whether an item would show anything that was withheld. It reads and writes nothing."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from sitegen.curation.passages import between
from sitegen.store.records import THE_END, Extent, Footage, Item, Master, Overlap, Secret, Status
from sitegen.summary import Passage

EXCERPT_SECONDS, EXCERPT_SHARE = 60, 0.4
"""Less than both of a withheld video, in another, is taken for a logo or a title sequence."""
ALIGNMENT_SECONDS = 0.3
"""How far out an overlap's offset may be."""
INSTANT = 0.002


def secrets_of(master: Master) -> list[Secret]:
    """What a master's items keep out of the site, apart from their hidden pictures."""
    withheld = [item.span for item in master.items if item.status is Status.WITHHELD]
    published = [item.span for item in master.published]
    uncovered = between([*published, *withheld], 0, THE_END) if published else []
    passages = (passage for item in master.items for passage in item.cut.withheld)
    return [
        *(Secret(Extent.VIDEO, master.content, p.start, p.end) for p in (*withheld, *uncovered)),
        *(Secret(Extent.PASSAGE, master.content, p.start, p.end) for p in passages),
    ]


def exposed(
    master: Master,
    item: Item,
    secrets: Mapping[str, Iterable[Secret]],
    footage: Mapping[str, Footage],
) -> Iterator[Secret]:
    """The secrets, which are listed by their content, that the item would show."""
    own = footage.get(master.content) or Footage(THE_END, THE_END)
    shown = between(item.cut.withheld, item.span.start, min(item.span.end, own.duration))
    hidden = master.made[item.id].hidden if item.id in master.made else ()
    overlaps = {master.content: [Overlap(master.content, 0, own.duration, 0, own.duration)]}
    for overlap in own.overlaps:
        overlaps.setdefault(overlap.other, []).append(overlap)
    for content, shared in overlaps.items():
        theirs = footage.get(content, own)
        # Only a file of the very same length is trusted to have the very same times.
        slack = 0 if abs(theirs.duration - own.duration) < 0.02 else ALIGNMENT_SECONDS
        for secret in secrets.get(content, ()):
            if secret in item.allowed:
                continue
            if secret.extent is Extent.PICTURE:
                moments = [(secret.start - each.offset, each) for each in shared]
                shows = any(
                    each.start <= time < each.end
                    and _holds(shown, time)
                    and not _holds(hidden, time)
                    for time, each in moments
                )
            elif secret.extent is Extent.PASSAGE or secret in master.secrets:
                shows = _seconds_shown(secret, shown, shared, slack, telling=False) > INSTANT
            else:
                length = min(secret.end, theirs.duration) - secret.start
                shorter = min(
                    length, theirs.seconds, own.seconds, sum(p.end - p.start for p in shown)
                )
                excerpt = min(EXCERPT_SECONDS, EXCERPT_SHARE * shorter)
                shows = _seconds_shown(secret, shown, shared, 0, telling=True) > max(
                    excerpt, INSTANT
                )
            if shows:
                yield secret


def _holds(stretches: Iterable[Passage], time: float) -> bool:
    return any(each.start <= time < each.end for each in stretches)


def _seconds_shown(
    secret: Secret, shown: Sequence[Passage], shared: Iterable[Overlap], slack: float, telling: bool
) -> float:
    total = 0.0
    for overlap in shared:
        start = max(overlap.start, secret.start - overlap.offset - slack)
        end = min(overlap.end, secret.end - overlap.offset + slack)
        seconds = sum(max(0, min(end, each.end) - max(start, each.start)) for each in shown)
        total += seconds * (overlap.seconds / (overlap.end - overlap.start) if telling else 1)
    return total
