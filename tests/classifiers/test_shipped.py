"""The shipped weights, on pictures that are drawn here and not by the training's own brushes."""

import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont
from sklearn.datasets import load_sample_image

from sitegen.classifiers.forest import SCENES
from sitegen.classifiers.weights import load_classifiers
from sitegen.postprocess.features import measure
from sitegen.postprocess.removal import judge, removal_features
from sitegen.summary import Reason
from sitegen.training.drawing import resized

SHIPPED = load_classifiers(None)
TEMPLE, FLOWER = (
    cv2.resize(load_sample_image(f"{n}.jpg"), (320, 240)) for n in ("china", "flower")
)
NOISE = np.random.default_rng(0).normal(size=TEMPLE.shape)
HUES = [(1, 1, 1), (1, 1, 0), (0, 1, 1), (0, 1, 0), (1, 0, 1), (1, 0, 0), (0, 0, 1), (0, 0, 0)]
BARS = np.tile(np.repeat(HUES, 40, axis=0), (240, 1, 1)) * 191


def flat(*colour):
    return np.full_like(TEMPLE, colour)


def lettered(ground, text, at=(160, 120), size=28, ink="white"):
    image = Image.fromarray(ground.astype(np.uint8))
    ImageDraw.Draw(image).text(at, text, ink, ImageFont.load_default(size), anchor="mm")
    return np.array(image)


def countdown():
    picture = lettered(flat(170), "7", size=140, ink="black")
    picture[119:121] = picture[:, 159:161] = 0
    return cv2.circle(picture, (160, 120), 100, (0, 0, 0), 3)


def scratched_leader():
    picture = flat(205) + NOISE * 3
    picture[:, [40, 41, 130, 222, 223, 270]] = 110
    return picture


def sample(picture):
    return resized(picture.clip(0, 255).astype(np.uint8))


def semantic(pictures):
    return SHIPPED.forest.classify(measure(pictures).scene)


def verdict_on(picture, network=SHIPPED.network):
    return judge(removal_features(picture), network)


CASES = {
    "bars": (BARS, Reason.BARS),
    "washed-out bars with an ident": (lettered(BARS * 0.5 + 70 + NOISE * 5, "VTR 2"), Reason.BARS),
    "black": (flat(14) + NOISE * 3, Reason.BLACK),
    "lens cap": (TEMPLE * 0.03, Reason.BLACK),
    "recorder's screen": (lettered(flat(0, 0, 220), "PLAY", (50, 25), 20), Reason.BLANK),
    "no signal": (lettered(flat(0, 0, 250), "NO SIGNAL", size=20), Reason.BLANK),
    "watermarked black": (
        lettered(flat(2), "Copyright the City Film Archive", (95, 212), 11, "grey"),
        Reason.BLACK,
    ),
    "snow": (120 + NOISE * 70, Reason.SNOW),
    "countdown": (countdown(), Reason.LEADER),
    "scratched leader": (scratched_leader(), Reason.LEADER),
    "burnt out": (TEMPLE * 0.3 + 238, Reason.BURNT_OUT),
    "unfocused": (cv2.GaussianBlur(TEMPLE, (0, 0), 16), Reason.UNFOCUSED),
    "photograph": (TEMPLE, None),
    "portrait": (FLOWER[:, 90:225], None),
    "night": (TEMPLE * [0.12, 0.15, 0.22], None),
    "fog": (TEMPLE * 0.2 + 150, None),
    "sepia": (TEMPLE.mean(axis=2, keepdims=True) * [0.6, 0.5, 0.35] + 50, None),
    "worn tape": (cv2.blur(TEMPLE, (6, 1)) + NOISE * 20, None),
    "letterboxed": (np.pad(FLOWER[50:-50], [(50, 50), (0, 0), (0, 0)]), None),
    "small title": (lettered(flat(5), "The end", size=12), None),
    "title on blue": (lettered(flat(0, 0, 220), "Part two"), None),
    "large title on blue": (lettered(flat(0, 0, 220), "Part two", size=48), None),
    "two lines on a recorder's blue": (lettered(flat(0, 0, 250), "THE HARVEST\nReel 4"), None),
    "small title on navy": (lettered(flat(0, 0, 128), "Part two", size=20), None),
    "subtitle on black": (lettered(flat(2), "Where are you going?", (160, 205), 16), None),
    "green title on red": (lettered(flat(200, 30, 30), "HARVEST", size=40, ink="green"), None),
}


@pytest.mark.parametrize(("picture", "reason"), CASES.values(), ids=CASES)
def test_junk_goes_with_its_reason_and_content_stays(picture, reason):
    assert verdict_on(sample(picture)).reason == reason


@pytest.mark.parametrize(("probability", "removed"), [(0.4, False), (0.65, False), (0.75, True)])
def test_a_picture_goes_only_if_the_network_is_well_over_half_sure(probability, removed):
    output = np.zeros_like(SHIPPED.network.output)
    reasons = output.shape[1] - 1
    output[-1] = np.log([1 - probability, *[probability / reasons] * reasons])
    verdict = verdict_on(sample(TEMPLE), replace(SHIPPED.network, output=output))
    assert verdict.junk_probability == pytest.approx(probability)
    assert (verdict.reason is not None) == removed


def test_a_subject_in_the_middle_is_more_informative_than_one_at_the_edge():
    middle, edge = flat(90), flat(90)
    middle[80:160, 120:200] = edge[:80, :80] = TEMPLE[80:160, 60:140]
    first, second = (verdict_on(sample(picture)) for picture in (middle, edge))
    assert first.informativeness > second.informativeness > 0


def test_the_forest_tells_a_view_from_a_close_up():
    best = semantic([sample(TEMPLE), sample(FLOWER)]).argmax(axis=1)
    assert [SCENES[index] for index in best] == ["outdoor", "closeup"]


def test_signatures_do_not_depend_on_the_batch():
    pictures = [sample(picture) for picture, _ in CASES.values()]
    assert (semantic(pictures) == np.vstack([semantic([picture]) for picture in pictures])).all()


@given(st.integers(1, 128), st.booleans(), st.integers(0, 255), st.integers(0, 255))
def test_any_picture_gets_probabilities(side, upright, level, spread):
    shape = (128, side, 3) if upright else (side, 128, 3)
    picture = sample(np.random.default_rng(side).normal(level, spread, shape))
    verdict = verdict_on(picture)
    assert 0 <= verdict.junk_probability <= 1
    assert 0 <= verdict.informativeness <= 1
    assert semantic([picture]).sum() == pytest.approx(1)


def test_the_classifiers_do_not_import_the_stage_that_uses_them():
    code = "import sys, sitegen.classifiers.weights; exit('sitegen.postprocess' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_classifying_imports_none_of_the_libraries_of_training():
    modules = "sitegen.pipeline"
    code = f"import sys, {modules}; assert not {{'sklearn', 'scipy', 'torch'}} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
