"""What a build is asked to do: the options given now, over a project's or the last build's."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from sitegen.errors import SitegenError
from sitegen.project.options import REMEMBERED, Options

PROJECT_FILE = "sitegen.toml"
PATHS = ("catalogue", "logo", "theme", "weights", "cache", "vocabulary")
MODELS = ("speech_model", "text_model", "picture_model")


@dataclass(frozen=True)
class Request:
    given: Mapping[str, Any] = field(default_factory=dict)
    """Fields of `Options`, with paths as the user wrote them."""
    project: Path | None = None
    forget: Collection[str] = ()
    dry_run: bool = False
    accept: bool | Collection[str] = False
    """True for every doubt of this build, or the lines of those that the curator has seen."""

    def accepts(self, doubt: str) -> bool:
        return self.accept if isinstance(self.accept, bool) else doubt in self.accept

    @cached_property
    def stated(self) -> dict[str, Any]:
        """The options in the project file or given now. A forgotten one has its default."""
        forgotten = [name.lstrip("-").replace("-", "_") for name in self.forget]
        if unknown := set(forgotten).difference(REMEMBERED):
            known = ", ".join(name.replace("_", "-") for name in REMEMBERED)
            raise SitegenError(f"--forget {min(unknown)}: there is no such option. Give {known}.")
        kept = _read_project(self.project) if self.project else {}
        cleared = {name: getattr(Options(), name) for name in forgotten}
        given = _absolute({"output": kept.get("output", "site"), **self.given}, Path())
        if "columns" in given and "columns" not in cleared:
            given["columns"] = kept.get("columns", {}) | given["columns"]
        return kept | cleared | given

    def options(self, last: Options) -> Options:
        """A project says all that there is to say. Without one, the `last` options stay."""
        return replace(Options() if self.project else last, **self.stated)


def to_remember(options: Options) -> Options:
    return Options(**{name: getattr(options, name) for name in REMEMBERED})


def _read_project(path: Path) -> dict[str, Any]:
    import tomllib

    import msgspec

    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise SitegenError(f"{path}: {error.strerror}. Check its name.") from error
    except ValueError as error:
        raise SitegenError(
            f"{path}: {error}. Save it as UTF-8, put text in quotation marks, and write paths "
            "with / or in 'single quotes'."
        ) from error
    types = {each.name: each.type for each in fields(Options)}
    values = {}
    for key, value in table.items():
        name = key.replace("-", "_")
        if name not in types:
            known = ", ".join(name.replace("_", "-") for name in types)
            raise SitegenError(f"{path}: {key!r} is not a key of a project. The keys are {known}.")
        if isinstance(value, str) and getattr(Options(), name) == ():
            value = [value]
        try:
            values[name] = msgspec.convert(value, types[name], dec_hook=lambda _, text: Path(text))
        except msgspec.ValidationError as error:
            raise SitegenError(f"{path}: {key}: {error}. Mend its value.") from error
    return _absolute({"output": "site"} | values, path.parent)


def _absolute(values: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Paths that mean the same from any folder, as a cluster and a later build need."""

    def absolute(path: str | Path) -> Path:
        return Path(os.path.abspath(folder / Path(path).expanduser()))  # noqa: PTH100 (keeps links)

    values = dict(values)
    for name, value in values.items():
        if name in PATHS:
            values[name] = absolute(value)
        elif name in MODELS:  # Anything but a folder is a name on the hub.
            values[name] = str(absolute(value) if value and absolute(value).is_dir() else value)
        elif name in ("sources", "corrections"):
            values[name] = tuple(dict.fromkeys(map(absolute, value)))
    return values | {"output": absolute(values["output"]).resolve()}
