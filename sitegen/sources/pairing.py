"""Telling which of the files found are masters that the ledger knows."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sitegen.sources.identifying import Source
from sitegen.store.records import Master, Status

SameFootage = Callable[[Master, Source], bool | None]
"""None until the file has been looked at."""


@dataclass(frozen=True)
class Video:
    """A master as the ledger has it, which for a new one is blank, and its file if it is named."""

    known: Master
    source: Source | None = None
    same_footage: bool | None = True

    @property
    def changed(self) -> bool:
        return self.source is not None and self.source.content != self.known.content

    @property
    def now(self) -> Master:
        """The record, brought up to date with the file."""
        if (source := self.source) is None:
            return self.known
        name, path = source.found.name, source.found.path
        if self.known.name.endswith(f"/{name}"):
            name = self.known.name
        return replace(self.known, name=name, path=path, stamp=source.stamp, content=source.content)


def pair(
    sources: Sequence[Source],
    masters: Iterable[Master],
    same_footage: SameFootage,
    sheet: Path | None,
) -> list[Video]:
    """Every master and every file, joined where they are one. `sheet` is this build's catalogue.

    A master is its content, wherever that now is. A file with new content takes a master's place
    only if it has the same name and the same footage.
    """
    free = {master.id: master for master in masters}
    named = {source.found.path for source in sources}
    videos: dict[Path, Video] = {}

    def has_left(master: Master) -> bool:
        return master.path is None or master.path in named or not os.path.lexists(master.path)

    def by(
        key: Callable[[Master], Hashable], join: Callable[[Master, Source], Video | None]
    ) -> None:
        alike = defaultdict(list)
        for master in free.values():
            alike[key(master)].append(master)
        for source in (each for each in sources if each.found.path not in videos):
            candidates = (each for each in alike[key(_blank(source))] if each.id in free)
            if video := next(filter(None, (join(each, source) for each in candidates)), None):
                videos[source.found.path] = video
                del free[video.known.id]

    def moved(master: Master, source: Source) -> Video | None:
        return Video(master, source) if has_left(master) else None

    def copied(master: Master, source: Source) -> Video | None:
        """A copy of a whole folder stands for the original, even while that is still there."""
        return moved(master, source) if source.found.by_itself else Video(master, source)

    def edited(master: Master, source: Source) -> Video | None:
        if not has_left(master):
            return None
        decided = master.secrets or any(item.status is not Status.LEFT_OUT for item in master.items)
        same = same_footage(master, source) if decided else master.path == source.found.path
        return None if same is False else Video(master, source, same)

    def overwritten(master: Master, source: Source) -> Video | None:
        """Other footage is another video if it comes with another catalogue, as a disc may."""
        sheets = {entry.sheet for entry in master.entries} - {Path()}
        in_question = master.published and (not sheets or sheet in (None, *sheets))
        return Video(master, source, same_footage=False) if in_question else None

    by(lambda master: (master.content, master.path), Video)
    by(lambda master: (master.content, master.name), copied)
    by(lambda master: master.content, moved)
    by(lambda master: master.path, edited)
    by(lambda master: master.name.rpartition(".")[0] or master.name, edited)
    by(lambda master: master.path, overwritten)
    found = [videos.get(each.found.path) or Video(_blank(each), each) for each in sources]
    return found + [Video(master) for master in sorted(free.values(), key=lambda each: each.name)]


def _blank(source: Source) -> Master:
    return Master(name=source.found.name, path=source.found.path, content=source.content)
