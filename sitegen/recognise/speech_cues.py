"""Grouping timed words into cues that read well as captions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from sitegen.summary import Cue

_MOST_LETTERS = 84  # Two lines of 42, as broadcasters have it.
_MOST_SECONDS = 7.0
_LONG_PAUSE_SECONDS = 1.0
_LINGER_SECONDS = 0.4
_SENTENCE_END = re.compile(r"[.?!…。？！؟।][\"'”’»)]*$")  # noqa: RUF001
_CLAUSE_END = re.compile(r"[,;:—，、；،][\"'”’»)]*$")  # noqa: RUF001
# "J.", "Mrs." or "U.S."
_ABBREVIATION = re.compile(r"(?:[A-Z]|[A-Z][bcdfghj-np-tv-xz]{1,2}|(?:\w\.)+\w)\.")


@dataclass(frozen=True)
class Word:
    """`text` has its punctuation, and the space before it in a language that writes one."""

    start: float
    end: float
    text: str
    language: str = ""


def make_cues(words: Sequence[Word], end: float) -> tuple[Cue, ...]:
    """Each cue stays a moment after its last word, but not into the next cue or beyond `end`."""
    groups = [group for sentence in _sentences(words) for group in _short_enough(sentence)]
    limits = [*(group[0].start for group in groups), end][1:]
    return tuple(
        Cue(
            round(group[0].start, 3),
            round(min(group[-1].end + _LINGER_SECONDS, limit), 3),
            _text(group),
        )
        for group, limit in zip(groups, limits, strict=True)
    )


def _sentences(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """A long pause also ends one."""
    first = 0
    for index, (word, following) in enumerate(pairwise(words), 1):
        is_last = _SENTENCE_END.search(word.text) and not _is_abbreviation(word)
        # A word that took no time is too short to be shown by itself.
        if following.start - word.end >= _LONG_PAUSE_SECONDS or (
            is_last and following.start - words[first].start >= _LINGER_SECONDS
        ):
            yield words[first:index]
            first = index
    if words:
        yield words[first:]


def _short_enough(words: Sequence[Word]) -> list[Sequence[Word]]:
    fits = len(_text(words)) <= _MOST_LETTERS and words[-1].end - words[0].start <= _MOST_SECONDS
    if fits or len(words) == 1:
        return [words]
    cut = max(range(1, len(words)), key=lambda index: _merit_of_cut(words, index))
    return _short_enough(words[:cut]) + _short_enough(words[cut:])


def _merit_of_cut(words: Sequence[Word], index: int) -> float:
    """A cut is best at a comma, at a pause and near the middle, and worst after "the" or "Mr."."""
    before, after = words[index - 1], words[index]
    comma = bool(_CLAUSE_END.search(before.text))
    pause = min(1, 2 * (after.start - before.end))
    share = index / len(words)
    leads_on = _is_abbreviation(before) or (before.text.strip().isalpha() and len(before.text) < 5)
    return (1 + comma + pause - leads_on / 2) * share * (1 - share)


def _is_abbreviation(word: Word) -> bool:
    return bool(_ABBREVIATION.fullmatch(word.text.strip()))


def _text(words: Sequence[Word]) -> str:
    return "".join(word.text for word in words).strip()
