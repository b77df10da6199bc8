"""Decoding the sound that is to be encoded, in step with the picture."""

from collections import deque
from collections.abc import Callable
from statistics import median
from typing import Any

import av
import numpy as np
from av.audio.frame import AudioFrame
from av.audio.resampler import AudioResampler
from av.audio.stream import AudioStream

from sitegen.video.clock import Clock
from sitegen.video.damage import DamageLog
from sitegen.video.phase import Phase
from sitegen.video.tracks import TrackChoice, has_separate_channels

_DRIFT_SECONDS = 0.025  # The most that sound may stray before it is put back in step.
_JUMP_SECONDS = 0.25
_CHUNK_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = 5  # For the other track of a pair, which may have ended.


class EncodedSound:
    """Gives `deliver` one track, or a pair as left and right: samples, and their position."""

    def __init__(
        self,
        choice: TrackChoice,
        deliver: Callable[[np.ndarray, int], None],
        clock: Clock,
        damage: DamageLog,
    ) -> None:
        self._deliver, self._clock, self._damage = deliver, clock, damage
        sources = choice.streams
        self.rate = 44_100 if sources[0].codec_context.sample_rate % 11_025 == 0 else 48_000
        self._tracks = {
            source.index: _Track(source, choice.channels, self.rate, clock) for source in sources
        }
        self.channels = sum(track.channels for track in self._tracks.values())
        self.phase = Phase()
        self._encoded = 0

    def write(self, packet: "av.Packet[Any]") -> None:
        track = self._tracks[packet.stream_index]
        for frame in self._damage.decode(track.source.codec_context, packet):
            track.add(frame)
        ends = [track.end for track in self._tracks.values()]
        ready = max(min(ends), max(ends) - _LONGEST_WAIT_SECONDS * self.rate)
        if ready - self._encoded >= _CHUNK_SECONDS * self.rate:
            self._encode_until(ready)

    def finish(self) -> None:
        for track in self._tracks.values():
            for frame in self._damage.decode(track.source.codec_context, None):
                track.add(frame)
        self._encode_until(max(track.end for track in self._tracks.values()))

    def _encode_until(self, end: int) -> None:
        while self._encoded < end:
            count = min(end - self._encoded, self.rate)
            samples = np.hstack([track.take(count) for track in self._tracks.values()])
            if self.channels == 2:
                samples = self.phase.mended(samples, self.rate)
            self._deliver(samples, self._encoded)
            self._encoded += count


class _Track:
    """A track's samples, each laid at its place on the clock. What lies between is silence."""

    def __init__(
        self, source: AudioStream, chosen: tuple[int, ...], rate: int, clock: Clock
    ) -> None:
        self.source, self._chosen = source, chosen
        self.channels = len(chosen) or min(2, source.codec_context.channels)
        self.end = 0
        self._rate, self._clock, self._tick = rate, clock, float(source.time_base or 0)
        self._taken = 0
        self._next = 0  # Short of `end` while sound that overlaps is being skipped.
        self._pieces: deque[tuple[int, np.ndarray]] = deque()
        self._drifts: deque[float] = deque(maxlen=9)
        self._resampling: tuple[tuple[str, str, int], AudioResampler] | None = None

    def add(self, frame: AudioFrame) -> None:
        stamp = None if frame.pts is None else frame.pts * self._tick
        self._next += round(self._correction(stamp) * self._rate)
        frame.pts = None
        for samples in self._resampled(frame):
            start, self._next = self._next, self._next + len(samples)
            overlap = max(0, self.end - start)
            if overlap < len(samples):
                self._pieces.append((start + overlap, samples[overlap:]))
                self.end = self._next

    def take(self, count: int) -> np.ndarray:
        """The next `count` samples, as (count, channels)."""
        first, last = self._taken, self._taken + count
        taken = np.zeros((count, self.channels), np.int16)
        while self._pieces and self._pieces[0][0] < last:
            start, samples = self._pieces.popleft()
            head, tail = samples[: last - start], samples[last - start :]
            taken[start - first : start - first + len(head)] = head
            if len(tail):
                self._pieces.appendleft((last, tail))
        self._taken, self.end = last, max(self.end, last)
        return taken

    def _correction(self, stamp: float | None) -> float:
        """Seconds to leave silent, or if negative to skip, before a frame.

        Timestamps jitter in many containers, and following each one would click.
        """
        expected = self._next / self._rate
        drift = self._clock.sound_time(stamp, expected) - expected
        if self.end and abs(drift) < _JUMP_SECONDS:
            self._drifts.append(drift)
            drift = median(self._drifts)
            if len(self._drifts) < 5 or abs(drift) < _DRIFT_SECONDS:
                return 0
        self._drifts.clear()
        return drift

    def _resampled(self, frame: AudioFrame) -> list[np.ndarray]:
        layout = frame.layout
        form = (frame.format.name, layout.name, frame.sample_rate)
        # A broadcast may change its layout part-way, and then lack the chosen channels.
        chosen = self._chosen if max(self._chosen, default=0) < layout.nb_channels else ()
        if self._resampling is None or self._resampling[0] != form:
            keep_all = chosen or has_separate_channels(layout)
            target = layout if keep_all else ("mono", "stereo")[self.channels - 1]
            self._resampling = form, AudioResampler("s16", target, self._rate)
        pieces = map(_samples_of, self._resampling[1].resample(frame))
        return [piece[:, chosen or slice(self.channels)] for piece in pieces]


def _samples_of(frame: AudioFrame) -> np.ndarray:
    """(count, channels) of packed 16-bit sound, without the copying that `to_ndarray` does."""
    shape = frame.samples, frame.layout.nb_channels
    return np.ndarray(shape, np.int16, memoryview(frame.planes[0]))
