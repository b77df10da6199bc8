"""Turn labelled footage into examples for each network."""

from collections.abc import Iterator

import numpy as np

from sitegen.shots import cuts, gradual
from sitegen.shots.networks import Network
from sitegen.shots.strip import Seconds
from sitegen.training.shots.labelled import Labelled

Examples = tuple[np.ndarray, np.ndarray]  # Features, and labels.
NO, YES, EITHER = 0, 1, -1
LONGEST_CUT_SECONDS = 0.14  # From the last clean frame to the next: room for two blended frames.
FAINTEST_CUT = 0.2  # Change, as a share of contrast. A fainter one may not show at all.
SCREEN_SHARE = 0.12  # Of the plentiful spans without a transition, the share that is learnt from.


def _steps(labelled: Labelled) -> tuple[np.ndarray, np.ndarray]:
    """The (n, 2) frames around each transition, and whether it is sudden."""
    frames = labelled.strip.shown_at(labelled.transitions)
    brief = np.diff(labelled.transitions)[:, 0] < LONGEST_CUT_SECONDS
    return frames, brief | (np.diff(frames)[:, 0] == 1)


def _cut_labels(labelled: Labelled) -> np.ndarray:
    """One label a frame. Of a smeared cut's steps, the largest is the cut."""
    strip = labelled.strip
    labels = np.full(len(strip.times), NO)
    for (old, new), sudden in zip(*_steps(labelled), strict=True):
        changes = strip.change[old + 1 : new + 1]
        largest = changes.max(initial=0)
        if sudden or largest > 0.4 * changes.sum():
            labels[old + 1 : new + 1] = EITHER
        if sudden and largest > FAINTEST_CUT * strip.contrast[old]:
            labels[old + 1 + changes.argmax()] = YES
    labels[_is_unsure(labelled, strip.times)] = EITHER
    return labels


def cut_examples(footage: list[Labelled]) -> Iterator[Examples]:
    for labelled in footage:
        frames = cuts.cut_candidates(labelled.strip, 0, np.inf)
        if len(frames):
            yield cuts.cut_features(labelled.strip, frames), _cut_labels(labelled)[frames]


def _span_labels(labelled: Labelled, spans: np.ndarray) -> np.ndarray:
    """A span that holds only part of a transition, or much more than it, teaches nothing."""
    truth = labelled.transitions[~_steps(labelled)[1]]
    shared = gradual.overlap(spans[:, None], truth).max(axis=1, initial=0)
    unsure = _is_unsure(labelled, spans.mean(axis=1))
    return np.select([unsure, shared > 0.62, shared > 0.3], [EITHER, YES, EITHER], NO)


def _is_unsure(labelled: Labelled, times: Seconds) -> np.ndarray:
    starts, ends = labelled.unsure.T
    return np.asarray(((starts <= times[:, None]) & (times[:, None] <= ends)).any(axis=1))


def screen_examples(footage: list[Labelled]) -> Iterator[Examples]:
    rng = np.random.default_rng(0)
    for labelled in footage:
        spans, probes = gradual.candidate_spans(labelled.strip, 0, labelled.strip.times[-1])
        labels = _span_labels(labelled, spans)
        kept = rng.random(len(spans)) < np.where(labels == YES, 1, SCREEN_SHARE)
        if kept.any():
            yield gradual.screen_features(labelled.strip, spans[kept], probes[kept]), labels[kept]


def gradual_examples(footage: list[Labelled], screen: Network) -> Iterator[Examples]:
    for labelled in footage:
        spans, features = gradual.screened_spans(
            labelled.strip, 0, labelled.strip.times[-1], screen
        )
        if len(spans):
            yield features, _span_labels(labelled, spans)
