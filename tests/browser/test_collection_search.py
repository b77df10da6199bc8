"""Searching the collection: what is found, in what order, and at what cost."""

import random
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect

from sitegen.site import collection_index
from sitegen.site.collection_words import indexed_words, words_of
from sitegen.summary import Cue, Subtitles
from tests.browser.archives import ARCHIVE, answered, links, publish, search, titles, video
from tests.browser.pages import film_summary, strict_server
from tests.browser.pages import publish as publish_video
from tests.exports.samples import AWKWARD, CHAPTERED


def publish_in_small_files(folder, summaries, **site):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(collection_index, "WORDS_BYTES", 60)
        patch.setattr(collection_index, "LINES_BYTES", 200)
        return publish(folder, summaries, **site)


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """One level down, so that it is served under a prefix."""
    folder = tmp_path_factory.mktemp("archive") / "films"
    publish_in_small_files(folder, ARCHIVE | {"harbour": CHAPTERED})
    return folder


@pytest.fixture
def opened(page, archive):
    page.goto((archive / "index.html").as_uri())
    return page


def found(page, query):
    """Each result in order: "NAME" for a video, and "NAME t=START,END" for a moment."""
    search(page, query)
    addresses = links(page, "#results :is(a.card-link, a.moment)")
    return [unquote(each.replace("/index.html", "").replace("#", " ")) for each in addresses]


def test_videos_and_moments_are_found_best_first(opened):
    for query, results in {
        "ship": ["ships", "harbour", "città t=10,12"],  # Title, catalogue, transcript.
        "launch": ["harbour", "harbour t=65.25,3725.5"],  # A caption.
        "quay": ["harbour t=0,60"],  # A chapter.
        "CITTA": ["città", "100% #1", "100% #1 t=10,12", "harbour t=1,2.5"],
        "svéglia port": ["harbour t=1,2.5"],  # One word said, and one in the catalogue.
        "gull 7": ["ships t=80,82"],
        "lodz": ["100% #1"],
        "休み": ["città t=30,32"],
        "gull harbour": [],
        "constructor": [],
        "???": [],
    }.items():
        assert found(opened, query) == results, query


def test_a_moment_has_its_picture_and_says_how_it_was_found(opened):
    search(opened, "launch")
    expect(opened.locator(".moment")).to_have_text("Written 1:05 Launch The harbour · 1962-03-04")
    expect(opened.locator("mark")).to_have_text(["launched", "Launch"])
    expect(opened.get_by_role("status")).to_have_text("1 video found · 1 moment")
    search(opened, "old harbour")
    expect(opened.locator(".moment .kind")).to_have_text("Said")
    expect(opened.locator(".moment img")).to_have_attribute("src", "citt%C3%A0/thumbs/27.000.webp")


def test_results_are_narrowed_by_where_they_were_found(opened):
    search(opened, "ship")
    menu = opened.get_by_label("Found in")
    expect(menu.locator("option")).to_have_text(["Found in", "Catalogue (2)", "Said (1)"])
    menu.select_option("said")
    assert found(opened, "ship") == ["città t=10,12"]
    assert len(found(opened, "")) == len(ARCHIVE)


def test_words_are_found_however_they_are_joined_or_ended(page, tmp_path):
    queries = {
        "Elephants Dream": ["Elephant's dream", "elephant\u2019s"],
        "Abomb test": ["A-bomb"],
        "The H-bomb": ["hbomb", "h bomb", "H-bomb"],
        "NASA at work": ["N.A.S.A.", "n.a.s"],
        "The U.S.S.R. today": ["ussr", "U.S.S.R"],
        "Mr O\u2019Brien": ["obrien", "O'Brien", "brien", "o\u02bcbrien"],
        "advert_cooking": ["adverts", "cooked"],
        "Two cities": ["city"],
        "Newton": ["new"],
        "TV news 1939-45": ["news", "45"],
    }
    page.goto(publish(tmp_path, {f"v{n}": video(title) for n, title in enumerate(queries)}))
    for title, asked in queries.items():
        for query in asked:
            search(page, query)
            assert title in titles(page), query
            assert page.locator(".card", has_text=title).locator("mark").count(), query
    search(page, "news")
    assert titles(page) == ["TV news 1939-45"]


def test_every_start_of_a_query_finds_what_the_whole_does(page, tmp_path):
    page.goto(publish(tmp_path, {"a": video("Big Buck", lines=["O'Hara's N.A.S.A. x-ray"])}))
    for query in ("big buck", "O'Hara's N.A.S.A. x-ray"):
        for length in range(1, len(query) + 1):
            assert found(page, query[:length]), query[:length]


def test_phrases_come_first_and_videos_take_turns(page, tmp_path):
    videos = {
        "a": video("A", 60, ["York is new", "New Yorkers", "New York", "New York"]),
        "b": video("B", 60, ["New York", "York"]),
    }
    page.goto(publish(tmp_path, videos))
    assert found(page, "new york") == [
        *("b t=10,12", "a t=30,32", "a t=40,42", "a t=10,12", "a t=20,22")
    ]
    assert [result[0] for result in found(page, "york")] == list("ababaa")


def test_a_hit_opens_in_the_language_that_it_was_said_in(page, tmp_path):
    film = film_summary()
    film = replace(film, subtitles=(*film.subtitles, Subtitles("it", (Cue(1, 2, "Tuono"),))))
    publish_video(film, tmp_path / "film")
    address = publish(tmp_path, {"film": film})
    for query in ("Il caffè apre", "Tuono"):
        page.goto(f"{address}?q={query}")
        page.locator(".moment").click()
        expect(page.locator("#transcript").get_by_text(query)).to_be_visible()


