"""All that a build starts from: its options, ledger, sheets and masters. Nothing is written."""

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from sitegen.building.footage import FootageLibrary
from sitegen.building.recipes import design_digest
from sitegen.building.report import Kind, OnProgress, Outcome, Stage, counting
from sitegen.building.sheets import Sheets, read_sheets
from sitegen.errors import SitegenError
from sitegen.project.options import Options, check_options, check_outside
from sitegen.project.request import Request
from sitegen.sources.claiming import claim
from sitegen.sources.finding import Search, find_videos, holds_videos
from sitegen.sources.identifying import Source, Summarised, identify, unreadable
from sitegen.store.adopting import adopt_site
from sitegen.store.cache import Cache, method_digest
from sitegen.store.files import refuse_to_overwrite
from sitegen.store.ledger import Ledger, open_ledger
from sitegen.subtitles.finding import FoundSubtitles, find_subtitles
from sitegen.video.parts import LeftOut

READERS = 2  # More would make a disk seek.


@dataclass(frozen=True)
class Survey:
    request: Request
    options: Options
    design: str
    ledger: Ledger
    cache: Cache
    library: FootageLibrary
    sheets: Sheets
    sources: tuple[Source, ...]
    passed_over: tuple[LeftOut, ...]
    subtitles: Mapping[Path, FoundSubtitles]
    unreadable: frozenset[Path]
    """Files that are named, and of no use to this build."""
    incomplete: bool
    """Whether any source was missing, unreadable or empty."""
    outcomes: tuple[Outcome, ...]


def take_survey(
    request: Request, progress: OnProgress, summarised: Mapping[Path, Summarised] | None = None
) -> Survey:
    ledger = open_ledger(request.stated["output"], request.project)
    if ledger.adopts:
        adopt_site(ledger)
    options = request.options(ledger.state.options)
    site, collection = options.output, ledger.state.collection
    cache, design = Cache.at(options.cache), design_digest(options)
    check_options(options)
    private = (options.catalogue, *options.corrections, request.project, ledger.folder)
    check_outside(site, *options.sources, *private, cache.folder)
    refuse_to_overwrite(site, ["index.html"], {*collection.files, *collection.former})
    has_pages = bool(collection.files or collection.former)
    if not (has_pages or options.video_url or ledger.masters) and holds_videos(site, Path()):
        raise SitegenError(f"{site} holds videos, which would be published. Give another -o.")
    outcomes = _check_theme(options, is_new=design != ledger.state.design)
    sheets = read_sheets(options, request)
    search = find_videos(options.sources, site, _trees(ledger))
    outcomes += _search_outcomes(search, site, has_pages)
    sources, failures = _identify_all(search, ledger, progress)
    sources = [replace(s, summarised=(summarised or {}).get(s.found.path)) for s in sources]
    if stale := [
        s.found.path for s in sources if s.summarised and s.summarised.content != s.content
    ]:
        raise SitegenError(f"{stale[0]} has changed since it was summarised. Summarise it again.")
    claim(ledger, sources, sheets.catalogue.entries if sheets.catalogue else ())
    return Survey(
        request,
        options,
        design,
        ledger,
        cache,
        FootageLibrary(ledger, cache, method_digest(options.settings.analysis)),
        sheets,
        tuple(sources),
        search.passed_over,
        find_subtitles(source.found.path for source in sources),
        frozenset(failures),
        bool(failures or search.unreadable or search.empty_folders),
        (*outcomes, *failures.values()),
    )


def _check_theme(options: Options, is_new: bool) -> list[Outcome]:
    if not is_new:  # A rebuild may have no use for Jinja.
        return []
    from sitegen.site.environment import check_site_settings
    from sitegen.site.joining import outdated_scripts

    check_site_settings(options.settings.site)
    why = "this script was written for the first release, and is left out"
    return [
        Outcome(Kind.WARNING, text=f"{path}: {why}. Move your changes to theme.js.")
        for path in outdated_scripts(options.settings.site)
    ]


def _trees(ledger: Ledger) -> set[Path]:
    """The folders that were built with their subfolders."""
    depths = ((each.path, each.name.count("/")) for each in ledger.masters.values())
    return {path.parents[depth] for path, depth in depths if path and 0 < depth < len(path.parents)}


def _search_outcomes(search: Search, site: Path, has_pages: bool) -> list[Outcome]:
    empty = [
        f"{folder}: no videos were found here. Check that its disk is mounted, "
        "or name files with unusual suffixes one by one."
        for folder in search.empty_folders
    ]
    if not has_pages and not any(os.path.lexists(found.path) for found in search.videos):
        missing = search.videos[0].path if search.videos else site / "index.html"
        raise SitegenError(
            empty[0] if empty else f"{missing} does not exist. Name a video, or a folder of videos."
        )
    passed = (f"{each.path} is passed over: {each.reason}." for each in search.passed_over)
    return [
        *(Outcome(Kind.FAILED, text=str(unreadable(*each))) for each in search.unreadable.items()),
        *(Outcome(Kind.WARNING, text=line) for line in (*empty, *passed)),
    ]


def _identify_all(
    search: Search, ledger: Ledger, progress: OnProgress
) -> tuple[list[Source], dict[Path, Outcome]]:
    contents = {master.stamp: master.content for master in ledger.masters.values()}
    sources, failures = [], {}
    threads = ThreadPoolExecutor(READERS)
    try:
        readings = [(found, threads.submit(identify, found, contents)) for found in search.videos]
        for found, reading in counting(readings, Stage.CHECKING, progress):
            try:
                sources.append(reading.result())
            except SitegenError as error:
                failures[found.path] = Outcome(Kind.FAILED, found.name, str(error))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
    return sources, failures
