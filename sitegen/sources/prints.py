"""Knowing footage in another file, after a new encoding, a trim, a splice, borders or mirroring.

Two files share footage where a run of their prints agrees at one offset in time.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sitegen.records import Floats, Pixels
from sitegen.sources.printing import LUMAS, RATE, mirrored, whole_frames, within_borders
from sitegen.store.findings import Overlap

TOLERANCE = 1.5
"""Mean difference, in levels, between two encodings of one print."""
MOTION_TOLERANCE = 0.6
"""The share of a print's change to the next that is allowed too, as frames fall between prints."""
FAST_CHANGE, EXACT_SHARE = 6.0, 0.08
LONGEST_GAP = 3
LEAST_RUN = 4
"""This and the gap are counted in prints."""
MOST_OFFSETS = 64

Slots = NDArray[np.intp]


class PrintIndex:
    """The prints of some contents, searchable by likeness."""

    def __init__(self, files: Mapping[str, Path]) -> None:
        self._whole, self._inner = _Tree(files, whole_frames), _Tree(files, within_borders)

    def overlaps(self, file: Path, but: str = "") -> list[Overlap]:
        """Where the prints in `file` show any of the indexed contents `but` one.

        Whole frames are tried first, since a dark scene can be mistaken for a border.
        """
        prints, found = np.load(file), list[Overlap]()
        unexplained: dict[str, NDArray[np.bool_]] = {}
        for ours, tree in (
            (whole_frames(prints), self._whole),
            (within_borders(prints), self._inner),
            (mirrored(prints), self._inner),
        ):
            for other, slots, offsets in tree.near(ours):
                left = unexplained.setdefault(other, prints[:, -1].astype(bool))
                if other != but and (wanted := left[slots]).any():
                    theirs = tree.prints(other)
                    found += _align(ours, theirs, other, slots[wanted], offsets[wanted], left)
        return found


class _Tree:
    """One of the two prints of each content."""

    def __init__(self, files: Mapping[str, Path], choose: Callable[[Pixels], Pixels]) -> None:
        from scipy.spatial import KDTree

        self._files, self._contents, self._choose = files, list(files), choose
        outlines, places = [np.empty((0, 12), np.float32)], [np.empty((0, 2), int)]
        for number, prints in enumerate(map(self.prints, files)):
            slots = np.flatnonzero(prints[:, -1])[:: RATE // 2]
            outlines.append(_outline(prints[slots]))
            places.append(np.c_[np.full(len(slots), number), slots])
        self._places = np.concatenate(places)
        self._tree = KDTree(np.concatenate(outlines), balanced_tree=False)

    def prints(self, content: str) -> Pixels:
        return self._choose(np.load(self._files[content]))

    def near(self, prints: Pixels) -> Iterator[tuple[str, Slots, Slots]]:
        """Each content with prints like these: which of these, and how much later it has them."""
        slots = np.flatnonzero(prints[:, -1])
        _, nearest = self._tree.query(_outline(prints[slots]), k=8, distance_upper_bound=12)
        rows, columns = np.nonzero(nearest < len(self._places))
        numbers, their_slots = self._places[nearest[rows, columns]].T
        for number in np.unique(numbers):
            ours, theirs = slots[rows][numbers == number], their_slots[numbers == number]
            yield self._contents[number], ours, theirs - ours


def _outline(prints: Pixels) -> Floats:
    """(n, 12): few enough numbers for a tree to search."""
    blocks = prints[:, :LUMAS].reshape(-1, 3, 2, 4, 2).mean((2, 4), dtype=np.float32)
    return np.asarray(blocks.reshape(-1, 12))


def _align(
    ours: Pixels,
    theirs: Pixels,
    other: str,
    slots: Slots,
    offsets: Slots,
    unexplained: NDArray[np.bool_],
) -> Iterator[Overlap]:
    """Follow the likeliest offset, then the likeliest for what is left, clearing `unexplained`."""
    mine, others = ours[:, :-1].astype(np.float32), theirs[:, :-1].astype(np.float32)
    change = np.abs(np.diff(mine, axis=0, prepend=mine[:1], append=mine[-1:])).mean(axis=1)
    allowed = TOLERANCE + MOTION_TOLERANCE * np.maximum(change[:-1], change[1:])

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
            telling = int((unexplained[run] & ours[run, -1]).sum())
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
