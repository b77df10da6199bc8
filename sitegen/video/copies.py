"""The copies that one pass writes: H.264 and AAC in MP4, the index first, with no tags."""

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import OutputContainer

from sitegen.video.clock import TIME_BASE, Clock
from sitegen.video.copied_picture import CopiedPicture, Copying
from sitegen.video.copied_sound import CopiedSound, is_web_sound
from sitegen.video.cut_sound import CutSound
from sitegen.video.cuts import Cut
from sitegen.video.damage import DamageLog
from sitegen.video.encoded_picture import EncodedPicture, Encoding
from sitegen.video.encoded_sound import EncodedSound
from sitegen.video.mp4 import create_mp4, state_shown_width
from sitegen.video.picture import Picture
from sitegen.video.tracks import TrackChoice

# Sound waits for the picture read beside it, which may show that the timestamps restart.
_SOUND_WAIT_SECONDS = 1.5
_SOUND_WAIT_PACKETS = 500
_SOUND_TURN_SECONDS = (
    0.5  # Packets taken together cost far less than one between each two pictures.
)
_LONG_LEAD_SECONDS = 2


@dataclass
class _Copy:
    path: Path
    cut: Cut
    output: OutputContainer
    picture: CopiedPicture | EncodedPicture
    sound: CutSound | None = None

    def finish(self) -> None:
        if not self.picture.is_empty:
            self.picture.finish()
            if self.sound:
                self.sound.finish()
        widths = [stream.codec_context.width for stream in self.output.streams.video]
        self.output.close()
        if self.picture.is_empty:
            self.path.unlink(missing_ok=True)
        else:
            state_shown_width(self.path, widths[0] * self.picture.pixel_aspect)


class Copies:
    """Call `add_sound`, feed it and `finish`."""

    def __init__(self, cuts: Mapping[Path, Cut], clock: Clock, how: Copying | Encoding) -> None:
        self._clock = clock
        self._open: list[_Copy] = []
        for path, cut in cuts.items():
            picture: CopiedPicture | EncodedPicture
            if isinstance(how, Encoding):
                picture = EncodedPicture(output := create_mp4(path, TIME_BASE), cut, how)
            else:
                picture = CopiedPicture(
                    output := create_mp4(path, how.film.time_base or TIME_BASE), how
                )
            self._open.append(_Copy(path, cut, output, picture))
        self._sound: CopiedSound | EncodedSound | None = None
        self._tracks = TrackChoice()
        self._waiting: deque[tuple[float, av.Packet[Any]]] = deque()
        self._shown_until = self._heard_until = 0.0
        self._sound_start: float | None = None

    @property
    def needs_pictures(self) -> bool:
        return not all(copy.cut.is_over(self._shown_until) for copy in self._open)

    @property
    def is_complete(self) -> bool:
        return not self._open

    def add_sound(self, tracks: TrackChoice, damage: DamageLog, may_copy: bool) -> None:
        self._tracks, streams = tracks, tracks.streams
        is_whole = [copy.cut for copy in self._open] == [Cut()]
        if streams and may_copy and is_whole and is_web_sound(tracks):
            self._sound = CopiedSound(streams[0], self._open[0].output, self._clock)
        elif streams:
            self._sound = sound = EncodedSound(tracks, self._write_samples, self._clock, damage)
            for copy in self._open:
                copy.sound = CutSound(copy.output, copy.cut, sound.rate, sound.channels)

    def write_packet(self, packet: "av.Packet[Any]") -> None:
        for copy in self._open:
            assert isinstance(copy.picture, CopiedPicture)
            copy.picture.write(packet)

    def write_picture(self, picture: Picture) -> None:
        for copy in self._open:
            assert isinstance(copy.picture, EncodedPicture)
            copy.picture.write(picture)
        self._shown_until = picture.end
        self._finish_those_over()

    def offer(self, packet: "av.Packet[Any]") -> None:
        """Take any packet but the picture's, and keep it if it is the copies' sound."""
        if self._sound is None or not self._open or packet.stream not in self._tracks.streams:
            return
        if self._sound_start is None and packet.pts is not None and not packet.is_discard:
            self._sound_start = float(packet.pts * packet.time_base)
        waiting, now = self._waiting, self._clock.end
        turn = math.ceil((now + _SOUND_WAIT_SECONDS) / _SOUND_TURN_SECONDS)
        waiting.append((turn * _SOUND_TURN_SECONDS, packet))
        while waiting and (waiting[0][0] < now or len(waiting) > _SOUND_WAIT_PACKETS):
            due = waiting.popleft()[1]
            if now:  # Otherwise it comes long before the first picture.
                self._sound.write(due)

    def finish(self) -> tuple[str, ...]:
        """Complete the files, and say what of the sound was left out."""
        if self._sound is not None and self._open:
            for _, packet in self._waiting:
                self._sound.write(packet)
            self._sound.finish()
        while self._open:
            self._open.pop().finish()
        warnings = list(self._tracks.warnings)
        origin, sound_start = self._clock.origin, self._sound_start
        lead = 0 if origin is None or sound_start is None else origin - sound_start
        if lead > _LONG_LEAD_SECONDS:
            warnings.append(f"The copy leaves out {lead:.0f} s of sound before the first picture.")
        if isinstance(self._sound, EncodedSound) and self._sound.phase.was_faulty:
            warnings.append("The sound's channels are in opposite phase; the copy inverts one.")
        return tuple(warnings)

    def close(self) -> None:
        for copy in self._open:
            copy.output.close()

    def _write_samples(self, samples: np.ndarray, position: int) -> None:
        assert isinstance(self._sound, EncodedSound)
        for copy in self._open:
            assert copy.sound
            copy.sound.write(samples, position)
        self._heard_until = (position + len(samples)) / self._sound.rate
        self._finish_those_over()

    def _finish_those_over(self) -> None:
        """An encoder takes much memory, and a tape may hold a hundred programmes."""
        reached = min(self._shown_until, self._heard_until) if self._sound else self._shown_until
        for copy in [copy for copy in self._open if copy.cut.is_over(reached)]:
            self._open.remove(copy)
            copy.finish()
