"""Generated junk. Each function takes a real picture, if only for its shape."""

import cv2
import numpy as np
from numpy.random import Generator

from sitegen.records import Pixels
from sitegen.training import drawing as draw
from sitegen.training import wear
from sitegen.training.drawing import between, chance, grey, pick

# White, yellow, cyan, green, magenta, red, blue and black: in order of falling luma.
BARS = np.array([(r, g, b) for g in (1, 0) for r in (1, 0) for b in (1, 0)], float)


def bars(still: Pixels, rng: Generator) -> Pixels:
    """Bars after EBU, SMPTE or ARIB, or a grey staircase or ramp, perhaps with an ident."""
    sheet = draw.canvas(still, grey(0))
    level = rng.uniform(150, 255)
    colours = BARS[: pick(rng, [7, 8])] * level
    colours[0] = pick(rng, [level, 255])
    layout = rng.integers(5)
    if chance(rng, 0.2):
        steps = np.linspace(255, 0, pick(rng, [5, 6, 8, 10, 11, 16, 64]))
        colours = np.outer(steps, np.ones(3))[:: pick(rng, [1, -1])]
    elif chance(rng, 0.6 if layout == 1 else 0.1):
        colours = np.vstack([grey(104), colours[:7], grey(104)])
    _strip(sheet, colours[:: pick(rng, [1, 1, 1, 1, -1])], 0, 1)
    top = rng.uniform(0.56, 0.78)
    if layout == 0:
        _strip(sheet, BARS[[6, 7, 4, 7, 2, 7, 0]] * level, top, 0.09)
        patches = [(0, 33, 76), grey(255), (50, 0, 106), grey(16), grey(8), grey(20)]
        _strip(sheet, np.array(patches), top + 0.08, 1)
    elif layout == 1:
        for start in top + np.arange(rng.integers(1, 5)) * rng.uniform(0.07, 0.12):
            _strip(sheet, _test_patches(rng), start, 1)
            if chance(rng, 0.4):
                for x in (0, 7 / 8):
                    draw.box(sheet, x, start, 1 / 8, 1, tuple(255 * BARS[rng.integers(8)]))
    elif layout == 2 and chance(rng, 0.4):
        draw.box(sheet, 0, top, 1, 1, (level, 0, 0))
    if chance(rng, 0.45):
        _ident(sheet, rng)
    if chance(rng, 0.04):
        sheet = np.asarray(cv2.resize(sheet.swapaxes(0, 1), sheet.shape[1::-1]), np.uint8)
    return wear.faded(draw.blurred(draw.resized(sheet), between(rng, 0.2, 1.2)), rng)


def test_card(still: Pixels, rng: Generator) -> Pixels:
    """A grid, and a circle filled with bars, gratings and steps."""
    sheet = draw.canvas(still, grey(rng.uniform(20, 190)))
    height, width = sheet.shape[:2]
    rows, ink = int(rng.integers(8, 16)), grey(pick(rng, [255, 235, 235, 0]))
    thickness = pick(rng, [1, 1, 2])
    for step in (np.arange(-20, 20) + pick(rng, [0, 0.5])) / rows:
        x = 0.5 + step * height / width
        draw.line(sheet, (0, 0.5 + step, 1, 0.5 + step), ink, thickness)
        draw.line(sheet, (x, 0, x, 1), ink, thickness)
    filling = sheet.copy()
    for top in np.linspace(0, 1, rng.integers(4, 11), endpoint=False):
        _strip(filling, _test_patches(rng), top, 1)
    radius = round(min(height, width) * rng.uniform(0.35, 0.49))
    inside = np.zeros((height, width), np.uint8)
    cv2.circle(inside, draw.point(sheet, 0.5, 0.5), radius, grey(1), -1)
    if chance(rng, 0.85):
        cv2.copyTo(filling, inside, sheet)
    cv2.circle(sheet, draw.point(sheet, 0.5, 0.5), radius, ink, pick(rng, [1, 2]))
    if chance(rng, 0.4):
        _ident(sheet, rng)
    return wear.faded(draw.resized(sheet), rng)


def black(still: Pixels, rng: Generator) -> Pixels:
    return _screen(still, tuple(rng.uniform(0, 30) + rng.uniform(0, 4, 3)), rng)


def watermarked_black(still: Pixels, rng: Generator) -> Pixels:
    """Black, but for faint small print that runs from a side along the top or bottom."""
    ground = rng.uniform(0, 16)
    sheet, ink = draw.canvas(still, grey(ground)), grey(ground + rng.uniform(50, 150))
    height, inset, y = rng.uniform((0.03, 0.02, 0.05), (0.07, 0.09, 0.17))
    y, room = pick(rng, [y, 1 - y, 1 - y]), 0.9 - 2 * inset
    for side in rng.permutation(2)[: rng.integers(1, 3)]:
        width = room * rng.uniform(0.2, 0.8)
        text, x = draw.words(rng, int(2.5 * width / height) + 2), abs(side - inset - width / 2)
        draw.write(sheet, text, (x, y), (width, height), ink, rng)
        room -= width / 2
    return draw.resized(sheet)


