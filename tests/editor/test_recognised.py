"""What the editor does with recognised speech and title cards."""

import re
from pathlib import Path

import pytest

from sitegen.curation.corrections import read_corrections
from sitegen.summary import Cue, ScreenText
from tests.editor.running import as_if_recognised

CORRECTIONS = Path("corrections.csv")


@pytest.fixture(autouse=True)
def recognised(monkeypatch):
    cues = Cue(0.5, 3, "one"), Cue(3, 6.4, "two"), Cue(8, 11, "three")
    as_if_recognised(monkeypatch, cues, [ScreenText(0, 2, "Mammoth Hot Springs", card=True)])


def lines(editor, title="reel"):
    return re.findall(r"data-line=[^>]*>([^<]*)<", editor.open(title).text)


def rows():
    found = read_corrections(CORRECTIONS).rows
    return [(row.file, row.time.seconds, row.end.seconds, row.text) for row in found]


def test_a_line_is_corrected_emptied_and_restored_with_one_row_at_most(editor):
    reel = editor.open("reel")
    reel.do("transcript", time=3, text="too")
    reel.do("transcript", time=3, text="=Two,\n & more")
    reel.do("transcript", time=8, text="")
    assert lines(editor) == ["one", "=Two, & more", ""]
    assert rows() == [("reel.mp4", 3, 6.4, "=Two, & more"), ("reel.mp4", 8, 11, "")]
    reel.do("transcript", time=8, on=False)
    reel.do("transcript", time=3, text="two")
    assert (lines(editor), rows()) == (["one", "two", "three"], [])
    assert "Reload" in reel.edit("transcript", time=4, text="x")
    reel.do("withhold", time=6, end=7)
    assert lines(editor) == ["one", "three"]


def test_correcting_one_line_does_not_bring_back_another_that_its_row_emptied(editor):
    CORRECTIONS.write_text("file,time,end,action,text\nreel.mp4,0,12,transcript,\n")
    reel = editor.open("reel")
    reel.do("transcript", time=3, text="Two")
    reel.do("transcript", time=3, text="Two!")
    reel.do("transcript", time=0.5, text="One")
    assert lines(editor) == ["One", "Two!", ""]
    assert "earlier row" not in editor.open("reel").text


def test_a_corrected_line_follows_its_programme_only_if_it_is_all_inside(editor):
    reel = editor.open("reel")
    reel.do("transcript", time=3, text="Two")
    reel.do("transcript", time=8, text="Three, and what comes after")
    reel.do("programme", time=2, end=10.5, values={"title": "Ferry", "publish": "yes"})
    assert rows() == [("ferry", 1, 4.4, "Two")]
    assert lines(editor, "Ferry") == ["Two", "three"]


def test_the_title_card_is_offered_until_it_is_the_title(editor):
    reel = editor.open("reel")
    assert '"values":{"title":"Mammoth Hot Springs"}' in reel.text
    reel.do("details", values={"title": "Mammoth Hot Springs"})
    assert 'id="title-card"' not in editor.open("Mammoth Hot Springs").text
