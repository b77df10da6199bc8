"""Encoding a cut's share of the sound to AAC, with silence where it is withheld."""

from fractions import Fraction

import numpy as np
from av.audio.frame import AudioFrame
from av.container import OutputContainer

from sitegen.video.cuts import Cut

_BITS_PER_CHANNEL = 64_000
# AAC smears each sample over its window. Silence this much wider is therefore true silence all
# through the passage, and takes with it what the master's own codec smeared outwards.
_WINDOW_SAMPLES = 2048


class CutSound:
    """Is given all the master's sound in turn, and keeps that of its cut."""

    def __init__(self, output: OutputContainer, cut: Cut, rate: int, channels: int) -> None:
        self._output, self._rate, self._channels = output, rate, channels
        self._layout = "mono" if channels == 1 else "stereo"
        self._stream = output.add_stream(
            "aac",
            rate,
            {"aac_coder": "fast"},
            layout=self._layout,
            bit_rate=_BITS_PER_CHANNEL * channels,
        )
        self._first = round(cut.start * rate)
        self._last = None if cut.end is None else round(cut.end * rate)
        self._silences = [
            (round(each.start * rate) - _WINDOW_SAMPLES, round(each.end * rate) + _WINDOW_SAMPLES)
            for each in cut.withheld
        ]
        self._encoded = 0

    def write(self, samples: np.ndarray, position: int) -> None:
        """Take (count, channels) samples, the first of which is the master's `position`th."""
        first = max(self._first, position)
        last = None if self._last is None else max(0, self._last - position)
        kept = samples[first - position : last].copy()
        for start, end in self._silences:
            kept[max(0, start - first) : max(0, end - first)] = 0
        if len(kept):
            self._encode(kept)

    def finish(self) -> None:
        if not self._encoded:  # A track that held nothing still needs something in it.
            self._encode(np.zeros((1, self._channels), np.int16))
        self._output.mux(self._stream.encode())

    def _encode(self, samples: np.ndarray) -> None:
        frame = AudioFrame.from_ndarray(samples.reshape(1, -1), "s16", self._layout)
        frame.sample_rate, frame.pts = self._rate, self._encoded
        frame.time_base = Fraction(1, self._rate)
        self._output.mux(self._stream.encode(frame))
        self._encoded += len(samples)
