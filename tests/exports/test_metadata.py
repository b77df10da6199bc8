"""Open Graph and schema.org data, and the addresses and dates that they carry."""

from dataclasses import replace

import pytest

from sitegen.exports.dates import exact_date, sortable_date
from sitegen.exports.metadata import open_graph, video_object
from sitegen.exports.urls import folder_url
from sitegen.settings import SiteSettings
from sitegen.summary import Details
from tests.exports.samples import CHAPTERED, HARBOUR

SITE = SiteSettings(name="Port Archive", base_url="https://example.org/films")
FOLDER = "https://example.org/films/citt%C3%A0/"


def test_there_is_nothing_without_a_base_url():
    assert open_graph(HARBOUR, "città", SiteSettings()) == []
    assert video_object(HARBOUR, "città", SiteSettings()) == {}


def test_open_graph_has_the_required_properties_and_the_video():
    tags = dict(open_graph(HARBOUR, "città", SITE))
    assert tags["og:type"] == "video.other"
    assert tags["og:title"] == "The harbour"
    assert tags["og:url"] == FOLDER + "index.html"
    assert tags["og:image"] == FOLDER + "thumbs/3700.000.webp"
    assert tags["og:video"] == FOLDER + "video.mp4"
    assert tags["video:duration"] == "3726"


def test_the_video_object_has_the_catalogue_and_the_captioned_moments():
    data = video_object(HARBOUR, "città", SITE)
    assert data["name"] == "The harbour"
    assert data["duration"] == "PT1H2M6S"
    assert (data["dateCreated"], data["uploadDate"]) == ("1962-03-04", "1962-03-04T12:00:00Z")
    assert data["thumbnailUrl"] == FOLDER + "thumbs/3700.000.webp"
    assert data["hasPart"] == [
        {
            "@type": "Clip",
            "name": "Launch",
            "startOffset": 65.25,
            "endOffset": 3725.5,
            "url": FOLDER + "index.html?t=65.250",
        }
    ]


def test_titled_chapters_are_key_moments_too():
    clips = video_object(CHAPTERED, "a", SITE)["hasPart"]
    assert [(clip["name"], clip["startOffset"]) for clip in clips] == [
        ("At the quay", 0),
        ("Launch", 65.25),
    ]


@pytest.mark.parametrize(("date", "fields"), [("c. 1950", set()), ("1950", {"dateCreated"})])
def test_a_vague_date_is_not_made_exact(date, fields):
    data = video_object(replace(HARBOUR, details=Details(date=date)), "a", SITE)
    assert {"dateCreated", "uploadDate"} & set(data) == fields


def test_a_hosted_video_keeps_its_own_address():
    hosted = replace(HARBOUR, video="https://media.example.org/a%20b/è.webm?k=1&v=2")
    expected = "https://media.example.org/a%20b/%C3%A8.webm?k=1&v=2"
    tags = dict(open_graph(hosted, "a", SITE))
    assert tags["og:video"] == video_object(hosted, "a", SITE)["contentUrl"] == expected
    assert tags["og:video:type"] == "video/webm"


@pytest.mark.parametrize("base", ["my films", "my films/", "my%20films"])
def test_addresses_are_encoded_once(base):
    url = folder_url(f"https://example.org/{base}", "100% #1?")
    assert url == "https://example.org/my%20films/100%25%20%231%3F/"


@pytest.mark.parametrize(
    ("text", "sortable", "exact"),
    [
        ("1962", "1962", "1962"),
        ("1962-03", "1962-03", "1962-03"),
        ("1962-03-04", "1962-03-04", "1962-03-04"),
        ("1962-03-04 10:00", "1962-03-04", ""),
        ("1962-02-30", "1962", ""),
        ("c. 1950", "1950", ""),
        ("1950s", "1950", ""),
        ("1939-45", "1939", ""),
        ("1939-1945", "1939", ""),
        ("04/03/1962", "1962", ""),
        ("reel 12345", "", ""),
        ("", "", ""),
    ],
)
def test_dates(text, sortable, exact):
    assert (sortable_date(text), exact_date(text)) == (sortable, exact)
