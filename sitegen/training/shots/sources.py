"""Read what training starts from: labelled videos, their clean shots, and photographs."""

import json
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from sitegen.records import Frames
from sitegen.training.shots.clips import HEIGHT, WIDTH
from sitegen.video.reading import read_frames

SHORTEST_TAKE_SECONDS = 0.6


@dataclass(frozen=True)
class Video:
    frames: Frames
    transitions: list[tuple[float, float]]
    unsure: list[tuple[float, float]]


@dataclass(frozen=True)
class Take:
    """One real shot in miniature: (frames, 36, 64, 3) studio-range YCbCr bytes."""

    frames: np.ndarray
    rate: float


def read_set(folder: Path) -> list[Video]:
    return [read_video(path, folder / "labels") for path in sorted((folder / "footage").iterdir())]


def read_video(path: Path, labels: Path) -> Video:
    known = json.loads((labels / f"{path.name}.json").read_text(encoding="utf-8"))
    batches = ((batch.times, batch.luma, batch.chroma) for batch in read_frames(path))
    times, luma, chroma = map(np.concatenate, zip(*batches, strict=True))
    spans = [(label["start"], label["end"]) for label in known["transitions"]]
    return Video(Frames(times, luma, chroma, ()), spans, known["unsure"])


def read_still(path: Path) -> np.ndarray:
    """Studio-range YCbCr, blurred so that sampling it at the miniatures' size does not alias."""
    picture = cv2.resize(
        np.asarray(Image.open(path).convert("RGB")),
        (2 * WIDTH, 2 * HEIGHT),
        interpolation=cv2.INTER_AREA,
    )
    full_range = cv2.cvtColor(cv2.GaussianBlur(picture, (0, 0), 0.6), cv2.COLOR_RGB2YCrCb)
    return np.asarray(full_range[..., [0, 2, 1]] * 0.86 + (16, 18, 18), np.uint8)


def clean_takes(video: Video) -> list[Take]:
    """The stretches of a video that are clear of every label."""
    times = video.frames.times
    clean = np.ones(len(times), bool)
    for start, end in video.transitions + video.unsure:
        slack = 0.2 if end > start else 0.05
        clean[(times > start - slack) & (times < end + slack)] = False
    planes = video.frames.chroma.reshape(-1, *video.frames.chroma.shape[2:])
    chroma = np.reshape(
        [cv2.resize(plane, (WIDTH, HEIGHT)) for plane in planes], (-1, 2, HEIGHT, WIDTH)
    )
    pictures = np.stack([video.frames.luma, chroma[:, 0], chroma[:, 1]], axis=-1)
    runs = np.flatnonzero(np.diff(clean, prepend=False, append=False)).reshape(-1, 2)
    return [
        Take(pictures[first:last], 1 / np.median(np.diff(times[first:last])))
        for first, last in runs
        if times[last - 1] - times[first] > SHORTEST_TAKE_SECONDS
    ]
