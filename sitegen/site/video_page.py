"""One video's page. It shows the default level as plain links, and its script adds the rest."""

from functools import partial
from pathlib import Path

from sitegen.exports.contact_sheet import SHEET_FILE
from sitegen.exports.metadata import open_graph, video_object
from sitegen.exports.table import TABLE_FILE
from sitegen.exports.urls import MANIFEST_FILE, PAGE_FILE, folder_url
from sitegen.exports.vtt import CHAPTERS_FILE, caption_files
from sitegen.settings import SiteSettings
from sitegen.site.environment import write_page
from sitegen.site.plot import level_plots
from sitegen.summary import SUMMARY_FILE, Summary, thumbnail_path

STYLES = [f"video/{name}.css" for name in ("layout", "player", "pictures", "notes", "print")]
SCRIPTS = ["video/main.js"]

SEEK_MARGIN = 0.01
"""Seconds. Asked for a cut's exact time, browsers may show the last frame of the shot before."""


def write_video_page(summary: Summary, folder: Path, address: str, site: SiteSettings) -> None:
    """Write the page beside the thumbnails and the video. `address` is the folder's final name."""
    write_page(
        "video",
        folder,
        site,
        STYLES,
        SCRIPTS,
        summary=summary,
        spans=summary.spans(summary.default_level),
        link=partial(_link, summary),
        captions=caption_files(summary),
        downloads=_downloads(summary, site),
        plots=level_plots(summary),
        canonical=site.base_url and folder_url(site.base_url, address) + PAGE_FILE,
        open_graph=open_graph(summary, address, site),
        video_object=video_object(summary, address, site),
        data=_script_data(summary),
    )


def _link(summary: Summary, start: float, end: float) -> str:
    """A span as a Media Fragments address (https://www.w3.org/TR/media-frags/)."""
    inside = start and start + _margin(summary)
    # A fragment that does not end after it starts would be ignored.
    stop = f",{_seconds(end)}" if _seconds(end) > _seconds(inside) else ""
    return f"{summary.video}#t={_seconds(inside)}{stop}"


def _margin(summary: Summary) -> float:
    return min(SEEK_MARGIN, 0.5 / summary.source.frame_rate)


def _seconds(time: float) -> float:
    """To the millisecond, and printed as JavaScript prints it: 4 and not 4.0."""
    rounded = round(float(time), 3)
    return int(rounded) if rounded.is_integer() else rounded


def _downloads(summary: Summary, site: SiteSettings) -> list[tuple[str, str]]:
    """The key of each file's label among the words, and the file's name."""
    files = [("sheet", SHEET_FILE), ("table", TABLE_FILE), ("chapters", CHAPTERS_FILE)]
    files += [("captions", name) for name in caption_files(summary)]
    files += [("data", SUMMARY_FILE)]
    return [*files, ("manifest", MANIFEST_FILE)] if site.base_url else files


def _script_data(summary: Summary) -> dict[str, object]:
    """Every level, in about 30 bytes a keyframe. It is in the page as file:// forbids fetching."""
    keyframes = summary.keyframes
    return {
        "video": summary.video,
        "duration": _seconds(summary.source.duration),
        "frameLength": 1 / summary.source.frame_rate,
        "margin": _margin(summary),
        "thumbnailSize": summary.thumbnail_size,
        "defaultLevel": summary.default_level,
        "times": [_seconds(keyframe.time) for keyframe in keyframes],
        "starts": [_seconds(keyframe.start) for keyframe in keyframes],
        "lastLevels": [keyframe.last_level for keyframe in keyframes],
        "parents": [keyframe.parent for keyframe in keyframes],
        "captions": {
            i: keyframe.caption for i, keyframe in enumerate(keyframes) if keyframe.caption
        },
        "unusualImages": {
            i: keyframe.image
            for i, keyframe in enumerate(keyframes)
            if keyframe.image != thumbnail_path(keyframe.time)
        },
    }