def blank(still: Pixels, rng: Generator) -> Pixels:
    while max(colour := draw.any_colour(rng)) < 40:
        pass
    return _screen(still, colour, rng)


def no_signal(still: Pixels, rng: Generator) -> Pixels:
    """A recorder's own blue, with a short message. In the middle, only small print is one."""
    blue = draw.recorder_blue(rng)
    sheet = draw.canvas(still, blue)
    ink = pick(rng, [grey(rng.uniform(200, 255))] * 5 + [(40, 240, 40)])
    if chance(rng, 0.25):
        _on_screen_display(sheet, ink, rng)
    centred = chance(rng, 0.4)
    x, y = rng.normal(0.5, 0.025, 2) if centred else rng.uniform((0.15, 0.08), (0.85, 0.92))
    in_middle = abs(x - 0.5) < 0.2 and abs(y - 0.5) < 0.25
    height = rng.uniform(0.045, draw.largest_message(blue) if in_middle else 0.12)
    # Two lines in the middle are a title.
    for row in range(pick(rng, [1, 2]) if y < 0.3 and height < 0.11 else 1):
        text = draw.words(rng, int(rng.integers(3, 12)))
        width = min(len(text) * height * rng.uniform(0.3, 0.6), 0.55)
        draw.write(sheet, text, (x, y + 1.3 * row * height), (width, height), ink, rng)
    return draw.resized(sheet)


def lens_cap(still: Pixels, rng: Generator) -> Pixels:
    """A picture too dark to make out, or a faint glow."""
    glow = draw.clouds(still, rng, (2, 3)) * rng.uniform(0, 4, 3)
    trace = pick(rng, [still * rng.uniform(0.005, 0.05)] * 2 + [glow])
    picture = draw.pixels(trace + pick(rng, [0, rng.uniform(0, 22)]))
    if chance(rng, 0.15):
        _on_screen_display(picture, grey(230), rng)
    return picture


def burnt_out(still: Pixels, rng: Generator) -> Pixels:
    """White, but for faint traces of the darkest parts."""
    darkest = np.quantile(still[::4, ::4], 0.01)
    lifted = (still - darkest) * between(rng, 0.03, 1.5) + rng.uniform(228, 252)
    white = pick(rng, [255, 255, rng.uniform(235, 255)])
    return draw.pixels(np.clip(lifted, 225, 255) * white / 255)


def snow(still: Pixels, rng: Generator) -> Pixels:
    """Noise of any grain and colour, perhaps streaked, banded by hum or crossed by dark bars."""
    height, width = still.shape[:2]
    grain = pick(rng, [1, between(rng, 1, 3.5)])
    streak = pick(rng, [1, 1, between(rng, 1, 10)])
    cells = (int(height / grain) + 1, int(width / grain / streak) + 1)
    noise = draw.clouds(still, rng, cells, pick(rng, [1, 1, 3])) * between(rng, 9, 80)
    if chance(rng, 0.3):
        hum = draw.clouds(still, rng, (int(between(rng, 3, 90)), 1))
        noise += hum * noise.std() * rng.uniform(0.1, 0.8)
    tint = pick(rng, [np.zeros(3), np.zeros(3), rng.normal(0, 20, 3)])
    picture = draw.pixels(noise + rng.uniform(45, 190) + tint)
    if chance(rng, 0.3):
        down, across = np.indices((height, width, 1))[:2] / height
        slant = pick(rng, [0, rng.uniform(-0.5, 0.5)])
        phase = ((down + slant * across) * between(rng, 0.8, 5) + rng.random()) % 1
        picture = draw.pixels(picture * np.where(phase < rng.uniform(0.1, 0.45), rng.random(), 1))
    if chance(rng, 0.2):
        _on_screen_display(picture, grey(255), rng)
    return picture


