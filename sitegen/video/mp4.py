"""The file that holds a copy: an MP4 with its index first, and no tags."""

from fractions import Fraction
from pathlib import Path

import av
from av.container import OutputContainer

from sitegen.video.clock import TICKS_PER_SECOND

_HEAD_BYTES = 512


def create_mp4(path: Path, time_base: Fraction) -> OutputContainer:
    options = {"movflags": "+faststart", "video_track_timescale": str(time_base.denominator)}
    # Matters only to the edit lists, which by default are rounded to milliseconds.
    options["movie_timescale"] = str(TICKS_PER_SECOND)
    return av.open(str(path.absolute()), "w", "mp4", container_options=options)


def state_shown_width(path: Path, width: Fraction) -> None:
    """Some players size the picture by its track's header, where PyAV 18 puts the stored width."""
    with path.open("r+b") as file:
        head = file.read(_HEAD_BYTES)
        start = head.index(b"tkhd") - 4
        # The header begins with its own length, and ends with the width and the height.
        place = start + int.from_bytes(head[start : start + 4]) - 8
        file.seek(place)
        file.write(round(width * 2**16).to_bytes(4))
