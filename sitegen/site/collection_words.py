"""Cutting text into the words that are searched, without their case or accents.

static/search/words.js does the same to a query, with the tables that are defined here.
"""

import re
import unicodedata

# Letters that people type without their stroke or tie, but that Unicode does not take apart.
# Unicode also counts one apostrophe as a letter.
PLAIN_LETTERS = {
    **{"æ": "ae", "đ": "d", "ð": "d", "ł": "l", "ø": "o", "œ": "oe"},
    **{"\u03c2": "\u03c3", "\u02bc": "'"},
}
# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words: each letter counts as one.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# What people leave out of O'Brien, N.A.S.A. and A-bomb. Between digits it parts two numbers.
JOINERS = "-.'`&\u2018\u2019\u2010\u00ad"

_SPACED = rf"[^\W_{UNSPACED}]+"
_WORD = re.compile(rf"{_SPACED}|[^\W_]")
_COMPOUND = re.compile(rf"{_SPACED}(?:(?!(?<=[0-9]).[0-9])[{JOINERS}]{_SPACED})*")
_PLAIN = str.maketrans(PLAIN_LETTERS)


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text)
    text = "".join(c for c in letters if not unicodedata.category(c).startswith("M"))
    # By way of capitals, ß becomes ss. JavaScript has no casefold.
    return text.lower().upper().lower().translate(_PLAIN)


def words_of(text: str) -> list[str]:
    """The words of "L'été à Łódź" are l, ete, a and lodz."""
    return _WORD.findall(fold(text))


def indexed_words(text: str) -> set[str]:
    """The words, and each compound as one word too: "O'Brien" gives o, brien and obrien."""
    folded = fold(text)
    joined = ("".join(_WORD.findall(compound)) for compound in _COMPOUND.findall(folded))
    return {*_WORD.findall(folded), *joined}
