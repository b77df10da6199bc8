"""The ledger: a site's private record, kept beside the project or in the user's data folder.

The site itself holds only a marker with the ledger's id.
"""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote, unquote_to_bytes

import msgspec
import platformdirs
from filelock import FileLock, Timeout

from sitegen.errors import SitegenError
from sitegen.store.digests import digest
from sitegen.store.files import (
    BOOKKEEPING,
    MARKER_FILE,
    STAGING,
    make_folder,
    make_readable,
    new_id,
    write_whole,
)
from sitegen.store.findings import Basis
from sitegen.store.records import FORMAT, Made, Master, State, Status

T = TypeVar("T")
STATE_FILE = "state.json"


@dataclass(frozen=True)
class Marker:
    format: int = FORMAT
    id: str = ""
    withholds: bool = False
    """All that a build on another machine can learn of the catalogue: that one decides."""


@dataclass
class Ledger:
    """Changes reach the disk only after `begin`, so a refused build or a dry run leaves none."""

    folder: Path
    project: Path | None
    state: State
    masters: dict[str, Master] = field(default_factory=dict)
    adopts: bool = False
    """Whether the site may hold pages that this ledger has never heard of."""
    origin: Path | None = None
    """The folder that it was read from, if it is to be kept in another."""
    _unwritten: dict[str, object] | None = field(default_factory=dict)

    def begin(self) -> None:
        if self.origin:
            shutil.copytree(
                self.origin, self.folder, copy_function=shutil.copyfile, dirs_exist_ok=True
            )
        self.folder.mkdir(mode=0o777 if self.project else 0o700, parents=True, exist_ok=True)
        unwritten, self._unwritten = self._unwritten or {}, None
        for name, value in unwritten.items():
            self._write(name, value)
        # A full disk must not stop a withdrawal, so where the ledger exists this can wait.
        with nullcontext() if self.adopts else suppress(OSError):
            self._write_heads()

    def end(self) -> None:
        if self._unwritten is None:
            shutil.rmtree(self.state.site / STAGING, ignore_errors=True)
            self._write_heads()

    def _write_heads(self) -> None:
        """Write the state, and all that leads to it."""
        site = self.state.site
        self.save_state(self.state)
        for pointer in _pointers(site, self.project):
            beside = pointer.parent.parent == self.folder.parent
            _write_if_new(pointer, os.fsencode(f"../{self.folder.name}" if beside else self.folder))
        make_folder(site / BOOKKEEPING)
        marker = Marker(id=self.folder.name, withholds=self.state.decided)
        _write_if_new(site / MARKER_FILE, msgspec.json.encode(marker))
        make_readable(site / MARKER_FILE)

    def save(self, master: Master) -> None:
        if self.masters.get(master.id) != master:
            self._write(f"masters/{master.id}.json", master)
            self.masters[master.id] = master

    def forget(self, master: Master) -> None:
        del self.masters[master.id]
        self._write(f"masters/{master.id}.json", None)

    def save_state(self, state: State) -> None:
        self.state = state
        self._write(STATE_FILE, state)

    def basis(self, key: str) -> Basis | None:
        unwritten = (self._unwritten or {}).get(name := f"bases/{key}.json")
        if isinstance(unwritten, Basis):
            return unwritten
        return read_record((self.origin or self.folder) / name, Basis)

    def save_basis(self, item: str, basis: Basis) -> str:
        self._write(f"bases/{(key := digest(item, basis))}.json", basis)
        return key

    def forget_basis(self, key: str) -> None:
        self._write(f"bases/{key}.json", None)

    def durations(self, master: Master) -> list[float]:
        """How long its pages are, for want of better knowledge of the master."""
        bases = (self.basis(made.basis) for made in master.made.values())
        return [basis.summary.source.duration for basis in bases if basis]

    def prints(self, content: str) -> Path:
        unwritten = (self._unwritten or {}).get(name := f"prints/{content}.npy")
        return unwritten if isinstance(unwritten, Path) else (self.origin or self.folder) / name

    def save_prints(self, content: str, file: Path) -> None:
        self._write(f"prints/{content}.npy", file)

    def _write(self, name: str, value: object) -> None:
        if self._unwritten is not None:
            self._unwritten[name] = value
            return
        self.origin = None
        if value is None:
            (self.folder / name).unlink(missing_ok=True)
            return
        data = value.read_bytes() if isinstance(value, Path) else _ENCODER.encode(value)
        _write_if_new(self.folder / name, data)


