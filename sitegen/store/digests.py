"""Short digests that say whether values or files have changed."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

import msgspec
import xxhash

BLOCK_BYTES = 1 << 20


def digest(*values: object) -> str:
    """Digest records, strings, numbers and paths."""
    return hashlib.sha256(msgspec.json.encode(values, enc_hook=os.fsencode)).hexdigest()[:24]


def content_hash(*files: Path) -> str:
    """Digest every byte, as fast as a disk can give them."""
    content = xxhash.xxh3_128()
    for path in files:
        with path.open("rb", buffering=0) as file:
            while block := file.read(BLOCK_BYTES):
                content.update(block)
    return content.hexdigest()


def tree_digest(paths: Iterable[Path]) -> str:
    """Digest the names and bytes of files, and of all in folders, wherever they are kept."""
    parts: list[object] = []
    for path in paths:
        if path.is_dir():
            children = (each for each in path.iterdir() if not each.name.startswith((".", "__")))
            parts.append(tree_digest(sorted(children)))
        elif path.is_file():
            parts += [Path(path.name), content_hash(path)]
    return digest(parts)
