"""Turn lessons into examples for each network."""

from collections.abc import Iterator

import numpy as np

from sitegen.shots import cuts, gradual
from sitegen.shots.networks import Network
from sitegen.shots.strip import Seconds
from sitegen.training.shots.lessons import Lesson

Examples = tuple[np.ndarray, np.ndarray]  # Features, and labels.
NO, YES, EITHER = 0, 1, -1
LONGEST_CUT_SECONDS = 0.14  # From the last clean frame to the next: room for two blended frames.
FAINTEST_CUT = 0.2  # Change, as a share of contrast. A fainter one may not show at all.
SCREEN_SHARE = 0.12  # Of the plentiful spans without a transition, the share that is learnt from.


def _steps(lesson: Lesson) -> tuple[np.ndarray, np.ndarray]:
    """The (n, 2) frames around each transition, and whether it is sudden."""
    frames = lesson.strip.shown_at(lesson.transitions)
    brief = np.diff(lesson.transitions)[:, 0] < LONGEST_CUT_SECONDS
    return frames, brief | (np.diff(frames)[:, 0] == 1)


def _cut_labels(lesson: Lesson) -> np.ndarray:
    """One label a frame. Of a smeared cut's steps, the largest is the cut."""
    strip = lesson.strip
    labels = np.full(len(strip.times), NO)
    for (old, new), sudden in zip(*_steps(lesson), strict=True):
        changes = strip.change[old + 1 : new + 1]
        largest = changes.max(initial=0)
        if sudden or largest > 0.4 * changes.sum():
            labels[old + 1 : new + 1] = EITHER
        if sudden and largest > FAINTEST_CUT * strip.contrast[old]:
            labels[old + 1 + changes.argmax()] = YES
    labels[_is_unsure(lesson, strip.times)] = EITHER
    return labels


def cut_examples(lessons: list[Lesson]) -> Iterator[Examples]:
    for lesson in lessons:
        frames = cuts.cut_candidates(lesson.strip, 0, np.inf)
        if len(frames):
            yield cuts.cut_features(lesson.strip, frames), _cut_labels(lesson)[frames]


def _span_labels(lesson: Lesson, spans: np.ndarray) -> np.ndarray:
    """A span that holds only part of a transition, or much more than it, teaches nothing."""
    truth = lesson.transitions[~_steps(lesson)[1]]
    shared = gradual.overlap(spans[:, None], truth).max(axis=1, initial=0)
    unsure = _is_unsure(lesson, spans.mean(axis=1))
    return np.select([unsure, shared > 0.62, shared > 0.3], [EITHER, YES, EITHER], NO)


def _is_unsure(lesson: Lesson, times: Seconds) -> np.ndarray:
    starts, ends = lesson.unsure.T
    return np.asarray(((starts <= times[:, None]) & (times[:, None] <= ends)).any(axis=1))


def screen_examples(lessons: list[Lesson]) -> Iterator[Examples]:
    rng = np.random.default_rng(0)
    for lesson in lessons:
        spans, probes = gradual.candidate_spans(lesson.strip, 0, lesson.strip.times[-1])
        labels = _span_labels(lesson, spans)
        kept = rng.random(len(spans)) < np.where(labels == YES, 1, SCREEN_SHARE)
        if kept.any():
            yield gradual.screen_features(lesson.strip, spans[kept], probes[kept]), labels[kept]


def gradual_examples(lessons: list[Lesson], screen: Network) -> Iterator[Examples]:
    for lesson in lessons:
        spans, features = gradual.screened_spans(lesson.strip, 0, lesson.strip.times[-1], screen)
        if len(spans):
            yield features, _span_labels(lesson, spans)
