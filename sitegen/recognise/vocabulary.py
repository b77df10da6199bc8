"""The words by which pictures are found, and the rule that scores a picture for a query.

A static site has no text model. So each word has a vector, fitted beforehand such that the sum
over a phrase's words points where the model would put the whole phrase. The pages' scripts follow
`read`, `aim`, `least_best` and `closest`.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np
from numpy.lib.npyio import NpzFile
from numpy.typing import NDArray

from sitegen.errors import SitegenError
from sitegen.site.collection_words import words_of

FORMAT = 1
ENGLISH = Path(__file__).with_name("english.npz")
LONGEST_TERM = 2
"""In words."""
NEAR_BEST = 0.55
"""A picture is shown if its score is at least this share of the best."""
STRICTNESS = (1.0, 0.97, 0.88, 0.72, 0.63)
"""By the query's number of terms. One names what must be there; more describe, and a picture that
fits most of a description is worth showing."""
_CHANCE = 0.4
_BEST_RIVALS = 0.01  # As a share of them all.
_GOOD_FIT = 1.3  # Times the fit of those, which scores 1.
_LEAST_FIT = 0.15  # Lest a picture of nothing, which fits no rival, be close to everything.
_PICTURES_AT_ONCE = 2000
_STORED = 63  # Seven bits a number: the pages keep six.

Vectors = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """A table of words for one language and one model."""

    terms: Mapping[str, int]
    """The row of each word, inflected form and pair, as `words_of` spells them."""
    ignored: frozenset[str]
    """Words such as "the", which count as neither known nor unknown."""
    vectors: Vectors
    """(rows, dimensions), the commonest word first. A vector's length is its word's weight."""
    visible: NDArray[np.bool_]
    """(rows,). A query must hold such a word: the others, such as "freedom", only qualify."""
    projection: Vectors
    """(the model's dimensions, dimensions), from a look to the words' space."""
    rivals: Vectors | None = None
    """(any number, dimensions). The aims of phrases made at random, to compare a query with."""
    model: str = ""
    specimen: bytes = b""
    """The model's look at a drawn picture, by which it is known under any name."""

    def place(self, looks: Sequence[bytes]) -> Vectors:
        """(looks, dimensions). A picture's score is its row times the query's aim.

        It says how well the query fits, beside the rivals that fit this picture best. Cosines
        alone would favour plain pictures of one thing, which are close to many words.
        """
        places = unit(as_vectors(looks, len(self.projection)) @ self.projection)
        if self.rivals is not None:
            count = math.ceil(_BEST_RIVALS * len(self.rivals))
            for first in range(0, len(places), _PICTURES_AT_ONCE):
                some = places[first : first + _PICTURES_AT_ONCE]
                best = np.partition(some @ self.rivals.T, -count)[:, -count:]
                some /= np.maximum(_GOOD_FIT * best.mean(1, keepdims=True), _LEAST_FIT)
        return places

    def read(self, query: str) -> list[int]:
        """The rows of a query's terms, or none if it does not describe a picture."""
        words, rows, unknown = words_of(query), list[int](), 0
        while words:
            lengths = range(min(LONGEST_TERM, len(words)), 0, -1)
            length = next((n for n in lengths if " ".join(words[:n]) in self.terms), 1)
            term, words = " ".join(words[:length]), words[length:]
            if term in self.terms:
                rows.append(self.terms[term])
            else:
                unknown += term not in self.ignored
        return rows if len(rows) > unknown and self.visible[rows].any() else []

    def aim(self, rows: Sequence[int]) -> Vectors:
        """The query's unit vector. A word counts once, however often it stands there."""
        return unit(self.vectors[sorted(set(rows))].sum(0))

    def floor(self, pictures: int) -> float:
        """The best of many chance scores grows as the root of their number's logarithm."""
        return round(_CHANCE * math.sqrt(math.log(2 * max(pictures, 20))), 3)

    def doubts(self) -> Vectors:
        """(rows,). A rare word needs a closer match: more pictures hold a woman than a giraffe."""
        return np.asarray(0.55 + 0.05 * np.log1p(np.arange(len(self.vectors))), np.float32)

    def least_best(self, rows: Sequence[int], pictures: int) -> float:
        """What the best score must reach for any picture to be shown."""
        terms = sorted(set(rows))
        strictness = STRICTNESS[: len(terms)][-1]
        return self.floor(pictures) * strictness * float(self.doubts()[terms].mean())

    def closest(self, query: str, places: Vectors) -> list[tuple[int, float]]:
        """The pictures to show, best first, each as its index in `places` and its score."""
        if not (rows := self.read(query)):
            return []
        scores = places @ self.aim(rows)
        best = scores.max(initial=0)
        if best < self.least_best(rows, len(places)):
            return []
        shown = np.flatnonzero(scores >= NEAR_BEST * best)
        return sorted(((int(at), float(scores[at])) for at in shown), key=lambda hit: -hit[1])


def unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)


