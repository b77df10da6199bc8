"""Chapters, junk, withheld passages and "Play summary"."""

import shutil

import pytest
from playwright.sync_api import expect

from sitegen.summary import Chapter, Passage, Reason, RemovedFrame
from tests.browser.pages import AWKWARD, DESKTOP, PHONE, STOPPED, VIDEO, publish, tape_summary
from tests.summaries import made_up_summary

PLAYED = f"""Array.from({{ length: {VIDEO}.played.length }},
    (_, i) => [{VIDEO}.played.start(i), {VIDEO}.played.end(i)])"""
HEADED = """[...document.querySelectorAll("#grid h3")].map(heading =>
    [heading.firstChild.textContent, heading.nextElementSibling.querySelector("time").textContent])
"""
CHAPTERS = (Chapter(0, 4, AWKWARD), Chapter(4, 6), Chapter(6, 100, "The launch"), Chapter(100, 180))


def junk(start, end, reason):
    return RemovedFrame(start + 0.5, start, end, reason, f"thumbs/{start + 0.5:.3f}.webp")


# Its pictures are at 15, 45, 75, 105, 135 and 165 s, and each stands for 30 s.
GAPPY = made_up_summary(
    6,
    seconds_each=30,
    default_level=0,
    removed=(
        junk(0, 12, Reason.BARS),
        junk(50, 60, Reason.SNOW),
        junk(80, 81, Reason.BLACK),
        junk(170, 180, Reason.BLANK),
    ),
    withheld=(Passage(110, 114),),
)


@pytest.fixture(scope="module")
def gappy(tape, tmp_path_factory):
    folder = tmp_path_factory.mktemp("gappy")
    shutil.copy(tape / "video.mp4", folder)
    return publish(GAPPY, folder)


def play_from(browser, address, start, until):
    """Play from `start` until the playhead is past `until`, and give the stretches played."""
    browser.open(f"{address}#t={start},179")
    browser.click("#play")
    browser.wait_for(f"{VIDEO}.currentTime > {until}")
    return browser.js(PLAYED)


def test_a_pictures_part_and_the_length_leave_out_junk(new_page, gappy):
    for scripts in (True, False):
        page = new_page(java_script_enabled=scripts)
        page.goto(gappy)
        parts = page.locator("#grid a").evaluate_all("links => links.map(link => link.hash)")
        assert [parts[0], parts[1], parts[-1]] == ["#t=12.01,30", "#t=30.01,50", "#t=150.01,170"]
        expect(page.locator(".byline")).to_have_text("2:23")
        expect(page.locator("#about")).to_contain_text("Withheld1:50–1:54")


@pytest.mark.parametrize(("start", "end"), [(50, 60), (110, 114)], ids=["junk", "withheld"])
def test_playing_on_skips_long_junk_and_what_is_withheld(browser, gappy, start, end):
    played = play_from(browser, gappy, start - 0.5, until=end + 0.2)
    assert not any(first < (start + end) / 2 < last for first, last in played)


def test_playing_on_keeps_a_short_pause(gappy, chromium_driver):
    [(first, last)] = play_from(chromium_driver, gappy, 79.5, until=81.2)
    assert first < 80 < 81 < last


def test_play_starts_after_the_bars_and_ends_before_the_blank(page, gappy):
    page.goto(gappy)
    page.click("#play")
    page.wait_for_function(f"{VIDEO}.played.length")
    assert page.evaluate(PLAYED)[-1][0] == pytest.approx(12, abs=0.1)
    page.evaluate("location.hash = 't=169.5'")
    expect(page.locator("#skipped")).to_have_text("Blank screen: skipped 2:50–3:00")
    assert page.evaluate(f"{VIDEO}.paused && Math.round({VIDEO}.currentTime)") == 170
    expect(page.locator("#play-on")).to_be_hidden()


def test_junk_plays_when_asked_for_but_a_withheld_passage_does_not(chromium_driver, gappy):
    [(first, last)] = play_from(chromium_driver, gappy, 52, until=52.5)
    assert 51.9 < first < last < 60
    played = play_from(chromium_driver, gappy + "?", 111, until=114.1)
    assert not any(first < 113 < last for first, last in played)


