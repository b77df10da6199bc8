"""One HTML file to send to someone: a video's page, its pictures and a small copy."""

import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from PIL import Image

from sitegen.errors import SitegenError
from sitegen.site.inlining import inlined_page
from sitegen.summary import SUMMARY_FILE, VIDEO_FILE, Summary, read_summary

MOST_BYTES = 25_000_000
LEAST_BIT_RATE = 120_000
"""Bits a second for picture and sound. With fewer, a video is not worth watching."""
PICTURES_SHARE = 1 / 4
"""Of the file, beyond which the pictures are made smaller to leave room for the video."""
SMALLER_SIDES_PX = (320, 240, 160, 120)
BYTES_PER_CHARACTER = 3 / 4  # Base64.


@dataclass(frozen=True)
class SharedFile:
    size: int
    pictures_only: bool
    """Whether the video was left out, because it cannot fit and stay watchable."""


def share(folder: Path, target: Path, most_bytes: int = MOST_BYTES) -> SharedFile:
    """Write the built video in `folder` as one page of at most `most_bytes`."""
    summary = _read(folder)
    if target.is_dir() or not target.parent.is_dir():
        raise SitegenError(f"{target}: no file can be written there. Check the path.")
    if target.exists() and target.suffix.lower() not in (".html", ".htm"):
        raise SitegenError(f"{target}: it is no page, and would be lost. Choose another name.")
    if target.resolve().is_relative_to(folder.resolve()):
        raise SitegenError(f"{target}: it is in the video's own folder. Choose another place.")
    page_with = partial(inlined_page, folder, summary)
    names = [frame.image for frames in (summary.keyframes, summary.removed) for frame in frames]
    pictures = {name: _content(folder / name) for name in names}

    video = None
    is_hosted = summary.video != VIDEO_FILE
    if not is_hosted and _bit_rate(most_bytes, summary) >= LEAST_BIT_RATE:
        small = _pictures_within(pictures, page_with, most_bytes * PICTURES_SHARE)
        room = most_bytes - len(page_with(small, b""))
        video = _video_within(room, folder / VIDEO_FILE, summary)
    page = page_with(small if video else _pictures_within(pictures, page_with, most_bytes), video)
    if len(page) > most_bytes:
        raise SitegenError(
            f"{folder}: even its pictures need {len(page) / 1e6:.2f} MB. Allow a larger file."
        )
    target.write_bytes(page)
    return SharedFile(len(page), pictures_only=not is_hosted and video is None)


def _read(folder: Path) -> Summary:
    try:
        return read_summary(folder)
    except (OSError, msgspec.DecodeError) as error:
        raise SitegenError(
            f"{folder}: it has no readable {SUMMARY_FILE}. Name one video's folder in a site."
        ) from error


def _content(path: Path) -> bytes:
    if not path.is_file():
        raise SitegenError(f"{path}: there is no such file. Build the video again.")
    return path.read_bytes()


def _pictures_within(
    pictures: Mapping[str, bytes],
    page_with: Callable[[Mapping[str, bytes], None], bytes],
    most_bytes: float,
) -> Mapping[str, bytes]:
    """The largest pictures with which the page fits, or else the smallest."""
    fitted = pictures
    for side in SMALLER_SIDES_PX:
        if len(page_with(fitted, None)) <= most_bytes:
            break
        fitted = {name: _shrunk(content, side) for name, content in pictures.items()}
    return fitted


def _shrunk(webp: bytes, side: int) -> bytes:
    picture, result = Image.open(io.BytesIO(webp)), io.BytesIO()
    picture.thumbnail((side, side))
    picture.save(result, "WEBP", quality=70, method=2)
    return result.getvalue()


def _bit_rate(characters: int, summary: Summary) -> float:
    return 8 * characters * BYTES_PER_CHARACTER / summary.source.duration


def _video_within(characters: int, copy: Path, summary: Summary) -> bytes | None:
    """The copy itself if it fits in so many characters of base64, or a smaller one, or None."""
    from sitegen.video.small_copy import write_small_copy  # PyAV is slow to load.

    room = int(characters * BYTES_PER_CHARACTER) - 2  # Base64 pads to three bytes.
    if not copy.is_file() or copy.stat().st_size <= room:
        return _content(copy)
    bit_rate = _bit_rate(characters, summary)
    with TemporaryDirectory() as scratch:
        small = Path(scratch) / VIDEO_FILE
        while bit_rate >= LEAST_BIT_RATE:
            # The encoder misses its aim a little, and the file has an index.
            write_small_copy(copy, small, 0.92 * bit_rate)
            if small.stat().st_size <= room:
                return small.read_bytes()
            bit_rate *= 0.97 * room / small.stat().st_size
    return None
