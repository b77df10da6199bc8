"""Correcting the lines of recognised speech."""

from dataclasses import replace

import pytest

from sitegen.curation.applying import apply_corrections
from sitegen.curation.corrections import read_corrections
from sitegen.errors import SitegenError
from sitegen.summary import Cue, Subtitles
from tests.curation.test_sheets import write_workbook
from tests.summaries import made_up_summary

HEARD = (Cue(2.1, 4.9, "one"), Cue(4.9, 8.0, "two"), Cue(12.0, 12.8, "three"), Cue(245, 250, "4"))
FORCED = Subtitles("en", (Cue(2, 5, "ours"),), kind="forced")


@pytest.fixture
def correct(tmp_path):
    def correct(*rows, heard=HEARD):
        sheet = tmp_path / "fixes.csv"
        sheet.write_text("file,time,end,action,text\n" + "".join(f"a,{row}\n" for row in rows))
        tracks = (FORCED, Subtitles("en", tuple(heard), automatic=True))
        summary = made_up_summary(30, 10.0, subtitles=tracks)
        return apply_corrections(summary, read_corrections(sheet).rows)

    return correct


def said(corrected):
    tracks = corrected.summary.subtitles
    return [cue.text for track in tracks if track.automatic for cue in track.cues]


@pytest.mark.parametrize("times", ["0:04,", "4.9,", "0:06,", "4.9,8", "0:04,0:08"])
@pytest.mark.parametrize("drift", [-0.3, 0, 0.3])
def test_a_row_finds_its_line_though_that_has_moved_a_little(correct, times, drift):
    heard = [replace(cue, start=cue.start + drift, end=cue.end + drift) for cue in HEARD]
    corrected = correct(f"{times},transcript,Two!", heard=heard)
    own, recognised = corrected.summary.subtitles
    assert recognised.cues == (heard[0], replace(heard[1], text="Two!"), *heard[2:])
    assert (own, recognised.automatic, corrected.warnings) == (FORCED, True, ())


def test_an_emptied_line_goes_and_so_does_an_emptied_track(correct):
    assert said(correct("0:12,,transcript,")) == ["one", "two", "4"]
    assert correct("0,300,transcript,").summary.subtitles == (FORCED,)


def test_a_time_that_a_spreadsheet_rewrote_is_understood(correct):
    assert said(correct("04:05:00,,transcript,four"))[-1] == "four"


@pytest.mark.parametrize("times", ["0:09,", "9,11", "7.9,11", "400,410"])
def test_a_row_that_meets_no_line_warns(correct, times):
    corrected = correct(f"{times},transcript,x")
    assert said(corrected) == ["one", "two", "three", "4"]
    assert "line 2: no line of recognised speech" in corrected.warnings[0]


def test_lines_that_are_now_divided_otherwise_leave_none_of_the_old_words(correct):
    divided = correct("2.1,8,transcript,both")
    assert divided.summary.subtitles[1].cues[:2] == (Cue(2.1, 8, "both"), HEARD[2])
    assert divided.warnings == ()
    joined = correct("6.5,8.0,transcript,")
    assert said(joined) == ["one", "three", "4"]
    assert "from 0:04 to 0:08. Check" in joined.warnings[0]


def test_the_later_of_two_rows_wins_with_a_warning(correct):
    corrected = correct("0:12,,transcript,a", "12,12.8,transcript,b")
    assert said(corrected)[2] == "b" and "earlier row" in corrected.warnings[0]


@pytest.mark.parametrize("end", ["", "8"])
def test_a_correction_does_not_bring_back_withheld_words(correct, end):
    rows = f"4.9,{end},transcript,two secret", "7,9,withhold,"
    assert said(correct(*rows)) == ["one", "three", "4"]
    heard_again = correct(*rows, heard=[Cue(4.9, 6.8, "two")])
    assert said(heard_again) == ["two"] and "withheld passage" in heard_again.warnings[0]


def test_a_line_that_reaches_into_a_withheld_passage_goes_whole(correct):
    assert said(correct("4.8,5,withhold,")) == ["three", "4"]


def test_only_some_actions_take_an_end(correct):
    with pytest.raises(SitegenError, match="take an end"):
        correct("2,4,caption,x")


def test_a_catalogues_word_transcript_is_not_taken_for_a_stray_correction(tmp_path):
    def unread(row):
        tabs = {"tapes": [row], "fixes": [["file", "time", "action"]]}
        return read_corrections(write_workbook(tmp_path / "f.xlsx", **tabs)).unread

    assert not unread(["file", "title", "Transcript"])
    assert unread(["a.mp4", "0:12", "transcript"])
