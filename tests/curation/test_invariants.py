"""Whatever the corrections, the result is a valid summary that obeys them."""

from dataclasses import replace
from itertools import pairwise

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from sitegen.curation.applying import apply_corrections
from sitegen.curation.corrections import Action, Correction
from sitegen.curation.times import Moment
from sitegen.errors import SitegenError
from sitegen.summary import Reason, RemovedFrame, thumbnail_path
from tests.summaries import made_up_summary


@st.composite
def summaries(draw):
    count, length = draw(st.integers(1, 14)), draw(st.sampled_from([0.4, 2.0, 7.3]))
    summary = made_up_summary(count, length, seed=draw(st.integers(0, 999)))
    junk = [summary.shots[index] for index in sorted(draw(st.sets(st.integers(0, count - 1))))]
    times = [shot.start + length / 8 for shot in junk]
    removed = tuple(
        RemovedFrame(time, shot.start, shot.start + length / 4, Reason.BLACK, thumbnail_path(time))
        for time, shot in zip(times, junk, strict=True)
    )
    return replace(summary, removed=removed, default_level=draw(st.integers(0, count - 1)))


@st.composite
def cases(draw):
    summary = draw(summaries())
    times = st.floats(0, summary.source.duration - 0.01).map(lambda time: round(time, 3))
    moments = times.map(lambda t: Moment(t, False)) | times.map(lambda t: Moment(int(t), True))
    actions = st.sampled_from([Action.HIDE, Action.KEEP, Action.CAPTION, Action.POSTER])
    rows = draw(st.lists(st.builds(Correction, actions, moments, st.none(), st.just("x"))))
    posters = [row for row in rows if row.action is Action.POSTER]
    rows = [row for row in rows if row.action is not Action.POSTER] + posters[:1]
    if size := draw(st.none() | st.integers(1, 20)):
        rows.append(Correction(Action.PICTURES, None, text=str(size)))
    return summary, rows


def check_valid(summary):
    frames, count = summary.keyframes, len(summary.keyframes)
    assert sorted(frame.last_level for frame in frames) == list(range(count))
    assert 0 <= summary.default_level < count
    assert (len(summary.merge_costs), len(summary.fisher_index)) == (count, max(count - 2, 0))
    assert list(summary.merge_costs) == sorted(summary.merge_costs)
    assert all(frame.start <= frame.time < frame.end for frame in frames)
    images = [frame.image for frame in (*frames, *summary.removed)]
    assert len(set(images)) == len(images)
    for level in range(count):
        spans = summary.spans(level)
        visible = [index for index, frame in enumerate(frames) if frame.last_level >= level]
        assert [span.index for span in spans] == visible
        assert (spans[0].start, spans[-1].end) == (0, summary.source.duration)
        assert all(one.end == other.start for one, other in pairwise(spans))
        [place] = [n for n, index in enumerate(visible) if frames[index].last_level == level]
        neighbours = visible[max(place - 1, 0) : place] + visible[place + 1 : place + 2]
        assert frames[visible[place]].parent in (neighbours or [None])


def bears(moment, time):
    return int(time) == moment.seconds if moment.whole else abs(time - moment.seconds) < 0.0005


@settings(max_examples=400)
@given(cases())
def test_any_corrections_leave_a_valid_summary_that_obeys_them(case):
    summary, rows = case
    try:
        corrected = apply_corrections(summary, rows)
    except SitegenError as error:
        assert "every picture" in str(error)
        return
    result = corrected.summary
    check_valid(result)
    written = msgspec.json.encode(result).decode()
    pictures = [*result.keyframes, *result.removed]
    default = [frame for frame in result.keyframes if frame.last_level >= result.default_level]
    for row in rows:
        if row.action is Action.HIDE:
            assert not any(bears(row.time, picture.time) for picture in pictures)
            if not corrected.warnings:
                assert any(
                    bears(row.time, picture.time) and picture.image not in written
                    for picture in (*summary.keyframes, *summary.removed)
                )
        elif row.action is Action.KEEP and not corrected.warnings:
            assert any(abs(frame.time - row.time.seconds) <= 2 for frame in default)
        elif row.action is Action.PICTURES and not corrected.warnings:
            assert len(default) == int(row.text)


@given(summaries())
def test_a_caption_changes_nothing_else(summary):
    first, *rest = summary.keyframes
    row = Correction(Action.CAPTION, Moment(first.time, False), text="x")
    expected = replace(summary, keyframes=(replace(first, caption="x"), *rest))
    assert apply_corrections(summary, [row]).summary == expected


@given(summaries(), st.floats(0, 0.99))
def test_keep_displaces_nothing_from_the_default_level(summary, share):
    def default(summary):
        return {each.time for each in summary.keyframes if each.last_level >= summary.default_level}

    moment = Moment(round(share * summary.source.duration, 3), False)
    result = apply_corrections(summary, [Correction(Action.KEEP, moment)]).summary
    assert default(summary) <= default(result)
    assert len(default(result) - default(summary)) <= 1
