"""What write_collection puts on disk. tests/browser/test_collection.py has the page in use."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from sitegen.settings import SiteSettings
from sitegen.site.collection import FIRST_CARDS, write_collection
from sitegen.site.collection_cards import by_title, card
from sitegen.site.collection_facets import listed_values
from sitegen.site.collection_words import words_of
from sitegen.summary import Details, Keyframe
from tests.exports.samples import HARBOUR
from tests.summaries import made_up_summary

PUBLIC = SiteSettings(name="Port Archive", base_url="https://example.org/r&d")
TWO = {"zoo": made_up_summary(3), "città": HARBOUR}


@pytest.fixture
def written(tmp_path_factory):
    def write(summaries, site=PUBLIC):
        folder = tmp_path_factory.mktemp("collection")
        write_collection(summaries, folder, site)
        return folder

    return write


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_no_name_could_be_a_videos_address(written, tmp_path):
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets" / "crest.svg").write_text("<svg/>")
    many = {f"reel-{number}": HARBOUR for number in range(FIRST_CARDS + 1)}
    names = {path.name for path in written(many, replace(PUBLIC, theme=tmp_path)).iterdir()}
    assert {"index.html", "sitemap.xml", "_list", "_search"} < names
    assert [name for name in names if "." not in name and not name.startswith("_")] == []


def test_the_order_of_arrival_changes_nothing(written):
    assert contents(written(TWO)) == contents(written(dict(reversed(TWO.items()))))


def test_new_search_data_has_a_new_address(written):
    changed = replace(HARBOUR, subtitles=())
    before, after = (written({"a": summary}) / "index.html" for summary in (HARBOUR, changed))
    assert before.read_bytes() != after.read_bytes()


def test_titles_sort_without_case_or_accents_and_numbers_by_value():
    titles = ["avant", "Été", "“Fog”", "Reel 2", "reel 10", "Zoo"]
    summaries = {title: replace(HARBOUR, details=Details(title=title)) for title in sorted(titles)}
    assert list(by_title(summaries)) == titles


def test_the_strip_has_the_longest_lived_pictures_but_not_the_poster():
    last_levels = [3, 0, 6, 5, 1, 2, 4]
    keyframes = [Keyframe(i + 0.5, i, i + 1, f"{i}", last, 2) for i, last in enumerate(last_levels)]
    shown = card(replace(HARBOUR, keyframes=tuple(keyframes), poster=3, removed=()), "a")
    assert shown.poster == "3"
    assert [picture.start for picture in shown.strip] == [0, 2, 5, 6]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("L'ÉTÉ à Łódź", "l ete a lodz"),
        ("Straße, STRASSE", "strasse strasse"),
        ("reel_12.b", "reel 12 b"),
        ("NHK夏休み", "nhk 夏 休 み"),
        ("?!", ""),
    ],
)
def test_words(text, words):
    assert words_of(text) == words.split()


@pytest.mark.parametrize(
    ("cell", "subjects"),
    [
        ("Ships;  Old  ports |Gulls;", ["Ships", "Old ports", "Gulls"]),
        ("ships, ports", ["ships", "ports"]),
        ("Rossi, Ada; Ports", ["Rossi, Ada", "Ports"]),
        ("World War, 1939-1945, Soho (London, UK)", ["World War, 1939-1945", "Soho (London, UK)"]),
        ("", []),
    ],
)
def test_a_cell_lists_subjects(cell, subjects):
    assert listed_values(Details(subject=cell))["subject"] == subjects


def test_the_sitemap_lists_every_page(written):
    root = ElementTree.parse(written(TWO) / "sitemap.xml")
    assert [loc.text for loc in root.iter("{http://www.sitemaps.org/schemas/sitemap/0.9}loc")] == [
        "https://example.org/r&d/index.html",
        "https://example.org/r&d/zoo/index.html",
        "https://example.org/r&d/citt%C3%A0/index.html",
    ]


def test_the_iiif_collection_refers_to_every_manifest(written):
    iiif = pytest.importorskip("iiif_prezi3")
    parsed = iiif.Collection(**json.loads((written(TWO) / "collection.json").read_bytes()))
    collection = json.loads(parsed.jsonld())
    assert collection["label"] == {"none": ["Port Archive"]}
    assert [(item["type"], item["id"]) for item in collection["items"]] == [
        ("Manifest", "https://example.org/r&d/zoo/manifest.json"),
        ("Manifest", "https://example.org/r&d/citt%C3%A0/manifest.json"),
    ]


def test_only_a_site_with_a_base_url_speaks_of_its_address(written):
    public, private = written(TWO), written(TWO, SiteSettings())
    assert {p.name for p in contents(public).keys() - contents(private).keys()} == {
        *("sitemap.xml", "collection.json")
    }
    assert b'"og:url"' in (public / "index.html").read_bytes()
    assert b'"og:' not in (private / "index.html").read_bytes()
