"""Each slide and title card is a shot, whatever else goes on in a lecture."""

import cv2
import numpy as np
import pytest
from pytest import approx

from tests.shots.footage import BLACK, RATE, WHITE, blend, boundaries, flat, ramp, shot

WORDS = ["harbour", "ferry", "budget", "fishing", "results", "tonnage", "council", "winter", "quay"]
DESIGNS = {"black on white": (WHITE, BLACK), "white on black": (BLACK, WHITE), "grey": (170, 70)}


def page(lines, paper=WHITE, ink=BLACK):
    """Lines of (text, x, y, size) on a 720-line screen, sampled as a video's frames are."""
    screen = np.full((720, 1280), paper, np.uint8)
    for text, x, y, size in lines:
        cv2.putText(screen, text, (x, y), cv2.FONT_HERSHEY_DUPLEX, size, ink, 2, cv2.LINE_AA)
    return cv2.resize(cv2.resize(screen, (128, 72)), (64, 36), interpolation=cv2.INTER_AREA)


def words(seed, count):
    return " ".join(np.random.default_rng(seed).choice(WORDS, count))


def slide(number, points=3):
    body = [(words([number, line], 4), 90, 200 + 80 * line, 1.3) for line in range(points)]
    return [("The port in 1962", 60, 90, 2), *body]


def held(picture, seconds=3):
    return np.repeat(picture[None], round(seconds * RATE), axis=0).astype(float)


def lecture(count, design="black on white"):
    return np.concatenate([held(page(slide(n), *DESIGNS[design])) for n in range(count)])


def with_pointer(luma):
    """It rests, and then jumps or glides elsewhere."""
    stops = np.random.default_rng(0).integers((2, 2), (30, 60), (len(luma) // 40 + 2, 2))
    for index, frame in enumerate(luma):
        leg, age = divmod(index, 40)
        share = min(age / 8, 1) if leg % 2 else 1
        y, x = (stops[leg] + (stops[leg + 1] - stops[leg]) * share).astype(int)
        frame[y : y + 2, x : x + 2] = 110
    return luma


def overlaid(luma, frames_each, lines_of):
    for number, first in enumerate(range(0, len(luma), frames_each)):
        part = luma[first : first + frames_each]
        ink = BLACK if np.median(part) > 128 else WHITE
        part += (ink - part) * (page(lines_of(number), 0, 255) / 255)
    return luma


def with_clock(luma):
    return overlaid(luma, RATE, lambda second: [(f"10:{55 + second:02}", 900, 90, 2.5)])


def with_subtitles(luma):
    return overlaid(luma, 44, lambda n: [(words([n, y], 5), 250, y, 1.4) for y in (620, 680)])


def with_speaker(luma):
    speaker = shot(1, len(luma) / RATE * 6)[::6]
    luma[:, 14:32, 44:62] = speaker[:, ::2, 14:50:2]
    return luma


def with_all(luma):
    return with_pointer(with_clock(with_subtitles(with_speaker(luma))))


EXTRAS = [np.asarray, with_pointer, with_clock, with_subtitles, with_speaker, with_all]


@pytest.mark.parametrize("extra", EXTRAS)
@pytest.mark.parametrize("design", DESIGNS)
def test_each_slide_is_a_shot_and_nothing_else_is(design, extra):
    assert boundaries(extra(lecture(6, design))) == [3, 6, 9, 12, 15]


@pytest.mark.parametrize("extra", EXTRAS)
@pytest.mark.parametrize("design", DESIGNS)
def test_one_slide_is_one_shot(design, extra):
    assert boundaries(extra(held(page(slide(0), *DESIGNS[design]), 20))) == []


@pytest.mark.parametrize("frames", [6, 12, 25])
def test_slides_that_dissolve(frames):
    old, new = (held(page(slide(number)), 8 + frames / RATE / 2) for number in range(2))
    assert boundaries(blend(old, new, ramp(frames))) == approx([8], abs=0.15)


def test_points_that_appear_one_by_one_are_one_slide():
    steps = [slide(0, points) for points in range(5)] + [slide(1, 1)]
    assert boundaries(np.concatenate([held(page(lines)) for lines in steps])) == [15]


def card(text):
    return held(page([(text, 450, 380, 3)], BLACK, WHITE))


def test_each_title_card_is_a_shot():
    cards = [flat(BLACK, 3), *map(card, ["Part One", "Part Two", "The End"]), flat(BLACK, 3)]
    assert boundaries(np.concatenate(cards)) == [3, 6, 9, 12]


def test_title_cards_that_fade_through_black():
    luma = blend(blend(card("Part One"), flat(BLACK, 1.2), ramp(12)), card("Part Two"), ramp(12))
    assert boundaries(luma) == approx([3.12], abs=0.2)


def test_slides_stored_as_one_frame_each():
    luma = np.stack([page(slide(number)) for number in range(4)])
    assert boundaries(luma, np.array([0.0, 40, 95.5, 600])) == [40, 95.5, 600]


def test_a_slide_that_pushes_another_out():
    old, new = page(slide(0)), page(slide(1))
    push = np.stack([np.hstack([old[:, x:], new[:, :x]]) for x in range(4, 64, 4)])
    assert boundaries(np.concatenate([held(old), push, held(new)])) == approx([3.3], abs=0.3)


@pytest.mark.parametrize("seconds", [0.3, 1])
def test_a_pan_between_two_plain_views_is_no_change_of_slide(seconds):
    wall = np.hstack([page(slide(0)), page(slide(1))]) * np.linspace(0.5, 1, 128)
    lefts = np.clip((np.arange(6 * RATE) / RATE - 3) / seconds, 0, 1) * 40
    assert boundaries(np.stack([wall[:, left : left + 64] for left in lefts.astype(int)])) == []


def test_slides_written_over_one_photograph():
    paper = BLACK + (shot(0, 1)[0] - BLACK) / 2
    pages = (paper + (WHITE - paper) * (page(slide(n, 4), 0, 255) / 255) for n in range(4))
    assert boundaries(np.concatenate([held(each) for each in pages])) == [3, 6, 9]


def test_title_cards_that_only_dim_between_each_other():
    level = np.interp(np.arange(3 * RATE) / RATE, [0, 0.8, 2.2, 3], [0.15, 1, 1, 0.15])
    cards = [(card(text) - BLACK) * level[:, None, None] for text in ("Part One", "The End")]
    assert boundaries(BLACK + np.concatenate(cards)) == approx([3], abs=0.2)
