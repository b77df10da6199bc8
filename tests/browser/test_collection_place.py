"""The collection keeps the visitor's place, and always offers a way on. All by touch."""

import pytest
from playwright.sync_api import expect

from tests.browser.archives import REELS, publish, titles
from tests.browser.pages import PHONE
from tests.browser.pages import publish as publish_video

# The link that is at a point of the screen, and how far down the screen it begins.
LINK_AT = """([x, y]) => {
    const link = document.elementFromPoint(x, y)?.closest("li")?.querySelector("a");
    return `${link?.getAttribute("href")} ${Math.round(link?.getBoundingClientRect().top)}`;
}"""
POINT = [60, 250]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reels")
    publish(folder, REELS)
    return folder


@pytest.fixture
def phone(new_page):
    return new_page(**PHONE)


def scroll_to_item(page, place):
    """Bring an item under POINT, and give its link."""
    item = page.locator("#cards > li").nth(place)
    item.evaluate("item => item.scrollIntoView()")
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    item.evaluate(f"item => scrollBy(0, item.getBoundingClientRect().top - {POINT[1] - 30})")
    return item.locator("a").first.get_attribute("href")


@pytest.mark.parametrize(
    ("origin", "query", "way_back"),
    [
        ("file", "common", "All videos"),
        ("http", "", "All videos"),
        ("file", "common", "back"),
        ("file", "", "back"),
        ("file", "", "reload"),
        ("http", "common", "reload"),
    ],
)
def test_the_list_is_found_as_it_was_left(phone, site, serve, origin, query, way_back):
    phone.goto((site / "index.html").as_uri() if origin == "file" else serve(site))
    phone.get_by_role("searchbox").fill(query)
    phone.get_by_label("Sort by").select_option("longest")
    expect(phone.locator("#cards > li").first).to_contain_text("Reel 65")
    first_batch = phone.locator("#cards > li").count()
    phone.get_by_role("button", name="Show more").tap()
    expect(phone.locator("#cards > li")).not_to_have_count(first_batch)
    count = phone.locator("#cards > li").count()
    address = scroll_to_item(phone, count - 13).partition("/")[0]
    before = phone.evaluate(LINK_AT, POINT)
    assert before.startswith(f"{address}/")

    if way_back == "reload":
        phone.reload()
    else:
        publish_video(REELS[address], site / address)
        phone.touchscreen.tap(*POINT)
        expect(phone).to_have_title(REELS[address].title)
        phone.go_back() if way_back == "back" else phone.get_by_role("link", name=way_back).tap()
    expect(phone.locator("#cards > li")).to_have_count(count)
    assert phone.evaluate(LINK_AT, POINT) == before
    expect(phone.get_by_role("searchbox")).to_have_value(query)
    assert phone.url.endswith("?q=common&sort=longest" if query else "?sort=longest")


def test_a_new_visit_starts_afresh(phone, site):
    address = (site / "index.html").as_uri()
    phone.goto(address + "#back")
    expect(phone).to_have_url(address)
    scroll_to_item(phone, 30)
    phone.goto(address + "?q=common")
    phone.goto(address)
    assert (phone.evaluate("scrollY"), titles(phone)[0]) == (0, "Reel 1")


def test_the_list_works_where_storage_is_refused(phone, site):
    phone.add_init_script(
        """Object.defineProperty(window, "sessionStorage",
            { get() { throw new DOMException("", "SecurityError"); } })"""
    )
    phone.goto((site / "index.html").as_uri() + "?sort=longest")
    phone.reload()
    expect(phone.locator("#cards .title").first).to_have_text("Reel 65")


def test_an_empty_search_has_a_way_back(phone, site):
    phone.goto((site / "index.html").as_uri())
    box = phone.get_by_role("searchbox")
    box.tap()
    before = box.bounding_box()
    phone.keyboard.type("zebra")
    expect(phone.get_by_role("status")).to_contain_text("Nothing found")
    assert box.bounding_box() == before
    phone.get_by_role("button", name="Show all videos").tap()
    expect(phone.get_by_role("status")).to_have_text("65 videos")
    expect(box).to_have_value("")


def test_a_failure_to_show_more_is_told_in_view(phone, site, serve, axe):
    phone.goto(serve(site))
    phone.route("**/_search/*", lambda route: route.abort())
    more = phone.get_by_role("button", name="Show more")
    more.evaluate("button => button.scrollIntoView(false)")
    more.tap()
    expect(phone.get_by_text("could not be loaded")).to_be_in_viewport(ratio=1)
    assert len(titles(phone)) == 60
    assert axe(phone) == []
    phone.unroute("**/_search/*")
    phone.get_by_role("button", name="Try again").tap()
    expect(phone.locator("#cards .title")).to_have_count(65)
    expect(phone.get_by_role("alert")).to_have_count(0)


def test_the_focus_goes_to_what_is_added_and_is_there_after_back(page, site):
    publish_video(REELS["reel-61"], site / "reel-61")
    page.goto((site / "index.html").as_uri())
    page.get_by_role("button", name="Show more").press("Enter")
    expect(page.get_by_role("link", name="Reel 61")).to_be_focused()
    expect(page.get_by_role("button", name="Show more")).to_be_hidden()
    page.keyboard.press("Enter")
    expect(page).to_have_title("Reel 61")
    page.go_back()
    expect(page.get_by_role("link", name="Reel 61")).to_be_focused()
    assert titles(page) == [summary.title for summary in REELS.values()]
