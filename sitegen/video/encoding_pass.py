"""The pass for any other picture: it is decoded, restored and encoded."""

from collections.abc import Callable, Generator, Iterator
from fractions import Fraction
from itertools import chain
from typing import Any

import av
from av.video.frame import VideoFrame

from sitegen.records import Frames
from sitegen.video.clock import TICKS_PER_SECOND, TIME_BASE
from sitegen.video.combs import CombWatch
from sitegen.video.fields import progressive
from sitegen.video.filters import LEAST_SHARED_PIXELS
from sitegen.video.fitting import Fitter
from sitegen.video.opening import check_size, container_kind, undecodable
from sitegen.video.passes import Pass
from sitegen.video.picture import Picture, PictureForm, form_of
from sitegen.video.sampling import Sampler
from sitegen.video.telecine import without_pulldown

_BATCH_SECONDS = 4
_DECODER_THREADS = 4  # Fixed, since how a decoder hides damage depends on their number.


def encoding_pass(
    job: Pass, fitter: Fitter | None, report: Callable[[float], None]
) -> Generator[Frames]:
    """Without a fitter it yields no frames, and stops as soon as the copies are complete."""
    sampler, batch_end = Sampler(fitter.display) if fitter else None, _BATCH_SECONDS
    packets = job.picture_packets()
    for picture in restored_pictures(job, packets):
        if picture.start >= batch_end:
            job.census.check()
            yield from sampler.take() if sampler else ()
            report(picture.start)
            batch_end = int(picture.start) + _BATCH_SECONDS
        job.census.add(picture.form, picture.end - picture.start)
        if fitter and sampler:
            sampler.add(fitter.fit(picture), picture.start)
        job.copies.write_picture(picture)
        if not (sampler or job.copies.needs_pictures):
            break
    if not job.clock.end:
        raise undecodable(job.path)
    job.census.check(is_last=True)
    yield from sampler.take() if sampler else ()
    while not job.copies.is_complete and next(packets, None) is not None:
        pass  # Sound may be stored well after its picture.
    report(job.clock.end)


def restored_pictures(job: Pass, packets: Iterator["av.Packet[Any]"]) -> Iterator[Picture]:
    pictures = _end_to_end(_timed_pictures(job, packets))
    return progressive(without_pulldown(pictures), job.probe.combed)


def _end_to_end(pictures: Iterator[Picture]) -> Iterator[Picture]:
    """A picture is shown until the next one starts, whatever length it states."""
    before = None
    for picture in pictures:
        if before:
            yield Picture(before.frame, before.form, before.start, picture.start)
        before = picture
    if before:
        yield before


class _Forms:
    """Tells each frame's form. It seldom changes, and is then the same object."""

    def __init__(self, job: Pass) -> None:
        self._path, self._codec = job.path, job.film.codec_context
        self._stated_aspect = job.film.sample_aspect_ratio
        self._is_overridden = self._stated_aspect != self._codec.sample_aspect_ratio
        self._first_aspect: Fraction | None = None
        self._latest: tuple[object, PictureForm] | None = None

    def of(self, frame: VideoFrame) -> PictureForm:
        aspect, colours = self._codec.sample_aspect_ratio, (frame.colorspace, frame.color_range)
        tags = frame.width, frame.height, frame.format.name, aspect, colours, frame.color_trc
        if self._latest is None or self._latest[0] != tags:
            check_size(self._path, frame.width, frame.height)
            self._first_aspect = self._first_aspect or aspect
            # The container's word on the pixels' shape holds until the codec's own changes.
            if not aspect or (self._is_overridden and aspect == self._first_aspect):
                aspect = self._stated_aspect
            self._latest = tags, form_of(frame, aspect)
        return self._latest[1]


def _timed_pictures(job: Pass, packets: Iterator["av.Packet[Any]"]) -> Iterator[Picture]:
    """The frames, stamped with their times on the clock."""
    tick, usual_duration = float(job.film.time_base or 0), float(1 / job.probe.frame_rate)
    watch, forms = CombWatch(), _Forms(job)
    for frame, stamp in _decoded_frames(job, packets):
        duration = frame.duration * tick
        if not 0 < duration < job.clock.longest_gap:
            duration = usual_duration
        time = job.picture_time(None if stamp is None else stamp * tick, duration)
        frame.time_base, frame.pts = TIME_BASE, round(time * TICKS_PER_SECOND)
        start = frame.pts / TICKS_PER_SECOND
        if not (frame.interlaced_frame or job.probe.combed):
            watch.add(frame, start)
            job.census.votes += watch.take()
        yield Picture(frame, forms.of(frame), start, start + duration)


def _decoded_frames(
    job: Pass, packets: Iterator["av.Packet[Any]"]
) -> Iterator[tuple[VideoFrame, int | None]]:
    """Every frame that can be decoded, with its timestamp in the file."""
    codec = job.film.codec_context
    codec.thread_type = "AUTO" if codec.width * codec.height >= LEAST_SHARED_PIXELS else "FRAME"
    codec.thread_count = _DECODER_THREADS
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
