"""Everything that a user can choose, in one frozen record."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class AnalysisSettings:
    """How a video is summarised."""

    as_published: bool = False
    """Group keyframes and choose the default level by the papers' own rules."""
    weights: Path | None = None
    """A folder written by `sitegen train`. A classifier that it lacks is the shipped one."""


@dataclass(frozen=True)
class CopySettings:
    """How the playable copy is made."""

    wanted: bool = True
    """False for a video that is hosted elsewhere."""
    max_lines: int | None = None
    """The most that any copy's shorter side may measure."""
    crf: int | None = None
    """x264's constant rate factor: lower is better and larger. Given one, every copy is encoded."""


@dataclass(frozen=True)
class SiteSettings:
    """How the pages look, and where they will live."""

    name: str = ""
    """The archive's name, shown on every page."""
    logo: Path | None = None
    colour: str | None = None
    """The accent colour, as #rrggbb."""
    language: str = "en"
    theme: Path | None = None
    """A folder whose files replace the templates, style or scripts of the same name."""
    base_url: str | None = None
    """The site's public address, which the sitemap, IIIF and link previews need."""
    date_order: str | None = None
    """Either "day-first" or "month-first", for a date such as 03/04/1998."""


@dataclass(frozen=True)
class Settings:
    """A change to `analysis` or `copy` means decoding again; one to `site` never does."""

    analysis: AnalysisSettings = AnalysisSettings()
    copy: CopySettings = CopySettings()
    site: SiteSettings = SiteSettings()
