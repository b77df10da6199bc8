"""The network that recognises junk, as plain arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sitegen.perceptron import output_scores
from sitegen.records import Floats
from sitegen.summary import Reason

FEATURE_COUNT = 152


@dataclass(frozen=True, eq=False)
class Network:
    """Two hidden layers of rectified units, and a softmax over "keep" and then `reasons`.

    Each layer is (inputs + 1, outputs), with the biases in its last row.
    """

    first: Floats
    second: Floats
    output: Floats
    reasons: NDArray[np.str_]

    def classify(self, features: Floats) -> tuple[float, Reason]:
        """The probability that one picture is junk, and its likeliest kind."""
        scores = output_scores((self.first, self.second, self.output), features)
        odds = np.exp(scores - scores.max())
        return float(1 - odds[0] / odds.sum()), Reason(self.reasons[scores[1:].argmax()])

    def is_valid(self) -> bool:
        """Whether the arrays fit each other and the features."""
        inputs = FEATURE_COUNT
        for layer in (self.first, self.second, self.output):
            if layer.dtype != np.float32 or layer.shape[:-1] != (inputs + 1,):
                return False
            if not np.isfinite(layer).all():
                return False
            inputs = layer.shape[1]
        return self.reasons.shape == (inputs - 1,) and set() < set(self.reasons) <= set(Reason)
