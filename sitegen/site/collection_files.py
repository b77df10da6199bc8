"""The files that a page loads as it needs them.

They are scripts, since a page on disk can load nothing else. static/search/data.js reads them.
"""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from operator import sub
from pathlib import Path

import msgspec

DATA_FOLDER = "_search"
PREFIX = b"document.currentScript.value="
# A number is written in base 45, from "P" for its leading digits and from "#" for its last.
BASE, LAST_ZERO, LEADING_ZERO = 45, ord("#"), ord("P")


class Piece(msgspec.Struct, frozen=True):
    """One file of a table: the places of its first and last rows, and its size in bytes."""

    first: int
    last: int
    size: int


class DataFiles:
    def __init__(self, folder: Path, least_bytes: int = 0) -> None:
        """No table is cut into files of less than `least_bytes`."""
        folder.mkdir(exist_ok=True)
        self._folder, self._least_bytes = folder, least_bytes
        self._checksum = 0

    @property
    def version(self) -> str:
        """Changes with anything written so far, so that no browser mixes old files with new."""
        return f"{self._checksum:08x}"

    def write(self, name: str, value: object) -> None:
        script = PREFIX + msgspec.json.encode(value)
        (self._folder / f"{name}.js").write_bytes(script)
        self.depend_on(script)

    def depend_on(self, content: bytes) -> None:
        self._checksum = zlib.crc32(content, self._checksum)

    def write_evenly(self, name: str, rows: Sequence[object], count: int) -> None:
        """Write NAME-0, NAME-1 and so on, each with `count` rows."""
        for number, first in enumerate(range(0, len(rows), count)):
            self.write(f"{name}-{number}", rows[first : first + count])

    def write_table(self, name: str, rows: Iterable[object], piece_bytes: int) -> list[Piece]:
        """Write the rows as NAME-0, NAME-1 and so on. Only a lone row can exceed `piece_bytes`."""
        pieces: list[Piece] = []
        held: list[bytes] = []
        first = size = 0

        def write_held() -> None:
            self.write(f"{name}-{len(pieces)}", msgspec.Raw(b"[%b]" % b",".join(held)))
            pieces.append(Piece(first, first + len(held) - 1, size))

        for place, row in enumerate(map(msgspec.json.encode, rows)):
            if held and size + len(row) > max(piece_bytes, self._least_bytes):
                write_held()
                held, first, size = [], place, 0
            held.append(row)
            size += len(row)
        if held:
            write_held()
        return pieces

    def write_sorted(self, name: str, values: Mapping[str, object], piece_bytes: int) -> list[str]:
        """Write a table of keys and values in alphabetical order. Return each file's first key."""
        keys = sorted_words(values)
        pieces = self.write_table(name, ((key, values[key]) for key in keys), piece_bytes)
        return [keys[piece.first] for piece in pieces]


def sorted_words(words: Iterable[str]) -> list[str]:
    """In the order in which JavaScript compares them."""
    return sorted(words, key=lambda word: word.encode("utf-16-be"))


def read_files(folder: Path) -> dict[str, object]:
    """The value of each file in a folder, by its name."""
    return {
        path.stem: msgspec.json.decode(path.read_bytes().removeprefix(PREFIX))
        for path in sorted(folder.glob("*.js"))
    }


def packed_steps(rising: list[int]) -> str:
    """The steps from each number to the next are small, and most take one letter or two."""
    return packed(map(sub, rising, [0, *rising]))


def packed(numbers: Iterable[int]) -> str:
    return "".join(map(_digits, numbers))


@cache
def _digits(number: int) -> str:
    digits = chr(LAST_ZERO + number % BASE)
    while number := number // BASE:
        digits = chr(LEADING_ZERO + number % BASE) + digits
    return digits
