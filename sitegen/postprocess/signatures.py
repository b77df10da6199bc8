"""What a picture looks like: the signature of Ciocca and Schettini (eq. 1), and a layout."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
import pywt

from sitegen.records import Floats, Pixels

COLOURS = slice(0, 64)
WAVELETS = slice(64, 84)
EDGES = slice(84, 156)
SIGNATURE_LENGTH = 156

HSV_CELLS = (28, 16, 16)
WAVELET_SIZE = (96, 64)
EDGE_THRESHOLD = 0.04 * 4 * 255  # Of Sobel's response to a step from black to white.
LAYOUT_SHAPE = (3, 4, 8)  # Rows, columns and directions.
LAYOUT_CELL = 16


def pictorial_signatures(pictures: Sequence[Pixels]) -> Floats:
    """(n, 156) values for n RGB pictures of any shapes: see COLOURS, WAVELETS and EDGES."""
    signatures = np.empty((len(pictures), SIGNATURE_LENGTH), np.float32)
    if len(pictures):
        lumas = [np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), np.uint8) for rgb in pictures]
        signatures[:, COLOURS] = [colour_histogram(picture) for picture in pictures]
        signatures[:, WAVELETS] = wavelet_statistics(lumas)
        signatures[:, EDGES] = [edge_histogram(luma) for luma in lumas]
    return signatures


def colour_histogram(picture: Pixels) -> Floats:
    """(64,) shares that sum to 1: 8 greys, then 14 hues, each pale or vivid, dark or light."""
    hsv = cv2.cvtColor(picture, cv2.COLOR_RGB2HSV_FULL)
    cells = cv2.calcHist([hsv], [0, 1, 2], None, HSV_CELLS, [0, 256] * 3)
    return np.asarray(cells.ravel() @ _palette() / cells.sum(), np.float32)


def wavelet_statistics(lumas: Sequence[Pixels]) -> Floats:
    """(n, 20): the mean magnitude and the deviation of ten Daubechies sub-bands.

    The approximation comes first, then the horizontal, vertical and diagonal details from coarse
    to fine. All are in units of luma from 0 to 1. The paper's variances would leave the
    approximation band with nearly all of the distance.
    """
    resized = [cv2.resize(luma, WAVELET_SIZE, interpolation=cv2.INTER_LINEAR) for luma in lumas]
    approximation = np.divide(resized, 255, dtype=np.float32)
    bands: list[Floats] = []
    for _ in range(3):
        # Each step doubles the amplitude.
        approximation, details = pywt.dwt2(approximation / 2, "db2", mode="periodization")
        bands[:0] = details
    rows = [band.reshape(len(lumas), -1) for band in [approximation, *bands]]
    return np.hstack([np.stack([abs(row).mean(axis=1), row.std(axis=1)], axis=1) for row in rows])


def edge_histogram(luma: Pixels) -> Floats:
    """(72,) shares of the edge pixels by their gradient's direction, in steps of 2.5°.

    The first bin is centred on upright edges. A picture without edges gives zeros.
    """
    strength, degrees = _gradient(luma)
    edges = (strength > EDGE_THRESHOLD).view(np.uint8)
    turn = cv2.calcHist([degrees], [0], edges, [145], [-1.25, 361.25]).ravel()
    counts = turn[:72] + turn[72:144]
    counts[0] += turn[144]
    return np.asarray(counts / max(counts.sum(), 1), np.float32)


def edge_layout(picture: Pixels) -> Floats:
    """(96,) shares of an RGB picture's gradient by place and direction; zeros if it is flat.

    The paper's signature ignores where things are, so it confuses shots of one place, above all
    in monochrome.
    """
    rows, columns, directions = LAYOUT_SHAPE
    size = (columns * LAYOUT_CELL, rows * LAYOUT_CELL)
    luma = cv2.resize(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), size, interpolation=cv2.INTER_AREA)
    strength, degrees = _gradient(np.asarray(luma, np.uint8))
    direction = np.rint(degrees * (directions / 180)).astype(np.uint8) % np.uint8(directions)
    bins = (_first_bins() + direction).ravel()
    sums = np.bincount(bins, strength.ravel(), minlength=rows * columns * directions)
    return np.asarray(sums / max(sums.sum(), 1), np.float32)


@cache
def _first_bins() -> Pixels:
    """For each pixel, where its cell's directions begin in the layout."""
    rows, columns, directions = LAYOUT_SHAPE
    firsts = directions * np.arange(rows * columns, dtype=np.uint8).reshape(rows, columns)
    return firsts.repeat(LAYOUT_CELL, axis=0).repeat(LAYOUT_CELL, axis=1)


def _gradient(luma: Pixels) -> tuple[Floats, Floats]:
    """Sobel's strength at each pixel, and its direction from 0 to 360°."""
    across, down = cv2.Sobel(luma, cv2.CV_32F, 1, 0), cv2.Sobel(luma, cv2.CV_32F, 0, 1)
    strength, degrees = cv2.cartToPolar(across, down, angleInDegrees=True)
    return np.asarray(strength, np.float32), np.asarray(degrees, np.float32)


@cache
def _palette() -> Floats:
    """(cells, 64): how each small HSV cell is shared among the colours nearest to it.

    With hard bins, a slight flicker or cast would move a whole wall from one colour to another.
    """
    centres = [(np.arange(count) + 0.5) / count for count in HSV_CELLS]
    hue, saturation, value = (axis.ravel() for axis in np.meshgrid(*centres, indexing="ij"))

    def shares(values: Floats, marks: Sequence[float], period: float | None = None) -> Floats:
        weights = [np.interp(values, marks, unit, period=period) for unit in np.eye(len(marks))]
        return np.array(weights, np.float32)

    # Saturation is mostly noise in the dark, so it is weighed by the value.
    grey, *tints = shares(saturation * np.sqrt(value), [0.05, 0.25, 0.6])
    greys = grey * shares(value, [(step + 0.5) / 8 for step in range(8)])
    hues = shares(hue, [step / 14 for step in range(14)], period=1)
    colours = np.einsum("hc,tc,vc->htvc", hues, tints, shares(value, [0.25, 0.75]))
    return np.vstack([greys, colours.reshape(56, -1)]).T
