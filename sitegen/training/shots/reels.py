"""Edit made-up shots into reels whose transitions are known."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from sitegen.records import Frames, Pixels
from sitegen.shots.strip import Seconds
from sitegen.training.shots.ageing import aged
from sitegen.training.shots.clips import (
    HEIGHT,
    WHITE,
    WHITE_COLOUR,
    WIDTH,
    Clip,
    log_uniform,
    wander,
)
from sitegen.training.shots.disturbances import DISTURBANCES
from sitegen.training.shots.effects import EFFECTS, Effect, blend, dissolve
from sitegen.training.shots.made_shots import plain_shot, real_shot, screen_shot, still_shot
from sitegen.training.shots.sources import Take

RATES = {1: 0.02, 5: 0.05, 8: 0.03, 10: 0.05, 12.5: 0.05, 16: 0.05, 25: 0.55, 30: 0.2}


@dataclass(frozen=True)
class Style:
    """A manner of editing."""

    shots: int
    seconds: tuple[float, float]
    gradual_share: float
    disturbance_share: float
    fastest: float = 1
    """The most that the action is speeded up or, below 1, slowed down."""
    faded: bool = False
    """Whether it is a print of little contrast, joined by slow dissolves."""


STYLES = [
    Style(shots=10, seconds=(0.5, 3.2), gradual_share=0.6, disturbance_share=0.35),
    # Long shots show what must not be taken for a slow dissolve.
    Style(shots=5, seconds=(3, 7), gradual_share=0.35, disturbance_share=0.55),
    Style(shots=20, seconds=(0.4, 1.5), gradual_share=0.03, disturbance_share=0.25, fastest=4),
]


# Archives hold these, and phone videos would teach that they are effects within one shot.
ARCHIVE_STYLES = [
    Style(shots=30, seconds=(0.12, 0.45), gradual_share=0, disturbance_share=0),
    Style(shots=16, seconds=(0.5, 1.2), gradual_share=0, disturbance_share=0.1, fastest=0.02),
    Style(shots=6, seconds=(1.5, 3), gradual_share=0.9, disturbance_share=0.2, faded=True),
    Style(shots=6, seconds=(1.5, 3), gradual_share=0.9, disturbance_share=0.2, faded=True),
]


@dataclass(frozen=True)
class Reel:
    frames: Frames
    transitions: np.ndarray
    """(n, 2) the times of the old shot's last clean frame and the new shot's first."""


def make_reel(rng: Generator, takes: list[Take], stills: list[Pixels], styles: list[Style]) -> Reel:
    """Edit a reel from photographs and the takes of one video, whose shots resemble each other."""
    rate = rng.choice(list(RATES), p=list(RATES.values()))
    style = styles[rng.integers(len(styles))]
    parts, ends, length = [], [], 0
    tail = np.empty((0, HEIGHT, WIDTH, 3), np.float32)
    for clip, effect, overlap in _shots(rng, rate, takes, stills, style):
        if length:
            ends.append((length - 1, length + len(tail)))
        if len(tail):
            clip[: len(tail)] = blend(rng, tail, clip[: len(tail)], effect)
        parts.append(clip[: len(clip) - overlap])
        tail = clip[len(clip) - overlap :]
        length += len(parts[-1])
    reel = np.concatenate(parts)
    if style.faded:
        reel = reel * log_uniform(rng, 0.15, 0.7) + WHITE_COLOUR * rng.uniform(0, 0.35)
    luma, chroma = aged(rng, reel, rate, np.ravel(ends))

    # Transfers repeat frames to reach a television rate.
    shown_rate = rng.choice([25, 30]) if rate > 1 and rng.random() < 0.7 - rate / 50 else rate
    shown_rate = max(shown_rate, rate)
    source = (np.arange(int(length * shown_rate / rate)) * rate / shown_rate + 1e-6).astype(int)
    times = np.arange(len(source)) / shown_rate + rng.uniform(0, 0.1)
    if shown_rate > 20 and rng.random() < 0.12:  # A variable rate, which drops frames at times.
        kept = (wander(rng, times, 0.15) > 0) | (np.arange(len(times)) % rng.integers(2, 6) == 0)
        times, source = times[kept], source[kept]
    last_old, first_new = np.transpose(ends)
    edges = np.searchsorted(source, last_old, "right") - 1, np.searchsorted(source, first_new)
    frames = Frames(times, luma[source], chroma[source], ())
    return Reel(frames, times.take(np.column_stack(edges), mode="clip"))


def _shots(
    rng: Generator, rate: float, takes: list[Take], stills: list[Pixels], style: Style
) -> Iterator[tuple[Clip, Effect, int]]:
    """Yield each clip, the effect that brings it in, and the frames it shares with the next."""
    slides = rate == 1
    real_share = 0 if slides else rng.choice([0, 0.6, 1], p=[0.2, 0.25, 0.55])
    gradual_share = 0 if slides else style.gradual_share
    first_take, lead = rng.integers(len(takes)), 0
    effect: Effect = dissolve
    for number in range(style.shots):
        fade = rng.random() < 0.3 * gradual_share
        overlap = int(rng.random() < 0.08 and rate > 20)  # A cut smeared over one frame.
        if fade or rng.random() < gradual_share:
            overlap = round(
                rate * (rng.uniform(0.3, 3) if style.faded else _gradual_seconds(rng, fade))
            )
        seconds = log_uniform(rng, 0.1, 0.5) if rng.random() < 0.1 else rng.uniform(*style.seconds)
        seconds = max(seconds, 0.5) if lead + overlap > 2 else seconds
        held = 1 if slides else max(round(rate * seconds), 3 if rate > 12 else 2)
        times = np.arange(lead + held + overlap) / rate

        # Some cuts stay on one subject, and only skip ahead or change the framing.
        if number == 0 or lead or rng.random() > 0.12:
            photographs = [stills[index] for index in rng.integers(len(stills), size=4)]
            is_real = rng.random() < real_share and (len(takes) > 1 or number % 2)
            take = takes[(first_take + number) % len(takes)] if is_real else None
        yield _shot(rng, times, take, photographs, style), effect, overlap

        lead = overlap
        effect = (
            dissolve
            if fade or style.faded
            else list(EFFECTS)[rng.choice(len(EFFECTS), p=list(EFFECTS.values()))]
        )
        if fade:
            lead = round(rate * _gradual_seconds(rng, fade))
            held = 1 + round(rate * log_uniform(rng, 0.01, 1.5))
            level = 0 if rng.random() < 0.75 else rng.uniform(170, WHITE)
            yield plain_shot(np.arange(overlap + held + lead) / rate, (level, 0, 0)), effect, lead


def _shot(
    rng: Generator, times: Seconds, take: Take | None, stills: list[Pixels], style: Style
) -> Clip:
    if rng.random() < 0.1:
        return screen_shot(rng, times)
    action = times * style.fastest ** rng.random()
    clip = real_shot(rng, action, take) if take else still_shot(rng, action, stills[1:])
    if rng.random() < style.disturbance_share and times[-1] > 0.4:
        clip = DISTURBANCES[rng.integers(len(DISTURBANCES))](rng, times, clip, stills[0])
    if rng.random() < 0.3:
        clip = clip[::-1, :, ::-1] * log_uniform(rng, 0.3, 1.2)
    return clip.clip(-112, 230).astype(np.float32, copy=False)


def _gradual_seconds(rng: Generator, fade: bool) -> float:
    if rng.random() < 0.5:
        return rng.uniform(0.25, 1.3)
    return log_uniform(rng, 0.02, 2) if fade else log_uniform(rng, 0.1, 3.5)
