import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitegen.recognise import text_lines
from sitegen.recognise.text_sifting import Sighting, named_chapters, sift, title_card
from sitegen.recognise.text_sightings import Box
from sitegen.summary import Chapter, ScreenText
from tests.summaries import made_up_summary

HOUR = 3600
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)


def seen(text, start=10, seconds=3, *, at=(0.1, 0.7), size=(0.4, 0.06), sure=0.99, **more):
    box = Box(*at, at[0] + size[0], at[1] + size[1])
    return Sighting(start, start + seconds, text, sure, box, start + 0.25, seconds, **more)


def each_second(texts, start=10, **more):
    return [seen(text, start + index, 1, **more) for index, text in enumerate(texts)]


def words(sightings, duration=HOUR):
    return [text.text for text in sift(sightings, duration)]


def test_sightings_that_meet_at_a_seam_are_one():
    pieces = [replace(seen("Port of Leith", 290, 10), end=303), seen("Port of Leith", 300, 5)]
    assert sift(pieces, HOUR) == (ScreenText(290, 305, "Port of Leith"),)


def test_a_line_that_comes_back_is_listed_again():
    assert words([seen("Port of Leith", 10), seen("Port of Leith", 60)]) == ["Port of Leith"] * 2


@pytest.mark.parametrize(
    ("readings", "voted"),
    [
        (["Marle Curie", "Marie Curle", "Marie Cunie"], "Marie Curie"),
        (["Château d'Yquem", "Chateau d'Yquem", "Château d'Yquem"], "Château d'Yquem"),
        (["THEOPEN SEA", "THE OPENSEA", "THE OPEN S EA"], "THE OPEN SEA"),
        (["Professor at L", "Professor at Large", "fessor at Large"], "Professor at Large"),
    ],
    ids=["letters", "accents", "spaces", "parts"],
)
def test_readings_vote(readings, voted):
    assert words(each_second(readings, sure=0.95)) == [voted]


def test_lines_that_are_alike_and_surely_read_stay_apart():
    assert words([seen("Part I", 10), seen("Part II", 13)]) == ["Part I", "Part II"]


def test_a_glimpse_of_part_of_a_line_is_left_out():
    glimpse = seen("Margar", 14, 1, at=(0.1, 0.2))
    assert words([seen("Margaret Tait", 10, 9), glimpse]) == ["Margaret Tait"]


def test_columns_are_read_down_and_then_across():
    places = {"one": (0.05, 0.3), "two": (0.05, 0.36), "three": (0.55, 0.3), "four": (0.55, 0.36)}
    sightings = [seen(text, at=place) for text, place in reversed(places.items())]
    assert words(sightings) == ["one two\nthree four"]


def test_a_table_is_read_row_by_row():
    rows = [("Director", "Harry Watt"), ("Music", "Benjamin Britten"), ("Verse", "W. H. Auden")]
    sightings = [
        seen(text, at=(0.1 + 0.4 * column, 0.2 + 0.12 * row), size=(0.36 - 0.1 * (row > 0), 0.06))
        for row, texts in enumerate(rows)
        for column, text in enumerate(texts)
    ]
    assert words(sightings)[0].split() == " ".join(map(" ".join, rows)).split()


def test_rolling_lines_keep_their_order():
    first = seen("Directed by", 10, 4, at=(0.3, 0.85), fall=-0.2)
    second = seen("Agnès Varda", 11, 3, at=(0.3, 0.72), fall=-0.2)
    assert words([second, first]) == ["Directed by Agnès Varda"]


@pytest.mark.parametrize(
    "sightings",
    [
        [seen("22:07", seconds=40)],
        [seen("PM 3:15", seconds=40)],
        each_second(f"10:00:{second:02}:12" for second in range(30)),
        each_second(f"TCR 10:00:{second:02}:12" for second in range(30)),
        each_second(f"Frame {25 * second}" for second in range(30)),
        [seen("1962", seconds=1)],
        [seen("Y", sure=1)],
        [seen("IIII")],
        [seen("BENKY", sure=0.84)],
        [seen("GoC", sure=0.93)],
    ],
    ids=lambda sightings: sightings[0].text,
)
def test_clocks_counters_and_nonsense_go(sightings):
    assert words(sightings) == []


