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
    return container_kind(film) == "dv" and (film.bit_rate or 0) < _MOST_BITS_PER_SECOND


def dv_packets(film: VideoStream, note_loss: Callable[[], None]) -> Iterator["av.Packet[Any]"]:
    """The file's packets, as if they came from the film's own container."""
    streams = film.container.streams
    with Path(film.container.name).open("rb") as file:
        for _, run in groupby(_frames(file, note_loss), lambda frame: frame.kind):
            first = next(run)
            try:
                frames = _Run(chain([first], run))  # noqa: B031
                with av.open(frames, "r", "dv", buffer_size=_PAL_BYTES) as container:
                    for packet in container.demux():
                        if packet.pts is not None and packet.stream_index < len(streams):
                            stream = streams[packet.stream_index]
                            assert stream.time_base
                            start = round(
                                (first.time + packet.pts * packet.time_base) / stream.time_base
                            )
                            packet.stream, packet.pts, packet.dts = stream, start, start
                            yield packet
            except av.FFmpegError:
                note_loss()


def _frames(file: BinaryIO, note_loss: Callable[[], None]) -> Iterator[_Frame]:
    """Whole frames, each flagged as the system that its length shows it to be."""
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
        frame, data = bytearray(data[:size]), data[size:]
        frame[_SYSTEM_BYTE] = frame[_SYSTEM_BYTE] & ~_PAL_FLAG | _PAL_FLAG * (size == _PAL_BYTES)
        yield _Frame(bytes(frame), time, losses)
        time += _SECONDS[size]
