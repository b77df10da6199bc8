"""The removal of meaningless keyframes (Ciocca and Schettini, section II.A)."""

import cv2
import numpy as np

from sitegen.classifiers.network import Network
from sitegen.postprocess import attention, quality, snow
from sitegen.records import Floats, Pixels, Verdict
from sitegen.summary import Reason

WORKING_SIZE = (128, 96)
CENTRAL_SHARE = 6  # Its place among the features.
REMOVAL_PROBABILITY = 0.7  # Above a half, because losing content is the worse error.


def judge(picture: Pixels, network: Network, moment: Pixels | None = None) -> Verdict:
    """Whether an RGB picture is junk, and of what kind. `moment` is that of its `Sample`.

    Time has the last word on snow: what lasts is not snow, and what does not last gets a second
    look, without any bars that roll over it.
    """
    features = removal_features(picture)
    probability, reason = network.classify(features)
    if moment is not None and len(moment) > 1:
        if not snow.shares_nothing(moment):
            probability = 0.0 if reason is Reason.SNOW else probability
        elif probability <= REMOVAL_PROBABILITY:
            second = network.classify(removal_features(snow.without_bars(picture)))
            probability, reason = second if second[1] is Reason.SNOW else (probability, reason)
    removed = probability > REMOVAL_PROBABILITY
    return Verdict(reason if removed else None, probability, float(features[CENTRAL_SHARE]))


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
