"""What a build is asked to do, and what can be seen to be wrong with that at once."""

import re
from dataclasses import dataclass
from pathlib import Path

from sitegen.errors import SitegenError
from sitegen.settings import Settings

TIMEOUT_SECONDS = 120.0
# No "user:password@", which would be published, and nothing that a name cannot be appended to.
WEB_ADDRESS = re.compile(r"https?://[^\s/?#@\\]+(/[^\s?#\\]*)?")


@dataclass(frozen=True, kw_only=True)
class Request:
    """The arguments of `sitegen.build`, with `site` and `cache` resolved."""

    site: Path
    cache: Path
    settings: Settings
    jobs: int = 1
    sources: tuple[Path, ...] = ()
    catalogue: Path | None = None
    publish_columns: tuple[str, ...] = ()
    corrections: Path | None = None
    video_url: str | None = None
    prune: bool = False
    scheduler: str | None = None
    timeout: float = TIMEOUT_SECONDS

    def __post_init__(self) -> None:
        check_analysis(self.settings, self.timeout)
        _require(self.jobs >= 1, "--jobs is too small. Give 1 or more.")
        site, theme = self.site, self.settings.site.theme
        _require(not site.is_file(), f"{site}: this is a file. Give -o a folder for the site.")
        _require(
            not self.cache.is_relative_to(site),
            f"{self.cache}: the cache would be published. Give --cache a folder outside {site}.",
        )
        _require(
            not (theme and site.is_relative_to(theme.resolve())),
            f"{theme}: the site is inside the theme. Give --theme a folder of its own.",
        )
        _require(
            bool(self.catalogue) or not self.publish_columns,
            "--publish-column names a column of the catalogue. Give --catalogue too.",
        )
        _require(
            bool(self.sources) or not self.prune,
            "--prune would remove every video. Name the videos or folders to keep.",
        )
        _require(
            self.settings.copy.wanted or bool(self.video_url),
            "With no copy, the pages have nothing to play. Give the videos' address as video_url.",
        )
        addresses = {"--base-url": self.settings.site.base_url, "--video-url": self.video_url}
        for option, address in addresses.items():
            _require(
                address is None or bool(WEB_ADDRESS.fullmatch(address)),
                f"{option} must be a folder's web address, with no password, space, '?' or '#'. "
                "Write it like https://example.org/films/.",
            )


def check_analysis(settings: Settings, timeout: float) -> None:
    weights = settings.analysis.weights
    _require(
        weights is None or any(weights.glob("*.npz")),
        f"{weights}: there are no weights here. Give the folder that `sitegen train` wrote.",
    )
    crf, lines = settings.copy.crf, settings.copy.max_lines
    _require(crf is None or 0 < crf <= 51, "--crf is out of range. Give a number from 1 to 51.")
    _require(lines is None or lines >= 16, "--max-lines is too small. Give 16 or more.")
    _require(0 < timeout <= 86_400, "--timeout is out of range. Give seconds, up to 86400.")


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise SitegenError(otherwise)
