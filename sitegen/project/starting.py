"""`sitegen init`: a project file and a starter catalogue."""

import csv
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from sitegen.building.report import OnProgress, Stage, counting
from sitegen.curation.sheets import as_cell
from sitegen.curation.text import tidy
from sitegen.errors import SitegenError
from sitegen.project.request import PROJECT_FILE
from sitegen.sources.finding import Found, find_videos

CATALOGUE, CORRECTIONS = "catalogue.csv", "corrections.csv"
DETAILS = ("description", "creator", "subject", "rights", "identifier")
DATE_TAGS = ("com.apple.quicktime.creationdate", "date_recorded", "date", "icrd", "creation_time")
UNSET_CLOCKS = ("0000", "1904-01-01", "1970-01-01")
PROJECT = """\
# `sitegen build` reads this file. Its keys are that command's long options.
sources = {sources}
output = "site"

# Titles, dates, and yes or no to publishing each video.
catalogue = "{catalogue}"
# Pictures to hide and passages to withhold. `sitegen edit` writes these for you.
corrections = "{corrections}"

# site-name = "Port films"
# base-url = "https://films.example.org/"

# To read another program's export as it is, name the values that mean yes, and its headings.
# publish-when = ["Public"]
# [columns]
# file = "Carrier"
# publish = "Access"
"""


def start_project(sources: Sequence[Path], folder: Path, progress: OnProgress) -> list[Path]:
    """Write a project in `folder`, and return its new files. Sheets that are there are kept."""
    if (folder / PROJECT_FILE).exists():
        raise SitegenError(f"{folder / PROJECT_FILE} is here already. Edit it, or delete it first.")
    videos = [each for each in find_videos(sources, folder / "site").videos if each.path.exists()]
    if not videos:
        raise SitegenError(f"{sources[0]}: no videos were found here. Name a folder of videos.")
    sheets = {CORRECTIONS: [["file", "time", "end", "action", "text"]]}
    if not (folder / CATALOGUE).exists():
        rows = [_row(video) for video in counting(videos, Stage.CHECKING, progress)]
        sheets[CATALOGUE] = [["file", "title", "date", "publish", *DETAILS], *rows]
    written = [folder / name for name in sorted(sheets) if not (folder / name).exists()]
    for path in written:
        # The byte-order mark tells Excel that it is UTF-8.
        with path.open("x", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(map(as_cell, row) for row in sheets[path.name])
    names = [os.fsencode(path.as_posix()).decode(errors="replace") for path in sources]
    text = PROJECT.format(
        sources=json.dumps(names, ensure_ascii=False), catalogue=CATALOGUE, corrections=CORRECTIONS
    )
    (folder / PROJECT_FILE).write_text(text, encoding="utf-8")
    return [folder / PROJECT_FILE, *written]


def _row(video: Found) -> list[str]:
    from sitegen.video.opening import open_film

    tags = {}
    with suppress(SitegenError), open_film(video.path) as film:  # The build will say what is wrong.
        tags = {name.lower(): tidy(value) for name, value in film.container.metadata.items()}
    title = tags.get("title") or PurePosixPath(video.file_name).stem.replace("_", " ")
    dates = (tags[tag][:10] for tag in DATE_TAGS if tags.get(tag))
    date = next((each for each in dates if not each.startswith(UNSET_CLOCKS)), "")
    return [video.name, title, date, "yes", *[""] * len(DETAILS)]
