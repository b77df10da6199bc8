"""The name of a video's folder in the site."""

from collections.abc import Iterator
from itertools import count
from pathlib import PurePosixPath

from sitegen.curation.text import slug
from sitegen.sources.identifying import Source
from sitegen.store.adopting import old_fingerprint
from sitegen.store.digests import digest
from sitegen.store.ledger import Ledger
from sitegen.store.records import Item, Master


class Addresses:
    """Gives out addresses that are not, and never were, another video's or a user's folder."""

    def __init__(self, ledger: Ledger) -> None:
        site, self._retired = ledger.state.site, ledger.state.retired
        self._ids = {master.name: master.id for master in ledger.masters.values()}
        self._taken = {path.name.lower() for path in site.iterdir()} if site.is_dir() else set()
        self._taken.update(item.address for each in ledger.masters.values() for item in each.items)

    def new(self, master: Master, item: Item, source: Source | None) -> str:
        choices = _choices(master, item, source, self._ids.get(master.name, master.id) != master.id)
        address = next(each for each in choices if self._is_free(each, source))
        self._taken.add(address)
        return address

    def _is_free(self, address: str, source: Source | None) -> bool:
        if address in self._taken:
            return False
        if (owner := self._retired.get(digest(address))) is None:
            return True
        return source is not None and owner == digest(address, old_fingerprint(source.found.path))


def _choices(
    master: Master, item: Item, source: Source | None, has_namesake: bool
) -> Iterator[str]:
    title = item.entry.details.title if item.entry else ""
    path = PurePosixPath(master.name)
    if source and source.found.file_name != source.found.path.name:  # As a DVD's is.
        path = PurePosixPath(source.found.file_name)
    name = title or str(path.with_suffix(""))
    yield slug(name)
    if source and not title and has_namesake:
        yield slug(f"{source.found.root.name}/{name}")
    yield from (f"{slug(name)}-{number}" for number in count(2))
