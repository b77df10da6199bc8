"""What searching a recognised archive costs and misses: `python -m tests.benchmarks.search`.

The archives are those of tests.benchmarks.collection, with 200 pictures and 50 signs an hour. A
picture's look is a blend of four: one for its video, two for its scene of five pictures, and one of
its own. They are drawn from the real looks of a site, if one is named, or else made from words.
Recall is the share of the ten best pictures, by reading every vector, that the page also finds.
"""

import argparse
import random
import shutil
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from sitegen.recognise.vocabulary import as_bytes, as_vectors, load_vocabulary, unit
from sitegen.settings import SiteSettings
from sitegen.site.collection import write_collection
from sitegen.site.collection_cards import by_title
from sitegen.site.collection_files import DATA_FOLDER, DataFiles
from sitegen.site.search_pictures import write_looks
from sitegen.summary import SUMMARY_FILE, ScreenText, read_summary
from tests.benchmarks.collection import made_up_archive, report_phone, usual_steps

PICTURES, SCENE, HOURS_EACH = 400, 5, 2
BLEND = {PICTURES: [0.5], SCENE: [0.6, 0.4], 1: [0.5]}
DESCRIPTIONS = ("crowd", "soldiers in a truck", "a dog is running on the beach with a red ball")
QUERIES = 30
FOUND = """async (question) => (await findPictures({ in: "", ...question }, () => true)).groups
    .slice(0, 10).map(({ video, lines }) => [video, lines[0]])"""


def models_for(site, vocabulary):
    """The looks that are blended, as unit vectors."""
    if site is None:
        return unit(vocabulary.vectors[vocabulary.visible] @ np.linalg.pinv(vocabulary.projection))
    summaries = (read_summary(path.parent) for path in sorted(site.glob(f"*/{SUMMARY_FILE}")))
    looks = [look for summary in summaries for look in summary.looks if look]
    return unit(as_vectors(looks, len(vocabulary.projection)))


def recognised_archive(count, vocabulary, models):
    commonest = [*sorted(vocabulary.ignored, key=len), *vocabulary.terms][:20_000]
    summaries, words = made_up_archive(count, count * HOURS_EACH, PICTURES, commonest)
    rng, mean = np.random.default_rng(0), models.mean(0)

    def recognised(summary):
        looks = mean + sum(
            weight * (rng.choice(models, PICTURES // run) - mean).repeat(run, 0)
            for run, weights in BLEND.items()
            for weight in weights
        )
        cues = summary.subtitles[0].cues[::18]
        signs = (ScreenText(c.start, c.end, " ".join(c.text.upper().split()[:4])) for c in cues)
        return replace(summary, looks=tuple(map(bytes, as_bytes(looks))), screen_text=tuple(signs))

    return by_title({name: recognised(each) for name, each in summaries.items()}), words


def write(summaries, folder, site):
    """The collection's files by name, and the seconds of CPU that they took."""
    folder.mkdir()
    start = time.process_time()
    write_collection(summaries, folder, site)
    seconds = time.process_time() - start
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.js")}, seconds


def report_growth(summaries, folder, site):
    files, seconds = write(summaries, folder, site)
    for address, summary in summaries.items():
        (folder / address).mkdir()
        write_looks(summary, DataFiles(folder / address / DATA_FOLDER), site)
    print(f"\n{len(summaries) * PICTURES} pictures: the collection takes {seconds:.1f} s of CPU")
    for name, pattern in {
        "the whole index": "_search/*",
        "of it, for pictures": "_search/pictures*",
        "the vocabulary": "_vocabulary/*",
        "in the videos' folders": "*/_search/*",
    }.items():
        sizes = [path.stat().st_size for path in folder.glob(pattern)]
        print(f"{name}: {sum(sizes) / 1e6:.1f} MB in {len(sizes)} files")
    return files


def report_change(summaries, files, folder, site):
    """Any other change rewrites less, since this one renumbers every line and picture."""
    after, _ = write(dict(list(summaries.items())[1:]), folder, site)
    sizes = [len(content) for name, content in after.items() if files.get(name) != content]
    print(f"withdrawing the first video rewrites {sum(sizes) / 1e6:.1f} MB in {len(sizes)} files")


def report_recall(summaries, folder, vocabulary):
    places = np.concatenate([vocabulary.place(each.looks) for each in summaries.values()])
    rng = random.Random(0)
    words = {row: term for term, row in reversed(vocabulary.terms.items())}

    def describing(length):
        """Some of the words that best fit one picture, so that there is something to find."""
        fits = unit(vocabulary.vectors) @ rng.choice(places) * vocabulary.visible
        return " ".join(words[row] for row in rng.sample(np.argsort(-fits)[:30].tolist(), length))

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto((folder / "index.html").as_uri())
        for name, length in (("one word", 1), ("three words", 3)):
            queries = [describing(length) for _ in range(QUERIES)]
            answers = [(query, dict(vocabulary.closest(query, places))) for query in queries]
            for further in ("", "1"):
                shares, scores = [], []
                for query, exact in (each for each in answers if each[1]):
                    found = page.evaluate(FOUND, {"q": query, "further": further})
                    numbers = [video * PICTURES + picture for video, picture in found]
                    best = list(exact)[:10]
                    shares.append(len(set(best).intersection(numbers)) / len(best))
                    scores.append(sum(exact.get(n, 0) for n in numbers) / sum(map(exact.get, best)))
                print(
                    f"{name}{', looking further' if further else ''}: recall {np.mean(shares):.2f},"
                    f" and {np.mean(scores):.1%} of the best ten's score ({len(shares)} queries)"
                )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", nargs="?", type=Path, help="built with --recognise pictures")
    parser.add_argument("--vocabulary", type=Path)
    parser.add_argument("--videos", type=int, nargs="+", default=[3, 25, 250])
    args = parser.parse_args()
    site, vocabulary = SiteSettings(vocabulary=args.vocabulary), load_vocabulary(args.vocabulary)
    models = models_for(args.site, vocabulary)
    for count in args.videos:
        summaries, words = recognised_archive(count, vocabulary, models)
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "site")
            files = report_growth(summaries, folder, site)
            report_change(summaries, files, Path(scratch, "changed"), site)
            report_recall(summaries, folder, vocabulary)
            if count == max(args.videos):
                report_phone(folder, usual_steps(words) | {q: ["q", q] for q in DESCRIPTIONS})


if __name__ == "__main__":
    main()
