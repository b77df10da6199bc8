"""What the ledger knows. Times are the master's, and `content` is a hash of all its bytes."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from sitegen.curation.catalogue import Entry
from sitegen.curation.corrections import Correction
from sitegen.project.options import Options
from sitegen.store.files import Files, new_id
from sitegen.store.findings import THE_END, Footage
from sitegen.summary import Passage
from sitegen.video.cuts import Cut

FORMAT = 2


class Status(StrEnum):
    PUBLISHED = "published"
    WITHHELD = "withheld"
    LEFT_OUT = "left out"
    """Nobody has said yes or no to it, or it was pruned."""


class Extent(StrEnum):
    VIDEO = "video"
    """A whole master, a programme of one, or what no programme covers."""
    PASSAGE = "passage"
    PICTURE = "picture"


@dataclass(frozen=True)
class Secret:
    """Footage that the curator withheld. It outlives the row that did so."""

    extent: Extent
    content: str
    start: float
    end: float


@dataclass(frozen=True)
class Inherited:
    """What an adopted page tells of decisions that were made before this ledger."""

    hides: int | None = None
    """How many rows hid pictures, if that is known."""
    corrected: bool = False
    fingerprint: str = ""
    """Release 0.1.0's digest of samples of the master."""
    root: str = ""
    """Its digest of the folder that was built."""
    obeyed: tuple[Correction, ...] = ()
    """The `hide` rows whose pictures, the curator has accepted, were gone already."""


@dataclass(frozen=True)
class Item:
    """A master or one programme of it, with one address, one row and one copy."""

    id: str = field(default_factory=new_id)
    status: Status = Status.LEFT_OUT
    address: str = ""
    """Once given, it is never another item's."""
    cut: Cut = field(default_factory=Cut)
    entry: Entry | None = None
    corrections: tuple[Correction, ...] = ()
    hosted_at: str = ""
    allowed: tuple[Secret, ...] = ()
    """Secrets that the curator accepted it should show."""
    inherited: Inherited | None = None

    @property
    def published(self) -> bool:
        return self.status is Status.PUBLISHED

    @property
    def span(self) -> Passage:
        return Passage(self.cut.start, self.cut.end or THE_END)

    @property
    def whole(self) -> bool:
        return not (self.cut.start or self.cut.end)


@dataclass(frozen=True)
class Made:
    """An item's folder as it was last written."""

    recipe: str = ""
    """Digest of all that went into it: while that is the same, so is the folder."""
    analysis: str = ""
    copy: str = ""
    """This and `analysis` are keys in the cache."""
    cut: Cut = field(default_factory=Cut)
    file_name: str = ""
    subtitles: str = ""
    """Digest of the subtitle files' names, sizes and times."""
    basis: str = ""
    """The key of its uncorrected summary in the ledger."""
    hidden: tuple[Passage, ...] = ()
    """The stretches that its hidden pictures stood for."""
    unrecognised: bool = False
    """Whether some of what is to be recognised in it has yet to be."""
    warnings: tuple[str, ...] = ()
    files: Files = field(default_factory=dict)
    former: tuple[str, ...] = ()
    """Other files there that are ours to delete."""


@dataclass(frozen=True)
class Master:
    id: str = field(default_factory=new_id)
    name: str = ""
    """Its path within the folder that was built."""
    path: Path | None = None
    stamp: str = ""
    """Digest of its path, size and times. While this holds, the file is not opened."""
    content: str = ""
    items: tuple[Item, ...] = ()
    secrets: tuple[Secret, ...] = ()
    made: dict[str, Made] = field(default_factory=dict)
    """By item."""

    @property
    def published(self) -> list[Item]:
        return [item for item in self.items if item.published]

    @property
    def entries(self) -> list[Entry]:
        """The rows by which it is published or withheld."""
        return [i.entry for i in self.items if i.entry and i.status is not Status.LEFT_OUT]


@dataclass(frozen=True)
class State:
    """What holds for the whole site."""

    site: Path
    options: Options = field(default_factory=Options)
    project: str = ""
    """The name of the project file that the site belongs to."""
    design: str = ""
    """Digest of the theme and the options of the pages, which were found to be sound."""
    decided: bool = False
    """Whether a catalogue has ever said what to publish. New videos then need its yes."""
    collection: Made = field(default_factory=Made)
    footage: dict[str, Footage] = field(default_factory=dict)
    guarded: tuple[str, ...] = ()
    """The contents that hold secrets, in the order of their coming."""
    retired: dict[str, str] = field(default_factory=dict)
    """Addresses that release 0.1.0 gave up, and who may have each back, both as digests."""
    warnings: tuple[str, ...] = ()
    """Digests of the last build's."""
    format: int = FORMAT
