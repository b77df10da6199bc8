"""The editor in a browser, on the example site's tape."""

import re
import shutil
from pathlib import Path

import av
import pytest
from playwright.sync_api import expect

from sitegen import read_summary
from sitegen.cli import main
from sitegen.curation.corrections import read_corrections
from sitegen.summary import Cue, Passage, ScreenText
from tests.browser.pages import DESKTOP, PHONE
from tests.building.helpers import work_in_process
from tests.editor.running import as_if_recognised, command, serving

FILM = Path(__file__).parents[2] / "example_site" / "sample-tape" / "video.mp4"


@pytest.fixture(scope="module")
def tapes(tmp_path_factory):
    """The tape's first 35 s, since publishing a withheld passage encodes all of a tape."""
    folder = tmp_path_factory.mktemp("tapes")
    with av.open(FILM) as whole, av.open(folder / "sample.mp4", "w") as start:
        copies = {stream: start.add_stream_from_template(stream) for stream in whole.streams}
        for packet in whole.demux():
            if packet.dts is not None and packet.dts * packet.time_base < 35:
                packet.stream = copies[packet.stream]
                start.mux(packet)
    return folder


@pytest.fixture
def project(tmp_path, tapes, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(tapes, "tapes")
    work_in_process(monkeypatch)
    assert main(["init", "tapes"]) == 0
    return tmp_path / "sitegen.toml"


def open_film(page, address, title="sample"):
    page.goto(address)
    page.get_by_role("link", name=title).click()
    expect(page.locator("#grid .tile").first).to_be_visible(timeout=120_000)


def saved(page, words):
    expect(page.locator("#told")).to_contain_text(words)


def rows():
    return {row.action: row for row in read_corrections(Path("corrections.csv")).rows}


def picture_times(page):
    sources = page.locator("#grid .tile img").evaluate_all("all => all.map(each => each.src)")
    return [float(re.search(r"([\d.]+)\.webp", source)[1]) for source in sources]


def publish(page):
    page.get_by_role("button", name="Publish now").click()
    expect(page.locator("h1")).to_have_text("Published", timeout=120_000)


def test_from_init_to_a_published_site_through_a_reload_and_a_killed_server(project, new_page, axe):
    page = new_page(**DESKTOP)
    tool = page.locator("#grid").get_by_role
    with command(project.parent) as (server, address):
        open_film(page, address)
        hidden, poster, *others = picture_times(page)
        tool("button", name="Hide").first.dblclick()
        saved(page, "can still be played")
        tool("button", name="Poster").first.click()
        saved(page, "the poster")
        tool("button", name="Caption").first.click()
        page.keyboard.type("=A <b>boat</b>\n")
        expect(page.locator("#grid .caption").first).to_have_text("=A <b>boat</b>")
        page.get_by_role("button", name="Reviewed").click()
        saved(page, "reviewed")
        page.reload()
        expect(page.locator("#hidden .tile")).to_have_count(1)
        assert picture_times(page) == [poster, *others]
        tool("button", name="Hide").last.click()
        expect(page.locator("#hidden .tile")).to_have_count(2)
        assert axe(page) == []

        server.kill()
        server.wait()
        page.get_by_role("textbox", name="Title").fill("The harbour")
        page.keyboard.press("Enter")
        expect(page.locator("#refused")).to_contain_text("That was not saved")
        expect(page.get_by_role("textbox", name="Title")).to_have_value("The harbour")

    page = new_page(**DESKTOP)
    with command(project.parent) as (server, address):
        open_film(page, address)
        expect(page.locator("#reviewed")).to_have_attribute("aria-pressed", "true")
        page.locator("#undo").click()
        expect(page.locator("#hidden .tile")).to_have_count(1)
        page.fill("#start", "0:20")
        page.fill("#end", "22.5")
        page.get_by_role("button", name="Withhold").click()
        saved(page, "withhold 0:20–0:22")
        shown = picture_times(page)
        page.get_by_role("textbox", name="Title").fill("The harbour")
        page.get_by_role("button", name="Publish…").click()
        expect(page.locator(".outcomes")).to_contain_text("The harbour", timeout=120_000)
        assert not Path("site/index.html").exists()
        publish(page)
        summary = read_summary("site/the-harbour")
        assert [keyframe.time for keyframe in summary.keyframes] == shown and others[-1] in shown
        assert summary.poster_frame.caption == "=A <b>boat</b>"
        assert summary.withheld == (Passage(20, 22.5),)
        assert not list(Path("site").rglob(f"{hidden:.3f}.webp"))

        open_film(page, address, "The harbour")
        page.get_by_role("button", name="Show again").click()
        page.get_by_role("button", name="Publish…").click()
        page.get_by_label("Accept this").check()
        assert axe(page) == []
        publish(page)
        assert list(Path("site").rglob(f"{hidden:.3f}.webp"))
        page.goto(f"{address}site/the-harbour/")
        expect(page.locator("h1")).to_have_text("The harbour")
        page.goto(address)
        expect(page.locator(".chips")).to_have_text("Reviewed Published")
        page.get_by_label("Not reviewed").check()
        expect(page.locator("#videos > li")).to_be_hidden()
        assert axe(page) == []
        page.get_by_role("button", name="Close the editor").click()
        expect(page.locator("h1")).to_contain_text("closed")
        assert server.wait(30) == 0


def test_by_keyboard(project, new_page):
    page = new_page(**DESKTOP)
    with serving(project) as editor:
        open_film(page, editor.address)
        times, press = picture_times(page), page.keyboard.press
        page.locator("#grid .tile a").first.focus()
        for key, told in (("ArrowRight", ""), ("k", "keep"), ("p", "poster"), ("c", "")):
            press(key)
            saved(page, told)
        page.keyboard.type("hip\n")
        saved(page, "caption")
        press("ArrowRight")
        press("h")
        saved(page, "hide")
        expect(page.locator("#grid .tile a:focus")).to_have_count(1)
        acted_on = {action: row.time.seconds for action, row in rows().items()}
        assert acted_on == dict.fromkeys(["keep", "poster", "caption"], times[1]) | {
            "hide": times[2]
        }
        press("Control+z")
        saved(page, "Undone: hide")

        frame = page.evaluate("JSON.parse(data.textContent).frameLength")
        for key in "..i...,o":
            press(key)
        press("w")
        saved(page, "withhold")
        passage = rows()["withhold"]
        frames = passage.time.seconds / frame, passage.end.seconds / frame
        assert frames == pytest.approx((2, 5), abs=0.02), "both marked frames are in it"
        expect(page.locator(".withheld-flag")).to_be_visible()
        for key in "......a":
            press(key)
        saved(page, "keep")
        assert rows()["keep"].time.seconds // frame == 10
        expect(page.locator("#grid img").first).not_to_have_js_property("naturalWidth", 0)
        press("n")
        page.keyboard.type("Morning\n")
        name = page.locator("#chapters input[value=Morning]")
        name.fill("Dawn")
        press("Tab")
        expect(page.locator("#grid .chapter", has_text="Dawn")).to_be_visible()
        press("Enter")
        saved(page, "remove the chapter")


def test_a_tape_is_divided_by_touch(project, new_page, axe):
    page = new_page(**PHONE)
    with serving(project) as editor:
        open_film(page, editor.address)
        page.locator("#grid [data-tool=hide]").last.tap()
        saved(page, "hide")
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
        page.fill("#end", "10")
        page.get_by_role("button", name="Mark in").tap()

        box, touch = page.locator(".handle.end").bounding_box(), page.context.new_cdp_session(page)
        for kind, moved in (("touchStart", [0]), ("touchMove", [20]), ("touchEnd", [])):
            points = [{"x": box["x"] + 10 + by, "y": box["y"] + 10} for by in moved]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        expect(page.locator("#end")).to_have_value(re.compile(r"0:1[1-9]\."))

        page.get_by_role("button", name="Make a programme").tap()
        page.locator("dialog").get_by_label("Title").fill("Morning")
        assert axe(page) == []
        page.get_by_role("button", name="Make the programme").tap()
        expect(page.locator(".programmes li")).to_contain_text(["Morning", "In no programme yet"])
        page.fill("#start", "20")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Make a programme").tap()
        page.locator("dialog").get_by_label("Title").fill("Noon")
        page.get_by_label("Publish", exact=True).tap()
        page.get_by_role("button", name="Make the programme").tap()
        expect(page.locator(".programmes li")).to_contain_text(["Morning", "Noon"])
        assert axe(page) == []
        page.get_by_role("link", name="Noon").tap()
        expect(page.locator("#hidden .tile")).to_have_count(1, timeout=120_000)


def test_publish_does_not_go_on_past_a_change_that_was_refused(project, page):
    with serving(project) as editor:
        open_film(page, editor.address)
        page.get_by_role("textbox", name="Title").fill("Too long " * 3000)
        held = []
        page.route("**/edit", lambda route: held.append(route))
        page.get_by_role("button", name="Publish…").click()
        held[0].continue_()
        expect(page.locator("#refused")).to_contain_text("too long")
        page.unroute("**/edit")
        page.get_by_role("textbox", name="Title").fill("Short")
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("Short")


def test_in_each_browser(project, browser):
    with serving(project) as editor:
        browser.open(editor.address + editor.open("sample").path)
        browser.click("#grid [data-tool=hide]")
        browser.wait_for("document.querySelector('#hidden .tile')")
        assert list(rows()) == ["hide"]
        browser.click("#undo")
        browser.wait_for("!document.querySelector('#hidden .tile')")
        assert not rows()


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_correcting_speech_and_taking_a_title(project, new_page, axe, monkeypatch, device):
    long = "A second line, which is quite as long as any line that the recogniser will ever make."
    cues = Cue(10, 13, "The fairy leaves."), Cue(20, 26, long), Cue(30, 31, "Thank you.")
    as_if_recognised(monkeypatch, cues, [ScreenText(8, 12, "The Harbour", card=True)])
    page = new_page(**device)
    press = "tap" if device is PHONE else "click"
    with serving(project) as editor:
        open_film(page, editor.address)
        first, second, third = page.locator("#lines textarea").all()
        getattr(first, press)()
        first.fill("The <ferry> leaves.")
        page.keyboard.press("Enter")
        saved(page, "correct the line at 0:10")
        assert rows()["transcript"].text == "The <ferry> leaves."
        third.fill("")
        getattr(page.get_by_role("button", name="Play the line at 0:20"), press)()
        saved(page, "correct the line at 0:30")
        expect(second).to_have_attribute("aria-current", "true")
        page.keyboard.press("t")
        expect(second).to_be_focused()
        page.keyboard.type("hide")
        page.keyboard.press("Escape")
        expect(second).to_have_value(long)
        assert axe(page) == []
        getattr(page.get_by_role("button", name="Restore the line at 0:10"), press)()
        expect(first).to_have_value("The fairy leaves.")
        page.keyboard.press("Control+z")
        expect(first).to_have_value("The <ferry> leaves.")
        getattr(page.get_by_role("button", name="Take the title"), press)()
        expect(page.locator("h1")).to_have_text("The Harbour")
        expect(page.get_by_label("Title", exact=True).first).to_have_value("The Harbour")
        assert list(rows()) == ["transcript"]
