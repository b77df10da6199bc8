"""The pass for a picture that browsers can play: it is copied, and decoded in stretches."""

from collections.abc import Callable, Generator, Iterator
from fractions import Fraction
from typing import Any

import av
import numpy as np

from sitegen.records import Frames
from sitegen.video.h264 import changes_parameters, starts_afresh
from sitegen.video.opening import undecodable
from sitegen.video.passes import Pass
from sitegen.video.probe import MOST_BITS_PER_SECOND
from sitegen.video.stills import Display
from sitegen.video.stretches import PictureNeedsEncoding, StretchDecoder

_LONGEST_RUN_UP_SECONDS = 20


def copying_pass(
    job: Pass, display: Display, threads: int, report: Callable[[float], None]
) -> Generator[Frames]:
    """Raises PictureNeedsEncoding on anything that a browser might play otherwise than we do."""
    decoder = StretchDecoder(job.film, job.probe.form, display, threads)
    latest = None
    for batch, votes in decoder.frames(_copied_packets(job)):
        steps = np.diff(batch.times if latest is None else [latest, *batch.times])
        job.census.votes += votes
        if (steps < 0.001).any() or job.census.votes.say_interlaced:
            raise PictureNeedsEncoding
        for seconds in steps.tolist():
            job.census.add(job.probe.form, seconds)
        latest = float(batch.times[-1])
        yield batch
        report(latest)
    if latest is None:
        raise undecodable(job.path)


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
        if changes_parameters(packet, codec.extradata):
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
