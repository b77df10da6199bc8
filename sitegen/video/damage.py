"""Reading past damage, and saying where it was."""

from collections.abc import Iterator
from typing import Any

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from sitegen.timecode import format_time
from sitegen.video.losses import ends_mid_packet, loss_test
from sitegen.video.opening import stated_length

_MOST_FAILURES_IN_A_ROW = 100
_SAME_FAULT_SECONDS = 3.0
_PLACES_NAMED = 5
_SHORTFALL_SECONDS = 0.5


class DamageLog:
    """Where a file is damaged. Whoever knows how far the picture has come keeps `now` current."""

    def __init__(self, film: VideoStream) -> None:
        self.now = 0.0
        self.bytes_read = 0
        self.packets_lost = False
        self.last_repeat: int | None = None
        """The timestamp of the latest empty packet, by which Theora shows a picture again."""
        self._film, self._read_to_end = film, False
        self._faults: list[list[float]] = []
        self._last_ticks: dict[int, int] = {}

    def note(self) -> None:
        if self._faults and self.now - self._faults[-1][1] < _SAME_FAULT_SECONDS:
            self._faults[-1][1] = max(self.now, self._faults[-1][1])
        else:
            self._faults.append([self.now, self.now])

    def packets(
        self, source: Iterator["av.Packet[Any]"] | None = None
    ) -> Iterator["av.Packet[Any]"]:
        """Every packet that can be read, from the film's container unless a `source` is given."""
        yield from self._packets(source)
        self._read_to_end = True

    def _packets(self, source: Iterator["av.Packet[Any]"] | None) -> Iterator["av.Packet[Any]"]:
        container = self._film.container
        assert isinstance(container, InputContainer)
        failures, follows_a_loss = 0, loss_test(self._film)
        while failures < _MOST_FAILURES_IN_A_ROW:
            try:
                for packet in source or container.demux():
                    if not packet.size:
                        if packet.pts is not None and packet.stream_index == self._film.index:
                            self.last_repeat = packet.pts
                        continue
                    failures = 0
                    if follows_a_loss(packet) or packet.is_corrupt:
                        self._note_loss()
                    self.bytes_read += packet.size
                    if (start := packet.dts if packet.pts is None else packet.pts) is not None:
                        index, end = packet.stream_index, start + (packet.duration or 0)
                        self._last_ticks[index] = max(end, self._last_ticks.get(index, end))
                    yield packet
                return
            except IndexError:
                return  # PyAV's way of ending a file in which a stream appeared part-way.
            except av.FFmpegError:
                failures += 1
                self._note_loss()

    def decode(self, decoder: Any, packet: "av.Packet[Any] | None") -> list[Any]:
        """A packet's frames, or none for a bad one. `None` drains the decoder."""
        try:
            frames: list[Any] = decoder.decode(packet)
        except av.FFmpegError:
            self.note()
            return []
        if any(frame.is_corrupt for frame in frames):
            self.note()
        return frames

    def warnings(self, duration: float) -> list[str]:
        """What to tell the user, once all `duration` seconds have been read."""
        warnings, faults = [], self._faults
        if self._read_to_end and (sign := self._sign_of_truncation()):
            warnings.append(f"The file breaks off at {format_time(duration)} {sign}.")
            faults = [fault for fault in faults if duration - fault[0] > 1]
        if faults:
            places = [_describe(*fault) for fault in faults[:_PLACES_NAMED]]
            if len(faults) > _PLACES_NAMED:
                places.append(f"and in {len(faults) - _PLACES_NAMED} more places")
            warnings.append(f"The file is damaged {', '.join(places)}.")
        return warnings

    def _sign_of_truncation(self) -> str:
        stated = stated_length(self._film)
        if stated and stated - self._last_timestamp() > _SHORTFALL_SECONDS:
            return f"of a declared {format_time(stated)}"
        return "in the middle of a packet" if ends_mid_packet(self._film) else ""

    def _note_loss(self) -> None:
        self.packets_lost = True
        self.note()

    def _last_timestamp(self) -> float:
        streams = self._film.container.streams
        ends = [ticks * (streams[i].time_base or 0) for i, ticks in self._last_ticks.items()]
        return float(max(ends, default=0))


def _describe(start: float, end: float) -> str:
    if int(start) == int(end):
        return f"at {format_time(start)}"
    return f"from {format_time(start)} to {format_time(end)}"
