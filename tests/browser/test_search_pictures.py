"""Searching by what is in the pictures, and for more like one."""

import random
import shutil
from dataclasses import replace
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from sitegen.recognise.vocabulary import NEAR_BEST
from sitegen.site import search_pictures
from sitegen.site.sharing import share
from sitegen.summary import Cue, Details, ScreenText, Subtitles, write_summary
from tests.browser.archives import answered, links, video
from tests.browser.looks import THINGS, VOCABULARY, looks_of, publish_site, showing
from tests.browser.pages import DESKTOP, PHONE, film_summary, strict_server

SIGNS = ("CARD GAMES", "Carnegie Hall", "ROAD", "PARROT", "The parrot", "Heckman on the road")
ZOO = showing("Zoo", ["parrot,white", "parrot", "crowd", "sky"], 1, "1950")
STREET = showing(
    "Street",
    ["car,road", "car", "fire engine", "fire,engine", "crowd,road", "sky"],
    2,
    "1962",
    screen_text=tuple(ScreenText(10 * n + 1, 10 * n + 6, text) for n, text in enumerate(SIGNS)),
    subtitles=(Subtitles("en", (Cue(41, 43, "What a parrot!"),), automatic=True),),
)
SITE = {"zoo #1": ZOO, "street": STREET, "plain": video("Parrot care", lines=["Talk of gulls"])}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("seen") / "films"
    publish_site(folder, SITE, thumbnails=True)
    return folder


@pytest.fixture
def opened(page, site):
    page.goto((site / "index.html").as_uri())
    return page


def listed(page):
    """Each result as "NAME", or as "NAME START KIND"."""
    answered(page)
    found = page.locator("#results :is(a.card-link, a.moment)").evaluate_all(
        "all => all.map(a => [a.getAttribute('href'), a.querySelector('.kind')?.textContent])"
    )
    return [
        f"{unquote(href.partition('/')[0])} {href.partition('t=')[2].split(',')[0]} {kind}"
        if kind
        else href.partition("/")[0]
        for href, kind in found
    ]


def found(page, query):
    page.fill("[name=q]", query)
    page.keyboard.press("Enter")
    return [each.replace("Possibly seen", "seen") for each in listed(page)]


def test_pictures_are_found_by_words_and_none_for_what_is_absent(opened):
    for query, results in {
        "a white parrot": ["zoo #1 0 seen", "zoo #1 10 seen"],
        "Fire engine": ["street 20 seen"],
        "zebra": [],
        "white": [],
        "Quetzalcoatl sky": [],
    }.items():
        assert found(opened, query) == results, query
    expect(opened.get_by_role("status")).to_contain_text("Nothing found")
    expect(opened.locator(".search-notes")).to_contain_text("by these words: quetzalcoatl.")
    assert len(found(opened, "white parrot Quetzalcoatl")) == 2
    expect(opened.locator(".search-notes")).to_contain_text("may show something else")
    expect(opened.locator(".search-notes")).to_contain_text("these words: quetzalcoatl.")


def test_words_and_pictures_take_turns_and_doubtful_words_wait(opened):
    assert found(opened, "parrot") == [
        *("plain", "zoo #1 10 seen", "street 31 Written", "zoo #1 0 seen"),
        *("street 41 Written", "street 41 Said"),
    ]
    status = "3 videos found · 3 moments · 2 close pictures"
    expect(opened.get_by_role("status")).to_have_text(status)
    assert found(opened, "car")[:3] == ["street 10 seen", "street 0 seen", "plain"]
    assert found(opened, "heckman on the road") == ["street 51 Written"]


def test_filters_and_orders_apply_to_pictures(opened):
    opened.get_by_label("Sort by").select_option("oldest")
    assert found(opened, "crowd") == ["zoo #1 20 seen", "street 40 seen"]
    opened.get_by_label("Decade").select_option("1960")
    assert found(opened, "crowd") == ["street 40 seen"]
    expect(opened.locator("[name=decade] option")).to_have_text(["All", "1950s (1)", "1960s (1)"])
    opened.get_by_label("Decade").select_option("")
    found(opened, "parrot")
    opened.get_by_label("Found in").select_option("seen")
    assert found(opened, "parrot") == ["zoo #1 10 seen", "zoo #1 0 seen"]


