"""What is a change of shot, what is not, and where the boundary falls."""

import cv2
import numpy as np
import pytest
from pytest import approx

from sitegen.shots.joining import Change, join
from sitegen.shots.strip import make_strip
from tests.shots.footage import (
    BLACK,
    RATE,
    WHITE,
    batches,
    blend,
    boundaries,
    filmed,
    flat,
    marked_times,
    photograph,
    ramp,
    shot,
    transitions,
)


def flickering(luma):
    rng = np.random.default_rng(1)
    return luma * rng.normal(1, 0.07, (len(luma), 1, 1)) + rng.normal(0, 3, luma.shape)


def boxed(luma):
    framed = np.full_like(luma, BLACK)
    framed[:, 9:27, 16:48] = luma[:, ::2, ::2]
    return framed


LOOKS = {
    "plain": lambda luma: luma,
    "faded": lambda luma: luma / 6 + 90,
    "dark": lambda luma: (luma - BLACK) / 6 + BLACK,
    "flickering": flickering,
    "boxed": boxed,
}


@pytest.mark.parametrize("look", LOOKS)
def test_cuts_land_on_their_frame(look):
    luma = np.concatenate([shot(0, 2), shot(1, 1), shot(2, 5), shot(3, 2)])
    found = transitions(LOOKS[look](luma))
    assert [(cut.start, cut.end) for cut in found] == [(2, 2), (3, 3), (8, 8)]


@pytest.mark.parametrize("rate", [5, 10, 24, 60, 120])
def test_cuts_are_exact_at_any_rate(rate):
    luma = np.concatenate([shot(0, 2, rate)[1:], shot(1, 2, rate), shot(2, 2, rate)])
    assert boundaries(luma, np.arange(len(luma)) / rate) == approx([2 - 1 / rate, 4 - 1 / rate])


def test_repeated_frames_are_not_cuts():
    pan = filmed(photograph("china"), range(0, 360, 15), 100)
    assert boundaries(np.concatenate([pan, shot(1, 2, rate=8)]).repeat(3, axis=0)) == [72 / RATE]


def test_slides_hours_apart_are_shots():
    luma = np.concatenate([shot(number, 1, rate=1) for number in range(4)])
    assert boundaries(luma, np.array([0.0, 5, 7200, 7203])) == [5, 7200, 7203]


def test_shots_of_a_few_frames():
    luma = np.concatenate([shot(0, 2), shot(1, 0.16), shot(2, 0.2), shot(3, 2)])
    assert boundaries(luma) == approx([2, 2.16, 2.36])


def test_a_cut_smeared_over_a_frame_is_one_cut():
    assert boundaries(blend(shot(0, 2), shot(1, 2), ramp(1))) == approx([1.98], abs=0.021)


@pytest.mark.parametrize("level", [BLACK, WHITE])
def test_blank_frames_at_a_cut_are_not_a_shot(level):
    luma = np.concatenate([shot(0, 2), flat(level, 0.08), shot(1, 2)])
    assert boundaries(luma) == approx([2.04], abs=0.041)


def test_snow_and_blank_screens_are_shots():
    snow = np.random.default_rng(2).normal(120, 20, (50, 36, 64))
    luma = np.concatenate([shot(0, 2), snow, flat(BLACK, 2), flat(WHITE, 2), shot(1, 2)])
    assert boundaries(luma) == [2, 4, 6, 8]


@pytest.mark.parametrize("look", ["plain", "faded", "boxed"])
@pytest.mark.parametrize("frames", [8, 25, 60])
def test_a_dissolve_is_placed_at_its_middle(frames, look):
    luma = blend(shot(0, 8 + frames / RATE / 2), shot(1, 6), ramp(frames))
    assert boundaries(LOOKS[look](luma)) == approx([8], abs=0.1 + frames / RATE / 10)


def test_a_wipe():
    share = np.linspace(0, 1, 64) < ramp(20)
    assert boundaries(blend(shot(0, 3), shot(1, 3), share)) == approx([2.6], abs=0.15)


def pushed(old, new, share):
    edge = round(share * old.shape[1])
    return np.hstack([old[:, edge:], new[:, :edge]])


def pushed_down(old, new, share):
    return pushed(old.T[:, ::-1], new.T[:, ::-1], share)[:, ::-1].T


def slid_on(old, new, share):
    edge = round(share * 64)
    return np.hstack([old[:, : 64 - edge], new[:, :edge]])


def grown(old, new, share):
    top, left = int(18 * (1 - share)), int(32 * (1 - share))
    frame = old.copy()
    frame[top : 36 - top, left : 64 - left] = cv2.resize(new, (64 - 2 * left, 36 - 2 * top))
    return frame


def zoomed_through(old, new, share):
    top, left = int(15 * share), int(27 * share)
    return cv2.resize(old[top : 36 - top, left : 64 - left], (64, 36)) * (1 - share) + new * share


