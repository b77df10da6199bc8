"""Reading the catalogue, and the names that its rows may give."""

import pytest

from sitegen.curation.catalogue import Layout, Publish, read_catalogue
from sitegen.curation.matching import VideoNames
from sitegen.errors import SitegenError
from sitegen.summary import Details

VIDEOS = ["1962/reel.mp4", "1963/reel.mp4", "1963/may/Cafe\u0301.mov", "a.mp4", "old/a.mp4"]
NAMES = VideoNames((name, name, f"/disk/tapes/{name}") for name in VIDEOS)


@pytest.fixture
def read(tmp_path):
    def read(text, **layout):
        (tmp_path / "c.csv").write_text(text, encoding="utf-8")
        return read_catalogue(tmp_path / "c.csv", Layout(**layout))

    return read


def decisions(catalogue):
    return [entry.publish for entry in catalogue.entries]


def test_what_a_row_may_say(read):
    text = "file,publish\na,Yes\nb,NO\nc,\n"
    assert decisions(read(text)) == [Publish.YES, Publish.NO, Publish.EMPTY]
    assert decisions(read(text, publish_when=["no"])) == [Publish.NO, Publish.YES, Publish.NO]
    assert decisions(read("file,title\na,A\n")) == [Publish.NO_COLUMN]


@pytest.mark.parametrize("value", ["maybe", "x", "yes?", "not yet", "2"])
def test_a_value_that_is_not_understood_is_refused(read, value):
    with pytest.raises(SitegenError, match="line 3: publish is"):
        read(f"file,publish\na.mp4,yes\nlost.mp4,{value}\n")


@pytest.mark.parametrize(
    ("text", "layout", "message"),
    [
        ("file,publish,Publish\na.mp4,yes,no\n", {}, "2 columns are named"),
        ("file,publish\na.mp4,no\nfile,title\nb.mp4,B\n", {}, "line 3: this table has no column"),
        ("file,Access\na.mp4,open\n", {"publish_when": ["open"]}, "no column 'publish'"),
        ("file,title\na.mp4,A\n", {"columns": {"publish": "Access"}}, "no column 'Access'"),
        ("file,Shelf mark\na.mp4,A\n", {"extra": ["shelf"]}, "no column 'shelf'"),
    ],
)
def test_a_column_that_is_missing_or_doubled_is_refused(read, text, layout, message):
    with pytest.raises(SitegenError, match=message):
        read(text, **layout)


def test_unread_columns_are_named_if_they_hold_anything(read):
    assert read("file,Julkaise,empty,\na.mp4,ei,,no\n").unread == ("'Julkaise'", "number 4")


def test_further_columns_are_read_only_when_asked_for(read):
    text = "file,publish,Shelf Mark,donor\na.mp4,yes,B 12,Secret\n"
    assert read(text).entries[0].details == Details()
    details = read(text, extra=["shelf_mark", "file"]).entries[0].details
    assert details == Details(extra={"Shelf Mark": "B 12"})


def test_a_column_of_ours_that_means_something_else_can_be_left_unread(read):
    [entry] = read("file,start,end\na.mp4,1962,1965\n", columns={"start": "", "end": ""}).entries
    assert (entry.start, entry.end) == (None, None)


@pytest.mark.parametrize(
    ("name", "videos"),
    [
        ("1962/reel.mp4", VIDEOS[:1]),
        (".\\1963\\REEL.MP4", VIDEOS[1:2]),
        ("CAFÉ.mov", VIDEOS[2:3]),
        ("may/café.mov", VIDEOS[2:3]),
        ("a.mp4", ["a.mp4"]),
        ('"/disk/tapes/a.mp4"', ["a.mp4"]),
        ("reel.mp4", VIDEOS[:2]),
        ("private/a.mp4", []),
    ],
)
def test_names_as_people_type_them(name, videos):
    assert NAMES.find(name) == videos


def test_letter_case_counts_only_where_it_parts_two_videos():
    names = VideoNames((name, name, "") for name in ("a.mp4", "A.mp4"))
    assert (names.find("A.mp4"), names.find("a.MP4")) == (["A.mp4"], ["a.mp4", "A.mp4"])


def test_a_near_miss_is_suggested_but_not_a_namesake_in_another_folder():
    assert [NAMES.near(name)[0] for name in ("private/a.mp4", "a", "a.mov")] == ["a.mp4"] * 3
    assert not NAMES.near("1964/reel.mp4")


def test_a_hosted_video(read):
    [entry] = read("file,Video URL\na.mp4,HTTPS://example.org/a b.mp4?v=2\n").entries
    assert entry.video_url == "https://example.org/a%20b.mp4?v=2"


@pytest.mark.parametrize(
    "address",
    [
        "javascript:alert(1)",
        "example.org/a.mp4",
        "https://",
        "https://me:secret@example.org/a.mp4",
        "https://example.org/a.mp4#t=3",
    ],
)
def test_other_addresses_are_refused(read, address):
    with pytest.raises(SitegenError, match="line 2: video_url"):
        read(f"file,video_url\na.mp4,{address}\n")
