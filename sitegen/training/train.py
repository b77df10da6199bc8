"""Training a classifier on folders of pictures. The shipped weights were made by `train`."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from threadpoolctl import threadpool_limits

from sitegen.classifiers.forest import SCENES, Forest
from sitegen.classifiers.network import Network
from sitegen.classifiers.weights import save_weights
from sitegen.errors import SitegenError
from sitegen.postprocess.removal import REMOVAL_PROBABILITY, removal_features
from sitegen.postprocess.scenes import scene_features
from sitegen.postprocess.signatures import pictorial_signatures
from sitegen.records import Floats, Pixels
from sitegen.summary import Reason
from sitegen.training import examples, wear
from sitegen.training.fitting import Classes, fit_forest, fit_network
from sitegen.training.folders import Labelled, read_classes

KEEP = "keep"
JUNK = tuple(reason.name.lower() for reason in Reason)
MOST_EXAMPLES = 150_000
EXAMPLES_A_PICTURE = 100
FOLDS = 5
UNTESTED = "There are too few sources to hold any out, so it was not tested."

Progress = Callable[[float], None]


def train(kind: Literal["junk", "scenes"], pictures: Path, output: Path, progress: Progress) -> str:
    """Train on the class folders in `pictures`, write weights into `output` and report."""
    required, optional = ((KEEP,), JUNK) if kind == "junk" else (SCENES, ())
    given = read_classes(pictures, required, optional, _part(progress, 0, 0.1))
    learn = _learn_junk if kind == "junk" else _learn_scenes
    try:
        output.mkdir(parents=True, exist_ok=True)  # Before the long work, in case it fails.
        with threadpool_limits(1):  # Sums, and so the weights, would vary with the cores.
            model, test = learn(given, _part(progress, 0.1, 1))
        path = save_weights(model, output)
    except OSError as error:
        raise SitegenError(
            f"{output}: cannot write weights there ({error.strerror}). Choose another folder."
        ) from error
    progress(1)
    return f"Trained on {len(given):,} pictures and wrote {path}.\n{test}"


def _learn_junk(given: Sequence[Labelled], progress: Progress) -> tuple[Network, str]:
    rows, labels, sources = [], [], []
    for example in _junk_examples(given, _part(progress, 0, 0.6)):
        rows.append(removal_features(example.picture))
        labels.append((KEEP, *JUNK).index(example.label))
        sources.append(example.source)
    features, classes = np.array(rows), np.array(labels)
    held = _folds(sources) == 1  # The largest source, in fold 0, is left to learn from.
    test = UNTESTED
    if classes[held].any() and not classes[held].all():
        trial = fit_network(features[~held], classes[~held], _part(progress, 0.6, 0.78))
        removed = np.array([trial.classify(row)[0] > REMOVAL_PROBABILITY for row in features[held]])
        junk = classes[held] > 0
        test = (
            f"Of {held.sum():,} examples made from sources held out, it removed "
            f"{removed[junk].mean():.1%} of the junk and {removed[~junk].mean():.1%} of the rest."
        )
    return fit_network(features, classes, _part(progress, 0.78, 1)), test


def _junk_examples(given: Sequence[Labelled], progress: Progress) -> Iterator[Labelled]:
    """Each picture as it is, and then examples made from it."""
    rng = np.random.default_rng(0)
    copies = min(EXAMPLES_A_PICTURE, MOST_EXAMPLES // len(given) + 1)
    for done, item in enumerate(given, 1):
        yield item
        for _ in range(copies):
            if item.label == KEEP:
                picture, reason = examples.made_example(item.picture, rng)
            else:
                reason = Reason[item.label.upper()]
                picture = examples.worn(item.picture, reason, rng)
            yield Labelled(picture, reason.name.lower() if reason else KEEP, item.source)
        progress(done / len(given))


def _learn_scenes(given: Sequence[Labelled], progress: Progress) -> tuple[Forest, str]:
    rng = np.random.default_rng(0)
    features = np.array([_scene_examples(item.picture, rng) for item in given])
    classes = np.array([SCENES.index(item.label) for item in given])

    def fit(chosen: Classes) -> Forest:
        rows = features[chosen]
        return fit_forest(np.concatenate(rows), classes[chosen].repeat(rows.shape[1]))

    folds = _folds([item.source for item in given])
    guesses = np.full(len(given), -1)
    for fold in range(FOLDS):
        progress((fold + 1) / (FOLDS + 2))
        held = folds == fold
        if held.any() and len(set(classes[~held])) == len(SCENES):
            guesses[held] = fit(np.flatnonzero(~held)).classify(features[held, 0]).argmax(axis=1)
    tested = guesses >= 0
    return fit(np.arange(len(given))), _scene_report(classes[tested], guesses[tested])


def _scene_examples(picture: Pixels, rng: np.random.Generator) -> Floats:
    """Features of the picture, of a part of it, and of a part aged to look like old film."""
    aged = wear.recorded(wear.faded(wear.reframed(picture, rng), rng), rng, most_noise=5)
    versions = [picture, wear.reframed(picture, rng), aged]
    return scene_features(versions, pictorial_signatures(versions))


def _scene_report(classes: Classes, guesses: Classes) -> str:
    if not len(classes):
        return UNTESTED
    right = classes == guesses
    each = ", ".join(f"{SCENES[k]} {right[classes == k].mean():.1%}" for k in np.unique(classes))
    return f"With whole sources held out, {right.mean():.1%} of {len(right):,} were right: {each}."


def _folds(sources: Sequence[str]) -> Classes:
    """A fold for each picture. Sources stay whole, and are dealt out from the largest down."""
    _, source, sizes = np.unique(sources, return_inverse=True, return_counts=True)
    rank = np.argsort(np.argsort(-sizes, kind="stable"))
    return rank[source] % FOLDS


def _part(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(start + share * (end - start))
