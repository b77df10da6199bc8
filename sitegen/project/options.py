"""Every option of a build in one record, and what can be seen to be wrong with it at once."""

import codecs
import re
from dataclasses import dataclass, field, fields
from pathlib import Path

from sitegen.errors import SitegenError
from sitegen.settings import (
    PICTURE_MODEL,
    SPEECH_MODEL,
    AnalysisSettings,
    CopySettings,
    Recognition,
    RecognitionSettings,
    Settings,
    SiteSettings,
)

TIMEOUT_SECONDS = 120.0
DATE_ORDERS = ("day-first", "month-first")
# No "user:password@", which would be published, and nothing that a name cannot be appended to.
WEB_ADDRESS = re.compile(r"https?://[^\s/?#@\\]+(/[^\s?#\\]*)?")


@dataclass(frozen=True, kw_only=True)
class Options:
    """The long options of `sitegen build`, which are also the keys of a project file."""

    sources: tuple[Path, ...] = ()
    output: Path = Path("site")
    prune: bool = False
    jobs: int | None = None
    timeout: float = TIMEOUT_SECONDS
    scheduler: str | None = None

    catalogue: Path | None = None
    columns: dict[str, str] = field(default_factory=dict)
    publish_when: tuple[str, ...] = ()
    publish_all: bool = False
    publish_column: tuple[str, ...] = ()
    corrections: tuple[Path, ...] = ()
    encoding: str | None = None
    leave_embedded: bool = False
    site_name: str = ""
    logo: Path | None = None
    colour: str | None = None
    language: str = "en"
    theme: Path | None = None
    base_url: str | None = None
    date_order: str | None = None
    video_url: str | None = None
    max_lines: int | None = None
    crf: int | None = None
    as_published: bool = False
    weights: Path | None = None
    cache: Path | None = None
    recognise: tuple[str, ...] = ()
    speech_language: str = ""
    speech_model: str = SPEECH_MODEL
    text_model: str = ""
    picture_model: str = PICTURE_MODEL
    vocabulary: Path | None = None

    @property
    def settings(self) -> Settings:
        return Settings(
            AnalysisSettings(as_published=self.as_published, weights=self.weights),
            CopySettings(max_lines=self.max_lines, crf=self.crf),
            SiteSettings(
                name=self.site_name,
                logo=self.logo,
                colour=self.colour,
                language=self.language,
                theme=self.theme,
                base_url=self.base_url,
                date_order=self.date_order,
                vocabulary=self.vocabulary,
            ),
        )

    @property
    def recognition(self) -> RecognitionSettings:
        return RecognitionSettings(
            kinds=tuple(kind for kind in Recognition if kind in _words(self.recognise)),
            language=self.speech_language,
            speech_model=self.speech_model,
            text_model=self.text_model,
            picture_model=self.picture_model,
        )


FOR_ONE_BUILD = ("sources", "output", "prune", "jobs", "timeout", "scheduler")
REMEMBERED = tuple(each.name for each in fields(Options) if each.name not in FOR_ONE_BUILD)


def check_options(options: Options) -> None:
    site, weights, crf, lines = options.output, options.weights, options.crf, options.max_lines
    _require(
        weights is None or any(weights.glob("*.npz")),
        f"{weights}: there are no weights here. Give the folder that `sitegen train` wrote.",
    )
    _require(crf is None or 0 < crf <= 51, "--crf is out of range. Give a number from 1 to 51.")
    _require(lines is None or lines >= 16, "--max-lines is too small. Give 16 or more.")
    _require(0 < options.timeout <= 86_400, "--timeout is out of range. Give 1 to 86400 seconds.")
    _require(options.jobs is None or options.jobs >= 1, "--jobs is too small. Give 1 or more.")
    _require(
        options.date_order in (None, *DATE_ORDERS),
        f"--date-order is {options.date_order!r}. Give {' or '.join(DATE_ORDERS)}.",
    )
    for word in _words(options.recognise):
        _require(
            word in list(Recognition),
            f"--recognise has {word!r}. Give one or more of speech,text,pictures.",
        )
    _require(
        options.vocabulary is None or options.vocabulary.is_file(),
        f"{options.vocabulary}: there is no such file. Give one that `sitegen vocabulary` wrote.",
    )
    _require(not site.is_file(), f"{site}: this is a file. Give -o a folder for the site.")
    _require(
        not (options.theme and site.is_relative_to(options.theme.resolve())),
        f"{options.theme}: the site is inside the theme. Give --theme a folder of its own.",
    )
    _require(
        bool(options.sources) or not options.prune,
        "--prune would remove every video. Name the videos or folders to keep.",
    )
    for option, address in {
        "--base-url": options.base_url,
        "--video-url": options.video_url,
    }.items():
        _require(
            address is None or bool(WEB_ADDRESS.fullmatch(address)),
            f"{option} must be a folder's web address, with no password, space, '?' or '#'. "
            "Write it like https://example.org/films/.",
        )
    try:
        codecs.lookup(options.encoding or "utf-8")
    except LookupError:
        raise SitegenError(
            f"--encoding is {options.encoding!r}. Give a name such as windows-1252."
        ) from None


def check_outside(site: Path, *private: Path | None) -> None:
    for path in filter(None, private):
        _require(
            not (path.is_relative_to(site) or path.resolve().is_relative_to(site)),
            f"{path} would be published with the site. Keep it outside {site}, or give another -o.",
        )


def _words(lists: tuple[str, ...]) -> list[str]:
    return " ".join(lists).replace(",", " ").lower().split()


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise SitegenError(otherwise)
