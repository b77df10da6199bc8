"""Fit the shot detector's networks, and save them."""

import warnings
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from sitegen.shots.networks import Network, Networks
from sitegen.training.shots.lessons import (
    EITHER,
    Examples,
    Lesson,
    cut_examples,
    gradual_examples,
    screen_examples,
)

PENALTY = 0.1
SCHEDULE = [(2e-3, 6), (6e-4, 3), (1e-4, 2)]  # Learning rates, and epochs at each.


def train(lessons: list[Lesson]) -> Networks:
    cut = _fit(cut_examples(lessons), (96, 32))
    screen = _fit(screen_examples(lessons[::2]), (48, 16))
    return Networks(cut, screen, _fit(gradual_examples(lessons, screen), (128, 48)))


def _fit(examples: Iterable[Examples], hidden: tuple[int, int]) -> Network:
    known = ((rows[labels != EITHER], labels[labels != EITHER]) for rows, labels in examples)
    features, labels = map(np.concatenate, zip(*known, strict=True))
    mean, spread = features.mean(axis=0), features.std(axis=0)
    features = (features - mean) / spread
    model = MLPClassifier(hidden, alpha=PENALTY, batch_size=256, warm_start=True, random_state=0)
    for rate, epochs in SCHEDULE:
        model.set_params(learning_rate_init=rate, max_iter=epochs)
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
