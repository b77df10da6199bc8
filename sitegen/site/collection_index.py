"""The index that the collection page searches.

An archive's transcripts are far too large to load. So each kind of text is a table of numbered
lines, and has a second table, in alphabetical order, that gives the lines of each word. Both are
cut into small files. A search reads the files of its words, ranks every line without reading any,
and then reads only the lines that it shows. Videos are known by their place among the cards.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple
from functools import cache
from itertools import chain
from operator import sub

from sitegen.site.collection_files import DataFiles
from sitegen.site.collection_moments import MOMENT_KINDS, Moment
from sitegen.site.collection_words import indexed_words
from sitegen.summary import Summary

LINES_BYTES = 8_000
WORDS_BYTES = 12_000
# A number is written in base 45, from "P" for its leading digits and from "#" for its last.
BASE, LAST_ZERO, LEADING_ZERO = 45, ord("#"), ord("P")


def write_index(summaries: Sequence[Summary], files: DataFiles) -> None:
    """`Index` in static/collection/data.js describes what is written."""
    titles = [summary.title for summary in summaries]
    cells = [_catalogue_cells(summary) for summary in summaries]
    whole_rows = (" ".join([title, *row]) for title, row in zip(titles, cells, strict=True))
    index = {
        "title": _write_words("title", titles, files),
        "catalogue": _write_words("catalogue", whole_rows, files)
        | _write_lines("catalogue", cells, files),
        "moments": [
            _write_moments(kind, map(moments_of, summaries), files)
            for kind, moments_of in MOMENT_KINDS.items()
        ],
    }
    files.write("index", index)


def _catalogue_cells(summary: Summary) -> list[str]:
    _title, *fields, extra = astuple(summary.details)
    return [text for text in (*fields, *extra.values()) if text]


def _write_moments(
    kind: str, by_video: Iterable[list[Moment]], files: DataFiles
) -> dict[str, object]:
    counts: list[int] = []
    texts: list[str] = []

    def lines() -> Iterator[Moment]:
        for moments in by_video:
            counts.append(len(moments))
            texts.extend(moment.text for moment in moments)
            yield from moments

    written = _write_lines(kind, lines(), files)
    return written | _write_words(kind, texts, files) | {"counts": _packed(counts)}


def _write_lines(kind: str, lines: Iterable[object], files: DataFiles) -> dict[str, object]:
    pieces = files.write_table(kind, lines, LINES_BYTES)
    return {"pieces": _packed_steps([piece.first for piece in pieces])}


def _write_words(kind: str, texts: Iterable[str], files: DataFiles) -> dict[str, object]:
    lines = _lines_by_word(texts)
    words = sorted(lines, key=lambda word: word.encode("utf-16-be"))  # As JavaScript compares.
    rows = ((word, _packed_steps(sorted(set(chain(*lines[word]))))) for word in words)
    pieces = files.write_table(f"{kind}-words", rows, WORDS_BYTES)
    return {"name": kind, "shards": [(words[p.first], words[p.last], p.size) for p in pieces]}


def _lines_by_word(texts: Iterable[str]) -> dict[str, list[list[int]]]:
    """For each word, the numbers of its lines, in a list for each way in which it is written."""
    # Finding words is slow, so it is done once for each distinct run between spaces.
    by_run = defaultdict(list)
    for number, text in enumerate(texts):
        for run in text.split():
            by_run[run].append(number)
    by_word = defaultdict(list)
    for run, numbers in by_run.items():
        for word in indexed_words(run):
            by_word[word].append(numbers)
    return by_word


def _packed_steps(rising: list[int]) -> str:
    """The steps from each number to the next are small, and most take one letter or two."""
    return _packed(map(sub, rising, [0, *rising]))


def _packed(numbers: Iterable[int]) -> str:
    return "".join(map(_digits, numbers))


@cache
def _digits(number: int) -> str:
    digits = chr(LAST_ZERO + number % BASE)
    while number := number // BASE:
        digits = chr(LEADING_ZERO + number % BASE) + digits
    return digits
