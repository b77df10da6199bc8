"""Chapters of made-up tapes."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitegen.postprocess.chapters import MOST_PLACES
from sitegen.postprocess.default_level import MOST_SHOWN
from sitegen.postprocess.levels import arrange
from sitegen.records import Transition, Verdict
from sitegen.summary import Reason, Shot
from tests.levels.frames import film
from tests.summaries import made_up_summary

JUNK = 999


def tape(*programmes, seconds=5.0, noise=0.6):
    """Each programme is a look and its number of shots."""
    views = [view for view, shots in programmes for _ in range(shots)]
    frames, shots = film(views, [seconds] * len(views), noise)
    junk = Verdict(Reason.BLANK, 1, 0)
    pairs = zip(frames, views, strict=True)
    return [replace(each, verdict=junk) if view == JUNK else each for each, view in pairs], shots


def starts(frames, shots, transitions=()):
    return [chapter.start for chapter in arrange(frames, shots, False, transitions).chapters]


def test_each_programme_is_a_chapter_however_long():
    assert starts(*tape((1, 60), (2, 4), (3, 25), (1, 11))) == [0, 300, 320, 445]


def test_a_short_video_and_one_that_is_all_of_a_kind_have_none():
    assert starts(*tape((1, 15), (2, 15))) == starts(*tape((1, 200))) == []


def test_junk_parts_like_programmes_and_is_no_chapter_itself():
    video = tape((JUNK, 6), (1, 30), (JUNK, 8), (1, 30), (JUNK, 40))
    assert starts(*video) == [0, 220]


def test_a_change_of_borders_starts_a_chapter():
    frames, shots = tape((1, 60))
    frames[25:] = [replace(each, aspect=16 / 9) for each in frames[25:]]
    assert starts(frames, shots) == [0, 125]


def with_a_doubtful_shot():
    """Two programmes, and from 150 to 155 s a picture that is as like the one as the other."""
    frames, shots = tape((1, 30), (3, 1), (2, 30))
    pair = frames[29], frames[31]
    between = {
        name: sum(getattr(each, name) for each in pair) / 2 for name in ("embedding", "pictorial")
    }
    frames[30] = replace(frames[30], **between)
    return frames, shots


@pytest.mark.parametrize("fade", [150, 155])
def test_a_fade_settles_where_a_doubtful_shot_belongs(fade):
    assert starts(*with_a_doubtful_shot(), [Transition(fade - 1, fade + 1)]) == [0, fade]


@pytest.mark.parametrize(("cut", "long_shot"), [(150, Shot(150, 160)), (155, Shot(145, 155))])
def test_a_chapter_starts_at_a_cut_rather_than_inside_a_shot(cut, long_shot):
    frames, shots = with_a_doubtful_shot()
    first = int(long_shot.start // 5)
    shots[first : first + 2] = [long_shot]
    assert starts(frames, shots) == [0, cut]


def test_a_few_title_cards_are_no_chapter_though_as_many_odd_pictures_are():
    frames, shots = tape((1, 30), (2, 3), (1, 30))
    assert starts(frames, shots) == [0, 150, 165]
    frames[30:33] = [replace(each, card=np.zeros((48, 64), np.uint8)) for each in frames[30:33]]
    assert starts(frames, shots) == []


def test_cutting_between_two_cameras_is_one_scene():
    assert starts(*tape(*[(1, 1), (2, 1)] * 20, *[(3, 1), (4, 1)] * 20)) == [0, 200]


def test_one_endless_take_is_divided_where_it_moves_on():
    frames, _ = tape((1, 40), (2, 40))
    assert starts(frames, [Shot(0, 400)]) == [0, 200]


def test_an_hour_has_at_most_thirty_unless_junk_parts_more():
    assert len(starts(*tape(*[(view, 12) for view in range(60)]))) == 30
    assert len(starts(*tape(*[part for n in range(40) for part in ((n, 17), (JUNK, 1))]))) == 40


def test_the_joins_of_a_very_long_tape_are_exact():
    lengths = np.random.default_rng(0).integers(20, 300, 15).tolist()
    assert sum(lengths) > 3 * MOST_PLACES
    assert starts(*tape(*enumerate(lengths))) == [0, *(5 * np.cumsum(lengths[:-1]))]


def test_a_slight_chapter_has_a_picture_though_the_page_is_full():
    frames, shots = tape(*[(view, 2) for view in range(150)], (JUNK, 1), (149, 3))
    levels = arrange(frames, shots, False)
    shown = [key.time for key in levels.keyframes if key.last_level >= levels.default_level]
    assert len(shown) == MOST_SHOWN
    assert levels.chapters[-1].start == 1505 < shown[-1]


@pytest.mark.parametrize("as_published", [False, True])
@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from([1, 2, 3, JUNK]), st.integers(1, 9)), min_size=1))
def test_chapters_tile_the_video_and_each_has_a_picture_by_default(as_published, programmes):
    frames, shots = tape(*programmes, seconds=30.03)
    levels = arrange(frames, shots, as_published)
    chapters = levels.chapters
    assert len(chapters) != 1
    assert all(one.end == other.start for one, other in pairwise(chapters))
    assert not chapters or (chapters[0].start, chapters[-1].end) == (0, shots[-1].end)
    spans = made_up_summary(keyframes=levels.keyframes).spans(levels.default_level)
    for chapter in chapters:
        own = [s for s in spans if chapter.start <= levels.keyframes[s.index].time < chapter.end]
        assert own
        if not as_published:
            inside = sum(chapter.start <= key.time < chapter.end for key in levels.keyframes)
            assert sum(span.count for span in own) == inside