@pytest.mark.parametrize("by", ["touch", "keyboard"])
def test_more_like_this_is_in_the_address_and_back_undoes_it(new_page, site, serve, by):
    page = new_page(**PHONE)
    page.goto(serve(site.parent, strict_server) + "films/index.html")
    before = found(page, "parrot")
    link = page.locator("li", has_text="What a parrot!").get_by_role("link", name="More like this")
    link.tap() if by == "touch" else link.press("Enter")
    like = listed(page)
    assert like[0] == "zoo #1 20 Similar"
    assert len(like) == 9
    expect(page.get_by_role("status")).to_be_focused()
    expect(page.locator(".model img")).to_be_in_viewport()
    assert page.url.endswith("?like=street%2F45.000")
    page.reload()
    assert listed(page) == like
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("parrot")
    assert len(listed(page)) == len(before)
    expect(link).to_be_in_viewport()


def test_only_recognised_pictures_offer_more_and_a_stale_link_says_so(opened):
    assert found(opened, "gulls") == ["plain 10 Said"]
    assert links(opened, ".like") == []
    for like in ("street/44.000", "gone/5.000", "../street/5.000", "plain/1.000"):
        opened.goto(f"{opened.url.partition('?')[0]}?like={like}&further=x")
        expect(opened.locator(".search-notes")).to_contain_text("no longer here")


def test_a_picture_that_is_not_yet_recognised_is_close_to_nothing(page, tmp_path):
    address = publish_site(tmp_path, {"a": replace(ZOO, looks=(b"", *ZOO.looks[1:]))})
    page.goto(f"{address}?like=a/15.000")
    assert sorted(listed(page)) == ["a 20 Similar", "a 30 Similar"]
    assert found(page, "parrot") == ["a 10 seen"]


def test_the_script_scores_as_the_vocabulary_does(page, tmp_path):
    rng = random.Random(0)
    reel = showing("-", [",".join(rng.sample([*THINGS, "white"], 3)) for _ in range(30)])
    page.goto(publish_site(tmp_path, {"a": reel}))
    places = VOCABULARY.place(reel.looks)
    for _ in range(25):
        query = " ".join(rng.choices([*VOCABULARY.terms, "the", "Xanadu"], k=rng.randint(1, 5)))
        scores = page.evaluate(
            """async q => (await findPictures({q}, () => true))?.groups
                .map(({lines, score}) => [lines[0], score]) ?? []""",
            query,
        )
        expected = dict(VOCABULARY.closest(query, places))
        doubtful = NEAR_BEST * max(expected.values(), default=0) + 0.01
        scores = {
            picture: score for picture, score in scores if picture in expected or score > doubtful
        }
        expected = {at: score for at, score in expected.items() if at in scores or score > doubtful}
        assert scores == pytest.approx(expected, abs=0.01), query


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """6,000 pictures in cells. Only two show a parrot, and one reel of 20 is from the 1920s."""
    rng = random.Random(0)
    reels = {
        f"r{n}": showing(f"R{n}", rng.choices(["car", "road", "crowd", "sky"], k=1495), n)
        for n in range(4)
    }
    reels["old"] = showing("Old", ["parrot", "parrot,sky", *["car,sky,road"] * 18], 9, "1925")
    folder = tmp_path_factory.mktemp("large")
    assert 6000 * VOCABULARY.vectors.shape[1] > search_pictures.MOST_NUMBERS
    return publish_site(folder, reels), reels


