"""Fitting both classifiers with scikit-learn, and turning them into plain arrays."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from sitegen.classifiers.forest import SCENES, Forest
from sitegen.classifiers.network import Network
from sitegen.records import Floats
from sitegen.summary import Reason

HIDDEN_UNITS = (160, 80)
EPOCHS = 40
TREES = 100
SMALLEST_LEAF = 0.0015  # Of the examples, which also bounds the size of the weights.
SUBSETS = 12

Classes = NDArray[np.intp]


def fit_network(features: Floats, classes: Classes, progress: Callable[[float], None]) -> Network:
    """Class 0 is to be kept, and the others follow the order of `Reason`."""
    mean, deviation = features.mean(axis=0), features.std(axis=0) + 1e-3
    standard = (features - mean) / deviation
    model = MLPClassifier(
        HIDDEN_UNITS,
        alpha=0.015,
        batch_size=min(128, len(classes)),
        random_state=np.random.RandomState(0),
    )
    history = []
    for epoch in range(EPOCHS):
        model.partial_fit(standard, classes, classes=np.arange(len(Reason) + 1))
        pairs = zip(model.coefs_, model.intercepts_, strict=True)
        history.append([np.vstack(pair) for pair in pairs])
        progress((epoch + 1) / EPOCHS)
    # The mean of the later epochs is steadier than the last alone.
    first, second, output = (
        np.mean(layer, axis=0) for layer in zip(*history[EPOCHS // 2 :], strict=True)
    )
    first[:-1] /= deviation[:, None]
    first[-1] -= mean @ first[:-1]
    return Network(first, second, output, np.array([reason.value for reason in Reason]))


def fit_forest(features: Floats, classes: Classes) -> Forest:
    """Bagged CART trees. Classes follow the order of `SCENES`, and all three must occur."""
    combinations = _class_score_combinations(features, classes)
    model = RandomForestClassifier(
        TREES,
        max_features=3,
        min_samples_leaf=SMALLEST_LEAF,
        class_weight="balanced",
        random_state=0,
    )
    return plain_forest(model.fit(features @ combinations, classes), combinations)


def _class_score_combinations(features: Floats, classes: Classes) -> Floats:
    """(features, 3 × SUBSETS): each class's logistic score, from random halves of the features."""
    rng = np.random.default_rng(0)
    deviation = features.std(axis=0) + 1e-3
    standard = (features - features.mean(axis=0)) / deviation
    weights = np.zeros((len(deviation), SUBSETS, len(SCENES)), np.float32)
    for subset in range(SUBSETS):
        seen = rng.random(len(deviation)) < 0.5
        model = LogisticRegression(C=0.004, class_weight="balanced", tol=1e-3, max_iter=1000)
        weights[seen, subset] = (
            model.fit(standard[:, seen], classes).coef_.T / deviation[seen, None]
        )
    return weights.reshape(len(deviation), -1)


def plain_forest(model: RandomForestClassifier, combinations: Floats) -> Forest:
    trees = [estimator.tree_ for estimator in model.estimators_]
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])

    def joined(name: str) -> NDArray[np.float64]:
        return np.concatenate([getattr(tree, name) for tree in trees])

    right = joined("children_right")
    leaf = right < 0
    return Forest(
        combinations=combinations,
        roots=roots.astype(np.uint32),
        combination=np.where(leaf, 0, joined("feature")).astype(np.uint16),
        threshold=np.where(leaf, -np.inf, joined("threshold")).astype(np.float32),
        right=np.where(leaf, np.arange(len(leaf)), right + roots.repeat(sizes)).astype(np.uint32),
        votes=np.round(joined("value")[:, 0] * 255).astype(np.uint8),
    )
