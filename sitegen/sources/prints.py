"""Recognising footage in another file, after a rewrap, a new encoding, a trim or a splice.

A print is half a second of video, averaged and reduced to 8×6 lumas and 2×3 chromas. There are
four a second. Two files share footage where a run of their prints agrees at one offset in time.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sitegen.records import Floats, Frames, Pixels
from sitegen.store.findings import Overlap
from sitegen.summary import RemovedFrame

RATE = 4
LUMAS = 48
LEAST_CONTRAST = 4.0
"""The spread of luma below which a print could belong to any video."""
TOLERANCE = 1.5
"""Mean difference, in levels, between two encodings of one print."""
MOTION_TOLERANCE = 0.6
"""The share of a print's change to the next that is allowed too, as frames fall between prints."""
FAST_CHANGE, EXACT_SHARE = 6.0, 0.08
LONGEST_GAP = 3
LEAST_RUN = 4
"""This and the gap are counted in prints."""
MOST_OFFSETS = 64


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
            totals = np.column_stack(
                [
                    luma.reshape(-1, 6, 3, 8, 4).mean((2, 4)).reshape(len(slots), -1),
                    chroma.reshape(-1, 2, 3, 3, 2, 8).mean((3, 5)).reshape(len(slots), -1),
                    np.diff(firsts, append=len(batch.times)).astype(np.float32),
                ]
            )
            for slot, total in zip(slots.tolist(), totals, strict=True):
                self._sums[slot] = self._sums.get(slot, 0) + total
            yield batch

    def prints(self, duration: float, junk: Iterable[RemovedFrame]) -> Pixels:
        """(n, 61). The last column is 1 where the print says something about the footage."""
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


class PrintIndex:
    """The prints of some contents, searchable by likeness."""

    def __init__(self, files: Mapping[str, Path]) -> None:
        from scipy.spatial import KDTree

        self._files, self._contents = files, list(files)
        outlines, places = [np.empty((0, 12), np.float32)], [np.empty((0, 2), int)]
        for number, file in enumerate(files.values()):
            prints = np.load(file)
            slots = np.flatnonzero(prints[:, -1])[:: RATE // 2]
            outlines.append(_outline(prints[slots]))
            places.append(np.c_[np.full(len(slots), number), slots])
        self._places = np.concatenate(places)
        self._tree = KDTree(np.concatenate(outlines), balanced_tree=False)

    def overlaps(self, file: Path, but: str = "") -> list[Overlap]:
        """Where the prints in `file` show any of the indexed contents `but` one."""
        prints = np.load(file)
        slots = np.flatnonzero(prints[:, -1])
        _, nearest = self._tree.query(_outline(prints[slots]), k=8, distance_upper_bound=12)
        rows, columns = np.nonzero(nearest < len(self._places))
        numbers, their_slots = self._places[nearest[rows, columns]].T
        found: list[Overlap] = []
        for number in np.unique(numbers):
            if (other := self._contents[number]) != but:
                ours, theirs = slots[rows][numbers == number], their_slots[numbers == number]
                found += _align(prints, np.load(self._files[other]), other, ours, theirs - ours)
        return found


def _outline(prints: Pixels) -> Floats:
    """(n, 12): few enough numbers for a tree to search."""
    blocks = prints[:, :LUMAS].reshape(-1, 3, 2, 4, 2).mean((2, 4), dtype=np.float32)
    return np.asarray(blocks.reshape(-1, 12))


def _align(
    ours: Pixels, theirs: Pixels, other: str, slots: NDArray[np.intp], offsets: NDArray[np.intp]
) -> Iterator[Overlap]:
    """Follow the likeliest offset, then the likeliest for what that leaves unexplained."""
    mine, others = ours[:, :-1].astype(np.float32), theirs[:, :-1].astype(np.float32)
    change = np.abs(np.diff(mine, axis=0, prepend=mine[:1], append=mine[-1:])).mean(axis=1)
    allowed = TOLERANCE + MOTION_TOLERANCE * np.maximum(change[:-1], change[1:])
    unexplained = ours[:, -1].astype(bool)

    def margins(offset: int) -> Floats:
        """How far within its tolerance each of our prints is, as a share of it."""
        first, last = max(0, -offset), max(0, -offset, min(len(mine), len(others) - offset))
        margin = np.zeros(len(mine), np.float32)
        difference = np.abs(mine[first:last] - others[first + offset : last + offset]).mean(axis=1)
        margin[first:last] = (1 - difference / allowed[first:last]).clip(0)
        return margin

    for _ in range(MOST_OFFSETS):
        voted = [offset for offset, _ in Counter(offsets.tolist()).most_common(4)]
        if not voted:
            return
        tried = {offset: margins(offset) for vote in voted for offset in (vote - 1, vote, vote + 1)}
        best = max(tried, key=lambda offset: (tried[offset][unexplained].sum(), -abs(offset)))
        agreeing = np.flatnonzero(tried[best])
        for run in np.split(agreeing, np.flatnonzero(np.diff(agreeing) > LONGEST_GAP + 1) + 1):
            telling = int(unexplained[run].sum())
            if telling >= max(1, min(LEAST_RUN, len(mine) - 2, len(others) - 2)):
                # The prints at a run's ends straddle its edges, and so do not agree.
                start, end = int(run[0] - 1) / RATE, int(run[-1] + 3) / RATE
                # Where the picture changes fast, a shift by one frame would show.
                fast = run[change[run] > FAST_CHANGE]
                difference = np.abs(mine[fast] - others[fast + best]).mean(axis=1)
                exact = bool(len(fast) and (difference <= EXACT_SHARE * change[fast]).mean() > 0.9)
                yield Overlap(other, start, end, best / RATE, (telling + 1) / RATE, exact)
                unexplained[run[0] : run[-1] + 1] = False
        left = unexplained[slots] & (offsets != best) & (offsets != voted[0])
        slots, offsets = slots[left], offsets[left]
