"""What a page's head tells link previews (https://ogp.me) and search engines (schema.org).

Both need absolute addresses, so without a base URL there is nothing to tell.
"""

import math
from collections.abc import Mapping

from sitegen.exports.chapters import chapters, pictures
from sitegen.exports.dates import exact_date
from sitegen.exports.urls import PAGE_FILE, folder_url, site_url, video_type, video_url
from sitegen.settings import SiteSettings
from sitegen.summary import Summary


def open_graph(summary: Summary, address: str, site: SiteSettings) -> list[tuple[str, str]]:
    """The `property` and `content` of each `<meta>`, in an order that matters."""
    if not site.base_url:
        return []
    folder = folder_url(site.base_url, address)
    width, height = summary.thumbnail_size
    tags = {
        "og:type": "video.other",
        "og:title": summary.title,
        "og:description": summary.details.description,
        "og:site_name": site.name,
        "og:url": folder + PAGE_FILE,
        "og:image": folder + summary.poster_frame.image,
        "og:image:width": width,
        "og:image:height": height,
        "og:image:alt": summary.poster_frame.caption or summary.title,
        "og:video": video_url(summary, folder),
        "og:video:type": video_type(summary),
        "og:video:width": summary.source.width,
        "og:video:height": summary.source.height,
        "video:duration": math.ceil(summary.source.duration),
    }
    return [(name, str(content)) for name, content in tags.items() if content]


def collection_open_graph(
    summaries: Mapping[str, Summary], name: str, site: SiteSettings
) -> list[tuple[str, str]]:
    """The same for the collection, whose picture is its first video's poster."""
    if not site.base_url or not summaries:
        return []
    address, summary = next(iter(summaries.items()))
    return [
        ("og:type", "website"),
        ("og:title", name),
        ("og:url", site_url(site.base_url) + PAGE_FILE),
        ("og:image", folder_url(site.base_url, address) + summary.poster_frame.image),
    ]


def video_object(summary: Summary, address: str, site: SiteSettings) -> dict[str, object]:
    """A VideoObject for a JSON-LD `<script>`. Titled chapters and captions are key moments."""
    if not site.base_url:
        return {}
    folder = folder_url(site.base_url, address)
    details = summary.details
    date = exact_date(details.date)
    minutes, seconds = divmod(math.ceil(summary.source.duration), 60)
    fields = {
        "@context": "https://schema.org",
        "@type": "VideoObject",
        "name": summary.title,
        "description": details.description,
        "url": folder + PAGE_FILE,
        "contentUrl": video_url(summary, folder),
        "thumbnailUrl": folder + summary.poster_frame.image,
        "duration": f"PT{minutes // 60}H{minutes % 60}M{seconds}S",
        "dateCreated": date,
        # Google wants the day of first publication, and the catalogue's is the only one known.
        # It also wants a time and a zone: noon is on that day almost everywhere.
        "uploadDate": f"{date}T12:00:00Z" if len(date) == len("1962-03-04") else "",
        "creditText": details.creator,
        "keywords": details.subject,
        "copyrightNotice": details.rights,
        "identifier": details.identifier,
        "publisher": site.name and {"@type": "Organization", "name": site.name},
        "hasPart": _clips(summary, folder + PAGE_FILE),
    }
    return {name: value for name, value in fields.items() if value}


def _clips(summary: Summary, page: str) -> list[dict[str, object]]:
    """Google wants the time in the query, and no two clips that start together."""
    named = {part.start: part for part in (*pictures(summary), *chapters(summary)) if part.title}
    return [
        {
            "@type": "Clip",
            "name": chapter.label,
            "startOffset": round(chapter.start, 3),
            "endOffset": round(chapter.end, 3),
            "url": f"{page}?t={chapter.start:.3f}",
        }
        for _, chapter in sorted(named.items())
    ]
