"""Seeking and stopping, judged by the frame that is on the screen."""

import re
import shutil
from itertools import groupby

import pytest
from playwright.sync_api import expect

from tests.browser.drivers import ChromiumDriver
from tests.browser.pages import (
    AWKWARD,
    SHOT_FRAMES,
    SHOTS,
    STOPPED,
    VIDEO,
    film_summary,
    no_range_server,
    publish,
)

SUMMARY = film_summary()


def last_frame(shot):
    return (shot + 1) * SHOT_FRAMES - 1


def shot_at(time):
    return int(time / SUMMARY.shots[0].end)


def record_seeks(page):
    """Give a function that lists the shots that the video has since been sent to."""
    page.evaluate(
        f"window.seeks = []; {VIDEO}.onseeking = e => seeks.push(e.target.currentTime); 0"
    )
    return lambda: [shot for shot, _ in groupby(map(shot_at, page.evaluate("seeks")))]


@pytest.mark.parametrize("origin", ["file", "http", "no-range"])
def test_a_click_plays_its_span_and_stops_on_the_last_frame_every_time(browser, film_at, origin):
    browser.open(film_at(origin) + "#level=0")
    for shot in (5, 5, 0):
        browser.click("#grid a", shot)
        browser.wait_for(STOPPED)
        browser.expect_frame(last_frame(shot))
        end = SUMMARY.shots[shot].end
        assert browser.js(f"{VIDEO}.currentTime") == pytest.approx(end - 0.01, abs=0.002)
    browser.click("#play-on")
    browser.wait_for(f"{VIDEO}.currentTime > {SUMMARY.shots[2].start}")


def test_the_pages_address_lands_on_a_shots_first_frame(browser, film_at):
    browser.open(film_at("http"))
    for shot in (1, 4, 7, 10):
        span = SUMMARY.shots[shot]
        browser.js(f"location.hash = 't={span.start:.3f},{span.end:.3f}'")
        browser.wait_for(f"Math.abs({VIDEO}.currentTime - {span.start}) < 0.1")
        browser.expect_frame(shot * SHOT_FRAMES)


def test_a_plain_link_lands_on_its_shots_first_frame(browser, film, tmp_path):
    publish(film_summary(default_level=0), tmp_path)
    shutil.copy(film / "video.mp4", tmp_path)
    links = re.findall(
        r'<a href="(video.mp4#[^"]+)"><img', (tmp_path / "index.html").read_text("utf-8")
    )
    for shot in (1, 4, 7, 10):
        (tmp_path / f"{shot}.html").write_text(f'<video preload=auto src="{links[shot]}"></video>')
        browser.open((tmp_path / f"{shot}.html").as_uri())
        browser.expect_frame(shot * SHOT_FRAMES)


def test_the_last_span_ends_with_the_video_and_plays_again(page, film_at):
    browser = ChromiumDriver(page)
    browser.open(film_at("file") + "#level=0")
    for _ in range(2):
        browser.click("#grid a", SHOTS - 1)
        browser.wait_for(f"{VIDEO}.played.length")
        browser.expect_frame(last_frame(SHOTS - 1))
        expect(page.locator("#play-on")).to_be_hidden()


def test_a_pause_during_the_first_seek_keeps_the_moment(page, tape):
    for _ in range(3):
        page.goto("about:blank")
        page.goto((tape / "index.html").as_uri() + "#level=0")
        page.evaluate(f"{VIDEO}.onseeking = ({{ target }}) => target.pause(); 0")
        page.locator("#grid a").nth(12).click()
        page.wait_for_function(f"{VIDEO}.readyState > 1 && {VIDEO}.paused && !{VIDEO}.seeking")
        assert page.evaluate(f"{VIDEO}.currentTime") == pytest.approx(24, abs=0.5)


def test_previous_and_next_move_the_highlight_by_button_and_by_key(page, film_at):
    page.goto(film_at("file") + "#level=0")
    links = page.locator("#grid a")
    links.nth(4).click()
    page.keyboard.press("ArrowRight")
    expect(links.nth(5)).to_be_focused()
    for button, place in (("#next", 6), ("#previous", 5), ("#previous", 4)):
        page.click(button)
        expect(links.nth(place)).to_have_attribute("aria-current", "true")
    expect(page.locator("#grid [aria-current]")).to_have_count(1)


def test_the_timeline_previews_and_seeks(page, film_at):
    page.goto(film_at("http") + "#level=0")
    timeline = page.locator("#timeline")
    spot = {"x": timeline.bounding_box()["width"] * 7.5 / SHOTS, "y": 20}
    timeline.hover(position=spot)
    expect(page.locator(".preview img")).to_have_attribute("src", SUMMARY.keyframes[7].image)
    visited = record_seeks(page)
    timeline.click(position=spot)
    assert shot_at(float(re.search(r"#t=([\d.]+)&", page.url)[1])) == 7
    ChromiumDriver(page).wait_for(f"{VIDEO}.currentTime > {SUMMARY.shots[8].start}")
    assert visited() == [7]
    timeline.press("Home")
    assert page.url.endswith("#t=0&level=0")


