"""Footage whose transitions are known, as the detector sees it: made-up reels and real videos."""

from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from sitegen.records import Frames, Pixels
from sitegen.shots.strip import Seconds, Strip, make_strip
from sitegen.training.shots.reels import ARCHIVE_STYLES, STYLES, Style, make_reel
from sitegen.training.shots.sources import Take, Video, clean_takes

ARCHIVE_SHARE = 0.2  # Of further reels, in the archive styles.
VARIANTS = 6  # Real transitions are few, so each video is shown in several forms.


@dataclass(frozen=True)
class Labelled:
    strip: Strip
    transitions: Seconds
    """(n, 2) the times of the old shot's last clean frame and the new shot's first."""
    unsure: Seconds = field(default_factory=lambda: np.empty((0, 2)))
    """(k, 2) stretches that teach nothing."""


def make_footage(videos: list[Video], stills: list[Pixels], reels: int) -> list[list[Labelled]]:
    """What is made from each video. Long videos get more of the reels, but not in proportion."""
    rng, archive_rng = np.random.default_rng(0), np.random.default_rng(1)
    shares = np.sqrt([len(video.frames.times) for video in videos])
    footage = []
    for video, count in zip(videos, shares / shares.sum() * reels, strict=True):
        takes = clean_takes(video)
        own = made_up(rng, takes, stills, STYLES, count)
        own += [varied(rng, video, number) for number in range(VARIANTS)]
        own += made_up(archive_rng, takes, stills, ARCHIVE_STYLES, count * ARCHIVE_SHARE)
        footage.append(own)
    return footage


def made_up(
    rng: Generator, takes: list[Take], stills: list[Pixels], styles: list[Style], count: float
) -> list[Labelled]:
    reels = (make_reel(rng, takes, stills, styles) for _ in range(round(count) if takes else 0))
    return [Labelled(make_strip(reel.frames), reel.transitions) for reel in reels]


def varied(rng: Generator, video: Video, number: int) -> Labelled:
    """A video as it is, for number 0, or else reframed and regraded. Odd numbers run backwards."""
    times, luma, chroma = video.frames.times, video.frames.luma, video.frames.chroma
    transitions, unsure = _clean_frames(video), np.reshape(video.unsure, (-1, 2))
    if number:
        margins = rng.uniform(0, 0.12, 4)
        luma, chroma = _cropped(luma, margins), _cropped(chroma, margins)
        if rng.random() < 0.5:
            luma, chroma = luma.swapaxes(-1, -2), chroma.swapaxes(-1, -2)
        luma = (16 + (luma - np.float32(16)) * rng.uniform(0.5, 1)).astype(np.uint8)
        chroma = (128.5 + (chroma - np.float32(128)) * rng.uniform(-1, 1)).astype(np.uint8)
    if number % 2:
        end = times[-1]
        times, luma, chroma = end - times[::-1], luma[::-1], chroma[::-1]
        transitions, unsure = end - transitions[:, ::-1], end - unsure[:, ::-1]
    return Labelled(make_strip(Frames(times, luma, chroma, ())), transitions, unsure)


def _clean_frames(video: Video) -> Seconds:
    """(n, 2) times around each labelled transition. A cut's label may be a frame out."""
    times, luma = video.frames.times, video.frames.luma.astype(np.int16)
    change = np.abs(np.diff(luma, axis=0, prepend=luma[:1])).mean(axis=(1, 2))
    frames = []
    for span in video.transitions:
        first, last = np.abs(times[:, None] - span).argmin(axis=0)
        if first == last:
            near = np.clip([first, first - 1, first + 1], 0, len(times) - 1)
            first = last = near[change[near].argmax()]
        frames.append((max(first - 1, 0), last))
    return times[np.array(frames, np.intp).reshape(-1, 2)]


def _cropped(pictures: Pixels, margins: np.ndarray) -> Pixels:
    height, width = pictures.shape[-2:]
    top, bottom, left, right = (margins * (height, height, width, width)).round().astype(int)
    return pictures[..., top : height - bottom, left : width - right]
