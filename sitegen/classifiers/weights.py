"""Reading and writing the classifiers' weights: `.npz` files of plain arrays."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import TypeVar
from zipfile import BadZipFile

import numpy as np
from numpy.lib.npyio import NpzFile

from sitegen.classifiers.appearance import Appearance, load_appearance
from sitegen.classifiers.forest import Forest
from sitegen.classifiers.network import Network
from sitegen.errors import SitegenError

FORMAT = 1
"""Stands for the arrays' layout and for the features that they were trained on."""

SHIPPED = Path(__file__).parent
KINDS = {Network: "junk", Forest: "scenes"}

Model = TypeVar("Model", Network, Forest)


@dataclass(frozen=True)
class Classifiers:
    network: Network
    forest: Forest
    appearance: Appearance


def load_classifiers(folder: Path | None) -> Classifiers:
    """The classifiers in a folder written by `sitegen train`; shipped ones for any it lacks."""
    folder = folder or SHIPPED
    if not any(_path(folder, model).is_file() for model in KINDS):
        raise SitegenError(
            f"{folder}: not a folder with junk.npz or scenes.npz in it. "
            "Give the folder that `sitegen train` wrote."
        )
    return Classifiers(_load(folder, Network), _load(folder, Forest), load_appearance())


def save_weights(model: Network | Forest, folder: Path) -> Path:
    """Write a classifier into an existing folder, replacing its old weights in one step."""
    path = _path(folder, type(model))
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file:
        np.savez(file, format=FORMAT, **vars(model))
    return partial.replace(path)


def _path(folder: Path, model: type[Network | Forest]) -> Path:
    return folder / f"{KINDS[model]}.npz"


def _load(folder: Path, model: type[Model]) -> Model:
    path = _path(folder if _path(folder, model).exists() else SHIPPED, model)
    retrain = f"run `sitegen train {KINDS[model]}` again"
    wrong_form = SitegenError(f"{path}: damaged, or not {KINDS[model]} weights; {retrain}.")
    try:
        with path.open("rb") as file, NpzFile(file) as arrays:
            if (found := int(arrays["format"])) != FORMAT:
                raise SitegenError(
                    f"{path}: these weights have format {found}, and this sitegen reads "
                    f"format {FORMAT}. Upgrade sitegen, or {retrain}."
                )
            loaded = model(**{field.name: arrays[field.name] for field in fields(model)})
    except OSError as error:
        raise SitegenError(f"{path}: {error.strerror}. Check the file, or {retrain}.") from error
    except (BadZipFile, KeyError, TypeError, ValueError) as error:
        raise wrong_form from error
    if not loaded.is_valid():
        raise wrong_form
    return loaded
