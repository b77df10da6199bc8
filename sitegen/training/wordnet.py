"""Reading the files of Princeton's WordNet 3.0, which `wndb(5WN)` describes."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_PARTS = dict(zip("12345", "nvara", strict=True))


@dataclass(frozen=True)
class Sense:
    """One meaning of a word."""

    spelling: str
    part: str
    """Of speech: n, v, a or r."""
    topic: int
    """The lexicographer's file, such as 5 for animals."""
    gloss: str
    uses: int
    """How often it was met in a tagged corpus."""
    rank: int
    """Among the word's meanings as this part of speech, from 1."""
    is_name: bool
    kinds: frozenset[str]
    """The numbers of its meaning, of all that it is a kind of, and of its labels of usage."""


def read_senses(folder: Path) -> dict[str, list[Sense]]:
    """The meanings of each word, which is in lower case and has spaces for underscores."""
    uses: Counter[tuple[str, str, int]] = Counter()
    for key, nth, count in _rows(folder / "cntlist.rev"):
        word, place = key.split("%")
        uses[word, _PARTS[place[0]], int(nth)] += int(count)
    senses = defaultdict(list)
    for part, name in _FILES.items():
        meanings = {row[0]: row for row in _rows(folder / f"data.{name}")}
        for word, _, count, *rest in _rows(folder / f"index.{name}"):
            for rank, number in enumerate(rest[-int(count) :], 1):
                row = meanings[number]
                spellings = (text.split("(")[0] for text in row[4 : 4 + 2 * int(row[3], 16) : 2])
                sense = Sense(
                    spelling=next(text for text in spellings if text.lower() == word),
                    part=part,
                    topic=int(row[1]),
                    gloss=" ".join(row[row.index("|") + 1 :]).split('"')[0],
                    uses=uses[word, part, rank],
                    rank=rank,
                    is_name="@i" in row,
                    kinds=frozenset(_above(number, meanings) + _pointed(row, ";u")),
                )
                senses[word.replace("_", " ")].append(sense)
    return dict(senses)


def read_irregular(folder: Path) -> dict[tuple[str, str], list[str]]:
    """The irregular forms of each word as each part of speech."""
    forms = defaultdict(list)
    for part, name in _FILES.items():
        for form, *words in _rows(folder / f"{name}.exc"):
            for word in words:
                forms[word.replace("_", " "), part].append(form.replace("_", " "))
    return dict(forms)


def _rows(path: Path) -> list[list[str]]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith(" ")]  # Those are the licence.


def _pointed(row: list[str], pointer: str) -> list[str]:
    return [row[at + 1] for at in range(row.index("|")) if row[at] == pointer]


def _above(number: str, meanings: dict[str, list[str]]) -> list[str]:
    found = [number]
    for kind in found:
        found += [parent for parent in _pointed(meanings[kind], "@") if parent not in found]
    return found
