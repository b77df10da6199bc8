"""Edits as the pages send them, and what the sheets and the site then hold."""

import re
import shutil
from pathlib import Path

import openpyxl
import pytest

from sitegen import read_summary
from sitegen.cli import main
from sitegen.curation.corrections import read_corrections
from sitegen.summary import Chapter, Passage
from tests.editor.running import serving

CORRECTIONS, CATALOGUE, PROJECT = map(Path, ("corrections.csv", "catalogue.csv", "sitegen.toml"))


def append(sheet, text):
    sheet.write_bytes(sheet.read_bytes() + text.encode())


def times(address):
    return [keyframe.time for keyframe in read_summary(f"site/{address}").keyframes]


def test_the_site_gets_what_the_page_showed_and_every_edit_can_be_undone(editor):
    reel, sheets = editor.open("reel"), (CORRECTIONS, CATALOGUE)
    shown, states = reel.data["times"], []
    for action, fields in (
        ("hide", {"time": shown[0]}),
        ("keep", {"time": 11.9}),
        ("poster", {"time": shown[2]}),
        ("poster", {"time": shown[1]}),
        ("caption", {"time": shown[1], "text": "=Tom & <Jerry>"}),
        ("withhold", {"time": 6, "end": 8}),
        ("chapter", {"time": 4, "text": "Later"}),
        ("pictures", {"count": 3}),
        ("details", {"values": {"title": "Été, 1962", "date": "1962"}}),
    ):
        states.append([sheet.read_bytes() for sheet in sheets])
        reel.do(action, **fields)
    assert editor.request(f"{reel.path}thumbs/11.900.webp")[1].startswith(b"RIFF")
    editor.publish()
    summary = read_summary("site/ete-1962")
    assert times("ete-1962") == reel.data["times"] == [*shown[1:3], *shown[4:], 11.9]
    assert (summary.poster_frame.time, summary.poster_frame.caption) == (shown[1], "=Tom & <Jerry>")
    assert (summary.withheld, summary.chapters[1]) == ((Passage(6, 8),), Chapter(4, 12, "Later"))
    assert (len(summary.spans(summary.default_level)), summary.details.date) == (3, "1962")
    last = [sheet.read_bytes() for sheet in sheets]
    for state in reversed(states):
        reel.do("undo")
        assert [sheet.read_bytes() for sheet in sheets] == state
    for _ in states:
        reel.do("redo")
    assert [sheet.read_bytes() for sheet in sheets] == last


def test_rows_typed_by_hand_are_seen_kept_and_taken_back(editor):
    reel = editor.open("reel")
    shown = reel.data["times"]
    reel.do("hide", time=shown[5])
    append(CORRECTIONS, "REEL.MP4,0:00,0:06,hide,the family asked\r\nother.mp4,0,,keep,\r\n")
    reel.do("undo")
    assert reel.data["times"] == shown[3:]
    typed = CORRECTIONS.read_bytes()
    reel.do("hide", time=shown[1], on=False)
    assert reel.data["times"] == [shown[1], *shown[3:]]
    reel.do("undo")
    assert CORRECTIONS.read_bytes() == typed


def test_an_undo_that_a_colleague_has_overtaken_does_not_bar_earlier_ones(editor):
    reel = editor.open("reel")
    reel.do("reviewed")
    reel.do("details", values={"title": "Ours"})
    CATALOGUE.write_bytes(CATALOGUE.read_bytes().replace(b"Ours", b"Theirs"))
    assert "someone has changed" in reel.edit("undo")
    assert "chip reviewed" in editor.page() and "Theirs" in editor.page()
    reel.do("undo")
    assert "chip reviewed" not in editor.page()


def test_a_frame_that_is_no_longer_added_takes_its_caption_with_it(editor):
    reel = editor.open("reel")
    reel.do("keep", time=3.9)
    reel.do("caption", time=3.9, text="Only this frame")
    reel.do("keep", time=3.9, on=False)
    assert read_corrections(CORRECTIONS).rows == ()


def test_chapters_are_named_added_and_removed(editor):
    append(CORRECTIONS, "reel.mp4,0:04,,chapter,Typed\r\n")
    reel = editor.open("reel")
    reel.do("chapter", time=8, text="Last")
    reel.do("chapter", time=0, text="First")
    reel.do("chapter", time=4, on=False)
    assert [tuple(c.values()) for c in reel.data["chapters"]] == [(0, 8, "First"), (8, 12, "Last")]


def test_a_workbook_is_left_alone_and_later_builds_read_the_editors_own_sheet(project):
    book = openpyxl.Workbook()
    for row in (("file", "time", "action"), ("reel.mp4", "0", "hide")):
        book.active.append(row)
    book.save("corrections.xlsx")
    CORRECTIONS.unlink()
    PROJECT.write_text(PROJECT.read_text().replace("corrections.csv", "corrections.xlsx"))
    saved, comments = Path("corrections.xlsx").read_bytes(), PROJECT.read_text().count("#")
    sharing, apart = Path("reading room.toml"), Path("apart.toml")
    sharing.write_text('corrections = "corrections.xlsx"\n')
    apart.write_text('output = "apart"\n')
    Path("pyproject.toml").write_text("[project]\n")
    with serving(PROJECT) as editor:
        reel = editor.open("reel")
        shown = reel.data["times"]
        reel.do("hide", time=shown[0])
        theirs = float(re.search(r'"hide","time":([\d.]+),"on":false', reel.text)[1])
        assert "corrections.xlsx, line 2" in reel.edit("hide", time=theirs, on=False)
    assert main(["build"]) == 0
    assert times("reel") == shown[1:] and len(shown) == 5
    assert Path("corrections.xlsx").read_bytes() == saved
    assert PROJECT.read_text().count("#") == comments
    assert sharing.read_text() == 'corrections = ["corrections.xlsx", "corrections.csv"]\n'
    assert apart.read_text() == 'output = "apart"\n'


