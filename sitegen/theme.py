"""The shipped templates, static files and words, and a theme's replacements for them."""

from importlib.resources import files
from pathlib import Path

import msgspec

from sitegen.errors import SitegenError
from sitegen.settings import SiteSettings

TEMPLATES = Path(str(files("sitegen.templates")))
STATIC = Path(str(files("sitegen.static")))


def load_words(page: str, site: SiteSettings) -> dict[str, str]:
    """A page's words. The theme's come first, then the language's, then the English ones."""
    folders = [folder / "words" for folder in (TEMPLATES, site.theme) if folder]
    known = {path.stem.partition(".")[2] for folder in folders for path in folder.glob("*.*.json")}
    primary = site.language.partition("-")[0]
    if not known & {primary, site.language}:
        raise SitegenError(
            f"There are no words for the language {site.language!r}. "
            f"Choose one of {', '.join(sorted(known))}, or add it to a theme's words folder."
        )
    words: dict[str, str] = {}
    for language in dict.fromkeys(("en", primary, site.language)):
        for path in filter(Path.is_file, (f / f"{page}.{language}.json" for f in folders)):
            try:
                words |= msgspec.json.decode(read_text(path), type=dict[str, str])
            except msgspec.DecodeError as error:
                raise SitegenError(f"{path}: {error}. Make it a JSON object of texts.") from error
    return words


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise SitegenError(f"{path}: cannot be read ({error}). Save it as UTF-8 text.") from error
