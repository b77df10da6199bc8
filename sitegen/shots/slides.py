"""Find changes of slide and of title card, which alter too little for the networks to see.

A slide ends when much of its writing is erased, and the screen holds still before and after.
Writing that is only added, such as the next point of a list, belongs to the same slide.
"""

from collections.abc import Iterator
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from sitegen.records import LUMA_SHAPE, Frames, Pixels
from sitegen.shots.strip import Indices, Seconds, difference, row_means, shown_at

Mask = NDArray[np.bool_]

TICKS_A_SECOND = 4
HOLD_TICKS = 5  # Over a second, so that a clock's digits never count as still.
CHANGE_TICKS = 1, 3, 6  # The lengths of change that are tried, shortest first.

FAINTEST_INK = 10  # Levels of luma.
LEAST_MULTIPLE = 3  # Of the swing in the holds, which a slow drift does not reach.
PLAIN_STEP, LEAST_PLAIN_SHARE = 3, 0.55  # Most of a page is within a few levels of its neighbour.
LEAST_FROZEN_SHARE = 0.97  # A photograph that does not stir serves as plain paper.
MOST_MOVING_SHARE = 0.4  # Room for a speaker's inset.
MOST_STRAYED_SHARE = 0.1  # Of the pixels that change.
PAGE_ROWS = round(0.73 * LUMA_SHAPE[0])  # Subtitles are below these.
MARGIN_COLUMNS = round(0.2 * LUMA_SHAPE[1])  # Clocks, logos and page numbers keep to these.

# In pixels of the miniature, where a pointer covers about four.
SHORTEST_LINE = 6
LEAST_ERASED = 4
AMPLY_ERASED = 24  # Enough even where lines run together with the detail of a photograph.
ERASED_SHARE_OF_LINE = 0.12
REWRITTEN_SHARE_OF_PAGE = 0.15


def find_slide_changes(frames: Frames, start: float, end: float) -> list[tuple[float, float]]:
    """The starts and ends of the changes centred between two times. A sudden one has no length."""
    reach = HOLD_TICKS + CHANGE_TICKS[-1] + 1
    ticks = np.arange(start * TICKS_A_SECOND - reach, end * TICKS_A_SECOND + reach)
    shown = shown_at(frames.times, ticks / TICKS_A_SECOND)
    pages = frames.luma[shown, :PAGE_ROWS]
    taken = np.zeros(len(ticks), bool)
    found = []
    for old, new, still, changed in _changes(pages):
        if taken[old:new].any() or not _is_another_page(pages[old], pages[new], still, changed):
            continue
        between = slice(shown[old], shown[new] + 1)
        passage = frames.luma[between, :PAGE_ROWS]
        if not _is_camera_move(passage[:, still], int(changed.sum())):
            taken[old:new] = True
            found.append(_timed(frames.times[between], passage[:, changed]))
    return [(first, last) for first, last in found if start <= (first + last) / 2 < end]


def _changes(pages: Pixels) -> Iterator[tuple[int, int, Mask, Mask]]:
    """Two pages, the pixels that are still around them, and those of these that change."""
    plain = _share(difference(pages[..., 1:], pages[..., :-1]) <= PLAIN_STEP) > LEAST_PLAIN_SHARE
    frozen = _share(difference(pages, np.roll(pages, 1, axis=0)) < PLAIN_STEP) > LEAST_FROZEN_SHARE
    plain |= frozen | np.roll(frozen, -1)
    if not plain.any():
        return
    swings = _swings(pages)
    for length in CHANGE_TICKS:
        old = np.arange(HOLD_TICKS, len(pages) - HOLD_TICKS - length)
        new = old + length
        swing, change = (
            np.maximum(swings[old - HOLD_TICKS], swings[new]),
            difference(pages[old], pages[new]),
        )
        still = swing <= FAINTEST_INK
        changed = still & (change > FAINTEST_INK) & (change // LEAST_MULTIPLE >= swing)
        wanted = plain[old] & plain[new] & (_share(still) > 1 - MOST_MOVING_SHARE)
        for pair in np.flatnonzero(wanted & (_share(changed) * still[0].size >= LEAST_ERASED)):
            yield int(old[pair]), int(new[pair]), still[pair], changed[pair]


def _swings(pages: Pixels) -> Pixels:
    """How far each pixel, or one beside it, varies over the hold that each page begins."""
    hold = np.ones((HOLD_TICKS + 1, 1), np.uint8)
    rows = pages.reshape(len(pages), -1)
    swing = cv2.dilate(rows, hold, anchor=(0, 0)) - cv2.erode(rows, hold, anchor=(0, 0))
    spread = cv2.dilate(swing.reshape(-1, pages.shape[2]), np.ones((3, 3), np.uint8))
    return cast(Pixels, spread.reshape(pages.shape))


def _is_another_page(old: Pixels, new: Pixels, still: Mask, changed: Mask) -> bool:
    """Whether much of the old writing is in lines that lose some of it."""
    paper = cv2.medianBlur(old, 15).astype(np.int16)
    ink, ink_left = np.abs(old - paper), np.abs(new - paper)
    if not _lines(ink > FAINTEST_INK).any():
        ink, ink_left = ink_left, ink  # The first writing on a blank screen is a page too.
    lines = _lines(still & (ink > FAINTEST_INK))
    erased = changed & (ink - ink_left > np.maximum(FAINTEST_INK, ink / 3))
    sizes = np.bincount(lines.ravel())[1:]
    losses = np.bincount(lines[erased], minlength=len(sizes) + 1)[1:]
    rewritten = losses >= np.clip(ERASED_SHARE_OF_LINE * sizes, LEAST_ERASED, AMPLY_ERASED)
    return bool(sizes[rewritten].sum() > REWRITTEN_SHARE_OF_PAGE * sizes.sum())


def _lines(written: Mask) -> Indices:
    """The number of each written pixel's line; 0 for all that is no line, or is in a margin."""
    words_joined = cv2.morphologyEx(written.view(np.uint8), cv2.MORPH_CLOSE, np.ones((1, 5)))
    _, line_of, boxes, _ = cv2.connectedComponentsWithStats(words_joined)
    left, _, width, height, _ = boxes.T
    central = (left + width > MARGIN_COLUMNS) & (left < written.shape[1] - MARGIN_COLUMNS)
    is_line = central & (width >= np.maximum(SHORTEST_LINE, height))
    return np.where(written & is_line.take(line_of), line_of, 0)


def _is_camera_move(passage: Pixels, changed: int) -> bool:
    """Whether (frames, pixels) pass through levels that are in neither end, as in a pan.

    Slides may move as they change too, but no camera gives a background as even as theirs.
    """
    ends = passage[[0, -1]].astype(np.int16)
    paper = np.median(ends, axis=1, keepdims=True)
    if (np.abs(ends - paper) <= PLAIN_STEP).mean(axis=1).min() > LEAST_PLAIN_SHARE:
        return False
    strayed = np.abs(passage - np.clip(passage, ends.min(axis=0), ends.max(axis=0)))
    return bool((strayed > FAINTEST_INK).sum(axis=1).max() > MOST_STRAYED_SHARE * changed)


def _timed(times: Seconds, changed: Pixels) -> tuple[float, float]:
    """When (frames, pixels) start to leave their first levels, and when they near their last."""
    moved = changed.astype(np.float32) - changed[0]
    progress = moved @ moved[-1] / (moved[-1] @ moved[-1])
    return float(times[np.argmax(progress > 0.1)]), float(times[np.argmax(progress > 0.9)])


def _share(masks: Mask) -> NDArray[np.float32]:
    return row_means(masks.view(np.uint8))
