"""The Python API. It prints nothing, and needs no `__main__` guard in the caller's script."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from sitegen.building.report import OnProgress, Report
from sitegen.errors import SitegenError, explain
from sitegen.project.options import TIMEOUT_SECONDS, Options, check_options
from sitegen.project.request import Request
from sitegen.settings import Settings
from sitegen.workers.local import LocalRunner, Runner, usable_cores

if TYPE_CHECKING:
    from sitegen.sources.identifying import Summarised
    from sitegen.summary import Summary

AnyPath = str | os.PathLike[str]
DEFAULTS = Settings()


class Keywords(TypedDict, total=False):
    """The command's options that are not in `Settings`. None counts as not given."""

    project: AnyPath | None
    catalogue: AnyPath | None
    columns: Mapping[str, str]
    publish_when: Iterable[str]
    publish_all: bool
    publish_columns: Iterable[str]
    corrections: AnyPath | Iterable[AnyPath] | None
    encoding: str | None
    leave_embedded: bool
    video_url: str | None
    recognise: str | Iterable[str]
    speech_language: str
    speech_model: AnyPath
    text_model: AnyPath
    picture_model: AnyPath
    forget: Iterable[str]
    prune: bool
    dry_run: bool
    accept: bool | Collection[str]
    cache: AnyPath | None
    jobs: int | None
    timeout: float
    scheduler: str | None
    progress: OnProgress


def build(
    sources: AnyPath | Iterable[AnyPath] | None = None,
    site: AnyPath | None = None,
    settings: Settings = DEFAULTS,
    **keywords: Unpack[Keywords],
) -> Report:
    """Publish videos, and folders of them, in `site`. The keywords are the command's options.

    A video that fails or is in doubt is listed in the report and stops nothing else. A wrong call
    or a bad sheet raises SitegenError before anything is written.
    """
    if not (settings.copy.wanted or keywords.get("video_url")):
        raise SitegenError("With no copy, the pages have nothing to play. Give video_url.")
    return run(_request(sources, site, settings, keywords), keywords.get("progress"))


def summarise(
    video: AnyPath,
    settings: Settings = DEFAULTS,
    *,
    cache: AnyPath | None = None,
    timeout: float = TIMEOUT_SECONDS,
    progress: Callable[[float], None] = lambda fraction: None,
) -> "Summarised":
    """Analyse one video, unless the cache has it already. Raises SitegenError for a bad one."""
    from sitegen.building.summarising import summarise_video
    from sitegen.store.cache import Cache

    options = _request(None, None, settings, {"cache": cache, "timeout": timeout}).options(
        Options()
    )
    check_options(replace(options, output=Path()))
    settings = replace(options.settings, copy=settings.copy)
    with _explained(video):
        return summarise_video(Path(video), Cache.at(options.cache), settings, timeout, progress)


def render(
    videos: "Summarised | Iterable[Summarised]",
    site: AnyPath | None = None,
    settings: Settings = DEFAULTS,
    **keywords: Unpack[Keywords],
) -> Report:
    """Publish what `summarise` returned, as `build` would publish those videos."""
    given = {each.video: each for each in (videos if isinstance(videos, Iterable) else [videos])}
    for each in given.values():
        keywords.setdefault("cache", each.cache)
    return run(_request(list(given), site, settings, keywords), keywords.get("progress"), given)


def read_summary(folder: AnyPath) -> "Summary":
    """The summary in a published video's folder."""
    from msgspec import DecodeError

    from sitegen import summary

    try:
        return summary.read_summary(Path(folder))
    except (OSError, DecodeError) as error:
        raise SitegenError(
            f"{folder}: no summary can be read here ({error}). Name a video's folder in a site."
        ) from error


def run(
    request: Request,
    progress: OnProgress | None = None,
    summarised: "Mapping[Path, Summarised] | None" = None,
) -> Report:
    """The one way in, for the command, the editor and the functions above."""
    options = request.options(Options())
    check_options(options)
    with _explained(options.output), closing(_runner(options)) as runner:
        from sitegen.building.site import build_site

        return build_site(request, runner, progress or (lambda _: None), summarised)


def _request(
    sources: object, site: AnyPath | None, settings: Settings, keywords: Mapping[str, Any]
) -> Request:
    if unknown := set(keywords).difference(Keywords.__annotations__):
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    values = {
        **vars(settings.analysis),
        **{"site_name" if name == "name" else name: v for name, v in vars(settings.site).items()},
        **{"max_lines": settings.copy.max_lines, "crf": settings.copy.crf},
        **{name.replace("publish_columns", "publish_column"): v for name, v in keywords.items()},
        "output": site,
    }
    defaults = vars(Options()) | {"output": None}
    given = {
        name: _listed(value) if defaults[name] == () else value
        for name, value in values.items()
        if name in defaults and value is not None and (name in keywords or value != defaults[name])
    }
    if sources is not None:
        given["sources"] = _listed(sources)
    project = keywords.get("project")
    return Request(
        given,
        None if project is None else Path(project),
        _listed(keywords.get("forget", ())),
        keywords.get("dry_run", False),
        keywords.get("accept", False),
    )


def _listed(value: Any) -> tuple[Any, ...]:
    return (value,) if isinstance(value, str | os.PathLike) else tuple(value)


def _runner(options: Options) -> Runner:
    if options.scheduler:
        from sitegen.workers.cluster import ClusterRunner

        return ClusterRunner(options.scheduler)
    runner = LocalRunner(options.jobs or usable_cores())
    if not (options.output / "index.html").exists():
        runner.warm_up()  # A first build nearly always has something to analyse.
    return runner


@contextmanager
def _explained(subject: AnyPath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SitegenError(explain(subject, error)) from error
