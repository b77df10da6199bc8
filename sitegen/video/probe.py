"""A first look at a file: its first picture, and whether browsers can play it as it is."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from pathlib import Path

from av.container import InputContainer
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from sitegen.video.damage import DamageLog
from sitegen.video.h264 import has_turn
from sitegen.video.opening import (
    STILL_CODECS,
    check_size,
    container_kind,
    not_a_film,
    open_film,
    stated_length,
    undecodable,
)
from sitegen.video.picture import (
    BT470,
    BT601,
    BT709,
    LONGEST_WEB_SIDE,
    Orientation,
    PictureForm,
    Size,
    form_of,
    orientation_of,
)

MOST_BITS_PER_SECOND = 10_000_000
_WEB_PROFILES = {"Baseline", "Constrained Baseline", "Main", "High"}
_TIMED_CONTAINERS = {"mov", "matroska", "mpegts", "flv", "nut", "mxf"}
_MOST_LINES = 1080
_HIGHEST_LEVEL = 52  # 5.2, the most that phones decode.
_PLAUSIBLE_RATES = (Fraction(1, 3600), 1000)


@dataclass(frozen=True)
class Probe:
    form: PictureForm
    orientation: Orientation
    frame_rate: Fraction
    web_ready: bool
    """Whether the picture promises to play everywhere untouched. Reading on may disprove it."""
    combed: bool = False
    """Whether it has proved to be interlaced without saying so."""
    checked_until: float = 0.0
    """How many seconds a pass has gone through to correct these facts."""

    @property
    def shown_size(self) -> Size:
        return self.orientation.turned(self.form.square_size)


def probe(path: Path) -> Probe:
    with open_film(path) as film:
        film.codec_context.thread_count = 1
        frame, opening = _first_frame(film, path)
        check_size(path, frame.width, frame.height)
        form, orientation = form_of(frame, film.sample_aspect_ratio), orientation_of(frame)
        rate = film.guessed_rate or 0
        return Probe(
            form,
            orientation,
            frame_rate=Fraction(rate if _PLAUSIBLE_RATES[0] <= rate <= _PLAUSIBLE_RATES[1] else 25),
            web_ready=_is_web_ready(film, frame, form)
            and not orientation.mirrored
            and not has_turn(opening, film.codec_context.extradata),
        )


def _first_frame(film: VideoStream, path: Path) -> tuple[VideoFrame, bytes]:
    """The first picture, and the data of the first packet."""
    damage, codec, opening = DamageLog(film), film.codec_context, b""
    packets = (packet for packet in damage.packets() if packet.stream_index == film.index)
    may_be_cover = codec.name in STILL_CODECS and film.container.streams.audio
    for packet in chain(packets, [None]):
        opening = opening or bytes(packet or b"")
        for frame in damage.decode(codec, packet):
            if may_be_cover and next(packets, None) is None:
                raise not_a_film(path, "sound alone, with a cover picture")
            return frame, opening
    raise undecodable(path)


def _is_web_ready(film: VideoStream, frame: VideoFrame, form: PictureForm) -> bool:
    codec = film.codec_context
    return (
        codec.name == "h264"
        and codec.profile in _WEB_PROFILES
        and container_kind(film) in _TIMED_CONTAINERS
        and form.pixel_format == "yuv420p"
        and form.matrix in (BT709, BT470, BT601)
        and not (form.full_range or form.hdr or frame.interlaced_frame)
        and min(frame.width, frame.height) <= _MOST_LINES
        and max(frame.width, frame.height) <= LONGEST_WEB_SIDE
        and codec.level <= _HIGHEST_LEVEL
        and not _is_plainly_heavy(film)
        # Browsers disagree on whose word holds when the container overrides the codec's.
        and (codec.sample_aspect_ratio or 1) == form.pixel_aspect
    )


def _is_plainly_heavy(film: VideoStream) -> bool:
    """By what the header says, which spares a wasted pass. The packets have the last word."""
    container = film.container
    assert isinstance(container, InputContainer)
    tracks = [track for track in container.streams.audio if track.codec_context is not None]
    sound = sum(track.codec_context.bit_rate or 0 for track in tracks)
    rate = film.codec_context.bit_rate or container.bit_rate - sound
    return rate * min(1, stated_length(film) or 1) > MOST_BITS_PER_SECOND