def as_bytes(vectors: Vectors, most: int = 127) -> NDArray[np.int8]:
    """Each vector scaled to whole numbers from -most to most."""
    largest = np.abs(vectors).max(-1, keepdims=True)
    return np.asarray(np.rint(vectors * most / np.maximum(largest, 1e-12)), np.int8)


def as_vectors(looks: Sequence[bytes], dimensions: int) -> Vectors:
    if any(len(look) != dimensions for look in looks):
        raise SitegenError(
            "The pictures were recognised by another model than the vocabulary is for. Give the "
            "--vocabulary that belongs to it, or build again with --recognise pictures."
        )
    return np.frombuffer(b"".join(looks), np.int8).reshape(-1, dimensions).astype(np.float32)


def save_vocabulary(vocabulary: Vocabulary, path: Path) -> None:
    """Replaces the file in one step."""
    partial = path.with_name(f"{path.name}.partial")
    with partial.open("wb") as file:
        np.savez_compressed(
            file,
            format=FORMAT,
            terms=_packed(list(vocabulary.terms)),
            rows=np.array(list(vocabulary.terms.values()), np.int32),
            ignored=_packed(sorted(vocabulary.ignored)),
            directions=as_bytes(vocabulary.vectors, _STORED),
            weights=np.linalg.norm(vocabulary.vectors, axis=1),
            visible=vocabulary.visible,
            projection=vocabulary.projection.astype(np.float16),
            rivals=[] if vocabulary.rivals is None else as_bytes(vocabulary.rivals, _STORED),
            model=vocabulary.model,
            specimen=np.frombuffer(vocabulary.specimen, np.uint8),
        )
    partial.replace(path)


def load_vocabulary(path: Path | None) -> Vocabulary:
    """A table that `sitegen vocabulary` wrote, or the English one."""
    path = path or ENGLISH
    remedy = "Give a file that this version's `sitegen vocabulary` wrote."
    try:
        with path.open("rb") as file, NpzFile(file) as arrays:
            if int(arrays["format"]) != FORMAT:
                raise SitegenError(f"{path}: this vocabulary is of another format. {remedy}")
            directions = unit(arrays["directions"].astype(np.float32))
            return Vocabulary(
                terms=dict(zip(_unpacked(arrays["terms"]), arrays["rows"].tolist(), strict=True)),
                ignored=frozenset(_unpacked(arrays["ignored"])),
                vectors=directions * arrays["weights"][:, None],
                visible=arrays["visible"],
                projection=arrays["projection"].astype(np.float32),
                rivals=unit(rivals)
                if (rivals := arrays["rivals"].astype(np.float32)).size
                else None,
                model=str(arrays["model"]),
                specimen=arrays["specimen"].tobytes(),
            )
    except OSError as error:
        raise SitegenError(f"{path}: {error.strerror}. {remedy}") from error
    except (BadZipFile, KeyError, TypeError, ValueError, ZlibError) as error:
        raise SitegenError(f"{path}: damaged, or not a vocabulary. {remedy}") from error


def _packed(texts: list[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(texts).encode(), np.uint8)


def _unpacked(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().splitlines()
