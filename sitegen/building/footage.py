"""What is known of the footage in each content: how long it is, and what it shares with others."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from sitegen.sources.identifying import Source
from sitegen.store.cache import FOOTAGE_FILE, PRINTS_FILE, Cache, analysis_key
from sitegen.store.findings import Footage
from sitegen.store.ledger import Ledger, read_record
from sitegen.store.records import Master
from sitegen.summary import VIDEO_FILE

if TYPE_CHECKING:
    from sitegen.sources.prints import PrintIndex

SAME_SHARE = 0.6
"""Of the shorter of two files, how much they must share to be the same footage."""


class FootageLibrary:
    """Each answer is worked out once and kept in the ledger, so a rebuild needs no numpy."""

    def __init__(self, ledger: Ledger, cache: Cache, method: str) -> None:
        self._ledger, self._cache, self._method = ledger, cache, method
        self.footage = ledger.state.footage
        self._indexes: dict[tuple[str, ...], PrintIndex] = {}

    def analysis_key(self, content: str) -> str:
        return analysis_key(content, self._method)

    def find(self, content: str) -> Footage | None:
        """What is known of a content, or can be learnt from the cache."""
        if content not in self.footage and self._cache.holds_analysis(
            key := self.analysis_key(content)
        ):
            folder = self._cache.analysis(key)
            if footage := read_record(folder / FOOTAGE_FILE, Footage):
                self._ledger.save_prints(content, folder / PRINTS_FILE)
                self.footage[content] = footage
        return self.footage.get(content)

    def stand_in(self, master: Master) -> Path | None:
        """For a master that was never seen, a published copy that has yet to be looked at."""
        if self.find(master.content) is None:
            copies = (self._ledger.state.site / i.address / VIDEO_FILE for i in master.published)
            return next((copy for copy in copies if copy.is_file()), None)
        return None

    def same(self, master: Master, source: Source) -> bool | None:
        """Whether a file holds the master's footage. None until both have been looked at."""
        old, new = self.find(master.content), self.find(source.content)
        if new is None or self.stand_in(master):
            return None
        if old is None or not self._ledger.prints(master.content).is_file():
            return any(abs(each - new.duration) < 0.1 for each in self._ledger.durations(master))
        if master.content not in new.same_as:
            overlaps = self._index((master.content,)).overlaps(self._ledger.prints(source.content))
            shared, shorter = sum(each.seconds for each in overlaps), min(old.seconds, new.seconds)
            # Where there is nothing to see, only the length can tell.
            blank = not (old.seconds or new.seconds) and abs(old.duration - new.duration) < 1
            same = blank or shared >= SAME_SHARE * shorter > 0
            self.footage[source.content] = replace(
                new, same_as=new.same_as | {master.content: same}
            )
        return self.footage[source.content].same_as[master.content]

    def guard(self, contents: Iterable[str]) -> None:
        """Have these compared with everything that is published."""
        state = self._ledger.state
        new = set(contents).difference(state.guarded)
        if ready := sorted(each for each in new if self.find(each)):
            self._ledger.save_state(replace(state, guarded=(*state.guarded, *ready)))

    def compare(self, content: str) -> None:
        """Bring a content's overlaps with the guarded ones up to date."""
        footage, guarded = self.find(content), self._ledger.state.guarded
        if footage is None or footage.compared == len(guarded):
            return
        overlaps, others = footage.overlaps, guarded[footage.compared :]
        if others != (content,) and (prints := self._ledger.prints(content)).is_file():
            overlaps += tuple(self._index(others).overlaps(prints, but=content))
        self.footage[content] = replace(footage, compared=len(guarded), overlaps=overlaps)

    def _index(self, contents: tuple[str, ...]) -> "PrintIndex":
        from sitegen.sources.prints import PrintIndex

        if contents not in self._indexes:
            files = {content: self._ledger.prints(content) for content in contents}
            self._indexes[contents] = PrintIndex({c: f for c, f in files.items() if f.is_file()})
        return self._indexes[contents]
