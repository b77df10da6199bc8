"""What the junk network learns from: real pictures, and junk and content made from them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from sitegen.records import Pixels
from sitegen.summary import Reason
from sitegen.training import made_content, made_junk, wear
from sitegen.training.drawing import chance, contrast, pick

LEAST_CONTRAST = 24  # Levels. A fainter picture is not taught as content.


@dataclass(frozen=True)
class Recipe:
    """How one kind of example is made, what it is, and how often it comes up."""

    make: Callable[[Pixels, Generator], Pixels]
    reason: Reason | None
    weight: int


RECIPES = (
    Recipe(made_content.plain, None, 18),
    Recipe(made_content.soft, None, 6),
    Recipe(made_content.night, None, 8),
    Recipe(made_content.fog, None, 4),
    Recipe(made_content.bright, None, 4),
    Recipe(made_content.sky, None, 3),
    Recipe(made_content.stars, None, 2),
    Recipe(made_content.spotlit, None, 2),
    Recipe(made_content.captioned, None, 4),
    Recipe(made_content.slide, None, 8),
    Recipe(made_content.title, None, 16),
    Recipe(made_content.blue_title, None, 10),
    Recipe(made_content.lecture_slide, None, 4),
    Recipe(made_content.logo, None, 3),
    Recipe(made_content.chart, None, 3),
    Recipe(made_content.cartoon, None, 2),
    Recipe(made_junk.bars, Reason.BARS, 8),
    Recipe(made_junk.test_card, Reason.BARS, 3),
    Recipe(made_junk.black, Reason.BLACK, 4),
    Recipe(made_junk.watermarked_black, Reason.BLACK, 1),
    Recipe(made_junk.lens_cap, Reason.BLACK, 3),
    Recipe(made_junk.blank, Reason.BLANK, 6),
    Recipe(made_junk.no_signal, Reason.BLANK, 4),
    Recipe(made_junk.snow, Reason.SNOW, 4),
    Recipe(made_junk.countdown, Reason.LEADER, 4),
    Recipe(made_junk.blank_leader, Reason.LEADER, 5),
    Recipe(made_junk.burnt_out, Reason.BURNT_OUT, 3),
    Recipe(made_junk.unfocused, Reason.UNFOCUSED, 6),
)
_WEIGHTED_RECIPES = [recipe for recipe in RECIPES for _ in range(recipe.weight)]


def made_example(still: Pixels, rng: Generator) -> tuple[Pixels, Reason | None]:
    """A picture at the working size, and why it should be removed, if it should."""
    while True:
        recipe = pick(rng, _WEIGHTED_RECIPES)
        picture = recipe.make(wear.reframed(still, rng), rng)
        if recipe.reason or contrast(picture) >= LEAST_CONTRAST:
            return worn(picture, recipe.reason, rng), recipe.reason


def worn(picture: Pixels, reason: Reason | None, rng: Generator) -> Pixels:
    """Both classes wear alike, so that wear alone tells the network nothing."""
    strength = contrast(picture)
    if reason is None and strength > 80 and chance(rng, 0.18):
        picture = wear.scratched(picture, rng)
    if chance(rng, 0.15):
        picture = wear.vignetted(picture, rng)
    if chance(rng, 0.15):
        picture = wear.frayed(picture, rng)
    if chance(rng, 0.08):
        picture = wear.boxed(picture, rng)
    # Content must still show through its noise.
    most_noise = float(np.clip(strength / 12, 7 if reason else 2, 16))
    return wear.recorded(picture, rng, most_noise)
