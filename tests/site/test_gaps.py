from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitegen.site.gaps import content_length, find_gaps, trimmed_spans
from sitegen.summary import Passage, Reason, RemovedFrame
from tests.summaries import made_up_summary

TAPE = made_up_summary(3, seconds_each=40)  # Its keyframes are at 20, 60 and 100 s.


def tape(junk=(), withheld=()):
    removed = tuple(RemovedFrame(start, start, end, why, "x.webp") for start, end, why in junk)
    return replace(TAPE, removed=removed, withheld=tuple(Passage(*span) for span in withheld))


def described(summary):
    return [(gap.start, gap.end, gap.reason, gap.skipped) for gap in find_gaps(summary)]


def test_short_stretches_that_touch_are_long_together():
    junk = [(0, 2, Reason.BARS), (2, 4, Reason.BARS), (4, 6, Reason.BLACK), (30, 34, Reason.BLACK)]
    assert described(tape(junk)) == [
        (0, 4, "colour bars", True),
        (4, 6, "black", True),
        (30, 34, "black", False),
    ]


def test_a_withheld_passage_is_skipped_however_short_and_cuts_into_junk():
    assert described(tape([(30, 33, Reason.SNOW)], withheld=[(31, 32)])) == [
        (30, 31, "snow", False),
        (31, 32, "withheld", True),
        (32, 33, "snow", False),
    ]


def test_a_stretch_with_a_picture_that_is_shown_is_content():
    assert described(tape([(0, 40, Reason.BARS)])) == []


def test_parts_lose_the_gaps_at_their_ends_and_the_length_loses_all():
    junk = [(0, 15, Reason.BARS), (15, 16, Reason.BLACK), (45, 50, Reason.SNOW)]
    summary = tape(junk, withheld=[(70, 90)])
    assert trimmed_spans(summary, find_gaps(summary)) == [(16, 40), (40, 70), (90, 120)]
    assert content_length(summary) == 79


stretches = st.lists(
    st.tuples(st.integers(0, 110), st.integers(1, 10)).map(lambda s: (s[0], s[0] + s[1])),
    max_size=8,
)


@given(stretches, stretches)
def test_gaps_cover_each_second_once_and_every_part_keeps_its_picture(junk, withheld):
    times = [keyframe.time for keyframe in TAPE.keyframes]
    junk = [(start, end) for start, end in junk if not any(start <= t < end for t in times)]
    summary = tape([(*span, Reason.SNOW) for span in junk], withheld)
    gaps = find_gaps(summary)
    assert all(one.start < one.end <= other.start for one, other in pairwise(gaps))
    covered = {second for span in (*junk, *withheld) for second in range(*span)}
    assert content_length(summary) == pytest.approx(120 - len(covered))
    for time, (start, end) in zip(times, trimmed_spans(summary, gaps), strict=True):
        assert start <= time < end
