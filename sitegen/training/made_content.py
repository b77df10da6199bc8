"""Generated pictures that look a little like junk and must be kept. See `made_junk`."""

import cv2
import numpy as np
from numpy.random import Generator

from sitegen.records import Pixels
from sitegen.training import drawing as draw
from sitegen.training import wear
from sitegen.training.drawing import between, chance, grey, pick


def plain(still: Pixels, rng: Generator) -> Pixels:
    return wear.faded(still, rng)


def soft(still: Pixels, rng: Generator) -> Pixels:
    """As from a poor lens or a small copy, or smeared by movement."""
    if chance(rng, 0.7):
        return wear.faded(draw.blurred(still, rng.uniform(0.5, 1.4)), rng)
    smear = (int(rng.integers(3, 10)), 1)[:: pick(rng, [1, 1, -1])]
    return wear.faded(np.asarray(cv2.blur(still, smear), np.uint8), rng)


def night(still: Pixels, rng: Generator) -> Pixels:
    """Dim all over, or dark but for the highlights."""
    curve = np.linspace(0, 1, 256) ** pick(rng, [1, between(rng, 1, 5)])
    peak = 255 * between(rng, 0.13, 0.7)
    tint = pick(rng, [np.ones(3), np.array([0.6, 0.8, 1.2]), np.array([1.2, 0.85, 0.5])])
    return draw.pixels(curve[still] * peak * tint + pick(rng, [0, rng.uniform(0, 20)]))


def fog(still: Pixels, rng: Generator) -> Pixels:
    """Veiled, often more so towards the top."""
    clearness = np.linspace(pick(rng, [1, rng.random()]), 1, len(still))[:, None, None]
    clearness *= between(rng, 0.14, 0.5)
    veil = rng.uniform(90, 220) + rng.normal(0, 5, 3)
    return draw.pixels(still * clearness + veil * (1 - clearness))


def bright(still: Pixels, rng: Generator) -> Pixels:
    """Overexposed, or as harsh as a copy of a copy."""
    shift = pick(rng, [rng.uniform(0, 70), rng.uniform(-130, 0)])
    return wear.faded(draw.pixels(still * rng.uniform(1, 1.9) + shift), rng)


def sky(still: Pixels, rng: Generator) -> Pixels:
    """A wide sky, by day or night, with a strip of land or something small in it."""
    top = np.array(pick(rng, [(70, 120, 210), (170, 180, 195), (5, 8, 25), (120, 90, 130)]))
    colours = np.linspace(top, top + rng.uniform(0, 70, 3), len(still))[:, None]
    cloud = sum(draw.clouds(still, rng, (n, n)) / n for n in (3, 6, 12, 24, 48))
    picture = draw.pixels(colours + np.maximum(cloud, 0) * between(rng, 3, 200))
    if land := chance(rng, 0.6):
        rows = int(len(still) * rng.uniform(0.08, 0.4)) + 1
        picture[-rows:] = still[-rows:] * rng.uniform(0.2, 1)
    if not land or chance(rng, 0.3):
        _shapes(
            picture, tuple(rng.uniform(0.28, 0.72, 2)), rng.uniform(0.04, 0.15), tuple(top), rng
        )
    return picture


def stars(still: Pixels, rng: Generator) -> Pixels:
    """A night sky, or a town's lights: many more points than there is dust on leader."""
    sheet = draw.canvas(still, tuple(rng.uniform(0, (10, 12, 30))))
    horizon = pick(rng, [0, 0, rng.uniform(0.3, 0.7)])
    for x, y, shade in rng.uniform((0, horizon, 70), (1, 1, 255), (int(between(rng, 70, 500)), 3)):
        draw.line(sheet, (x, y, x, y), grey(shade), 1 + chance(rng, 0.2))
    return draw.resized(sheet)


