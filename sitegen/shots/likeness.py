"""Cheap measures of how alike frames are, all read from tables of inner products."""

from dataclasses import dataclass

import cv2
import numpy as np

from sitegen.records import Floats, Pixels
from sitegen.shots.strip import WIDTH, Indices, Strip, halve

NOISE = 0.5  # Levels of difference that mean nothing; it also keeps logarithms finite.
HISTOGRAM_BINS = 16


@dataclass(frozen=True, eq=False)
class Likeness:
    """Comparisons within m groups of k frames, in four views: shapes, edges, colours and tones."""

    distance: Floats
    """(m, pairs, 4) root mean square differences, at least NOISE."""
    correlation: Floats
    """(m, pairs, 2) of shapes and of edges, which a change of lighting leaves alone."""
    levels: Floats
    """(m, k, 3) each frame's brightness and the logarithms of its contrast and edge strength."""

    def features(self) -> Floats:
        """(m, 6 × pairs + 3 × k) all of it, on scales that suit a network."""
        return side_by_side(np.log(self.distance), np.sqrt(1.001 - self.correlation), self.levels)


def compare(strip: Strip, groups: Indices, pairs: Indices) -> Likeness:
    """Compare frames within each of (m, k) groups; (pairs, 2) says which with which."""
    frames, places = np.unique(groups, return_inverse=True)
    views = _views(strip, frames)
    products = np.stack([view @ view.T / view.shape[1] for view in views], axis=-1)
    energy = products.diagonal().T
    first, second = places[:, pairs[:, 0]], places[:, pairs[:, 1]]
    shared = products.reshape(-1, len(views)).take(first * len(frames) + second, axis=0)
    own, other = energy.take(first, axis=0), energy.take(second, axis=0)
    floor = NOISE**2
    distance = np.sqrt(np.maximum(own + other - 2 * shared, 0) + floor)
    correlation = (shared + floor) / np.sqrt((own + floor) * (other + floor))
    levels = np.column_stack([strip.brightness[frames] / 64, np.log(energy[:, :2] + floor) / 2])
    return Likeness(distance, correlation[..., :2], levels.take(places, axis=0))


def side_by_side(*parts: Floats) -> Floats:
    """Flatten (m, ...) arrays into one (m, features) table."""
    return np.concatenate([part.reshape(len(part), -1) for part in parts], axis=1, dtype=np.float32)


def _views(strip: Strip, frames: Indices) -> list[Floats]:
    count = len(frames)
    luma, chroma = strip.luma[frames], strip.chroma[frames]
    shapes = luma.reshape(count, -1) - strip.brightness[frames, None]
    colours = chroma.reshape(count, -1) - np.float32(128)
    across = cv2.Sobel(luma.reshape(-1, WIDTH), cv2.CV_32F, 1, 0, ksize=1).reshape(luma.shape)
    edges = across[:, 1:] + luma[:, 1:] - luma[:, :-1]
    tones = np.hstack([_root_histograms(halve(luma)), _root_histograms(_vivid(chroma))])
    return [shapes, edges.reshape(count, -1).astype(np.float32, copy=False), colours, tones]


def _vivid(chroma: Pixels) -> Pixels:
    """Stretch the narrow range that chroma really takes over all the bins."""
    return (np.clip(chroma, 96, 159) - 96) * 4


def _root_histograms(pictures: Pixels) -> Floats:
    """Distances between these are Hellinger's, which motion hardly changes."""
    count = len(pictures)
    bins = pictures.reshape(count, -1) // (256 // HISTOGRAM_BINS)
    cells = bins + np.arange(count)[:, None] * HISTOGRAM_BINS
    counts = np.bincount(cells.ravel(), minlength=count * HISTOGRAM_BINS).reshape(count, -1)
    return (100 * np.sqrt(counts / bins.shape[1])).astype(np.float32)
