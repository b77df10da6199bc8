"""The catalogue's rules, above all that nothing is published by mistake."""

import pytest
from sitegen.curation.publishing import Publish

from sitegen.curation.catalogue import Entry, read_catalogue
from sitegen.errors import SitegenError
from sitegen.summary import Details

VIDEOS = ["1962/reel.mp4", "1963/reel.mp4", "1963/may/Cafe\u0301.mov", "a.mp4", "old/a.mp4"]


@pytest.fixture
def read(tmp_path):
    def read(text, videos=VIDEOS, extra=()):
        (tmp_path / "c.csv").write_text(text, encoding="utf-8")
        return read_catalogue(tmp_path / "c.csv", videos, extra)

    return read


def published(catalogue):
    return [video for video, entry in catalogue.entries.items() if entry.publish is Publish.YES]


def test_only_a_yes_publishes(read):
    catalogue = read("file,title,publish\na,A,Yes\nb,Secret,NO\nc,Secret,\n", videos="abcd")
    assert catalogue.entries == {
        "a": Entry(Publish.YES, Details("A")),
        "b": Entry(Publish.NO),
        "c": Entry(Publish.UNDECIDED),
        "d": Entry(Publish.UNDECIDED),
    }


def test_without_the_column_every_video_is_published(read):
    catalogue = read("file,title\na.mp4,A\n")
    assert (published(catalogue), catalogue.warnings) == (VIDEOS, ())


@pytest.mark.parametrize("value", ["maybe", "x", "yes?", "not yet", "2"])
def test_a_value_that_is_not_understood_stops_even_on_an_unmatched_row(read, value):
    with pytest.raises(SitegenError, match="line 3: publish is"):
        read(f"file,publish\na.mp4,yes\nlost.mp4,{value}\n")


@pytest.mark.parametrize(
    "text",
    [
        "file,pubish\na.mp4,\n",
        "file,Published\na.mp4,yes\n",
        "file,OK to publish online\na.mp4,ask\n",
        "file,Veröffentlichen\na.mp4,ja\n",
        "file,private\na.mp4,x\n",
        "file,Freigabe\na.mp4,nein\n",
        "file,\na.mp4,no\n",
        ",publish\nfile,\na.mp4,no\n",
        "file,publish,Publish\na.mp4,yes,no\n",
        "file,publish,publish 2\na.mp4,yes,no\n",
        "file,publish,pubblica\na.mp4,yes,no\n",
    ],
)
def test_a_column_that_may_be_meant_to_withhold_stops_the_build(read, text):
    with pytest.raises(SitegenError, match="'publish'"):
        read(text)


def test_a_publish_column_in_an_unknown_language_is_at_least_named(read):
    [warning] = read("file,Julkaise\na.mp4,ei\n").warnings
    assert "every video is published" in warning
    assert "'Julkaise'" in warning


@pytest.mark.parametrize(
    "text",
    [
        "file,publisher,publication date,reels\na.mp4,Town,1962,0\n",
        "file,publish,published,sound\na.mp4,yes,1962,no\n",
    ],
)
def test_innocent_columns_stop_nothing(read, text):
    assert "a.mp4" in published(read(text))


def test_further_columns_are_read_only_when_asked_for(read):
    text = "file,publish,Shelf Mark,donor\na.mp4,yes,B 12,Secret\n"
    assert read(text).entries["a.mp4"].details == Details()
    details = read(text, extra=["shelf_mark", "file"]).entries["a.mp4"].details
    assert details == Details(extra={"Shelf Mark": "B 12"})
    with pytest.raises(SitegenError, match="no column 'shelf' to publish"):
        read(text, extra=["shelf"])


@pytest.mark.parametrize(
    ("name", "video"),
    [
        ("1962/reel.mp4", "1962/reel.mp4"),
        (".\\1963\\REEL.MP4", "1963/reel.mp4"),
        ("CAFÉ.mov", "1963/may/Cafe\u0301.mov"),
        ("may/café.mov", "1963/may/Cafe\u0301.mov"),
        ("a.mp4", "a.mp4"),
    ],
)
def test_names_as_people_type_them(read, name, video):
    assert published(read(f"file,publish\n{name},yes\n")) == [video]


def test_letter_case_counts_only_where_it_parts_two_videos(read):
    assert published(read("file,publish\nA.mp4,yes\n", ["a.mp4", "A.mp4"])) == ["A.mp4"]
    with pytest.raises(SitegenError, match="could be"):
        read("file,publish\na.MP4,yes\n", ["a.mp4", "A.mp4"])


def test_an_ambiguous_name_is_an_error(read):
    with pytest.raises(SitegenError, match=r"line 2.*'1962/reel.mp4' or '1963/reel.mp4'"):
        read("file,publish\nreel.mp4,no\n")


def test_rows_for_one_video_must_agree(read):
    assert published(read("file,publish\na.mp4,yes\nA.MP4,y\n")) == ["a.mp4"]
    with pytest.raises(SitegenError, match=r"line 3.*different row on line 2"):
        read("file,publish\na.mp4,no\nA.MP4,yes\n")


@pytest.mark.parametrize("name", ["private/a.mp4", "a", "a.mov"])
@pytest.mark.parametrize("value", ["yes", "no"])
def test_a_near_miss_publishes_nothing_and_suggests_the_name(read, name, value):
    catalogue = read(f"file,publish\n{name},{value}\n")
    assert published(catalogue) == []
    [warning] = catalogue.warnings
    assert "line 2" in warning
    assert "Did you mean 'a.mp4'" in warning
    assert ("nothing is withdrawn" in warning) == (value == "no")


def test_a_namesake_in_another_folder_is_not_suggested(read):
    [warning] = read("file,publish\n1964/reel.mp4,no\n").warnings
    assert "Did you mean" not in warning


def test_a_hosted_video(read):
    entry = read("file,Video URL\na.mp4,HTTPS://example.org/a b.mp4?v=2\n").entries["a.mp4"]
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


def test_a_date_that_became_a_number_is_pointed_out(read):
    assert "count of days" in read("file,date\na.mp4,22767\n").warnings[0]
