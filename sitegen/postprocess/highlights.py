"""The poster, and the few pictures that stand beside it on a collection's card."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from sitegen.postprocess.likeness import Points, same_view
from sitegen.postprocess.ranking import Pick, weights_of
from sitegen.records import Described, Pixels

COUNT = 8  # A card shows five. The rest step in for any that a curator hides.
CONTENDERS = 200  # Of the first picks, to bound the time on a long tape.
NEAR_BLACK, WELL_LIT = 28, 85  # Mean luma.
FULL_CONTRAST = 45  # The deviation of luma.
FULL_SHARPNESS = 0.2  # Mean Laplacian over that deviation.
CARD_APPEAL = 0.02  # Lettering is the poster only where there is little else.
LEAST_APPEAL, FAIR_APPEAL = 0.03, 0.35
TYPICAL = 0.1  # This much further from the middle of the video's subjects costs a factor of e.
NEAR_IDENTICAL = 0.3  # A likeness of views.


def appeal(picture: Pixels) -> float:
    """How clear and well lit an RGB picture is, from 0 for one that is nearly black to 1."""
    luma = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    brightness, contrast = np.ravel(cv2.meanStdDev(luma))
    sharpness = cv2.norm(cv2.Laplacian(luma, cv2.CV_16S), cv2.NORM_L1) / luma.size / (contrast + 1)
    scores = [
        (brightness - NEAR_BLACK) / (WELL_LIT - NEAR_BLACK),
        1 - np.count_nonzero((luma < 16) | (luma > 240)) / luma.size / 2,
        contrast / FULL_CONTRAST,
        sharpness / FULL_SHARPNESS,
    ]
    return float(np.clip(scores, 0, 1).prod())


def choose_highlights(
    frames: Sequence[Described], points: Points, picks: Sequence[Pick], cards: Mapping[int, int]
) -> list[int]:
    """The poster's index, then those of early picks that are clear and repeat no other."""
    contenders = [pick.index for pick in picks[:CONTENDERS]]
    chosen = [_poster(frames, points, contenders)]

    def repeats(index: int) -> bool:
        alike = same_view(points, index, chosen) > NEAR_IDENTICAL
        return any(
            cards[index] == cards[other] if index in cards and other in cards else is_alike
            for other, is_alike in zip(chosen, alike, strict=True)
        )

    def is_second_best(index: int) -> bool:
        return frames[index].card is not None or frames[index].appeal < FAIR_APPEAL

    for index in sorted(contenders, key=is_second_best):
        if len(chosen) < COUNT and frames[index].appeal >= LEAST_APPEAL and not repeats(index):
            chosen.append(index)
    return chosen


def _poster(frames: Sequence[Described], points: Points, contenders: list[int]) -> int:
    """The keyframe that is most like the video as a whole, as far as it is also a good picture."""
    weights = weights_of(points, [frame.seconds for frame in frames])
    centre = np.average(points.subjects, axis=0, weights=weights)
    distances = ((points.subjects - centre) ** 2).sum(axis=1)

    def merit(index: int) -> float:
        frame = frames[index]
        quality = (frame.appeal + LEAST_APPEAL) * (1 if frame.card is None else CARD_APPEAL)
        subject = 1 + frame.verdict.informativeness
        return round(float(quality**2 * subject * np.exp(-distances[index] / TYPICAL)), 9)

    return max(contenders, key=merit)
