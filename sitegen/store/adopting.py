"""Making a ledger from a site's own files: one built by release 0.1.0, or on another machine."""

import hashlib
import html
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec

from sitegen.curation.catalogue import Entry
from sitegen.errors import SitegenError
from sitegen.project.options import Options
from sitegen.recognise.placing import without_card_titles
from sitegen.store.cache import pictures_of
from sitegen.store.digests import digest
from sitegen.store.files import BOOKKEEPING, MARKER_FILE, describe, files_in, new_id
from sitegen.store.findings import Basis
from sitegen.store.ledger import Ledger, read_record
from sitegen.store.records import Extent, Inherited, Item, Made, Master, Secret, Status
from sitegen.summary import SUMMARY_FILE, VIDEO_FILE, Details, Summary
from sitegen.video.cuts import Cut

PAGE_FILES = ("index.html", "embed.*", "style.css", "script.js", "logo.*", "_assets/**/*")
VIDEO_FILES = ("video.mp4", "summary.*", "contact-sheet.jpg", "manifest.json", "*.vtt")
SEARCH_FILES = ("search.js", "search.css", "_search/**/*", "_vocabulary/**/*")
COLLECTION_FILES = ("sitemap.xml", "collection.json", "_list/**/*")
EVIDENCE = {
    "base_url": ("sitemap.xml", r"<loc>([^<]*)index\.html</loc>"),
    "site_name": ("index.html", r'<span class="brand">(?:<img[^>]*>)?([^<]+)</span>'),
    "language": ("index.html", r'<html lang="([^"]+)"'),
}
SAMPLES, SAMPLE_BYTES = 64, 256 * 1024
STAND_IN = "page-"
"""Begins the content of a master that has not been seen."""


@dataclass(frozen=True)
class _OldState:
    """Format 1 of `site.json`. A marker is what is left of it."""

    files: tuple[str, ...] = ()
    withholds: bool = False
    retired: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _OldRecord:
    """Format 1 of `record.json`, in each video's folder."""

    address: str
    identity: dict[str, Any]
    recipe: dict[str, Any]
    files: tuple[str, ...]
    hides: int


def adopt_site(ledger: Ledger) -> None:
    site = ledger.state.site
    old = read_record(site / MARKER_FILE, _OldState)
    records = {}
    for page in sorted(site.iterdir()) if site.is_dir() else ():
        if not os.access(page, os.R_OK | os.X_OK):  # Such as lost+found, at the root of a disk.
            continue
        record = read_record(page / BOOKKEEPING / "record.json", _OldRecord)
        summary = _readable(page / SUMMARY_FILE)
        # A record under another name is in a copy that the user made.
        if record.address == page.name if record else summary:
            master = _adopt_page(page, record, summary, ledger, listed=bool(old and old.withholds))
            records[master.id] = record
    if not (old or records):
        return
    old = old or _OldState()
    files = old.files or _matching(site, *PAGE_FILES, *SEARCH_FILES, *COLLECTION_FILES)
    ledger.state = replace(
        ledger.state,
        options=_evident_options(
            site, [ledger.masters[key] for key in records], ledger.state.options
        ),
        decided=ledger.state.decided or old.withholds,
        collection=Made(former=(*files, f"{BOOKKEEPING}/lock")),
        retired=ledger.state.retired | old.retired,
    )


def _adopt_page(
    page: Path, record: _OldRecord | None, summary: Summary | None, ledger: Ledger, listed: bool
) -> Master:
    """`listed` says that it must have had a row, even if it has no title."""
    if record:
        name, edits = record.identity["name"], record.recipe["edits"]
        details, hosted_at = msgspec.convert(edits["details"], Details), record.recipe["hosted_at"]
        known = (record.identity["fingerprint"], record.identity["root"])
        inherited = Inherited(record.hides, bool(edits["corrections"]), *known)
    else:
        assert summary
        name, details, inherited = summary.source.name, summary.details, Inherited()
        hosted_at = "" if summary.video == VIDEO_FILE else summary.video
    cut = Cut(withheld=summary.withheld if summary else ())
    entry = Entry(name, details=details) if listed or details != Details() else None
    item = Item(new_id(), Status.PUBLISHED, page.name, cut, entry, (), hosted_at, (), inherited)
    ours = record.files if record else _matching(page, *PAGE_FILES, *SEARCH_FILES, *VIDEO_FILES)
    start = _readable(page / BOOKKEEPING / "uncorrected.json") or summary
    media = {*(pictures_of(summary) if summary else ()), VIDEO_FILE}.intersection(files_in(page))
    basis = Basis(without_card_titles(start), page=summary or start) if start else None
    made = Made(
        cut=cut,
        basis=ledger.save_basis(item.id, basis) if basis else "",
        files={file: describe(page / file) for file in media},
        former=ours,
    )
    content = STAND_IN + item.id
    secrets = tuple(Secret(Extent.PASSAGE, content, p.start, p.end) for p in cut.withheld)
    master = Master(
        name=name, content=content, items=(item,), secrets=secrets, made={item.id: made}
    )
    ledger.save(master)
    return master


def _evident_options(site: Path, masters: Sequence[Master], options: Options) -> Options:
    """The options that can be read off the site, so that leaving them out changes nothing."""
    found: dict[str, Any] = {}
    for option, (file, pattern) in EVIDENCE.items():
        with suppress(OSError, UnicodeError):
            if match := re.search(pattern, (site / file).read_text(encoding="utf-8")):
                found[option] = html.unescape(match[1])
    for name, item in ((quote(each.name), each.items[0]) for each in masters):
        if item.hosted_at.endswith(f"/{name}"):
            found["video_url"] = item.hosted_at.removesuffix(name)
    prefix = found.get("video_url", "")
    if not all(each.items[0].hosted_at.startswith(prefix) for each in masters):
        del found["video_url"]  # It was one row's address, not the whole site's.
    entries = (entry for each in masters for entry in each.entries)
    columns = tuple(dict.fromkeys(name for entry in entries for name in entry.details.extra))
    return replace(options, publish_column=columns, **found)


def _readable(file: Path) -> Summary | None:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(file.read_bytes(), type=Summary)
    return None


def _matching(folder: Path, *patterns: str) -> tuple[str, ...]:
    files = (file for pattern in patterns for file in folder.glob(pattern) if file.is_file())
    return tuple(file.relative_to(folder).as_posix() for file in files)


def old_fingerprint(video: Path) -> str:
    """How release 0.1.0 knew a master: by its size and some evenly spread samples."""
    content = hashlib.sha256()
    try:
        size = video.stat().st_size
        span = max(size, SAMPLES * SAMPLE_BYTES) - SAMPLE_BYTES
        with video.open("rb") as file:
            for sample in range(SAMPLES):
                file.seek(span * sample // (SAMPLES - 1))
                content.update(file.read(SAMPLE_BYTES))
    except OSError as error:
        raise SitegenError(f"{video}: {error.strerror}. Check its disk.") from error
    return digest(size, content.digest())
