"""One piece of work for a worker, whose results all go into the cache."""

from dataclasses import dataclass
from pathlib import Path

from sitegen.settings import Settings
from sitegen.video.cuts import Cut


@dataclass(frozen=True)
class Job:
    """Read `video` once, for whichever of the analysis, its `parts` and the `copies` is needed."""

    video: Path
    """A master or a published copy; or the analysis's own folder, if nothing is to be decoded."""
    analysis: Path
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

    @property
    def subject(self) -> str:
        """The same for two jobs that might make the same thing."""
        return self.analysis.name
