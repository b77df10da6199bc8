"""Taking pictures at even steps from one stretch of a web copy, which can be sought exactly."""

import math
from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import Path

from av.container import InputContainer
from av.video.frame import VideoFrame
from av.video.reformatter import VideoReformatter
from av.video.stream import VideoStream

from sitegen.records import Pixels
from sitegen.video.damage import DamageLog
from sitegen.video.opening import open_film
from sitegen.video.picture import scaled
from sitegen.video.probe import probe
from sitegen.video.stills import Display, upright_rgb


def pictures_between(
    copy: Path, start: float, end: float, step: float, max_lines: int
) -> Iterator[tuple[float, Pixels]]:
    """Each multiple of `step` in [start, end), with the upright RGB picture that is shown then."""
    facts, scaler = probe(copy), VideoReformatter()
    # Narrow pixels are made square by adding lines, since small print needs every column.
    scale = min(max(1, 1 / float(facts.form.pixel_aspect)), max_lines / min(facts.shown_size))
    display = Display(scaled(facts.shown_size, scale), facts.form.matrix, facts.orientation)
    count = math.ceil(start / step)
    with open_film(copy) as film:
        for frame, until in _frames_from(film, start):
            pixels = None
            while count * step < min(until, end):
                if pixels is None:
                    pixels = upright_rgb(frame, display, display.size, scaler)
                yield count * step, pixels
                count += 1
            if count * step >= end:
                return


def _frames_from(film: VideoStream, start: float) -> Iterator[tuple[VideoFrame, float]]:
    """The frames from a keyframe before `start`, each with the time until which it is shown."""
    assert isinstance(film.container, InputContainer) and film.time_base
    origin, damage = film.start_time or 0, DamageLog(film)
    film.codec_context.thread_count = 1
    film.container.seek(origin + int(start / film.time_base), stream=film)
    packets = chain(damage.packets(film.container.demux(film)), [None])
    frames = (frame for packet in packets for frame in damage.decode(film.codec_context, packet))
    for frame, following in pairwise(chain(frames, [None])):
        assert frame
        until = following.pts if following else frame.pts + frame.duration
        yield frame, float((until - origin) * film.time_base)
