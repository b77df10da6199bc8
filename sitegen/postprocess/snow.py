"""Telling snow from busy pictures, by time: snow shares nothing from frame to frame.

One frame of a crowd or of small print can look just like it, and one of snow under rolling bars
or a recorder's lettering can look like a picture.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from sitegen.records import Floats, Frames, Pixels

APART_SECONDS = 0.08  # Nearer frames may be repeats, or share what the codec carried over.
SHARED = 0.3  # The correlation above which two frames show the same thing. Chance gives 0.1.
LEAST_FLICKER = 3  # Mean levels of luma.


def with_nearby_luma(batches: Iterable[Frames]) -> Iterator[Frames]:
    """The same frames, with each sample's `nearby_luma` filled in."""
    for batch in batches:
        times = np.array([sample.time for sample in batch.samples])
        own = np.searchsorted(batch.times, times)
        before = np.searchsorted(batch.times, times - APART_SECONDS, side="right") - 1
        after = np.searchsorted(batch.times, times + APART_SECONDS)
        count = len(batch.times)
        samples = tuple(
            replace(sample, nearby_luma=batch.luma[[i for i in places if 0 <= i < count]])
            for sample, *places in zip(batch.samples, own, before, after, strict=True)
        )
        yield replace(batch, samples=samples)


def flickers(lumas: Pixels) -> bool:
    """Whether the first miniature differs much from all the others. It is quick to tell."""
    own, *others = lumas
    return all(cv2.norm(own, other, cv2.NORM_L1) > LEAST_FLICKER * own.size for other in others)


def shares_nothing(lumas: Pixels) -> bool:
    """Whether the first miniature has nothing in common with any of the others.

    Fine detail may have moved, since cameras pan and credits roll. Coarse shapes show through
    the noise of a weak signal.
    """
    for scale, match in ((4, np.vdot), (1, _best_match)):
        own, *others = (_detail(luma, scale) for luma in lumas)
        if any(match(own, other) > SHARED for other in others):
            return False
    return True


def without_bars(picture: Pixels) -> Pixels:
    """The RGB picture with its rows equally bright, and dim ones as strong as is usual."""
    rows = picture - picture.mean(axis=1, keepdims=True, dtype=np.float32)
    strengths = rows.std(axis=(1, 2), keepdims=True) + 1
    gains = np.maximum(np.median(strengths) / strengths, 1)
    return np.asarray((128 + rows * gains).clip(0, 255), np.uint8)


def _detail(luma: Pixels, scale: int) -> Floats:
    """Whether each place is lighter or darker than the next in its row, at unit length.

    Bars that roll up the screen leave no trace in it, and lettering counts only for its area.
    """
    smooth = cv2.blur(luma.astype(np.float32), (scale, scale))
    steps = np.sign(smooth[:, scale + 1 :] - smooth[:, : -scale - 1])
    steps -= steps.mean(axis=0)  # The edges of borders run the whole height.
    return np.asarray(steps / (np.linalg.norm(steps) + 1), np.float32)


def _best_match(detail: Floats, other: Floats) -> float:
    """Their correlation at the best shift."""
    spectrum = np.fft.rfft2(detail) * np.fft.rfft2(other).conj()
    return float(np.fft.irfft2(spectrum, detail.shape).max())
