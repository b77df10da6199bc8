"""Spans, junk, and what must hold of every hierarchy."""

import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitegen.postprocess.levels import arrange
from sitegen.summary import Reason, Shot
from tests.levels.frames import film, frame
from tests.summaries import made_up_summary

either_way = pytest.mark.parametrize("as_published", [False, True], ids=["default", "published"])


def shots_between(*edges):
    return [Shot(*span) for span in pairwise(edges)]


def spans(frames):
    return [(each.start, each.end) for each in frames]


@st.composite
def videos(draw):
    """Frames and shots at NTSC's awkward times, with junk, exact repeats and bare shots."""
    numbers = st.sets(st.integers(1, 299), max_size=15)
    edges = [number * 1001 / 30000 for number in sorted({0, 300, *draw(numbers)})]
    frames = [
        frame(
            number * 1001 / 30000,
            view=draw(st.integers(0, 5)),
            seconds=draw(st.floats(0.001, 100)),
            reason=draw(st.sampled_from([None, None, Reason.BLACK])),
            informativeness=draw(st.sampled_from([0.0, 0.3, 0.8])),
            noise=draw(st.sampled_from([0, 0.5])),
        )
        for number in sorted({draw(st.integers(0, 299)), *draw(numbers)})
    ]
    return frames, shots_between(*edges)


@either_way
@given(videos())
def test_levels_nest_and_spans_tile_the_video_at_each(as_published, video):
    keyframes = arrange(*video, as_published).keyframes
    summary = made_up_summary(keyframes=keyframes)
    assert sorted(key.last_level for key in keyframes) == list(range(len(keyframes)))
    for level in range(len(keyframes)):
        shown = summary.spans(level)
        indices = [span.index for span in shown]
        assert indices == [i for i, key in enumerate(keyframes) if key.last_level >= level]
        assert [0, *(span.end for span in shown)] == [*(span.start for span in shown), 10.01]
        assert all(span.start <= keyframes[span.index].time < span.end for span in shown)
        place = min(range(len(shown)), key=lambda place: keyframes[indices[place]].last_level)
        neighbours = [indices[near] for near in (place - 1, place + 1) if 0 <= near < len(shown)]
        assert keyframes[indices[place]].parent in (neighbours or [None])


@either_way
@given(videos())
def test_costs_never_fall_and_no_frame_is_lost(as_published, video):
    levels = arrange(*video, as_published)
    count = len(levels.keyframes)
    assert levels.merge_costs[0] == 0
    assert list(levels.merge_costs) == sorted(levels.merge_costs)
    assert (len(levels.merge_costs), len(levels.fisher_index)) == (count, max(count - 2, 0))
    assert np.isfinite(levels.fisher_index).all()
    assert 0 <= levels.default_level < count
    times = sorted(each.time for each in (*levels.keyframes, *levels.removed))
    assert times == [round(each.time, 3) for each in video[0]]


def test_shots_are_split_midway_between_their_keyframes():
    levels = arrange([frame(t) for t in (1, 2.0004, 7, 11)], shots_between(0, 8, 12), False)
    assert spans(levels.keyframes) == [(0, 1.5), (1.5, 4.5), (4.5, 8), (8, 12)]
    assert levels.keyframes[1].image == "thumbs/2.000.webp"


def test_a_shot_without_a_keyframe_goes_to_the_nearest():
    levels = arrange([frame(2), frame(9)], shots_between(0, 1, 4, 5, 8, 10, 11), False)
    assert spans(levels.keyframes) == [(0, 5), (5, 11)]


@pytest.mark.parametrize(
    ("time", "edges", "border", "own_span"),
    [
        pytest.param(3, (0, 2, 8, 10), 8, (2, 8), id="nearer the earlier"),
        pytest.param(7, (0, 2, 8, 10), 2, (2, 8), id="nearer the later"),
        pytest.param(5, (0, 2, 8, 10), 8, (2, 8), id="a tie"),
        pytest.param(7, (0, 8, 10), 8, (4, 8), id="same shot first"),
    ],
)
def test_a_removed_span_goes_to_the_nearest_survivor(time, edges, border, own_span):
    frames = [frame(1), frame(time, reason=Reason.SNOW), frame(9)]
    levels = arrange(frames, shots_between(*edges), False)
    assert spans(levels.keyframes) == [(0, border), (border, 10)]
    assert spans(levels.removed) == [own_span]
    assert levels.removed[0].reason is Reason.SNOW
    assert not levels.warnings


@either_way
def test_a_video_of_nothing_but_junk_keeps_its_least_certain_frame_and_says_so(as_published):
    verdicts = [(1, Reason.BLACK, 1.0), (3, Reason.BARS, 0.9), (5, Reason.BLACK, 1.0)]
    frames = [frame(time, reason=reason, junk=junk) for time, reason, junk in verdicts]
    levels = arrange(frames, shots_between(0, 2, 4, 6), as_published)
    assert [(key.time, key.start, key.end) for key in levels.keyframes] == [(3, 0, 6)]
    assert [each.time for each in levels.removed] == [1, 5]
    assert "nothing but junk (black, colour bars)" in levels.warnings[0]


@either_way
def test_memory_grows_in_step_with_the_keyframes(as_published):
    def peak(count):
        video = film(range(count))
        tracemalloc.start()
        try:
            arrange(*video, as_published)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(1600) < 5 * peak(400)
