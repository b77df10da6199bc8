"""Cached analyses are kept until ANALYSIS_VERSION changes, so it has to follow what they hold."""

import numpy as np

import sitegen
from sitegen.store.cache import ANALYSIS_VERSION
from sitegen.store.digests import tree_digest
from tests.clips import scene, write_video
from tests.manual import ROOT

ADVICE = "The analysis has changed: raise ANALYSIS_VERSION in cache.py, and record it here."
WEIGHTS = [file for file in ROOT.glob("sitegen/*/*.npz") if file.parent.name != "recognise"]
RECORDED = {
    "version": 2,
    "weights": "b583fe1d9fedd32c615bce3f",
    "shots": [0, 1, 3, 7, 10],
    "keyframes": [(0, 5), (3, 1), (4, 3), (5, 2), (7, 4), (9, 0)],
    "removed": ["black"],
    "default level": 3,
}


def frames():
    """Black, a cut, a pan, a dissolve, and a view that returns."""
    yield from [scene(0) * 0] * 25
    yield from [scene(0)] * 50
    wide = np.hstack([scene(1), scene(2)])
    yield from (wide[:, 2 * step : 2 * step + 192].copy() for step in range(96))
    yield from (np.uint8(scene(2) * (1 - share) + scene(3) * share) for share in np.arange(25) / 25)
    yield from [scene(3)] * 50
    yield from [scene(0)] * 50


def test_the_version_follows_the_analysis(tmp_path):
    video = write_video(tmp_path / "a.mp4", frames(), options={"qp": "4"})
    summary = sitegen.summarise(video, cache=tmp_path).summary
    found = {
        "version": ANALYSIS_VERSION,
        "weights": tree_digest(sorted(WEIGHTS)),
        "shots": [round(shot.start) for shot in summary.shots],
        "keyframes": [(int(frame.start), frame.last_level) for frame in summary.keyframes],
        "removed": [str(frame.reason) for frame in summary.removed],
        "default level": summary.default_level,
    }
    assert found == RECORDED, ADVICE
