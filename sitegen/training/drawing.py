"""Drawing tools for training examples. Places and sizes are shares of a picture."""

import string
from collections.abc import Sequence
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from sitegen.records import PICTURE_SIDE, Floats, Pixels

Colour = tuple[float, ...]
Option = TypeVar("Option")

LUMA_WEIGHTS = np.array([0.299, 0.587, 0.114])
FONTS = (cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_DUPLEX, cv2.FONT_HERSHEY_TRIPLEX)


def chance(rng: Generator, probability: float) -> bool:
    return rng.random() < probability


def pick(rng: Generator, options: Sequence[Option]) -> Option:
    return options[int(rng.integers(len(options)))]


def between(rng: Generator, low: float, high: float) -> float:
    """A random amount, as likely to be doubled as halved."""
    return float(low * (high / low) ** rng.random())


def pixels(values: ArrayLike) -> Pixels:
    return np.clip(np.add(values, 0.5, dtype=np.float32), 0, 255).astype(np.uint8)


def resized(picture: Pixels, side: int = PICTURE_SIDE) -> Pixels:
    """The picture with `side` pixels on its longer side."""
    scale = side / max(picture.shape)
    size = [max(1, round(length * scale)) for length in picture.shape[1::-1]]
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(picture, size, interpolation=method), np.uint8)


def grey(level: float) -> Colour:
    return (level, level, level)


def any_colour(rng: Generator) -> Colour:
    """Black, white, a grey, a blue or any other colour, about equally often."""
    blue = (rng.uniform(0, 70), rng.uniform(0, 80), rng.uniform(120, 255))
    others = [tuple(rng.uniform(0, 255, 3)), tuple(255 * rng.beta(0.5, 0.5, 3))]
    greys = [grey(rng.uniform(*levels)) for levels in [(0, 8), (0, 30), (225, 255), (30, 225)]]
    return pick(rng, [blue, *others, *greys])


def recorder_blue(rng: Generator) -> Colour:
    """The pure, bright blue that a recorder shows when it has no picture."""
    blue = min(255, rng.uniform(190, 265))
    red, green = 0.4 * (blue - 175) * rng.random(2) ** 2
    return (red, green, blue)


def largest_message(blue: Colour) -> float:
    """The height at which a line in the middle of a recorder's blue becomes a title.

    Nothing else tells the two apart, so the duller the blue, the more is given to titles.
    """
    return float(np.interp(blue[2], (215, 245), (0.065, 0.095)))


def ink_for(paper: Colour, rng: Generator) -> Colour:
    """A colour that can be read on `paper`."""
    while True:
        ink = any_colour(rng)
        difference = np.subtract(ink, paper)
        if abs(difference @ LUMA_WEIGHTS) > 60 or np.ptp(difference) > 160:
            return ink


def canvas(like: Pixels, colour: Colour) -> Pixels:
    """A plain picture of twice the size, so that thin strokes fade as they do in a video."""
    sheet = np.empty((2 * like.shape[0], 2 * like.shape[1], 3), np.uint8)
    box(sheet, 0, 0, 1, 1, colour)
    return sheet


def point(sheet: Pixels, x: float, y: float) -> tuple[int, int]:
    return round(x * sheet.shape[1]), round(y * sheet.shape[0])


def box(sheet: Pixels, x: float, y: float, width: float, height: float, colour: Colour) -> None:
    cv2.rectangle(sheet, point(sheet, x, y), point(sheet, x + width, y + height), colour, -1)


def line(sheet: Pixels, ends: Sequence[float], colour: Colour, thickness: int = 1) -> None:
    start, end = point(sheet, *ends[:2]), point(sheet, *ends[2:])
    cv2.line(sheet, start, end, colour, thickness, cv2.LINE_AA)


def words(rng: Generator, length: int) -> str:
    alphabet = pick(rng, [string.ascii_uppercase, string.ascii_lowercase, "0123456789:"])
    return "".join(rng.choice(list(alphabet + " " * (len(alphabet) // 6)), length)).strip() or "A"


def write(
    sheet: Pixels,
    text: str,
    at: tuple[float, float],
    size: tuple[float, float],
    ink: Colour,
    rng: Generator,
) -> None:
    """Letter the text in some typeface, stretched to fill `size` and centred on `at`."""
    font, weight = pick(rng, FONTS), pick(rng, [1, 1, 2])
    (width, height), descent = cv2.getTextSize(text, font, 0.8, weight)
    letters = np.zeros((height + descent + 2, width + 2), np.uint8)
    cv2.putText(letters, text, (1, height), font, 0.8, grey(255), weight, cv2.LINE_AA)
    left, top = point(sheet, max(0, at[0] - size[0] / 2), max(0, at[1] - size[1] / 2))
    width, height = point(sheet, *size)
    place = sheet[top : top + max(height, 3), left : left + max(width, 3)]
    if place.size:
        cover = cv2.resize(letters, place.shape[1::-1], interpolation=cv2.INTER_AREA) / 255
        place[:] = pixels(place + cover[..., None] * np.subtract(ink, place))


def clouds(like: Pixels, rng: Generator, cells: tuple[int, int], channels: int = 1) -> Floats:
    """(height, width, channels) smooth noise of about unit strength, in cells down and across."""
    coarse = rng.standard_normal((*cells, channels), np.float32)
    smooth = cv2.resize(coarse, like.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    return np.asarray(smooth, np.float32).reshape(*like.shape[:2], channels)


def blurred(picture: Pixels, sigma: float) -> Pixels:
    return np.asarray(cv2.GaussianBlur(picture, (0, 0), sigma), np.uint8)


def contrast(picture: Pixels) -> int:
    """The widest range of luma or of a colour difference, in levels, leaving out single pixels."""
    planes = cv2.split(cv2.blur(cv2.cvtColor(picture, cv2.COLOR_RGB2YCrCb), (2, 2)))
    return max(int(np.ptp(plane)) for plane in planes)