def spotlit(still: Pixels, rng: Generator) -> Pixels:
    """A small picture on a plain ground, as through an iris or on a stage."""
    sheet = draw.resized(draw.canvas(still, pick(rng, [grey(4), draw.any_colour(rng)])))
    window = np.zeros(still.shape[:2], np.uint8)
    centre = draw.point(still, *pick(rng, [(0.5, 0.5), tuple(rng.uniform(0.25, 0.75, 2))]))
    cv2.circle(window, centre, round(min(window.shape) * between(rng, 0.1, 0.5)), grey(255), -1)
    cover = draw.blurred(window, between(rng, 0.4, 5))[..., None] / 255
    return draw.pixels(still * cover + sheet * (1 - cover))


def captioned(still: Pixels, rng: Generator) -> Pixels:
    """With the coloured bands and lettering of a news programme."""
    sheet = draw.resized(still, 2 * max(still.shape))
    for _ in range(rng.integers(1, 4)):
        paper, width, height = draw.any_colour(rng), rng.uniform(0.2, 1), rng.uniform(0.06, 0.16)
        x, y = rng.uniform(0, 1 - width), pick(rng, [rng.uniform(0.7, 0.9), rng.random()])
        if chance(rng, 0.6):
            draw.box(sheet, x, y, width, height, paper)
        text, at = draw.words(rng, int(2 * width / height)), (x + width / 2, y + height / 2)
        draw.write(sheet, text, at, (width * 0.9, height * 0.8), draw.ink_for(paper, rng), rng)
    return draw.resized(sheet)


def slide(still: Pixels, rng: Generator) -> Pixels:
    """Pictures and print laid out square, as on a page, a poster or a split screen.

    These are as busy and as straight-edged as a test card.
    """
    sheet = draw.canvas(still, draw.any_colour(rng))
    page = sheet
    if chance(rng, 0.6):
        left, top = draw.point(sheet, *rng.uniform(0.02, 0.18, 2))
        page = sheet[top:-top, left:-left]
        page[:] = pick(rng, [grey(rng.uniform(200, 255)), draw.any_colour(rng)])
    for layer in range(rng.integers(1, 6), 0, -1):
        size = rng.uniform(0.2, pick(rng, [0.6, 1]), 2)
        corner = rng.random(2) * (1 - size)
        (left, top), (right, bottom) = draw.point(page, *corner), draw.point(page, *corner + size)
        make = pick(rng, [plain, bright, night] if layer == 1 else [title, title, chart, plain])
        page[top:bottom, left:right] = cv2.resize(make(still, rng), (right - left, bottom - top))
    picture = draw.resized(sheet)
    return pick(rng, [captioned, plain])(picture, rng)


def title(still: Pixels, rng: Generator) -> Pixels:
    """A title, intertitle, subtitle or credits."""
    paper = draw.any_colour(rng)
    sheet, ink = _backdrop(still, paper, rng), draw.ink_for(paper, rng)
    height = between(rng, 0.03, 0.25)
    pitch = height * rng.uniform(1.1, 1.9)
    rows = max(1, min(pick(rng, [1, 1, 1, 2, 2, 3, 4, 6, 12]), int(0.85 / pitch)))
    room = max(0, 0.45 - rows * pitch / 2)
    middle = 0.5 + room * pick(rng, [0, rng.uniform(-0.4, 0.4), rng.uniform(-1, 1)])
    aligned, mirrored = chance(rng, 0.3), chance(rng, 0.2)
    # Lettering that is tucked right into a corner is a recorder's.
    margin = rng.uniform(0.06 if abs(middle - 0.5) < 0.2 or rows > 3 else 0.16, 0.3)
    for row in range(rows):
        width = between(rng, max(0.08, height), 0.92 - margin * aligned)
        text = draw.words(rng, max(2, int(width / height * rng.uniform(1.7, 3))))
        x = abs(mirrored - margin - width / 2) if aligned else 0.5
        draw.write(
            sheet, text, (x, middle + (row - (rows - 1) / 2) * pitch), (width, height), ink, rng
        )
    if chance(rng, 0.15):
        inset = rng.uniform(0.03, 0.12)
        corners = draw.point(sheet, inset, inset), draw.point(sheet, 1 - inset, 1 - inset)
        cv2.rectangle(sheet, *corners, ink, int(rng.integers(1, 4)))
    return draw.resized(sheet)


