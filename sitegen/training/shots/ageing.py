"""Make a clean reel look like an old print, a broadcast or a poor copy."""

import cv2
import numpy as np
from numpy.random import Generator

from sitegen.records import CHROMA_SHAPE
from sitegen.training.shots.clips import ACROSS, DOWN, WIDTH, Clip, film, log_uniform, per_frame


def aged(
    rng: Generator, reel: Clip, rate: float, joins: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The luma and chroma of the reel as an old print, a broadcast or a poor copy shows it.

    A print's exposure jumps in the frames at its `joins`.
    """
    count = len(reel)
    old_film = rng.random() < 0.3
    if old_film:
        reel[..., 1:] = rng.normal(0, 3, 2)
        if rng.random() < 0.5:
            reel = film(reel, 1.05, *rng.normal(0, log_uniform(rng, 0.001, 0.012), (3, count)))
    if rng.random() < 0.2:  # A station's banner, which stays through every transition.
        top, width = rng.integers(27, 33), rng.integers(12, 90)
        reel[:, top:, :width] = rng.normal((110, 0, 0), (40, 15, 15), reel[0, top:, :width].shape)
    if rng.random() < 0.12:  # Borders that are not black enough, or even enough, to be cropped.
        left, right = rng.integers(0, 12, 2)
        reel[:, :, :left] = reel[:, :, WIDTH - right :] = (rng.uniform(0, 25), 0, 0)
    if rng.random() < 0.06:  # A picture set in a fixed surround.
        surround = np.maximum(np.abs(ACROSS), np.abs(DOWN + 0.1)) > rng.uniform(0.6, 0.85)
        reel[:, surround] = reel[0, ::-1][surround]

    luma = np.ascontiguousarray(reel[..., 0])
    if old_film:
        flicker = log_uniform(rng, 0.005, 0.12)
        gain, tilt = (per_frame(rng.normal(0, flicker, count))[..., 0] for _ in range(2))
        gain[joins.clip(max=count - 1)] += rng.normal(0, 0.25, (len(joins), 1, 1)) * rng.random()
        luma *= (1 + gain + tilt * DOWN / 2) * (1 - (ACROSS**2 + DOWN**2) * rng.uniform(0, 0.3))
        luma = luma * log_uniform(rng, 0.2, 1.1) + rng.uniform(0, 70)
    # Grain is new in every frame; a codec's errors last until its next key picture.
    noise = rng.standard_normal((64, *luma.shape[1:]), np.float32)
    luma += noise[rng.integers(64, size=count)] * log_uniform(rng, 0.1, 5 if old_film else 2)
    key_pictures = (np.arange(count) / rate / rng.uniform(0.5, 4)).astype(int) % 64
    luma += noise[key_pictures] * log_uniform(rng, 0.1, 2.5)

    size = CHROMA_SHAPE[1], CHROMA_SHAPE[0] * count
    small = cv2.resize(reel.reshape(-1, WIDTH, 3), size, interpolation=cv2.INTER_AREA)
    chroma = small.reshape(count, *CHROMA_SHAPE, 3)[..., 1:].transpose(0, 3, 1, 2)
    luma, chroma = (luma + 16.5).clip(0, 255), (chroma + 128.5).clip(0, 255)
    return luma.astype(np.uint8), chroma.astype(np.uint8)
