"""Recognition's units of work. Each is cached by itself, under a key of all that decides it."""

import math
from dataclasses import dataclass
from pathlib import Path

from sitegen.curation.passages import touches
from sitegen.settings import Recognition, RecognitionSettings
from sitegen.store.digests import digest
from sitegen.store.findings import THE_END
from sitegen.summary import Passage, Summary
from sitegen.video.cuts import Cut

VERSIONS = {Recognition.SPEECH: 1, Recognition.TEXT: 1, Recognition.PICTURES: 1}
"""Raised whenever the same copy and model would give other findings."""

PIECE_SECONDS = 300
REACH_SECONDS = 30
"""How far past its ends a piece may be read, so that no word is cut in two."""


@dataclass(frozen=True)
class Piece:
    """A stretch of an item's copy, or one of its pictures. The times are its page's."""

    kind: Recognition
    key: str
    start: float = 0
    end: float = 0
    image: str = ""


def stretch_pieces(
    summary: Summary, content: str, cut: Cut, settings: RecognitionSettings
) -> list[Piece]:
    """The pieces of speech and of text.

    A key has all that the copy leaves out nearby: withheld passages, and what follows the
    programme. So nothing that was found there is used, and only the piece around it is done again.
    """
    kinds = [Recognition.TEXT]
    if all(track.kind == "forced" for track in summary.subtitles):
        kinds.append(Recognition.SPEECH)
    pieces, duration = [], summary.source.duration
    left_out = (*cut.withheld, Passage(cut.end or THE_END, THE_END))
    for kind in filter(settings.kinds.__contains__, kinds):
        method = _method(kind, settings)
        for start in range(0, math.ceil(duration), PIECE_SECONDS):
            end = min(start + PIECE_SECONDS, duration)
            reach = (cut.start + start - REACH_SECONDS, cut.start + end + REACH_SECONDS)
            nearby = [each for each in left_out if touches([each], *reach)]
            key = digest(method, content, cut.start, start, end, nearby)
            pieces.append(Piece(kind, key, start, end))
    return pieces


def picture_pieces(
    summary: Summary, content: str, cut: Cut, settings: RecognitionSettings
) -> list[Piece]:
    """One for each keyframe, in order."""
    if (kind := Recognition.PICTURES) not in settings.kinds:
        return []
    method = _method(kind, settings)
    return [
        Piece(kind, digest(method, content, round(cut.start + frame.time, 3)), image=frame.image)
        for frame in summary.keyframes
    ]


def methods(settings: RecognitionSettings) -> list[str]:
    return [_method(kind, settings) for kind in settings.kinds]


def _method(kind: Recognition, settings: RecognitionSettings) -> str:
    """A model in a folder may be trained anew under the same name, so its files' times count."""
    model = Path(settings.model(kind))
    files = sorted(model.glob("*.*")) if model.is_absolute() else []
    stamps = [(file, file.stat().st_size, int(file.stat().st_mtime)) for file in files]
    language = settings.language if kind is Recognition.SPEECH else ""
    return digest(kind, VERSIONS[kind], model, stamps, language)
