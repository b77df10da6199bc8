"""Find the changes of shot in a stream of frames, holding about fifteen seconds of it."""

import heapq
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from sitegen.records import Frames, Sample, Transition
from sitegen.shots.cuts import find_cuts
from sitegen.shots.flashes import in_flash
from sitegen.shots.gradual import LONGEST_SECONDS, find_gradual
from sitegen.shots.joining import BLANK_BETWEEN_FADES_SECONDS, Change, join, with_others
from sitegen.shots.networks import Networks, load_networks
from sitegen.shots.slides import find_slide_changes
from sitegen.shots.strip import make_strip
from sitegen.shots.windows import windows

# How far back a transition of the next window can reach, by its own length and by joining.
UNSETTLED_SECONDS = LONGEST_SECONDS / 2 + BLANK_BETWEEN_FADES_SECONDS


def find_transitions(
    batches: Iterable[Frames], networks: Networks | None = None
) -> Iterator[Sample | Transition]:
    """Yield every sample and each transition in time order, whatever the sizes of the batches.

    A transition is placed by its boundary, before any sample at that time. Samples inside a
    gradual transition or a flash are marked `in_transition`.
    """
    networks = networks or load_networks()
    changes: list[Change] = []
    samples: list[Sample] = []
    for window in windows(batches):
        strip = make_strip(window.frames)
        cuts = find_cuts(strip, window.start, window.end, networks.cut)
        spans = find_gradual(strip, window.start, window.end, networks)
        found = [Change(time, time) for time in cuts] + [Change(*span) for span in spans]
        slides = find_slide_changes(window.frames, window.start, window.end)
        changes = join(strip, with_others(changes + found, [Change(*span) for span in slides]))
        samples += [
            replace(sample, in_transition=True) if in_flash(strip, sample.time, cuts) else sample
            for sample in window.frames.samples
        ]

        is_last = window.frames.times[-1] < window.end
        horizon = math.inf if is_last else window.end - UNSETTLED_SECONDS
        settled = [change for change in changes if change.end < horizon]
        changes = changes[len(settled) :]
        horizon = min(horizon, changes[0].start) if changes else horizon
        ready = [sample for sample in samples if sample.time < horizon]
        samples = samples[len(ready) :]
        yield from _in_order(settled, ready)


def _in_order(changes: list[Change], samples: list[Sample]) -> Iterator[Sample | Transition]:
    marked = (
        replace(sample, in_transition=True)
        if any(change.start <= sample.time < change.end for change in changes)
        else sample
        for sample in samples
    )
    transitions = (change.transition for change in changes if change.divides)
    return heapq.merge(transitions, marked, key=_time)


def _time(event: Sample | Transition) -> float:
    return event.time if isinstance(event, Sample) else event.boundary
