"""The training command makes weights that the detector can use."""

import json
import sys

import numpy as np
from PIL import Image
from sklearn.datasets import load_sample_images

from sitegen.shots.networks import load_networks
from sitegen.training.shots.__main__ import main
from sitegen.training.shots.scoring import Score, score
from sitegen.training.shots.sources import read_video
from tests.clips import write_clip


def test_new_weights_find_the_cuts_of_a_clip(tmp_path, monkeypatch):
    footage, labels, stills = folders = [
        tmp_path / name for name in ("footage", "labels", "stills")
    ]
    for folder in folders:
        folder.mkdir()
    write_clip(footage / "clip.mp4", shots=3, seconds_each=1.0)
    cuts = [{"kind": "cut", "start": time, "end": time} for time in (1.0, 2.0)]
    (labels / "clip.mp4.json").write_text(json.dumps({"transitions": cuts, "unsure": []}))
    halves = [half for whole in load_sample_images().images for half in np.hsplit(whole, 2)]
    for number, half in enumerate(halves):
        Image.fromarray(half).save(stills / f"{number}.jpg")

    weights = tmp_path / "weights.npz"
    arguments = [str(stills), str(tmp_path), "--reels", "40", "--output", str(weights)]
    monkeypatch.setattr(sys, "argv", ["train_shots", *arguments])
    main()

    video = read_video(footage / "clip.mp4", labels)
    assert score(video, load_networks(weights)) == Score(found=2)
