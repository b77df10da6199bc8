"""What age, tape and compression do to a picture, whether it is junk or not."""

import cv2
import numpy as np
from numpy.random import Generator

from sitegen.records import Pixels
from sitegen.training import drawing as draw
from sitegen.training.drawing import between, chance, pick

ASPECTS = (4 / 3, 4 / 3, 4 / 3, 1.22, 1.47, 1.47, 16 / 9, 16 / 9, 16 / 9, 2.35, 1, 3 / 4, 9 / 16)


def reframed(picture: Pixels, rng: Generator) -> Pixels:
    """A part of the picture in one of video's shapes, at the working size, perhaps mirrored."""
    height, width = picture.shape[:2]
    aspect = pick(rng, ASPECTS)
    across = min(width, height * aspect) * rng.uniform(0.85, 1)
    down = across / aspect
    top, left = int(rng.uniform(0, height - down)), int(rng.uniform(0, width - across))
    part = picture[top : top + int(down) + 1, left : left + int(across) + 1]
    return draw.resized(part[:, :: pick(rng, [1, -1])])


def faded(picture: Pixels, rng: Generator) -> Pixels:
    """Perhaps monochrome, washed out, or with a colour cast such as sepia."""
    saturation = pick(rng, [1, 1, 0, rng.uniform(0.2, 1.3)])
    mix = saturation * np.eye(3) + (1 - saturation) * draw.LUMA_WEIGHTS
    gain = pick(rng, [1, 1, rng.uniform(0.35, 1)])
    cast = pick(rng, [np.ones(3), np.ones(3), rng.uniform(0.6, 1.15, 3), np.array([1, 0.85, 0.6])])
    lift = np.full(3, (1 - gain) * rng.uniform(0, 200))
    matrix = cast[:, None] * np.column_stack([gain * mix, lift])
    return np.asarray(cv2.transform(picture, matrix), np.uint8)


def scratched(picture: Pixels, rng: Generator) -> Pixels:
    """With the upright scratches, dust and hairs of a much-projected print."""
    marks = draw.canvas(picture, draw.grey(128))
    for _ in range(rng.integers(pick(rng, [3, 10]))):
        x, slant = rng.random(), rng.normal(0, 0.01)
        top, bottom = pick(rng, [(0, 1), (0, 1), tuple(rng.random(2))])
        shade = draw.grey(rng.uniform(0, 255))
        draw.line(marks, (x, top, x + slant, bottom), shade, pick(rng, [1, 1, 2]))
    # Dust on a print is all black, and dust on its negative all white.
    shades, coarsest = pick(rng, [(0, 255), (0, 30), (225, 255)]), pick(rng, [2, 3, 5])
    for _ in range(int(between(rng, 2, 50))):
        spot = rng.random(2)
        ends = (*spot, *spot + rng.normal(0, between(rng, 0.001, 0.015), 2))
        draw.line(marks, ends, draw.grey(rng.uniform(*shades)), int(rng.integers(coarsest)) + 1)
    strength = between(rng, 0.3, 1.8)
    return draw.pixels(picture + (draw.resized(marks) - np.float32(128)) * strength)


def vignetted(picture: Pixels, rng: Generator) -> Pixels:
    down, across = (np.linspace(-1, 1, side) + rng.normal(0, 0.1) for side in picture.shape[:2])
    fall = rng.uniform(0.02, 0.2) * (down[:, None] ** 2 + across**2)
    return draw.pixels(picture * (1 - fall[..., None]))


def boxed(picture: Pixels, rng: Generator) -> Pixels:
    """With black bands beside it, or above and below it, that were not cropped away."""
    band = round(between(rng, 1, 22))
    bands = pick(rng, [(band, band, 0, 0), (0, 0, band, band)])
    black = draw.grey(rng.uniform(0, 16))
    framed = cv2.copyMakeBorder(picture, *bands, cv2.BORDER_CONSTANT, value=black)
    return draw.resized(np.asarray(framed, np.uint8))


def frayed(picture: Pixels, rng: Generator) -> Pixels:
    """With a dark or ragged edge, as blanking and the switching of a tape's heads leave."""
    picture = picture.copy()
    edge = np.rot90(picture, pick(rng, [0, 1, 2, 2, 3]))[: rng.integers(1, 4)]
    streaks = draw.clouds(edge, rng, (len(edge), 16)) * pick(rng, [0, rng.uniform(0, 60)])
    edge[:] = draw.pixels(edge * rng.uniform(0, 0.9) + streaks)
    return picture


def recorded(picture: Pixels, rng: Generator, most_noise: float) -> Pixels:
    """Softened, noisy and compressed, each by chance. Noise is in levels at the working size."""
    if chance(rng, 0.25):
        picture = np.asarray(cv2.blur(picture, (pick(rng, [2, 2, 3]), 1)), np.uint8)
    if chance(rng, 0.65):
        height, width = picture.shape[:2]
        cells = pick(rng, [(height, width), (height, width // 2), (height // 2, width // 2)])
        noise = draw.clouds(picture, rng, (cells[0] + 1, cells[1] + 1), pick(rng, [1, 1, 3]))
        picture = draw.pixels(picture + noise * between(rng, most_noise / 20, most_noise))
    if chance(rng, 0.4):
        _, coded = cv2.imencode(
            ".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(70, 98))]
        )
        picture = np.asarray(cv2.imdecode(coded, cv2.IMREAD_COLOR), np.uint8)
    return picture
