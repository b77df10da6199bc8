"""Telling a camera's log from subtitles.

Drones, dashcams and camcorders write their position, exposure and clock in subtitle formats.
"""

import re
from collections import Counter
from collections.abc import Sequence

_POSITION = re.compile(
    r"""
      \b(?:lat|lon|lng|gps|home)[a-z_]*[\s:=(\["]*(?:[NSEW][\s:]*)?[-+]?\d+[.,]\d{3}
    | \d\.\d{4,}[\s°]*[NSEW]?[\s,;/]*[NSEW]?[\s:]*[-+]?\d{1,5}\.\d{4}
    | \d°\s*\d+[.\d]*['′]
    | \bG[PN](?:RMC|GGA),
    """,  # noqa: RUF001
    re.IGNORECASE | re.VERBOSE,
)
_READING = re.compile(
    r"""
      \b(?:iso|shutter|ss|ev|fnum|f|alt(?:itude)?|rel_alt|barometer|framecnt|srtcnt|speed|gain)
        [\s:=/]*[-+]?\d
    | [a-z]\s?[:=]\s?[-+]?\d
    | \d\s?(?:km/?h|mph|m/s|mbps|db)\b
    | \b(?:\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./]\d{2,4})\b
    | \b\d\d?:\d\d:\d\d
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NUMBER = re.compile(r"[-+]?\d[\d.:/-]*")
# Three words in a row, or a run in a script that has no spaces.
_PHRASE = re.compile(r"\b[^\W\d_]+,? [^\W\d_]+,? [^\W\d_]+\b|[\u0e00-\u0e7f\u3040-\u9fff]{6}")
_CUES_JUDGED, _CHARACTERS_JUDGED = 200, 600
_FEWEST_FORMS, _FEWEST_NUMBERS = 3, 3


def is_camera_log(texts: Sequence[str]) -> bool:
    """Whether at least half of these cues are an instrument's readings."""
    step = len(texts) // _CUES_JUDGED + 1
    judged = [text[:_CHARACTERS_JUDGED] for text in texts[::step]]
    forms = [_NUMBER.sub("#", text) for text in judged]
    alike = Counter(forms)
    readings = sum(
        _is_reading(text, is_repeated=alike[form] >= _FEWEST_FORMS)
        for text, form in zip(judged, forms, strict=True)
    )
    return readings > 0 and 2 * readings >= len(judged)


def _is_reading(text: str, is_repeated: bool) -> bool:
    """`is_repeated` says that other cues differ from this one only in their numbers."""
    has_position, numbers = bool(_POSITION.search(text)), len(_NUMBER.findall(text))
    readings = len(_READING.findall(text))
    if _PHRASE.search(text):  # A person may speak of a position or an exposure.
        return (has_position and (is_repeated or readings >= 2)) or (is_repeated and readings >= 3)
    return has_position or readings >= 2 or (is_repeated and numbers >= _FEWEST_NUMBERS)
