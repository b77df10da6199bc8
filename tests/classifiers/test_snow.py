"""Removal that sees time, through real encoding and sampling."""

import av
import cv2
import numpy as np
import pytest

from sitegen.postprocess.removal import judge_in_time
from sitegen.postprocess.snow import with_nearby_luma
from sitegen.records import Frames, Sample
from sitegen.summary import Reason
from sitegen.video.reading import read_frames
from tests.classifiers.test_shipped import SHIPPED, TEMPLE, flat, lettered, verdict_on

ROWS, COLUMNS, _ = np.indices((240, 320, 1))
CROWD = cv2.resize(np.random.default_rng(0).uniform(0, 255, (110, 180, 3)), (480, 300))


def noise(seed):
    grain = np.random.default_rng(seed).normal(size=(240, 160))
    return cv2.resize(grain, (320, 240))[..., None].repeat(3, axis=2)


def static(step):
    return (120 + 55 * noise(step)).clip(0, 255)


def under_bars(step):
    return static(step) * np.where((ROWS + 4 * step) % 100 < 30, 0.25, 1)


def samples_of(scene, path, crf=23):
    with av.open(path, "w") as film:
        stream = film.add_stream("libx264", 25, {"preset": "veryfast", "crf": str(crf)})
        stream.width, stream.height = 320, 240
        for step in range(20):
            picture = np.ascontiguousarray(scene(step).clip(0, 255), np.uint8)
            film.mux(stream.encode(av.VideoFrame.from_ndarray(picture)))
        film.mux(stream.encode())
    return [sample for batch in with_nearby_luma(read_frames(path)) for sample in batch.samples]


def reasons(samples):
    return {
        judge_in_time(each, verdict_on(each.picture), SHIPPED.network).reason for each in samples
    }


SNOW = {
    "plain": static,
    "each frame twice": lambda step: static(step // 2),
    "rolling bars": under_bars,
    "bars and a recorder's display": lambda step: lettered(under_bars(step), "PLAY", (50, 25), 20),
    "bars between borders": lambda step: under_bars(step) * (abs(COLUMNS - 160) < 120),
}
CONTENT = {
    "a weak signal": lambda step: TEMPLE * 0.5 + 60 + 40 * noise(step),
    "a title on grainy black": lambda step: lettered(flat(20), "The end") + 10 * noise(step),
    "a whip pan": lambda step: np.roll(TEMPLE, (31 * step, 57 * step), (0, 1))[:: (-1) ** step],
}


@pytest.mark.parametrize("crf", [20, 36])
@pytest.mark.parametrize("scene", SNOW.values(), ids=SNOW)
def test_snow_goes(scene, crf, tmp_path):
    assert reasons(samples_of(scene, tmp_path / "v.mp4", crf)) == {Reason.SNOW}


@pytest.mark.parametrize("scene", CONTENT.values(), ids=CONTENT)
def test_content_that_changes_with_every_frame_stays(scene, tmp_path):
    assert reasons(samples_of(scene, tmp_path / "v.mp4")) == {None}


@pytest.mark.parametrize(("down", "across"), [(0, 0), (0, 5), (3, 0)], ids=["still", "pan", "roll"])
def test_what_looks_like_snow_but_lasts_stays(down, across, tmp_path):
    def crowd(step):
        return CROWD[down * step :, across * step :][:240, :320] + 3 * noise(step)

    samples = samples_of(crowd, tmp_path / "v.mp4")
    assert {verdict_on(sample.picture).reason for sample in samples} == {Reason.SNOW}
    assert reasons(samples) == {None}


def test_only_nearby_frames_that_exist_are_kept():
    luma = np.arange(9, dtype=np.uint8).reshape(-1, 1, 1)
    samples = tuple(Sample(index / 20, TEMPLE, 0, bytes) for index in (0, 4, 8))
    (batch,) = with_nearby_luma([Frames(np.arange(9) / 20, luma, luma, samples)])
    nearby = [sample.nearby_luma.ravel().tolist() for sample in batch.samples]
    assert nearby == [[0, 2], [4, 2, 6], [8, 6]]
