"""Turning a built page into one that needs no other file.

It works on the page as it was published, so that its theme and its language come along. Patterns
can find the tags because every "<" and quotation mark in a user's text has been escaped.
"""

import base64
import html
import json
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote, urlsplit

from jinja2.utils import htmlsafe_json_dumps

from sitegen.errors import SitegenError
from sitegen.settings import SiteSettings
from sitegen.site.collection_files import DATA_FOLDER, read_files
from sitegen.site.joining import joined_script, joined_style
from sitegen.summary import VIDEO_FILE, Summary
from sitegen.theme import load_words, read_text

DATA = re.compile(r'(<script type="application/json" id="data">)(.*?)(</script>)', re.S)
SEARCH = re.compile(r'(<script type="application/json" id="settings">)(.*?)(</script>)', re.S)
STYLE = re.compile(r'<link rel="stylesheet" href="([^"]+)">')
SCRIPT = re.compile(r'<script src="([^"]+)"[^>]*></script>')
TAG = re.compile(r"<[a-z][^<>]*>")
ADDRESS = re.compile(r' (src|href|poster)="([^"]*)"')
CSS_ADDRESS = re.compile(r"""url\(["']?([^"')]+)["']?\)""")
TRACK = re.compile(r"<track [^<>]*>")  # The script makes the captions from the transcript.
MEDIA_TYPES = {
    **{f".{kind}": f"image/{kind}" for kind in ("avif", "gif", "jpeg", "png", "webp")},
    **{".jpg": "image/jpeg", ".svg": "image/svg+xml", ".mp4": "video/mp4"},
}


def data_address(name: str, content: bytes) -> str:
    media_type = MEDIA_TYPES.get(Path(name).suffix.lower(), "application/octet-stream")
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def inlined_page(
    folder: Path, summary: Summary, pictures: Mapping[str, bytes], video: bytes | None
) -> bytes:
    """The folder's page, holding these pictures in place of its thumbnails, and this video.

    Without a video it says so, unless the video is hosted elsewhere and needs no holding.
    """
    page = read_text(folder / "index.html")
    found = DATA.search(page)
    if not found:
        raise SitegenError(f"{folder / 'index.html'}: it is no video's page. Build it again.")
    data = json.loads(found[2])
    held = {name: data_address(name, content) for name, content in pictures.items()}
    data["unusualImages"] = {i: held[frame.image] for i, frame in enumerate(summary.keyframes)}
    for gap in data.get("gaps", ()):
        gap["image"] = held.get(gap["image"], "")
    if summary.video == VIDEO_FILE:
        data["video"] = ""
        if video is None:
            page = _with_note(page, load_words("video", SiteSettings()) | data["words"])
        else:
            held[VIDEO_FILE] = data_address(VIDEO_FILE, video)

    page = TAG.sub(lambda tag: _inlined_tag(tag[0], folder, held), TRACK.sub("", page))
    page = DATA.sub(lambda found: found[1] + str(htmlsafe_json_dumps(data)) + found[3], page)
    page = SEARCH.sub(lambda found: found[1] + _with_index(found[2], folder) + found[3], page)
    page = STYLE.sub(lambda found: _inlined_style(found, folder), page)
    return SCRIPT.sub(lambda found: _inlined_script(found, folder), page).encode()


def _with_index(settings: str, folder: Path) -> str:
    """The search's settings with its files. The site's vocabulary is too large to come along."""
    own = {"held": read_files(folder / DATA_FOLDER), "vocabulary": None}
    return str(htmlsafe_json_dumps(json.loads(settings) | own))


def _with_note(page: str, words: Mapping[str, str]) -> str:
    note = f'<p class="warning" id="pictures-only">{html.escape(words["pictures_only"])}</p>'
    return page.replace("</h1>", f"</h1>{note}", 1)


def _inlined_tag(tag: str, folder: Path, held: Mapping[str, str]) -> str:
    def inlined(attribute: re.Match[str]) -> str:
        name, address = attribute[1], urlsplit(html.unescape(attribute[2]))
        if address.scheme or address.netloc or not address.path:
            return attribute[0]
        if tag.startswith("<a "):
            # A link to the video becomes one to a moment. The others would lead nowhere.
            return f' href="#{address.fragment}"' if address.path == VIDEO_FILE else ""
        if address.path == VIDEO_FILE and VIDEO_FILE not in held:
            return ""
        content = held.get(address.path) or _file_as_address(address.path, folder)
        return f' {name}="{content}"' if content else ""

    return tag if STYLE.match(tag) or tag.startswith("<script") else ADDRESS.sub(inlined, tag)


def _inlined_style(link: re.Match[str], folder: Path) -> str:
    def inlined(found: re.Match[str]) -> str:
        content = _file_as_address(found[1], folder)
        return f"url({content})" if content else found[0]

    if not (path := _file_in_folder(link[1], folder)):
        return link[0]
    style = CSS_ADDRESS.sub(inlined, read_text(path))
    return f"<style>{style}{joined_style(['video/shared.css'], SiteSettings())}</style>"


def _inlined_script(tag: re.Match[str], folder: Path) -> str:
    if not (path := _file_in_folder(tag[1], folder)):
        return tag[0]
    # The first must listen first, to be done before the page's own script starts.
    first = joined_script(["video/shared.js"], SiteSettings()) if path.name == "script.js" else ""
    script = re.sub(r"<(?=/script|!--)", r"\\x3c", f"{first}\n{read_text(path)}", flags=re.I)
    return f"<script>{script}</script>"


def _file_as_address(address: str, folder: Path) -> str | None:
    path = _file_in_folder(address, folder)
    return data_address(path.name, path.read_bytes()) if path else None


def _file_in_folder(address: str, folder: Path) -> Path | None:
    """The file at this relative address, if it lies in the folder."""
    parts = urlsplit(address)
    if parts.scheme or parts.netloc:
        return None
    path = (folder / unquote(parts.path)).resolve()
    return path if path.is_relative_to(folder.resolve()) and path.is_file() else None
