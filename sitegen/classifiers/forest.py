"""The forest that tells indoor, outdoor and close-up pictures apart, as plain arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sitegen.records import Floats

SCENES = ("indoor", "outdoor", "closeup")
FEATURE_COUNT = 932


@dataclass(frozen=True, eq=False)
class Forest:
    """The nodes of every tree in one table, each tree in depth-first order.

    The trees split on linear combinations of the features, which CART allows and which carry over
    to unseen films far better than single features do. A picture whose `combination` is at most
    `threshold` goes on to the next node, and any other to `right`. A leaf is its own `right`, with
    a threshold that nothing meets.
    """

    combinations: Floats
    """(FEATURE_COUNT, combinations) the weight of each feature in each."""
    roots: NDArray[np.uint32]
    combination: NDArray[np.uint16]
    threshold: Floats
    right: NDArray[np.uint32]
    votes: NDArray[np.uint8]
    """(nodes, 3) how a leaf shares about 255 votes among SCENES."""

    def classify(self, features: Floats) -> Floats:
        """(n, 3) shares of the votes, for (n, FEATURE_COUNT) features."""
        # Row by row, so that rounding does not depend on the size of the batch.
        values = (features[:, None] @ self.combinations)[:, 0]
        rows = np.arange(len(features))[:, None]
        nodes = np.tile(self.roots, (len(features), 1))
        while ((right := self.right[nodes]) != nodes).any():
            goes_left = values[rows, self.combination[nodes]] <= self.threshold[nodes]
            nodes = np.where(goes_left, nodes + 1, right)
        votes = self.votes[nodes].sum(axis=1)
        return np.asarray(votes / votes.sum(axis=1, keepdims=True), np.float32)

    def is_valid(self) -> bool:
        """Whether the arrays fit each other and the features, and every walk ends at a leaf."""
        count, width = self.right.size, self.combinations.size // FEATURE_COUNT
        forms = [(array.dtype, array.shape) for array in vars(self).values()]
        if forms != [
            (np.float32, (FEATURE_COUNT, width)),
            (np.uint32, (max(self.roots.size, 1),)),
            (np.uint16, (count,)),
            (np.float32, (count,)),
            (np.uint32, (count,)),
            (np.uint8, (count, len(SCENES))),
        ]:
            return False
        nodes = np.arange(count)
        ends = (self.right == nodes) & np.isneginf(self.threshold)
        ends &= (self.votes[:, 0] | self.votes[:, 1] | self.votes[:, 2]) > 0
        leads_on = (self.right > nodes) & (self.right < count)
        in_range = (self.roots < count).all() and (self.combination < width).all()
        return bool(in_range and (ends | leads_on).all())
