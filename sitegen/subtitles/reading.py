"""Reading a subtitle file: SRT, WebVTT or SubStation, however loosely it was written."""

from collections.abc import Sequence
from dataclasses import dataclass

from sitegen.curation.text import read_text
from sitegen.errors import SitegenError
from sitegen.subtitles.cues import in_order
from sitegen.subtitles.finding import SubtitleFile
from sitegen.subtitles.logs import is_camera_log
from sitegen.summary import Subtitles


@dataclass(frozen=True)
class SubtitleReading:
    subtitles: Subtitles | None
    """None if the file is not used."""
    warnings: tuple[str, ...]
    """For the curator alone: they name the file."""


def read_subtitles(file: SubtitleFile, encoding: str | None = None) -> SubtitleReading:
    """The file's cues as plain text. A file that is of no use gives a warning, not an error."""
    from sitegen.subtitles.parsing import parse  # Slow to import, and most builds need none.

    try:
        text = read_text(file.path).text
    except SitegenError as error:
        return SubtitleReading(None, (str(error),))
    parsed = parse(text)
    cues = in_order(parsed.cues)
    if not cues:
        return _unused(file, "it holds no cues in SRT, WebVTT or SubStation form")
    if is_camera_log([cue.text for cue in cues]):
        return _unused(file, "it is a camera's log, which may tell where the video was taken")
    warnings = []
    if lines := parsed.untimed_lines:
        warnings.append(
            f"{file.path}, line {lines[0]}: this cue's times cannot be read, so it is left out"
            f"{_and_others(lines)}. Write them as 00:01:02,500 --> 00:01:04,000."
        )
    if backward := [cue for cue in parsed.cues if cue.text and cue.end < cue.start]:
        warnings.append(
            f"{file.path}: the cue {backward[0].text[:40]!r} ends before it starts"
            f"{_and_others(backward)}, so its end is guessed. Mend its times."
        )
    return SubtitleReading(Subtitles(file.language, cues), tuple(warnings))


def _unused(file: SubtitleFile, reason: str) -> SubtitleReading:
    return SubtitleReading(None, (f"{file.path} is not used: {reason}.",))


def _and_others(faults: Sequence[object]) -> str:
    return f" (with {len(faults) - 1} more)" if len(faults) > 1 else ""
