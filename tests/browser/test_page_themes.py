"""Themes that were copied from the first release's templates, style and scripts."""

import shutil
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from sitegen.summary import Chapter
from tests.browser.pages import DESKTOP, PHONE, STOPPED, UNCOVERED, publish, tape_summary

FIRST_RELEASE = Path(__file__).with_name("first_release_theme.zip")
COPIES = {
    "everything": ("",),
    "the templates": (".html",),
    "the style": (".css",),
    "the frame": ("video.html", "base.html", "layout.css"),
    "the parts": ("player.html", "pictures.html", "pictures.css", "player.css", "grid.js"),
}


@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
@pytest.mark.parametrize("endings", COPIES.values(), ids=COPIES)
def test_a_theme_of_the_first_release_works(new_page, tape, tmp_path, endings, screen):
    with zipfile.ZipFile(FIRST_RELEASE) as files:
        files.extractall(tmp_path / "theme", [n for n in files.namelist() if n.endswith(endings)])
    summary = tape_summary(chapters=(Chapter(0, 60), Chapter(60, 180)))
    address = publish(summary, tmp_path / "tape", False, theme=tmp_path / "theme")
    shutil.copy(tape / "video.mp4", tmp_path / "tape")
    page = new_page(**screen)
    page.goto(address + "#t=1.8,2&level=80")
    page.locator("#grid .open").first.click()
    expect(page.locator("#grid .close")).to_be_visible()
    page.press("#level", "End")
    page.evaluate("document.querySelector('video').playbackRate = 4")
    page.locator("#grid a").nth(1).click()
    page.wait_for_function(STOPPED)
    assert page.evaluate("document.querySelector('video').currentTime") == pytest.approx(4, abs=0.1)
    page.click("#fit")
    assert page.locator("#grid a").evaluate_all(f"links => links.every({UNCOVERED})")
    for control in ("#timeline", "#play-on", "#level"):
        expect(page.locator(control)).to_be_in_viewport()


def test_a_themes_own_script_runs_last(page, tmp_path):
    (tmp_path / "theme").mkdir()
    (tmp_path / "theme/theme.js").write_text(
        'addEventListener("DOMContentLoaded", () => (document.title = find("#shown").textContent));'
    )
    page.goto(publish(tape_summary(), tmp_path / "tape", False, theme=tmp_path / "theme"))
    expect(page).to_have_title("60 of 90 pictures")
