"""What can be undone and redone for one master. It is kept in a file, to outlast the server."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from sitegen.editor.saving import Change
from sitegen.store.files import write_whole

MOST_KEPT = 200


@dataclass(frozen=True)
class SavedEdit:
    """One action of the curator's. The `label` finishes "Undo: ..."."""

    label: str
    changes: list[Change]

    def reversed(self) -> "SavedEdit":
        return SavedEdit(self.label, [change.reversed() for change in reversed(self.changes)])


@dataclass(frozen=True)
class History:
    """The latest of each comes last."""

    done: tuple[SavedEdit, ...] = ()
    undone: tuple[SavedEdit, ...] = ()

    def after(self, saved: SavedEdit) -> "History":
        return History((*self.done, saved)[-MOST_KEPT:])


def read_history(path: Path) -> History:
    with suppress(OSError, msgspec.DecodeError):  # The sheets are the record, and this only an aid.
        return msgspec.json.decode(path.read_bytes(), type=History, dec_hook=lambda _, p: Path(p))
    return History()


def write_history(history: History, path: Path) -> None:
    write_whole(path, msgspec.json.encode(history, enc_hook=str))
