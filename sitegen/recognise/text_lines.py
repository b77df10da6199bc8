"""Joining the sightings of one line, and voting on what it says."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property, lru_cache

from sitegen.recognise.text_sightings import Box, Sighting

_LONGEST_GAP_SECONDS = 1.0
_MOST_VOTERS = 8


@dataclass(frozen=True)
class Line:
    """A line for all the time that it is on screen. Its sightings are in the order seen."""

    sightings: tuple[Sighting, ...]

    @cached_property
    def start(self) -> float:
        return min(sighting.start for sighting in self.sightings)

    @cached_property
    def end(self) -> float:
        return max(sighting.end for sighting in self.sightings)

    @property
    def first_seen(self) -> float:
        return self.sightings[0].seen

    @cached_property
    def last_seen(self) -> float:
        return max(sighting.seen + sighting.seconds - 1 for sighting in self.sightings)

    @property
    def seconds(self) -> float:
        return self.last_seen - self.first_seen + 1

    @cached_property
    def best(self) -> Sighting:
        """The reading that the others bear out most, which favours a whole line over a part."""

        def support(reading: Sighting) -> float:
            agreed = (n * _matched(bare(reading.text), bare(text)) for text, n in self._votes)
            return sum(agreed) * reading.confidence**8

        texts = dict(self._votes)
        surest = sorted(self.sightings, key=lambda sighting: sighting.confidence)
        return max({s.text: s for s in surest if s.text in texts}.values(), key=support)

    @cached_property
    def text(self) -> str:
        """The best reading, with each letter and the space before it put to the vote."""
        best = self.best.text.replace(" ", "")
        ballots: list[dict[str, float]] = [defaultdict(float) for _ in best]
        for text, weight in self._votes:
            letters = re.findall(" ?[^ ]", " " + text)
            matcher = SequenceMatcher(None, best, text.replace(" ", ""), False)
            for _, i, i_end, j, j_end in matcher.get_opcodes():
                if i_end - i == j_end - j:
                    for ballot, letter in zip(ballots[i:i_end], letters[j:j_end], strict=True):
                        ballot[letter] += weight
        return "".join(max(ballot, key=ballot.__getitem__) for ballot in ballots).strip()

    @property
    def box(self) -> Box:
        return self.best.box

    @cached_property
    def _votes(self) -> list[tuple[str, float]]:
        votes: dict[str, float] = {}
        for sighting in self.sightings:
            # An unchanged line is not read again, so a long stay is not many opinions.
            weight = min(sighting.seconds, 3) * sighting.confidence**8
            votes[sighting.text] = votes.get(sighting.text, 0) + weight
        return sorted(votes.items(), key=lambda vote: -vote[1])[:_MOST_VOTERS]


def join(sightings: Iterable[Sighting]) -> list[Line]:
    """Each sighting goes to one line. It is compared only with the lines on screen at its time."""
    lines: list[_Growing] = []
    current: list[_Growing] = []
    for sighting in sorted(sightings, key=lambda s: (s.seen, s.box.top, s.box.left, s.text)):
        current = [line for line in current if line.end + 2 * _LONGEST_GAP_SECONDS >= sighting.seen]
        near = (line for line in current if line.end + _LONGEST_GAP_SECONDS >= sighting.start)
        line = max(near, key=lambda line: line.fit(sighting), default=None)
        if line is None or not line.fit(sighting):
            line = _Growing(sighting)
            lines.append(line)
            current.append(line)
        else:
            line.add(sighting)
    return [Line(tuple(line.sightings)) for line in lines]


class _Growing:
    def __init__(self, first: Sighting) -> None:
        self.sightings, self.end, self._surest = [first], first.end, first

    def add(self, sighting: Sighting) -> None:
        self.sightings.append(sighting)
        self.end = max(self.end, sighting.end)
        self._surest = max(self._surest, sighting, key=lambda s: (s.is_firm, len(s.text)))

    def fit(self, sighting: Sighting) -> float:
        """0 for a sighting of another line, and the more the likelier that it is of this one."""
        latest, surest = self.sightings[-1], self._surest
        is_there = any(s.box_at(sighting.seen).meets(sighting.box) for s in (latest, surest))
        is_same = bare(sighting.text) == bare(surest.text)
        if surest.is_firm and sighting.is_firm:
            # Neither is misread, so "Part I" is not "Part II".
            return 2 * (is_same and is_there and sighting.start < self.end)
        if not is_there:
            # A sign may move too fast to be followed, but credits repeat their names.
            return is_same and latest.seconds == 1 and latest.seen < sighting.seen
        if is_same:
            return 2
        return max(likeness(sighting.text, s.text) for s in (latest, surest))


@lru_cache(4096)
def bare(text: str) -> str:
    """The letters and digits alone, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def likeness(first: str, second: str) -> float:
    """Above 0 if one may be a misreading of the other, or of a part of it."""
    first, second = sorted((bare(first), bare(second)), key=len)
    matched = _matched(first, second)
    share = 2 * matched / max(1, len(first) + len(second))
    return share if share >= 0.7 or matched >= max(3, 0.9 * len(first)) else 0


@lru_cache(4096)
def _matched(first: str, second: str) -> int:
    """How many letters they share, in order. In a long line, lone ones match by chance."""
    blocks = SequenceMatcher(None, first, second, False).get_matching_blocks()
    return sum(block.size for block in blocks if block.size > 1 or len(first) <= 8)
