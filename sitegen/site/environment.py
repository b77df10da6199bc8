"""What every page shares: templates, words, style and script, and a theme's changes to them.

A page called NAME is `templates/NAME.html` with `templates/words/NAME.LANGUAGE.json`. A file in
the theme's folder replaces the one with the same path under `templates/` or `static/`.
"""

import shutil
import traceback
import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

import jinja2

from sitegen.errors import SitegenError
from sitegen.settings import SiteSettings
from sitegen.site.colour import accent_style
from sitegen.site.joining import joined_script, joined_style
from sitegen.theme import TEMPLATES, load_words, read_text
from sitegen.timecode import format_time

LOGO_SUFFIXES = (".svg", ".png", ".webp", ".jpg", ".jpeg", ".gif", ".avif")


def write_page(
    page: str,
    folder: Path,
    site: SiteSettings,
    styles: Sequence[str],
    scripts: Sequence[str],
    **context: object,
) -> dict[str, object]:
    """Write index.html, style.css, script.js, the logo and the theme's assets into `folder`.

    `styles` and `scripts` are paths under `static/`. Return all that the template was given.
    """
    context.setdefault("words", load_words("base", site) | load_words(page, site))
    context |= {
        "site": site,
        "style": write_style(folder / "style.css", styles, site),
        "script": write_script(folder / "script.js", [*scripts, "theme.js"], site),
        "logo": _copy_logo(site.logo, folder) if site.logo else None,
    }
    if site.theme and (site.theme / "_assets").is_dir():
        _copy_assets(site.theme / "_assets", folder / "_assets")
    write_template(f"{page}.html", folder / "index.html", site, context)
    return context


def write_style(target: Path, styles: Sequence[str], site: SiteSettings) -> str:
    """Join these paths under `static/` between base.css and theme.css. Return the address."""
    accent = "" if site.colour is None else accent_style(site.colour)
    return write_versioned(target, joined_style(["base.css", *styles, "theme.css"], site) + accent)


def write_script(target: Path, scripts: Sequence[str], site: SiteSettings) -> str:
    """Join these paths under `static/` with all that they import. Return the address."""
    return write_versioned(target, joined_script(scripts, site))


def write_template(
    template: str, target: Path, site: SiteSettings, context: dict[str, object]
) -> None:
    target.write_bytes(render_template(template, site, context).encode())


def check_site_settings(site: SiteSettings) -> None:
    """Raise SitegenError for whatever can be seen to be wrong before there is a page to write."""
    if site.colour is not None:
        accent_style(site.colour)
    if site.logo:
        _check_logo(site.logo)
    _compile(_theme_templates(site), site)
    joined_style(["base.css", "theme.css"], site)
    joined_script(["theme.js"], site)
    for english in sorted(TEMPLATES.glob("words/*.en.json")):
        load_words(english.name.removesuffix(".en.json"), site)


def compile_templates(site: SiteSettings) -> None:
    """Do now, while there is time to spare, the compiling that the first pages would wait for."""
    names = (path.relative_to(TEMPLATES).as_posix() for path in TEMPLATES.rglob("*.html"))
    _compile((name for name in names if not name.startswith("editor/")), site)


def _compile(templates: Iterable[str], site: SiteSettings) -> None:
    environment = _environment(site)
    try:
        for name in templates:
            environment.get_template(name)
    except jinja2.TemplateSyntaxError as error:
        raise _template_error(error, site) from error


def render_template(template: str, site: SiteSettings, context: dict[str, object]) -> str:
    try:
        return _environment(site).get_template(template).render(context)
    except SitegenError:
        raise
    except Exception as error:
        if not _theme_templates(site):
            raise
        raise _template_error(error, site) from error


def _template_error(error: Exception, site: SiteSettings) -> SitegenError:
    # Jinja puts the templates' own names and line numbers into the traceback.
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"{f.filename}, line {f.lineno}" for f in frames if f.filename.endswith(".html")]
    place = places[-1] if places else site.theme
    cause = " ".join(str(error).split()).rstrip(".")
    return SitegenError(f"{place}: {type(error).__name__}: {cause}. Mend the theme's template.")


def _theme_templates(site: SiteSettings) -> dict[str, str]:
    """The text of each of the theme's templates, by name."""
    if site.theme is None:
        return {}
    if not site.theme.is_dir():
        raise SitegenError(f"{site.theme}: there is no such folder. Check the theme's path.")
    paths = sorted(site.theme.rglob("[!.]*.html"))
    return {path.relative_to(site.theme).as_posix(): read_text(path) for path in paths}


def _environment(site: SiteSettings) -> jinja2.Environment:
    return _cached_environment(site.theme, tuple(_theme_templates(site).items()))


@lru_cache(maxsize=1)
def _cached_environment(theme: Path | None, _texts: object) -> jinja2.Environment:
    """Compiling costs far more than rendering, so do it again only when those texts change."""
    shipped = jinja2.FileSystemLoader(TEMPLATES)
    # By this prefix, a theme's template can extend the one that it replaces.
    loaders = [shipped, jinja2.PrefixLoader({"default": shipped})]
    if theme:
        loaders.insert(0, jinja2.FileSystemLoader(theme, encoding="utf-8-sig"))
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # Folding constants takes longer than it saves on one page.
    )
    environment.filters["clock"] = format_time
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment


def write_versioned(path: Path, text: str) -> str:
    """Return an address that changes with the text, so that no browser keeps a stale copy."""
    content = text.encode()
    path.write_bytes(content)
    return f"{path.name}?v={zlib.crc32(content):08x}"


def _check_logo(logo: Path) -> None:
    if not logo.is_file():
        raise SitegenError(f"{logo}: there is no such file. Check the logo's path.")
    if logo.suffix.lower() not in LOGO_SUFFIXES:
        raise SitegenError(f"{logo}: browsers cannot show this logo. Save it as SVG or PNG.")


def _copy_logo(logo: Path, folder: Path) -> str:
    _check_logo(logo)
    return shutil.copyfile(logo, folder / f"logo{logo.suffix.lower()}").name


def _copy_assets(source: Path, target: Path) -> None:
    """Copy without the permissions: a read-only theme must not make a read-only site."""
    target.mkdir(exist_ok=True)
    for path in source.glob("[!.]*"):
        (_copy_assets if path.is_dir() else shutil.copyfile)(path, target / path.name)
