"""A tape divided into programmes, with nothing that was concealed coming back."""

from pathlib import Path

import pytest

from sitegen import read_summary
from sitegen.summary import Passage

SHEETS = (Path("catalogue.csv"), Path("corrections.csv"))


def programme(video, start, end, title, publish="yes"):
    return video.edit("programme", time=start, end=end, values={"title": title, "publish": publish})


def published():
    summaries = map(read_summary, (file.parent for file in Path("site").glob("*/summary.json")))
    return {summary.title: summary for summary in summaries}


def shots_shown(summary):
    return [int(keyframe.time // 2) for keyframe in summary.keyframes]


@pytest.mark.parametrize("built_before", [False, True])
def test_corrections_follow_their_footage_into_each_programme(editor, built_before):
    with SHEETS[1].open("a", newline="\r\n") as sheet:
        sheet.write("reel.mp4,0:08,0:10,hide,the family asked\n")
    reel = editor.open("reel")
    reel.do("caption", time=reel.data["times"][1], text="The ferry")
    reel.do("withhold", time=5, end=7)
    reel.do("chapter", time=4, text="Second half")
    if built_before:
        editor.publish()
    before = SHEETS[1].read_bytes()
    assert programme(reel, 2, 6, "Ferry") is None
    tape = editor.open("reel.mp4")
    assert programme(tape, 6, 12, "Parade") is None
    editor.open("Parade").do("details", values={"title": "The parade"})
    assert "In doubt" not in editor.publish()
    pages = published()
    ferry, parade = pages["Ferry"], pages["The parade"]
    assert sorted(pages) == ["Ferry", "The parade", "other"]
    assert (ferry.source.duration, ferry.withheld) == (4, (Passage(3, 4),))
    assert ferry.keyframes[0].caption == "The ferry"
    assert [(each.start, each.title) for each in ferry.chapters] == [(0, ""), (2, "Second half")]
    assert (parade.source.duration, parade.withheld) == (6, (Passage(0, 1),))
    assert 1 not in shots_shown(parade) and 2 in shots_shown(parade)
    assert "the family asked" in SHEETS[1].read_text("utf-8")
    for _ in range(3):
        tape.do("undo")
    assert SHEETS[1].read_bytes() == before
    assert editor.open("reel").data["duration"] == 12


def test_trimming_a_programme_shifts_its_corrections(editor):
    programme(editor.open("reel"), 2, 10, "Ferry")
    ferry = editor.open("Ferry")
    ferry.do("hide", time=ferry.data["times"][2])
    assert programme(ferry, 2, 8, "Ferry") is None
    editor.publish()
    assert shots_shown(published()["Ferry"]) == [0, 2]


def test_an_overlapping_programme_conceals_the_same_and_spares_a_withheld_one(editor):
    programme(editor.open("reel"), 0, 6, "Ferry")
    editor.open("Ferry").do("withhold", time=4, end=5)
    tape = editor.open("reel.mp4")
    assert programme(tape, 10, 12, "Wedding", publish="no") is None
    assert "“Wedding”, which is not published" in programme(tape, 2, 11, "Excerpt")
    assert programme(tape, 2, 10, "Excerpt") is None
    editor.publish()
    assert {title: each.withheld for title, each in published().items()} == {
        "Ferry": (Passage(4, 5),),
        "Excerpt": (Passage(2, 3),),
        "other": (),
    }


def test_rows_that_name_the_file_stay_with_their_programme_when_another_is_published(editor):
    SHEETS[0].write_text("file,title,start,end,publish\nreel.mp4,A,0,6,no\nreel.mp4,B,6,,yes\n")
    SHEETS[1].write_text("file,time,end,action\nreel.mp4,0,2,hide\n")
    editor.open("A").do("details", values={"publish": "yes"})
    editor.publish()
    shown = {title: shots_shown(each) for title, each in published().items()}
    assert shown == {"A": [0, 1, 2], "B": [1, 2]}


def test_a_row_that_names_the_file_is_shown_on_the_programme_that_a_build_gives_it(editor):
    catalogue = "file,title,start,end,publish\nreel.mp4,A,0,6,{}\nreel.mp4,B,6,,yes\n"
    SHEETS[0].write_text(catalogue.format("no"))
    SHEETS[1].write_text("file,time,end,action\nreel.mp4,0,2,hide\n")
    editor.publish()
    SHEETS[0].write_text(catalogue.format("yes"))
    assert [len(editor.open(title).data["times"]) for title in "AB"] == [3, 2]
    SHEETS[1].write_text("file,time,end,action\nreel.mp4,2,6,hide\nreel.mp4,0,2,hide\n")
    assert [len(editor.open(title).data["times"]) for title in "AB"] == [3, 2]
