"""What a master carries besides picture and sound: text subtitles and named chapters."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition, Stream
from av.subtitles.codeccontext import SubtitleCodecContext
from av.subtitles.subtitle import AssSubtitle
from av.video.stream import VideoStream

from sitegen.subtitles.cues import in_order, plain_text
from sitegen.subtitles.languages import language_of_tag
from sitegen.subtitles.logs import is_camera_log
from sitegen.summary import Chapter, Cue, SubtitleKind, Subtitles
from sitegen.video.clock import Clock

# The text codecs, and the markup of each.
_MARKUP = {"subrip": "srt", "srt": "srt", "text": "srt", "mov_text": "srt", "webvtt": "vtt"}
_MARKUP |= {"ass": "ass", "ssa": "ass"}
_CLOSED_CAPTIONS = "cc_dec"  # A broadcast's line 21, which only a decoder can make into text.
_ASS_FIELDS_BEFORE_TEXT = 8
# What a program or a camera calls a chapter, around its number or time.
_DEFAULT_TITLE = re.compile(
    r"""
    (?: [\W_] | \d{1,3}(?!\d) | 0\d+ | 第|章|チャプター|챕터|глава|rozdział|hoofdstuk|luku
      | chap(?:ter|itre)? | ch | cap[ií]t[ou]lo | kapit(?:el|tel|ola) | s[cz][eè]n[ea] | escena
      | (?:book)?mark(?:er)? | hi(?:gh)?light | shot | cue | index | segment | clip | track
      | title | untitled | unnamed | new | essence | rec | start | ok | ng
    )*+
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SHORTEST_OPENING_SECONDS = 1.0


@dataclass(frozen=True)
class Carried:
    """Times are seconds from the first picture. Chapters tile the video, if there are any."""

    subtitles: tuple[Subtitles, ...] = ()
    chapters: tuple[Chapter, ...] = ()
    unused: tuple[str, ...] = ()
    """A line for the curator about each subtitle track that is passed over."""


class CarriedCollector:
    """Keeps the subtitles among the packets that a pass reads anyway."""

    def __init__(self, film: VideoStream) -> None:
        self._film = film
        self._tracks = list(film.container.streams.subtitles)
        self._cues: dict[int, list[Cue]] = {
            track.index: []
            for track in self._tracks
            if _codec_name(track) in (*_MARKUP, _CLOSED_CAPTIONS)
        }

    def offer(self, packet: "av.Packet[Any]") -> None:
        cues = self._cues.get(packet.stream_index)
        if cues is None or packet.pts is None:
            return
        if _codec_name(packet.stream) == _CLOSED_CAPTIONS:
            cues += _closed_captions(packet)
        else:
            start = float(packet.pts * packet.time_base)
            end = start + float((packet.duration or 0) * packet.time_base)
            cues.append(Cue(start, end, _words(bytes(packet), _codec_name(packet.stream))))

    def finish(self, clock: Clock) -> Carried:
        """Call this after the last picture, when the clock knows the video's start and length."""
        origin, duration = clock.origin or 0.0, round(clock.duration, 3)
        subtitles, unused = [], []
        for number, track in enumerate(self._tracks, 1):
            cues = in_order(
                Cue(cue.start - origin, min(cue.end - origin, duration), cue.text)
                for cue in self._cues.get(track.index, ())
                if cue.start - origin < duration
            )
            if track.index not in self._cues:
                unused.append(f"Its subtitle track {number} is not used: it is not stored as text.")
            elif is_camera_log([cue.text for cue in cues]):
                unused.append(f"Its subtitle track {number} is not used: it is a camera's log.")
            elif cues:
                subtitles.append(
                    Subtitles(language_of_tag(track.language or ""), cues, _kind(track))
                )
        chapters = _named_chapters(self._film, origin, duration)
        subtitles.sort(key=lambda each: each.kind == "forced")
        return Carried(tuple(dict.fromkeys(subtitles)), chapters, tuple(unused))


def _codec_name(track: Stream) -> str:
    return track.codec_context.name if track.codec_context else ""


def _kind(track: Stream) -> SubtitleKind:
    if track.disposition & Disposition.forced:
        return "forced"
    return "sdh" if track.disposition & Disposition.hearing_impaired else ""


def _closed_captions(packet: "av.Packet[Any]") -> list[Cue]:
    """The caption that this packet takes off the screen, if any."""
    codec = packet.stream.codec_context
    assert isinstance(codec, SubtitleCodecContext)
    with suppress(av.FFmpegError):
        if shown := codec.decode2(packet):
            start = shown.pts / av.time_base
            end = start + shown.end_display_time / 1000
            lines = (each.ass for each in shown if isinstance(each, AssSubtitle))
            return [Cue(start, end, _words(line, "ass")) for line in lines]
    return []


def _words(data: bytes, codec: str) -> str:
    """FFmpeg's decoders would drop "<inaudible>" as a tag, so the packet is read as it is."""
    if codec == "mov_text":  # Its length comes first, and its styles after.
        data = data[2 : 2 + int.from_bytes(data[:2])]
    text = data.decode("utf-16" if data[:2] in (b"\xfe\xff", b"\xff\xfe") else "utf-8", "replace")
    if _MARKUP[codec] == "ass":
        text = text.split(",", _ASS_FIELDS_BEFORE_TEXT)[-1]
    return plain_text(re.sub(r"\r\n?", "\n", text), _MARKUP[codec])


def _named_chapters(film: VideoStream, origin: float, duration: float) -> tuple[Chapter, ...]:
    """All the chapters if any has a name, with the default names made empty."""
    assert isinstance(film.container, InputContainer)
    marks = [
        (float(each["start"] * (each["time_base"] or 0)) - origin, each["metadata"])
        for each in film.container.chapters()
    ]
    titles = {0.0: ""}
    for time, tags in sorted(marks, key=lambda mark: mark[0]):
        start = round(time, 3) if time >= _SHORTEST_OPENING_SECONDS else 0.0
        if start < duration:
            title = " ".join(plain_text(tags.get("title") or tags.get("TITLE", ""), "").split())
            titles[start] = "" if _DEFAULT_TITLE.fullmatch(title) else title
    if not any(titles.values()) or is_camera_log([title for title in titles.values() if title]):
        return ()
    ends = [*list(titles)[1:], duration]
    return tuple(map(Chapter, titles, ends, titles.values()))
