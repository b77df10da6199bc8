"""The removal of meaningless keyframes (Ciocca and Schettini, section II.A)."""

from dataclasses import replace

import cv2
import numpy as np

from sitegen.classifiers.network import Network
from sitegen.postprocess import attention, quality, snow
from sitegen.records import Floats, Pixels, Sample, Verdict
from sitegen.summary import Reason

WORKING_SIZE = (128, 96)
CENTRAL_SHARE = 6  # Its place among the features.
REMOVAL_PROBABILITY = 0.7  # Above a half, because losing content is the worse error.


def judge(features: Floats, network: Network) -> Verdict:
    """Whether a picture is junk, and of what kind, by its `removal_features` alone."""
    probability, reason = network.classify(features)
    removed = probability > REMOVAL_PROBABILITY
    return Verdict(reason if removed else None, probability, float(features[CENTRAL_SHARE]))


def judge_in_time(sample: Sample, verdict: Verdict, network: Network) -> Verdict:
    """Revise the verdict on a sample's one frame by the frames around it.

    What lasts is not snow. What does not last gets a second look, without any rolling bars.
    """
    lumas = sample.nearby_luma
    if lumas is None or len(lumas) < 2:
        return verdict
    if verdict.reason is Reason.SNOW:
        lasts = not snow.shares_nothing(lumas)
        return replace(verdict, reason=None, junk_probability=0.0) if lasts else verdict
    if verdict.reason is None and snow.flickers(lumas) and snow.shares_nothing(lumas):
        second = judge(removal_features(snow.without_bars(sample.picture)), network)
        return second if second.reason is Reason.SNOW else verdict
    return verdict


def removal_features(picture: Pixels) -> Floats:
    """The paper's eight features, and then ours.

    Users' trained weights depend on these: a change needs a new `weights.FORMAT`.
    """
    colour = np.asarray(cv2.resize(picture, WORKING_SIZE), np.uint8)
    ycc = cv2.cvtColor(colour, cv2.COLOR_RGB2YCrCb)
    luma = ycc[..., 0].astype(np.float32)
    planes = np.array(cv2.split(cv2.resize(ycc, attention.MAP_SIZE)), np.float32)
    contrast = attention.contrast_maps(luma)
    regions = attention.regions_of_interest(contrast.sum(axis=0))
    parts = [
        quality.exposure(colour, planes[0]),
        np.array([attention.central_share(regions), attention.dispersion(regions)]),
        quality.tones(planes),
        quality.detail([*contrast, quality.colour_contrast(planes)]),
        quality.stripes(planes),
        quality.symmetry(luma),
        quality.rings(picture),
    ]
    return np.concatenate(parts, dtype=np.float32)
