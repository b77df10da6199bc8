"""Noticing the packets that a demuxer skips without a word."""

from collections import deque
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from sitegen.video.opening import container_kind

_SKIPPED_BYTES = 2048
_STEADY_FRAMES = 12
_DVD_PACK_BYTES = 2048
_TS_SYNC = 0x47  # It begins each packet, and is also one byte in 256 of any data.
# How far from the end the last two stand: in a plain TS, in an M2TS, and with error correction.
_TS_ENDINGS = ((188, 376), (188, 380), (204, 408))

LossTest = Callable[["av.Packet[Any]"], bool]


def loss_test(film: VideoStream) -> LossTest:
    """A test to give each packet in turn, which says whether some before it are missing."""
    match container_kind(film):
        case "matroska":
            return _SkippedBytes()
        case "mpegts":
            return _MissedBeat(film.index)
    return lambda packet: False


def ends_mid_packet(film: VideoStream) -> bool:
    """The one sign that a TS or a VOB was cut short, since neither states its length."""
    container = film.container
    assert isinstance(container, InputContainer)
    path, kind, length = Path(container.name), container_kind(film), container.size or 0
    if kind == "mpeg" and path.suffix.lower() == ".vob":
        return length % _DVD_PACK_BYTES > 0
    if kind != "mpegts":
        return False
    with path.open("rb") as file:
        file.seek(max(0, length - max(map(max, _TS_ENDINGS))))
        tail = file.read()
    is_padded = not any(tail[-188:])
    is_whole = any(all(tail[-back:][0] == _TS_SYNC for back in each) for each in _TS_ENDINGS)
    return not (is_padded or is_whole)


class _SkippedBytes:
    """Matroska stores packets end to end, so after a loss both bytes and time are missing."""

    def __init__(self) -> None:
        self._end: tuple[int, float] | None = None

    def __call__(self, packet: "av.Packet[Any]") -> bool:
        if packet.pos is None or packet.pts is None:
            return False
        before, tick = self._end, float(packet.time_base)
        self._end = packet.pos + packet.size, (packet.pts + (packet.duration or 0)) * tick
        if before is None:
            return False
        return packet.pos - before[0] > _SKIPPED_BYTES and packet.pts * tick > before[1]


class _MissedBeat:
    """One gap in a steady run of pictures is a loss. A variable rate makes many."""

    def __init__(self, stream_index: int) -> None:
        self._stream_index = stream_index
        self._stamps: deque[int] = deque(maxlen=_STEADY_FRAMES)

    def __call__(self, packet: "av.Packet[Any]") -> bool:
        if packet.stream_index != self._stream_index or packet.dts is None:
            return False
        self._stamps.append(packet.dts)
        if len(self._stamps) < _STEADY_FRAMES:
            return False
        steps = [later - earlier for earlier, later in pairwise(self._stamps)]
        middle = steps.pop(len(steps) // 2)
        return max(steps) <= 1.1 * min(steps) and middle > 1.75 * max(steps)
