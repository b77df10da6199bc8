"""Which of a file's picture tracks is the film."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice

import av
from av.container import InputContainer
from av.video.stream import VideoStream

_PACKETS_COUNTED = 2000
_LEAST_SHARE = 1 / 3  # Film at 24 frames a second may lie beside a preview at 60.


def film_among(tracks: Sequence[VideoStream], reopen: Callable[[], InputContainer]) -> VideoStream:
    """The largest of those that keep moving. A cover or a track of stills may be larger still."""
    if len(tracks) == 1:
        return tracks[0]
    counts = Counter({track.index: track.frames for track in tracks})
    if not all(counts.values()):
        counts.clear()
        with reopen() as container, suppress(av.FFmpegError, IndexError):
            packets = islice(container.demux(container.streams.video), _PACKETS_COUNTED)
            counts.update(packet.stream_index for packet in packets if packet.size)
    most = max(counts[track.index] for track in tracks)

    def rank(track: VideoStream) -> tuple[bool, bool, int]:
        count, codec = counts[track.index], track.codec_context
        return count > 1, count >= _LEAST_SHARE * most, codec.width * codec.height

    return max(tracks, key=rank)
