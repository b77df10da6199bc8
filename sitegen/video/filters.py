"""Running frames through a chain of FFmpeg's filters."""

from collections.abc import Sequence

import av
from av.filter import Graph
from av.video.frame import VideoFrame

from sitegen.video.clock import TIME_BASE

LEAST_SHARED_PIXELS = 1280 * 720  # Sharing a smaller frame among threads costs more than it saves.

Filter = tuple[str, str]
"""A name, and its arguments."""


class FilterChain:
    """Takes frames that are stored as `like` is, and stamped in TIME_BASE."""

    def __init__(self, like: VideoFrame, filters: Sequence[Filter]) -> None:
        self._graph = graph = Graph()
        if like.width * like.height < LEAST_SHARED_PIXELS:
            graph.threads = 1
        source = graph.add(
            "buffer",
            f"video_size={like.width}x{like.height}:pix_fmt={like.format.name}:pixel_aspect=1"
            f":time_base={TIME_BASE}:colorspace={like.colorspace}:range={like.color_range}",
        )
        nodes = [graph.add(name, arguments or None) for name, arguments in filters]
        graph.link_nodes(source, *nodes, graph.add("buffersink")).configure()

    def convert(self, frame: VideoFrame) -> VideoFrame:
        """For a chain that holds nothing back."""
        self._graph.vpush(frame)
        return self._graph.vpull()

    def push(self, frame: VideoFrame | None) -> list[VideoFrame]:
        """The frames that are ready after this one. `None` drains the chain."""
        self._graph.vpush(frame)
        frames = []
        while True:
            try:
                frames.append(self._graph.vpull())
            except (av.BlockingIOError, av.EOFError):
                return frames
