"""One pass through a file, which yields its frames and writes its copy on the way.

A picture that browsers can play is copied, and decoded in stretches; any other is restored and
encoded.
"""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from sitegen.records import Frames
from sitegen.video.carried import CarriedCollector
from sitegen.video.clock import TICKS_PER_SECOND, TIME_BASE, Clock
from sitegen.video.copies import Copies
from sitegen.video.damage import DamageLog
from sitegen.video.fields import progressive
from sitegen.video.fitting import Fitter
from sitegen.video.h264 import starts_afresh
from sitegen.video.opening import check_length, check_size, container_kind, undecodable
from sitegen.video.picture import Picture, form_of
from sitegen.video.probe import MOST_BITS_PER_SECOND, Probe
from sitegen.video.sampling import Sampler
from sitegen.video.stills import Look
from sitegen.video.stretches import PictureNeedsEncoding, StretchDecoder

_BATCH_SECONDS = 4
_LONGEST_RUN_UP_SECONDS = 20
_DECODER_THREADS = 4  # Fixed, since how a decoder hides damage depends on their number.


@dataclass(frozen=True)
class Pass:
    """What either kind of pass works with."""

    path: Path
    film: VideoStream
    probe: Probe
    clock: Clock
    damage: DamageLog
    copies: Copies
    carried: CarriedCollector | None = None

    @property
    def usual_ticks(self) -> int:
        """How long a frame usually lasts, in the picture stream's time base."""
        return round(1 / self.probe.frame_rate / (self.film.time_base or 1))

    def picture_packets(self) -> Iterator["av.Packet[Any]"]:
        index = self.film.index
        for packet in self.damage.packets():
            if packet.stream_index == index:
                yield packet
            else:
                self.copies.offer(packet)
                if self.carried:
                    self.carried.offer(packet)

    def picture_time(self, stamp: float | None, duration: float) -> float:
        time = self.damage.now = self.clock.picture_time(stamp, duration)
        check_length(self.path, time)
        return time


def copying_pass(
    job: Pass, look: Look, threads: int, report: Callable[[float], None]
) -> Generator[Frames]:
    """Raises PictureNeedsEncoding on anything that a browser might play otherwise than we do."""
    decoder = StretchDecoder(job.film, job.probe.form, look, threads)
    latest = -1.0
    for batch in decoder.frames(_copied_packets(job)):
        if np.diff(batch.times, prepend=latest).min() < 0.001:
            raise PictureNeedsEncoding
        latest = float(batch.times[-1])
        yield batch
        report(latest)
    if latest < 0:
        raise undecodable(job.path)


def encoding_pass(
    job: Pass, fitter: Fitter | None, report: Callable[[float], None]
) -> Generator[Frames]:
    """Without a fitter it yields no frames, and stops as soon as the copies are complete."""
    sampler, batch_end = Sampler(fitter.look) if fitter else None, _BATCH_SECONDS
    packets = job.picture_packets()
    for picture in restored_pictures(job, packets):
        if picture.start >= batch_end:
            yield from sampler.take() if sampler else ()
            report(picture.start)
            batch_end = int(picture.start) + _BATCH_SECONDS
        if fitter and sampler:
            sampler.add(fitter.fit(picture), picture.start)
        job.copies.write_picture(picture)
        if not (sampler or job.copies.needs_pictures):
            break
    if not job.clock.end:
        raise undecodable(job.path)
    yield from sampler.take() if sampler else ()
    while not job.copies.is_complete and next(packets, None) is not None:
        pass  # Sound may be stored well after its picture.
    report(job.clock.end)


def restored_pictures(job: Pass, packets: Iterator["av.Packet[Any]"]) -> Iterator[Picture]:
    """Progressive pictures, each of which ends where the next one starts."""
    previous = None
    for picture in progressive(_timed_pictures(job, packets)):
        if previous:
            yield replace(previous, end=picture.start)
        previous = picture
    if previous:
        yield previous


