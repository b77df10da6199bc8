"""Collections to test on, and ways to read their page."""

from sitegen.settings import SiteSettings
from sitegen.site.collection import write_collection
from sitegen.summary import Cue, Details, Subtitles
from tests.exports.samples import AWKWARD, HARBOUR
from tests.summaries import made_up_summary


def video(title, seconds=10, lines=(), **details):
    cues = tuple(Cue(10.0 * i, 10.0 * i + 2, line) for i, line in enumerate(lines, 1))
    return made_up_summary(
        5, seconds / 5, details=Details(title, **details), subtitles=(Subtitles("", cues),)
    )


ARCHIVE = {
    "harbour": HARBOUR,
    "città": video(
        "Città di notte",
        90,
        ["A ship.", "The old harbour", "夏休みです"],
        date="c. 1950",
        subject="Night; Ports",
    ),
    "ships": video(
        "Ships",
        600,
        [f"Gull number {n}" for n in range(9)],
        date="1962",
        subject="ports",
        creator="Rossi, Ada",
        description="Logbook (https://example.org/log_(1)), www.example.org. javascript:alert(1)",
    ),
    "100% #1": video(
        AWKWARD, 30, [f"<img src=x> {AWKWARD}"], subject=AWKWARD, extra={"N": "Łódź " + "x" * 300}
    ),
}
BY_TITLE = ["Città di notte", AWKWARD, "Ships", "The harbour"]
REELS = {f"reel-{n}": video(f"Reel {n}", 20 + n, [f"word{n} common"]) for n in range(1, 66)}


def publish(folder, summaries, **site):
    folder.mkdir(exist_ok=True)
    write_collection(summaries, folder, SiteSettings(**site))
    return (folder / "index.html").as_uri()


def answered(page):
    page.wait_for_selector('#results[aria-busy="false"]', state="attached")


def search(page, query):
    page.get_by_role("searchbox").fill(query)
    page.keyboard.press("Enter")
    answered(page)


def titles(page):
    return page.locator("#cards .title").all_text_contents()


def links(page, selector):
    return page.locator(selector).evaluate_all("all => all.map(a => a.getAttribute('href'))")
