"""What a pass through a file works with, whether it copies the picture or encodes it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
from av.video.stream import VideoStream

from sitegen.video.carried import CarriedCollector
from sitegen.video.census import Census
from sitegen.video.clock import Clock
from sitegen.video.copies import Copies
from sitegen.video.damage import DamageLog
from sitegen.video.dv import dv_packets, is_raw_dv, truly_flagged
from sitegen.video.opening import check_length
from sitegen.video.probe import Probe


@dataclass(frozen=True)
class Pass:
    path: Path
    film: VideoStream
    probe: Probe
    clock: Clock
    damage: DamageLog
    copies: Copies
    census: Census
    carried: CarriedCollector | None = None

    @property
    def usual_ticks(self) -> int:
        """How long a frame usually lasts, in the picture stream's time base."""
        return round(1 / self.probe.frame_rate / (self.film.time_base or 1))

    def picture_packets(self) -> Iterator["av.Packet[Any]"]:
        index, is_dv = self.film.index, self.film.codec_context.name == "dvvideo"
        reframed = dv_packets(self.film, self.damage.note) if is_raw_dv(self.film) else None
        for packet in self.damage.packets(reframed):
            if packet.stream_index == index:
                if is_dv:
                    packet.update(truly_flagged(bytes(packet)))
                yield packet
            else:
                self.copies.offer(packet)
                if self.carried:
                    self.carried.offer(packet)

    def picture_time(self, stamp: float | None, duration: float) -> float:
        time = self.damage.now = self.clock.picture_time(stamp, duration)
        check_length(self.path, time)
        return time
