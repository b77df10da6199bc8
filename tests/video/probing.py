"""Reading a generated file as the product does, and reading its copy as a player would."""

import io
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from PIL import Image

from sitegen.settings import CopySettings
from sitegen.summary import Source
from sitegen.video.cuts import Cut
from sitegen.video.reading import read_video

WHOLE = Cut()


@dataclass(frozen=True)
class Outcome:
    source: Source
    warnings: tuple
    times: np.ndarray
    luma: np.ndarray
    samples: list
    copy: Path

    @property
    def jumps(self):
        """The times at which the picture changes abruptly."""
        change = np.abs(np.diff(self.luma.astype(float), axis=0)).mean(axis=(1, 2))
        return list(self.times[1:][change > 12])

    def thumbnail(self, index=0):
        return np.asarray(Image.open(io.BytesIO(self.samples[index].thumbnail())))


def read(path, threads=2, cut=WHOLE, progress=lambda share: None, **settings):
    copy = path.with_name("the copy.mp4")
    copies = {copy: cut} if cut else {}
    reading = read_video(path, list, copies, CopySettings(**settings), progress, threads)
    batches = reading.result
    return Outcome(
        reading.source,
        reading.warnings,
        np.concatenate([batch.times for batch in batches]),
        np.concatenate([batch.luma for batch in batches]),
        [sample for batch in batches for sample in batch.samples],
        copy,
    )


def played(path):
    """Every frame of a file. Unlike the product, this raises at the first bad packet."""
    with av.open(str(path)) as container:
        return list(container.decode(video=0))


def shown(path, index=0):
    """One frame as RGB, stretched and turned as a player does it."""
    frame = played(path)[index]
    with av.open(str(path)) as container:
        width = round(frame.width * (container.streams.video[0].sample_aspect_ratio or 1))
    picture = frame.to_ndarray(format="rgb24", width=width, interpolation="BICUBIC")
    return np.rot90(picture, round(frame.rotation / 90))


def heard(path):
    """The sound as (channels, samples), its rate and the time of its first sample.

    Like a browser, this plays the packets end to end, whatever their timestamps.
    """
    with av.open(str(path)) as container:
        frames = list(container.decode(audio=0))
    return np.hstack([f.to_ndarray() for f in frames]), frames[0].sample_rate, frames[0].time


def payloads(path, kind):
    with av.open(str(path)) as container:
        return [bytes(packet) for packet in container.demux(**{kind: 0}) if packet.size]


def content(path, kind):
    """A stream as it is decoded, which only an untouched copy shares with its master."""
    with av.open(str(path)) as container:
        frames = [frame.to_ndarray().tobytes() for frame in container.decode(**{kind: 0})]
    return frames[:-1] if kind == "audio" else frames  # Only some versions trim the last one.


def difference(a, b):
    assert a.shape == b.shape
    return np.abs(a.astype(float) - b).mean()
