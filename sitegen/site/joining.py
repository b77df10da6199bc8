"""Joining a page's style sheets into one file, and its scripts into another.

The scripts are ES modules, so that each says what it needs and `tsc` can check it. But browsers
refuse modules on file://, so they are joined into one plain script, each after those that it
imports. They then share one scope: import by name, without `as`, and give no two the same
top-level name.

The shipped files lose their comments and spaces. A theme's stay as they were written.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import rcssmin
import rjsmin

from sitegen.errors import SitegenError
from sitegen.settings import SiteSettings
from sitegen.theme import STATIC, read_text

IMPORT = re.compile(r"""^import\s+(?:\{[\w\s,$]*\}\s*from\s*)?["'](\.[^"']+)["'];?\n?""", re.M)
EXPORT = re.compile(r"^export (?=async |function\b|const |let |class )", re.M)


def joined_style(names: Sequence[str], site: SiteSettings) -> str:
    """`names` are paths under `static/`."""
    return "\n".join(
        read_text(themed) if (themed := _theme_file(name, site)) else rcssmin.cssmin(_shipped(name))
        for name in names
    )


def joined_script(names: Sequence[str], site: SiteSettings) -> str:
    """The scripts at these paths under `static/`, and all that they import."""
    seen: set[str] = set()

    def with_imports(name: str) -> Iterator[str]:
        if name in seen:
            return
        seen.add(name)
        themed = _theme_file(name, site)
        text = read_text(themed) if themed else _shipped(name)
        folder = posixpath.dirname(name)
        for path in IMPORT.findall(text):
            yield from with_imports(posixpath.normpath(posixpath.join(folder, path)))
        plain = EXPORT.sub("", IMPORT.sub("", text))
        yield plain if themed else rjsmin.jsmin(plain)

    return "\n".join(['"use strict";', *(text for name in names for text in with_imports(name))])


def outdated_scripts(site: SiteSettings) -> list[Path]:
    """The theme's scripts that are left out: only a module can take a module's place."""
    scripts = sorted(site.theme.glob("*/*.js")) if site.theme else []
    return [path for path in scripts if not _theme_file(f"{path.parent.name}/{path.name}", site)]


def _theme_file(name: str, site: SiteSettings) -> Path | None:
    """The theme's file of this name, if it has one that can be used."""
    if not site.theme or not (site.theme / name).is_file():
        return None
    if _is_module(STATIC / name) and not _is_module(site.theme / name):
        return None
    return site.theme / name


def _is_module(path: Path) -> bool:
    text = read_text(path) if path.is_file() else ""
    return bool(IMPORT.search(text) or EXPORT.search(text))


@cache
def _shipped(name: str) -> str:
    if not (STATIC / name).is_file():
        raise SitegenError(f"{name}: a script imports it, but there is no such file in the theme.")
    return read_text(STATIC / name)
