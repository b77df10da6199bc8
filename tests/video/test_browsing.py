from fractions import Fraction

import numpy as np
import pytest

from sitegen.video.browsing import pictures_between
from tests.clips import write_video


def greys(count):
    return [np.full((48, 64, 3), 4 * index, np.uint8) for index in range(count)]


def numbers(video, start, end):
    pictures = pictures_between(video, start, end, 0.5, 720)
    return [(time, round(picture.mean() / 4)) for time, picture in pictures]


@pytest.mark.parametrize("start", [0, 0.1, 4.9, 5, 7.5, 9.4, 30])
def test_a_stretch_has_the_pictures_of_its_times(tmp_path, start):
    video = write_video(tmp_path / "video.mp4", greys(60), rate=6, options={"g": "30", "crf": "1"})
    times = [half / 2 for half in range(20) if start <= half / 2 < start + 2]
    assert numbers(video, start, start + 2) == [(time, time * 6) for time in times]


def test_a_picture_lasts_until_the_next(tmp_path):
    video = write_video(
        tmp_path / "video.mp4", greys(4), rate=1, stamps=[0, 1, 60, 61], options={"bf": "0"}
    )
    assert numbers(video, 59, 60.5) == [(59, 1), (59.5, 1), (60, 2)]


@pytest.mark.parametrize(
    ("aspect", "turn", "max_lines", "shape"),
    [(1, 0, 24, (24, 32)), (2, 0, 720, (48, 128)), (0.5, 0, 720, (96, 64)), (1, 90, 720, (64, 48))],
)
def test_pictures_are_upright_with_square_pixels(tmp_path, aspect, turn, max_lines, shape):
    def prepare(output):
        output.streams.video[0].codec_context.sample_aspect_ratio = Fraction(aspect)
        output.streams.video[0].set_display_rotation(turn)

    video = write_video(tmp_path / "video.mp4", greys(2), prepare=prepare)
    ((_, picture),) = pictures_between(video, 0, 1, 0.5, max_lines)
    assert picture.shape == (*shape, 3)
