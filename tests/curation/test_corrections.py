"""Reading corrections, and what each does to a summary."""

import datetime
import subprocess
import sys
from dataclasses import replace

import msgspec
import pytest

from sitegen.curation.applying import apply_corrections
from sitegen.curation.corrections import read_corrections
from sitegen.curation.times import read_moment, read_passage
from sitegen.errors import SitegenError
from sitegen.summary import Keyframe, Reason, RemovedFrame, Shot, thumbnail_path
from tests.curation.test_sheets import write_workbook
from tests.summaries import made_up_summary


def keyframe(time, start, end, last_level, parent):
    return Keyframe(time, start, end, thumbnail_path(time), last_level, parent)


# Two scenes, [15, 25.9] and [35, 45], after colour bars. The default level shows 15 and 45.
TAPE = replace(
    made_up_summary(5, 10.0),
    shots=(Shot(0, 10), Shot(10, 20.5), Shot(20.5, 30), Shot(30, 40), Shot(40, 50)),
    keyframes=(
        keyframe(15.0, 0, 20.5, 3, None),
        keyframe(25.9, 20.5, 30, 0, 0),
        keyframe(35.0, 30, 40, 1, 3),
        keyframe(45.0, 40, 50, 2, 0),
    ),
    removed=(RemovedFrame(5.5, 0, 10, Reason.BARS, thumbnail_path(5.5)),),
    default_level=2,
    merge_costs=(0.0, 0.1, 0.2, 0.9),
    fisher_index=(1.0, 2.0),
)


@pytest.fixture
def correct(tmp_path):
    def correct(*rows, summary=TAPE):
        sheet = tmp_path / "fixes.csv"
        sheet.write_text("file,time,action,text\n" + "".join(f"a.mp4,{row}\n" for row in rows))
        return apply_corrections(summary, read_corrections(sheet).rows)

    return correct


def shown(summary, level=None):
    spans = summary.spans(summary.default_level if level is None else level)
    return [(summary.keyframes[span.index].time, span.start, span.end) for span in spans]


def gone(before, corrected):
    after = corrected.summary
    times = {each.time for each in (*after.keyframes, *after.removed)}
    return sorted({each.time for each in (*before.keyframes, *before.removed)} - times)


@pytest.mark.parametrize(
    ("cell", "seconds", "whole"),
    [
        ("245", 245, True),
        ("245.50", 245.5, False),
        ("245,5 s", 245.5, False),
        ("4:05", 245, True),
        ("64:05", 3845, True),
        ("1:04:05", 3845, True),
        ("00:04:05.250", 245.25, False),
        ("1:04:05 AM", 3845, True),
        ("12:05 AM", 5, True),
        ("1:30\u202fPM", 810, True),
    ],
)
def test_times(cell, seconds, whole):
    moment = read_moment(cell, "")
    assert (moment.seconds, moment.whole) == (seconds, whole)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (",hide", "time is missing"),
        *((f"{cell},hide", "Write it as the page") for cell in ("-3", "4:5", "4:75", "nan")),
        ("0.170138889,hide", "share of a day"),
        ('"1,234",hide', "1.234 or 1234"),
        ("3,remove", "one of hide, withhold, keep"),
        ("3,caption", "caption is missing"),
        (",pictures,0", "whole number"),
        ("0:50,hide", "past the video's end"),
    ],
)
def test_a_bad_row_is_named(correct, row, message):
    with pytest.raises(SitegenError, match=f"fixes.csv, line 2: .*{message}"):
        correct(row)


def test_two_posters_are_an_error(correct):
    with pytest.raises(SitegenError, match=r"line 3.*'poster' row at .*line 2"):
        correct("15,poster", "35,poster")


@pytest.mark.parametrize(
    ("row", "message"), [("5,,withhold", "has no end"), ("5,9,keep", "take an end")]
)
def test_an_end_goes_with_a_passage_alone(tmp_path, row, message):
    (tmp_path / "f.csv").write_text(f"file,time,end,action\na.mp4,{row}\n")
    with pytest.raises(SitegenError, match=f"line 2.*{message}"):
        read_corrections(tmp_path / "f.csv")


