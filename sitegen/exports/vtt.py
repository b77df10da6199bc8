"""Chapters and captions as WebVTT (https://www.w3.org/TR/webvtt1/)."""

import html
from collections import Counter
from collections.abc import Iterable

from sitegen.exports.chapters import chapters
from sitegen.summary import Cue, Subtitles, Summary

CHAPTERS_FILE = "chapters.vtt"
AUTOMATIC = "Automatic captions: a speech recogniser wrote these, and may have misheard."
KINDS = {"": "", "sdh": "For the deaf and hard of hearing.", "forced": "Foreign speech only."}


def chapters_vtt(summary: Summary) -> str:
    return cues_vtt(Cue(chapter.start, chapter.end, chapter.label) for chapter in chapters(summary))


def caption_files(summary: Summary) -> dict[str, Subtitles]:
    """The subtitles by file name: captions.vtt, captions.it.vtt, captions.it.2.vtt."""
    files = {}
    seen: Counter[str] = Counter()
    for subtitles in summary.subtitles:
        # Lower case, since Windows and macOS take "IT" and "it" for one file.
        stem = f"captions.{subtitles.language.lower()}".rstrip(".")
        seen[stem] += 1
        files[f"{stem}.vtt" if seen[stem] == 1 else f"{stem}.{seen[stem]}.vtt"] = subtitles
    return files


def captions_vtt(subtitles: Subtitles) -> str:
    """The file says what its name does not, as it may be passed on without the page."""
    return cues_vtt(subtitles.cues, AUTOMATIC if subtitles.automatic else KINDS[subtitles.kind])


def cues_vtt(cues: Iterable[Cue], note: str = "") -> str:
    """A whole file. The format wants cues in order, each ending after it starts."""
    blocks = ["WEBVTT", f"NOTE {note}"] if note else ["WEBVTT"]
    for cue in sorted(cues, key=lambda cue: cue.start):
        # A blank line would end the cue. Escaping ">" also disarms "-->".
        lines = [html.escape(line, quote=False) for line in cue.text.splitlines() if line.strip()]
        if lines:
            end = max(cue.end, round(cue.start, 3) + 0.001)
            blocks.append("\n".join([f"{timestamp(cue.start)} --> {timestamp(end)}", *lines]))
    return "\n\n".join(blocks) + "\n"


def timestamp(seconds: float) -> str:
    """As 01:04:05.250."""
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
