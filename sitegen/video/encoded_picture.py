"""Encoding a cut's pictures to H.264, with a plain card for those that are withheld."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil, log2

import numpy as np
from av.container import OutputContainer
from av.video.frame import PictureType, VideoFrame
from av.video.reformatter import ColorRange

from sitegen.video.clock import TICKS_PER_SECOND, TIME_BASE
from sitegen.video.cuts import ROUNDING_SECONDS, Cut
from sitegen.video.fields import on_its_own
from sitegen.video.fitting import Fitter
from sitegen.video.picture import Picture

_KEY_PICTURE_SECONDS = 4  # Beside those that x264 puts at cuts, where most seeks land.
_THREADS = 6  # Fixed, since x264's output depends on their number.
_MOST_BLOCKS_PER_SECOND = 2_073_600  # Of 16 pixels a side, at level 5.2.
_LEAST_STATED_RATE = Fraction(10)  # x264 would enlarge its buffer to suit a lower one.
# Its rate control ruins a frame that lasts many times the buffer, so such a frame is repeated.
_LONGEST_FRAME_SECONDS = 0.501
_BEST_CRF = 1  # Zero is lossless, in a profile that few players know.
_CARD_LUMA, _NO_COLOUR = 56, 128
_OPTIONS = {
    "preset": "superfast",
    # A short look ahead and every other frame a B-frame win back the bytes that the preset costs.
    "x264-params": "mbtree=1:rc-lookahead=10:bframes=1:b-adapt=0:weightp=0:partitions=i8x8"
    ":aq-mode=2:min-keyint=5",
    "forced-idr": "1",
    "a53cc": "0",  # Or the master's closed captions would ride along.
    # With a full buffer and the sound, even a clip of one second stays under 10 Mbit/s.
    "maxrate": "8M",
    "bufsize": "2M",
}


@dataclass(frozen=True)
class Encoding:
    """What the encoded copies of one master share."""

    fitter: Fitter
    frame_rate: Fraction
    crf: int


class EncodedPicture:
    """Is shown all the master's pictures in turn, and keeps those of its cut."""

    def __init__(self, output: OutputContainer, cut: Cut, encoding: Encoding) -> None:
        self._output, self._cut, self._fitter = output, cut, encoding.fitter
        self.pixel_aspect = self._fitter.pixel_aspect
        # The quick preset needs a few more bits, and so do pixels whose flaws will be stretched.
        crf = max(_BEST_CRF, encoding.crf - 0.5 - 2 * abs(log2(self.pixel_aspect)))
        options = _OPTIONS | {"crf": f"{crf:.1f}"}
        (width, height), display = self._fitter.size, self._fitter.display
        self._highest_rate = _MOST_BLOCKS_PER_SECOND // (ceil(width / 16) * ceil(height / 16))
        rate = min(max(encoding.frame_rate, _LEAST_STATED_RATE), Fraction(self._highest_rate))
        self._stream = output.add_stream("libx264", rate, options, width=width, height=height)
        codec = self._stream.codec_context
        codec.sample_aspect_ratio = self.pixel_aspect
        codec.pix_fmt, codec.time_base = "yuv420p", TIME_BASE
        codec.colorspace = codec.color_primaries = codec.color_trc = display.matrix
        codec.color_range = ColorRange.MPEG
        codec.thread_type, codec.thread_count = "FRAME", _THREADS
        self.is_empty = True
        self._next_time, self._next_key_time, self._was_withheld = 0.0, 0.0, False

    def write(self, picture: Picture) -> None:
        cut = self._cut
        start = 0.0 if self.is_empty else picture.start - cut.start
        withheld = cut.withholds(picture.start, picture.end)
        is_too_soon = start < self._next_time and withheld == self._was_withheld
        if is_too_soon or not cut.holds(picture.start, picture.end):
            return
        frame = self._card if withheld else self._fitter.fit(self._isolated(picture))
        if withheld != self._was_withheld:
            self._next_key_time = start
        self._next_time = start + 1 / self._highest_rate
        self.is_empty, self._was_withheld = False, withheld
        length = min(picture.end, cut.end or picture.end) - cut.start - start
        repeats = max(1, ceil(length / _LONGEST_FRAME_SECONDS))
        for index in range(repeats):
            self._encode(frame, start + index * length / repeats, length / repeats)

    def finish(self) -> None:
        self._output.mux(self._stream.encode())

    def _encode(self, frame: VideoFrame, start: float, length: float) -> None:
        frame.time_base, frame.pts = TIME_BASE, round(start * TICKS_PER_SECOND)
        frame.duration = max(1, round(length * TICKS_PER_SECOND))
        frame.pict_type = PictureType.NONE
        if start >= self._next_key_time - ROUNDING_SECONDS:
            frame.pict_type = PictureType.I
            self._next_key_time = start + _KEY_PICTURE_SECONDS
        self._output.mux(self._stream.encode(frame))

    def _isolated(self, picture: Picture) -> Picture:
        """Next to a frame that must not be shown, a picture may borrow nothing from it."""
        cut, reach = self._cut, 2 * (picture.end - picture.start)
        start, end = max(0, picture.start - reach), picture.end + reach
        if start < cut.start or cut.is_over(end) or cut.withholds(start, end):
            return on_its_own(picture)
        return picture

    @cached_property
    def _card(self) -> VideoFrame:
        codec = self._stream.codec_context
        planes = np.full((codec.height * 3 // 2, codec.width), _NO_COLOUR, np.uint8)
        planes[: codec.height] = _CARD_LUMA
        return VideoFrame.from_ndarray(planes, "yuv420p")