def test_every_tab_of_corrections_is_read_and_notes_are_the_curators_own(tmp_path):
    tabs = {
        n: [["file", "time", "action", "Notes"], ["a.mp4", t, "hide", "x"]]
        for n, t in (("a", 1), ("b", 2))
    }
    read = read_corrections(write_workbook(tmp_path / "f.xlsx", **tabs))
    assert ([row.time.seconds for row in read.rows], read.unread) == ([1, 2], ())


def test_chapter_rows_are_the_chapters_and_each_shows_a_picture(correct):
    summary = correct("20,chapter,Quay", "0:30,chapter,", "40.5,chapter,End").summary
    starts = [(chapter.start, chapter.title) for chapter in summary.chapters]
    assert starts == [(0, ""), (20.5, "Quay"), (30, ""), (40.5, "End")]
    assert [time for time, *_ in shown(summary)] == [15, 25.9, 35, 45]


@pytest.mark.parametrize(
    ("cell", "hidden"),
    [
        (datetime.time(4, 5), 245),
        (datetime.time(0, 5), 5),
        (datetime.time(1, 4, 5), 3845),
        (datetime.time(0, 4, 5), 245),
        (datetime.timedelta(hours=25, minutes=35), 1535),
        (245, 245),
        ("4:05:00 AM", 245),
    ],
    ids=str,
)
def test_times_that_a_spreadsheet_has_rewritten(tmp_path, cell, hidden):
    rows = [["file", "time", "action"], ["a.mp4", cell, "hide"]]
    sheet = write_workbook(tmp_path / "f.xlsx", tapes=[["file", "title"]], fixes=rows)
    summary = made_up_summary(400, 10.0)
    corrected = apply_corrections(summary, read_corrections(sheet).rows)
    assert (gone(summary, corrected), corrected.warnings) == ([hidden], ())


@pytest.mark.parametrize("cell", ["1:05:00", "01:05:00"])
def test_a_time_with_two_readings_takes_the_one_with_a_picture_or_fails(correct, cell):
    seventy_minutes = made_up_summary(420, 10.0)
    assert gone(seventy_minutes, correct(f"{cell},hide", summary=seventy_minutes)) == [65]
    with pytest.raises(SitegenError, match="in seconds: 65 or 3900"):
        correct(f"{cell},hide", summary=made_up_summary(6, 700.0))


@pytest.mark.parametrize(
    ("cells", "duration", "passage"),
    [
        (("04:05:00", "04:30:00"), 600, (245, 270)),
        (("0:04:00", "0:04:30"), 600, (240, 270)),
        (("59:00:00", "1:01:05"), 4000, (3540, 3665)),
        (("00:04:00", "00:06:00"), 600, None),
        (("00:09:00", "00:11:00"), 600, None),
    ],
)
def test_a_passages_times_are_read_together(cells, duration, passage):
    moments = [read_moment(cell, "") for cell in cells]
    if passage:
        assert read_passage(*moments, duration, "") == passage
    else:
        with pytest.raises(SitegenError, match="Write it in seconds"):
            read_passage(*moments, duration, "")


def test_a_hidden_picture_gives_way_to_the_next_of_its_group(correct):
    corrected = correct("0:45,hide,a private note")
    assert shown(corrected.summary) == [(15, 0, 30), (35, 30, 50)]
    assert shown(corrected.summary, 0) == [(15, 0, 20.5), (25.9, 20.5, 30), (35, 30, 50)]
    assert corrected.summary.merge_costs == (0.0, 0.1, 0.9)
    assert b"45.0" not in msgspec.json.encode(corrected.summary)
    assert corrected.warnings == ()


