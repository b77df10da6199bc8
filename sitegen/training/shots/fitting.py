"""Fit the shot detector's networks, and save them."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from sitegen.shots.networks import Network, Networks
from sitegen.training.shots.examples import (
    EITHER,
    Examples,
    cut_examples,
    gradual_examples,
    screen_examples,
)
from sitegen.training.shots.labelled import Labelled

# Learning rates, and their shares of the epochs.
SCHEDULE = [(2e-3, 0.5), (6e-4, 0.3), (1e-4, 0.2)]


@dataclass(frozen=True)
class Recipe:
    hidden: tuple[int, int]
    penalty: float
    epochs: int


CUT = Recipe((96, 32), penalty=0.5, epochs=10)  # Held back, or it learns the labels' mistakes.
SCREEN = Recipe((48, 16), penalty=0.1, epochs=10)
GRADUAL = Recipe((128, 48), penalty=0.1, epochs=20)


def train(footage: list[Labelled]) -> Networks:
    cut = _fit(cut_examples(footage), CUT)
    screen = _fit(screen_examples(footage[::2]), SCREEN)
    return Networks(cut, screen, _fit(gradual_examples(footage, screen), GRADUAL))


def _fit(examples: Iterable[Examples], recipe: Recipe) -> Network:
    known = ((rows[labels != EITHER], labels[labels != EITHER]) for rows, labels in examples)
    features, labels = map(np.concatenate, zip(*known, strict=True))
    mean, spread = features.mean(axis=0), features.std(axis=0)
    features = (features - mean) / spread
    model = MLPClassifier(
        recipe.hidden, alpha=recipe.penalty, batch_size=256, warm_start=True, random_state=0
    )
    for rate, share in SCHEDULE:
        model.set_params(learning_rate_init=rate, max_iter=round(share * recipe.epochs))
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(features, labels)
    print(f"{len(labels)} examples, {labels.mean():.0%} transitions, loss {model.loss_:.3f}")

    # Folding the scaling into the first layer spares the product a step.
    weights, biases = model.coefs_, model.intercepts_
    weights[0] = weights[0] / spread[:, None]
    biases[0] = biases[0] - mean @ weights[0]
    return Network(tuple(np.vstack(layer) for layer in zip(weights, biases, strict=True)))


def save(networks: Networks, path: Path) -> None:
    arrays = {
        f"{field.name}{depth}": layer
        for field in fields(networks)
        for depth, layer in enumerate(getattr(networks, field.name).layers)
    }
    np.savez(path, **arrays)
