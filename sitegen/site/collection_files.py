"""The files that the collection page loads as it needs them.

They are scripts, since a page on disk can load nothing else. static/collection/data.js reads them.
"""

import zlib
from collections.abc import Iterable
from pathlib import Path

import msgspec

DATA_FOLDER = "_search"


class Piece(msgspec.Struct, frozen=True):
    """One file of a table: the places of its first and last rows, and its size in bytes."""

    first: int
    last: int
    size: int


class DataFiles:
    def __init__(self, site: Path) -> None:
        self._folder = site / DATA_FOLDER
        self._folder.mkdir()
        self._checksum = 0

    @property
    def version(self) -> str:
        """Changes with anything written so far, so that no browser mixes old files with new."""
        return f"{self._checksum:08x}"

    def write(self, name: str, value: object) -> None:
        script = b"document.currentScript.value=" + msgspec.json.encode(value)
        (self._folder / f"{name}.js").write_bytes(script)
        self._checksum = zlib.crc32(script, self._checksum)

    def write_table(self, name: str, rows: Iterable[object], piece_bytes: int) -> list[Piece]:
        """Write the rows as NAME-0, NAME-1 and so on. Only a lone row can exceed `piece_bytes`."""
        pieces: list[Piece] = []
        held: list[bytes] = []
        first = size = 0

        def write_held() -> None:
            self.write(f"{name}-{len(pieces)}", msgspec.Raw(b"[%b]" % b",".join(held)))
            pieces.append(Piece(first, first + len(held) - 1, size))

        for place, row in enumerate(map(msgspec.json.encode, rows)):
            if held and size + len(row) > piece_bytes:
                write_held()
                held, first, size = [], place, 0
            held.append(row)
            size += len(row)
        if held:
            write_held()
        return pieces
