"""One piece of work for a worker, whose results all go into the cache."""

from dataclasses import dataclass
from pathlib import Path

from sitegen.recognise.pieces import Piece
from sitegen.settings import Recognition, Settings
from sitegen.video.cuts import Cut


@dataclass(frozen=True)
class Recognising:
    """One model's work on one item. With no pieces, the model is only loaded."""

    kind: Recognition
    model: str
    language: str
    models: Path
    """The cache's folder for them."""
    item: str = ""
    pieces: tuple[Piece, ...] = ()
    results: Path = Path()
    uncopied: Cut | None = None
    """Set if the job's `video` is a master, of which a copy must be made for the model to read."""


@dataclass(frozen=True)
class Job:
    """Read `video` once, for whichever of the analysis, its `parts` and the `copies` is needed."""

    video: Path
    """A master or a published copy; or the analysis's own folder, if nothing is to be decoded."""
    analysis: Path = Path()
    """The analysis's folder in the cache."""
    analyse: bool = False
    parts: tuple[Cut, ...] = ()
    """Programmes to summarise from the analysis."""
    copies: tuple[tuple[Path, Cut], ...] = ()
    settings: Settings = Settings()
    size: int = 0
    """The video's bytes, as a measure of the work."""
    workspace: Path = Path()
    """For unfinished files, which are renamed into place."""
    timeout: float = 0
    """Seconds without progress after which the job counts as hung."""
    threads: int = 1
    recognising: Recognising | None = None
    """If set, it is the whole job, and `video` is as a rule the item's folder in the site."""

    @property
    def subject(self) -> str:
        """The same for two jobs that might make the same thing."""
        return self.recognising.item if self.recognising else self.analysis.name
