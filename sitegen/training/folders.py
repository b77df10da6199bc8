"""Reading a user's training pictures from a folder for each class."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from sitegen.errors import SitegenError
from sitegen.records import PICTURE_SIDE, Pixels
from sitegen.training.drawing import contrast, resized
from sitegen.training.examples import LEAST_CONTRAST
from sitegen.video.formats import VIDEO_SUFFIXES
from sitegen.video.reading import read_frames

PICTURE_SUFFIXES = frozenset({".bmp", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"})
SECONDS_BETWEEN_FRAMES = 2.0


@dataclass(frozen=True, eq=False)
class Labelled:
    """A picture at the working size. Pictures of one source may resemble each other."""

    picture: Pixels
    label: str
    source: str


def read_classes(
    folder: Path,
    required: Collection[str],
    optional: Collection[str],
    progress: Callable[[float], None],
) -> list[Labelled]:
    """Every picture in the classes' folders. Videos give the required classes no blank frames."""
    files = _class_files(folder, required, optional)
    found = []
    for done, path in enumerate(files, 1):
        label, source, *_ = path.relative_to(folder).parts
        if path.suffix.lower() in PICTURE_SUFFIXES:
            found.append(Labelled(read_picture(path), label, source))
        else:
            found += [
                Labelled(frame, label, source)
                for frame in video_frames(path, SECONDS_BETWEEN_FRAMES)
                if label in optional or contrast(frame) >= LEAST_CONTRAST
            ]
        progress(done / len(files))
    for label in required:
        if not any(item.label == label for item in found):
            raise SitegenError(f"{folder / label}: holds no usable pictures or videos. Add some.")
    return found


def read_picture(path: Path) -> Pixels:
    try:
        with Image.open(path) as image:
            image.draft("RGB", (2 * PICTURE_SIDE, 2 * PICTURE_SIDE))
            upright = ImageOps.exif_transpose(image)
            if upright.mode.startswith("I;16"):  # Pillow would clip a 16-bit scan to white.
                upright = Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
            return resized(np.asarray(upright.convert("RGB")))
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise SitegenError(f"{path}: not a readable picture. Remove or replace it.") from error


def video_frames(path: Path, seconds_between: float) -> Iterator[Pixels]:
    due = 0.0
    for frames in read_frames(path):
        for sample in frames.samples:
            if sample.time >= due:
                due = sample.time + seconds_between
                yield sample.picture


def _class_files(folder: Path, required: Collection[str], optional: Collection[str]) -> list[Path]:
    layout = f"Give a folder with the subfolders {', '.join(required)}"
    if optional:
        layout += f" and, if you wish, {', '.join(optional)}"
    if not folder.is_dir():
        raise SitegenError(f"{folder}: no such folder. {layout}.")
    present = {path.name for path in folder.glob("[!.]*") if path.is_dir()}
    if missing := [label for label in required if label not in present]:
        raise SitegenError(f"{folder}: has no subfolder named {missing[0]}. {layout}.")
    if unknown := present - {*required, *optional}:
        raise SitegenError(f"{folder / min(unknown)}: not the name of a class. {layout}.")
    usable = PICTURE_SUFFIXES | VIDEO_SUFFIXES
    files = [path for label in present for path in (folder / label).rglob("[!.]*")]
    return sorted(
        (p for p in files if p.suffix.lower() in usable and p.is_file()), key=Path.as_posix
    )
