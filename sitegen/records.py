"""The records that pass between the stages of the analysis, in the order of their making."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sitegen.summary import Chapter, Keyframe, Reason, RemovedFrame

Pixels = NDArray[np.uint8]
Floats = NDArray[np.float32]

LUMA_SHAPE = (36, 64)
CHROMA_SHAPE = (9, 16)
PICTURE_SIDE = 128  # The working size that Ciocca and Schettini use.


@dataclass(frozen=True, eq=False)
class Sample:
    """A frame that may become a keyframe. There are about two a second, and one after a jump."""

    time: float
    picture: Pixels
    """Upright RGB without black borders, PICTURE_SIDE on its longer side. Shapes may differ."""
    motion: float
    """Mean change of luma since the frame before, from 0 to 1."""
    thumbnail: Callable[[], bytes]
    """Encodes the whole frame for the site. It holds up to 0.5 MB, so let samples go early."""
    in_transition: bool = False
    nearby_luma: Pixels | None = None
    """(1 to 3, *LUMA_SHAPE) its own miniature, then those of frames just before and after."""


@dataclass(frozen=True, eq=False)
class Frames:
    """A run of consecutive frames in miniature, and the samples taken from among them.

    The miniatures are studio-range YCbCr, squeezed to one shape, with any borders still on.
    """

    times: NDArray[np.float64]
    """(n,) seconds, increasing."""
    luma: Pixels
    """(n, *LUMA_SHAPE)"""
    chroma: Pixels
    """(n, 2, *CHROMA_SHAPE)"""
    samples: tuple[Sample, ...]


@dataclass(frozen=True)
class Transition:
    """A change of shot. A cut starts and ends at the time of the new shot's first frame."""

    start: float
    end: float

    @property
    def boundary(self) -> float:
        return (self.start + self.end) / 2


@dataclass(frozen=True, eq=False)
class Candidate:
    """A keyframe of the region thesaurus, and how many seconds of its shot look most like it."""

    sample: Sample
    seconds: float
    variation: float
    """How much the picture changes in those seconds: 0 if it is still, about 1 if wholly."""


@dataclass(frozen=True)
class Verdict:
    """What the removal stage makes of a picture. `reason` is None for one to keep."""

    reason: Reason | None
    junk_probability: float
    informativeness: float
    """The share of the picture's centre that draws attention, from 0 to 1."""


@dataclass(frozen=True, eq=False)
class Described:
    """A candidate reduced to numbers, few enough to keep for the whole video."""

    time: float
    seconds: float
    variation: float
    verdict: Verdict
    pictorial: Floats
    """(156,) colours, wavelet statistics and edge directions."""
    semantic: Floats
    """(3,) the probabilities of indoor, outdoor and close-up."""
    layout: Floats
    """(96,) the picture's edges by place and direction."""
    embedding: Floats
    """At unit length. Pictures of like subjects have near ones."""
    appeal: float
    """How clear and well lit it is, from 0 to 1."""
    aspect: float
    """Width over height, inside any borders."""
    card: Pixels | None
    """A title card or a slide in miniature; None for any other picture."""


@dataclass(frozen=True, eq=False)
class Analysis:
    """All that is learnt from a master's frames. Any part of it can be summarised from this.

    It is cached, so it holds only records, plain values and arrays.
    """

    transitions: tuple[Transition, ...]
    described: tuple[Described, ...]


@dataclass(frozen=True)
class Levels:
    """The outcome of post-processing; `Summary` explains the fields."""

    keyframes: tuple[Keyframe, ...]
    removed: tuple[RemovedFrame, ...]
    default_level: int
    merge_costs: tuple[float, ...]
    fisher_index: tuple[float, ...]
    chapters: tuple[Chapter, ...]
    highlights: tuple[int, ...]
    """Indices into `keyframes`, the poster first."""
    warnings: tuple[str, ...]
