"""What is learnt about how pictures look: which are alike, and which are titles or slides."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sitegen.perceptron import output_scores
from sitegen.records import Floats

SHIPPED = Path(__file__).with_name("appearance.npz")


@dataclass(frozen=True, eq=False)
class Appearance:
    """Both parts read all of a picture's features, in standard units."""

    mean: Floats
    deviation: Floats
    projection: Floats
    """(features, d) to a space in which like pictures lie in like directions."""
    card_hidden: Floats
    card_output: Floats

    def embed(self, features: Floats) -> Floats:
        """(d,) at unit length, for one picture's features."""
        point = self._standard(features) @ self.projection
        return np.asarray(point / np.linalg.norm(point), np.float32)

    def is_card(self, features: Floats) -> bool:
        """Whether the picture is mainly lettering, as a title card or a slide is."""
        layers = self.card_hidden, self.card_output
        return bool(output_scores(layers, self._standard(features)).item() > 0)

    def _standard(self, features: Floats) -> Floats:
        return (features - self.mean) / self.deviation


def load_appearance() -> Appearance:
    with np.load(SHIPPED) as arrays:
        return Appearance(**{name: array.astype(np.float32) for name, array in arrays.items()})
