"""Everything that a user can choose, in one frozen record."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

SPEECH_MODEL = "openai/whisper-small"
PICTURE_MODEL = "google/siglip2-base-patch16-224"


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
    vocabulary: Path | None = None
    """The words by which pictures are found, from `sitegen vocabulary`. English is shipped."""


class Recognition(StrEnum):
    """In the order in which they are done, the quickest first."""

    PICTURES = "pictures"
    SPEECH = "speech"
    TEXT = "text"


@dataclass(frozen=True)
class RecognitionSettings:
    """What is recognised, and by which models. Each is a name on Hugging Face, or a folder."""

    kinds: tuple[Recognition, ...] = ()
    language: str = ""
    """That of the speech, or empty to detect it."""
    speech_model: str = SPEECH_MODEL
    text_model: str = ""
    """Empty for the library's own."""
    picture_model: str = PICTURE_MODEL

    def model(self, kind: Recognition) -> str:
        return {
            Recognition.SPEECH: self.speech_model,
            Recognition.TEXT: self.text_model,
            Recognition.PICTURES: self.picture_model,
        }[kind]


@dataclass(frozen=True)
class Settings:
    """A change to `analysis` or `copy` means decoding again; one to `site` never does."""

    analysis: AnalysisSettings = AnalysisSettings()
    copy: CopySettings = CopySettings()
    site: SiteSettings = SiteSettings()
