"""Cached copies are kept until COPY_VERSION changes, so it has to follow what a copy holds."""

from fractions import Fraction

import av
import numpy as np
import pytest

from sitegen.summary import Passage
from sitegen.video.cuts import COPY_VERSION, Cut
from tests.clips import scene, tone, write_video
from tests.video.probing import heard, payloads, played, read

ADVICE = "A copy's content has changed: raise COPY_VERSION in cuts.py, and record it here."
RECORDED_VERSION = 1
# What other versions of the codecs leave alone, and then what they may move by a little.
RECORDED = {
    "untouched": (
        "60 frames of 96x64 at 1.00, matrix 6, keys at [0.0, 5.0], 1 channel at 48000 Hz",
        [6811, 104.9, 8.5, 211.8],
    ),
    "encoded": (
        "60 frames of 96x64 at 1.33, matrix 6, keys at [0.0, 4.0], 1 channel at 48000 Hz",
        [12705, 104.8, 8.2, 211.8],
    ),
    "cut": (
        "52 frames of 72x48 at 1.00, matrix 6, keys at [0.0, 0.6, 1.6], 1 channel at 48000 Hz",
        [7401, 94.1, 8.0, 188.5],
    ),
}


def widen(output):
    output.streams.video[0].codec_context.sample_aspect_ratio = Fraction(4, 3)


TAPE = {"codec": "mpeg2video", "options": {"flags": "+ildct"}, "prepare": widen}
CASES = {
    "untouched": ({}, {}),
    "encoded": (TAPE | {"sound_codec": "pcm_s16le"}, {}),
    "cut": ({}, {"cut": Cut(0.4, 5.6, (Passage(1, 2),)), "max_lines": 48}),
}


def described(copy):
    frames, (samples, rate, _) = played(copy), heard(copy)
    with av.open(str(copy)) as container:
        aspect = container.streams.video[0].sample_aspect_ratio or 1
    first = frames[0]
    form = (
        f"{len(frames)} frames of {first.width}x{first.height} at {float(aspect):.2f}, matrix"
        f" {first.colorspace}, keys at {[round(f.time, 2) for f in frames if f.key_frame]},"
        f" {len(samples)} channel at {rate} Hz"
    )
    luma = np.array([frame.to_ndarray(format="gray") for frame in frames], float)
    detail = np.abs(np.diff(luma, axis=1)).mean()
    return form, [sum(map(len, payloads(copy, "video"))), luma.mean(), detail, 1000 * samples.std()]


@pytest.mark.parametrize("case", CASES)
def test_a_copy_holds_what_it_held_at_this_version(tmp_path, case):
    stored, settings = CASES[case]
    pictures = [np.roll(scene(0, (96, 64)), index, axis=1) for index in range(60)]
    path = write_video(tmp_path / "a.mov", pictures, [tone(6)], rate=10, **stored)
    form, measures = described(read(path, **settings).copy)
    assert (COPY_VERSION, form) == (RECORDED_VERSION, RECORDED[case][0]), ADVICE
    assert measures == pytest.approx(RECORDED[case][1], rel=0.08), ADVICE
