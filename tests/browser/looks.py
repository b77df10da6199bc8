"""A made-up vocabulary, and videos whose pictures show its words, so that no model is needed."""

from dataclasses import replace

import numpy as np

from sitegen.recognise.vocabulary import Vocabulary, as_bytes, save_vocabulary, unit
from sitegen.summary import Details
from tests.browser.archives import publish
from tests.browser.pages import publish as publish_video
from tests.summaries import made_up_summary

THINGS = ["parrot", "car", "road", "crowd", "fire", "engine", "fire engine", "zebra", "sky"]
WORDS = [*THINGS, "white"]
DIMENSIONS = 100
# At right angles, so that a picture is close only to the words that it shows.
_AXES = np.linalg.qr(np.random.default_rng(0).standard_normal((DIMENSIONS, DIMENSIONS)))[0]
VOCABULARY = Vocabulary(
    terms={word: row for row, word in enumerate(WORDS)} | {"cars": WORDS.index("car")},
    ignored=frozenset({"a", "on", "the"}),
    vectors=np.float32(_AXES[: len(WORDS)] * np.linspace(2, 1, len(WORDS))[:, None]),
    visible=np.array([word in THINGS for word in WORDS]),
    projection=np.eye(DIMENSIONS, dtype=np.float32),
)


def looks_of(pictures, seed=0):
    """Each picture is the words that it shows, with commas between, and something of its own."""
    rng = np.random.default_rng(seed)
    shown = np.array([[word in each.split(",") for word in WORDS] for each in pictures])
    own = unit(rng.standard_normal((len(pictures), DIMENSIONS - len(WORDS))))
    own *= rng.uniform(0.9, 1.1, (len(pictures), 1))
    return tuple(map(bytes, as_bytes(np.hstack([shown, own]) @ _AXES)))


def showing(title, pictures, seed=0, date="", **changes):
    """A video with ten seconds for each picture."""
    summary = made_up_summary(len(pictures), 10, details=Details(title, date=date))
    return replace(summary, looks=looks_of(pictures, seed), **changes)


def publish_site(folder, summaries, thumbnails=False, vocabulary=VOCABULARY, **site):
    """Write the videos' pages and the collection's, and give its address."""
    folder.mkdir(parents=True, exist_ok=True)
    save_vocabulary(vocabulary, table := folder / "words.npz")
    for address, summary in summaries.items():
        publish_video(summary, folder / address, thumbnails, vocabulary=table, **site)
    return publish(folder, summaries, vocabulary=table, **site)
