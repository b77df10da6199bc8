"""The lists of words from which vocabularies are made."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, cast, get_args

from sitegen.errors import SitegenError
from sitegen.recognise.vocabulary import LONGEST_TERM
from sitegen.site.collection_words import words_of
from sitegen.theme import read_text

ENGLISH_WORDS = Path(__file__).with_name("english.tsv")
_FEWEST, _MOST = 20, 100_000

Kind = Literal[
    "being", "thing", "event", "action", "colour", "quality", "number", "abstract",
    "article", "link", "ignored",
]  # fmt: skip
IGNORED: tuple[Kind, ...] = ("article", "link", "ignored")
VISIBLE: tuple[Kind, ...] = ("being", "thing", "event", "action", "colour", "quality")


@dataclass(frozen=True)
class Word:
    text: str
    kind: Kind = "thing"
    forms: tuple[str, ...] = ()
    """Other spellings and inflections, which share its vector."""


def read_word_list(path: Path) -> list[Word]:
    """Each line has a word or a pair, and may go on, after tabs, with its kind and other forms."""
    lines = read_text(path).splitlines()
    words: dict[str, Word] = {}
    for number, line in enumerate(lines, 1):
        text, kind, *forms = (cell.strip() for cell in f"{line}\t".split("\t"))
        if not text or text.startswith("#"):
            continue
        if kind not in ("", *get_args(Kind)):
            kinds = ", ".join(get_args(Kind))
            raise SitegenError(f'{path}, line {number}: "{kind}" is no kind. Use one of {kinds}.')
        if not 0 < len(words_of(text)) <= LONGEST_TERM:
            raise SitegenError(f"{path}, line {number}: give one word, or a pair of words.")
        word = Word(text.lower(), cast(Kind, kind or "thing"), tuple(filter(None, forms)))
        words.setdefault(word.text, word)
    nouns = sum(word.kind in ("being", "thing") for word in words.values())
    if nouns < _FEWEST or len(words) > _MOST:
        raise SitegenError(
            f"{path}: give {_FEWEST} or more beings or things, and up to {_MOST:,} words."
        )
    return list(words.values())


def spell(words: Sequence[Word]) -> tuple[dict[str, int], frozenset[str]]:
    """A vocabulary's `terms` and `ignored`. Where spellings meet, a word beats another's form."""
    meant = [word for word in words if word.kind not in IGNORED]
    small = [text for word in words if word.kind in IGNORED for text in (word.text, *word.forms)]
    ignored = frozenset(part for text in small for part in words_of(text))
    spellings = [(word.text, row) for row, word in enumerate(meant)]
    spellings += [(form, row) for row, word in enumerate(meant) for form in word.forms]
    terms: dict[str, int] = {}
    for text, row in spellings:
        parts = words_of(text)
        if 0 < len(parts) <= LONGEST_TERM and " ".join(parts) not in ignored:
            terms.setdefault(" ".join(parts), row)
    return terms, ignored
