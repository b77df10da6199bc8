"""Made-up shots: real ones replayed, photographs under a camera, titles and test signals."""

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
    WHITE,
    WHITE_COLOUR,
    WIDTH,
    Clip,
    film,
    log_uniform,
    mix,
    per_frame,
    random_colour,
    wander,
)
from sitegen.training.shots.sources import Take


def real_shot(rng: Generator, times: Seconds, take: Take) -> Clip:
    """Part of a take, played to and fro, at times faster or closer."""
    last = len(take.frames) - 1
    speed = 1 if rng.random() < 0.6 else log_uniform(rng, 0.6, 3)
    steps = (times * take.rate * speed).round().astype(int)
    steps += rng.integers(max(last - steps[-1], 0) + 1)
    clip: Clip = take.frames[last - np.abs(steps % (2 * last) - last)] - BLACK_LEVELS
    if rng.random() < 0.25:
        zoom, (across, down) = rng.uniform(1.2, 1.8), rng.uniform(-0.15, 0.15, 2)
        return film(clip, zoom, across, down, 0)
    return clip


def still_shot(rng: Generator, times: Seconds, stills: list[Pixels]) -> Clip:
    """A photograph, frozen or under a moving camera, with pieces of others moving before it."""
    pace = 0 if rng.random() < 0.25 else log_uniform(rng, 0.01, 0.5)
    zoom = rng.uniform(1, 1.8) * np.exp(pace * wander(rng, times, 0.15) * rng.uniform(0, 1.5))
    across = pace * (rng.normal() * (times - times.mean()) + wander(rng, times, 0.4) / 3)
    down, roll = (pace * wander(rng, times, 0.3) * rng.uniform(0, 0.5) for _ in range(2))
    clip = film([stills[0] - BLACK_LEVELS] * len(times), zoom, across, down, roll)
    for still in stills[1 : 1 + rng.choice(3, p=[0.5, 0.35, 0.15])]:
        turns = log_uniform(rng, 0.05, 0.8)
        across, down = (wander(rng, times, turns) * rng.uniform(0, 0.8) for _ in range(2))
        clip = with_object(rng, clip, still, across, down, rng.uniform(0.2, 0.8))
    return clip


def plain_shot(times: Seconds, colour: tuple[float, ...]) -> Clip:
    return np.tile(np.array(colour, np.float32), (len(times), HEIGHT, WIDTH, 1))


def screen_shot(rng: Generator, times: Seconds) -> Clip:
    """What tapes hold besides pictures: flat screens, snow, bars and titles."""
    kind = rng.choice(["flat", "snow", "bars", "title", "slide"], p=[0.12, 0.16, 0.08, 0.44, 0.2])
    if kind == "snow":
        clip = plain_shot(times, (rng.uniform(50, 150), 0, 0))
        clip[..., 0] += rng.standard_normal(clip.shape[:3], np.float32) * log_uniform(rng, 3, 40)
        return clip
    if kind == "bars":
        bars = rng.uniform((0, -80, -80), (WHITE, 80, 80), (8, 3)).astype(np.float32)
        return np.tile(bars.repeat(WIDTH // 8, axis=0), (len(times), HEIGHT, 1, 1))
    if kind == "slide":
        paper = plain_shot(times, (rng.uniform(140, WHITE), 0, 0))
        return mix(paper, paper * rng.uniform(0, 0.7), lettering(rng))
    clip = plain_shot(times, (0, 0, 0) if rng.random() < 0.5 else tuple(random_colour(rng)))
    if kind == "flat":
        return clip
    opacity = np.stack([lettering(rng)] * len(times))
    if rng.random() < 0.3:
        opacity = film(opacity, 1, 0, times * rng.uniform(0, 0.4), 0)[..., None]
    return mix(clip, WHITE_COLOUR * (clip[0, 0, 0, 0] < 120), opacity)


def lettering(rng: Generator, subtitle: bool = False) -> np.ndarray:
    """(36, 64, 1) the opacity of a few centred lines of text."""
    canvas = np.zeros((HEIGHT * 4, WIDTH * 4), np.uint8)
    largest, most_lines, middle = (0.6, 2, 130) if subtitle else (1.4, 4, 80)
    scale, lines = log_uniform(rng, 0.35, largest), rng.integers(most_lines) + 1
    for line in range(lines):
        text = "".join(rng.choice(list("AEHNORST aeinost"), rng.integers(5, 18)))
        x, y = 128 - len(text) * 8 * scale, middle + (line - lines / 2 + 0.5) * 34 * scale
        cv2.putText(canvas, text, (int(x), int(y)), cv2.FONT_HERSHEY_DUPLEX, scale, 255, 2)
    return cv2.resize(canvas, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)[
        ..., None
    ] / np.float32(255)


def with_object(
    rng: Generator,
    clip: Clip,
    still: np.ndarray,
    across: np.ndarray,
    down: np.ndarray,
    radius: float,
) -> Clip:
    texture = film([still - BLACK_LEVELS] * len(clip), 2, -across / 4, -down / 4, 0)
    x, y = ACROSS[..., None] - per_frame(across), DOWN[..., None] - per_frame(down)
    reach = np.sqrt(x**2 + (y * rng.uniform(0.2, 0.8)) ** 2)
    opacity = np.clip((radius - reach) * log_uniform(rng, 3, 20), 0, 1)
    return mix(clip, texture * rng.uniform(0.2, 1), opacity)
