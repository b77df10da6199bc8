"""Bring a stretch of frames to the form that the detectors read, whatever its rate and borders."""

from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from sitegen.records import Floats, Frames, Pixels

Indices = NDArray[np.intp]
Seconds = NDArray[np.float64]

HEIGHT, WIDTH = 16, 32
MOST_FRAMES_A_SECOND = 32
SHARPEST_SEAM = 15  # Levels. Length counts for more than contrast, and 16 points sum within a byte.
BLANK_CONTRAST = 3.0  # Levels. One line of small white text on black has about five.
BRIGHTEST_BORDER = 26  # Studio black is 16.
WIDEST_BORDER = 0.36  # Of the frame, on each side: an upright phone video in a 16:9 frame.


@dataclass(frozen=True, eq=False)
class Strip:
    """Consecutive frames without borders, at most MOST_FRAMES_A_SECOND of them a second."""

    times: Seconds
    """(n,)"""
    luma: Pixels
    """(n, HEIGHT, WIDTH)"""
    chroma: Pixels
    """(n, 2, HEIGHT / 4, WIDTH / 4)"""
    seams: tuple[Pixels, Pixels]
    """(n, HEIGHT) and (n, WIDTH) the strength of a straight edge along each row and column."""
    change: Floats
    """(n,) mean absolute change of luma plus that of chroma since the frame before."""
    brightness: Floats
    """(n,) mean luma."""
    contrast: Floats
    """(n,) standard deviation of luma."""

    def shown_at(self, times: Seconds) -> Indices:
        return shown_at(self.times, times)

    def around(self, frames: Indices, offsets: Indices) -> Indices:
        """(frames, offsets) the neighbours of each frame, stopping at the strip's ends."""
        return np.asarray(np.clip(frames[:, None] + offsets, 0, len(self.times) - 1))


def make_strip(frames: Frames) -> Strip:
    """Crop, shrink and thin the frames."""
    lit = frames.luma.max(axis=0) > BRIGHTEST_BORDER
    border = _border_share(lit.any(axis=1)), _border_share(lit.any(axis=0))
    detailed = _resampled(frames.luma, border, 2 * HEIGHT, 2 * WIDTH)
    luma = halve(detailed)
    chroma = halve(_resampled(frames.chroma, border, HEIGHT // 2, WIDTH // 2))
    times, change = frames.times, _change(luma) + _change(chroma)

    # Keeping the frame that changes most in each slot keeps every cut on its exact frame.
    slots = np.floor(times * MOST_FRAMES_A_SECOND)
    kept = np.lexsort((-change, slots))[np.diff(slots, prepend=-np.inf) > 0]
    if len(kept) < len(times):
        times, detailed, luma, chroma = times[kept], detailed[kept], luma[kept], chroma[kept]
        change = _change(luma) + _change(chroma)

    levels = luma.reshape(len(luma), -1).astype(np.float32)
    brightness = row_means(luma)
    levels -= brightness[:, None]
    contrast = np.sqrt(np.vecdot(levels, levels) / levels.shape[1])
    return Strip(times, luma, chroma, _seams(detailed), change, brightness, contrast)


def shown_at(frame_times: Seconds, times: Seconds) -> Indices:
    """The frame on screen at each time; the first or last for times outside the frames."""
    return np.maximum(np.searchsorted(frame_times, times, side="right") - 1, 0)


def halve(pictures: Pixels) -> Pixels:
    """Average 2 × 2 blocks of (..., height, width) pictures, stacked so that one call does all."""
    *stack, height, width = pictures.shape
    tall = pictures.reshape(-1, width)
    halved = cv2.resize(tall, (width // 2, len(tall) // 2), interpolation=cv2.INTER_AREA)
    return cast(Pixels, halved.reshape(*stack, height // 2, width // 2))


def difference(first: Pixels, second: Pixels) -> Pixels:
    """The absolute difference of two stacks of pictures of one shape."""
    rows = len(first)
    apart = cv2.absdiff(first.reshape(rows, -1), second.reshape(rows, -1))
    return cast(Pixels, apart.reshape(first.shape))


def row_means(pictures: Pixels) -> Floats:
    """(n,) the mean of each of n pictures."""
    rows = pictures.reshape(len(pictures), -1)
    sums = cv2.reduce(rows, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S)
    return (sums[:, 0] / rows.shape[1]).astype(np.float32)


def _border_share(lit: NDArray[np.bool_]) -> float:
    """The share of the lines at each end that stay black, counting the line that is half black."""
    lines = min(int(lit.argmax()), int(lit[::-1].argmax()))
    return min((lines + 1) / len(lit), WIDEST_BORDER) if lines else 0.0


def _resampled(pictures: Pixels, border: tuple[float, float], height: int, width: int) -> Pixels:
    *stack, old_height, old_width = pictures.shape
    top, left = round(border[0] * old_height), round(border[1] * old_width)
    rows = np.linspace(top, old_height - 1 - top, height).round().astype(np.intp)
    tall = pictures.take(rows, axis=-2).reshape(-1, old_width)[:, left : old_width - left]
    stretched = cast(Pixels, cv2.resize(tall, (width, len(tall))))
    return stretched.reshape(*stack, height, width)


def _seams(detailed: Pixels) -> tuple[Pixels, Pixels]:
    """Edges are read before halving, where a join of two pictures stands out from their detail."""
    count = len(detailed)
    seams = []
    # With the frames last, each line is one run of memory through all of them.
    pixels = cv2.transpose(detailed.reshape(count, -1)).reshape(*detailed.shape[1:], count)
    for lines in pixels[:, 1::4], pixels[::2].swapaxes(0, 1):
        runs = np.ascontiguousarray(lines).reshape(len(lines), -1)
        steps = cv2.absdiff(runs[2:], runs[:-2])
        excess = cv2.subtract(steps[2:-2], cv2.max(steps[4:], steps[:-4]))
        capped = cv2.threshold(excess, SHARPEST_SEAM, 0, cv2.THRESH_TRUNC)[1].reshape(
            len(excess), -1, count
        )
        strength = np.pad(capped.sum(axis=1, dtype=np.uint8), ((3, 3), (0, 0)))
        seams.append(np.maximum(strength[::2], strength[1::2]).T)
    return seams[0], seams[1]


def _change(pictures: Pixels) -> Floats:
    return row_means(difference(pictures, np.concatenate([pictures[:1], pictures[:-1]])))
