import cv2
import numpy as np
import pytest

from sitegen.recognise.text_following import Follower, Frame
from sitegen.recognise.text_sightings import Box
from tests.clips import scene

BOX = Box(0.05, 0.42, 0.65, 0.54)
GROUND = scene(0, (320, 200))[..., 0] // 2


def frame(time, text="Platform number 5", rise=0, strength=1.0):
    lettered = cv2.putText(GROUND.copy(), text, (20, 100 - rise), 0, 0.6, 255, 2)
    return Frame(time, cv2.addWeighted(lettered, strength, GROUND, 1 - strength, 0))


def followed(frames):
    follower = Follower(frame(0), BOX)
    follower.follow(frames)
    return follower


def test_a_line_that_is_cut_is_gone_at_once():
    assert followed([frame(0.25), frame(0.5, ""), frame(0.75)]).gone == 0.5


@pytest.mark.parametrize("direction", [1, -1], ids=["out", "in"])
@pytest.mark.parametrize("seconds", [0.5, 1, 2])
def test_a_line_that_fades_is_not_gone_while_it_shows(direction, seconds):
    times = np.arange(0.25, 4, 0.25)
    follower = followed(frame(direction * t, strength=max(0, 1 - t / seconds)) for t in times)
    assert seconds <= direction * follower.gone <= seconds + 1


def test_a_rolling_line_needs_no_second_reading():
    follower = followed(frame(count / 4, rise=9 * count) for count in range(1, 5))
    assert follower.is_unchanged()
    assert follower.box.top == pytest.approx(BOX.top - 36 / 200)


def test_one_new_digit_is_a_change():
    follower = followed([frame(0.25, "Platform number 7")])
    assert follower.gone is None and not follower.is_unchanged()