def blue_title(still: Pixels, rng: Generator) -> Pixels:
    """What `made_junk.no_signal` is not: a duller blue, or more or larger lettering."""
    if chance(rng, 0.45):
        navy = rng.uniform((0, 0, 90), (30, 40, 170))
        dull = rng.uniform((10, 20, 160), (45, 60, 205))
        royal = rng.uniform((15, 50, 170), (80, 130, 255))
        paper, rows, smallest = tuple(pick(rng, [navy, dull, royal])), pick(rng, [1, 1, 2]), 0.06
    else:
        paper, rows = draw.recorder_blue(rng), pick(rng, [1, 1, 1, 1, 1, 2, 2, 2, 3, 4])
        smallest = draw.largest_message(paper) if rows == 1 else 0.06
    sheet = draw.canvas(still, paper)
    ink = pick(rng, [grey(rng.uniform(200, 255))] * 2 + [draw.ink_for(paper, rng)])
    height = between(rng, smallest, 2.2 * smallest)
    pitch, (x, y) = height * rng.uniform(1.1, 1.8), rng.normal(0.5, 0.04, 2)
    for row in np.arange(rows) - (rows - 1) / 2:
        text = draw.words(rng, int(rng.integers(4, 18)))
        width = min(len(text) * height * rng.uniform(0.3, 0.6), 0.85)
        draw.write(sheet, text, (x, y + row * pitch), (width, height), ink, rng)
    return draw.resized(sheet)


def lecture_slide(still: Pixels, rng: Generator) -> Pixels:
    """A heading over lines of print, perhaps with a band of colour, a picture or a chart."""
    paper = pick(rng, [grey(rng.uniform(235, 255)), draw.any_colour(rng)])
    sheet, ink = _backdrop(still, paper, rng), draw.ink_for(paper, rng)
    band = pick(rng, [paper, draw.any_colour(rng)])
    if band != paper:
        draw.box(sheet, 0, 0, 1, 0.2, band)
    left, right, height = rng.uniform(0.04, 0.14), 0.95, between(rng, 0.025, 0.08)
    if chance(rng, 0.35):
        right = rng.uniform(0.5, 0.78)
        x, y = draw.point(sheet, right, rng.uniform(0.22, 0.7))
        inset = sheet[y : -int(rng.integers(1, 12)), x : -int(rng.integers(1, 12))]
        if inset.size:
            inset[:] = cv2.resize(pick(rng, [plain, plain, chart])(still, rng), inset.shape[1::-1])
    width, tall = rng.uniform(0.15, 0.8), rng.uniform(0.06, 0.11)
    at = (pick(rng, [0.5, left + width / 2]), 0.11)
    heading = draw.words(rng, int(2.5 * width / tall))
    draw.write(sheet, heading, at, (width, tall), draw.ink_for(band, rng), rng)
    for y in np.arange(0.28, 0.92, height * rng.uniform(1.2, 2.6))[: rng.integers(1, 12)]:
        width = (right - left) * rng.uniform(0.35, 1)
        text = draw.words(rng, int(2.5 * width / height))
        draw.write(sheet, text, (left + width / 2, y), (width, height), ink, rng)
    return draw.resized(sheet)


def logo(still: Pixels, rng: Generator) -> Pixels:
    paper = pick(rng, [grey(rng.uniform(0, 16)), draw.any_colour(rng)])
    sheet = draw.canvas(still, paper)
    x, y = rng.normal(0.5, pick(rng, [0.002, 0.06]), 2)
    size = between(rng, 0.07, 0.35)
    _shapes(sheet, (x, y), size, paper, rng)
    if chance(rng, 0.5):
        at, width = (x, pick(rng, [y, y + size + 0.06])), rng.uniform(0.2, 0.6)
        draw.write(sheet, draw.words(rng, 9), at, (width, 0.09), draw.ink_for(paper, rng), rng)
    return draw.resized(sheet)


