"""The whole stage, on streams of samples."""

import weakref
from itertools import count

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitegen.keyframes import select
from sitegen.keyframes.select import pick_keyframes
from sitegen.keyframes.views import view_of
from sitegen.records import Sample, Transition

BLACK = np.full((96, 128, 3), 10, dtype=np.uint8)


def scene(seed):
    """Patches of a few colours, with fine detail."""
    rng = np.random.default_rng(seed)
    patches = rng.integers(30, 226, (4, 3))[rng.integers(0, 4, (3, 4))]
    detail = rng.normal(0, 12, (48, 64, 1)).repeat(2, axis=0).repeat(2, axis=1)
    return pixels(patches.repeat(32, axis=0).repeat(32, axis=1) + detail)


def pixels(values):
    return np.clip(values, 0, 255).astype(np.uint8)


def faded_grey(picture):
    return pixels(picture.mean(axis=2, keepdims=True).repeat(3, axis=2) / 2 + 70)


def sample(time, picture, motion=0.0, in_transition=False):
    return Sample(time, picture, motion, bytes, in_transition)


def take(pictures):
    """Two samples a second."""
    return (sample(index / 2, picture) for index, picture in enumerate(pictures))


def times(events):
    return [candidate.sample.time for candidate in pick_keyframes(events)]


def talking_head(rng):
    picture = np.full_like(BLACK, (60, 70, 90))
    x, y = int(rng.integers(-16, 17)), int(rng.integers(-5, 6))
    cv2.ellipse(picture, (64 + x, 96), (36, 30), 0, 0, 360, (30, 30, 70), -1)
    cv2.ellipse(picture, (64 + x, 44 + y), (18, 25), 0, 0, 360, (215, 160, 130), -1)
    return picture


@pytest.mark.parametrize(
    "picture",
    [
        pytest.param(talking_head, id="talking head"),
        pytest.param(lambda rng: scene(1) + rng.normal(0, 15, BLACK.shape), id="noise"),
        pytest.param(lambda rng: scene(1) * rng.uniform(0.7, 1.2), id="flicker"),
        pytest.param(lambda rng: BLACK + rng.normal(0, 5, (96, 128, 1)), id="noisy black"),
        pytest.param(lambda rng: BLACK + rng.normal(110, 60, (96, 128, 1)), id="snow"),
    ],
)
def test_a_long_static_shot_has_one_keyframe(picture):
    rng = np.random.default_rng(0)
    [keyframe] = pick_keyframes(take(pixels(picture(rng)) for _ in range(240)))
    assert keyframe.seconds == pytest.approx(120, abs=0.5)


