"""The gate: whether an item would show anything that was withheld. It reads and writes nothing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from sitegen.curation.passages import between
from sitegen.store.findings import THE_END, Footage, Overlap
from sitegen.store.records import Extent, Item, Master, Secret, Status
from sitegen.summary import Passage

EXCERPT_SECONDS, EXCERPT_SHARE = 60, 0.4
"""Less than both of a withheld video, in another, is taken for a logo or a title sequence."""
ALIGNMENT_SECONDS = 0.3
"""How far out an overlap's offset may be."""
SAME_LENGTH, INSTANT = 0.02, 0.002


def secrets_of(master: Master) -> list[Secret]:
    """What a master's items keep out of the site, apart from their hidden pictures."""
    withheld = [item.span for item in master.items if item.status is Status.WITHHELD]
    published = [item.span for item in master.published]
    uncovered = between([*published, *withheld], 0, THE_END) if published else []
    cuts = (passage for item in master.items for passage in item.cut.withheld)
    passages = (left for each in cuts for left in between(withheld, each.start, each.end))
    return [
        *(Secret(Extent.VIDEO, master.content, p.start, p.end) for p in (*withheld, *uncovered)),
        *(Secret(Extent.PASSAGE, master.content, p.start, p.end) for p in passages),
    ]


def guarded(master: Master) -> Master:
    """The master with its present secrets added to its former ones."""
    return replace(master, secrets=tuple(dict.fromkeys((*master.secrets, *secrets_of(master)))))


def exposed(
    master: Master,
    item: Item,
    secrets: Mapping[str, Iterable[Secret]],
    footage: Mapping[str, Footage],
) -> list[Secret]:
    """The secrets, which are listed by their content, that the item would show."""
    ours = footage.get(master.content) or Footage(THE_END, THE_END)
    shown = between(item.cut.withheld, item.span.start, min(item.span.end, ours.duration))
    hidden = master.made[item.id].hidden if item.id in master.made else ()
    overlaps = {master.content: [Overlap(master.content, 0, ours.duration, 0, ours.duration)]}
    for overlap in ours.overlaps:
        overlaps.setdefault(overlap.other, []).append(overlap)

    def shows(secret: Secret) -> bool:
        shared, theirs = overlaps[secret.content], footage.get(secret.content, ours)
        if secret.extent is Extent.PICTURE:
            times = (
                t for each in shared if each.start <= (t := secret.start - each.offset) < each.end
            )
            return any(_holds(shown, time) and not _holds(hidden, time) for time in times)
        if secret.extent is Extent.PASSAGE or secret in master.secrets:
            # A file of the very same length is trusted to have the very same times.
            slack = 0 if abs(theirs.duration - ours.duration) < SAME_LENGTH else ALIGNMENT_SECONDS
            return _seconds_shown(secret, shown, shared, slack, telling=False) > INSTANT
        lengths = (min(secret.end, theirs.duration) - secret.start, theirs.seconds, ours.seconds)
        shorter = min(*lengths, sum(each.end - each.start for each in shown))
        excerpt = min(EXCERPT_SECONDS, EXCERPT_SHARE * shorter)
        return _seconds_shown(secret, shown, shared, 0, telling=True) > max(excerpt, INSTANT)

    candidates = (secret for content in overlaps for secret in secrets.get(content, ()))
    return [secret for secret in candidates if secret not in item.allowed and shows(secret)]


def letting_through(master: Master, shown: Mapping[str, Sequence[Secret]]) -> Master:
    """The master once the curator has accepted that its items show these secrets.

    Its own are secrets no more. Another's still are, everywhere else.
    """
    if not any(shown.values()):
        return master
    spans = {item.span for item in master.published}
    items = [
        replace(item, status=Status.LEFT_OUT) if not item.published and item.span in spans else item
        for item in master.items
    ]
    standing = secrets_of(replace(master, items=tuple(items)))
    freed = {each for secrets in shown.values() for each in secrets if each not in standing}
    freed.intersection_update(master.secrets)
    for place, item in enumerate(items):
        allowed = (secret for secret in shown.get(item.id, ()) if secret not in freed)
        items[place] = replace(item, allowed=(*item.allowed, *allowed))
    secrets = (secret for secret in master.secrets if secret not in freed)
    return replace(master, items=tuple(items), secrets=tuple(secrets))


def _holds(stretches: Iterable[Passage], time: float) -> bool:
    return any(each.start <= time < each.end for each in stretches)


def _seconds_shown(
    secret: Secret, shown: Sequence[Passage], shared: Iterable[Overlap], slack: float, telling: bool
) -> float:
    total = 0.0
    for overlap in shared:
        margin = 0 if overlap.exact else slack
        start = max(overlap.start, secret.start - overlap.offset - margin)
        end = min(overlap.end, secret.end - overlap.offset + margin)
        seconds = sum(max(0, min(end, each.end) - max(start, each.start)) for each in shown)
        total += seconds * (overlap.seconds / (overlap.end - overlap.start) if telling else 1)
    return total
