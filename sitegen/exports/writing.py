"""Writing a video's summary in each format that other programs read."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import msgspec

from sitegen.exports.contact_sheet import write_contact_sheet
from sitegen.exports.iiif import collection, manifest
from sitegen.exports.sitemap import SITEMAP_FILE, sitemap
from sitegen.exports.table import write_table
from sitegen.exports.urls import COLLECTION_FILE, MANIFEST_FILE
from sitegen.exports.vtt import CHAPTERS_FILE, caption_files, captions_vtt, chapters_vtt
from sitegen.settings import SiteSettings
from sitegen.summary import Summary, write_summary
from sitegen.theme import load_words

SCHEMA_FILE = "summary.schema.json"


def write_exports(summary: Summary, folder: Path, address: str, site: SiteSettings) -> None:
    """Write into `folder`, which already holds the thumbnails and will be named `address`."""
    write_summary(summary, folder)
    (folder / SCHEMA_FILE).write_bytes(summary_schema())
    write_table(summary, folder)
    write_contact_sheet(summary, folder)
    (folder / CHAPTERS_FILE).write_bytes(chapters_vtt(summary).encode())
    for name, subtitles in caption_files(summary).items():
        (folder / name).write_bytes(captions_vtt(subtitles).encode())
    if site.base_url:
        described = manifest(summary, address, site.base_url, load_words("video", site))
        (folder / MANIFEST_FILE).write_bytes(msgspec.json.encode(described))


@cache
def summary_schema() -> bytes:
    """The JSON Schema of summary.json, derived from the records so that it cannot drift."""
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return msgspec.json.format(msgspec.json.encode(dialect | msgspec.json.schema(Summary)))


def write_collection_exports(
    summaries: Mapping[str, Summary], folder: Path, name: str, base_url: str
) -> None:
    """Write the sitemap and the IIIF collection. The keys of `summaries` are their addresses."""
    (folder / SITEMAP_FILE).write_bytes(sitemap(summaries, base_url).encode())
    (folder / COLLECTION_FILE).write_bytes(
        msgspec.json.encode(collection(summaries, name, base_url))
    )