@pytest.mark.parametrize("text", ["Doors open at 19:30", "John 3:16", "1944", "Zoo", "東京"])
def test_what_only_resembles_them_stays(text):
    assert words([seen(text), seen("22:07", at=(0.8, 0.05), size=(0.1, 0.06))]) == [text]


def test_a_clock_is_cut_from_the_ticker_beside_it():
    clock = seen("22:07", 5, size=(0.1, 0.06))
    assert words([clock, seen("22:08 Gales close the port", 60)]) == ["Gales close the port"]


def test_a_count_that_comes_to_rest_is_kept():
    counting = each_second(["12 ships", "340 ships", "771 ships"])
    assert words([*counting, seen("900 ships", 13)]) == ["900 ships"]


CORNER = {"at": (0.8, 0.05), "size": (0.15, 0.06)}


@pytest.mark.parametrize(
    "sightings",
    [
        [seen("PORT TV", 0, HOUR, **CORNER), seen("P0RI IV", 70, 2, sure=0.95, **CORNER)],
        [seen("PORT TV", 600, 300, outlasted=100, **CORNER)],
        [seen("Preview copy, not for broadcast", 0, HOUR, at=(0.3, 0.5), outlasted=10)],
        [seen("DiRT", start, 1, **CORNER) for start in (10, 50, 200)],
    ],
    ids=["throughout", "one programme", "across the middle", "faint"],
)
def test_watermarks_go(sightings):
    assert words([*sightings, seen("Marie Curie")]) == ["Marie Curie"]


@pytest.mark.parametrize(
    "sightings",
    [
        [seen("Tides and currents", 0, 600, **CORNER)],
        [seen("Gales close the port", 0, 150, size=(0.7, 0.08), outlasted=100)],
        [seen("Radio hour", 0, HOUR, at=(0.3, 0.5), plain=True)],
        [seen("Marie Curie", 100 * n, 4, outlasted=1, **CORNER) for n in range(20)],
    ],
    ids=["a slide's heading", "a headline", "one still", "a name that recurs"],
)
def test_long_stays_that_are_no_watermarks_are_kept(sightings):
    assert words(sightings) == [sighting.text for sighting in sightings]


@pytest.mark.parametrize(
    ("changes", "is_card"),
    [
        ({"at": (0.3, 0.4), "plain": True}, True),
        ({"at": (0.3, 0.4), "size": (0.4, 0.15)}, True),
        ({"at": (0.3, 0.4), "plain": True, "sure": 0.92}, False),
        ({"at": (0.3, 0.4)}, False),
        ({"at": (0.3, 0.85), "plain": True}, False),
        ({"at": (0.3, 0.4), "plain": True, "fall": -0.1}, False),
    ],
    ids=["on black", "large over a picture", "worn", "a sign", "a subtitle", "rolling"],
)
def test_cards(changes, is_card):
    assert [text.card for text in sift([seen("Night Mail", **changes)], HOUR)] == [is_card]


def test_a_card_begins_with_its_largest_lettering():
    above = seen("The GPO Film Unit", at=(0.3, 0.1), plain=True)
    title = seen("Night Mail", at=(0.3, 0.4), size=(0.4, 0.15), plain=True)
    assert sift([title, above], HOUR) == (
        ScreenText(10, 13, "The GPO Film Unit"),
        ScreenText(10, 13, "Night Mail", card=True),
    )


def card(start, text):
    return ScreenText(start, start + 3, text, card=True)