def test_a_removed_frame_is_folded_away_with_its_reason_and_plays(page, film_at):
    page.goto(film_at("file"))
    expect(page.get_by_text("Colour bars")).to_be_hidden()
    page.get_by_text("How this was made").click()
    expect(page.locator(".plots svg")).to_have_count(2)
    page.get_by_text("Colour bars").click()
    ChromiumDriver(page).wait_for(STOPPED)
    ChromiumDriver(page).expect_frame(last_frame(2))


def test_reload_back_and_copy_link_keep_the_span_and_the_level(new_page, film_at):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(film_at("http") + "#level=0")
    links = page.locator("#grid a")
    links.nth(2).click()
    links.nth(6).click()
    ChromiumDriver(page).wait_for(STOPPED)
    assert page.url.endswith("#t=2.603,3.036&level=0")
    page.get_by_role("link", name="Details").click()
    page.click("#copy-link")
    expect(page.locator("#copy-link")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == page.url
    page.reload()
    expect(links).to_have_count(SHOTS)
    ChromiumDriver(page).expect_frame(last_frame(6))
    page.go_back()
    expect(links.nth(2)).to_have_attribute("aria-current", "true")


def test_a_moment_without_an_end_plays_on(page, film_at):
    page.goto(film_at("file"))
    page.click("h1")  # Browsers play only after a gesture.
    visited = record_seeks(page)
    page.evaluate("location.hash = 't=0:01.5'")
    ChromiumDriver(page).wait_for(f"{VIDEO}.currentTime > 2.5")
    assert visited() == [3]


def test_a_bad_fragment_is_ignored(page, film_at):
    page.goto(film_at("file"))
    for bad in ("t=", "t=x,2", "t=3,1", "t=-1", "t=999,1000", "level=12", "level=1.5", "%E0%"):
        page.evaluate("bad => history.replaceState(null, '', '#' + bad)", bad)
        page.reload()
        expect(page.locator("#grid a")).to_have_count(SHOTS - SUMMARY.default_level)
        expect(page.locator("#grid [aria-current]")).to_have_count(0)


def test_a_large_download_is_asked_for_first(page, film, serve, tmp_path):
    publish(SUMMARY, tmp_path)
    padding = (31_000_000).to_bytes(4) + b"free" + bytes(31_000_000 - 8)
    (tmp_path / "video.mp4").write_bytes((film / "video.mp4").read_bytes() + padding)
    fetched = []
    page.on(
        "request", lambda r: r.resource_type == "fetch" and fetched.append(r.headers.get("range"))
    )
    page.goto(serve(tmp_path, no_range_server) + "#level=0")
    page.locator("#grid a").nth(8).click()
    expect(page.get_by_role("alert")).to_contain_text("(31 MB)")
    page.get_by_role("button", name="Cancel").click()
    assert fetched == ["bytes=1-1"]
    page.locator("#grid a").nth(9).click()
    page.get_by_role("button", name="Download").click()
    ChromiumDriver(page).wait_for(STOPPED)
    ChromiumDriver(page).expect_frame(last_frame(9))
    assert page.evaluate("document.querySelector('progress').position") == 1


@pytest.mark.parametrize("content", [None, b"not a video"], ids=["missing", "broken"])
def test_without_a_playable_video_the_page_says_so_and_the_pictures_work(page, tmp_path, content):
    if content:
        (tmp_path / "video.mp4").write_bytes(content)
    page.goto(publish(SUMMARY, tmp_path))
    page.locator("#grid a").nth(2).click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be played")
    page.click("#next")
    expect(page.locator("#grid a").nth(3)).to_have_attribute("aria-current", "true")
    page.press("#level", "End")
    expect(page.locator("#grid a")).to_have_count(SHOTS)


def test_a_hosted_video_plays(page, film, serve, tmp_path):
    hosted = serve(film) + "video.mp4?a=1&b=2"
    page.goto(publish(film_summary(video=hosted, default_level=0), tmp_path))
    page.locator("#grid a").nth(3).click()
    ChromiumDriver(page).wait_for(STOPPED)
    ChromiumDriver(page).expect_frame(last_frame(3))


@pytest.mark.parametrize("name", ["index.html", "embed.html"])
def test_captions_are_shown_even_on_file(browser, film, name):
    browser.open((film / name).as_uri())
    tracks = f"[...{VIDEO}.textTracks]"
    assert browser.js(f"{tracks}.map(t => t.label + t.mode)") == [
        "Italiandisabled",
        "Englishshowing",
    ]
    texts = browser.js(f"[...{tracks}[1].cues].map(cue => cue.getCueAsHTML().textContent)")
    assert texts == ["The café\nopens", AWKWARD, "It closes"]


def test_the_transcript_is_searched_and_its_lines_play(page, film_at):
    page.goto(film_at("file"))
    lines = page.locator(".lines a:visible")
    page.get_by_role("searchbox").fill("CAFE  op")
    expect(lines).to_have_count(1)
    expect(page.locator("mark")).to_have_text("café op")
    page.get_by_role("searchbox").fill("")
    lines.nth(2).click()
    assert page.url.endswith(f"#t=3.5&level={SUMMARY.default_level}")
    ChromiumDriver(page).wait_for(f"{VIDEO}.currentTime > 3.6")
    page.get_by_label("Language").select_option(label="Italian")
    expect(lines).to_have_text(["0:00 Il caffè apre"])
