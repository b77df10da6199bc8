"""The small networks that judge candidates. `sitegen.training.shots` trains them."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np

from sitegen.perceptron import output_scores
from sitegen.records import Floats

WEIGHTS = Path(__file__).with_name("weights.npz")
LAYERS = 3


@dataclass(frozen=True, eq=False)
class Network:
    """A perceptron with rectified hidden layers and a logistic output."""

    layers: tuple[Floats, ...]
    """Each is (inputs + 1, outputs); its last row is the bias."""

    def probability(self, features: Floats) -> Floats:
        """(m,) from (m, features)."""
        logits = output_scores(self.layers, features)[:, 0]
        return np.asarray((1 + np.tanh(logits / 2)) / 2, np.float32)


@dataclass(frozen=True)
class Networks:
    """`screen` picks, by cheap features alone, the spans that `gradual` then judges."""

    cut: Network
    screen: Network
    gradual: Network


@cache
def load_networks(path: Path = WEIGHTS) -> Networks:
    """Read arrays named `cut0`, `cut1` and so on."""
    with np.load(path) as arrays:
        return Networks(
            *(
                Network(tuple(arrays[f"{field.name}{depth}"] for depth in range(LAYERS)))
                for field in fields(Networks)
            )
        )
