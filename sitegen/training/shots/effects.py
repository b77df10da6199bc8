"""An editor's ways of passing gradually from one shot to the next.

Each effect takes two clips of one length and the (frames, 1, 1, 1) share of it that is done.
"""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from sitegen.training.shots.clips import (
    ACROSS,
    DOWN,
    HEIGHT,
    WHITE_COLOUR,
    WIDTH,
    Clip,
    Setting,
    eased,
    film,
    log_uniform,
    mix,
    per_frame,
    random_colour,
)
from sitegen.training.shots.made_shots import lettering

Effect = Callable[[Generator, Clip, Clip, np.ndarray], Clip]
DIRECTIONS = np.array([(1, 0), (1, 0), (-1, 0), (-1, 0), (0, 1), (0, -1)])


def blend(rng: Generator, old: Clip, new: Clip, effect: Effect) -> Clip:
    """Play an effect at a steady pace or an eased one."""
    if len(old) == 1:
        return mix(old, new, rng.uniform(0.25, 0.75))
    share = per_frame(np.arange(1, len(old) + 1) / (len(old) + 1))
    share = mix(share, eased(share), rng.random()) ** log_uniform(rng, 0.75, 1.3)
    return effect(rng, old, new, share)


def dissolve(_: Generator, old: Clip, new: Clip, share: np.ndarray) -> Clip:
    return mix(old, new, share)


def wipe(rng: Generator, old: Clip, new: Clip, share: np.ndarray) -> Clip:
    return mix(old, new, _swept(_wipe_order(rng), share, log_uniform(rng, 0.02, 0.4)))


def graphic_wipe(rng: Generator, old: Clip, new: Clip, share: np.ndarray) -> Clip:
    """Bands of colour sweep across, and may fill the screen before the new picture follows."""
    order, width = _wipe_order(rng), log_uniform(rng, 0.1, 1.6)
    bands = [np.tile(random_colour(rng), (HEIGHT, WIDTH, 1)) for _ in range(rng.integers(1, 4))]
    if rng.random() < 0.5:
        bands[-1] = mix(bands[-1], WHITE_COLOUR, lettering(rng))
    for number, layer in enumerate([*bands, new]):
        old = mix(
            old, layer, _swept(order, share * (1 + width) - width * number / len(bands), 0.02)
        )
    return old


def push(rng: Generator, old: Clip, new: Clip, share: np.ndarray) -> Clip:
    """The new picture pushes the old one out."""
    across, down = rng.choice(DIRECTIONS)
    done = share.ravel()
    leaving = film(old, 1, across * done, down * done, 0)
    return _laid_over(leaving, new, across * (1 - done), down * (1 - done), 1, 1)


def slide(rng: Generator, old: Clip, new: Clip, share: np.ndarray) -> Clip:
    """One picture slides on or off, over the other."""
    across, down = rng.choice(DIRECTIONS) if rng.random() < 0.85 else rng.choice([-1, 1], 2)
    under, over, away = _on_or_off(rng, old, new, share)
    return _laid_over(under, over, across * away, down * away, 1, 1)


def grow(rng: Generator, old: Clip, new: Clip, share: np.ndarray) -> Clip:
    """One picture grows out of a point or a line, or shrinks into it."""
    under, over, away = _on_or_off(rng, old, new, share)
    wide, tall = rng.choice([(1, 1), (1, 1), (1, 1), (1, 0), (0, 1)])
    across, down = rng.choice([-0.5, 0, 0, 0, 0.5], 2) * (wide, tall)
    return _laid_over(under, over, across * away, down * away, 1 - wide * away, 1 - tall * away)


def cross_zoom(rng: Generator, old: Clip, new: Clip, share: np.ndarray) -> Clip:
    """The view rushes into one picture, perhaps spinning, and comes out of the other."""
    done, depth = share.ravel(), log_uniform(rng, 1.5, 12)
    spin = rng.normal(0, 2) * (rng.random() < 0.2)
    old = film(old, depth**done, 0, 0, spin * done**2)
    new = film(
        new, depth ** ((1 - done) * rng.choice([1, 1, 0, -0.4])), 0, 0, -spin * (1 - done) ** 2
    )
    return mix(old, new, np.clip(0.5 + (share - 0.5) * log_uniform(rng, 1, 4), 0, 1))


def blurred_dissolve(rng: Generator, old: Clip, new: Clip, share: np.ndarray) -> Clip:
    """A dissolve that goes out of focus, and may flare, at its middle."""
    depth = 1 - np.abs(2 * share - 1)
    sigmas = 0.2 + depth.ravel() * rng.uniform(0.5, 5)
    frames = zip(mix(old, new, eased(share)), sigmas, strict=True)
    blurred = np.stack([cv2.GaussianBlur(frame, (0, 0), sigma) for frame, sigma in frames])
    return mix(blurred, WHITE_COLOUR, depth * rng.random() * (rng.random() < 0.5))


EFFECTS: dict[Effect, float] = {
    dissolve: 0.34,
    wipe: 0.12,
    graphic_wipe: 0.09,
    push: 0.18,
    slide: 0.08,
    grow: 0.09,
    cross_zoom: 0.07,
    blurred_dissolve: 0.03,
}


def _wipe_order(rng: Generator) -> np.ndarray:
    """(36, 64, 1) when each pixel's turn comes, from 0 to 1."""
    angle = rng.choice([0, np.pi / 2, rng.uniform(0, np.pi)])
    line = ACROSS * np.cos(angle) + DOWN * np.sin(angle)
    iris, box = np.hypot(ACROSS, DOWN), np.maximum(np.abs(ACROSS), np.abs(DOWN))
    clock, blinds = np.arctan2(ACROSS, DOWN), line * rng.uniform(1.5, 5) % 1
    tiles = np.kron(rng.random((4, 8)), np.ones((HEIGHT // 4, WIDTH // 8)))
    shapes = [line, line, line, line, np.abs(line), iris, box, clock, blinds, tiles]
    order: np.ndarray = shapes[rng.integers(len(shapes))] * rng.choice([-1, 1])
    return np.asarray((order - order.min()) / np.ptp(order), np.float32)[..., None]


def _swept(order: np.ndarray, share: np.ndarray, softness: float) -> np.ndarray:
    return np.asarray(np.clip((share * (1 + softness) - order) / softness, 0, 1))


def _on_or_off(
    rng: Generator, old: Clip, new: Clip, share: np.ndarray
) -> tuple[Clip, Clip, np.ndarray]:
    """The clip that stays, the one that moves, and how far that is from filling the screen."""
    return (old, new, 1 - share.ravel()) if rng.random() < 0.6 else (new, old, share.ravel())


def _laid_over(
    under: Clip, over: Clip, across: Setting, down: Setting, width: Setting, height: Setting
) -> Clip:
    """Draw `over` off centre and at another size. All four are shares of the screen."""
    places = np.column_stack(np.broadcast_arrays(across, down, width, height))
    frames = []
    for below, above, (x, y, wide, tall) in zip(under, over, places, strict=True):
        left, top = (x + (1 - wide) / 2) * WIDTH, (y + (1 - tall) / 2) * HEIGHT
        matrix = np.array([[wide, 0, left], [0, tall, top]])
        drawn, opacity = (
            cv2.warpAffine(layer, matrix, (WIDTH, HEIGHT)) for layer in (above, np.ones_like(above))
        )
        frames.append(below * (1 - opacity) + drawn)
    return np.stack(frames)