def countdown(still: Pixels, rng: Generator) -> Pixels:
    """A numeral in rings, mostly with a cross and a sweeping hand."""
    shade = rng.uniform(10, 240)
    sheet = draw.canvas(still, grey(shade))
    ink = grey(rng.uniform(0, shade - 70) if shade > 110 else rng.uniform(shade + 80, 255))
    x, y = rng.normal(0.5, 0.008, 2)
    centre, side = draw.point(sheet, x, y), min(sheet.shape[:2])
    radius = side * rng.uniform(0.3, 0.49)
    if chance(rng, 0.6):
        reach, swept = round(pick(rng, [radius, side * 2])), rng.uniform(0, 360)
        hand = grey(shade * rng.uniform(0.55, 1.3))
        cv2.ellipse(sheet, centre, (reach, reach), -90, 0, swept, hand, -1)
    ring_ink, stretch = pick(rng, [ink, ink, grey(255)]), pick(rng, [1, rng.uniform(0.9, 1.12)])
    for ring in [radius, radius * rng.uniform(0.75, 0.92)][: rng.integers(1, 3)]:
        axes = (round(ring * stretch), round(ring))
        cv2.ellipse(sheet, centre, axes, 0, 0, 360, ring_ink, int(rng.integers(1, 5)), cv2.LINE_AA)
    if chance(rng, 0.85):
        thickness = pick(rng, [1, 1, 2, 3])
        draw.line(sheet, (0, y, 1, y), ink, thickness)
        draw.line(sheet, (x, 0, x, 1), ink, thickness)
    tall = radius * rng.uniform(0.8, 1.7)
    size = (tall * rng.uniform(0.55, 0.85) / sheet.shape[1], tall / sheet.shape[0])
    draw.write(sheet, str(rng.integers(1, 12)), (x, y + 0.02), size, ink, rng)
    picture = wear.faded(draw.resized(sheet), rng)
    return wear.scratched(picture, rng) if chance(rng, 0.5) else picture


def blank_leader(still: Pixels, rng: Generator) -> Pixels:
    """Clear, black or tinted film, unevenly lit and scratched."""
    colour = pick(rng, [grey(rng.uniform(0, 30)), grey(rng.uniform(30, 250)), draw.any_colour(rng)])
    film = draw.clouds(still, rng, (3, 4)) * between(rng, 0.3, 5) + np.array(colour)
    return wear.scratched(draw.pixels(film), rng)


def unfocused(still: Pixels, rng: Generator) -> Pixels:
    radius = between(rng, 3, 14)
    if chance(rng, 0.7):
        return wear.faded(draw.blurred(still, radius), rng)
    reach = round(2 * radius)  # A lens spreads each point into a disc.
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1, 2 * reach + 1))
    return wear.faded(np.asarray(cv2.filter2D(still, -1, disc / disc.sum()), np.uint8), rng)


def _screen(still: Pixels, colour: draw.Colour, rng: Generator) -> Pixels:
    sheet = draw.canvas(still, colour)
    if chance(rng, 0.55):
        _on_screen_display(sheet, pick(rng, [grey(240), draw.ink_for(colour, rng)]), rng)
    return draw.resized(sheet)


def _on_screen_display(sheet: Pixels, ink: draw.Colour, rng: Generator) -> None:
    """A recorder's or camera's few words, in one or more corners."""
    height, inset_x, inset_y = rng.uniform(0.04, 0.1), *rng.uniform(0.02, 0.11, 2)
    for corner in rng.permutation(4)[: pick(rng, [1, 1, 1, 2, 2, 3, 4])]:
        for row in range(pick(rng, [1, 1, 1, 2]) if height < 0.075 else 1):
            text = draw.words(rng, int(rng.integers(2, 12)))
            width = min(len(text) * height * rng.uniform(0.4, 0.7), 0.4 - inset_x)
            x, y = inset_x + width / 2, inset_y + height * (0.5 + 1.1 * row)
            at = (1 - x if corner % 2 else x, 1 - y if corner // 2 else y)
            draw.write(sheet, text, at, (width, height), ink, rng)


def _strip(sheet: Pixels, colours: np.ndarray, top: float, height: float) -> None:
    for index, colour in enumerate(colours):
        draw.box(
            sheet, index / len(colours), top, 1 / len(colours), height, tuple(map(float, colour))
        )


def _test_patches(rng: Generator) -> np.ndarray:
    steps = np.linspace(0, 255, pick(rng, [5, 6, 8, 48]))
    grating = np.arange(rng.integers(10, 70)) % 2 * 230
    blocks = rng.choice([0, 16, 16, 40, 190, 255], rng.integers(1, 8))
    greys = [np.outer(levels, np.ones(3)) for levels in (steps, grating, blocks)]
    return pick(rng, [*greys, BARS * 200, rng.permutation(BARS)[: rng.integers(1, 8)] * 200])


def _ident(sheet: Pixels, rng: Generator) -> None:
    rows, height = int(rng.integers(1, 4)), between(rng, 0.06, 0.18)
    width, top = rng.uniform(0.2, 0.9), rng.uniform(0.08, 0.9 - rows * height)
    if chance(rng, 0.75):
        draw.box(sheet, 0.48 - width / 2, top - 0.02, width + 0.04, rows * height + 0.04, grey(10))
    for row in range(rows):
        text, at = draw.words(rng, int(width / height * 1.7) + 1), (0.5, top + (row + 0.5) * height)
        draw.write(sheet, text, at, (width, height * 0.9), grey(240), rng)
