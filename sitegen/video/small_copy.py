"""Encoding a published copy again, to a bit rate, so that it can be sent inside one file."""

import math
from fractions import Fraction
from pathlib import Path

import av
from av.audio.frame import AudioFrame
from av.video.frame import PictureType, VideoFrame

from sitegen.errors import SitegenError
from sitegen.video.fitting import Fitter, plain_display
from sitegen.video.picture import Picture
from sitegen.video.probe import probe

_BITS_PER_PIXEL = 0.05  # With fewer, a smaller picture looks better.
_MOST_LINES = 720
_SOUND_SHARE, _LEAST_SOUND_RATE, _STEREO_RATE = 1 / 6, 24_000, 64_000


def write_small_copy(copy: Path, target: Path, bit_rate: float) -> None:
    """Write H.264 and AAC of about `bit_rate` bits a second in all. Each frame keeps its time."""
    try:
        _encode(copy, target, bit_rate)
    except av.FFmpegError as error:
        raise SitegenError(
            f"{copy}: it cannot be converted ({error.strerror}). Build the video again."
        ) from error


def _encode(copy: Path, target: Path, bit_rate: float) -> None:
    facts = probe(copy)
    options = {"movflags": "+faststart"}
    with av.open(copy.absolute()) as source, av.open(target, "w", "mp4", options) as output:
        film, tracks = source.streams.video[0], source.streams.audio[:1]
        film.thread_type = "AUTO"
        sound_rate = min(max(bit_rate * _SOUND_SHARE, _LEAST_SOUND_RATE), 2 * _STEREO_RATE)
        picture_rate = bit_rate - sound_rate * len(tracks)

        pixels = picture_rate / facts.frame_rate / _BITS_PER_PIXEL
        lines = math.sqrt(pixels * min(facts.shown_size) / max(facts.shown_size))
        display = plain_display(facts.form, facts.orientation, min(round(lines), _MOST_LINES))
        fitter = Fitter(facts.form, facts.orientation, display)
        picture = output.add_stream("libx264", facts.frame_rate, {"preset": "veryfast"})
        codec = picture.codec_context
        (codec.width, codec.height), codec.sample_aspect_ratio = fitter.size, fitter.pixel_aspect
        codec.bit_rate, codec.time_base = round(picture_rate), film.time_base or Fraction(1)
        codec.colorspace = codec.color_primaries = codec.color_trc = display.matrix
        codec.max_b_frames, codec.thread_type = 0, "FRAME"
        if tracks:
            layout, hertz = ("stereo", 48_000) if sound_rate >= _STEREO_RATE else ("mono", 24_000)
            sound = output.add_stream("aac", hertz, layout=layout, bit_rate=round(sound_rate))

        for packet in source.demux(film, *tracks):
            for frame in packet.decode():
                if isinstance(frame, AudioFrame):
                    output.mux(sound.encode(frame))
                elif isinstance(frame, VideoFrame):
                    small = fitter.fit(Picture(frame, facts.form, frame.time, frame.time))
                    small.pts, small.time_base = frame.pts, codec.time_base
                    small.pict_type = PictureType.NONE
                    output.mux(picture.encode(small))
        output.mux(picture.encode())
        if tracks:
            output.mux(sound.encode())
