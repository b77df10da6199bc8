import json
import re
from typing import get_args

import pytest

from sitegen.errors import SitegenError
from sitegen.settings import SiteSettings
from sitegen.site.environment import check_site_settings, compile_templates
from sitegen.site.video_page import write_video_page
from sitegen.summary import Reason, SubtitleKind
from sitegen.theme import TEMPLATES, load_words
from tests.summaries import made_up_summary


@pytest.fixture
def themed(tmp_path):
    """Settings whose theme holds the files given."""

    def settings(files, **more):
        for name, text in files.items():
            (tmp_path / "theme" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "theme" / name).write_bytes(text.encode(errors="surrogateescape"))
        return SiteSettings(theme=tmp_path / "theme", **more)

    return settings


def page(folder, site):
    compile_templates(site)
    write_video_page(made_up_summary(), folder, "tape", site)
    return (folder / "index.html").read_text("utf-8")


@pytest.mark.parametrize("name", ["base", "video"])
def test_italian_has_every_word_with_the_same_blanks(name):
    def blanks(language):
        words = json.loads((TEMPLATES / f"words/{name}.{language}.json").read_bytes())
        return {key: set(re.findall(r"{\w+}", text)) for key, text in words.items()}

    assert blanks("it") == blanks("en")


def test_every_reason_for_removal_and_kind_of_subtitles_has_a_word():
    assert {*Reason, *get_args(SubtitleKind)} - {""} <= set(load_words("video", SiteSettings()))


def test_name_logo_colour_and_language_reach_the_page(tmp_path):
    (tmp_path / "Our Mark.SVG").write_text("<svg/>")
    site = SiteSettings("A & B", tmp_path / "Our Mark.SVG", "#a3262a", "it-CH")
    html = page(tmp_path, site)
    assert '<html lang="it-CH">' in html
    assert "Tutti i video" in html
    assert re.search(r'<img src="logo.svg"[^>]*>A &amp; B', html)
    assert (tmp_path / "logo.svg").read_text() == "<svg/>"
    assert "#a3262a" in (tmp_path / "style.css").read_text("utf-8")


def test_a_theme_replaces_extends_and_adds(tmp_path, themed):
    footer = '{% extends "default/base.html" %}{% block footer %}Ours{% endblock %}'
    files = {
        "base.html": footer,
        "video/about.html": "About {{ summary.title }}",
        "video/print.css": "/* our print */",
        "theme.css": "/* our last word */",
        "words/video.fr.json": '{"fit": "Ajuster"}',
        "_assets/fonts/a.woff2": "font",
        "_assets/.DS_Store": "",
    }
    html = page(tmp_path, themed(files, language="fr"))
    assert all(text in html for text in ("Ours", "About tape 12", "Ajuster", "Play summary"))
    style = (tmp_path / "style.css").read_text("utf-8")
    assert style.endswith("/* our print */\n/* our last word */")
    assert [path.name for path in (tmp_path / "_assets").rglob("*")] == ["fonts", "a.woff2"]


def test_a_change_to_the_theme_shows_in_the_same_process_and_renames_the_style(tmp_path, themed):
    before = page(tmp_path, themed({"theme.css": "a {}"}))
    after = page(tmp_path, themed({"theme.css": "b {}", "video/made.html": "Changed"}))
    assert "Changed" in after
    assert re.search(r'style\.css[^"]*', before)[0] not in after


@pytest.mark.parametrize(
    ("files", "settings", "message"),
    [
        ({}, {"colour": "red"}, "'red' is not understood"),
        ({}, {"colour": "#123456;}"}, "not understood"),
        ({}, {"language": "xx"}, "one of en, it"),
        ({"base.html": "\n{% if %}"}, {}, r"base\.html, line 2: "),
        ({"base.html": "caf\udce9"}, {}, r"base\.html.*UTF-8"),
        ({"theme.css": "caf\udce9"}, {}, r"theme\.css.*UTF-8"),
        ({"words/video.en.json": "[1]"}, {}, r"video\.en\.json"),
    ],
)
def test_bad_settings_are_refused_in_one_line_before_a_build(themed, files, settings, message):
    with pytest.raises(SitegenError, match=message) as refusal:
        check_site_settings(themed({"notes.txt": ""} | files, **settings))
    assert "\n" not in str(refusal.value)


def test_a_missing_theme_and_a_missing_or_unusable_logo_are_refused(tmp_path):
    (tmp_path / "logo.eps").touch()
    for field, name in (("theme", "none"), ("logo", "none.png"), ("logo", "logo.eps")):
        with pytest.raises(SitegenError, match=name):
            check_site_settings(SiteSettings(**{field: tmp_path / name}))


@pytest.mark.parametrize("text", ["{{ summary.titel }}", "{{ 1 // 0 }}", '{% include "none" %}'])
def test_a_template_that_fails_as_it_runs_is_named_with_its_line(tmp_path, themed, text):
    with pytest.raises(SitegenError, match=r"about\.html, line 2: "):
        page(tmp_path, themed({"video/about.html": "\n" + text}))
