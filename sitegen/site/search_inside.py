"""The search on the page of a video whose text or pictures were recognised.

It is the collection's search, over an index of this video alone. Its script and style are files
of their own, so that other pages do not carry them and this one does not wait for the script.
"""

from pathlib import Path

from sitegen.settings import SiteSettings
from sitegen.site.collection_files import DATA_FOLDER, DataFiles
from sitegen.site.collection_index import write_index
from sitegen.site.collection_moments import read_moments
from sitegen.site.environment import write_versioned
from sitegen.site.joining import joined_script
from sitegen.summary import Summary
from sitegen.theme import load_words

INSIDE_STYLES = [f"search/{name}.css" for name in ("moments", "pictures", "inside")]
LEAST_BYTES = 100_000
"""One video's index is small, so a few files serve."""


def is_recognised(summary: Summary) -> bool:
    """Speech alone needs nothing more: the transcript has a search of its own."""
    return bool(summary.screen_text or any(summary.looks))


def write_inside_search(summary: Summary, folder: Path, site: SiteSettings) -> dict[str, object]:
    """Write the index and the script, and return what video/search.html is given."""
    files = DataFiles(folder / DATA_FOLDER, LEAST_BYTES)
    files.write("videos", {"facets": []})
    files.write("images", [frame.image for frame in summary.keyframes])
    settings = write_index([summary], [[""]], files)
    if any(summary.looks):
        from sitegen.site.search_pictures import write_looks, write_picture_index  # Needs numpy.

        write_looks(summary, files, site)
        settings |= write_picture_index({"": summary}, files, site, way_up="../")
    words = load_words("collection", site) | load_words("search", site)
    # In a function, its names cannot clash with those of the page's own script.
    script = f"(()=>{{{joined_script(['search/inside.js'], site)}\n}})()"
    return {
        "words": words,
        "quotations": [
            (moment, Path(moment.image).stem if "pictures" in settings else "")
            for moment in read_moments(summary)
        ],
        "settings": settings
        | {"folder": DATA_FOLDER, "version": files.version, "total": 1, "words": words},
        "script": write_versioned(folder / "search.js", script),
    }
