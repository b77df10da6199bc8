"""Manifests, read back by iiif-prezi3."""

import json
from dataclasses import replace

import pytest

from sitegen.summary import Details, Subtitles
from tests.exports.samples import AWKWARD, CHAPTERED, HARBOUR
from tests.summaries import made_up_summary

FOLDER = "https://example.org/films/citt%C3%A0/"


@pytest.fixture
def parsed(export):
    def manifest(summary):
        folder = export(summary, "città", "https://example.org/films/")
        model = pytest.importorskip("iiif_prezi3").Manifest(
            **json.loads((folder / "manifest.json").read_bytes())
        )
        return json.loads(model.jsonld())

    return manifest


def test_the_canvas_is_painted_with_the_video_and_has_its_captions(parsed):
    manifest = parsed(HARBOUR)
    [canvas] = manifest["items"]
    [painting], [captions] = canvas["items"][0]["items"], canvas["annotations"][0]["items"]
    assert manifest["id"] == FOLDER + "manifest.json"
    assert (canvas["width"], canvas["height"], canvas["duration"]) == (640, 360, 3725.5)
    assert painting["target"] == captions["target"] == canvas["id"]
    assert (painting["motivation"], painting["body"]["id"]) == ("painting", FOLDER + "video.mp4")
    assert captions["motivation"] == "supplementing"
    assert captions["body"]["id"] == FOLDER + "captions.it.vtt"


def test_the_default_level_is_ordinary_ranges_with_thumbnails(parsed):
    [contents] = parsed(HARBOUR)["structures"]
    ranges = contents["items"]
    assert not any("behavior" in each for each in [contents, *ranges])
    assert [(r["label"]["none"], r["thumbnail"][0]["id"], r["items"][0]["id"]) for r in ranges] == [
        (["0:00–1:05"], FOLDER + "thumbs/9.400.webp", FOLDER + "canvas#t=0.000,65.250"),
        (["Launch"], FOLDER + "thumbs/3700.000.webp", FOLDER + "canvas#t=65.250,3725.500"),
    ]


def test_a_chapter_is_a_range_with_its_best_picture_if_it_has_one(parsed):
    ranges = parsed(CHAPTERED)["structures"][0]["items"]
    assert ranges[0]["label"] == {"none": ["At the quay"]}
    assert ranges[0]["items"][0]["id"] == FOLDER + "canvas#t=0.000,60.000"
    assert [[picture["id"] for picture in each.get("thumbnail", [])] for each in ranges] == [
        [FOLDER + "thumbs/9.400.webp"],
        [FOLDER + "thumbs/3700.000.webp"],
        [],
    ]


def test_the_poster_is_a_placeholder_canvas(parsed):
    placeholder = parsed(HARBOUR)["items"][0]["placeholderCanvas"]
    [painting] = placeholder["items"][0]["items"]
    assert painting["body"]["id"] == FOLDER + "thumbs/3700.000.webp"
    assert painting["target"] == placeholder["id"]


def test_the_catalogue_is_carried(parsed):
    manifest = parsed(HARBOUR)
    entries = [*manifest["metadata"], manifest["requiredStatement"]]
    assert [(*entry["label"].values(), entry["value"]["none"]) for entry in entries] == [
        (["Date"], ["1962-03-04"]),
        (["Creator"], ["Port Film Unit"]),
        (["Gauge"], ["16 mm"]),
        (["Rights"], ["Public domain"]),
    ]


def test_text_that_a_viewer_would_take_for_html_is_escaped(parsed):
    manifest = parsed(replace(HARBOUR, details=Details(title=AWKWARD, description="<b>R&D</b>")))
    assert manifest["label"] == {"none": [AWKWARD]}
    assert manifest["summary"] == {"none": ["<span>&lt;b&gt;R&amp;D&lt;/b&gt;</span>"]}


def test_a_hosted_video_with_no_catalogue_entry(parsed):
    manifest = parsed(made_up_summary(1, video="https://media.example.org/stream/12"))
    body = manifest["items"][0]["items"][0]["items"][0]["body"]
    assert body["id"] == "https://media.example.org/stream/12"
    assert "format" not in body
    assert not {"summary", "metadata", "requiredStatement"} & set(manifest)


def test_no_two_tracks_have_one_label_and_recognised_speech_says_so(parsed):
    cues = HARBOUR.subtitles[0].cues
    tracks = [Subtitles("it", cues, kind) for kind in ("", "sdh", "forced", "")]
    tracks += [Subtitles("it", cues, automatic=True), Subtitles("", cues)]
    [canvas] = parsed(replace(HARBOUR, subtitles=tuple(tracks)))["items"]
    assert [each["body"]["label"]["none"][0] for each in canvas["annotations"][0]["items"]] == [
        *("it", "it, for the deaf", "it, foreign speech only", "it (2)"),
        *("it, automatic", "Subtitles"),
    ]


def test_no_field_of_the_catalogue_reaches_a_viewer_as_markup(parsed):
    link = "<a href='x'>y</a>"
    manifest = parsed(replace(HARBOUR, details=Details(creator=link, rights=link)))
    for entry in (*manifest["metadata"], manifest["requiredStatement"]):
        assert entry["value"] == {"none": ["<span>&lt;a href='x'&gt;y&lt;/a&gt;</span>"]}
