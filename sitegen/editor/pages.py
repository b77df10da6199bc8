"""The editor's pages: one for each video or programme, and one for a whole tape of programmes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from sitegen.building.reviewing import Review
from sitegen.building.rows import page_names
from sitegen.building.steps import Step
from sitegen.curation.catalogue import Entry
from sitegen.curation.matching import name_key
from sitegen.store.digests import digest
from sitegen.store.records import Item, Status
from sitegen.summary import Details

LEFTOVER = "rest-of-tape-"
"""Starts the identifier of a row that only keeps corrections for what is in no programme yet."""


@dataclass(frozen=True, eq=False)
class Page:
    step: Step
    item: Item
    row: Entry | None
    """Its row, if that is in the catalogue that is read now."""
    file: str
    """A name for its master that fits no other."""
    name: str = ""
    """What its corrections can call it, whatever becomes of its title. It may have none."""
    is_tape: bool = False
    """Whether it is the whole of a master that is published only as programmes."""

    @property
    def tape_key(self) -> str:
        return digest(self.file.encode(errors="replace"))[:12]

    @property
    def key(self) -> str:
        """Its part of the editor's addresses. An item's id lasts only once it has been built."""
        cut = self.item.cut
        return self.tape_key if self.item.whole else f"{self.tape_key}-{cut.start}-{cut.end}"

    @property
    def is_leftover(self) -> bool:
        return self.details.identifier.startswith(LEFTOVER) and not self.item.published

    @property
    def details(self) -> Details:
        entry = self.row or self.item.entry
        return entry.details if entry else Details()

    @property
    def title(self) -> str:
        return self.details.title or (
            "In no programme yet" if self.is_leftover else self.step.wanted.name
        )

    @property
    def live(self) -> Item | None:
        """The item as the site has it now."""
        return next((i for i in self.step.video.known.published if i.id == self.item.id), None)


def pages_of(review: Review) -> dict[str, Page]:
    return {page.key: page for page in _pages(review)}


def _pages(review: Review) -> Iterator[Page]:
    steps, entries = review.plan.steps, review.entries_by_master()
    files = Counter(name_key(step.wanted.name) for step in steps)
    names = Counter(name for s in steps for i in s.wanted.items for name in page_names(i))
    for step in steps:
        master = step.wanted
        file = master.name if files[name_key(master.name)] == 1 else str(master.path or master.name)
        rows = {_times(entry): entry for entry in entries.get(master.id, ())}
        # The ledger also remembers items whose rows have gone.
        items = [i for i in master.items if i.published or (i.entry and _times(i.entry) in rows)]
        in_force = [item for item in items if item.status is not Status.LEFT_OUT]
        items = list({(i.cut.start, i.cut.end): i for i in (*items, *in_force)}.values())
        items = items or [item for item in master.items if item.whole][:1] or [Item(master.id)]
        if not any(item.whole for item in items):
            yield Page(step, Item(master.id), None, file, is_tape=True)
        built = {item.address for item in step.video.known.items}
        for item in sorted(items, key=lambda item: item.cut.start):
            identifier = item.entry.details.identifier if item.entry else ""
            lasting = (identifier, item.address * (item.address in built))
            name = next((each for each in lasting if each and names[name_key(each)] == 1), "")
            row = rows.get(_times(item.entry))
            yield Page(step, item, row, file, file if item.whole and len(items) == 1 else name)


def _times(entry: Entry | None) -> tuple[str, str]:
    return (entry.start or "", entry.end or "") if entry else ("", "")
