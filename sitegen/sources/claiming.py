"""Finding the masters of adopted pages, which the ledger knows only from the site's files."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sitegen.curation.catalogue import Entry, Publish
from sitegen.curation.matching import VideoNames, name_key
from sitegen.curation.passages import shifted
from sitegen.curation.text import slug
from sitegen.curation.times import read_moment
from sitegen.sources.finding import as_name
from sitegen.sources.identifying import Source
from sitegen.sources.pairing import Video
from sitegen.store.adopting import STAND_IN, old_fingerprint
from sitegen.store.digests import digest
from sitegen.store.files import new_id
from sitegen.store.findings import Footage
from sitegen.store.ledger import Ledger
from sitegen.store.records import Item, Master, Status
from sitegen.video.cuts import Cut


def claim(ledger: Ledger, sources: Sequence[Source], entries: Sequence[Entry]) -> None:
    """Give each adopted page the content of its master if that is sure, or else its name."""
    pages = [each for each in ledger.masters.values() if each.content.startswith(STAND_IN)]
    if not pages:
        return
    known = {master.content for master in ledger.masters.values()}
    new = {str(each.found.path): each for each in sources if each.content not in known}
    names = VideoNames(
        (key, each.found.name, as_name(each.found.path)) for key, each in new.items()
    )
    roots = {digest(each.found.root): each.found.root for each in sources}
    by_fingerprint, rows = defaultdict(list), defaultdict(list)
    inherited = (page.items[0].inherited for page in pages)
    if ledger.state.retired or any(each and each.fingerprint for each in inherited):
        for source in (each for each in new.values() if len(each.found.parts) == 1):
            by_fingerprint[old_fingerprint(source.found.path)].append(source)
    for entry in entries:
        rows[entry.details.title].append(entry)
    _withhold_withdrawn(ledger, entries, by_fingerprint)
    programmes = defaultdict(list)
    for page in pages:
        item = page.items[0]
        if page.path and not (item.inherited and item.inherited.fingerprint):
            continue  # An earlier build found its file.
        if item.inherited and item.inherited.fingerprint:
            root = roots.get(item.inherited.root)
            page = replace(page, path=root / page.name if root else page.path)
            if alike := by_fingerprint[item.inherited.fingerprint]:
                source = max(alike, key=lambda each: each.found.name == page.name)
                alike.remove(source)
                page = replace(_moved(page, source.content), path=source.found.path)
            ledger.save(page)
            continue
        title = item.entry.details.title if item.entry else ""
        own = rows[title] if title else []
        if len(found := names.find(own[0].file if len(own) == 1 else page.name)) == 1:
            start = read_moment(own[0].start, own[0].where).seconds if own and own[0].start else 0
            programmes[found[0]].append(_moved(page, page.content, start - item.cut.start))
    for key, (first, *others) in programmes.items():
        for other in others:
            first = replace(
                first,
                items=first.items + other.items,
                secrets=first.secrets + _moved(other, first.content).secrets,
                made=first.made | other.made,
            )
        ledger.save(replace(first, name=new[key].found.name, path=new[key].found.path))
        for other in others:
            ledger.forget(other)


def _withhold_withdrawn(
    ledger: Ledger, entries: Sequence[Entry], by_fingerprint: Mapping[str, Sequence[Source]]
) -> None:
    """Release 0.1.0 kept a digest of each master that it withdrew, under the address it had."""
    retired = ledger.state.retired
    for entry in (each for each in entries if retired and each.publish is Publish.NO):
        address = slug(os.path.splitext(name_key(entry.file))[0])  # noqa: PTH122
        if (owner := retired.get(digest(address))) is None:
            continue
        for fingerprint, sources in by_fingerprint.items():
            if sources and digest(address, fingerprint) == owner:
                item, found = Item(status=Status.WITHHELD, entry=entry), sources[0].found
                ledger.save(
                    Master(new_id(), found.name, found.path, "", sources[0].content, (item,))
                )


def with_real_content(
    master: Master, video: Video, ledger: Ledger, footage: Mapping[str, Footage]
) -> tuple[Master, list[str]]:
    """Carry an adopted page's secrets over to the master that has just been found for it."""
    old = video.known
    if not (video.changed and old.content.startswith(STAND_IN)):
        return master, []
    secrets = (
        replace(s, content=master.content) if s.content == old.content else s
        for s in master.secrets
    )
    duration = footage[master.content].duration if master.content in footage else 0
    trimmed = all(abs(each - duration) > 0.1 for each in ledger.durations(old))
    doubt = (
        "its master is not as long as its page, so what is hidden or withheld may now lie "
        "elsewhere. Check the times in its corrections, and give --accept."
    )
    whole = all(item.whole for item in master.items)
    unsure = trimmed and whole and master.published and old.secrets
    return replace(master, secrets=tuple(secrets)), [doubt] if unsure else []


def _moved(page: Master, content: str, seconds: float = 0) -> Master:
    """The page as a part of that content, starting so much later in it."""
    secrets = (
        replace(each, content=content, start=each.start + seconds, end=each.end + seconds)
        for each in page.secrets
    )

    def moved(cut: Cut) -> Cut:
        return Cut(cut.start + seconds, cut.end, shifted(cut.withheld, seconds))

    return replace(
        page,
        content=content,
        secrets=tuple(secrets),
        items=tuple(replace(item, cut=moved(item.cut)) for item in page.items),
        made={key: replace(made, cut=moved(made.cut)) for key, made in page.made.items()},
    )
