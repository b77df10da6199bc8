"""What happens within a shot and must not be taken for its end."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from sitegen.records import Pixels
from sitegen.shots.strip import Seconds
from sitegen.training.shots.clips import (
    ACROSS,
    BLACK_LEVELS,
    DOWN,
    HEIGHT,
    WHITE_COLOUR,
    WIDTH,
    Clip,
    film,
    log_uniform,
    mix,
    per_frame,
    ramp,
    wander,
)
from sitegen.training.shots.made_shots import lettering, with_object


def _glow(rng: Generator) -> np.ndarray:
    """(36, 64, 1) a broad patch of light."""
    x, y = rng.uniform(-1, 1, 2).tolist()
    distance: np.ndarray = (ACROSS - x) ** 2 + (DOWN - y) ** 2
    return np.asarray(np.exp(-distance * log_uniform(rng, 0.03, 2)))[..., None]


def flashes(rng: Generator, times: Seconds, clip: Clip, _: Pixels) -> Clip:
    for start in rng.choice(times, rng.integers(1, 4)):
        age = times - start
        hold, decay = rng.uniform(0, 0.09), log_uniform(rng, 0.005, 0.1)
        power = per_frame((age >= 0) * np.exp(-np.maximum(age - hold, 0) / decay)) * _glow(rng)
        clip = clip * (1 + power * rng.uniform(0, 2.5))
        clip = mix(clip, WHITE_COLOUR, np.minimum(power * log_uniform(rng, 0.05, 1.3), 1))
    return clip


def relighting(rng: Generator, times: Seconds, clip: Clip, _: Pixels) -> Clip:
    share = per_frame(ramp(rng, times, log_uniform(rng, 0.03, 3))) * _glow(rng)
    tint = np.float32(rng.normal(0, (10, 6, 6)))
    return mix(clip, clip * log_uniform(rng, 0.4, 3.5) + tint, share)


def crossing(rng: Generator, times: Seconds, clip: Clip, still: Pixels) -> Clip:
    radius = rng.uniform(0.4, 1.4)
    speed = rng.choice([-2, 2]) * (1 + radius) / log_uniform(rng, 0.25, 2.5)
    across = (times - rng.uniform(0.3, 0.7) * times[-1]) * speed
    blurred = cv2.GaussianBlur(still, (0, 0), rng.uniform(1, 5))
    return with_object(rng, clip, blurred, across, across * rng.normal(0, 0.2), radius)


def whip_pan(rng: Generator, times: Seconds, clip: Clip, _: Pixels) -> Clip:
    share = ramp(rng, times, log_uniform(rng, 0.2, 2))
    across = share * rng.normal(0, 0.8)
    clip = film(clip, 1 + share * rng.exponential(0.3), across, share * rng.normal(0, 0.3), 0)
    smears = np.abs(np.diff(across, prepend=across[0])) * WIDTH * rng.uniform(0, 0.7)
    for frame in np.flatnonzero(smears >= 2):
        clip[frame] = cv2.blur(clip[frame], (int(smears[frame]), 1))
    return clip


def turning(rng: Generator, times: Seconds, clip: Clip, still: Pixels) -> Clip:
    """A pan or tilt that ends on quite another view."""
    axis = 2 if rng.random() < 0.7 else 1
    other = cv2.resize(still, (WIDTH, HEIGHT))[None] - BLACK_LEVELS
    near = np.concatenate([clip, np.flip(clip, axis)], axis)
    far = np.concatenate([np.flip(other, axis), other], axis) * rng.uniform(0.2, 1.1)
    place = np.linspace(-1, 1, near.shape[axis], dtype=np.float32).reshape(-1, *[1] * (3 - axis))
    # A straight, sharp join would make this a push.
    bends = wander(rng, np.linspace(0, 1, near.shape[3 - axis]), 1).astype(np.float32)
    place = place + rng.uniform(0.05, 0.25) * bends.reshape(-1, *[1] * axis)
    panorama = mix(near, far, np.clip(0.5 + place * log_uniform(rng, 1, 12), 0, 1))
    zoom = rng.uniform(1, 1.5)
    travel = (ramp(rng, times, log_uniform(rng, 0.3, 3)) - 0.5) * rng.choice([-0.5, 0.5])
    if axis == 2:
        return film(panorama, 2 * zoom, travel, travel * rng.normal(0, 0.3), 0)
    return film(panorama, zoom, travel * rng.normal(0, 0.3), travel, 0)


def panning(rng: Generator, times: Seconds, clip: Clip, still: Pixels) -> Clip:
    """A pan or tilt from one side of a photograph to the other."""
    zoom, axis = rng.uniform(1.7, 3), int(rng.random() < 0.3)
    path = np.outer(rng.normal(0, 0.15, 2) * rng.integers(2), np.ones(len(times)))
    path[axis] = rng.choice([-1, 1])
    across, down = path * (ramp(rng, times, log_uniform(rng, 0.25, 3)) - 0.5) * (1 - 1 / zoom)
    return film([still - BLACK_LEVELS] * len(clip), zoom, across, down, 0)


def zooming(rng: Generator, times: Seconds, clip: Clip, _: Pixels) -> Clip:
    zoom = rng.uniform(1.5, 3.5) ** ramp(rng, times, log_uniform(rng, 0.3, 3))
    across, down = rng.uniform(-0.5, 0.5, (2, 1)) * (1 - 1 / zoom)
    return film(clip, zoom, across, down, 0)


def shaking(rng: Generator, times: Seconds, clip: Clip, _: Pixels) -> Clip:
    size = log_uniform(rng, 0.01, 0.08)
    return film(clip, 1.1, *(size * wander(rng, times, rng.uniform(1, 5)) for _ in range(3)))


def refocusing(rng: Generator, times: Seconds, clip: Clip, _: Pixels) -> Clip:
    sigmas = 0.2 + ramp(rng, times, rng.uniform(0.2, 1.5)) * rng.uniform(0.7, 3)
    return np.stack([cv2.GaussianBlur(f, (9, 9), s) for f, s in zip(clip, sigmas, strict=True)])


def caption(rng: Generator, times: Seconds, clip: Clip, still: Pixels) -> Clip:
    """Words, a banner or an inset picture appear, at once or slowly."""
    share = per_frame(ramp(rng, times, log_uniform(rng, 0.01, 1)))
    if rng.random() < 0.5:
        return mix(clip, WHITE_COLOUR, share * lettering(rng))
    banner = rng.random() < 0.6
    area = (rng.uniform(0.4, 0.7) < DOWN) if banner else (DOWN < 0) & (rng.uniform(0, 0.4) < ACROSS)
    return mix(clip, cv2.resize(still, (WIDTH, HEIGHT)) - BLACK_LEVELS, share * area[..., None])


def subtitles(rng: Generator, times: Seconds, clip: Clip, _: Pixels) -> Clip:
    """Lines that replace each other, perhaps in a dark box."""
    cues = (times / rng.uniform(0.6, 2) + rng.random()).astype(int)
    words = np.stack(
        [lettering(rng, subtitle=True) * (rng.random() < 0.8) for _ in range(cues[-1] + 1)]
    )
    if rng.random() < 0.5:
        boxes = words.any(axis=1, keepdims=True) & words.any(axis=2, keepdims=True)
        clip = clip * ~np.take(boxes, cues, axis=0)
    return mix(clip, WHITE_COLOUR * (clip[0, -4, :, 0].mean() < 150), words[cues])


def inset(rng: Generator, times: Seconds, clip: Clip, still: Pixels) -> Clip:
    """A lively picture in one corner."""
    across, down = rng.choice([-1, 1], 2)
    corner = (across * ACROSS > rng.uniform(0.2, 0.6)) & (down * DOWN > rng.uniform(0, 0.5))
    path = (wander(rng, times, log_uniform(rng, 0.1, 2)) / 8 for _ in range(2))
    return mix(
        clip,
        film([still - BLACK_LEVELS] * len(clip), 1, next(path), next(path), 0),
        corner[..., None],
    )


def splice(rng: Generator, times: Seconds, clip: Clip, still: Pixels) -> Clip:
    """A frame or two that slip in the gate or are blotted, and a few that are lost."""
    at, lost = rng.integers(len(clip)), rng.integers(4)
    steps = np.arange(len(clip))
    clip = clip.take(steps + lost * (steps >= at), axis=0, mode="clip")
    spoilt = (times >= times[at]) & (times < times[at] + rng.uniform(0.01, 0.07))
    blot = cv2.resize(still, (WIDTH, HEIGHT)) - BLACK_LEVELS
    slipped = np.roll(clip[spoilt], round(rng.normal(0, 4)), axis=1)
    clip[spoilt] = mix(slipped, blot * rng.uniform(0, 2), _glow(rng) * rng.uniform(0, 0.9))
    return clip


DISTURBANCES: list[Callable[[Generator, np.ndarray, Clip, np.ndarray], Clip]] = [
    flashes,
    relighting,
    crossing,
    whip_pan,
    turning,
    turning,
    panning,
    panning,
    zooming,
    shaking,
    refocusing,
    caption,
    subtitles,
    inset,
    splice,
]