def _copied_packets(job: Pass) -> Iterator["av.Packet[Any]"]:
    """The picture's packets, moved to start at zero, each written to the copy as it goes by."""
    codec, time_base = job.film.codec_context, job.film.time_base or Fraction(1)
    tick, usual_ticks = float(time_base), job.usual_ticks
    origin = first_dts = previous_dts = size = 0
    for index, packet in enumerate(_keyed_at_fresh_starts(job)):
        if packet.pts is None or packet.is_discard or job.damage.packets_lost:
            raise PictureNeedsEncoding
        if index == 0:
            origin = packet.pts
        dts = packet.dts
        if dts is None:  # Matroska gives none until the reordering has filled up.
            dts = origin + (index - codec.reorder_depth) * usual_ticks
        if index == 0:
            first_dts = dts
        elif dts <= previous_dts:
            raise PictureNeedsEncoding
        duration, elapsed = packet.duration or usual_ticks, (dts - first_dts) * tick
        time = job.picture_time(origin * tick + elapsed, duration * tick)
        if abs(time - elapsed) > 1e-6 or packet.pts < max(origin, dts):
            raise PictureNeedsEncoding
        job.clock.extend_to((packet.pts - origin + duration) * tick)
        previous_dts = dts
        packet.pts, packet.dts, packet.duration = packet.pts - origin, dts - origin, duration
        size += packet.size
        job.copies.write_packet(packet)
        yield packet
    if 8 * size > MOST_BITS_PER_SECOND * max(1, job.clock.duration):
        raise PictureNeedsEncoding


def _keyed_at_fresh_starts(job: Pass) -> Iterator["av.Packet[Any]"]:
    """The picture's packets, of which only IDR pictures stay marked as keys.

    Chromium can fail when it seeks to any other. If IDR pictures are rare, seeking is too slow.
    """
    extradata, fresh_time = job.film.codec_context.extradata, None
    for packet in job.picture_packets():
        if starts_afresh(packet, extradata):
            fresh_time = job.clock.end
        elif fresh_time is None:
            raise PictureNeedsEncoding
        elif packet.is_keyframe:
            if job.clock.end - fresh_time > _LONGEST_RUN_UP_SECONDS:
                raise PictureNeedsEncoding
            packet.is_keyframe = False
        yield packet


def _timed_pictures(job: Pass, packets: Iterator["av.Packet[Any]"]) -> Iterator[Picture]:
    """The frames, stamped with their times on the clock."""
    tick, usual_duration = float(job.film.time_base or 0), float(1 / job.probe.frame_rate)
    first_aspect = None
    for frame, stamp in _decoded_frames(job, packets):
        check_size(job.path, frame.width, frame.height)
        # The container's word on the pixels' shape holds until the codec's own changes.
        aspect = job.film.codec_context.sample_aspect_ratio
        first_aspect = first_aspect or aspect
        form = form_of(frame, job.probe.form.pixel_aspect if aspect == first_aspect else aspect)
        duration = frame.duration * tick
        if not 0 < duration < job.clock.longest_gap:
            duration = usual_duration
        time = job.picture_time(None if stamp is None else stamp * tick, duration)
        frame.time_base, frame.pts = TIME_BASE, round(time * TICKS_PER_SECOND)
        start = frame.pts / TICKS_PER_SECOND
        yield Picture(frame, form, start, start + duration)


def _decoded_frames(
    job: Pass, packets: Iterator["av.Packet[Any]"]
) -> Iterator[tuple[VideoFrame, int | None]]:
    """Every frame that can be decoded, with its timestamp in the file."""
    codec = job.film.codec_context
    codec.thread_type, codec.thread_count = "AUTO", _DECODER_THREADS
    frame = stamp = None
    for packet in chain(packets, [None]):
        for frame in job.damage.decode(codec, packet):
            stamp = _stamp_of(frame, job)
            yield frame, stamp
    repeat = job.damage.last_repeat
    if frame is not None and stamp is not None and repeat is not None and repeat > stamp:
        frame.duration = 0  # It has been restamped, and now lasts as long as any other.
        yield frame, repeat


def _stamp_of(frame: VideoFrame, job: Pass) -> int | None:
    if container_kind(job.film) != "avi":
        return frame.best_effort_timestamp
    # AVI only counts its packets, and FFmpeg's guesses from that run behind the sound.
    if frame.dts is None:
        return None
    return frame.dts - job.film.codec_context.reorder_depth * job.usual_ticks
