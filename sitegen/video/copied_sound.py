"""Passing AAC into the copy as it is, in step with the picture."""

from fractions import Fraction
from functools import cached_property
from typing import Any

import av
import numpy as np
from av.audio.frame import AudioFrame
from av.audio.stream import AudioStream
from av.container import OutputContainer

from sitegen.video.aac import without_notes
from sitegen.video.clock import Clock
from sitegen.video.phase import Phase
from sitegen.video.tracks import TrackChoice

_DRIFT_SECONDS = 0.03
# Mending any more often would be heard, and means that the timestamps are noisy.
_FREE_MENDS, _SECONDS_PER_MEND = 3, 20
_PACKETS_PER_PHASE_CHECK = 16


class SoundNeedsEncoding(Exception):
    """The sound began well, but a browser would fail on it or drift, or a phone not play it."""


def is_web_sound(choice: TrackChoice) -> bool:
    codec = choice.streams[0].codec_context
    return (
        len(choice.streams) == 1
        and not choice.channels
        and codec.name == "aac"
        and codec.profile in ("LC", "HE-AAC", "HE-AACv2")
        and codec.layout.name in ("mono", "stereo", "5.1")
        and codec.sample_rate <= 48_000
    )


class CopiedSound:
    """Browsers play packets end to end, so a gap is filled with silence and an overlap cut."""

    def __init__(self, source: AudioStream, output: OutputContainer, clock: Clock) -> None:
        self._codec, self._output, self._clock = source.codec_context, output, clock
        self._rate, self._layout = self._codec.sample_rate, self._codec.layout.name
        self._tick = float(source.time_base or 0)
        self._packet_samples = self._codec.frame_size or 1024
        self._time_base = Fraction(1, self._rate)
        self._stream = output.add_stream_from_template(source, time_base=self._time_base)
        self._started, self._phase, self._checked = False, Phase(), 0
        self._position = self._mends = self._packets_to_cut = 0

    def write(self, packet: "av.Packet[Any]") -> None:
        self._check(packet)
        stamp = None if packet.pts is None else packet.pts * self._tick
        expected = self._position / self._rate
        time = self._clock.sound_time(stamp, expected)
        if not self._started:
            if time * self._rate <= -2 * self._packet_samples:
                return  # Of what precedes the picture, one packet stays to prime the decoder.
            expected = min(time, 0)
            self._started, self._position = True, round(expected * self._rate)
        elif packet.is_discard:  # It primes the decoder for a later part of a joined recording.
            return
        if abs(time - expected) > _DRIFT_SECONDS and not self._packets_to_cut:
            self._mend(round((time - expected) * self._rate / self._packet_samples))
        if self._packets_to_cut:
            self._packets_to_cut -= 1
        else:
            self._append(av.Packet(without_notes(bytes(packet))))

    def finish(self) -> None:
        if not self._started or self._phase.was_faulty:
            raise SoundNeedsEncoding

    def _check(self, packet: "av.Packet[Any]") -> None:
        """One bad packet or a change of form would stop a browser; opposite phase mutes a phone."""
        try:
            frames = self._codec.decode(packet)
        except av.FFmpegError as error:
            raise SoundNeedsEncoding from error
        for frame in frames:
            if (frame.sample_rate, frame.layout.name) != (self._rate, self._layout):
                raise SoundNeedsEncoding
            self._checked += 1
            if self._layout == "stereo" and self._checked % _PACKETS_PER_PHASE_CHECK == 0:
                left, right = frame.to_ndarray()
                self._phase.hear(left, right, _PACKETS_PER_PHASE_CHECK * len(left) / self._rate)
        if self._phase.is_faulty:
            raise SoundNeedsEncoding

    def _mend(self, missing_packets: int) -> None:
        self._mends += 1
        allowed = _FREE_MENDS + self._position / self._rate / _SECONDS_PER_MEND
        # Our silence fits only into plain AAC whose packets have no headers of their own.
        if self._mends > allowed or self._codec.profile != "LC" or not self._codec.extradata:
            raise SoundNeedsEncoding
        self._packets_to_cut = max(0, -missing_packets)
        for _ in range(missing_packets):
            self._append(av.Packet(self._silence))

    def _append(self, packet: "av.Packet[Any]") -> None:
        packet.stream, packet.time_base = self._stream, self._time_base
        packet.pts = packet.dts = self._position
        packet.duration, packet.is_keyframe = self._packet_samples, True
        self._output.mux_one(packet)
        self._position += self._packet_samples

    @cached_property
    def _silence(self) -> bytes:
        encoder = av.CodecContext.create("aac", "w")
        encoder.sample_rate, encoder.layout, encoder.format = self._rate, self._layout, "fltp"
        zeros = np.zeros((encoder.channels, 4 * self._packet_samples), np.float32)
        frame = AudioFrame.from_ndarray(zeros, "fltp", self._layout)
        frame.sample_rate = self._rate
        return bytes(encoder.encode(frame)[-1])  # The first packet carries the encoder's name.