def test_the_timeline_marks_and_names_the_gaps(page, gappy):
    page.goto(gappy)
    timeline = page.locator("#timeline").bounding_box()
    scale = timeline["width"] / 180
    withheld = page.locator("#timeline .withheld").bounding_box()
    assert withheld["x"] + withheld["width"] / 2 - timeline["x"] == pytest.approx(
        112 * scale, abs=1
    )
    for time, text, pictures in ((55.5, "0:55 · Snow", 1), (112.5, "1:52 · Withheld", 0)):
        page.mouse.move(timeline["x"] + time * scale, timeline["y"] + 20)
        expect(page.locator(".preview")).to_have_text(text)
        expect(page.locator(".preview img:visible")).to_have_count(pictures)


@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_chapters_head_the_grid_while_there_is_room(new_page, tmp_path, axe, screen):
    page = new_page(**screen)
    page.goto(publish(tape_summary(chapters=CHAPTERS), tmp_path) + "#level=0")
    expected = [[AWKWARD, "0:01"], ["Chapter 2", "0:05"], ["The launch", "0:07"]]
    expect(page.locator("#grid a")).to_have_count(90)  # Far rows are filled a little later.
    assert page.evaluate(HEADED) == [*expected, ["Chapter 4", "1:41"]]
    above_its_picture = """heading => {
        const [own, tile] = [heading, heading.nextSibling].map(n => n.getBoundingClientRect());
        return own.left == tile.left && Math.abs(own.bottom - tile.top) < 1;
    }"""
    assert page.locator("#grid h3").evaluate_all(f"all => all.every({above_its_picture})")
    assert page.get_attribute("#timeline .chapter-starts", "d").count("M") == 4
    page.evaluate("location.hash = 'level=80'")
    assert axe(page) == []
    page.evaluate("location.hash = 'level=87'")
    expect(page.locator("#grid h3")).to_have_count(0)


def test_printed_chapters_begin_on_the_first_page(page, tmp_path):
    chapters = tuple(Chapter(start, start + 4) for start in range(0, 28, 4))
    page.goto(publish(made_up_summary(14, default_level=0, chapters=chapters), tmp_path))
    assert page.pdf(page_ranges="1").count(b"/Subtype /Image") >= 8


def test_with_scripts_off_the_same_chapters_head_the_same_pictures(new_page, tmp_path):
    address = publish(tape_summary(chapters=CHAPTERS), tmp_path, thumbnails=False)
    found = []
    for scripts in (True, False):
        page = new_page(java_script_enabled=scripts)
        page.goto(address)
        found.append(page.evaluate(HEADED))
    assert found[0] == found[1] != []


# Gives what the summary asks for, by sending the video to the end of each excerpt at once.
EXCERPTS = f"""async () => {{
    const excerpts = [], button = document.querySelector("#play-summary");
    const video = {VIDEO};
    let time = 0;
    Object.defineProperties(video, {{
        currentTime: {{ get: () => time, set(to) {{ time = to; }} }},
        duration: {{ value: 1e6 }}, readyState: {{ value: 4 }}, paused: {{ value: false }},
        play: {{ value: async () => {{}} }},
    }});
    button.click();
    while (button.textContent == "Stop summary") {{
        const start = time;
        const isPlaying = () => time >= start && button.textContent == "Stop summary";
        for (let step = 1; isPlaying(); step++) {{
            const now = time = start + step / 50;
            video.dispatchEvent(new Event("timeupdate"));
            if (time != now || !isPlaying()) {{ excerpts.push([start, now]); break; }}
        }}
    }}
    return excerpts;
}}"""


@pytest.mark.parametrize(
    ("count", "each", "seconds"),
    [(23, 1.3, 6), (15, 2, 6), (1, 60, 12), (40, 5, 40), (300, 12, 120)],
    ids=["fast cuts", "advert", "one shot", "short film", "an hour"],
)
def test_the_summary_lasts_a_fifth_and_at_most_two_minutes(page, tmp_path, count, each, seconds):
    summary = made_up_summary(count, seconds_each=each, default_level=0)
    page.goto(publish(summary, tmp_path, thumbnails=False))
    excerpts = page.evaluate(EXCERPTS)
    assert 0.8 * seconds < sum(end - start for start, end in excerpts) <= seconds
    assert excerpts == sorted(excerpts)
    assert all(start // each == end // each for start, end in excerpts), "one holds a cut"


def test_the_summary_plays_around_each_picture_shown_and_then_stops(page, tape):
    page.goto((tape / "index.html").as_uri() + "#level=87")
    page.select_option("#speed", "2")
    page.click("#play-summary")
    page.wait_for_function(STOPPED)
    expect(page.locator("#play-summary")).to_have_text("Play summary")
    shots = [span.index for span in tape_summary().spans(87)]
    assert [round(start) // 2 for start, end in page.evaluate(PLAYED) if end > 0.5] == shots
