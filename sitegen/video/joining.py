"""Presenting the parts of a recording to FFmpeg as one file."""

import io
import os
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from sitegen.errors import SitegenError


class JoinedBytes(io.RawIOBase):
    """Files end to end, for parts that were cut anywhere in one stream, as a DVD's are."""

    def __init__(self, parts: Sequence[Path]) -> None:
        self.name = str(parts[0])
        self._parts = parts
        self._starts = [0, *accumulate(part.stat().st_size for part in parts)]
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._starts[-1])[whence])
        return self._position

    def readinto(self, buffer: Any) -> int:
        index = bisect_right(self._starts, self._position) - 1
        if index == len(self._parts):
            return 0
        with self._parts[index].open("rb", buffering=0) as file:
            file.seek(self._position - self._starts[index])
            count = file.readinto(buffer)
        self._position += count
        return count


@dataclass(frozen=True)
class Part:
    """A part that is a whole file. Its picture's times are in seconds from the file's start."""

    path: Path
    start: float
    end: float
    codec: str
    parameters: bytes | None


def describe_part(path: Path, film: VideoStream) -> Part:
    assert isinstance(film.container, InputContainer)
    tick, codec = float(film.time_base or 0), film.codec_context
    start = (film.start_time or 0) * tick - (film.container.start_time or 0) / av.time_base
    return Part(path, start, start + (film.duration or 0) * tick, codec.name, codec.extradata)


class PartList(io.BytesIO):
    """A script for FFmpeg's concat demuxer, for parts that are whole files, as a camera's are.

    Each part's picture starts where the one before ends, though their sound may last longer.
    """

    def __init__(self, parts: Sequence[Part]) -> None:
        first, lines = parts[0], [b"ffconcat version 1.0"]
        for part, next_start in zip(parts, [*(each.start for each in parts[1:]), 0], strict=True):
            _check_alike(first, part)
            quoted = os.fsencode(part.path.absolute()).replace(b"'", rb"'\''")
            lines += [b"file 'file:%s'" % quoted, b"duration %.6f" % (part.end - next_start)]
        super().__init__(b"\n".join(lines))
        self.name = str(first.path)
        # Converting puts H.264's parameters among the pictures, where they are free to change.
        convert = any(part.parameters != first.parameters for part in parts)
        self.options = {
            "format_whitelist": "concat,mov,mxf",
            "safe": "0",
            "auto_convert": str(int(convert)),
        }


def _check_alike(first: Part, part: Part) -> None:
    if part.codec != first.codec or (part.codec == "hevc" and part.parameters != first.parameters):
        raise SitegenError(
            f"{part.path}: it is named as a part of {first.path.name}, but is encoded otherwise."
            " Rename it, to give it a page of its own."
        )
