"""Clips in miniature, and the curves and the camera that made-up footage is drawn with."""

import cv2
import numpy as np
from numpy.random import Generator

from sitegen.records import LUMA_SHAPE
from sitegen.shots.strip import Seconds

Clip = np.ndarray
"""(frames, 36, 64, 3) float32 YCbCr, with black at 0 and neutral chroma at 0."""
Setting = float | np.ndarray
"""Of a camera: one number for the whole clip, or one a frame."""

HEIGHT, WIDTH = LUMA_SHAPE
WHITE = 219
WHITE_COLOUR = np.array([WHITE, 0, 0], np.float32)
BLACK_LEVELS = np.array([16, 128, 128], np.float32)
ACROSS, DOWN = np.meshgrid(
    *(np.linspace(-1, 1, side, dtype=np.float32) for side in (WIDTH, HEIGHT))
)


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def random_colour(rng: Generator) -> np.ndarray:
    """A grey or, as often, a colour."""
    return np.array([rng.uniform(0, WHITE), *rng.normal(0, 30, 2) * rng.integers(2)], np.float32)


def per_frame(values: np.ndarray) -> np.ndarray:
    return values.astype(np.float32)[:, None, None, None]


def mix(old: Clip, new: Clip, share: float | np.ndarray) -> Clip:
    return np.asarray(old + (new - old) * share)


def wander(rng: Generator, times: Seconds, turns_a_second: float) -> np.ndarray:
    """A smooth random curve of about unit size."""
    speeds = rng.uniform(0.3, 1.7, 3) * turns_a_second * 2 * np.pi
    return np.asarray(np.sin(times[:, None] * speeds + rng.uniform(0, 7, 3)).sum(axis=1) / 1.5)


def ramp(rng: Generator, times: Seconds, seconds: float) -> np.ndarray:
    """Rises smoothly from 0 to 1 over `seconds`, somewhere in the clip."""
    return eased(np.clip((times - rng.uniform(0, times[-1])) / seconds + 0.5, 0, 1))


def eased(share: np.ndarray) -> np.ndarray:
    """Shares from 0 to 1 that start and stop gently."""
    return np.asarray(share * share * (3 - 2 * share))


def film(
    pictures: Clip | list[Clip], zoom: Setting, across: Setting, down: Setting, roll: Setting
) -> Clip:
    """View each picture through a camera that may zoom, pan, tilt and roll."""
    height, width = pictures[0].shape[:2]
    scale = np.ones(len(pictures)) * width / WIDTH / zoom
    cos, sin = scale * np.cos(roll), scale * np.sin(roll)
    x = width * (0.5 + across) - (cos * WIDTH - sin * HEIGHT) / 2
    y = height * (0.5 + down) - (sin * WIDTH + cos * HEIGHT) / 2
    matrices = np.stack([cos, -sin, x, sin, cos, y], axis=1).reshape(-1, 2, 3)
    flags, border = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REFLECT
    return np.stack(
        [
            cv2.warpAffine(picture, matrix, (WIDTH, HEIGHT), flags=flags, borderMode=border)
            for picture, matrix in zip(pictures, matrices, strict=True)
        ]
    )
