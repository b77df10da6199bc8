"""The collection page in Chromium: its cards, sorting, filters and themes."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from sitegen.summary import Source
from tests.browser.archives import (
    ARCHIVE,
    BY_TITLE,
    REELS,
    answered,
    links,
    publish,
    search,
    titles,
    video,
)
from tests.browser.pages import DESKTOP, PHONE
from tests.browser.pages import publish as publish_video
from tests.exports.samples import AWKWARD, HARBOUR
from tests.summaries import write_thumbnails


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    publish(folder, ARCHIVE, name="Port Archive")
    for address, summary in ARCHIVE.items():
        publish_video(summary, folder / address)
    return folder


@pytest.fixture(scope="module")
def reels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reels")
    publish_video(REELS["reel-65"], folder / "reel-65")
    return publish(folder, REELS)


@pytest.fixture
def opened(page, archive):
    page.goto((archive / "index.html").as_uri())
    answered(page)
    return page


def options(page, name):
    answered(page)
    return page.get_by_label(name).locator("option").all_text_contents()


def test_cards_work_with_scripts_off(new_page, archive):
    page = new_page(java_script_enabled=False)
    page.goto((archive / "index.html").as_uri())
    assert titles(page) == BY_TITLE
    expect(page.locator(".facts").last).to_have_text("1962-03-04 1:02:04")
    assert links(page, ".card:last-child a") == [
        *("harbour/index.html", "harbour/index.html#t=1.0", "harbour/index.html#t=9.4")
    ]
    expect(page.get_by_role("search")).to_be_hidden()


@pytest.mark.parametrize(
    ("order", "places"),
    [
        ("oldest", [0, 2, 3, 1]),
        ("newest", [3, 2, 0, 1]),
        ("shortest", [1, 0, 2, 3]),
        ("longest", [3, 2, 0, 1]),
    ],
)
def test_sorting(opened, order, places):
    opened.get_by_label("Sort by").select_option(order)
    expect(opened.locator("#cards .title")).to_have_text([BY_TITLE[place] for place in places])


def test_the_script_makes_the_same_cards_as_the_template(opened):
    read = """() => [...document.querySelectorAll('#cards *')].map(e =>
        [e.className, e.href?.replace(/\\.0$/, ''), e.src, e.alt, e.textContent.trim()])"""
    before = opened.evaluate(read)
    search(opened, "ship")
    search(opened, "")
    assert opened.evaluate(read) == before


@pytest.mark.parametrize(
    ("dates", "setting"),
    [
        (["1950s", "19620304", "Nov 1962", "09/02/1998", "14/03/1998", "01/04/1998", ""], None),
        (["02/09/1998", "04/01/1998"], "month-first"),
    ],
)
def test_dates_sort_however_they_are_written(page, tmp_path, dates, setting):
    videos = {f"v{n}": video(f"Reel {9 - n}", date=date) for n, date in enumerate(dates)}
    page.goto(publish(tmp_path, videos, date_order=setting) + "?sort=oldest")
    expect(page.locator("#cards .date")).to_have_text(dates)


def test_filters_count_what_the_others_and_the_search_leave(opened):
    assert options(opened, "Decade") == ["Decade", "1950s (1)", "1960s (2)", "Undated (1)"]
    assert options(opened, "Subject") == ["Subject", f"{AWKWARD} (1)", "Night (1)", "Ports (2)"]
    opened.get_by_label("Subject").select_option("Ports")
    assert options(opened, "Decade") == ["Decade", "1950s (1)", "1960s (1)"]
    assert options(opened, "Subject") == ["All", f"{AWKWARD} (1)", "Night (1)", "Ports (2)"]
    opened.get_by_label("Decade").select_option("1960")
    search(opened, "ship")
    assert opened.url.endswith("?q=ship&decade=1960&subject=Ports")
    opened.reload()
    assert options(opened, "Creator") == ["Creator", "Rossi, Ada (1)"]
    assert titles(opened) == ["Ships"]
    opened.go_back()
    expect(opened.locator("#cards .title")).to_have_text(["Città di notte", "Ships"])
    expect(opened.get_by_label("Decade")).to_have_value("")
    expect(opened.get_by_role("searchbox")).to_have_value("")


def test_an_address_may_ask_for_what_is_not_there(opened):
    opened.goto(opened.url + "?subject=Gone&decade=constructor&sort=toString&in=said")
    expect(opened.get_by_role("status")).to_have_text("Nothing found with these filters.")
    assert options(opened, "Subject") == ["All", "Gone (0)"]


@pytest.mark.parametrize(
    ("address", "link", "found"),
    [
        ("ships", "ports", ["Città di notte", "Ships"]),
        ("ships", "Rossi, Ada", ["Ships"]),
        ("100% #1", AWKWARD, [AWKWARD]),
    ],
)
def test_a_videos_subjects_and_creators_lead_to_their_videos(page, archive, address, link, found):
    page.goto((archive / address / "index.html").as_uri())
    page.locator("#about").get_by_role("link", name=link).click()
    expect(page.locator("#cards .title")).to_have_text(found)


def test_a_results_subjects_and_web_addresses_are_links(opened):
    search(opened, "logbook")
    assert links(opened, ".quotation a") == [
        "https://example.org/log_(1)",
        "https://www.example.org",
    ]
    opened.get_by_role("link", name="Ports").click()
    expect(opened.locator("#cards .title")).to_have_text(["Città di notte", "Ships"])


def test_a_phones_list_is_short(new_page, tmp_path):
    page = new_page(**PHONE)
    page.goto(publish(tmp_path, dict(list(REELS.items())[:29])))
    assert page.evaluate("document.documentElement.scrollHeight") < 4 * 740
    expect(page.locator(".poster").nth(5)).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(("others", "shape"), [(0, 4 / 3), (2, 16 / 9)])
def test_no_picture_is_cropped(new_page, tmp_path, others, shape):
    film = replace(video("A"), source=Source("a", 10, 640, 480, 25), thumbnail_size=(320, 240))
    write_thumbnails(film, tmp_path / "a")
    page = new_page(**DESKTOP)
    page.goto(publish(tmp_path, {"a": film} | {f"b{n}": video("B") for n in range(others)}))
    fits = page.locator(".card img").evaluate_all(
        "all => all.map(e => getComputedStyle(e).objectFit)"
    )
    assert set(fits) == {"contain"}
    box = page.locator(".poster").first.bounding_box()
    assert box["width"] / box["height"] == pytest.approx(shape, abs=0.01)


def test_the_list_reaches_every_video_with_scripts_off(new_page, reels):
    page = new_page(java_script_enabled=False)
    page.goto(reels)
    page.get_by_role("link", name="List of all 65 videos").press("Enter")
    expect(page.locator("tbody a")).to_have_count(65)
    page.get_by_role("link", name="Reel 65").click()
    expect(page).to_have_title("Reel 65")


def assert_fits_fingers_and_screen(page):
    small = page.locator("a:not(.quotation a), button, input, select").evaluate_all(
        """all => all.filter(e => e.checkVisibility()).filter(e => {
            const box = e.getBoundingClientRect();
            return Math.min(box.width, box.height) < 44;
        }).map(e => e.outerHTML)"""
    )
    assert small == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(("scheme", "width"), [("light", 320), ("dark", 320), ("dark", 1280)])
def test_for_everyone(new_page, archive, axe, scheme, width):
    page = new_page(color_scheme=scheme, viewport={"width": width, "height": 1600})
    page.goto((archive / "index.html").as_uri())
    for query in ("", "ship", "lodz", "logbook", "zebra"):
        search(page, query)
        assert axe(page) == []
        assert_fits_fingers_and_screen(page)


def test_the_list_is_for_everyone(new_page, reels, axe):
    page = new_page(viewport={"width": 320, "height": 640})
    page.goto(reels.replace("index.html", "_list/index.html"))
    assert axe(page) == []
    assert_fits_fingers_and_screen(page)


def test_no_videos(page, tmp_path, axe):
    page.goto(publish(tmp_path, {}, base_url="https://example.org"))
    expect(page.get_by_role("status")).to_have_text("No videos have been published yet.")
    expect(page.get_by_role("search")).to_have_count(0)
    assert axe(page) == []


def test_one_video_in_italian(page, tmp_path):
    page.goto(publish(tmp_path, {"a": replace(HARBOUR, poster=None)}, language="it"))
    expect(page.get_by_label("Ordina per")).to_be_hidden()
    search(page, "sveglia")
    expect(page.get_by_role("status")).to_have_text("1 video trovato · 1 momento")


def test_a_theme_changes_the_cards_that_the_script_makes_too(page, tmp_path):
    (tmp_path / "card.html").write_text(
        '<li class="ours"><b class="title">{{ video.title if video }}</b></li>'
    )
    page.goto(publish(tmp_path / "site", ARCHIVE, theme=tmp_path))
    expect(page.locator(".ours")).to_have_text(BY_TITLE)
    page.get_by_label("Sort by").select_option("longest")
    expect(page.locator(".ours").first).to_have_text("The harbour")


def test_a_themes_page_needs_no_filters_and_its_plain_scripts_are_set_aside(page, tmp_path):
    (tmp_path / "collection").mkdir()
    (tmp_path / "collection/browse.js").write_text("show(0, atOnce());")
    (tmp_path / "collection.html").write_text(
        """{% extends "base.html" %}{% block body %}
        <p id="status"></p>
        <form id="finder"><input type="search" name="q"><select name="sort"><option></select></form>
        <ul id="cards">{% for video in cards %}{% include "card.html" %}{% endfor %}</ul>
        <button id="more" hidden></button>
        <template id="card">{% with video = none %}{% include "card.html" %}{% endwith %}</template>
        <script id="settings" type="application/json">
        {{ dict(search, total=total, words=words)|tojson }}</script>{% endblock %}"""
    )
    page.goto(publish(tmp_path / "site", ARCHIVE, theme=tmp_path) + "?q=harbour&subject=Night")
    expect(page.locator(".moment")).to_contain_text("The old harbour")
    page.get_by_role("button", name="Show all videos").click()
    expect(page.locator("#cards .title")).to_have_text(BY_TITLE)
