"""Vectors as letters, which is how static/search/looks.js and closest.js read them."""

import numpy as np
from numpy.typing import NDArray

from sitegen.recognise.vocabulary import Vectors

# A number is one of the 87 letters from "$" to "z". Six signs are one of the 64 from "0" to "o".
ZERO, LARGEST = ord("O"), 43
SIGNS_A_LETTER, FIRST_SIGNS = 6, ord("0")
SCALES = 0.5 ** (np.arange(64) / 5)
"""The sizes that a sketch's stroke can have."""


def turned(vectors: Vectors) -> Vectors:
    """Rotated so that all axes matter alike, which rounding needs. No score changes."""
    axes = np.arange(size := vectors.shape[1]) + 0.5
    cosines = np.cos(np.pi / size * np.outer(axes, axes)) * np.sqrt(2 / size)
    return np.asarray(vectors @ cosines.astype(np.float32))


def written(vectors: Vectors) -> list[tuple[float, str]]:
    """Each vector as a scale and a letter for each number, which moves a score by about 0.002."""
    scales = np.maximum(np.abs(vectors).max(1), 1e-9) / LARGEST
    letters = (np.rint(vectors / scales[:, None]) + ZERO).astype(np.uint8)
    pairs = zip(scales.tolist(), letters, strict=True)
    return [(float(f"{scale:.3e}"), row.tobytes().decode()) for scale, row in pairs]


def sketched(vectors: Vectors) -> tuple[str, Vectors]:
    """The vectors roughly, in a third of the letters; and the vectors that those letters give.

    A sketch has two strokes, the second for what the first left out. Each is a size and signs.
    """
    first, drawn = _stroke(vectors)
    second, added = _stroke(vectors - drawn)
    return np.hstack([first, second]).tobytes().decode(), drawn + added


def _stroke(vectors: Vectors) -> tuple[NDArray[np.uint8], Vectors]:
    sizes = np.abs(SCALES - np.abs(vectors).mean(1, keepdims=True)).argmin(1)
    positive = vectors > 0
    padded = np.pad(positive, ((0, 0), (0, -vectors.shape[1] % SIGNS_A_LETTER)))
    signs = np.packbits(padded.reshape(len(vectors), -1, SIGNS_A_LETTER), 2, bitorder="little")
    letters = np.column_stack([sizes, signs[:, :, 0]]).astype(np.uint8) + np.uint8(FIRST_SIGNS)
    scales = SCALES[sizes, None].astype(np.float32)
    return letters, np.where(positive, scales, -scales)
