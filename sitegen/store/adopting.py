"""Making a ledger from a site's own files: one built by release 0.1.0, or on another machine."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec

from sitegen.curation.catalogue import Entry
from sitegen.errors import SitegenError
from sitegen.store.cache import pictures_of
from sitegen.store.digests import digest
from sitegen.store.files import BOOKKEEPING, MARKER_FILE, describe, files_in
from sitegen.store.findings import Basis
from sitegen.store.ledger import Ledger, read_record
from sitegen.store.records import Extent, Inherited, Item, Made, Master, Secret, Status
from sitegen.summary import SUMMARY_FILE, VIDEO_FILE, Details, Summary, read_summary
from sitegen.video.cuts import Cut

PAGE_FILES = ("index.html", "embed.*", "style.css", "script.js", "logo.*", "_assets/**/*")
VIDEO_FILES = ("video.mp4", "summary.*", "contact-sheet.jpg", "manifest.json", "*.vtt")
COLLECTION_FILES = ("sitemap.xml", "collection.json", "_search/**/*", "_list/**/*")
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
    pages = [file.parent for file in sorted(site.glob(f"*/{SUMMARY_FILE}"))]
    records = {page: read_record(page / BOOKKEEPING / "record.json", _OldRecord) for page in pages}
    options = ledger.state.options
    for page, record in records.items():
        if record and record.address != page.name:  # A copy that the user made.
            continue
        with suppress(msgspec.DecodeError):  # Another program's summary.json.
            master = _adopt_page(page, record, ledger, listed=bool(old and old.withholds))
            hosted_at, name = master.items[0].hosted_at, quote(master.name)
            if hosted_at.endswith(f"/{name}") and not (
                record and record.recipe["edits"]["video_url"]
            ):
                options = replace(options, video_url=hosted_at.removesuffix(name))
    if old or any(master.published for master in ledger.masters.values()):
        old = old or _OldState()
        files = old.files or _matching(site, *PAGE_FILES, *COLLECTION_FILES)
        ledger.state = replace(
            ledger.state,
            options=options,
            decided=ledger.state.decided or old.withholds,
            collection=Made(former=(*files, f"{BOOKKEEPING}/lock")),
            retired=ledger.state.retired | old.retired,
        )


def _adopt_page(page: Path, record: _OldRecord | None, ledger: Ledger, listed: bool) -> Master:
    """`listed` says that it must have had a row, even if it has no title."""
    summary = read_summary(page)
    name, inherited = summary.source.name, Inherited()
    if record:
        name, fingerprint, root = (record.identity[k] for k in ("name", "fingerprint", "root"))
        inherited = Inherited(
            record.hides, bool(record.recipe["edits"]["corrections"]), fingerprint, root
        )
    item = Item(
        status=Status.PUBLISHED,
        address=page.name,
        cut=Cut(withheld=summary.withheld),
        entry=Entry(name, details=summary.details)
        if listed or summary.details != Details()
        else None,
        hosted_at="" if summary.video == VIDEO_FILE else summary.video,
        inherited=inherited,
    )
    ours = record.files if record else _matching(page, *PAGE_FILES, *VIDEO_FILES)
    media = {*pictures_of(summary), VIDEO_FILE}.intersection(files_in(page))
    made = Made(cut=item.cut, files={file: describe(page / file) for file in media}, former=ours)
    uncorrected = read_record(page / BOOKKEEPING / "uncorrected.json", Summary)
    made = replace(made, basis=ledger.save_basis(item.id, Basis(uncorrected or summary)))
    content = STAND_IN + item.id
    secrets = tuple(Secret(Extent.PASSAGE, content, p.start, p.end) for p in summary.withheld)
    master = Master(
        name=name, content=content, items=(item,), secrets=secrets, made={item.id: made}
    )
    ledger.save(master)
    return master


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
