"""Train the likeness of pictures and the finder of title cards, and replace the shipped weights.

    python -m sitegen.training.appearance STILLS

STILLS is a folder with thousands of varied photographs, at any depth. The likeness learns from
facebook/dinov2-small, so this needs torch and transformers, which sitegen does not install.
"""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from sklearn.neural_network import MLPClassifier

from sitegen.classifiers.appearance import SHIPPED, Appearance
from sitegen.postprocess.features import measure
from sitegen.records import Floats, Pixels
from sitegen.training import examples, wear
from sitegen.training import made_content as made
from sitegen.training.drawing import contrast, pick
from sitegen.training.folders import PICTURE_SUFFIXES, read_picture

TEACHER = "facebook/dinov2-small"
TEACHER_SIZE = (126, 98)
TEACHER_DIMENSIONS = 96
TEACHER_SHARE = 0.3  # Of the likeness. Alone, it cannot tell two shots of one subject apart.
RIDGE = 300
COMPONENTS = 600
WHITENING = 0.35  # 0.5 would give the faintest component as much weight as the strongest.
DIMENSIONS = 384

CARDS = (*[made.title] * 4, *[made.lecture_slide] * 3, made.blue_title, made.chart)
PICTURES = (
    *[made.plain, made.night, made.spotlit] * 2,
    *(made.soft, made.fog, made.bright, made.sky, made.stars, made.captioned, made.cartoon),
)


def teacher_embeddings(stills: Sequence[Pixels]) -> Floats:
    """The teacher's embedding of each picture, at unit length."""
    import torch
    from transformers import AutoModel

    model = AutoModel.from_pretrained(TEACHER).requires_grad_(False)
    rows = []
    for still in stills:
        small = cv2.resize(still, TEACHER_SIZE, interpolation=cv2.INTER_AREA) / 255
        pixels = torch.tensor((small - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)).float()
        rows.append(model(pixels.permute(2, 0, 1)[None]).pooler_output[0].numpy())
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True), np.float32)


def fit(stills: Sequence[Pixels], taught: Floats) -> Appearance:
    """Each still is seen as it is, reframed, and aged. The teacher saw only the first."""
    rng = np.random.default_rng(0)
    reframed = [wear.reframed(still, rng) for still in stills]
    aged = (wear.recorded(wear.faded(wear.reframed(s, rng), rng), rng, 5) for s in stills)
    features = np.vstack([_features(version) for version in (stills, reframed, aged)])
    mean, deviation = features.mean(axis=0), features.std(axis=0) + 1e-3
    standard = (features - mean) / deviation
    projection = _projection(standard.astype(float), np.tile(taught, (3, 1)))

    is_card = np.arange(4 * len(stills)) % 2 == 0
    drawn = (_drawn(stills[index // 4], card, rng) for index, card in enumerate(is_card.tolist()))
    inputs = np.vstack([(_features(drawn) - mean) / deviation, standard])
    finder = MLPClassifier((32,), alpha=0.1, random_state=0)
    for _ in range(12):
        finder.partial_fit(inputs, np.pad(is_card, (0, len(standard))), classes=[False, True])
    layers = (np.vstack(pair) for pair in zip(finder.coefs_, finder.intercepts_, strict=True))
    return Appearance(mean, deviation, projection, *layers)


def save(appearance: Appearance, path: Path) -> None:
    smaller = replace(appearance, projection=appearance.projection.astype(np.float16))
    np.savez(path, **vars(smaller))


def _projection(standard: np.ndarray, taught: Floats) -> Floats:
    """A ridge regression to the teacher, beside the features' own components, partly whitened."""
    covariance = standard.T @ standard / len(standard)
    centred = taught - taught.mean(axis=0)
    targets = centred @ _principal(centred.T @ centred, TEACHER_DIMENSIONS)[1]
    ridge = RIDGE / len(standard) * np.eye(len(covariance))
    regression = np.linalg.solve(covariance + ridge, standard.T @ targets)
    variances, components = _principal(covariance, COMPONENTS)
    parts = (regression, TEACHER_SHARE), (components / variances**WHITENING, 1 - TEACHER_SHARE)
    both = np.hstack(
        [part * np.sqrt(share / np.trace(part.T @ covariance @ part)) for part, share in parts]
    )
    return np.asarray(both @ _principal(both.T @ covariance @ both, DIMENSIONS)[1], np.float32)


def _principal(covariance: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    variances, components = np.linalg.eigh(covariance)
    return variances[-count:], components[:, -count:]


def _drawn(still: Pixels, is_card: bool, rng: Generator) -> Pixels:
    while True:
        picture = pick(rng, CARDS if is_card else PICTURES)(wear.reframed(still, rng), rng)
        if not is_card or contrast(picture) >= examples.LEAST_CONTRAST:
            return examples.worn(picture, None, rng)


def _features(pictures: Iterable[Pixels]) -> Floats:
    def batches(left: Iterator[Pixels]) -> Iterator[Floats]:
        while batch := list(islice(left, 32)):
            yield measure(batch).appearance

    return np.vstack(list(batches(iter(pictures))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("stills", type=Path)
    paths = sorted(parser.parse_args().stills.rglob("*"))
    stills = [read_picture(path) for path in paths if path.suffix.lower() in PICTURE_SUFFIXES]
    save(fit(stills, teacher_embeddings(stills)), SHIPPED)


if __name__ == "__main__":
    main()
