"""The page keeps the visitor's place and moment, and moves nothing from under a finger."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.pages import (
    DESKTOP,
    PHONE,
    PHONE_ON_ITS_SIDE,
    STOPPED,
    UNCOVERED,
    VIDEO,
    publish,
    tape_summary,
)
from tests.summaries import made_up_summary

TAPE = tape_summary()
TIME = f"{VIDEO}.currentTime"
PICTURES_IN_VIEW = f"""[...document.querySelectorAll("#grid a")]
    .filter({UNCOVERED}).map(link => link.hash)"""
FOCUS_IS_SEEN = f"document.activeElement != document.body && ({UNCOVERED})(document.activeElement)"


@pytest.fixture
def visit(new_page, tape, serve):
    def opened(fragment="", screen=PHONE, **options):
        page = new_page(**screen, **options)
        page.goto(f"{serve(tape.parent)}tape/index.html{fragment}")
        return page

    return opened


def spot(page, selector, across=0.5):
    box = page.locator(selector).first.bounding_box()
    return box["x"] + across * box["width"], box["y"] + box["height"] / 2


def tap(page, selector, across=0.5):
    """Touch the screen there, without the scrolling and the waiting of Playwright's own tap."""
    page.touchscreen.tap(*spot(page, selector, across))


def settle(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def scroll_to(page, height):
    page.evaluate("height => scrollTo(0, height)", height)
    page.wait_for_function("!history.state || Number.isFinite(history.state.place.time)")
    settle(page)


def pause(page):
    page.evaluate(f"new Promise(done => {{ {VIDEO}.onpause = () => done(); {VIDEO}.pause(); }})")
    return page.evaluate(TIME)


def expect_resting_at(page, time):
    page.wait_for_function(f"Math.abs({TIME} - {time}) < 0.05 && {VIDEO}.paused")


def test_a_phones_first_screen_is_pictures_and_the_video_comes_forward_to_play(visit):
    page = visit()
    assert len(page.evaluate(PICTURES_IN_VIEW)) >= 6
    before = spot(page, "#grid a"), spot(page, "#timeline")
    tap(page, "#grid a")
    page.wait_for_function(f"{VIDEO}.offsetWidth == innerWidth && {TIME} > 0.1")
    expect(page.locator("video")).to_be_in_viewport(ratio=1)
    assert (spot(page, "#grid a"), spot(page, "#timeline")) == before
    pause(page)
    tap(page, "#fold")
    assert len(page.evaluate(PICTURES_IN_VIEW)) >= 6


@pytest.mark.parametrize("size", [(480, 360), (270, 480)], ids=["4:3", "upright"])
def test_taller_pictures_still_come_six_to_the_first_screen(new_page, tmp_path, size):
    page = new_page(**PHONE)
    page.goto(publish(tape_summary(thumbnail_size=size), tmp_path, thumbnails=False))
    assert len(page.evaluate(PICTURES_IN_VIEW)) >= 6


def test_a_tap_on_the_timeline_plays_there_and_hits_nothing_else(visit):
    page = visit()
    tap(page, "#timeline", 0.3)
    page.wait_for_function(f"{TIME} > 1")
    assert float(re.search(r"#t=([\d.]+)&", page.url)[1]) == pytest.approx(0.3 * 180, abs=1.5)
    assert page.evaluate("scrollY") == 0


def test_next_stays_under_the_finger(visit):
    page = visit("#level=0")
    place = spot(page, "#next")
    for _ in range(25):
        page.touchscreen.tap(*place)
        assert spot(page, "#next") == place
    page.wait_for_function("parseFloat(location.hash.slice('#t='.length)) >= 48")


def test_minus_and_plus_stay_under_the_finger(visit):
    page = visit("#level=60")
    scroll_to(page, 600)
    place = spot(page, "#fewer")
    for _ in range(30):
        page.touchscreen.tap(*place)
        assert spot(page, "#fewer") == place
    expect(page.locator("#shown")).to_have_text("1 of 90 pictures")
    tap(page, "#more")
    expect(page.locator("#shown")).to_have_text("2 of 90 pictures")


def test_after_playing_on_a_reload_finds_the_same_moment(visit):
    page = visit("#t=3.5,4")
    page.evaluate(f"{VIDEO}.muted = true; {VIDEO}.play(); 0")
    page.wait_for_function(STOPPED)
    tap(page, "#play-on")
    page.wait_for_function(f"{TIME} > 6.5")
    time = page.evaluate(TIME)
    page.reload()
    page.wait_for_function(f"{VIDEO}.readyState > 1 && !{VIDEO}.seeking")
    assert page.evaluate(TIME) == pytest.approx(time, abs=1.5)


def test_after_a_seek_by_the_browsers_own_bar_back_finds_the_same_moment(visit):
    page = visit()
    tap(page, "#grid a")
    page.wait_for_function(f"{TIME} > 0.1")
    pause(page)
    page.evaluate(f"new Promise(done => {{ {VIDEO}.onseeked = () => done(); {TIME} = 77; }})")
    tap(page, ".up")
    expect(page).to_have_title("All videos")
    page.go_back()
    expect_resting_at(page, 77)


def test_paused_inside_a_part_copy_link_gives_that_moment(visit):
    page = visit("#level=89", permissions=["clipboard-read", "clipboard-write"])
    tap(page, "#grid a")
    page.wait_for_function(f"{TIME} > 0.5")
    time = pause(page)
    tap(page, "#copy-link")
    expect(page.locator("#copy-link")).to_have_text("Copied")
    link = page.evaluate("navigator.clipboard.readText()")
    page.goto("about:blank")
    page.goto(link)
    expect_resting_at(page, time)


def test_the_preview_is_of_the_shot_and_not_of_its_group(visit):
    page = visit("#level=87", DESKTOP)
    for shot in (7, 40, 80):
        page.mouse.move(*spot(page, "#timeline", (shot + 0.5) / 90))
        assert page.get_attribute(".preview img", "src") == TAPE.keyframes[shot].image


@pytest.mark.parametrize("size", [(480, 270), (480, 360)], ids=["wide", "4:3"])
def test_a_fitted_page_stays_fitted_when_the_phone_is_turned(new_page, tmp_path, size):
    page = new_page(**PHONE, is_mobile=True)
    page.goto(publish(made_up_summary(40, thumbnail_size=size), tmp_path, thumbnails=False))
    tap(page, "#fit")
    for screen in (PHONE_ON_ITS_SIDE, PHONE):
        settle(page)
        page.set_viewport_size(screen["viewport"])
        settle(page)
        seen = page.evaluate(PICTURES_IN_VIEW)
        assert len(seen) == page.locator("#grid a").count() >= 4
        tap(page, "#fit")
        assert page.evaluate(PICTURES_IN_VIEW) == seen


def test_back_after_a_change_of_level_finds_the_same_pictures(visit):
    page = visit("#t=2,4&level=70")
    scroll_to(page, 330)
    seen = page.evaluate(PICTURES_IN_VIEW)
    tap(page, f"#grid a[href$='{seen[0]}']")
    page.press("#level", "End")
    page.evaluate("scrollBy(0, 1500)")
    page.go_back()
    expect(page.locator("#grid a")).to_have_count(20)
    settle(page)
    assert page.evaluate(PICTURES_IN_VIEW) == seen


def test_a_reload_keeps_the_place_and_the_open_groups(visit):
    page = visit("#level=30")
    page.locator("#grid .open").nth(8).tap()
    scroll_to(page, 900)
    page.wait_for_timeout(400)  # The place is noted when scrolling has paused.
    seen = page.evaluate(PICTURES_IN_VIEW)
    page.reload()
    expect(page.locator("#grid .close")).to_have_count(1)
    assert page.evaluate(PICTURES_IN_VIEW) == seen


def test_a_tap_on_the_timeline_leaves_the_transcript_where_it_is(visit):
    page = visit()
    page.locator("#transcript").evaluate("section => section.scrollIntoView()")
    settle(page)
    place = spot(page, "#transcript h2")
    tap(page, "#timeline", 0.1)
    page.wait_for_function(f"{TIME} > 1")
    assert spot(page, "#transcript h2") == place


def test_stop_stays_within_reach_while_the_summary_plays(visit):
    page = visit()
    tap(page, "#play-summary")
    page.wait_for_function(f"{TIME} > 0.1")
    page.evaluate("scrollTo(0, 900)")
    stop = page.get_by_role("button", name="Stop summary")
    [reachable] = [button for button in stop.all() if button.evaluate(UNCOVERED)]
    reachable.tap()
    expect(page.locator("#play-summary")).to_have_text("Play summary")
    assert page.evaluate(f"{VIDEO}.paused")


@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_group_opened_by_key_just_under_the_bar_keeps_the_focus_in_view(visit, screen):
    page = visit("#level=30", screen)
    button = page.locator("#grid .open").nth(6)
    button.evaluate("""button => {
        const bar = ["#levels", "#player"].map(name => document.querySelector(name))
            .find(bar => getComputedStyle(bar).top == "0px");
        scrollBy(0, button.getBoundingClientRect().top - bar.offsetHeight - 6);
        button.focus({ preventScroll: true });
    }""")
    page.keyboard.press("Enter")
    expect(page.locator("#grid .close")).to_be_focused()
    page.wait_for_function(FOCUS_IS_SEEN)


def test_the_focus_is_in_view_all_the_way_back_from_fit(visit):
    page = visit()
    scroll_to(page, 900)
    page.press("#fit", "Enter")
    while page.evaluate("!document.activeElement.matches('.up')"):
        page.keyboard.press("Shift+Tab")
        settle(page)
        assert page.evaluate(FOCUS_IS_SEEN), page.evaluate("document.activeElement.outerHTML")


def test_a_resize_keeps_the_focus_on_its_picture(visit):
    page = visit(screen=DESKTOP)
    page.keyboard.press("Tab")
    page.locator("#grid a").nth(30).focus()
    link = page.get_attribute(":focus", "href")
    page.set_viewport_size(PHONE["viewport"])
    settle(page)
    assert page.evaluate("document.activeElement.getAttribute('href')") == link
    assert page.evaluate(FOCUS_IS_SEEN)


def test_arrows_go_on_from_the_focused_picture(visit):
    page = visit()
    links = page.locator("#grid a")
    links.nth(40).focus()
    for key, place in (("ArrowRight", 41), ("ArrowDown", 44), ("Home", 0), ("End", 59)):
        page.keyboard.press(key)
        expect(links.nth(place)).to_be_focused()
        assert page.evaluate(FOCUS_IS_SEEN)


def test_the_slider_is_a_few_keys_from_any_picture(visit):
    page = visit()
    page.locator("#grid a").nth(30).focus()
    visited = []
    for _ in range(4):
        page.keyboard.press("Shift+Tab")
        visited.append(page.evaluate("document.activeElement.id"))
    assert "level" in visited


def test_the_video_does_not_come_forward_over_the_focus(visit):
    page = visit()
    page.locator("#grid a").nth(10).focus()
    page.keyboard.press("Enter")
    page.wait_for_function(f"{TIME} > 1")
    assert page.evaluate(FOCUS_IS_SEEN)


def test_a_group_opened_on_a_fitted_page_has_its_pictures_in_view(visit):
    page = visit()
    tap(page, "#fit")
    tap(page, "#grid .open >> nth=-1")
    opened = page.locator("#grid .opened a")
    assert opened.count() > 1
    assert opened.evaluate_all(f"links => links.every({UNCOVERED})")


def test_a_group_inside_another_closes_by_itself(visit):
    page = visit("#level=89")
    links, closers = page.locator("#grid a"), page.locator("#grid .close")
    page.press("#grid .open", "Enter")
    tap(page, "#grid .open")
    expect(closers).to_have_count(2)
    tap(page, "#grid .close >> nth=1")
    expect(links).to_have_count(6)
    page.press("#grid .close", "Enter")
    expect(links).to_have_count(1)


@pytest.mark.parametrize("pointer", ["finger", "mouse"])
def test_a_double_tap_on_a_groups_number_opens_it_and_plays_nothing(visit, pointer):
    page = visit("#level=89")
    x, y = spot(page, "#grid .open")
    y -= 19  # The button reaches over the picture.
    if pointer == "mouse":
        page.mouse.dblclick(x, y)
    else:
        session = page.context.new_cdp_session(page)
        start = page.evaluate("Date.now() / 1000")
        for step, kind in enumerate(["touchStart", "touchEnd"] * 2):
            points = [{"x": x, "y": y}] if kind == "touchStart" else []
            event = {"type": kind, "touchPoints": points, "timestamp": start + 0.06 * step}
            session.send("Input.dispatchTouchEvent", event)
    settle(page)
    expect(page.locator("#grid a")).to_have_count(6)
    assert page.locator("#grid [aria-current]").count() == 0


@pytest.mark.parametrize("menu", ["transcript", "browser"])
def test_captions_and_transcript_have_one_language_which_is_kept(visit, menu):
    page = visit()
    if menu == "transcript":
        page.get_by_label("Language").select_option(label="Italian")
    else:
        page.evaluate(f"""const [english, italian] = {VIDEO}.textTracks;
            english.mode = "disabled"; italian.mode = "showing";""")
    showing = f"[...{VIDEO}.textTracks].filter(t => t.mode == 'showing').map(t => t.language)"
    for _ in range(2):
        expect(page.locator(".lines:visible")).to_have_attribute("lang", "it")
        assert page.evaluate(showing) == ["it"]
        page.reload()


def test_subtitles_that_are_turned_off_stay_off(visit):
    page = visit(screen=DESKTOP)
    page.select_option("#captions", label="No subtitles")
    page.reload()
    assert page.evaluate(f"[...{VIDEO}.textTracks].map(t => t.mode)") == ["disabled"] * 2


def test_a_tap_on_the_poster_plays(visit):
    page = visit()
    tap(page, "video", 0.2)
    page.wait_for_function(f"{TIME} > 0.1")
