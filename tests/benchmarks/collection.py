"""What the exports and the collection page cost: `python -m tests.benchmarks.collection`.

The videos are made up, with words drawn by Zipf's law from 50,000. One archive has 500 hours of
speech at 150 words a minute, as 250 tapes; the other has the same as 5,000 short films. The phone
is Chromium at 360 px with its CPU slowed four times, and each step begins on a fresh page.
"""

import argparse
import gzip
import random
import shutil
import tempfile
import time
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from playwright.sync_api import sync_playwright

from sitegen.exports.writing import write_exports
from sitegen.settings import SiteSettings
from sitegen.site.collection import write_collection
from sitegen.summary import Cue, Details, Subtitles
from tests.summaries import made_up_summary, write_thumbnails

SITE = SiteSettings(base_url="https://example.org/films/")
LETTERS = "eeeeettttaaaaoooiiinnnssshhrrddllcumwfgypbvkàé"

HOURS = 500
CUE_SECONDS, CUE_WORDS = 4, 10

# Enter a value, and give the milliseconds until its answer has been painted.
TIMED_CHANGE = """async ([name, value]) => {
    const start = performance.now();
    const control = document.querySelector(`[name=${name}]`);
    control.value = value;
    if (name === "q") control.form.requestSubmit();
    else control.dispatchEvent(new Event("change"));
    await new Promise((answered) => new MutationObserver(answered)
        .observe(document.querySelector("#results"), { attributeFilter: ["aria-busy"] }));
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    return performance.now() - start;
}"""


def made_up_archive(count, hours=HOURS, pictures=100, commonest=()):
    """The summaries by address, and their vocabulary with the commonest word first."""
    rng = random.Random(0)
    vocabulary = ["".join(rng.choices(LETTERS, k=rng.randint(3, 9))) for _ in range(50_000)]
    vocabulary[: len(commonest)] = commonest
    weights = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))
    seconds = hours * 3600 // count
    plain = made_up_summary(pictures, seconds / pictures, thumbnail_size=(480, 270))

    def phrase(length):
        return " ".join(rng.choices(vocabulary, cum_weights=weights, k=length))

    def summary():
        subjects = "; ".join(rng.choices(vocabulary[:1000], k=3))
        date, creator = str(rng.randint(1920, 1999)), rng.choice(vocabulary[:200])
        details = Details(phrase(4).title(), phrase(60), date, creator, subjects)
        starts = range(0, seconds, CUE_SECONDS)
        cues = tuple(Cue(start + 0.125, start + 3.875, phrase(CUE_WORDS) + ".") for start in starts)
        return replace(plain, details=details, subtitles=(Subtitles("en", cues),))

    return {f"reel-{number}": summary() for number in range(count)}, vocabulary


def report_cpu(name, work, *arguments):
    start = time.process_time()
    work(*arguments)
    print(f"{name}: {(time.process_time() - start) * 1000:.0f} ms of CPU")


def usual_steps(vocabulary):
    def words(*ranks):
        return ["q", " ".join(vocabulary[rank] for rank in ranks)]

    return {
        "a sort": ["sort", "newest"],
        "a filter": ["decade", "1960"],
        "a rare word": words(20_000),
        "three words": words(5, 100, 2000),
        "the commonest word": words(0),
        "the twelve commonest": words(*range(12)),
        "one letter": ["q", "e"],
    }


def report_phone(folder, steps):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 360, "height": 740})
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        asked = []
        page.on("request", lambda request: asked.append(url2pathname(urlsplit(request.url).path)))

        def report(name, milliseconds):
            page.wait_for_timeout(500)
            texts = [Path(path).read_bytes() for path in asked if not path.endswith(".webp")]
            size, packed = sum(map(len, texts)), sum(len(gzip.compress(text)) for text in texts)
            print(
                f"{name}: {milliseconds:.0f} ms, {size / 1000:.0f} kB "
                f"({packed / 1000:.0f} kB gzipped) and {len(asked) - len(texts)} pictures"
            )
            asked.clear()

        def open_page():
            page.goto((folder / "index.html").as_uri())
            page.wait_for_selector('#results[aria-busy="false"]')
            return page.evaluate("performance.now()")

        report("first view", open_page())
        for name, change in steps.items():
            open_page()
            asked.clear()
            report(name, page.evaluate(TIMED_CHANGE, change))


def report_collection(name, summaries, scratch):
    folder = Path(tempfile.mkdtemp(dir=scratch))
    report_cpu(f"collection of {len(summaries)} {name}", write_collection, summaries, folder, SITE)
    sizes = [path.stat().st_size for path in folder.rglob("*.js")]
    print(f"its data: {sum(sizes) / 1e6:.1f} MB in {len(sizes)} files")
    return folder


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for count in (250, 5000):
            summaries, vocabulary = made_up_archive(count)
            one, folder = summaries["reel-0"], Path(scratch, "reel-0")
            write_thumbnails(one, folder)
            report_cpu("exports of one video", write_exports, one, folder, "reel-0", SITE)
            silent = {address: replace(each, subtitles=()) for address, each in summaries.items()}
            report_collection("without transcripts", silent, scratch)
            folder = report_collection("with transcripts", summaries, scratch)
            report_phone(folder, usual_steps(vocabulary))


if __name__ == "__main__":
    main()