@pytest.mark.parametrize(("film", "views"), [(pixels, 30), (faded_grey, 10)])
def test_a_wandering_take_has_a_keyframe_for_each_view_and_none_between(film, views):
    panorama = film(np.hstack([scene(seed) for seed in range(views + 1)]))
    rng, clock, samples = np.random.default_rng(0), count(0, 0.5), []
    for left in range(0, views * 128, 128):
        for shake in rng.integers(0, 5, 9):
            samples.append(sample(next(clock), panorama[:, left + shake :][:, :128], 0.005))
        whip_pan = cv2.blur(panorama[:, left + 64 : left + 192], (15, 1))
        samples.append(sample(next(clock), whip_pan, 0.08))
    chosen = times(samples)
    assert [time // 5 for time in chosen] == list(range(views))
    assert all(time % 5 < 4.5 for time in chosen)


def test_both_pictures_of_a_missed_boundary_get_a_keyframe_and_their_own_seconds():
    events = [*take([scene(1)] * 18 + [scene(2)] * 2), Transition(10, 10)]
    assert [keyframe.seconds for keyframe in pick_keyframes(events)] == [9, 1]


def test_variation_is_the_mean_squared_distance_of_the_frames_from_their_keyframe():
    pictures = [np.roll(scene(1), shift, axis=1) for shift in (0, 1, 2, 4, 5, 6, 8)]
    [keyframe] = pick_keyframes([*take(pictures), Transition(3.5, 3.5)])
    layouts = np.array([view_of(each, 1).layout for each in take(pictures)])
    squares = ((layouts - view_of(keyframe.sample, 1).layout) ** 2).sum(axis=1)
    assert keyframe.variation == pytest.approx(squares.mean(), rel=1e-4)
    assert keyframe.variation > 0.005


def test_variation_is_carried_through_a_long_shot():
    def variation(samples):
        pictures = [np.roll(scene(1), 3 * (index % 3), axis=1) for index in range(samples)]
        [keyframe] = pick_keyframes(take(pictures))
        return keyframe.variation

    assert variation(5 * select.STRETCH) == pytest.approx(variation(select.STRETCH), rel=0.05)


def test_a_dim_scene_is_not_taken_for_a_bad_frame():
    assert times(take([scene(1)] * 13 + [scene(2) // 6] * 3)) == [3, 7]


@pytest.mark.parametrize("sigma", [1, 8])
def test_the_one_sharp_frame_of_a_shot_is_chosen(sigma):
    blurred = cv2.GaussianBlur(scene(1), (0, 0), sigma)
    assert times(take([blurred] * 5 + [scene(1)] + [blurred] * 5)) == [2.5]


def test_of_equal_frames_the_middle_one_is_chosen():
    assert times([*take([scene(1)] * 9), Transition(4.5, 4.5)]) == [2]


def test_a_slide_that_builds_up_is_shown_whole():
    slide, stages = np.full_like(BLACK, 250), []
    for row in range(5):
        cv2.putText(slide, "harbour and ferry", (8, 14 + 16 * row), 0, 0.35, (0, 0, 0))
        stages += [slide.copy()] * 6
    assert times(take(stages))[-1] >= 12


def test_the_most_settled_frame_is_chosen():
    assert times(sample(t, scene(1), m) for t, m in enumerate([0.05, 0.02, 0.001, 0.02])) == [2]


@pytest.mark.parametrize(
    "bad", [BLACK, 255 - BLACK, pixels(scene(1) * 1.5)], ids=["black", "white", "flashed"]
)
def test_a_passing_bad_frame_is_no_keyframe(bad):
    assert times(take([bad, scene(1), scene(1), scene(1)])) in ([0.5], [1])


def test_a_glimpse_in_a_black_shot_is_not_lost():
    assert 5 in times(take([BLACK] * 10 + [scene(1)] + [BLACK] * 10))


def test_a_frame_in_transition_is_chosen_only_from_a_shot_that_has_no_other():
    events = [
        sample(0, BLACK),
        sample(1, scene(1), in_transition=True),
        Transition(1, 3),
        sample(2.5, scene(2), in_transition=True),
        Transition(4, 4),
    ]
    keyframes = [(each.sample.time, each.seconds) for each in pick_keyframes(events)]
    assert keyframes == [(0, 2), (2.5, 2)]


def test_shots_without_samples_give_nothing():
    assert times([]) == times([Transition(1, 1), Transition(2, 2)]) == []


def test_pictures_may_change_shape_within_a_shot():
    assert len(times(take([scene(1), scene(1), scene(2)[:1], scene(3)[:, :3]] * 4))) == 3


SCENES = [BLACK, *map(scene, range(20))]
STEPS = st.tuples(st.integers(0, len(SCENES) - 1), st.sampled_from([0, 0.01, 1]), st.booleans())
SHOTS = st.lists(st.lists(STEPS, min_size=1, max_size=12), min_size=1, max_size=6)


def film_of(shots):
    time = 0.0
    for shot in shots:
        for index, motion, in_transition in shot:
            yield sample(time, SCENES[index], motion, in_transition)
            time += 0.5
        yield Transition(time, time)


@given(SHOTS, st.integers(1, 15), st.integers(1, 4))
def test_keyframes_are_in_order_and_share_out_each_shot(shots, stretch, carried):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(select, "STRETCH", stretch)
        patch.setattr(select, "CARRIED", carried)
        keyframes = list(pick_keyframes(film_of(shots)))
    chosen = [keyframe.sample.time for keyframe in keyframes]
    assert chosen == sorted(set(chosen))
    lengths = [len(shot) / 2 for shot in shots]
    owners = np.searchsorted(np.cumsum(lengths), chosen, side="right")
    assert np.bincount(owners, [each.seconds for each in keyframes]) == pytest.approx(lengths)


@given(SHOTS)
def test_the_result_does_not_depend_on_batching(shots):
    def result(batch):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(select, "BATCH", batch)
            return [(each.sample.time, each.seconds) for each in pick_keyframes(film_of(shots))]

    assert result(1) == result(1000)


@pytest.mark.parametrize("shot_length", [1, 40, 1000])
def test_few_samples_are_alive_however_long_the_shot(shot_length):
    alive, most = weakref.WeakSet(), 0

    def events():
        nonlocal most
        for index, each in enumerate(take(scene(n // 2) for n in range(600))):
            if index % shot_length == 0:
                yield Transition(each.time, each.time)
            alive.add(each)
            most = max(most, len(alive))
            yield each

    assert len(times(events())) > 100
    assert most <= 200