def test_the_index_finds_what_reading_every_line_finds(page, tmp_path):
    rng = random.Random(0)
    words = ["".join(rng.choices("abc\ufa0e𐐨", k=rng.randint(2, 4))) for _ in range(150)]
    lines = {
        f"v{n}": [" ".join(rng.choices(words, k=4)) for _ in range(rng.choice([0, 1, 150]))]
        for n in range(9)
    }
    videos = {name: video("-", 2000, said) for name, said in lines.items()}
    page.goto(publish_in_small_files(tmp_path, videos))
    for term in rng.sample(words, 8):
        search(page, term)
        while page.locator("#more").is_visible():
            page.locator("#more").click()
            answered(page)
        assert sorted(links(page, ".moment")) == sorted(
            f"{name}/index.html#t={10 * number},{10 * number + 2}"
            for name, said in lines.items()
            for number, line in enumerate(said, 1)
            if any(word.startswith(term) for word in line.split())
        )


def test_the_script_and_the_index_agree_on_words(opened):
    text = (
        "Œuvre ẞ ß İı ΟΔΟΣ οδός Ёж ǅ ﬁn x² ½ ガイド ｶﾞ 한국어 हिन्दी ภาษาไทย عَرَبي a_b 𠮷野 e\u0301 🎬"
        " l'été B-52 1939-45 3.5mm R&D a--b NHK-夏 x."
    )
    assert opened.evaluate("wordsOf", text) == words_of(text)
    terms = opened.evaluate("text => text.split(' ').flatMap(termsOf).map(t => t.word)", text)
    assert {*terms, *words_of(text)} == indexed_words(text)


def test_words_too_common_to_load_do_not_hide_the_rest(page, tmp_path):
    common = [" ".join(f"th{line}x{n}" for n in range(50)) for line in range(1200)]
    page.goto(publish(tmp_path, {"a": video("A", 20_000, [*common, "thy zebra"])}))
    sizes = []
    page.on("request", lambda request: sizes.append(size_of(request.url)))
    assert found(page, "zebra th") == ["a t=12010,12012"]
    assert sum(sizes) < 400_000
    expect(page.get_by_text("Too common to look up in full: th.")).to_be_visible()
    assert sum(path.stat().st_size for path in tmp_path.glob("_search/said-words-*")) > 1_000_000


def size_of(address):
    path = Path(url2pathname(urlsplit(address).path))
    return path.stat().st_size if path.suffix == ".js" else 0


def test_typing_searches_and_the_address_keeps_the_search(opened):
    opened.get_by_label("Sort by").select_option("newest")
    opened.get_by_role("searchbox").press_sequentially("ship")
    answered(opened)
    assert titles(opened) == ["The harbour", "Ships"]
    opened.goto(opened.url.replace("ship", "port"))
    expect(opened.locator("#cards .title")).to_have_text(["The harbour", "Ships", "Città di notte"])


def test_users_text_stays_text(opened):
    search(opened, "jerry")
    expect(opened.locator("#cards .title")).to_have_text(AWKWARD)
    expect(opened.locator(".moment .quotation")).to_have_text(f"<img src=x> {AWKWARD}")
    assert links(opened, ".moment") == ["100%25%20%231/index.html#t=10,12"]


def test_under_a_prefix_and_a_strict_policy_the_index_loads_on_demand(page, archive, serve):
    problems, asked = [], []
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: asked.append(Path(urlsplit(request.url).path)))
    page.goto(serve(archive.parent, strict_server) + "films/index.html")
    answered(page)
    assert [path.name for path in asked if path.parent.name == "_search"] == ["videos.js"]
    assert found(page, "gull 3") == ["ships t=40,42"]
    assert [problem for problem in problems if "404" not in problem] == []


def test_a_failed_search_is_reported_and_tried_again(page, archive, serve):
    page.goto(serve(archive))
    page.route("**/*-words-*", lambda route: route.abort(), times=1)
    page.get_by_role("searchbox").fill("lodz")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    assert titles(page) == []
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#cards .title")).to_have_text([AWKWARD])


def test_a_slow_answer_never_replaces_a_later_one(page, archive, serve):
    page.goto(serve(archive))
    held = []
    page.route(lambda url: "/said-" in url and "words" not in url, lambda r: held.append(r))
    page.get_by_role("searchbox").fill("gull 3")
    expect(page.get_by_role("status")).to_have_text("Loading…")
    expect(page.locator("#results")).to_have_attribute("aria-busy", "true")
    search(page, "lodz")
    held[0].continue_()
    page.evaluate("Promise.all(loads.values()).then(() => new Promise(requestAnimationFrame))")
    assert titles(page) == [AWKWARD]


def test_each_browser_searches_from_disk_and_comes_back_to_its_results(browser, tmp_path):
    publish_video(ARCHIVE["città"], tmp_path / "città")
    browser.open(publish(tmp_path, ARCHIVE) + "?q=OLD+harbour&subject=night")
    moment = "document.querySelector('.moment')?.href.endsWith('/index.html#t=20,22')"
    browser.wait_for(moment)
    browser.click(".moment")
    browser.wait_for("document.querySelector('.up')")
    browser.click(".up")
    browser.wait_for(moment)
    assert browser.js("location.search + location.hash") == "?q=OLD+harbour&subject=night"
