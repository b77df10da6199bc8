"""The absolute addresses of a site's files, for readers that are not on the site."""

from pathlib import PurePosixPath
from urllib.parse import quote, urljoin, urlsplit

from sitegen.summary import Summary

PAGE_FILE = "index.html"
EMBED_FILE = "embed.html"
MANIFEST_FILE = "manifest.json"
COLLECTION_FILE = "collection.json"

# What has a meaning in an address, "%" included, so that nothing is encoded twice.
URL_PUNCTUATION = "%:/?#[]@!$&'()*+,;=~"
VIDEO_TYPES = {".mp4": "video/mp4", ".m4v": "video/mp4", ".webm": "video/webm", ".ogv": "video/ogg"}


def site_url(base_url: str) -> str:
    """The site's address in ASCII, ending in a slash."""
    return quote(base_url.rstrip("/"), safe=URL_PUNCTUATION) + "/"


def folder_url(base_url: str, address: str) -> str:
    """The address of a video's folder, ending in a slash."""
    return f"{site_url(base_url)}{quote(address)}/"


def video_url(summary: Summary, folder: str) -> str:
    """The address of the copy in the folder at `folder`, or of the hosted video."""
    return urljoin(folder, quote(summary.video, safe=URL_PUNCTUATION))


def video_type(summary: Summary) -> str:
    """The video's media type, or "" for a hosted one whose address does not tell."""
    return VIDEO_TYPES.get(PurePosixPath(urlsplit(summary.video).path).suffix.lower(), "")
