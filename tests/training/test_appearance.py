"""Fitting the model of appearance, with a made-up teacher."""

import cv2
import numpy as np

from sitegen.classifiers import appearance as shipped
from sitegen.postprocess.features import measure
from sitegen.training import appearance
from sitegen.training.drawing import resized
from tests.classifiers.test_shipped import flat, lettered
from tests.clips import scene


def test_it_learns_the_teachers_likeness_and_finds_cards(tmp_path, monkeypatch):
    def picture(seed):
        return resized(cv2.blur(scene(seed), [(1, 40), (40, 1)][seed % 2]))

    monkeypatch.setattr(appearance, "COMPONENTS", 60)
    monkeypatch.setattr(appearance, "DIMENSIONS", 40)
    monkeypatch.setattr(shipped, "SHIPPED", tmp_path / "appearance.npz")
    taught = np.eye(2, dtype=np.float32)[np.arange(60) % 2]
    appearance.save(appearance.fit([picture(seed) for seed in range(60)], taught), shipped.SHIPPED)
    model = shipped.load_appearance()

    title = resized(lettered(flat(5), "THE HARVEST\n1962"))
    *unseen, card = measure([*map(picture, range(100, 106)), title]).appearance
    points = np.array([model.embed(features) for features in unseen])
    assert np.allclose(np.linalg.norm(points, axis=1), 1)
    alike, same_kind = points @ points.T, np.add.outer(range(6), range(6)) % 2 == 0
    assert alike[same_kind].min() > alike[~same_kind].max()
    assert [model.is_card(features) for features in (*unseen, card)] == [False] * 6 + [True]
