"""Joining a page's style sheets into one file, and its scripts into another.

The scripts are ES modules, so that each says what it needs and `tsc` can check it. But browsers
refuse modules on file://, so they are joined into one plain script, each after those that it
imports. They then share one scope: import by name, without `as`, and give no two the same
top-level name.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache

from sitegen.errors import SitegenError
from sitegen.settings import SiteSettings
from sitegen.theme import STATIC, read_text

IMPORT = re.compile(r"""^import\s+(?:\{[\w\s,$]*\}\s*from\s*)?["'](\.[^"']+)["'];?\n?""", re.M)
EXPORT = re.compile(r"^export (?=async |function |const |let |class )", re.M)
COMMENT_OR_INDENT = re.compile(r"^ *(?:/\*(?s:.*?)\*/\n|//.*\n|\n)|^ +", re.M)


def joined_style(names: Sequence[str], site: SiteSettings) -> str:
    """`names` are paths under `static/`."""
    return "\n".join(_text(name, site) for name in names)


def joined_script(names: Sequence[str], site: SiteSettings) -> str:
    """The scripts at these paths under `static/`, and all that they import."""
    seen: set[str] = set()

    def with_imports(name: str) -> Iterator[str]:
        if name in seen:
            return
        seen.add(name)
        text = _text(name, site)
        # A theme's script may rely on all that the one which it replaces imports.
        for path in IMPORT.findall(f"{_shipped(name)}\n{text}"):
            yield from with_imports(
                posixpath.normpath(posixpath.join(posixpath.dirname(name), path))
            )
        yield EXPORT.sub("", IMPORT.sub("", text))

    return "\n".join(['"use strict";', *(text for name in names for text in with_imports(name))])


def _text(name: str, site: SiteSettings) -> str:
    if site.theme and (site.theme / name).is_file():
        return read_text(site.theme / name)
    if not (STATIC / name).is_file():
        raise SitegenError(f"{name}: a script imports it, but there is no such file in the theme.")
    return _shipped(name)


@cache
def _shipped(name: str) -> str:
    """Without comments and indentation, which only the source's readers need."""
    path = STATIC / name
    return COMMENT_OR_INDENT.sub("", read_text(path)) if path.is_file() else ""
