"""Decoding web-ready H.264 on several threads, a stretch of the film on each.

An IDR picture needs nothing before it, so the packets are read once, in order, and cut there:
nothing is sought. Where the cuts fall depends on the file alone, never on the threads.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from queue import Empty, SimpleQueue
from typing import Any

import av
from av.video.codeccontext import VideoCodecContext
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from sitegen.records import Frames
from sitegen.video.combs import CombWatch, Votes
from sitegen.video.opening import DECODER_OPTIONS
from sitegen.video.picture import PictureForm
from sitegen.video.sampling import Sampler
from sitegen.video.stills import Display

_MOST_THREADS = 8
# Nothing is predicted from the pictures that this leaves a little blocky, and samples avoid them.
_QUICK = {"skip_loop_filter": "noref"}
_SHORTEST_SECONDS = 1.5
# A longer stretch is passed on in parts, which bounds the packets and samples that wait.
_PART_SECONDS = 12
_PART_BYTES = 16 << 20

Batch = tuple[Frames, Votes]


class PictureNeedsEncoding(Exception):
    """The picture began well, but a browser would not play all of it rightly."""


@dataclass(frozen=True)
class _Part:
    packets: list["av.Packet[Any]"]
    ends_stretch: bool


@dataclass(frozen=True)
class _Decoding:
    """The state that one part of a stretch hands to the next."""

    decoder: VideoCodecContext
    sampler: Sampler
    watch: CombWatch
    undelivered: int = 0
    """Pictures that have gone into the decoder and not yet come out."""


class StretchDecoder:
    """Decodes packets whose timestamps count from the first picture, and whose keys are IDR."""

    def __init__(
        self, film: VideoStream, form: PictureForm, display: Display, threads: int
    ) -> None:
        self._extradata = film.codec_context.extradata
        self._tick = float(film.time_base or 1)
        self._form, self._display = form, display
        self._threads = min(threads, _MOST_THREADS)
        self._idle: SimpleQueue[VideoCodecContext] = SimpleQueue()

    def frames(self, packets: Iterable["av.Packet[Any]"]) -> Iterator[Batch]:
        pending: deque[Future[tuple[_Decoding, list[Batch]]]] = deque()
        unfinished = None
        pool = ThreadPoolExecutor(self._threads)
        try:
            for part in self._parts(packets):
                pending.append(pool.submit(self._decode, part, unfinished))
                unfinished = None if part.ends_stretch else pending[-1]
                if len(pending) > 3 * self._threads:
                    yield from pending.popleft().result()[1]
            while pending:
                yield from pending.popleft().result()[1]
        finally:
            pool.shutdown(cancel_futures=True)

    def _parts(self, packets: Iterable["av.Packet[Any]"]) -> Iterator[_Part]:
        part: list[av.Packet[Any]] = []
        start = size = 0.0
        for packet in packets:
            time = (packet.pts or 0) * self._tick
            fresh = time - start >= _SHORTEST_SECONDS and packet.is_keyframe
            if part and (fresh or time - start > _PART_SECONDS or size > _PART_BYTES):
                yield _Part(part, ends_stretch=fresh)
                part, start, size = [], time, 0
            part.append(packet)
            size += packet.size
        yield _Part(part, ends_stretch=True)

    def _decode(
        self, part: _Part, before: Future[tuple[_Decoding, list[Batch]]] | None
    ) -> tuple[_Decoding, list[Batch]]:
        state = (
            before.result()[0]
            if before
            else _Decoding(self._decoder(), Sampler(self._display), CombWatch())
        )
        try:
            for packet in [*part.packets, None] if part.ends_stretch else part.packets:
                for frame in state.decoder.decode(packet):
                    time = self._time_of(frame)
                    state.sampler.add(frame, time)
                    state.watch.add(frame, time)
        except av.FFmpegError as error:
            raise PictureNeedsEncoding from error
        batches = state.sampler.take()
        # A decoder may drop a picture without a word, where a browser would stop.
        undelivered = (
            state.undelivered + len(part.packets) - sum(len(batch.times) for batch in batches)
        )
        if part.ends_stretch:
            if undelivered:
                raise PictureNeedsEncoding
            state.decoder.flush_buffers()
            self._idle.put(state.decoder)
        return replace(state, undelivered=undelivered), [
            (batch, state.watch.take()) for batch in batches
        ]

    def _decoder(self) -> VideoCodecContext:
        try:
            return self._idle.get_nowait()  # A used one has its picture buffers already.
        except Empty:
            decoder = av.CodecContext.create("h264", "r")
            decoder.extradata, decoder.thread_count = self._extradata, 1
            decoder.options = DECODER_OPTIONS | _QUICK
            return decoder

    def _time_of(self, frame: VideoFrame) -> float:
        if (
            frame.pts is None
            or frame.is_corrupt
            or frame.interlaced_frame
            or (frame.width, frame.height) != self._form.stored_size
            or frame.format.name != self._form.pixel_format
        ):
            raise PictureNeedsEncoding
        return frame.pts * self._tick
