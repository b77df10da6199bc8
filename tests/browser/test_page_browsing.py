"""The slider, the groups, and the page on every screen and for every visitor."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from sitegen.summary import Chapter
from tests.browser.pages import (
    AWKWARD,
    DESKTOP,
    PHONE,
    PHONE_ON_ITS_SIDE,
    SHOTS,
    UNCOVERED,
    film_summary,
    publish,
)
from tests.summaries import made_up_summary

SUMMARY = film_summary()
LONG = made_up_summary(2000, default_level=1700)
SCREENS = {"phone": PHONE, "phone on its side": PHONE_ON_ITS_SIDE, "desktop": DESKTOP}
each_screen = pytest.mark.parametrize("screen", SCREENS.values(), ids=SCREENS)

TILES = """[...document.querySelectorAll('#grid a')].map(link =>
    [link.getAttribute('href'), link.querySelector('img').getAttribute('src')])"""


@pytest.fixture(scope="module")
def long_page(tmp_path_factory):
    return publish(LONG, tmp_path_factory.mktemp("long"), thumbnails=False)


def tiles_of(summary, level):
    def number(seconds):
        return f"{seconds:.3f}".rstrip("0").rstrip(".")

    return [
        [
            f"video.mp4#t={number(span.start and span.start + 0.01)},{number(span.end)}",
            summary.keyframes[span.index].image,
        ]
        for span in summary.spans(level)
    ]


def slide(page, share):
    page.locator("#level").fill(str(round(share * int(page.get_attribute("#level", "max")))))
    return int(page.inner_text("#shown").split()[0].replace(",", ""))


def test_the_slider_reaches_every_level_and_returns_to_the_default(browser, film_at):
    browser.open(film_at("http"))
    assert browser.js("document.querySelector('input[type=range]').id") == "level"
    browser.press("#level", "End")
    for level in range(SHOTS):
        assert browser.js(TILES) == tiles_of(SUMMARY, level)
        shown = browser.js("document.querySelector('#shown').textContent")
        assert shown == f"{SHOTS - level} of {SHOTS} pictures"
        assert browser.js("location.hash") == f"#level={level}"
        browser.press("#level", "ArrowLeft")
    browser.click("#default-level")
    assert browser.js(TILES) == tiles_of(SUMMARY, SUMMARY.default_level)


@pytest.mark.parametrize("browser", ["webkit"], indirect=True)
def test_holding_a_key_stays_within_what_history_allows(browser, tape, serve):
    """Safari throws an error at the hundredth change."""
    browser.open(serve(tape) + "#level=0")
    browser.js("(window.errors = [], addEventListener('error', e => errors.push(e.message)))")
    browser.press("#level", "ArrowLeft", times=70)
    browser.press("#level", "ArrowRight", times=60)
    browser.wait_for("location.hash == '#level=10'")
    assert browser.js("errors") == []


def test_every_level_has_a_position_of_its_own_on_the_slider(page, tmp_path):
    page.goto(publish(made_up_summary(40), tmp_path, thumbnails=False))
    counts = page.locator("#level").evaluate("""slider => Array.from({ length: +slider.max + 1 },
        (_, step) => {
            slider.value = step;
            slider.dispatchEvent(new Event("input"));
            return parseInt(slider.ariaValueText);
        })""")
    assert counts == sorted(counts)
    assert set(counts) == set(range(1, 41))


def test_a_long_video_has_useful_travel_and_all_its_pictures_in_the_page(page, long_page):
    page.goto(long_page)
    assert 5 < slide(page, 0.25) < 30
    assert 50 < slide(page, 0.5) < 200
    count = slide(page, 0.7)
    expect(page.locator("#grid a")).to_have_count(count)
    assert page.evaluate(TILES) == tiles_of(LONG, 2000 - count)


def test_the_keyboard_and_the_scroll_bar_reach_all_of_a_very_long_level(page, long_page):
    page.goto(long_page + "#level=0")
    page.locator("#grid a").first.focus()
    for _ in range(40):
        page.keyboard.press("ArrowRight")
    expect(page.locator(":focus")).to_have_attribute("href", "video.mp4#t=80.01,82")
    page.locator("#grid").evaluate("grid => grid.scrollIntoView(false)")
    expect(page.locator("#grid a").last).to_have_attribute("href", "video.mp4#t=3998.01,4000")


@each_screen
def test_the_place_in_view_and_the_player_stay_in_view(new_page, long_page, screen):
    page = new_page(**screen)
    page.goto(long_page + "#t=2501,2502")
    for share in (1, 0.3, 0.05, 0.6, 0.97):
        slide(page, share)
        playing = page.locator("#grid [aria-current]")
        assert playing.evaluate(UNCOVERED)
        expect(page.locator("#player")).to_be_in_viewport(ratio=1)
    assert page.locator("#player").evaluate(
        "player => player.offsetWidth * player.offsetHeight / innerWidth / innerHeight < 0.4"
    )


def test_a_place_that_was_only_scrolled_to_does_not_drift(new_page, long_page):
    page = new_page(**DESKTOP)
    page.goto(long_page + "#level=0")
    page.evaluate("scrollTo(0, document.body.scrollHeight / 2)")
    link_at_the_top = "document.elementFromPoint(840, 150).closest('.tile')?.firstChild.hash"
    page.wait_for_function(link_at_the_top)
    before = page.evaluate(link_at_the_top)
    for share in (0.9, 0.5, 0.2, 0, 0.7, 1):
        slide(page, share)
    assert page.evaluate(link_at_the_top) == before


def test_scrolling_in_the_middle_of_a_drag_is_not_undone(page, long_page):
    page.goto(long_page)
    step = "to => { level.value = to * level.max; level.dispatchEvent(new Event('input')); }"
    page.evaluate(step, 1)
    page.evaluate("scrollTo(0, document.body.scrollHeight / 2)")
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    page.evaluate(step, 0.9)
    assert page.evaluate("scrollY / document.body.scrollHeight") == pytest.approx(0.5, abs=0.05)


def test_a_long_level_is_a_screenful_of_tiles_where_all_of_them_would_put_it(page, tmp_path):
    """What keeps a step of the slider quick, with chapters that share a row and that do not."""
    starts = [0, 2, 4, 300, 302, 306, 590, 1200]
    chapters = tuple(Chapter(*ends) for ends in pairwise(starts))
    summary = made_up_summary(600, default_level=0, chapters=chapters)
    page.goto(publish(summary, tmp_path, thumbnails=False) + "#t=301,302")
    places = """cells => cells.map(cell => [cell.textContent, cell.offsetLeft, cell.offsetTop])"""
    few = page.locator("#grid .tile, #grid h3").evaluate_all(places)
    assert 10 < len(few) < 100
    page.evaluate("dispatchEvent(new Event('beforeprint'))")  # It fills every row.
    every = page.locator("#grid .tile, #grid h3").evaluate_all(places)
    assert len(every) == 600 + len(chapters)
    found = {text: (left, pytest.approx(top, abs=1)) for text, left, top in every}
    assert all(found[text] == (left, top) for text, left, top in few)


def test_turning_the_phone_keeps_the_place(new_page, long_page):
    page = new_page(**PHONE)
    page.goto(long_page + "#t=2501,2502")
    page.evaluate("new Promise(requestAnimationFrame)")
    page.set_viewport_size(PHONE_ON_ITS_SIDE["viewport"])
    page.evaluate("new Promise(requestAnimationFrame)")
    page.wait_for_function(f"({UNCOVERED})(document.querySelector('#grid [aria-current]'))")


@each_screen
def test_fit_to_screen_shows_as_many_pictures_as_need_no_scrolling(new_page, long_page, screen):
    page = new_page(**screen)
    page.goto(long_page)
    all_in_view = f"links => links.every({UNCOVERED})"
    page.click("#fit")
    count = int(page.inner_text("#shown").split()[0])
    expect(page.locator("#grid a")).to_have_count(count)
    assert page.locator("#grid a").evaluate_all(all_in_view)
    page.press("#level", "ArrowRight")
    assert not page.locator("#grid a").evaluate_all(all_in_view)


def test_a_group_opens_in_place_to_finer_pictures_and_closes(page, film_at):
    page.goto(film_at("file") + f"#level={SHOTS - 1}")
    page.get_by_role("button", name="Open this group of 12 pictures").click()
    assert page.evaluate(TILES) == tiles_of(SUMMARY, SHOTS - 6)
    counts = [f"{span.count - 1} more" for span in SUMMARY.spans(SHOTS - 6) if span.count > 1]
    expect(page.locator("#grid .open")).to_have_text(counts)
    while page.locator("#grid .open").count():
        page.locator("#grid .open").first.click()
    assert page.evaluate(TILES) == tiles_of(SUMMARY, 0)
    page.get_by_role("button", name="Close this group").first.click()
    assert page.evaluate(TILES) == tiles_of(SUMMARY, SHOTS - 1)
    expect(page.locator("#grid .open")).to_be_focused()


def test_with_scripts_off_the_default_level_is_plain_links(new_page, film_at):
    page = new_page(java_script_enabled=False)
    page.goto(film_at("file"))
    assert page.evaluate(TILES) == tiles_of(SUMMARY, SUMMARY.default_level)
    expect(page.locator("#grid img:visible")).to_have_count(SHOTS - SUMMARY.default_level)
    expect(page.locator("button:visible, input:visible")).to_have_count(0)


def test_printing_gives_every_picture_shown_with_its_time_and_no_controls(page, long_page):
    page.goto(long_page + "#level=1900")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    expect(page.locator("img:visible")).to_have_count(100)
    expect(page.locator("time:visible")).to_have_count(100)
    expect(page.locator("button:visible, input:visible, video:visible")).to_have_count(0)


def test_a_first_view_loads_only_the_pictures_in_view_and_shifts_nothing(new_page, serve, tmp_path):
    publish(made_up_summary(60), tmp_path)
    page = new_page(**PHONE)
    loaded = []
    page.on("request", lambda request: loaded.append(request.url.rpartition(".")[2]))
    page.goto(serve(tmp_path), wait_until="networkidle")
    page.wait_for_function("[...document.querySelectorAll('.near img')].every(i => i.naturalWidth)")
    on_screen = "tiles => tiles.filter(t => t.getBoundingClientRect().top < innerHeight).length"
    poster = 1
    assert 6 <= loaded.count("webp") <= page.locator("#grid .tile").evaluate_all(on_screen) + poster
    assert "mp4" not in loaded
    shifts = """() => {
        const observer = new PerformanceObserver(() => {});
        observer.observe({ type: "layout-shift", buffered: true });
        return observer.takeRecords().length;
    }"""
    assert page.evaluate(shifts) == 0
    page.locator("#grid a").nth(39).scroll_into_view_if_needed()
    page.wait_for_function("document.querySelectorAll('#grid img')[39].naturalWidth")


@pytest.mark.parametrize(("scheme", "screen"), [("light", DESKTOP), ("dark", PHONE)])
def test_axe_finds_nothing(new_page, film_at, axe, scheme, screen):
    page = new_page(color_scheme=scheme, **screen)
    page.goto(film_at("file"))
    assert axe(page) == []
    page.locator("#grid .open").first.click()
    page.locator("#grid a").first.click()
    page.get_by_role("searchbox").fill("caf")
    page.get_by_text("How this was made").click()
    page.evaluate("scrollTo(0, 0)")
    assert axe(page) == []


@pytest.mark.parametrize(
    "changes",
    [{}, {"thumbnail_size": (270, 480)}, vars(made_up_summary(1))],
    ids=["wide", "portrait", "one picture"],
)
def test_at_320_px_targets_are_44_px_and_nothing_scrolls_sideways(new_page, tmp_path, changes):
    page = new_page(viewport={"width": 320, "height": 568})
    page.goto(publish(film_summary(**changes), tmp_path, language="it", name="Archivio " * 6))
    page.click("#made summary")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    controls = page.locator(":is(a, button, input, select, summary, [role=slider]):visible")
    small = "all => all.filter(c => Math.min(c.offsetWidth, c.offsetHeight) < 44)"
    assert controls.evaluate_all(small + ".map(c => c.outerHTML)") == []


def test_under_a_strict_policy_nothing_is_refused_and_text_stays_text(page, film_at):
    problems = []
    page.on("console", lambda message: problems.append((message.text, message.location["url"])))
    page.goto(film_at("http") + "#t=1,2&level=0")
    expect(page.locator("h1")).to_have_text(AWKWARD)
    expect(page.locator("#grid .caption").nth(1)).to_have_text(AWKWARD)
    expect(page.locator("#injected")).to_have_count(0)
    page.hover("#timeline")
    assert page.evaluate("document.getAnimations().length") == 0
    assert [text for text, address in problems if not address.endswith("favicon.ico")] == []
