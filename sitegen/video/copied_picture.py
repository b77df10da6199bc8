"""Passing H.264 into the copy with its pictures untouched, and nothing but its pictures."""

from dataclasses import dataclass
from typing import Any

import av
from av.bitstream import BitStreamFilterContext
from av.container import OutputContainer
from av.video.stream import VideoStream

from sitegen.video.clock import TIME_BASE
from sitegen.video.h264 import slices_only
from sitegen.video.picture import PictureForm


@dataclass(frozen=True)
class Copying:
    film: VideoStream
    form: PictureForm


class CopiedPicture:
    def __init__(self, output: OutputContainer, copying: Copying) -> None:
        film, matrix = copying.film, copying.form.matrix
        self._output, self._extradata = output, film.codec_context.extradata
        self._time_base = film.time_base or TIME_BASE
        self._stream = output.add_stream_from_template(film, opaque=True, time_base=film.time_base)
        # Browsers guess an unstated matrix in different ways. The new header has start codes.
        BitStreamFilterContext(f"h264_metadata=matrix_coefficients={matrix}", film, self._stream)
        self._stream.codec_context.codec_tag = "avc1"
        self.is_empty, self.pixel_aspect = True, copying.form.pixel_aspect

    def write(self, packet: "av.Packet[Any]") -> None:
        clean = av.Packet(slices_only(bytes(packet), self._extradata))
        clean.stream, clean.time_base = self._stream, self._time_base
        clean.pts, clean.dts, clean.duration = packet.pts, packet.dts, packet.duration
        clean.is_keyframe, self.is_empty = packet.is_keyframe, False
        self._output.mux_one(clean)

    def finish(self) -> None:
        """Nothing is held back."""
