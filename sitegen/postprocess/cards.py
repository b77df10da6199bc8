"""Title cards and slides. They all look alike, yet each says something else."""

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from sitegen.records import Described, Pixels

CARD_SIZE = (64, 48)
FAINTEST_INK = 16  # Levels of luma.
LEAST_WRITING = 3  # Pixels of a miniature: a few letters.
READING_SECONDS = 1.25  # What goes by sooner is treated as any other picture.
REMEMBERED = 64  # A card that returns after more others is new again.


def card_miniature(picture: Pixels) -> Pixels:
    """An RGB card in grey, just large enough to tell its words from another's."""
    luma = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    return np.asarray(cv2.resize(luma, CARD_SIZE, interpolation=cv2.INTER_AREA), np.uint8)


def group_cards(frames: Sequence[Described], shots: Sequence[int]) -> dict[int, int]:
    """For each card's index, that of the first which says the same.

    A shot is one card, however many keyframes its credits roll through.
    """
    firsts: dict[int, int] = {}
    by_shot: dict[int, int] = {}
    seen: deque[tuple[int, Pixels]] = deque(maxlen=REMEMBERED)
    for index, (frame, shot) in enumerate(zip(frames, shots, strict=True)):
        if frame.card is None or frame.seconds < READING_SECONDS:
            continue
        if shot not in by_shot:
            repeated = (first for first, card in seen if _says_the_same(card, frame.card))
            by_shot[shot] = next(repeated, index)
        firsts[index] = by_shot[shot]
        if firsts[index] == index:
            seen.append((index, frame.card))
    return firsts


def _says_the_same(card: Pixels, other: Pixels) -> bool:
    return bool(np.count_nonzero(cv2.absdiff(card, other) > FAINTEST_INK) < LEAST_WRITING)
