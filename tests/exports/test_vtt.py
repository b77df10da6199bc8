"""Chapters and captions, read back by webvtt-py."""

import html
from dataclasses import replace

import pytest
import webvtt
from hypothesis import given
from hypothesis import strategies as st

from sitegen.exports.vtt import caption_files, cues_vtt, timestamp
from sitegen.summary import Cue, Subtitles
from tests.exports.samples import AWKWARD, CHAPTERED, HARBOUR, captioned


def cues(parsed):
    return [(cue.start, cue.end, html.unescape(cue.raw_text)) for cue in parsed]


def test_chapters_have_their_titles_or_else_their_times(export):
    assert cues(webvtt.read(export(CHAPTERED) / "chapters.vtt")) == [
        ("00:00:00.000", "00:01:00.000", "At the quay"),
        ("00:01:00.000", "01:01:50.000", "1:00–1:01:50"),
        ("01:01:50.000", "01:02:05.500", "1:01:50–1:02:05"),
    ]


def test_without_chapters_the_cues_are_the_spans_of_the_default_level(export):
    assert cues(webvtt.read(export(HARBOUR) / "chapters.vtt")) == [
        ("00:00:00.000", "00:01:05.250", "0:00–1:05"),
        ("00:01:05.250", "01:02:05.500", "Launch"),
    ]


def test_a_chapter_keeps_its_caption_as_one_line_of_text(export):
    folder = export(captioned(f"{AWKWARD}\n\nNOTE more"))
    assert cues(webvtt.read(folder / "chapters.vtt"))[1][2] == f"{AWKWARD} NOTE more"


def test_captions_keep_their_lines(export):
    assert cues(webvtt.read(export(HARBOUR) / "captions.it.vtt")) == [
        ("00:00:01.000", "00:00:02.500", "La città\nsi sveglia")
    ]


def test_cues_are_put_in_order_and_given_a_length():
    text = cues_vtt([Cue(5, 5, "late"), Cue(3, 4, " "), Cue(1, 2, "early")])
    assert cues(webvtt.from_string(text)) == [
        ("00:00:01.000", "00:00:02.000", "early"),
        ("00:00:05.000", "00:00:05.001", "late"),
    ]


@given(st.lists(st.sampled_from(["-->", "<i>", "&amp;", "\n", "\r", " ", "NOTE", "é"])))
def test_any_text_stays_one_cue(pieces):
    text = "a" + "".join(pieces)
    [(_, _, read)] = cues(webvtt.from_string(cues_vtt([Cue(0, 1, text)])))
    assert read.split() == text.split()


def test_no_two_subtitle_files_share_a_name():
    subtitles = tuple(Subtitles(language, ()) for language in ["", "", "pt-BR", "pt-br"])
    assert list(caption_files(replace(HARBOUR, subtitles=subtitles))) == [
        *("captions.vtt", "captions.2.vtt", "captions.pt-br.vtt", "captions.pt-br.2.vtt")
    ]


@pytest.mark.parametrize(
    ("seconds", "text"), [(59.9996, "00:01:00.000"), (360_000.007, "100:00:00.007")]
)
def test_timestamps_carry(seconds, text):
    assert timestamp(seconds) == text


@pytest.mark.parametrize("automatic", [False, True])
def test_a_file_of_recognised_speech_says_so_outside_its_cues(export, automatic):
    track = Subtitles("en", (Cue(1, 2, "Hello"),), automatic=automatic)
    file = export(replace(HARBOUR, subtitles=(track,))) / "captions.en.vtt"
    assert ("\n\nNOTE Automatic" in file.read_text()) == automatic
    assert cues(webvtt.read(file)) == [("00:00:01.000", "00:00:02.000", "Hello")]