def test_a_card_near_its_start_names_a_chapter_that_has_no_title():
    titles = ["", "The curator's", "", "", ""]
    chapters = tuple(Chapter(100 * n, 100 * n + 100, title) for n, title in enumerate(titles))
    texts = (
        *(card(0, "Pathé presents"), card(4, "[Night Mail]\n1936"), card(9, "Part one")),
        *(card(101, "Coal Face"), card(197, "Drifters"), card(297, "THE END")),
        *(ScreenText(301, 304, "A caption"), card(450, "Later that day")),
    )
    named = named_chapters(made_up_summary(chapters=chapters, screen_text=texts))
    assert [c.title for c in named.chapters] == ["Night Mail", "The curator's", "Drifters", "", ""]


@pytest.mark.parametrize(
    ("texts", "title"),
    [
        ((card(0, "Pathé presents"), card(4, "Night Mail\n1936"), card(9, "Crewe")), "Night Mail"),
        ((ScreenText(0, 3, "A caption"), card(900, "Later that day")), ""),
        ((card(0, "A GPO film"), ScreenText(4, 10, "Night Mail", card=True)), "Night Mail"),
        ((card(0, "yright 190"),), ""),
        ((), ""),
    ],
)
def test_the_likely_title(texts, title):
    summary = made_up_summary(screen_text=texts)
    assert title_card(summary) == title
    assert named_chapters(summary) == summary


share = st.integers(0, 8).map(lambda tenths: tenths / 10)
any_sightings = st.lists(
    st.builds(
        seen,
        st.sampled_from(["Port", "Port of Leith", "Part of Leith", "12:30", "7"]) | st.text(),
        st.integers(0, 20),
        st.integers(1, 6),
        at=st.tuples(share, share),
        size=st.tuples(share, share),
        sure=st.sampled_from([0.6, 0.92, 1.0]),
        fall=st.sampled_from([0, -0.1]),
        plain=st.booleans(),
    ),
    max_size=25,
    unique_by=lambda sighting: (sighting.start, sighting.box.left, sighting.box.top),
)


@seeded
@given(any_sightings, st.randoms(use_true_random=False))
def test_any_sightings_in_any_order_give_the_same_tidy_texts(sightings, random):
    texts = sift(sightings, 24)
    assert texts == sift(random.sample(sightings, len(sightings)), 24)
    assert [text.start for text in texts] == sorted(text.start for text in texts)
    for text in texts:
        assert 0 <= text.start < text.end <= 24
        assert all(line and line == " ".join(line.split()) for line in text.text.split("\n"))
        then = "".join(s.text for s in sightings if text.start <= s.start < text.end)
        assert set(text.text) <= set(then + " \n")


@seeded
@given(st.lists(st.tuples(st.integers(0, 40), st.integers(1, 9)), max_size=8))
def test_no_clear_line_is_lost_or_has_its_time_cut(stays):
    names = ["Leith", "Dundee", "Oban", "Wick", "Troon", "Mallaig", "Stranraer", "Ayr"]
    sightings = [seen(names[n], *stay, at=(0.3, n / 10)) for n, stay in enumerate(stays)]
    texts = sift(sightings, HOUR)
    for sighting in sightings:
        (text,) = (text for text in texts if sighting.text in text.text)
        assert sighting.start - 1 <= text.start <= sighting.start
        assert sighting.end <= text.end <= sighting.end + 2


def test_the_work_grows_with_the_length_alone(monkeypatch):
    comparisons, real = [], Box.meets
    monkeypatch.setattr(Box, "meets", lambda *boxes: comparisons.append(1) or real(*boxes))

    def work(seconds):
        comparisons.clear()
        names = [
            "".join(chr(97 + n * 7919 // 26**k % 26) for k in range(6)) for n in range(seconds)
        ]
        sightings = each_second(names) + each_second(["PORT TV"] * seconds, outlasted=1, **CORNER)
        sightings += each_second((f"{n // 60 % 24}:{n % 60:02}" for n in range(seconds)), at=(0, 0))
        assert len(text_lines.join(sightings)) > seconds / 2
        sift(sightings, seconds)
        return len(comparisons)

    assert work(2000) < 4.4 * work(500)


def test_sifting_needs_no_heavy_library():
    code = "import sys, sitegen.recognise.text_sifting; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
