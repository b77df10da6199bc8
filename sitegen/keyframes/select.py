"""Keyframes by a region thesaurus (Spyrou and Avrithis), from a stream of samples."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise

from sitegen.keyframes.coverage import cover
from sitegen.keyframes.descriptors import describe_regions
from sitegen.keyframes.thesaurus import build_thesaurus, model_vectors
from sitegen.keyframes.views import (
    View,
    distinct_views,
    keep_only,
    revise_by_layout,
    seconds_and_clarity,
    view_of,
)
from sitegen.records import Candidate, Floats, Sample, Transition

STRETCH = 48  # Samples. A longer shot is taken a stretch at a time, to bound memory.
CARRIED = 12  # A stretch's last keyframes compete again in the next, so they are not repeated.
BATCH = 40  # Views that are described together. It changes the speed and never the result.
LAST_SAMPLE_SECONDS = 0.25  # The stream does not say when the video ends.
LEAST_SECONDS = 0.001


def pick_keyframes(events: Iterable[Sample | Transition]) -> Iterator[Candidate]:
    """Yield keyframes in time order, at least one for each shot that has a sample.

    Events arrive in time order, and a transition closes a shot.
    """
    waiting: list[list[View]] = []
    carried: list[View] = []
    for frames, ends_shot in _stretches(events):
        waiting.append(distinct_views(carried + frames))
        carried = []
        if ends_shot and sum(map(len, waiting)) < BATCH:
            continue
        keyframes, waiting = _keyframes_of_each(waiting), []
        if not ends_shot:
            keyframes[-1], carried = keyframes[-1][:-CARRIED], keyframes[-1][-CARRIED:]
        yield from _candidates(keyframes)
    yield from _candidates(_keyframes_of_each(waiting))


def _stretches(events: Iterable[Sample | Transition]) -> Iterator[tuple[list[View], bool]]:
    """Yield runs of one shot's samples, and whether the shot ends with each."""
    samples: list[Sample] = []
    start = 0.0
    for event in events:
        if isinstance(event, Transition):
            if samples:
                yield _timed(samples, start, event.boundary), True
            samples, start = [], event.boundary
        elif len(samples) == STRETCH:
            yield _timed(samples, start, event.time), False
            samples, start = [event], event.time
        else:
            samples.append(event)
    if samples:
        yield _timed(samples, start, samples[-1].time + LAST_SAMPLE_SECONDS), True


def _timed(samples: Sequence[Sample], start: float, end: float) -> list[View]:
    """Let each sample last until the next, since a jump in the picture brings a new sample."""
    spans = pairwise([start, *(sample.time for sample in samples[1:]), end])
    return [
        view_of(sample, max(until - since, LEAST_SECONDS))
        for sample, (since, until) in zip(samples, spans, strict=True)
    ]


def _keyframes_of_each(shots: Sequence[list[View]]) -> list[list[View]]:
    """Choose among each shot's views. A shot with one view needs no thesaurus."""
    miniatures = [view.miniature for views in shots if len(views) > 1 for view in views]
    described = iter(describe_regions(miniatures))
    return [
        _keyframes(views, list(islice(described, len(views)))) if len(views) > 1 else views
        for views in shots
    ]


def _keyframes(views: Sequence[View], regions: Sequence[Floats]) -> list[View]:
    """Sections 3 and 4 for one shot, given the features of each view's regions."""
    seconds, clarity = seconds_and_clarity(views)
    thesaurus = build_thesaurus(regions, seconds)
    vectors = model_vectors(regions, thesaurus)
    chosen = cover(vectors, thesaurus.sizes, seconds, clarity)
    return keep_only(views, revise_by_layout(views, chosen), vectors)


def _candidates(shots: Sequence[list[View]]) -> list[Candidate]:
    return [
        Candidate(view.sample, view.seconds, view.variation) for views in shots for view in views
    ]
