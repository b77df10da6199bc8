"""Every measure of a batch of pictures, taken once for all that read them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sitegen.postprocess.removal import removal_features
from sitegen.postprocess.scenes import scene_features
from sitegen.postprocess.signatures import edge_layout, pictorial_signatures
from sitegen.records import Floats, Pixels


@dataclass(frozen=True, eq=False)
class Features:
    """Each has a row for each picture."""

    pictorial: Floats
    removal: Floats
    scene: Floats
    layout: Floats
    appearance: Floats
    """The last three together. `appearance.npz` was trained on these."""


def measure(pictures: Sequence[Pixels]) -> Features:
    """The features of at least one RGB picture."""
    pictorial = pictorial_signatures(pictures)
    removal = np.array([removal_features(picture) for picture in pictures])
    scene = scene_features(pictures, pictorial)
    layout = np.array([edge_layout(picture) for picture in pictures])
    return Features(pictorial, removal, scene, layout, np.hstack([scene, np.sqrt(layout), removal]))
