"""The default hierarchy and the default level."""

from dataclasses import replace
from math import exp, log, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitegen.postprocess import likeness as measure
from sitegen.postprocess.default_level import MOST_SHOWN
from sitegen.postprocess.levels import arrange
from sitegen.postprocess.likeness import Points, points_of, same_subject, same_view
from sitegen.postprocess.ranking import REACH, Pick, merge_by_rank, rank
from tests.levels.frames import film, frame


def shown(views, seconds=None, count=None):
    """The places of the keyframes at the level of `count` pictures, or at the default level."""
    levels = arrange(*film(views, seconds), as_published=False)
    level = len(views) - count if count else levels.default_level
    return [place for place, key in enumerate(levels.keyframes) if key.last_level >= level]


def on_a_line(*places, shots=None, variations=None):
    line = np.array(places, float)[:, None]
    variations = np.zeros(len(places)) if variations is None else variations
    return Points(line, line / 5, variations, np.array(shots or range(len(places))))


def test_likeness_by_hand():
    def described(colour, texture, edge, scene):
        wavelets = [texture - measure.FAINTEST_TEXTURE] + [0] * 19
        pictorial = np.concatenate([np.eye(64)[colour], wavelets, np.zeros(72)])
        layout = np.pad([1 - edge, edge], (0, 94))
        parts = {"layout": layout, "semantic": np.eye(3)[scene], "embedding": np.eye(2)[scene]}
        return replace(frame(0), pictorial=pictorial, **parts)

    first, second = described(0, 0.1, 0, 0), described(1, 0.3, 0.36, 1)
    squared = (
        measure.COLOUR_WEIGHT * 2
        + measure.WAVELET_WEIGHT * log(3) ** 2
        + measure.LAYOUT_WEIGHT * (0.2**2 + 0.6**2)
        + measure.SEMANTIC_WEIGHT * 2
    )
    points = points_of([first, replace(second, variation=0.3), second], shots=[0, 0, 1])
    expected = [1, exp(-squared * measure.SAME_SHOT), exp(-squared)]
    assert same_view(points, 0, [0, 1, 2]) == pytest.approx(expected)
    squared = 2 * (measure.EMBEDDING_WEIGHT + measure.SUBJECT_COLOUR_WEIGHT)
    least, unrelated = measure.LEAST_VARIATION, measure.UNRELATED
    expected = [
        sqrt(unrelated + least) - sqrt(least),
        sqrt(unrelated + least + 0.3) - sqrt(squared * measure.SAME_SHOT + least + 0.3),
        0,
    ]
    assert same_subject(points, 0, [0, 1, 2]) == pytest.approx(expected)


@given(st.integers(0, 1000), st.integers(1, 15))
def test_each_pick_gains_most_among_those_of_its_kind(seed, count):
    rng = np.random.default_rng(seed)
    places, seconds = rng.uniform(0, 5, count), rng.uniform(0.1, 9, count)
    squares = (places[:, None] - places) ** 2
    variations = rng.uniform(0, 0.5, count)
    around = measure.LEAST_VARIATION + variations
    table = -np.sqrt(np.minimum(squares / 25, measure.UNRELATED) + around)
    table += np.sqrt(measure.UNRELATED + around)
    picks = rank(on_a_line(*places, variations=variations), seconds, {})
    assert sorted(pick.index for pick in picks) == list(range(count))
    assert [pick.is_new for pick in picks] == sorted((pick.is_new for pick in picks), reverse=True)
    covered, seen = np.zeros((2, count))
    for turn, pick in enumerate(picks):
        totals = np.maximum(table, covered) @ np.sqrt(seconds)
        rivals = [other.index for other in picks[turn:] if other.is_new == pick.is_new]
        assert totals[pick.index] == pytest.approx(totals[rivals].max())
        assert pick.difference == pytest.approx(1 - seen[pick.index])
        seen = np.maximum(seen, np.exp(-squares[pick.index]))
        covered = np.maximum(covered, table[pick.index])


def test_the_typical_keyframe_stands_for_its_group():
    assert rank(on_a_line(0, 0.6, 0.3), [1, 1, 1], {})[0].index == 2


def test_coarse_levels_keep_what_lasts():
    assert shown([1, 2, 3, 4], seconds=[1, 20, 2, 9], count=2) == [1, 3]


def test_a_steady_shot_comes_before_a_slightly_longer_one_that_no_picture_sums_up():
    frames, shots = film([1, 2], seconds=[5, 4])
    frames[0] = replace(frames[0], variation=0.4)
    assert [key.last_level for key in arrange(frames, shots, False).keyframes] == [0, 1]


def test_a_view_that_keeps_returning_outweighs_one_longer_shot():
    assert shown([1, 2, 3, 2, 4, 2], seconds=[9, 4, 1, 4, 1, 4], count=1)[0] in (1, 3, 5)


def test_a_film_without_repeats_shows_every_shot_however_brief():
    assert shown(range(8), seconds=[60, 0.1, 2, 0.5, 300, 4, 1, 0.2]) == list(range(8))


@pytest.mark.parametrize("doubts", [(0, 0.5, 0), (0.5, 0.5, 0.5)], ids=["one", "all"])
def test_what_is_nearly_junk_is_kept_but_not_shown_by_default(doubts):
    _, shots = film([1, 2, 3], [2, 20, 2])
    frames = [
        frame(shot.start + 1, view, seconds=shot.end - shot.start, junk=doubts[view])
        for view, shot in enumerate(shots)
    ]
    levels = arrange(frames, shots, as_published=False)
    is_shown = [key.last_level >= levels.default_level for key in levels.keyframes]
    assert is_shown == [True, False, not doubts[2]]


def test_an_interview_shows_each_camera_once_however_long():
    views = [1, 2] * 40 + [3]
    assert sorted(views[place] for place in shown(views, [120] * 80 + [0.5])) == [1, 2, 3]


def test_a_view_is_new_again_after_a_long_absence():
    views = [1, *[2] * REACH, 1]
    assert [views[place] for place in shown(views)] == [1, 2, 1]


def test_a_long_tape_shows_what_a_person_can_take_in():
    seconds = [9 if place % 10 == 0 else 2 for place in range(10 * MOST_SHOWN)]
    assert shown(range(len(seconds)), seconds) == list(range(0, len(seconds), 10))


@pytest.mark.parametrize(
    ("places", "shots", "parent"),
    [((0, 1, 3), [0, 1, 2], 0), ((0, 2, 3), [0, 1, 2], 2), ((0, 2, 3), [0, 0, 1], 0)],
    ids=["like the earlier", "like the later", "same shot first"],
)
def test_a_span_passes_to_the_nearer_neighbour(places, shots, parent):
    points = on_a_line(*places, shots=shots)
    first = merge_by_rank(points, [Pick(index, 1, True) for index in (0, 2, 1)], [0, 0, 0])[0]
    assert (first.child, first.parent) == (1, parent)
