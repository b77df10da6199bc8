"""One video's page. It shows the default level as plain links, and its script adds the rest."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from sitegen.exports.contact_sheet import SHEET_FILE
from sitegen.exports.metadata import open_graph, video_object
from sitegen.exports.table import TABLE_FILE
from sitegen.exports.urls import EMBED_FILE, MANIFEST_FILE, PAGE_FILE, folder_url
from sitegen.exports.vtt import CHAPTERS_FILE, caption_files
from sitegen.settings import SiteSettings
from sitegen.site.collection_facets import listed_values
from sitegen.site.environment import write_page, write_script, write_style, write_template
from sitegen.site.gaps import content_length, find_gaps, trimmed_spans
from sitegen.site.page_data import headed_chapters, page_data, seconds, seek_margin
from sitegen.site.plot import level_plots
from sitegen.site.search_inside import INSIDE_STYLES, is_recognised, write_inside_search
from sitegen.summary import SUMMARY_FILE, Chapter, Span, Summary
from sitegen.theme import load_words

PLAYER_STYLES = [f"video/{name}.css" for name in ("player", "controls", "timeline")]
STYLES = PLAYER_STYLES + [
    f"video/{name}.css"
    for name in ("pictures", "groups", "slider", "notes", "cite", "layout", "print")
]
SCRIPTS = ["video/main.js"]
MOST_IN_A_STRIP = 40


def write_video_page(summary: Summary, folder: Path, address: str, site: SiteSettings) -> None:
    """Write the page and embed.html beside the thumbnails and the video.

    `address` is the folder's final name.
    """
    context = page_context(summary, address, site)
    search = write_inside_search(summary, folder, site) if is_recognised(summary) else None
    styles = STYLES + INSIDE_STYLES if search else STYLES
    context = write_page("video", folder, site, styles, SCRIPTS, search=search, **context)
    strip_level = max(summary.default_level, len(summary.keyframes) - MOST_IN_A_STRIP)
    context |= {
        "spans": _parts(summary, strip_level),
        "cues": [[asdict(cue) for cue in track.cues] for track in summary.subtitles],
        "style": write_style(folder / "embed.css", [*PLAYER_STYLES, "video/embed.css"], site),
        "script": write_script(folder / "embed.js", ["video/embed.js"], site),
    }
    write_template(EMBED_FILE, folder / EMBED_FILE, site, context)


def page_context(summary: Summary, address: str, site: SiteSettings) -> dict[str, object]:
    """What video.html and its parts are given, besides what every page is."""
    words = load_words("base", site) | load_words("video", site)
    spans = _parts(summary, summary.default_level)
    return {
        "summary": summary,
        "spans": spans,
        "headings": _headings(summary, spans, headed_chapters(summary, words)),
        "length": content_length(summary),
        "work": _work_cited(summary, site),
        "filters": listed_values(summary.details),
        "link": partial(_link, summary),
        "captions": caption_files(summary),
        "downloads": _downloads(summary, site),
        "plots": level_plots(summary),
        "canonical": site.base_url and folder_url(site.base_url, address) + PAGE_FILE,
        "open_graph": open_graph(summary, address, site),
        "video_object": video_object(summary, address, site),
        "data": page_data(summary, words),
    }


def _parts(summary: Summary, level: int) -> list[Span]:
    """A level's spans as their pictures play them, without the gaps at their ends."""
    trimmed = trimmed_spans(summary, find_gaps(summary))
    parts, first = [], 0
    for span in summary.spans(level):
        parts.append(replace(span, start=trimmed[first][0], end=trimmed[first + span.count - 1][1]))
        first += span.count
    return parts


def _headings(
    summary: Summary, spans: Sequence[Span], chapters: Sequence[Chapter]
) -> dict[int, Chapter]:
    """The chapters, by the keyframe that is the first shown of each."""
    if not 0 < len(chapters) <= len(spans):
        return {}
    starts = [chapter.start for chapter in chapters]
    firsts: dict[Chapter, int] = {}
    for span in spans:
        place = bisect_right(starts, summary.keyframes[span.index].time, lo=1) - 1
        firsts.setdefault(chapters[place], span.index)
    return {index: chapter for chapter, index in firsts.items()}


def _work_cited(summary: Summary, site: SiteSettings) -> str:
    """A citation up to the passage and its address, which the script adds."""
    details = summary.details
    holding = ", ".join(filter(None, (site.name, details.identifier)))
    facts = (
        " ".join(fact.split()) for fact in (details.creator, summary.title, details.date, holding)
    )
    return " ".join(fact if fact[-1] in ".?!" else f"{fact}." for fact in facts if fact)


def _link(summary: Summary, start: float, end: float) -> str:
    """A span as a Media Fragments address (https://www.w3.org/TR/media-frags/)."""
    inside = start and start + seek_margin(summary)
    # A fragment that does not end after it starts would be ignored.
    stop = f",{seconds(end)}" if seconds(end) > seconds(inside) else ""
    return f"{summary.video}#t={seconds(inside)}{stop}"


def _downloads(summary: Summary, site: SiteSettings) -> list[tuple[str, str]]:
    """The key of each file's label among the words, and the file's name."""
    files = [("sheet", SHEET_FILE), ("table", TABLE_FILE), ("chapters", CHAPTERS_FILE)]
    files += [("captions", name) for name in caption_files(summary)]
    files += [("data", SUMMARY_FILE)]
    return [*files, ("manifest", MANIFEST_FILE)] if site.base_url else files
