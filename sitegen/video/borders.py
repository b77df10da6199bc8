"""Finding the black borders of a letterboxed or pillarboxed picture."""

import cv2
import numpy as np

from sitegen.records import Pixels

_BLACK = 20  # Of 255. Tape's black is noisy and seldom zero.
_SPECKS = 0.05  # The share of a black line that may be lit.
_LIT_SHARE = 0.6
_WIDEST = 0.36  # Of a side: a portrait video on a wide screen leaves 0.34.
_OFF_CENTRE = 0.04


def find_borders(picture: Pixels, before: tuple[int, int]) -> tuple[int, int]:
    """How many rows, and how many columns, to cut from each side of an RGB picture.

    A dark scene does not show where its borders end, so those found `before` hold for as long
    as they stay black.
    """
    lit = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) > _BLACK
    return _border(lit, before[0]), _border(lit.T, before[1])


def _border(lit: np.ndarray, before: int) -> int:
    lines = len(lit)
    if max(np.count_nonzero(lit[0]), np.count_nonzero(lit[-1])) > _SPECKS * lit.shape[1]:
        return 0
    shown = np.flatnonzero(lit.mean(axis=1) > _SPECKS)
    if not len(shown):
        return before
    first, last = int(shown[0]), int(shown[-1])
    near, far = sorted((first, lines - 1 - last))
    if far - near <= _OFF_CENTRE * lines and far <= _WIDEST * lines:
        # A border has a straight edge, which the lettering of a title on black does not.
        across = np.flatnonzero(lit.any(axis=0))
        span = slice(across[0], across[-1] + 1)
        edge = min(lit[first + 1, span].mean(), lit[last - 1, span].mean())
        if edge >= _LIT_SHARE and len(across) >= (1 - 2 * _WIDEST) * lit.shape[1]:
            return far + 1  # The first lit line is partly border.
    return before if near + 2 >= before else 0
