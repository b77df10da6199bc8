"""Taking one more thumbnail, at a time that the analysis did not choose."""

import math
from dataclasses import replace
from pathlib import Path

from av.container import InputContainer

from sitegen.video.census import Census
from sitegen.video.clock import Clock
from sitegen.video.copied_picture import Copying
from sitegen.video.copies import Copies
from sitegen.video.cuts import ROUNDING_SECONDS
from sitegen.video.damage import DamageLog
from sitegen.video.encoding_pass import restored_pictures
from sitegen.video.fitting import Fitter, plain_display
from sitegen.video.opening import container_kind, longest_gap, open_film, undecodable
from sitegen.video.passes import Pass
from sitegen.video.picture import Size, scaled
from sitegen.video.probe import probe
from sitegen.video.stills import encode_thumbnail


def grab_thumbnail(video: Path, time: float, size: Size) -> bytes:
    """The frame that is shown at `time`, as WebP.

    A web copy is sought. Other files cannot be sought exactly, and are read from their start.
    """
    facts, shown = probe(video), None
    with open_film(video) as film:
        clock = Clock(longest_gap(film))
        if facts.web_ready and container_kind(film) == "mov" and film.start_time == 0:
            assert isinstance(film.container, InputContainer) and film.time_base
            film.container.seek(int(time / film.time_base), stream=film)
            clock = Clock(longest_gap=math.inf, origin=0)
        no_copies = Copies({}, clock, Copying(film, facts.form))
        job = Pass(video, film, facts, clock, DamageLog(film), no_copies, Census(facts))
        for shown in restored_pictures(job, job.picture_packets()):
            if shown.end > time + ROUNDING_SECONDS:
                break
    if shown is None:
        raise undecodable(video)
    display = replace(
        plain_display(shown.form, facts.orientation, min(size)), size=scaled(size, 1, 2)
    )
    return encode_thumbnail(
        Fitter(shown.form, facts.orientation, display).fit(shown), display, size
    )
