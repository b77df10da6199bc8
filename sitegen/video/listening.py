"""Hearing what each channel of a master holds, from a little of it all through the file."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import av
import numpy as np
from av.audio.frame import AudioFrame
from av.audio.resampler import AudioResampler
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.video.stream import VideoStream

from sitegen.video.damage import DamageLog

Channel = tuple[int, int]
"""A stream's index, and the channel's place in it."""

_PLACES, _SECONDS_EACH = 24, 0.5
_SECONDS_UNSOUGHT = 300  # Of a file that has no length, and so cannot be sought.
_MOST_PACKETS_EACH = 2000
_UNSETTLED_FRAMES = 2  # After a seek, a decoder fades in.
_WINDOW_SAMPLES = 2048
_SILENT_DB, _FAINT_DB = -85, -55
_RISE_DB = 4  # How far speech or music rises over its quiet moments, and hiss or a tone does not.
_PEAK_DB = 12  # How far a tone stands above the frequencies around it.
_SQUARE = 0.94  # Mean size over RMS: 1 for timecode's square wave, 0.9 for a tone.
_TONE_DB = -42  # A steady sound fainter than this is hum.


class Holds(IntEnum):
    """In rising order of worth."""

    SILENCE = 0
    TIMECODE = 1
    HISS = 2
    TONE = 3
    PROGRAMME = 4


@dataclass(frozen=True)
class Heard:
    holds: Holds = Holds.SILENCE
    level_db: float = _SILENT_DB
    """Of its loud moments, below full scale."""


def listen(film: VideoStream) -> Iterator[dict[Channel, Heard]]:
    """What has been heard so far, after each place, so that the caller may stop when it knows."""
    meters: defaultdict[Channel, _Meter] = defaultdict(_Meter)
    for place in _places(film):
        for index, frames in place.items():
            for number, samples in enumerate(_samples(frames)):
                meters[index, number].add(samples)
        yield {channel: meter.heard() for channel, meter in meters.items()}


def is_readable(track: AudioStream) -> bool:
    codec = track.codec_context
    return codec is not None and codec.sample_rate > 0 and codec.channels > 0


class _Meter:
    """One channel's levels and spectrum, leaving out its moments of digital silence."""

    def __init__(self) -> None:
        self._levels: list[float] = []
        self._treble_levels: list[float] = []
        self._squareness: list[float] = []
        self._spectrum = np.zeros(_WINDOW_SAMPLES // 2 + 1)

    def add(self, samples: np.ndarray) -> None:
        windows = samples[: len(samples) // _WINDOW_SAMPLES * _WINDOW_SAMPLES]
        windows = np.nan_to_num(windows).reshape(-1, _WINDOW_SAMPLES)
        windows = windows[_decibels(windows.var(axis=1)) > _SILENT_DB]
        windows -= windows.mean(axis=1, keepdims=True)
        self._levels += list(_decibels(windows.var(axis=1)))
        self._treble_levels += list(_decibels(np.diff(windows).var(axis=1)))
        self._squareness += list(np.abs(windows).mean(axis=1) / windows.std(axis=1))
        self._spectrum += (np.abs(np.fft.rfft(windows * np.hanning(_WINDOW_SAMPLES))) ** 2).sum(0)

    def heard(self) -> Heard:
        if not self._levels:
            return Heard()
        level = float(np.percentile(self._levels, 98))
        # Rumble wanders in level and a click jumps in treble, but a programme does both.
        quiet, loud = np.percentile([self._levels, self._treble_levels], [25, 98], axis=1)
        if np.median(self._squareness) > _SQUARE:
            return Heard(Holds.TIMECODE, level)
        if level > _FAINT_DB and (loud - quiet).min() > _RISE_DB:
            return Heard(Holds.PROGRAMME, level)
        return Heard(Holds.TONE if level > _TONE_DB and self._has_pitch() else Holds.HISS, level)

    def _has_pitch(self) -> bool:
        around = np.lib.stride_tricks.sliding_window_view(self._spectrum, 9)
        peaks, sides = around[:, 4], np.maximum(around[:, 0], around[:, 8])
        is_peak = _decibels(peaks) - _decibels(sides) > _PEAK_DB
        return bool(peaks[is_peak].sum() > self._spectrum.sum() / 4)


def _decibels(power: np.ndarray) -> np.ndarray:
    return np.asarray(10 * np.log10(power + 1e-20))


def _places(film: VideoStream) -> Iterator[dict[int, list[AudioFrame]]]:
    """Each track's frames at one place after another. A short file is heard from end to end."""
    container, damage = film.container, DamageLog(film)
    assert isinstance(container, InputContainer)
    tracks = {track.index: track for track in container.streams.audio if is_readable(track)}
    start, length = container.start_time or 0, container.duration or 0
    seeking = length > 2 * _PLACES * _SECONDS_EACH * av.time_base
    packets = damage.packets()
    for place in range(_PLACES if seeking else round(_SECONDS_UNSOUGHT / _SECONDS_EACH)):
        if seeking:
            with suppress(av.FFmpegError):  # A file that cannot be sought is read on.
                container.seek(start + length * place // _PLACES)
            packets = damage.packets()
        frames = _next_frames(packets, tracks, damage)
        if not (frames or seeking):
            return
        skipped = _UNSETTLED_FRAMES if seeking else 0
        yield {index: some[skipped:] or some for index, some in frames.items()}


def _next_frames(
    packets: Iterator["av.Packet[Any]"], tracks: dict[int, AudioStream], damage: DamageLog
) -> dict[int, list[AudioFrame]]:
    """Read on until every track has had its share, or one has had several times that."""
    frames: defaultdict[int, list[AudioFrame]] = defaultdict(list)
    seconds = dict.fromkeys(tracks, 0.0)
    for _, packet in zip(range(_MOST_PACKETS_EACH), packets, strict=False):
        if track := tracks.get(packet.stream_index):
            for frame in damage.decode(track.codec_context, packet):
                frames[track.index].append(frame)
                seconds[track.index] += frame.samples / frame.sample_rate
            if min(seconds.values()) >= _SECONDS_EACH or max(seconds.values()) > 4 * _SECONDS_EACH:
                break
    return frames


def _samples(frames: list[AudioFrame]) -> np.ndarray:
    """As (channels, samples), leaving out any frame whose form is not the first one's."""
    first, resampler = frames[0], AudioResampler("flt")
    pieces: list[np.ndarray] = [np.zeros((0, first.layout.nb_channels), np.float32)]
    for frame in frames:
        frame.pts = None
        with suppress(ValueError):
            pieces += [p.to_ndarray().reshape(p.samples, -1) for p in resampler.resample(frame)]
    return np.vstack([piece for piece in pieces if piece.shape[1] == pieces[0].shape[1]]).T
