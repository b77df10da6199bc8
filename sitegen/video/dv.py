"""Reading a raw DV file frame by frame, by where the frames really start.

FFmpeg takes each frame's length from a flag in the one before. After a wrong flag, a change
between NTSC and PAL or a few lost bytes, it splits every later picture. So each run of like
frames goes through a demuxer of its own.
"""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, groupby
from pathlib import Path
from typing import Any, BinaryIO

import av
from av.audio.resampler import AudioResampler
from av.audio.stream import AudioStream
from av.stream import Stream
from av.video.stream import VideoStream

from sitegen.video.opening import container_kind

# A frame is 10 or 12 sequences of 12,000 bytes, each with a numbered header (IEC 61834-2).
_NTSC_BYTES, _PAL_BYTES = 120_000, 144_000
_SECONDS = {_NTSC_BYTES: Fraction(1001, 30_000), _PAL_BYTES: Fraction(1, 25)}
_FIRST_HEADER = re.compile(rb"[\x10-\x1f]\x07\x00.{77}[\x30-\x3f]\x07\x00", re.DOTALL)
_ELEVENTH_HEADER = re.compile(rb"[\x10-\x1f]\xa7\x00")
_SYSTEM_BYTE, _PAL_FLAG = 3, 0x80
_SOUND_PACK, _SOUND_PACK_ID = 80 * 6 + 80 * 16 * 3 + 3, 0x50
_MOST_BITS_PER_SECOND = 30_000_000  # DVCPRO50 and HD have longer frames.


@dataclass(frozen=True)
class _Frame:
    data: bytes
    time: Fraction
    losses: int
    """How many times bytes have had to be skipped before it."""

    @property
    def kind(self) -> tuple[int, int, int | None]:
        pack = self.data[_SOUND_PACK : _SOUND_PACK + 5]
        sound = pack[4] & 0x3F if pack[0] == _SOUND_PACK_ID else None  # Its rate and its depth.
        return len(self.data), self.losses, sound


class _Run(io.RawIOBase):
    def __init__(self, frames: Iterator[_Frame]) -> None:
        self._frames, self._current = frames, io.BytesIO()

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        if not (data := self._current.read(size)) and (frame := next(self._frames, None)):
            self._current = io.BytesIO(frame.data)
            return self._current.read(size)
        return data


def is_raw_dv(film: VideoStream) -> bool:
    return (
        container_kind(film) == "dv" and (film.codec_context.bit_rate or 0) < _MOST_BITS_PER_SECOND
    )


def dv_packets(film: VideoStream, note_loss: Callable[[], None]) -> Iterator["av.Packet[Any]"]:
    """The file's packets, as if they came from the film's own container."""
    with Path(film.container.name).open("rb") as file:
        for _, run in groupby(_frames(file, note_loss), lambda frame: frame.kind):
            try:
                yield from _demuxed(run, list(film.container.streams))
            except av.FFmpegError:
                note_loss()


def truly_flagged(frame: bytes) -> bytes:
    """A DV frame, flagged as the system that its length shows it to be."""
    if len(frame) not in _SECONDS:
        return frame
    flags = frame[_SYSTEM_BYTE] & ~_PAL_FLAG | _PAL_FLAG * (len(frame) == _PAL_BYTES)
    if flags == frame[_SYSTEM_BYTE]:
        return frame
    return frame[:_SYSTEM_BYTE] + bytes([flags]) + frame[_SYSTEM_BYTE + 1 :]


def _demuxed(run: Iterator[_Frame], streams: list[Stream]) -> Iterator["av.Packet[Any]"]:
    first, resamplers = next(run), dict[int, AudioResampler]()
    with av.open(_Run(chain([first], run)), "r", "dv", buffer_size=_PAL_BYTES) as container:
        for packet in container.demux():
            if packet.pts is None or packet.stream_index >= len(streams):
                continue
            stream, time = streams[packet.stream_index], first.time + packet.pts * packet.time_base
            source = packet.stream
            rate = stream.codec_context.sample_rate if isinstance(stream, AudioStream) else 0
            # A tape may change between 48 and 32 kHz, and its track has only one rate.
            if (
                rate
                and isinstance(source, AudioStream)
                and source.codec_context.sample_rate != rate
            ):
                resampler = resamplers.setdefault(stream.index, AudioResampler(rate=rate))
                pieces = resampler.resample(source.decode(packet)[0])
                packet = av.Packet(b"".join(each.to_ndarray().tobytes() for each in pieces))
            packet.stream, packet.time_base = stream, stream.time_base or Fraction(1)
            packet.pts = packet.dts = round(time / packet.time_base)
            yield packet


def _frames(file: BinaryIO, note_loss: Callable[[], None]) -> Iterator[_Frame]:
    size, time, losses, data = _NTSC_BYTES, Fraction(0), 0, b""
    while len(data := data + file.read(2 * _PAL_BYTES - len(data))) >= _NTSC_BYTES:
        header = _FIRST_HEADER.search(data)
        if skipped := header.start() if header else len(data) - 100:
            note_loss()
            data, losses = data[skipped:], losses + 1
            time += _SECONDS[size] * skipped / size
            continue
        if _ELEVENTH_HEADER.match(data, _NTSC_BYTES):
            size = _PAL_BYTES
        elif len(data) == _NTSC_BYTES or _FIRST_HEADER.match(data, _NTSC_BYTES):
            size = _NTSC_BYTES
        if len(data) < size:
            return
        frame, data = data[:size], data[size:]
        yield _Frame(truly_flagged(frame), time, losses)
        time += _SECONDS[size]
