"""Which video each row of a sheet is about.

A row names a file, but what it says is about footage. So the ledger remembers each video's rows,
and a name that has passed from one video to another is disputed rather than followed.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from sitegen.curation.catalogue import Entry, Label, Publish
from sitegen.curation.corrections import CONCEALING, Correction
from sitegen.curation.matching import VideoNames, name_key
from sitegen.curation.text import slug
from sitegen.errors import SitegenError
from sitegen.sources.finding import as_name
from sitegen.sources.pairing import Video
from sitegen.store.records import Item

Row = TypeVar("Row", Entry, Correction)
DAY_COUNT = re.compile(r"[0-9]{5}")
UNUSED_ROWS_LISTED = 10


@dataclass
class Placed(Generic[Row]):
    """Rows and disputes by master. The `doubts` are those of rows that found none."""

    rows: defaultdict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))
    disputes: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    doubts: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class _Finder(Generic[Row]):
    def __init__(
        self, videos: Sequence[Video], former: Mapping[str, Sequence[Row]], parts: int | None
    ) -> None:
        """`former` has each master's rows until now. A row may name any of so many `parts`."""
        self.videos: dict[str, Video] = {video.known.id: video for video in videos}
        self.former: Mapping[str, Sequence[Row]] = former
        self.names: VideoNames = VideoNames(
            (video.known.id, name, path) for video in videos for name, path in _names(video, parts)
        )
        self.owners: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for key, rows in former.items():
            for row in rows:
                self.owners[name_key(row.file)][key] = None

    def find(self, row: Row, holders: Container[str] = ()) -> tuple[str | None, list[str]]:
        """The row's master, and any others that its name meant before.

        `holders` are the masters that had its title or identifier.
        """
        found = self.names.find(row.file)
        owners = [
            key
            for key in self.owners.get(name_key(row.file), ())
            if self.videos[key].source
            or not found
            or any(old.sheet == row.sheet for old in self.former[key])
            or key in holders
        ]
        named = [key for key in found if self.videos[key].source]
        if len(named) == 1 and owners and not any(self.videos[key].source for key in owners):
            # The row's own video is on another disk, and this one has a sheet of its own.
            unchanged = any(row in self.former[key] for key in owners)
            if unchanged or self.former[named[0]]:
                named = []
        choices = named or owners or found
        if len(choices) > 1:
            one, other = (self.videos[key].now for key in choices[:2])
            raise SitegenError(
                f"{row.where}: {row.file!r} could be {str(one.path or one.name)!r} or "
                f"{str(other.path or other.name)!r}. Write the path that you mean."
            )
        if not choices:
            return None, []
        return choices[0], [] if choices[0] in owners else owners

    def unmatched(self, row: Row) -> str:
        alike = [repr(self.videos[key].now.name) for key in self.names.near(row.file)[:3]]
        advice = f"Did you mean {' or '.join(alike)}?" if alike else "Check its name."
        return f"{row.where}: no video is named {row.file!r}. {advice}"

    def dispute(self, placed: Placed[Row], row: Row, key: str, owner: str) -> None:
        name, other = self.videos[key].now.name, self.videos[owner].now
        now = (
            f"the video that is now {other.name!r}"
            if self.videos[owner].source
            else "another video"
        )
        text = (
            f"{row.where} was about {now}, and would pass to {name!r}. "
            "Mend the sheet or the files' names, or give --accept."
        )
        for each in (key, owner):  # One row is enough to show what has happened.
            placed.disputes[each] = placed.disputes[each] or [text]


def label_holders(videos: Iterable[Video]) -> dict[Label, str]:
    """The master of each title and identifier that only one remembered row bears."""
    holders = defaultdict(list)
    for master in (video.known for video in videos):
        for label in (each for item in master.items if item.entry for each in item.entry.labels):
            holders[label].append(master.id)
    return {label: keys[0] for label, keys in holders.items() if len(keys) == 1}


