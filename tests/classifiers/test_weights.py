"""Plain arrays give scikit-learn's answers, and weights of the wrong form are refused."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from sitegen.classifiers.network import Network
from sitegen.classifiers.weights import SHIPPED, load_classifiers, save_weights
from sitegen.errors import SitegenError
from sitegen.summary import Reason
from sitegen.training.fitting import plain_forest


def test_the_network_follows_its_layers():
    network = Network(
        first=np.float32([[1, -1], [1, 0]]),  # 2 becomes (3, 0).
        second=np.float32([[2], [5], [-5]]),  # That becomes 1.
        output=np.log(np.float32([[1, 2, 1], [1, 1, 5]])),  # The odds are 1 : 2 : 5.
        reasons=np.array(["snow", "black"]),
    )
    assert network.classify(np.float32([2])) == (pytest.approx(7 / 8), Reason.BLACK)


def test_the_plain_forest_votes_as_scikit_learn_does():
    rng = np.random.default_rng(0)
    features, unseen = rng.standard_normal((2, 300, 8), np.float32)
    combinations = rng.standard_normal((8, 5), np.float32)
    model = RandomForestClassifier(10, min_samples_leaf=3, random_state=0)
    model.fit(features @ combinations, features[:, :3].argmax(axis=1))
    expected = model.predict_proba(unseen @ combinations)
    assert plain_forest(model, combinations).classify(unseen) == pytest.approx(expected, abs=0.003)


def test_a_folder_replaces_only_the_classifiers_that_it_holds(tmp_path):
    shipped = load_classifiers(None)
    save_weights(replace(shipped.network, output=-shipped.network.output), tmp_path)
    loaded = load_classifiers(tmp_path)
    assert (loaded.network.output == -shipped.network.output).all()
    assert (loaded.forest.votes == shipped.forest.votes).all()


def test_the_shipped_weights_are_small():
    assert 0 < sum(path.stat().st_size for path in SHIPPED.glob("*.npz")) < 2_500_000


@pytest.mark.parametrize("name", ["", "absent"])
def test_a_folder_without_weights_is_refused(tmp_path, name):
    with pytest.raises(SitegenError, match="Give the folder that `sitegen train` wrote"):
        load_classifiers(tmp_path / name)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"words",
        (SHIPPED / "junk.npz").read_bytes()[:5000],
        (SHIPPED / "scenes.npz").read_bytes(),
    ],
    ids=["empty", "text", "cut short", "the other kind"],
)
def test_other_files_are_refused(tmp_path, content):
    (tmp_path / "junk.npz").write_bytes(content)
    with pytest.raises(SitegenError, match=r"junk\.npz: damaged, or not junk weights"):
        load_classifiers(tmp_path)


@pytest.mark.parametrize(
    ("kind", "name", "spoil", "message"),
    [
        ("junk", "format", lambda number: number + 1, "format 2.*Upgrade"),
        ("junk", "first", lambda layer: layer[1:], "damaged"),
        ("junk", "second", lambda layer: layer * np.nan, "damaged"),
        ("junk", "reasons", np.char.upper, "damaged"),
        ("junk", "reasons", lambda reasons: reasons.astype(object), "damaged"),
        ("scenes", "combinations", lambda weights: weights[1:], "damaged"),
        ("scenes", "combination", lambda columns: columns + 999, "damaged"),
        ("scenes", "right", np.zeros_like, "damaged"),
    ],
    ids=["later", "inputs", "NaN", "reasons", "pickle", "features", "columns", "endless"],
)
def test_arrays_of_the_wrong_form_are_refused(tmp_path, kind, name, spoil, message):
    with np.load(SHIPPED / f"{kind}.npz") as arrays:
        np.savez(tmp_path / f"{kind}.npz", **{**arrays, name: spoil(arrays[name])})
    with pytest.raises(SitegenError, match=message):
        load_classifiers(tmp_path)
