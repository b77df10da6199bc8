"""Slides and title cards, the poster and the other highlights, from real pictures."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from sitegen.pipeline import describe, summarise_part
from sitegen.postprocess.default_level import MOST_SHOWN
from sitegen.postprocess.levels import arrange
from sitegen.records import Analysis, Candidate, Sample, Transition, Verdict
from sitegen.settings import AnalysisSettings
from sitegen.summary import Source
from sitegen.video.reading import Reading
from tests.classifiers.test_shipped import FLOWER, SHIPPED, TEMPLE, flat, lettered, sample
from tests.levels.frames import film

TITLE = lettered(flat(5), "THE HARVEST\n1962")
VIEWS = [TEMPLE, TEMPLE[40:, :200], TEMPLE[100:, 100:], TEMPLE[60:200, 20:180]]


def slide(heading, *lines, paper=255, ink="black"):
    page = lettered(flat(paper), heading, (160, 30), 22, ink)
    for row, line in enumerate(lines):
        page = lettered(page, line, (160, 80 + 26 * row), 14, ink)
    return page


def described(pictures, seconds=3.0):
    candidates = (
        Candidate(Sample(seconds * (place + 0.5), sample(picture), 0, bytes), seconds, 0)
        for place, picture in enumerate(pictures)
    )
    return tuple(describe(candidates, SHIPPED))


def summary_of(pictures, cuts=True):
    starts = range(3, 3 * len(pictures), 3) if cuts else ()
    analysis = Analysis(tuple(Transition(time, time) for time in starts), described(pictures))
    reading = Reading(analysis, Source("v.mp4", 3 * len(pictures), 320, 240, 25), (320, 240), ())
    return summarise_part(reading, AnalysisSettings(), 0, reading.source.duration)


def places(keyframes):
    return [int(keyframe.time // 3) for keyframe in keyframes]


def shown(summary):
    return places(key for key in summary.keyframes if key.last_level >= summary.default_level)


@pytest.mark.parametrize(("paper", "ink"), [(255, "black"), (10, "white"), (90, "yellow")])
def test_each_slide_is_shown_once(paper, ink):
    lines = "the quay needs repairs", "tonnage fell in the winter", "the council met twice"
    slides = [
        slide(heading, *lines, paper=paper, ink=ink) for heading in ("Budget", "Ferry", "Results")
    ]
    grain = np.random.default_rng(0).normal(0, 4, TEMPLE.shape)
    summary = summary_of([*slides, slides[0] + grain, slides[1]])
    assert sorted(place % 3 for place in shown(summary)) == [0, 1, 2]
    assert len(summary.highlights) == (3 if paper > 10 else 1)


@pytest.mark.parametrize(("seconds", "count"), [(0.5, 1), (2, 3)])
def test_slides_are_told_apart_only_if_there_is_time_to_read_them(seconds, count):
    frames, shots = film([1, 1, 1], [seconds] * 3)
    cards = (np.full((48, 64), level, np.uint8) for level in (0, 100, 200))
    levels = arrange([replace(frame, card=next(cards)) for frame in frames], shots, False)
    assert len(shown(levels)) == count


def test_rolling_credits_are_one_card():
    credits = slide("Cast", *(f"Part number {n} by someone" for n in range(6)))
    assert len(shown(summary_of([np.roll(credits, -3 * n, 0) for n in range(5)], cuts=False))) == 1


def test_photographs_are_not_cards():
    pictures = [*VIEWS, FLOWER, TEMPLE * 0.2, TEMPLE * 0.2 + 150]
    assert [frame.card is None for frame in described(pictures)] == [True] * len(pictures)


def test_the_title_is_shown_though_the_page_is_full():
    frames, shots = film(range(2 * MOST_SHOWN), [1.3] + [1.9] * (2 * MOST_SHOWN - 1), noise=0)

    def title_is_shown():
        levels = arrange(frames, shots, False)
        return levels.keyframes[0].last_level >= levels.default_level

    assert not title_is_shown()
    frames[0] = replace(frames[0], card=described([TITLE])[0].card)
    assert title_is_shown()


@pytest.mark.parametrize("best", [0, 1])
def test_of_like_pictures_the_poster_has_most_of_interest_in_its_middle(best):
    frames, shots = film([1, 1])
    frames[best] = replace(frames[best], verdict=Verdict(None, 0, informativeness=0.9))
    assert arrange(frames, shots, False).highlights[0] == best


def test_the_poster_is_typical():
    assert places([summary_of([FLOWER, *VIEWS]).poster_frame]) != [0]
    assert places([summary_of([TEMPLE, FLOWER, FLOWER[20:], FLOWER[:, 40:]]).poster_frame]) != [0]


@pytest.mark.parametrize(
    "poor",
    [TITLE, TEMPLE * 0.25, cv2.GaussianBlur(TEMPLE, (0, 0), 4), TEMPLE * 0.2 + 150],
    ids=["lettering", "dim", "soft", "washed out"],
)
def test_the_poster_is_clear_and_well_lit_though_a_poor_picture_lasts_longer(poor):
    summary = summary_of([poor, TEMPLE, poor])
    assert not summary.removed
    assert summary.poster == 1


def test_highlights_hold_no_repeat_and_nothing_nearly_black():
    summary = summary_of([TITLE, TEMPLE, FLOWER, TEMPLE[3:, 3:], VIEWS[2] * 0.15, FLOWER])
    assert len(summary.keyframes) == 6
    assert sorted(place in (1, 3) for place in places(summary.highlight_frames)) == [False, True]
    assert not {0, 4} & set(places(summary.highlight_frames))


def test_the_next_highlight_steps_in_for_a_hidden_poster():
    summary = summary_of([TEMPLE, FLOWER, TITLE])
    poster, second = summary.highlight_frames
    assert summary.poster_frame is poster
    left = tuple(keyframe for keyframe in summary.keyframes if keyframe is not poster)
    assert replace(summary, keyframes=left, poster=None).poster_frame is second
    assert len(replace(summary, highlights=()).highlight_frames) == 3