def place_entries(entries: Sequence[Entry], videos: Sequence[Video]) -> Placed[Entry]:
    # A video that was left out has a claim to its name only while it is here.
    former = {
        video.known.id: [item.entry for item in video.known.items if item.entry]
        if video.source
        else video.known.entries
        for video in videos
    }
    finder, holder_of = _Finder(videos, former, None), label_holders(videos)
    placed: Placed[Entry] = Placed()
    passed, moved, unused = [], [], []
    kept: set[Label] = set()
    for entry in entries:
        holders = {label: holder_of[label] for label in entry.labels if label in holder_of}
        key, owners = finder.find(entry, holders.values())
        # An adopted page may have nothing but its title to go by.
        adopted = (
            k for k in holders.values() if finder.videos[k].known.name == entry.details.title
        )
        key = key or next(adopted, None)
        kept.update(label for label, holder in holders.items() if holder == key)
        moved += [(entry, key, label) for label, holder in holders.items() if holder != key]
        if key is None:
            unused.append(entry)
            continue
        placed.rows[key].append(entry)
        passed += [(entry, key, owner) for owner in owners if key not in holders.values()]
        if DAY_COUNT.fullmatch(entry.details.date):
            placed.warnings.append(
                f"{entry.where}: the date {entry.details.date} looks like a spreadsheet's count "
                "of days. Format the cell as a date."
            )
    # Where the former owner of a name has a row with its own title, the sheet has followed it.
    followed = {holder_of[label] for label in kept}
    for entry, key, owner in passed:
        pages = finder.videos[key].known.published or finder.videos[owner].known.published
        if owner not in followed and (pages or entry.publish is not Publish.NO):
            finder.dispute(placed, entry, key, owner)
    for entry, key, label in moved:
        if label not in kept and former[holder_of[label]]:
            _note_moved_label(finder, placed, finder.videos[holder_of[label]], entry, key)
    _note_unused(finder, placed, unused)
    return placed


def _note_moved_label(
    finder: _Finder[Entry], placed: Placed[Entry], video: Video, entry: Entry, key: str | None
) -> None:
    """A title that leaves its video for another row may mean that a column was sorted by itself."""
    known, rows = video.known, placed.rows.get(video.known.id, [])
    if key:
        if video.source or rows or any(old.sheet == entry.sheet for old in known.entries):
            finder.dispute(placed, entry, key, known.id)
    elif entry.publish is Publish.NO and not known.published:
        placed.disputes[known.id] += (
            f"{entry.where} says no to its title, and {row.where} would publish it under another. "
            "Mend the sheet, or give --accept."
            for row in rows
            if row.publish in (Publish.YES, Publish.NO_COLUMN)
        )
    elif entry.publish is Publish.NO and not rows:
        placed.doubts.append(f"{finder.unmatched(entry)} Until then nothing is withdrawn.")


def _note_unused(finder: _Finder[Entry], placed: Placed[Entry], unused: Sequence[Entry]) -> None:
    for number, entry in enumerate(unused):
        near = finder.names.near(entry.file)
        meant = any(key not in placed.rows and finder.videos[key].known.published for key in near)
        if entry.publish is Publish.NO and (meant or not (placed.rows or number)):
            placed.doubts.append(f"{finder.unmatched(entry)} Until then nothing is withdrawn.")
        elif number < UNUSED_ROWS_LISTED or near:
            placed.warnings.append(finder.unmatched(entry))
    if len(unused) > UNUSED_ROWS_LISTED:
        placed.warnings.append(f"{unused[0].sheet}: {len(unused)} rows in all name no video here.")


def page_names(item: Item) -> set[str]:
    """What a correction may call an item, apart from its file."""
    details = item.entry.details if item.entry else None
    # One sheet may serve two sites, and a video withheld from this one has no address in it.
    address = item.address or (slug(details.title) if details and details.title else "")
    return {name_key(address), name_key(details.identifier if details else "")} - {""}


def place_corrections(
    rows: Iterable[Correction], videos: Sequence[Video], items: Mapping[str, Sequence[Item]]
) -> Placed[Correction]:
    former = {v.known.id: [r for item in v.known.items for r in item.corrections] for v in videos}
    finder = _Finder(videos, former, parts=1)  # A later part's times are not the page's.
    pages = defaultdict(list)
    for key in sorted(items, key=lambda key: not any(item.published for item in items[key])):
        for name in {name for item in items[key] for name in page_names(item)}:
            pages[name].append(key)
    listed = {name_key(video.known.name): video.known.id for video in videos}
    listed |= {name_key(e.file): video.known.id for video in videos for e in video.known.entries}
    placed: Placed[Correction] = Placed()
    for row in rows:
        name = name_key(row.file)
        if name in pages and not finder.names.find(row.file):
            # Where videos share an identifier, hiding too much is the lesser fault.
            for key in pages[name][: None if row.action in CONCEALING else 1]:
                placed.rows[key].append(row)
            continue
        found, owners = finder.find(row)
        if found := found or listed.get(name):
            placed.rows[found].append(row)
            for owner in (each for each in owners if row in former[each]):
                finder.dispute(placed, row, found, owner)
        elif row.action in CONCEALING:
            placed.doubts.append(f"{finder.unmatched(row)} Until then nothing new is published.")
        else:
            placed.warnings.append(finder.unmatched(row))
    return placed


def _names(video: Video, parts: int | None) -> list[tuple[str, str]]:
    """Each name of a master, with its full path."""
    master = video.now
    names = [(master.name, as_name(master.path) if master.path else "")]
    if video.source:
        found = video.source.found
        others = {found.path.with_name(found.file_name), *found.parts[:parts]} - {found.path}
        names += [(as_name(path.relative_to(found.root)), as_name(path)) for path in others]
    return names