def open_ledger(site: Path, project: Path | None) -> Ledger:
    """The site's ledger, found by its marker or else by the site's path; or a new one."""
    marker = read_marker(site)
    homes = [_home(project), _home(None)]
    named = [home / marker.id for home in homes if marker and marker.id.isalnum()]
    pointed = [
        (pointer.parent / os.fsdecode(pointer.read_bytes())).resolve()
        for pointer in _pointers(site, project)
        if pointer.is_file()
    ]
    # A project's ledger is found through a pointer when the site is built from elsewhere.
    named[1:1] = [folder for folder in pointed if marker and folder.name == marker.id]
    folder = next((each for each in (*named, *pointed) if (each / STATE_FILE).is_file()), None)
    if folder is None or (state := read_record(folder / STATE_FILE, State)) is None:
        return Ledger(homes[0] / new_id(), project, State(site), adopts=True)
    masters = (read_record(file, Master) for file in sorted(folder.glob("masters/[!.]*.json")))
    ledger = Ledger(
        folder, project, replace(state, site=site), {each.id: each for each in masters if each}
    )
    elsewhere = read_marker(state.site) if state.site != site else None
    if elsewhere and elsewhere.id == folder.name:  # The site was copied, and the two now part.
        ledger.origin, ledger.folder = folder, homes[0] / new_id()
    elif project and folder.parent != homes[0]:
        ledger.origin, ledger.folder = folder, homes[0] / folder.name
    if folder not in named and (marker or not any(site.glob("*/summary.json"))):
        _start_again(ledger, replaced=marker is not None)
    return ledger


def _start_again(ledger: Ledger, replaced: bool) -> None:
    """The site was deleted, or replaced by another. What was withheld from it still is."""
    ledger.adopts, ledger.state = True, replace(ledger.state, collection=Made())
    for master in list(ledger.masters.values()):
        items = (replace(i, status=Status.LEFT_OUT) if i.published else i for i in master.items)
        master = replace(master, items=tuple(items), made={})
        ledger.save(Master(master.id, secrets=master.secrets) if replaced else master)


def read_marker(site: Path) -> Marker | None:
    return read_record(site / MARKER_FILE, Marker)


def read_record(path: Path, kind: type[T]) -> T | None:
    try:
        text = path.read_bytes()
        if kind in (Marker, State) and msgspec.json.decode(text, type=Marker).format > FORMAT:
            raise SitegenError(f"{path}: a newer sitegen wrote this. Upgrade sitegen.")
        return msgspec.json.decode(text, type=kind, dec_hook=_as_path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except msgspec.DecodeError as error:
        raise SitegenError(f"{path} is damaged ({error}). Restore it from a backup.") from None


@contextmanager
def locked(site: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    """Wait for any other build of the site. The system frees a killed build's lock."""
    lock = FileLock(_pointers(site, None)[0].with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        on_wait()
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _home(project: Path | None) -> Path:
    if project:
        return project.absolute().parent.resolve() / BOOKKEEPING
    return platformdirs.user_data_path("sitegen", appauthor=False).resolve()


def _pointers(site: Path, project: Path | None) -> list[Path]:
    """Files that lead from a site's path to its ledger. A project's still does after a move."""
    pointers = [_home(None) / "sites" / digest(site)]
    if project:
        home = _home(project)
        place = site.relative_to(home.parent) if site.is_relative_to(home.parent) else site
        pointers.insert(0, home / "sites" / digest(place))
    return pointers


def _write_if_new(path: Path, data: bytes) -> None:
    with suppress(OSError):
        if path.read_bytes() == data:
            return
    write_whole(path, data)


def _as_path(_: type, text: str) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(text)))


# A path may be in any encoding, and JSON holds only Unicode.
_ENCODER = msgspec.json.Encoder(enc_hook=lambda path: quote(os.fsencode(path), safe="/\\: ()&',+"))
