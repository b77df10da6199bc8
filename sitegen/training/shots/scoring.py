"""Score the shot detector against labels."""

from dataclasses import dataclass

import numpy as np

from sitegen.records import Transition
from sitegen.shots.detect import find_transitions
from sitegen.shots.networks import Networks
from sitegen.training.shots.fitting import train
from sitegen.training.shots.labelled import Labelled
from sitegen.training.shots.sources import Video

FOLDS = 3
CUT_SLACK_FRAMES = 1.5
GRADUAL_SLACK_SECONDS = 0.1


@dataclass(frozen=True)
class Score:
    found: int = 0
    missed: int = 0
    false: int = 0

    @property
    def f1(self) -> float:
        mistakes = self.missed + self.false
        return 2 * self.found / (2 * self.found + mistakes) if mistakes else 1.0

    def __add__(self, other: "Score") -> "Score":
        return Score(self.found + other.found, self.missed + other.missed, self.false + other.false)

    def __str__(self) -> str:
        return f"F1 {self.f1:.3f}, {self.found} found, {self.missed} missed, {self.false} false"


def score(video: Video, networks: Networks) -> Score:
    """Each label takes one boundary, cuts first. Unsure stretches count neither way."""
    events = find_transitions([video.frames], networks)
    spare = [event.boundary for event in events if isinstance(event, Transition)]
    frame = np.median(np.diff(video.frames.times))
    found = 0
    for start, end in sorted(video.transitions, key=lambda span: span[1] - span[0]):
        slack = GRADUAL_SLACK_SECONDS if end > start else CUT_SLACK_FRAMES * frame
        if hits := [time for time in spare if start - slack <= time <= end + slack]:
            spare.remove(hits[0])
            found += 1
    false = sum(not any(start <= time <= end for start, end in video.unsure) for time in spare)
    return Score(found, len(video.transitions) - found, false)


def score_held_out(
    sets: list[list[Video]], footage: list[list[list[Labelled]]]
) -> list[list[Score]]:
    """Each set's score in each fold, by networks that learnt nothing from that fold's videos."""
    scores: list[list[Score]] = [[] for _ in sets]
    for fold in range(FOLDS):
        others = (own for each in footage for n, own in enumerate(each) if n % FOLDS != fold)
        networks = train([labelled for own in others for labelled in own])
        for folds, videos in zip(scores, sets, strict=True):
            folds.append(sum((score(video, networks) for video in videos[fold::FOLDS]), Score()))
    return scores
