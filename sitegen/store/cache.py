"""The cache of analyses, copies and recognitions, each under its own key. It can be deleted."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from sitegen.settings import AnalysisSettings, CopySettings
from sitegen.store.digests import content_hash, digest, tree_digest
from sitegen.store.files import write_whole
from sitegen.store.findings import Basis, Recognised
from sitegen.summary import Summary
from sitegen.video.cuts import COPY_VERSION, Cut

ANALYSIS_VERSION = 2
"""Raised whenever the same master and settings would give another summary."""

CACHE_TAG = "CACHEDIR.TAG"  # Backup programs pass over a folder that holds this.
TAG_TEXT = b"Signature: 8a477f597d28d172789f06886806bc55\n"
READING_FILE = "reading.msgpack"
PRINTS_FILE = "prints.npy"
FOOTAGE_FILE = "footage.json"
BASIS_FILE = "basis.json"


def method_digest(settings: AnalysisSettings) -> str:
    """All that decides an analysis, apart from the master."""
    weights = sorted(settings.weights.glob("*.npz")) if settings.weights else []
    return digest(ANALYSIS_VERSION, settings.as_published, tree_digest(weights))


def analysis_key(content: str, method: str) -> str:
    return digest(content, method)


def copy_key(content: str, cut: Cut, settings: CopySettings) -> str:
    return digest(COPY_VERSION, content, cut, settings.max_lines, settings.crf)


def pictures_of(summary: Summary) -> dict[str, float]:
    """The time of each picture that a summary names, by its path."""
    keyframes = {frame.image: frame.time for frame in summary.keyframes}
    return keyframes | {frame.image: frame.time for frame in summary.removed}


def part_folder(analysis: Path, cut: Cut) -> Path:
    """Where an analysis has the basis and the thumbnails of one programme, or of the whole."""
    return analysis / f"{cut.start}-{cut.end}" if cut.start or cut.end else analysis


def read_basis(folder: Path) -> Basis | None:
    """The basis in a folder of the cache, if it is whole and has all its pictures."""
    with suppress(OSError, msgspec.DecodeError):
        basis = msgspec.json.decode((folder / BASIS_FILE).read_bytes(), type=Basis)
        there = {f"thumbs/{each.name}" for each in os.scandir(folder / "thumbs")}
        if there.issuperset(pictures_of(basis.summary)):
            return basis
    return None


def read_recognised(folder: Path, key: str) -> Recognised | None:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode((folder / f"{key}.json").read_bytes(), type=Recognised)
    return None


def write_recognised(folder: Path, key: str, found: Recognised) -> None:
    write_whole(folder / f"{key}.json", msgspec.json.encode(found))


@dataclass(frozen=True)
class Cache:
    folder: Path

    @classmethod
    def at(cls, folder: Path | None) -> "Cache":
        import platformdirs

        return cls((folder or platformdirs.user_cache_path("sitegen", appauthor=False)).resolve())

    def analysis(self, key: str) -> Path:
        return self.folder / "analyses" / key

    def holds_analysis(self, key: str) -> bool:
        folder = self.analysis(key)
        files = (READING_FILE, PRINTS_FILE, FOOTAGE_FILE)
        return all((folder / file).is_file() for file in files) and read_basis(folder) is not None

    def new_copy(self, key: str) -> Path:
        """Where a copy waits until a site takes it."""
        return self.folder / "copies" / f"{key}.mp4"

    def find_copy(self, key: str) -> Path | None:
        """The copy, here or in the site that took it, if it is unchanged."""
        if (waiting := self.new_copy(key)).is_file():
            return waiting
        with suppress(OSError, ValueError):
            content, place = waiting.with_suffix(".taken").read_bytes().split(b" ", 1)
            if content_hash(taken := Path(os.fsdecode(place))) == content.decode():
                return taken
        return None

    def note_taken(self, key: str, place: Path, content: str) -> None:
        """Keeping a copy here too would double the disk's use, so only its place is kept."""
        with suppress(OSError):
            note = content.encode() + b" " + os.fsencode(place)
            write_whole(self.new_copy(key).with_suffix(".taken"), note)
            self.new_copy(key).unlink(missing_ok=True)

    def recognitions(self, content: str) -> Path:
        return self.folder / "recognised" / content

    @property
    def models(self) -> Path:
        """For those that must be converted before use."""
        return self.folder / "models"

    def open_workspace(self, user: Path) -> Path:
        """A folder for one site's unfinished work, cleared of whatever a killed build left."""
        for shelf in ("analyses", "copies", "recognised", "models"):
            (self.folder / shelf).mkdir(parents=True, exist_ok=True)
            (self.folder / shelf / CACHE_TAG).write_bytes(TAG_TEXT)
        workspace = self.analysis(f"unfinished-{digest(user)}")
        shutil.rmtree(workspace, ignore_errors=True)
        workspace.mkdir(exist_ok=True)
        return workspace