@pytest.mark.parametrize(
    ("time", "hidden", "warned"),
    [
        ("0:25", [25.9], False),
        ("25.9", [25.9], False),
        ("0:05", [5.5], False),
        ("0:26", [25.9], True),
        ("0:08", [5.5], True),
        ("0:30", [35], True),
        ("20.4", [15], True),
        ("0:20", [15, 25.9], True),
    ],
)
def test_a_hide_never_misses_and_says_when_it_is_unsure(correct, time, hidden, warned):
    corrected = correct(f"{time},hide")
    assert (gone(TAPE, corrected), bool(corrected.warnings)) == (hidden, warned)


def test_pictures_that_share_a_second(correct):
    summary = made_up_summary(6, 0.5)
    corrected = correct("0:01,hide", summary=summary)
    assert gone(summary, corrected) == [1.25, 1.75]
    assert "0:01.250 and 0:01.750" in corrected.warnings[0]
    assert gone(summary, correct("0:01.750,hide", summary=summary)) == [1.75]


def test_the_last_picture_cannot_be_hidden_unless_another_is_kept(correct):
    summary = made_up_summary(1, 10.0)
    with pytest.raises(SitegenError, match="every picture"):
        correct("5,hide", summary=summary)
    assert shown(correct("5,hide", "8,keep", summary=summary).summary) == [(8, 0, 10)]


@pytest.mark.parametrize("time", ["0:05", "0:06"])
def test_keep_restores_a_removed_frame_with_its_own_span(correct, time):
    summary = correct(f"{time},keep").summary
    assert shown(summary) == [(5.5, 0, 10), (15, 10, 30), (45, 30, 50)]
    assert summary.removed == ()


@pytest.mark.parametrize("time", ["0:25", "0:26"])
def test_keep_brings_a_keyframe_to_the_default_level(correct, time):
    summary = correct(f"{time},keep").summary
    assert shown(summary) == [(15, 0, 20.5), (25.9, 20.5, 30), (45, 30, 50)]


def test_keep_adds_any_frame(correct):
    summary = correct("47.5,keep", "47.5,caption,Goal").summary
    assert shown(summary) == [(15, 0, 30), (45, 30, 46.25), (47.5, 46.25, 50)]
    assert (summary.keyframes[-1].image, summary.keyframes[-1].caption) == (
        "thumbs/47.500.webp",
        "Goal",
    )


def test_a_poster_leaves_the_default_level_alone(correct):
    for time in (35, 38):
        summary = correct(f"{time},poster", "15,hide").summary
        assert summary.poster_frame.time == time
        assert shown(summary) == [(25.9, 0, 30), (45, 30, 50)]


def test_a_caption_follows_a_picture_that_moved(correct):
    summary = correct("0:27,caption,The quay").summary
    assert [each.caption for each in summary.keyframes] == ["", "The quay", "", ""]


@pytest.mark.parametrize("time", [35, 38])
def test_hide_wins_over_other_rows(correct, time):
    corrected = correct(f"{time},hide", f"{time},keep", f"{time},poster", f"{time},caption,Secret")
    written = msgspec.json.encode(corrected.summary).decode()
    assert thumbnail_path(time) not in written
    assert "Secret" not in written
    assert (len(corrected.warnings), corrected.summary.poster) == (3, None)


@pytest.mark.parametrize(
    ("rows", "times", "warned"),
    [
        ([",pictures,3"], [15, 35, 45], False),
        ([",pictures,2", "35,keep"], [15, 35], False),
        ([",pictures,1", "35,keep", "45,keep"], [35, 45], True),
        ([",pictures,9"], [15, 25.9, 35, 45], True),
        (["99,keep"], [15, 45], True),
    ],
)
def test_the_size_of_the_default_level(correct, rows, times, warned):
    corrected = correct(*rows)
    assert [time for time, *_ in shown(corrected.summary)] == times
    assert bool(corrected.warnings) == warned


def test_nothing_heavy_is_imported_until_a_file_is_read():
    code = (
        "import sys, sitegen.curation.applying, sitegen.curation.catalogue,"
        "sitegen.subtitles.reading; print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "chardet", "python_calamine", "webvtt", "langcodes"} & set(modules)
