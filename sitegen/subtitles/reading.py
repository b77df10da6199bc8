"""Reading a subtitle file: SRT, WebVTT or SubStation, however loosely it was written."""

from collections.abc import Sequence
from dataclasses import dataclass

from sitegen.curation.text import guess_warning, read_text
from sitegen.errors import SitegenError
from sitegen.subtitles.cues import in_order
from sitegen.subtitles.finding import SubtitleFile
from sitegen.subtitles.logs import is_camera_log
from sitegen.summary import Subtitles

_CHARACTERS_JUDGED = 500_000
_NUMBERS_AND_TIMES = rb"(?m)^[-\d:,.> ]+\r?\n"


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
        text = read_text(file.path, encoding, ignoring=_NUMBERS_AND_TIMES)
    except SitegenError as error:
        return SubtitleReading(None, (str(error),))
    # A drone writes a cue for every frame, so a long file is judged by its start.
    parsed = parse(text.text[:_CHARACTERS_JUDGED])
    if is_camera_log([cue.text for cue in parsed.cues if cue.text]):
        return _unused(file, "it is a camera's log, which may tell where the video was taken")
    if len(text.text) > _CHARACTERS_JUDGED:
        parsed = parse(text.text)
    cues = in_order(parsed.cues)
    if not cues:
        return _unused(file, "it holds no cues in SRT, WebVTT or SubStation form")
    warnings = [guess_warning(file.path, text.guessed)] if text.guessed else []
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
    return SubtitleReading(Subtitles(file.language, cues, kind=file.kind), tuple(warnings))


def _unused(file: SubtitleFile, reason: str) -> SubtitleReading:
    return SubtitleReading(None, (f"{file.path} is not used: {reason}.",))


def _and_others(faults: Sequence[object]) -> str:
    return f" (with {len(faults) - 1} more)" if len(faults) > 1 else ""