def test_a_catalogue_in_a_workbook_is_shown_but_not_changed(project):
    book = openpyxl.Workbook()
    for row in (("file", "title", "publish"), ("reel.mp4", "The ferry", "no")):
        book.active.append(row)
    book.save("catalogue.xlsx")
    PROJECT.write_text(PROJECT.read_text().replace("catalogue.csv", "catalogue.xlsx"))
    with serving(PROJECT) as editor:
        ferry = editor.open("The ferry")
        assert "<fieldset disabled>" in ferry.text and "Not published" in ferry.text
        assert "never rewrites" in ferry.edit("details", values={"publish": "yes"})
        ferry.do("hide", time=ferry.data["times"][0])


def test_an_export_keeps_its_own_headings_and_word_for_yes(project):
    CATALOGUE.write_text("Carrier;Access;Donor\nreel.mp4;Closed;Smith, J\n")
    append(PROJECT, 'publish-when = ["Public"]\n[columns]\nfile = "Carrier"\npublish = "Access"\n')
    with serving(PROJECT) as editor:
        editor.open("reel.mp4").do("details", values={"publish": "yes"})
        editor.open("other.mp4").do("details", values={"title": "No row yet"})
    assert CATALOGUE.read_text() == (
        "Carrier;Access;Donor;title\nreel.mp4;Public;Smith, J\nother.mp4;;;No row yet\n"
    )


def test_a_first_no_gives_the_catalogue_a_column_and_withholds_nothing_else(project):
    CATALOGUE.write_text("file,title\nreel.mp4,reel\n")
    with serving(PROJECT) as editor:
        editor.open("reel").do("details", values={"publish": "no"})
    assert CATALOGUE.read_text() == "file,title,publish\nreel.mp4,reel,no\nother.mp4,,yes\n"


def test_a_withheld_video_whose_no_was_emptied_keeps_its_one_row(project):
    CATALOGUE.write_text("file,title,publish\nreel.mp4,reel,no\nother.mp4,other,yes\n")
    assert main(["build"]) == 0
    CATALOGUE.write_text(CATALOGUE.read_text().replace("reel,no", "Wedding,"))
    with serving(PROJECT) as editor:
        editor.open("Wedding").do("details", values={"publish": "yes"})
    assert (
        CATALOGUE.read_text().count("reel.mp4") == CATALOGUE.read_text().count("Wedding,yes") == 1
    )


def test_publish_accepts_only_the_doubts_that_were_shown_and_ticked(editor):
    videos = [editor.open("other"), editor.open("reel")]
    hidden = [video.data["times"][0] for video in videos]
    for video, time in zip(videos, hidden, strict=True):
        video.do("hide", time=time)
    editor.publish()
    for video in videos:
        video.do("undo")
    assert editor.page().count("In doubt") == 2, "the list has the gate's doubts"
    plan = editor.plan()
    assert plan.count('name="accept"') == 2 and "--accept" not in plan
    videos[1].do("details", values={"date": "1962"})
    assert "has changed since this plan" in editor.publish([0, 1], plan)
    assert "not all of it" in editor.publish([1])
    assert hidden[0] not in times("other") and hidden[1] in times("reel")


def test_a_video_is_corrected_while_its_master_is_away(project):
    assert main(["build"]) == 0
    shutil.move("tapes/reel.mp4", project.parent)
    with serving(PROJECT) as editor:
        reel = editor.open("reel")
        assert editor.request(f"{reel.path}video.mp4")[0] == 200
        reel.do("withhold", time=2, end=4)
        editor.publish()
    assert read_summary("site/reel").withheld == (Passage(2, 4),)


def test_a_hosted_video_cannot_be_cut(project):
    append(PROJECT, 'video-url = "https://films.example.org/"\n')
    with serving(PROJECT) as editor:
        assert "hosted elsewhere" in editor.open("reel").edit("withhold", time=2, end=4)


def test_a_damaged_file_is_explained_and_can_be_withheld(editor):
    editor.page()
    Path("tapes/new.mp4").write_bytes(b"not a video")
    editor.post("reopen")
    video = editor.open("new.mp4")
    assert "not a video" in video.text and "not a video" in editor.page()
    video.do("details", values={"publish": "no"})
    assert "new.mp4,,,no" in CATALOGUE.read_text("utf-8")


@pytest.mark.parametrize("at_start", [True, False])
def test_a_sheet_that_cannot_be_read_is_named_until_it_is_mended(project, at_start):
    good = CORRECTIONS.read_bytes()
    append(CORRECTIONS, "reel.mp4,1,,hdie,\r\n" * at_start)
    with serving(PROJECT) as editor:
        editor.page()
        append(CORRECTIONS, "reel.mp4,1,,hdie,\r\n")
        assert "corrections.csv, line 2: the action is 'hdie'" in editor.page()
        CORRECTIONS.write_bytes(good)
        editor.post("reopen")
        assert "reel.mp4" in editor.page()


def test_a_row_that_a_build_would_refuse_is_shown_and_can_be_removed(editor):
    append(CORRECTIONS, "reel.mp4,9:59,,hide,\r\n")
    reel = editor.open("reel")
    assert "past the video's end" in reel.text
    reel.do("remove", rows=[reel.text.partition('"remove","rows":["')[2].partition('"')[0]])
    assert read_corrections(CORRECTIONS).rows == ()
