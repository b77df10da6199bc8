"""Opening a file safely, and finding the film in it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from sitegen.errors import SitegenError
from sitegen.video.formats import DEMUXERS, MAX_HOURS, MAX_SIDE_PIXELS
from sitegen.video.joining import JoinedBytes, PartList, describe_part
from sitegen.video.parts import parts_of
from sitegen.video.picture_track import film_among

DECODER_OPTIONS = {"max_pixels": str(MAX_SIDE_PIXELS**2)}
_STILLS = Disposition.attached_pic | Disposition.timed_thumbnails | Disposition.still_image
STILL_CODECS = {"mjpeg", "png", "bmp", "tiff", "webp"}
# Other containers have no stated length: FFmpeg estimates one, at times wildly.
_STATE_THEIR_LENGTH = {"asf", "avi", "flv", "matroska", "mov", "mxf", "rm"}
_LONGEST_DROPOUT_SECONDS = 10
_LONGEST_STILL_SECONDS = 3600
_BROADCAST_STREAMS = {"mpeg", "mpegts", "wtv"}
# PyAV 18, the last for Python 3.11, fails on tags that are not UTF-8 unless told otherwise.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__ < "19" else {}
_UNLISTED_STREAMS = {"dv", "flv", "mpeg", "mpegts"}
# Without "nobuffer", all that is read would be kept in memory.
_LOOK_TO_THE_END = {
    "analyzeduration": str(MAX_HOURS * 3600 * av.time_base),
    "probesize": str(1 << 60),
    "fflags": "+nobuffer",
}


@contextmanager
def open_film(path: Path, late_sound: bool = False) -> Iterator[VideoStream]:
    """Yield the file's main picture stream; the rest of the file is its `container`.

    The first part of a recording in several files gives the whole recording. With `late_sound`, a
    file that starts without sound may be read to its end in search of it.
    """
    with _open_with_streams(path, late_sound) as container:
        film = _main_picture(container, path)
        check_size(path, film.codec_context.width, film.codec_context.height)
        check_length(path, stated_length(film) or 0)
        film.codec_context.options = dict(DECODER_OPTIONS)
        yield film


def container_kind(film: VideoStream) -> str:
    """The demuxer's short name: "mov" for MP4 too, and "matroska" for WebM."""
    container = film.container
    if container.format.name == "concat":  # Cameras split into these two kinds.
        return "mxf" if container.name.lower().endswith(".mxf") else "mov"
    return container.format.name.partition(",")[0]


def stated_length(film: VideoStream) -> float | None:
    """How many seconds the file's header promises."""
    container, kind = film.container, container_kind(film)
    assert isinstance(container, InputContainer)
    if kind == "avi" and film.time_base:
        # FFmpeg shortens the duration of a truncated AVI, but leaves its frame count.
        return float(film.frames * film.time_base)
    if kind in _STATE_THEIR_LENGTH and container.duration:
        return container.duration / av.time_base
    return None


def longest_gap(film: VideoStream) -> float:
    """How long a picture may last before we take the next one's timestamp for a restart."""
    if container_kind(film) in _BROADCAST_STREAMS:
        return _LONGEST_DROPOUT_SECONDS
    return max(_LONGEST_DROPOUT_SECONDS, stated_length(film) or _LONGEST_STILL_SECONDS)


def check_size(path: Path, width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE_PIXELS:
        raise SitegenError(
            f"{path}: its picture is {width}×{height}, over the limit of {MAX_SIDE_PIXELS} pixels"
            " a side. Use a smaller copy."
        )


def check_length(path: Path, seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise SitegenError(
            f"{path}: it lasts {seconds / 3600:.1f} hours, over the limit of {MAX_HOURS}."
            " Split it into parts."
        )


def undecodable(path: Path) -> SitegenError:
    return SitegenError(
        f"{path}: none of its pictures can be decoded. Check that it plays without other files,"
        f" and is within {MAX_SIDE_PIXELS} pixels a side."
    )


def not_a_film(path: Path, holds: str) -> SitegenError:
    return SitegenError(f"{path}: it holds {holds}. Leave it out, or give the video instead.")


def _open_with_streams(path: Path, late_sound: bool) -> InputContainer:
    """Where no header lists the streams, one that starts late is found only by reading on."""
    container = _open_whole(path, {})
    pictures = [stream.codec_context for stream in container.streams.video]
    # An AVI may keep the sound of DV inside its pictures.
    is_dv = any(codec and codec.name == "dvvideo" for codec in pictures)
    kind = "dv" if is_dv and container.format.name == "avi" else container.format.name
    is_complete = any(codec and codec.width for codec in pictures) and (
        not late_sound or _has_sound(container)
    )
    if is_complete or kind not in _UNLISTED_STREAMS:
        return container
    container.close()
    container = _open_whole(path, _LOOK_TO_THE_END)
    if kind in _BROADCAST_STREAMS:  # FFmpeg rewinds these itself.
        return container
    if _has_sound(container):
        with suppress(av.FFmpegError):
            container.seek(container.start_time or 0)
            return container
    container.close()
    return _open_whole(path, {})


def _has_sound(container: InputContainer) -> bool:
    codecs = (track.codec_context for track in container.streams.audio)
    return any(codec and codec.sample_rate for codec in codecs)


def _open_whole(path: Path, options: dict[str, str]) -> InputContainer:
    parts = parts_of(path)
    if len(parts) == 1:
        return _open(path, options)
    if path.suffix.lower() == ".vob":
        return _open(path, options, JoinedBytes(parts))
    # Each part is opened by itself first, so none can be a list that names other files.
    described = []
    for part in parts:
        with _open(part, {"format_whitelist": "mov,mxf"}) as container:
            described.append(describe_part(part, _main_picture(container, part)))
    listed = PartList(described)
    return _open(path, options | listed.options, listed)


def _open(
    path: Path, options: dict[str, str], joined: JoinedBytes | PartList | None = None
) -> InputContainer:
    if not path.is_file():
        raise SitegenError(f"{path}: there is no such file. Check its name.")
    try:
        container: InputContainer = av.open(
            joined or str(path.absolute()),  # A relative "take:1.mp4" would be read as a protocol.
            "r",
            options=DECODER_OPTIONS,
            container_options={
                "protocol_whitelist": "file",
                "format_whitelist": ",".join(DEMUXERS),
                **options,
            },
            **_ANY_TAGS,
        )
    except PermissionError as error:
        raise SitegenError(f"{path}: it cannot be read. Check its permissions.") from error
    except av.FFmpegError as error:
        raise SitegenError(f"{path}: {_why_unreadable(path)}") from error
    return container


def _why_unreadable(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(12)
    if not head:
        return "the file is empty. Copy it again from its source."
    if head[4:8] in (b"ftyp", b"mdat", b"wide") and head[8:11] != b"M4A":
        return (
            "its index is missing or damaged, as when a copy or a recording is cut short."
            " Copy it again from its source."
        )
    return "it is not a video, or its start is damaged. Check that it plays."


def _main_picture(container: InputContainer, path: Path) -> VideoStream:
    moving = [stream for stream in container.streams.video if not stream.disposition & _STILLS]
    if not moving:
        holds = "sound alone, with no picture" if container.streams.audio else "no picture"
        raise not_a_film(path, holds)
    readable = [stream for stream in moving if stream.codec_context is not None]
    if not readable:
        raise SitegenError(f"{path}: its picture is in an unknown codec. Convert it first.")
    return film_among(readable, lambda: _open(path, {}))
