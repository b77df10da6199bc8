"""Score the shot detector against labels."""

import numpy as np

from sitegen.records import Transition
from sitegen.shots.detect import find_transitions
from sitegen.shots.networks import Networks
from sitegen.training.shots.fitting import train
from sitegen.training.shots.lessons import Lesson
from sitegen.training.shots.sources import Video

FOLDS = 3


def mistakes(video: Video, networks: Networks) -> tuple[list[tuple[float, float]], list[float]]:
    """The labelled transitions that are missed, and the false boundaries."""
    events = find_transitions([video.frames], networks)
    spare = [event.boundary for event in events if isinstance(event, Transition)]
    frame = np.median(np.diff(video.frames.times))
    missed = []
    for start, end in sorted(video.transitions, key=lambda span: span[1] - span[0]):
        slack = 0.1 if end > start else 1.5 * frame
        if hits := [time for time in spare if start - slack <= time <= end + slack]:
            spare.remove(hits[0])
        else:
            missed.append((start, end))
    return missed, [time for time in spare if not any(a <= time <= b for a, b in video.unsure)]


def score_held_out(videos: list[Video], lessons: list[list[Lesson]]) -> str:
    """Score each video with networks that were trained without it."""
    missed = false = 0
    for fold in range(FOLDS):
        others = [own for index, own in enumerate(lessons) if index % FOLDS != fold]
        networks = train([lesson for own in others for lesson in own])
        for video in videos[fold::FOLDS]:
            lost, invented = mistakes(video, networks)
            missed, false = missed + len(lost), false + len(invented)
    hits = sum(len(video.transitions) for video in videos) - missed
    f1 = 2 * hits / (2 * hits + missed + false)
    return f"F1 {f1:.3f}: {hits} found, {missed} missed, {false} false"
