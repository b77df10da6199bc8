"""From a video to its summary: the two papers' stages, joined."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path

from sitegen.classifiers.weights import Classifiers, load_classifiers
from sitegen.keyframes.select import pick_keyframes
from sitegen.postprocess.cards import card_miniature
from sitegen.postprocess.features import measure
from sitegen.postprocess.highlights import appeal
from sitegen.postprocess.levels import arrange
from sitegen.postprocess.removal import judge, judge_in_time
from sitegen.postprocess.snow import with_nearby_luma
from sitegen.records import Analysis, Candidate, Described, Frames, Sample, Transition
from sitegen.settings import AnalysisSettings
from sitegen.shots.detect import find_transitions
from sitegen.summary import Shot, Summary
from sitegen.thumbnails import saving_thumbnails
from sitegen.video.reading import Reading

_BATCH = 16


def analyse(
    frames: Iterator[Frames], folder: Path, settings: AnalysisSettings, threads: int
) -> Analysis:
    """Find the shots and their keyframes, and save those pictures' thumbnails in `folder`."""
    classifiers = load_classifiers(settings.weights)
    transitions: list[Transition] = []
    events = _collecting(transitions, find_transitions(with_nearby_luma(frames)))
    candidates = saving_thumbnails(pick_keyframes(events), folder, threads)
    described = tuple(describe(candidates, classifiers))
    return Analysis(tuple(transitions), described)


def summarise_part(
    reading: Reading[Analysis], settings: AnalysisSettings, start: float, end: float
) -> Summary:
    """The summary of the master from `start` to `end`, with times counted from `start`.

    It decodes nothing. A part that holds no keyframe borrows the nearest one's numbers for the
    frame at its middle, whose thumbnail the caller has to take.
    """
    duration = round(end - start, 3)
    whole = reading.result
    described = [
        replace(each, time=each.time - start)
        for each in whole.described
        if start <= each.time < end
    ]
    if not described:
        nearest = min(whole.described, key=lambda each: abs(each.time - start))
        described = [replace(nearest, time=duration / 2)]
    transitions = [Transition(each.start - start, each.end - start) for each in whole.transitions]
    cuts = (round(transition.boundary, 3) for transition in transitions)
    boundaries = sorted({0.0, duration, *(cut for cut in cuts if 0 < cut < duration)})
    shots = tuple(Shot(*edges) for edges in pairwise(boundaries))
    levels = arrange(described, shots, settings.as_published, transitions)
    return Summary(
        source=replace(reading.source, duration=duration),
        warnings=(*reading.warnings, *levels.warnings),
        thumbnail_size=reading.thumbnail_size,
        shots=shots,
        keyframes=levels.keyframes,
        removed=levels.removed,
        default_level=levels.default_level,
        merge_costs=levels.merge_costs,
        fisher_index=levels.fisher_index,
        poster=levels.highlights[0],
        highlights=tuple(levels.keyframes[index].time for index in levels.highlights),
        chapters=levels.chapters,
    )


def _collecting(
    transitions: list[Transition], events: Iterable[Sample | Transition]
) -> Iterator[Sample | Transition]:
    """Pass the events on, and add those that are transitions to the list."""
    for event in events:
        if isinstance(event, Transition):
            transitions.append(event)
        yield event


def describe(candidates: Iterator[Candidate], classifiers: Classifiers) -> Iterator[Described]:
    """Judge and measure each candidate, so that its picture can be let go."""
    network, appearance = classifiers.network, classifiers.appearance
    while batch := list(islice(candidates, _BATCH)):
        features = measure([candidate.sample.picture for candidate in batch])
        semantic = classifiers.forest.classify(features.scene)
        for index, candidate in enumerate(batch):
            sample, picture = candidate.sample, candidate.sample.picture
            yield Described(
                time=sample.time,
                seconds=candidate.seconds,
                variation=candidate.variation,
                verdict=judge_in_time(sample, judge(features.removal[index], network), network),
                pictorial=features.pictorial[index],
                semantic=semantic[index],
                layout=features.layout[index],
                embedding=appearance.embed(features.appearance[index]),
                appeal=appeal(picture),
                aspect=picture.shape[1] / picture.shape[0],
                card=card_miniature(picture)
                if appearance.is_card(features.appearance[index])
                else None,
            )
