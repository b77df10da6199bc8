"""Reading a stretch of a copy's sound."""

import numpy as np
import pytest

from sitegen.video.soundtrack import read_sound
from tests.clips import SAMPLE_RATE, scene, tone, write_video


@pytest.mark.parametrize(("start", "end"), [(-1, 9), (0, 7), (4.25, 6), (4.9, 20)])
def test_a_sound_is_at_its_time_wherever_reading_starts(tmp_path, start, end):
    sound = np.zeros((6 * SAMPLE_RATE, 2))
    sound[4 * SAMPLE_RATE : int(4.5 * SAMPLE_RATE), 1] = tone(0.5)
    video = write_video(tmp_path / "a.mp4", [scene(0)] * 40, [sound], rate=5, sound_start=1)
    samples = read_sound(video, start, end, 16_000)
    loud = start + np.flatnonzero(abs(samples) > 0.08) / 16_000
    assert len(samples) == 16_000 * round(end - start, 3)
    assert (loud[0], loud[-1]) == pytest.approx((5, 5.5), abs=0.005)
    assert samples.max() == pytest.approx(0.15, abs=0.03)