def chart(still: Pixels, rng: Generator) -> Pixels:
    """Columns or a graph, with axes and a heading."""
    paper = pick(rng, [grey(250), draw.any_colour(rng)])
    sheet, ink = draw.canvas(still, paper), draw.ink_for(paper, rng)
    count, base, left = int(rng.integers(3, 12)), rng.uniform(0.78, 0.95), rng.uniform(0.05, 0.18)
    step, heights = (1 - 2 * left) / count, rng.uniform(0.08, base - 0.15, count + 1)
    columns, varied, fill = chance(rng, 0.65), chance(rng, 0.5), rng.uniform(0.5, 1)
    colour = draw.ink_for(paper, rng)
    for y in np.linspace(base, 0.2, pick(rng, [1, 1, 5, 8])):
        draw.line(sheet, (left, y, 1 - left, y), ink)
    draw.line(sheet, (left, 0.15, left, base), ink)
    for index, height in enumerate(heights[:-1]):
        x = left + index * step
        if columns:
            shade = tuple(rng.uniform(0, 255, 3)) if varied else colour
            draw.box(sheet, x, base - height, step * fill, height, shade)
        else:
            draw.line(sheet, (x, base - height, x + step, base - heights[index + 1]), colour, 2)
    if chance(rng, 0.7):
        draw.write(sheet, draw.words(rng, 16), (0.5, 0.08), (0.5, 0.07), ink, rng)
    return draw.resized(sheet)


def cartoon(still: Pixels, rng: Generator) -> Pixels:
    """Flat colours or bare outlines, traced from the picture or drawn freely."""
    if chance(rng, 0.5):
        paper = draw.any_colour(rng)
        sheet = draw.canvas(still, paper)
        draw.box(sheet, 0, rng.uniform(0.55, 1.2), 1, 1, draw.any_colour(rng))
        for _ in range(rng.integers(2, 6)):
            _shapes(sheet, tuple(rng.uniform(0.15, 0.85, 2)), between(rng, 0.06, 0.3), paper, rng)
        return draw.resized(sheet)
    smooth, step = draw.blurred(draw.resized(still, 256), 2), pick(rng, [48, 64, 96])
    sheet = pick(
        rng, [draw.pixels(smooth // step * (step + 0.0) + step / 2), np.full_like(smooth, 245)]
    )
    sheet[cv2.Canny(smooth, 30, 70) > 0] = 20
    return draw.resized(sheet)


def _backdrop(still: Pixels, paper: draw.Colour, rng: Generator) -> Pixels:
    """Mostly plain; or a blurred picture, a gradient, a grainy card or the folds of a curtain."""
    sheet = draw.canvas(still, paper)
    if chance(rng, 0.65):
        return sheet
    if chance(rng, 0.3):
        ground = draw.resized(draw.blurred(still, between(rng, 1, 10)), max(sheet.shape))
        return draw.pixels(ground * 0.4 + sheet * 0.6)
    folds = int(between(rng, 12, 90))
    cells = pick(rng, [(2, 1), (2, 2), (folds, folds), (1, folds), (2, folds), (folds, 1)])
    return draw.pixels(sheet * (1 + draw.clouds(sheet, rng, cells) * between(rng, 0.04, 0.3)))


def _shapes(
    sheet: Pixels, at: tuple[float, ...], size: float, ground: draw.Colour, rng: Generator
) -> None:
    """A few discs and polygons, solid or in outline, about one place."""
    radius = size * min(sheet.shape[:2])
    centre = np.array(draw.point(sheet, *at))
    for _ in range(rng.integers(1, 4)):
        ink, corners = draw.ink_for(ground, rng), pick(rng, [3, 4, 5, 10, 40, 40])
        angles = np.linspace(0, 2 * np.pi, corners, endpoint=False) + rng.uniform(0, 6)
        reach = radius * (1 if corners == 40 else rng.uniform(0.5, 1.2, (corners, 1)))
        outline = (centre + reach * np.column_stack([np.cos(angles), np.sin(angles)])).astype(int)
        if chance(rng, 0.7):
            cv2.fillPoly(sheet, [outline], ink, cv2.LINE_AA)
        else:
            cv2.polylines(sheet, [outline], True, ink, int(rng.integers(1, 5)), cv2.LINE_AA)
        centre = centre + rng.normal(0, radius / 3, 2)
        radius *= rng.uniform(0.4, 0.9)
