"""What an item's folder is to be made from, as keys that can be compared with the ledger's."""

from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

from sitegen.project.options import Options
from sitegen.recognise.pieces import methods
from sitegen.sources.identifying import Source
from sitegen.store.cache import copy_key
from sitegen.store.digests import digest, tree_digest
from sitegen.store.records import Item, Made
from sitegen.subtitles.finding import FoundSubtitles
from sitegen.video.cuts import Cut

PAGE_CODE = (
    *("summary.py", "theme.py", "timecode.py", "site", "exports", "curation", "subtitles"),
    *("building/revising.py", "building/publishing.py"),
)


def design_digest(options: Options) -> str:
    """All that decides a page, apart from its summary."""
    site, recognition = options.settings.site, options.recognition
    files = tree_digest(filter(None, (site.theme, site.logo, site.vocabulary)))
    unfiled = replace(site, theme=None, logo=None, vocabulary=None)
    return digest(_shipped_digest(bool(recognition.kinds)), files, unfiled, methods(recognition))


@cache
def _shipped_digest(recognises: bool) -> str:
    parts = (*PAGE_CODE, "recognise") if recognises else PAGE_CODE
    code = [Path(__file__).parents[1] / part for part in parts]
    data = [Path(import_module(f"sitegen.{name}").__path__[0]) for name in ("templates", "static")]
    return tree_digest([*code, *data])


def subtitles_digest(subtitles: FoundSubtitles, options: Options) -> str:
    statuses = [(file, file.path.stat()) for file in subtitles.files if file.path.exists()]
    stamps = [(f.language, f.kind, s.st_size, s.st_mtime_ns, s.st_mode) for f, s in statuses]
    return digest(stamps, options.encoding) if stamps else ""


def from_master(
    item: Item, source: Source, analysis: str, subtitles: FoundSubtitles, options: Options
) -> Made:
    copy = copy_key(source.content, item.cut, options.settings.copy)
    if (given := source.summarised) and item.whole:
        copy = given.copy if item.cut == Cut() and not (options.max_lines or options.crf) else copy
        analysis = digest(analysis, given.summary)
    return Made(
        analysis=analysis,
        copy=copy,
        cut=item.cut,
        file_name=source.found.file_name,
        subtitles=subtitles_digest(subtitles, options),
    )


def from_site(item: Item, old: Made, content: str) -> Made:
    """With the master away, all stays as it was, unless the copy has to be cut."""
    # Its key is not the master's own, so a better copy is made when that comes back.
    copy = old.copy if old.cut == item.cut else digest("cut from a copy", content, item.cut)
    return Made("", old.analysis, copy, item.cut, old.file_name, old.subtitles)


def with_recipe(made: Made, item: Item, options: Options, design: str) -> Made:
    made = made if item.published and not item.hosted_at else replace(made, copy="")
    rows = [(row.action, row.time, row.end, row.text) for row in item.corrections]
    edits = (item.status, item.entry.details if item.entry else None, item.hosted_at, rows)
    return replace(made, recipe=digest(made, edits, options.leave_embedded, design))