def test_a_large_archive_is_searched_by_its_cells(page, large):
    address, reels = large
    page.goto(address)
    assert found(page, "parrot") == ["old 0 seen", "old 10 seen"]
    shown = found(page, "car")
    assert len(shown) == 20
    for name, start, _ in map(str.split, shown):
        assert VOCABULARY.closest("car", VOCABULARY.place([reels[name].looks[int(start) // 10]]))
    expect(page.get_by_role("status")).to_contain_text("30 close pictures")
    page.get_by_role("link", name="Look further").click()
    expect(page.get_by_role("status")).to_contain_text("90 close pictures")
    # None of these is among the closest cars of the whole archive.
    page.goto(f"{address}?q=car&decade=1920")
    expect(page.get_by_role("status")).to_contain_text("18 close pictures")
    expect(page.locator(".further")).to_have_count(0)


def test_a_change_to_one_video_leaves_the_words_and_a_new_title_the_cells(tmp_path, monkeypatch):
    monkeypatch.setattr(search_pictures, "MOST_NUMBERS", 0)

    def written(name, summaries, pattern):
        publish_site(tmp_path / name, summaries)
        return {path.name: path.read_bytes() for path in (tmp_path / name).glob(pattern)}

    renamed = SITE | {"zoo #1": replace(ZOO, details=Details("A day at the zoo"))}
    cells = written("a", SITE, "_search/pictures-*")
    assert len(cells) > 1
    assert cells == written("b", renamed, "_search/pictures-*")
    assert written("c", SITE, "_vocabulary/*") == written("d", {"z": ZOO}, "_vocabulary/*") != {}


@pytest.fixture(scope="module")
def seen_film(film, tmp_path_factory):
    folder = tmp_path_factory.mktemp("inside")
    pictures = ["parrot", *["sky"] * 8, "crowd", "parrot,white", "crowd"]
    summary = film_summary(looks=looks_of(pictures), screen_text=(ScreenText(4, 4.3, "Parrots"),))
    publish_site(folder, {"film": summary}, thumbnails=True)
    write_summary(summary, folder / "film")
    shutil.copy(film / "video.mp4", folder / "film")
    return folder / "film"


def times(page):
    answered(page)
    return page.locator("#results .when").all_text_contents()


@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_videos_page_finds_its_own_pictures_and_more_like_them(new_page, seen_film, screen):
    page = new_page(**screen)
    page.goto((seen_film / "index.html").as_uri() + "?q=parrot")
    first = ["Written 0:04 automatic", "Possibly seen 0:00", "Possibly seen 0:04"]
    assert times(page) == first
    expect(page.locator("#results .moment").first).to_be_in_viewport()
    page.locator("#results .moment").nth(1).click()
    page.locator("#player").get_by_role("link", name="More like this").click()
    expect(page.locator("#search [role=status]")).to_have_text("11 close pictures")
    assert times(page)[0] == "Similar 0:04"
    page.go_back()
    expect(page.locator("#results .when")).to_have_text(first)
    expect(page.locator("#results .moment").nth(1)).to_be_in_viewport()
    page.locator("#screen-text .like").click()
    expect(page.locator(".model img")).to_have_attribute("src", "thumbs/4.121.webp")


@pytest.mark.parametrize("way", ["copied", "shared"])
def test_away_from_its_site_a_page_does_all_but_find_pictures_by_words(
    page, seen_film, tmp_path, way
):
    if way == "copied":
        shutil.copytree(seen_film, tmp_path / "film")
    else:
        (tmp_path / "film").mkdir()
        share(seen_film, tmp_path / "film/index.html")
    page.goto((tmp_path / "film/index.html").as_uri() + "?q=parrot")
    assert times(page) == ["Written 0:04 automatic"]
    expect(page.locator(".search-notes")).to_contain_text("The pictures were not searched")
    page.locator("#results .like").click()
    expect(page.locator("#results .moment")).to_have_count(11)
    page.wait_for_function("document.querySelector('.model img').naturalWidth")


@pytest.mark.parametrize(("screen", "scheme"), [(PHONE, "dark"), (DESKTOP, "light")])
def test_results_pass_axe_and_fit_the_screen(new_page, site, axe, screen, scheme):
    page = new_page(**screen)
    page.emulate_media(color_scheme=scheme)
    for path, query in (("", "q=parrot"), ("", "like=street/5.000"), ("street", "q=road")):
        page.goto(f"{(site / path / 'index.html').as_uri()}?{query}")
        answered(page)
        assert axe(page) == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_each_browser_finds_pictures_from_disk_in_italian(browser, tmp_path):
    publish_site(tmp_path, {"zoo": ZOO}, language="it")
    for folder in (tmp_path, tmp_path / "zoo"):
        browser.open((folder / "index.html").as_uri() + "?q=crowd")
        browser.wait_for("document.querySelector('.kind')?.textContent === 'Forse visto'")
        browser.click("#results .like")
        browser.wait_for("document.querySelectorAll('#results .moment').length === 3")
