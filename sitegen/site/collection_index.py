"""The index of words, which the collection's page searches, and a video's page for itself.

An archive's transcripts are far too large to load. So each kind of text is a table of numbered
lines, and has a second table, in alphabetical order, that gives the lines of each word. Both are
cut into small files. A search reads the files of its words, ranks every line without reading any,
and then reads only the lines that it shows. Videos are known by their place among the cards.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from sitegen.site.collection_files import DataFiles, packed, packed_steps, sorted_words
from sitegen.site.collection_moments import MOMENT_KINDS, Moment
from sitegen.site.collection_words import JOINERS, PLAIN_LETTERS, UNSPACED, indexed_words
from sitegen.site.search_spellings import write_spellings
from sitegen.summary import Summary

LINES_BYTES = 8_000
WORDS_BYTES = 12_000


def write_index(
    summaries: Sequence[Summary], catalogue: Sequence[Sequence[str]], files: DataFiles
) -> dict[str, object]:
    """Write what `Index` in static/search/data.js describes, and return the rules for words.

    `catalogue` has each video's title and then its other cells.
    """
    index: dict[str, object] = {
        "title": _write_words("title", (row[0] for row in catalogue), files),
        "catalogue": _write_words("catalogue", map(" ".join, catalogue), files)
        | _write_lines("catalogue", (row[1:] for row in catalogue), files),
        "moments": [
            _write_moments(kind, map(moments_of, summaries), files)
            for kind, moments_of in MOMENT_KINDS.items()
        ],
    }
    if read := [each.text for summary in summaries for each in summary.screen_text]:
        index["spellings"] = write_spellings(read, files)
    files.write("index", index)
    return {"plainLetters": PLAIN_LETTERS, "unspaced": UNSPACED, "joiners": JOINERS}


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
    return written | _write_words(kind, texts, files) | {"counts": packed(counts)}


def _write_lines(kind: str, lines: Iterable[object], files: DataFiles) -> dict[str, object]:
    pieces = files.write_table(kind, lines, LINES_BYTES)
    return {"pieces": packed_steps([piece.first for piece in pieces])}


def _write_words(kind: str, texts: Iterable[str], files: DataFiles) -> dict[str, object]:
    lines = _lines_by_word(texts)
    words = sorted_words(lines)
    rows = ((word, packed_steps(sorted(set(chain(*lines[word]))))) for word in words)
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
