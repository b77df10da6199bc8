"""The words read in the pictures, listed so that a search can find them although they are faulty.

A model runs words together and misreads letters. So each word is listed under every three letters
that it holds, and static/search/spellings.js looks a query's words up by their two ends.
"""

from collections import defaultdict
from collections.abc import Iterable

from sitegen.site.collection_files import DataFiles
from sitegen.site.collection_words import indexed_words

GRAM = 3
LOOK_ALIKE = (("0", "o"), ("1", "i"), ("l", "i"), ("5", "s"), ("rn", "m"), ("vv", "w"))
SPELLINGS_BYTES = 4_000


def write_spellings(texts: Iterable[str], files: DataFiles) -> dict[str, object]:
    runs = {run for text in texts for run in text.split()}
    by_gram = defaultdict(list)
    for word in sorted({word for run in runs for word in indexed_words(run)}):
        if not word.isdigit():  # A number with one figure changed is another number.
            for gram in _grams(word):
                by_gram[gram].append(word)
    rows = {gram: " ".join(words) for gram, words in by_gram.items()}
    firsts = files.write_sorted("spellings", rows, SPELLINGS_BYTES)
    return {"firsts": firsts, "alike": LOOK_ALIKE, "gram": GRAM}


def _grams(word: str) -> set[str]:
    for letters, plain in LOOK_ALIKE:
        word = word.replace(letters, plain)
    return {word[start : start + GRAM] for start in range(len(word) - GRAM + 1)}
