"""The files by which pictures are searched. Only a site with recognised pictures imports this.

A picture's own vector lies in its video's folder, and the words' vectors in a folder that depends
on the vocabulary alone. So a change to one video leaves nearly all of them as they are.
"""

import zlib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

import msgspec
import numpy as np

from sitegen.recognise.vocabulary import (
    ENGLISH,
    LONGEST_TERM,
    NEAR_BEST,
    STRICTNESS,
    Vectors,
    Vocabulary,
    load_vocabulary,
)
from sitegen.settings import SiteSettings
from sitegen.site.collection_files import DataFiles, packed
from sitegen.site.gaps import find_gaps, trimmed_spans
from sitegen.site.search_cells import write_cells
from sitegen.site.search_vectors import turned, written
from sitegen.summary import Summary

VOCABULARY_FOLDER = "_vocabulary"
TERMS_BYTES = 3_000
WORDS_IN_A_FILE = 16
LOOKS_IN_A_FILE = 8
MOST_NUMBERS = 400_000
"""If the pictures' vectors hold no more in all, a search reads every one and misses nothing."""


def write_vocabulary(site_folder: Path, site: SiteSettings) -> None:
    """Write what static/search/vocabulary.js reads."""
    vocabulary, version = _vocabulary(site)
    files = DataFiles(site_folder / VOCABULARY_FOLDER)
    doubts = [round(doubt, 3) for doubt in vocabulary.doubts().tolist()]
    rows = zip(
        written(turned(vocabulary.vectors)), vocabulary.visible.tolist(), doubts, strict=True
    )
    files.write_evenly("vectors", list(rows), WORDS_IN_A_FILE)
    index = {
        "version": version,
        "firsts": files.write_sorted("terms", vocabulary.terms, TERMS_BYTES),
        "ignored": sorted(vocabulary.ignored),
        "longestTerm": LONGEST_TERM,
        "strictness": STRICTNESS,
        "wordsInAFile": WORDS_IN_A_FILE,
    }
    files.write("index", index)
    if site.vocabulary is None:  # Its licence asks to go wherever the words do.
        notice = ENGLISH.with_suffix(".licence.txt")
        (site_folder / VOCABULARY_FOLDER / "licence.txt").write_bytes(notice.read_bytes())


def write_looks(summary: Summary, files: DataFiles, site: SiteSettings) -> None:
    """Write each picture's span, image and vector into its own video's files."""
    vocabulary, _ = _vocabulary(site)
    spans = trimmed_spans(summary, find_gaps(summary))
    vectors = written(turned(_places(summary, vocabulary)))
    rows = [
        (round(start, 3), round(end, 3), frame.image, vector)
        for frame, (start, end), vector in zip(summary.keyframes, spans, vectors, strict=True)
    ]
    files.write_evenly("looks", rows, LOOKS_IN_A_FILE)


def write_picture_index(
    summaries: Mapping[str, Summary], files: DataFiles, site: SiteSettings, way_up: str = ""
) -> dict[str, object]:
    """Write what static/search/closest.js reads, and return the page's settings for it.

    The keys are the videos' folders as seen from the page, and `way_up` leads to the site's.
    """
    vocabulary, version = _vocabulary(site)
    folders = [f"{quote(address)}/" if address else "" for address in summaries]
    videos = list(summaries.values())
    # Not in the order of titles, so that a change to the catalogue changes no cell.
    order = sorted((n for n, each in enumerate(videos) if any(each.looks)), key=folders.__getitem__)
    places = turned(np.concatenate([_places(videos[n], vocabulary) for n in order]))
    pictures = {
        "folders": [name if any(videos[n].looks) else None for n, name in enumerate(folders)],
        "order": order,
        "counts": packed(len(videos[n].looks) for n in order),
    }
    files.write("pictures", pictures)
    if places.size <= MOST_NUMBERS:
        files.write("pictures-top", {"all": written(places)})
    else:
        files.write("pictures-top", {"cells": write_cells(places, files)})
    for number in order:  # The page also reads the videos' own files, which are made from these.
        video = videos[number]
        files.depend_on(msgspec.json.encode((video.keyframes, video.removed, video.withheld)))
    return {
        "pictures": {
            "looksInAFile": LOOKS_IN_A_FILE,
            "floor": vocabulary.floor(len(places)),
            "nearBest": NEAR_BEST,
        },
        "vocabulary": {"folder": way_up + VOCABULARY_FOLDER, "version": version},
    }


def _places(summary: Summary, vocabulary: Vocabulary) -> Vectors:
    """A picture that is not yet recognised is all zeros, and so close to nothing."""
    nothing = bytes(len(vocabulary.projection))
    return vocabulary.place([look or nothing for look in summary.looks])


def _vocabulary(site: SiteSettings) -> tuple[Vocabulary, str]:
    """The table, and a version that changes with it."""
    path = site.vocabulary
    return _loaded(path, path.stat().st_mtime_ns if path and path.is_file() else 0)


@lru_cache(maxsize=1)
def _loaded(path: Path | None, _changed: int) -> tuple[Vocabulary, str]:
    vocabulary = load_vocabulary(path)
    words = msgspec.json.encode((vocabulary.terms, sorted(vocabulary.ignored)))
    checksum = zlib.crc32(words + vocabulary.visible.tobytes() + vocabulary.vectors.tobytes())
    return vocabulary, f"{checksum:08x}"