def behind_a_band(old, new, share):
    place = np.arange(64) - (share * 84 - 20)
    return np.select([place < 0, place < 20], [new, 200], old)


@pytest.mark.parametrize("frames", [12, 25])
@pytest.mark.parametrize(
    "effect", [pushed, pushed_down, slid_on, grown, zoomed_through, behind_a_band]
)
def test_an_effect_is_one_transition(effect, frames):
    old, new = shot(0, 3 + frames / RATE), shot(1, 4)
    steps = zip(old[-frames:], new, ramp(frames).ravel(), strict=False)
    luma = np.concatenate([old[:-frames], [effect(*step) for step in steps], new[frames:]])
    assert boundaries(luma) == approx([3 + frames / RATE / 2], abs=frames / RATE / 2)


def through(level, seconds):
    """Fades out from 2 s to 3 s, holds for `seconds`, and fades in for a second."""
    return blend(blend(shot(0, 3), flat(level, 2 + seconds), ramp(25)), shot(2, 3), ramp(25))


@pytest.mark.parametrize("level", [BLACK, WHITE])
@pytest.mark.parametrize("seconds", [0, 1])
def test_a_fade_out_and_in_is_one_transition(level, seconds):
    assert boundaries(through(level, seconds)) == approx([3 + seconds / 2], abs=0.2)


def test_long_black_between_fades_is_a_shot():
    assert boundaries(through(BLACK, 4)) == approx([2.5, 7.5], abs=0.2)


def test_a_cut_to_black_before_a_fade_in_is_the_boundary():
    luma = np.concatenate([shot(0, 2), blend(flat(BLACK, 1.2), shot(2, 3), ramp(25))])
    assert boundaries(luma) == [2]
    assert 2.6 in marked_times(luma)


def test_fades_that_open_and_close_a_video_divide_nothing():
    luma = blend(blend(flat(BLACK, 1.2), shot(0, 12), ramp(25)), flat(BLACK, 1.2), ramp(25))
    assert boundaries(luma) == []
    assert {0.6, 11.6} <= set(marked_times(luma))


@pytest.mark.parametrize("look", ["plain", "boxed"])
@pytest.mark.parametrize("level", [BLACK, WHITE])
@pytest.mark.parametrize("frames", [3, 8, 25, 50])
@pytest.mark.parametrize("blank_frames", [0, 1, 20])
def test_a_fade_in_at_the_start_is_no_boundary(blank_frames, frames, level, look):
    luma = blend(flat(level, (blank_frames + frames) / RATE), shot(2, 5), ramp(frames))
    assert boundaries(LOOKS[look](luma)) == []


def test_samples_inside_a_dissolve_are_marked():
    marked = marked_times(blend(shot(0, 3), shot(1, 3), ramp(25)))
    assert (marked[0], marked[-1]) == approx((2, 3), abs=0.2)
    assert np.diff(marked) == approx(1 / RATE)


def test_a_flash_is_marked_but_is_no_cut():
    luma = shot(1, 4)
    luma[50:52] = luma[50:52] * 1.6 + 60
    assert boundaries(luma) == []
    assert marked_times(luma) == [2, 2.04]


def test_a_short_bright_shot_is_no_flash():
    assert marked_times(np.concatenate([shot(3, 2), shot(0, 0.2), shot(1, 2)])) == []


@pytest.mark.parametrize("seconds", [0.2, 0.4, 1, 2])
def test_a_pan_to_another_view_is_no_transition(seconds):
    travel = np.clip((np.arange(6 * RATE) / RATE - 2) / seconds, 0, 1)
    lefts = (190 - 190 * np.cos(np.pi * travel)).astype(int)
    assert boundaries(filmed(photograph("china"), lefts, 100)) == []


def test_something_crossing_the_lens_is_no_transition():
    luma = shot(0, 4)
    centres = (np.arange(len(luma))[:, None, None] - 50) * 8 + 32
    cover = np.clip((28 - np.abs(np.arange(64) - centres)) / 6, 0, 1)
    assert boundaries(luma * (1 - cover) + 30 * cover) == []


def test_a_splice_is_no_cut():
    luma = shot(0, 4)
    luma[50] = np.roll(luma[50], 5, axis=0) * 0.8
    assert boundaries(luma) == []


@pytest.mark.parametrize(
    ("cuts", "expected"), [([3.0], [(3, 3)]), ([2.4, 2.8, 3.2, 3.6], [(2, 4)])]
)
def test_a_change_that_both_detectors_find_is_counted_once(cuts, expected):
    strip = make_strip(next(batches(shot(0, 6), size=6 * RATE)))
    changes = join(strip, [Change(2, 4), *(Change(time, time) for time in cuts)])
    assert [(change.start, change.end) for change in changes] == expected
