"""Taking a video's prints, by which its footage can be known in another file.

A print is half a second of video, averaged and reduced to 8×6 lumas and 2×3 chromas. There are
four a second, each taken twice: of the whole frame, and of what lies within any black borders.
"""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from sitegen.records import Floats, Frames, Pixels
from sitegen.summary import RemovedFrame

RATE = 4
LUMAS, VALUES = 48, 60
"""How many of a print's values are lumas, and how many there are in all."""
LEAST_CONTRAST = 4.0
"""The spread of luma below which a print could belong to any video."""
BLACK, NEARLY_BLACK = 16, 19
THINNEST_BORDER, WIDEST_BORDER = 0.4, 0.36
"""In lines of a miniature, and as a share of its side."""


class Printer:
    """Takes the prints of the frames that pass through it."""

    def __init__(self) -> None:
        self._sums: dict[int, Floats] = {}

    def watch(self, batches: Iterable[Frames]) -> Iterator[Frames]:
        self._sums = {}  # A pass may start again.
        for batch in batches:
            slots, firsts = np.unique((batch.times * RATE + 1e-3).astype(int), return_index=True)
            # Every other row and column is plenty for so coarse a picture.
            luma = np.add.reduceat(batch.luma[:, ::2, ::2], firsts, dtype=np.float32)
            chroma = np.add.reduceat(batch.chroma, firsts, dtype=np.float32)
            whole = np.column_stack(
                [
                    luma.reshape(-1, 6, 3, 8, 4).mean((2, 4)).reshape(len(slots), -1),
                    chroma.reshape(-1, 2, 3, 3, 2, 8).mean((3, 5)).reshape(len(slots), -1),
                ]
            )
            counts = np.diff(firsts, append=len(batch.times)).astype(np.float32)
            typical = batch.luma[firsts].mean(axis=0, dtype=np.float32)
            borders = _border(typical.mean(axis=1)), _border(typical.mean(axis=0))
            inner = np.c_[
                _cells(batch.luma, borders, (6, 8)), _cells(batch.chroma, borders, (3, 2))
            ]
            totals = np.c_[whole, np.add.reduceat(inner, firsts), counts]
            for slot, total in zip(slots.tolist(), totals, strict=True):
                self._sums[slot] = self._sums.get(slot, 0) + total
            yield batch

    def prints(self, duration: float, junk: Iterable[RemovedFrame]) -> Pixels:
        """(n, 2 * VALUES + 1). The last column is 1 where they say something about the footage."""
        slots = np.array(sorted(self._sums))
        sums = np.array([self._sums[slot] for slot in slots])
        # A frame stays on screen through any slots that have none.
        shown = np.searchsorted(slots, np.arange(max(round(duration * RATE), 1) + 1), "right") - 1
        means = (sums[:, :-1] / sums[:, -1:])[shown.clip(0)]
        prints = (means[:-1] + means[1:]) / 2
        telling = prints[:, :LUMAS].std(axis=1) >= LEAST_CONTRAST
        for frame in junk:
            telling[round(frame.start * RATE) : round(frame.end * RATE)] = False
        return np.asarray(np.c_[prints.round(), telling], np.uint8)


def telling_seconds(prints: Pixels) -> float:
    return int(prints[:, -1].sum()) / RATE


def whole_frames(prints: Pixels) -> Pixels:
    """(n, VALUES + 1), as are the next two."""
    return np.column_stack([prints[:, :VALUES], prints[:, -1]])


def within_borders(prints: Pixels) -> Pixels:
    inner = prints[:, -VALUES - 1 :].copy()
    inner[inner[:, :LUMAS].std(axis=1) < LEAST_CONTRAST, -1] = 0  # The borders gave it contrast.
    return inner


def mirrored(prints: Pixels) -> Pixels:
    """What `within_borders` would give for the mirror image."""
    lumas, chromas = np.arange(LUMAS).reshape(-1, 8), np.arange(LUMAS, VALUES).reshape(-1, 2)
    return within_borders(prints)[:, [*lumas[:, ::-1].flat, *chromas[:, ::-1].flat, VALUES]]


def _border(lines: Floats) -> float:
    """The share of a side that is black at both its ends, given each line's mean luma."""

    def depth(lines: Floats) -> float:
        first = int(np.argmax(lines[:-1] > NEARLY_BLACK))
        # That line is partly border, by as much as it is darker than the next.
        lit = (lines[first] - BLACK) / max(lines[first + 1] - BLACK, 1)
        return first + 1 - min(float(lit), 1)

    near, far = sorted((depth(lines), depth(lines[::-1])))
    border = (near + far) / 2 if far - near < 1 else near  # A dark sky may deepen one end.
    is_border = (
        THINNEST_BORDER <= border <= WIDEST_BORDER * len(lines) and max(lines) > NEARLY_BLACK
    )
    return border / len(lines) if is_border else 0


def _cells(frames: Pixels, borders: tuple[float, float], shape: tuple[int, int]) -> Floats:
    """(n, cells): the means that the frames would have, if stretched until the borders left."""

    def weights(lines: int, border: float, cells: int) -> Floats:
        edge = border * lines
        places = edge + (np.arange(lines) + 0.5) * (1 - 2 * border) - 0.5
        clear = min(math.ceil(edge - 0.1), (lines - 1) // 2)
        distances = np.abs(places.clip(clear, lines - 1 - clear)[:, None] - np.arange(lines))
        return np.asarray((1 - distances).clip(0).reshape(cells, -1, lines).mean(1), np.float32)

    rows, columns = map(weights, frames.shape[-2:], borders, shape)
    return np.asarray(rows @ (frames @ columns.T)).reshape(len(frames), -1)
