"""Presenting the parts of a recording to FFmpeg as one file."""

import io
import os
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any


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


class PartList(io.BytesIO):
    """A script for FFmpeg's concat demuxer, for parts that are whole files, as a camera's are.

    Each part starts where the picture of the one before ends, though its sound may last longer.
    """

    def __init__(self, parts: Sequence[Path], lengths: Sequence[float]) -> None:
        lines = [b"ffconcat version 1.0"]
        for part, seconds in zip(parts, lengths, strict=True):
            quoted = os.fsencode(part.absolute()).replace(b"'", rb"'\''")
            lines += [b"file 'file:%s'" % quoted, b"duration %.6f" % seconds]
        super().__init__(b"\n".join(lines))
        self.name = str(parts[0])
