"""Turning a frame into the pictures that the analysis and the site use."""

from dataclasses import dataclass

import av
import numpy as np
from av.video.codeccontext import VideoCodecContext
from av.video.frame import VideoFrame
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter

from sitegen.records import Pixels
from sitegen.video.clock import TIME_BASE
from sitegen.video.picture import BT709, Orientation, Size, fitted

THUMBNAIL_SIDE = 480
_WEBP = {"quality": "68", "compression_level": "2"}  # Level 4 saves 5% and takes twice as long.


@dataclass(frozen=True)
class Display:
    """How a video's 8-bit 4:2:0 frames are to be shown."""

    size: Size
    """Upright, with square pixels."""
    matrix: int
    orientation: Orientation = Orientation()

    @property
    def thumbnail_size(self) -> Size:
        return fitted(self.size, THUMBNAIL_SIDE)


def upright_rgb(
    frame: VideoFrame, display: Display, size: Size, scaler: VideoReformatter
) -> Pixels:
    """The frame at `size`. A scaler is quick only while it is asked for the same size."""
    rgb = scaler.reformat(
        frame,
        *display.orientation.turned(size),
        format="rgb24",
        src_colorspace=_colorspace(display),
        interpolation=Interpolation.AREA,
        threads=1,
    )
    return np.ascontiguousarray(np.rot90(rgb.to_ndarray(), display.orientation.quarter_turns), "u1")


def encode_thumbnail(frame: VideoFrame, display: Display, size: Size) -> bytes:
    """WebP is 4:2:0 in BT.601, so most frames need no trip through RGB."""
    if display.orientation.quarter_turns:
        frame = VideoFrame.from_ndarray(upright_rgb(frame, display, size, VideoReformatter()))
    encoder = av.CodecContext.create("libwebp", "w")
    assert isinstance(encoder, VideoCodecContext)
    encoder.width, encoder.height = size
    encoder.pix_fmt, encoder.time_base, encoder.options = "yuv420p", TIME_BASE, dict(_WEBP)
    small = VideoReformatter().reformat(
        frame,
        *size,
        format="yuv420p",
        src_colorspace=_colorspace(display),
        dst_colorspace=Colorspace.ITU601,
        dst_color_range=ColorRange.MPEG,
        interpolation=Interpolation.BICUBIC,
        threads=1,
    )
    return bytes(encoder.encode(small)[0])


def _colorspace(display: Display) -> Colorspace:
    return Colorspace.ITU709 if display.matrix == BT709 else Colorspace.ITU601
