"""Searching what a model read and heard, in the collection and on a video's own page."""

import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from sitegen.site.sharing import share
from sitegen.summary import Chapter, Cue, ScreenText, Subtitles, write_summary
from tests.browser.archives import answered, links, publish, video
from tests.browser.pages import AWKWARD, DESKTOP, PHONE, VIDEO, film_summary
from tests.browser.pages import publish as publish_video

SIGNS = {
    "MAMMOTHHOT SPRINGS": ["Mammoth Hot Springs", "hot springs", "mammoth"],
    "JAMESHECKMAN": ["Heckman", "james heckman"],
    "C0MING S00N": ["coming soon"],
    "Turing Avard": ["turing award"],
    "Dickson Greetng": ["greeting", "dickson greeting"],
    "THOMASAEDLSON": ["edison"],
    "Introduc tion": ["introduction"],
    "rofessor Plánt": ["professor plant"],
    "Department 1962": ["department"],
}


def with_signs(title, texts, **details):
    read = tuple(ScreenText(10.0 * n, 10.0 * n + 4, text) for n, text in enumerate(texts))
    return replace(video(title, 100, **details), screen_text=read)


def ask(page, query):
    page.fill("[name=q]", query)
    page.keyboard.press("Enter")
    answered(page)
    return page.locator("#results .moment .quotation").all_text_contents()


def test_text_is_found_although_it_is_run_together_or_misread(page, tmp_path):
    page.goto(publish(tmp_path, {"a": with_signs("-", SIGNS, lines=["rofessor Plant"])}))
    for sign, queries in SIGNS.items():
        for query in queries:
            assert ask(page, query) == [sign], query
            assert page.locator("mark").count(), query
    for query in ("art", "1963", "mammoth caves", "a department store"):
        assert ask(page, query) == [], query


def test_what_is_spelt_as_asked_comes_before_what_resembles_it(page, tmp_path):
    page.goto(publish(tmp_path, {"a": with_signs("-", ["POCKET", "ROCKET"], lines=["A rocket"])}))
    assert ask(page, "rocket") == ["ROCKET", "A rocket", "POCKET"]


def test_a_title_card_is_listed_once_with_a_picture_that_shows_it(page, tmp_path):
    # The pictures are at 10 s and 30 s, and the second stands for the middle of the card.
    card = ScreenText(9, 29, "THE\nHARBOUR", card=True)
    chapters = (Chapter(0, 50, "The harbour"), Chapter(50, 100, "The harbour at night"))
    summary = replace(video("-", 100), screen_text=(card,), chapters=chapters)
    page.goto(publish(tmp_path, {"a": summary}))
    assert ask(page, "harbour") == ["THE\nHARBOUR", "The harbour at night"]
    expect(page.locator(".when")).to_have_text(["Written 0:09 automatic", "Written 0:50"])
    expect(page.locator(".moment img").first).to_have_attribute("src", "a/thumbs/10.000.webp")


@pytest.fixture(scope="module")
def read_film(film, tmp_path_factory):
    """The folder of a film with text and automatic subtitles, in no site."""
    folder = tmp_path_factory.mktemp("copied") / "film"
    heard = Subtitles("fr", (Cue(1, 2, "Le café ouvre"),), automatic=True)
    summary = film_summary(screen_text=(ScreenText(3, 3.4, "CAFE"), ScreenText(4, 4.4, AWKWARD)))
    summary = replace(summary, subtitles=(*summary.subtitles, heard))
    publish_video(summary, folder)
    write_summary(summary, folder)
    shutil.copy(film / "video.mp4", folder)
    return folder


@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_videos_page_searches_inside_itself(new_page, read_film, screen):
    page = new_page(**screen)
    choose = page.tap if screen is PHONE else page.click
    page.goto((read_film / "index.html").as_uri())
    choose("nav [href='#search']")
    expect(page.get_by_label("Search this video").last).to_be_focused()
    assert ask(page, "cafe") == ["CAFE", "The café\nopens", "Le café ouvre"]
    expect(page.locator("#search [role=status]")).to_have_text("3 moments")
    choose("#results li:last-child .moment")
    page.wait_for_function(f"{VIDEO}.paused && {VIDEO}.currentTime > 1.9")
    expect(page.locator("#transcript").get_by_text("Le café ouvre")).to_be_visible()
    page.reload()
    expect(page.locator("#results .moment")).to_have_count(3)
    assert ask(page, "zebra") == []
    expect(page.locator("#search [role=status]")).to_contain_text("Nothing found")


def test_text_is_quoted_with_its_picture_even_without_scripts(new_page, read_film):
    page = new_page(java_script_enabled=False)
    page.goto((read_film / "index.html").as_uri())
    expect(page.locator("#screen-text .quotation")).to_have_text(["CAFE", AWKWARD])
    expect(page.locator("#screen-text img").first).to_have_attribute("src", "thumbs/3.253.webp")
    assert links(page, "#screen-text a") == ["video.mp4#t=3.01,3.4", "video.mp4#t=4.01,4.4"]
    expect(page.locator("#search")).to_be_hidden()


def test_automatic_subtitles_are_marked(page, read_film):
    page.goto((read_film / "index.html").as_uri())
    expect(page.locator("#transcript .automatic")).to_be_hidden()
    page.locator("#transcript select").select_option(label="French, automatic")
    expect(page.locator("#transcript .automatic")).to_be_visible()
    page.goto((read_film / "embed.html").as_uri())
    expect(page.locator("#captions option").last).to_contain_text("automatic")


def test_a_shared_file_searches_inside_itself(page, read_film, tmp_path):
    share(read_film, tmp_path / "film.html")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto((tmp_path / "film.html").as_uri())
    assert ask(page, "injected") == [AWKWARD] * 3
    page.locator("#results .moment").nth(1).click()
    page.wait_for_function(f"{VIDEO}.paused && {VIDEO}.currentTime > 4.3")
    assert page.locator("#results img").first.evaluate("img => img.naturalWidth") == 320
    assert [url for url in asked if url.startswith("file:")] == [(tmp_path / "film.html").as_uri()]


def test_pages_without_recognition_carry_none_of_it(tmp_path):
    publish_video(film_summary(), tmp_path / "film")
    publish(tmp_path, {"film": film_summary()})
    assert not list(tmp_path.glob("film/*search*"))
    for name in ("index.html", "script.js", "style.css"):
        for folder in (tmp_path, tmp_path / "film"):
            text = (folder / name).read_text("utf-8")
            assert not any(word in text for word in ("more_like_this", "isOneOff", ".like{"))
