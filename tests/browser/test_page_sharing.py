"""Citing a passage, embed.html, and the one file that `sitegen share` writes."""

import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from sitegen.site.sharing import share
from sitegen.summary import Details, write_summary
from tests.browser.pages import (
    AWKWARD,
    DESKTOP,
    PHONE,
    SHOT_FRAMES,
    SHOTS,
    STOPPED,
    VIDEO,
    film_summary,
    publish,
    tape_summary,
)

FRAME = {"viewport": {"width": 640, "height": 360}}
LOADED = "images => images.every(image => image.naturalWidth)"


def test_marks_give_a_link_a_citation_and_markup_and_are_kept(new_page, tape, serve, tmp_path, axe):
    details = Details("Who? <b>", "", "1962", "Port Film Unit", identifier="PF/12")
    site = {"name": "The Archive", "base_url": "https://example.org/films"}
    publish(tape_summary(details=details), tmp_path / "tape", **site)
    shutil.copy(tape / "video.mp4", tmp_path / "tape")
    page = new_page(**DESKTOP, permissions=["clipboard-read", "clipboard-write"])
    page.goto(serve(tmp_path) + "tape/#t=65,66")
    page.click("#show-cite")
    page.click("#mark-in")
    page.press("#timeline", "ArrowRight")
    page.keyboard.press("o")
    page.reload()
    link = "https://example.org/films/tape/index.html#t=65,70"
    citation = f"Port Film Unit. Who? <b>. 1962. The Archive, PF/12. 1:05–1:10. {link}"
    expect(page.get_by_label("Link", exact=True)).to_have_value(link)
    expect(page.get_by_label("Markup to embed")).to_have_value(
        '<iframe src="https://example.org/films/tape/embed.html#t=65,70" title="Who? &lt;b&gt;"'
        ' width="640" height="360" allowfullscreen></iframe>'
    )
    page.click("[data-copies='#citation']")
    expect(page.locator("[data-copies='#citation']")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == citation
    assert axe(page) == []
    page.click("#clear-marks")
    expect(page.locator("#cite-link")).to_have_value(link.partition("#")[0])


def test_a_mark_that_crosses_the_other_replaces_it(page, tape):
    page.goto((tape / "index.html").as_uri() + "#t=90,91&in=10&out=20")
    page.click("#mark-in")
    assert page.input_value("#cite-link").endswith("index.html#t=90")


def test_the_embedded_player_plays_a_part_to_its_last_frame(browser, film_at):
    browser.open(film_at("http") + "embed.html")
    browser.click("#strip a", 1)
    browser.wait_for(STOPPED)
    end = film_summary().spans(film_summary().default_level)[1].end
    assert browser.js(f"{VIDEO}.currentTime") == pytest.approx(end - 0.01, abs=0.002)
    assert browser.js("location.hash") == ""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_embedded_player_fills_its_frame_and_opens_on_its_passage(
    new_page, tape, serve, axe, scheme
):
    page = new_page(**FRAME, color_scheme=scheme)
    page.goto(serve(tape) + "embed.html#t=150,155")
    page.wait_for_function(f"Math.round({VIDEO}.currentTime) == 150 && {VIDEO}.paused")
    for part in ("h1", "video", "#timeline", "#strip [aria-current]"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    root = "document.documentElement"
    assert page.evaluate(f"[{root}.scrollWidth, {root}.scrollHeight]") == [640, 360]
    assert page.locator("video").bounding_box()["height"] > 220
    assert page.get_attribute("h1 a", "href").endswith("/index.html#t=150")
    assert axe(page) == []


def test_an_upright_frame_gives_its_spare_room_to_the_pictures(new_page, tape):
    page = new_page(**PHONE)
    page.goto((tape / "embed.html").as_uri() + "#t=170,175")
    expect(page.locator("#strip [aria-current]")).to_be_in_viewport(ratio=0.99)
    assert page.locator("#strip").bounding_box()["height"] > 400
    assert page.evaluate("document.documentElement.scrollHeight") == 740


@pytest.fixture(scope="module")
def sent(film, tmp_path_factory):
    """A shared file, far from its folder."""
    folder = tmp_path_factory.mktemp("film")
    # Bars that hold no picture that is shown, so that the timeline has a gap to preview.
    summary = film_summary(removed=(replace(film_summary().removed[0], end=1.0),))
    publish(summary, folder, name="The Archive")
    write_summary(summary, folder)
    shutil.copy(film / "video.mp4", folder)
    target = tmp_path_factory.mktemp("inbox") / "film.html"
    share(folder, target)
    return target.as_uri()


def test_a_shared_file_plays_a_part_to_its_last_frame(browser, sent):
    browser.open(sent + "#level=0")
    browser.click("#grid a", 5)
    browser.wait_for(STOPPED)
    browser.expect_frame(6 * SHOT_FRAMES - 1)


@pytest.mark.parametrize("scripts", [True, False], ids=["scripts", "no scripts"])
def test_a_shared_file_shows_its_pictures_and_asks_for_no_other_file(new_page, sent, scripts):
    page = new_page(**PHONE, java_script_enabled=scripts)
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(sent)
    if scripts:
        page.press("#level", "End")
        x, y, width, _ = page.locator("#timeline").bounding_box().values()
        page.mouse.move(x + width * 2.1 / SHOTS, y + 20)  # Where the colour bars are.
        expect(page.locator(".preview")).to_contain_text("Colour bars")
        expect(page.locator(".preview img")).to_have_js_property("naturalWidth", 320)
    images = page.locator("#grid img")
    expect(images).to_have_count(SHOTS if scripts else SHOTS - film_summary().default_level)
    assert images.evaluate_all(LOADED)
    expect(page.locator("h1")).to_have_text(AWKWARD)
    links = page.locator("a[href]").evaluate_all("all => all.map(a => a.getAttribute('href'))")
    assert all(link.startswith("#") for link in links)
    assert [url for url in asked if not url.startswith(("data:", "blob:"))] == [sent]


def test_a_shared_file_with_no_room_for_the_video_says_so(new_page, tape, tmp_path, axe):
    write_summary(tape_summary(), tape)
    share(tape, tmp_path / "tape.html", most_bytes=300_000)
    page = new_page(**PHONE)
    page.goto((tmp_path / "tape.html").as_uri())
    expect(page.get_by_text("holds only the pictures")).to_be_in_viewport()
    expect(page.locator("video, #play-summary").locator("visible=true")).to_have_count(0)
    page.tap("#more")
    expect(page.locator("#grid img")).to_have_count(66)
    assert axe(page) == []
