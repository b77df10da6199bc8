"""Finding the voice in sound, and packing it into the windows that Whisper hears.

Whisper invents words where there are none, and costs as much for silence as for speech. So it is
given only what the Silero detector takes for a voice, with the long pauses cut out.
"""

from dataclasses import dataclass

import numpy as np
from faster_whisper.vad import get_vad_model
from scipy import ndimage

RATE = 16_000
FRAME_SAMPLES = 512
FRAME_SECONDS = FRAME_SAMPLES / RATE

_SURELY_VOICE, _MAYBE_VOICE = 0.5, 0.2
_MARGIN_FRAMES = 12  # Kept on each side of a voice, since soft sounds begin and end words.
_PAUSE_FRAMES = 9  # Longer than the silence inside a word, such as before a "t".
_WINDOW_FRAMES = int(30 / FRAME_SECONDS)
_LEAST_WINDOW_FRAMES = int(24 / FRAME_SECONDS)


@dataclass(frozen=True)
class Sound:
    """Sound in frames of 32 ms. Each array has a row for each frame."""

    samples: np.ndarray
    times: np.ndarray
    """When each starts in the video. They leap where a pause was cut out."""
    voiced: np.ndarray

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, frames: slice | np.ndarray) -> "Sound":
        return Sound(self.samples[frames], self.times[frames], self.voiced[frames])


def find_voice(samples: np.ndarray, start: float) -> Sound:
    """Mark the frames that hold a voice, in samples that begin at the time `start`."""
    frames = np.pad(samples, (0, -len(samples) % FRAME_SAMPLES)).reshape(-1, FRAME_SAMPLES)
    chances = get_vad_model()(frames.flatten()).ravel()
    voiced = ndimage.binary_propagation(chances > _SURELY_VOICE, mask=chances > _MAYBE_VOICE)
    return Sound(frames, start + FRAME_SECONDS * np.arange(len(frames)), voiced)


def best_pause(sound: Sound) -> int:
    """The frame at which a cut is least likely to split a word or a sentence.

    That is the middle of the longest stretch with no voice or, failing any, the quietest moment.
    """
    from_voice = ndimage.distance_transform_cdt(np.pad(~sound.voiced, 1))[1:-1]
    power = ndimage.uniform_filter1d(sound.samples.var(axis=1), _PAUSE_FRAMES // 2)
    return int(np.lexsort((power, -from_voice))[0])


def windows(sound: Sound) -> list[Sound]:
    """The voice, in parts of at most 30 s that end at pauses."""
    rest = sound[ndimage.binary_dilation(sound.voiced, iterations=_MARGIN_FRAMES)]
    parts = []
    while len(rest) > _WINDOW_FRAMES:
        cut = _LEAST_WINDOW_FRAMES + best_pause(rest[_LEAST_WINDOW_FRAMES:_WINDOW_FRAMES])
        parts.append(rest[:cut])
        rest = rest[cut:]
    return [part for part in (*parts, rest) if part.voiced.any()]


def phrases(sound: Sound) -> np.ndarray:
    """The first frame of each run of voice between pauses, and the frame after it: (runs, 2)."""
    frames = np.flatnonzero(sound.voiced)
    runs = np.split(frames, np.flatnonzero(np.diff(frames) > _PAUSE_FRAMES) + 1)
    return np.array([(run[0], run[-1] + 1) for run in runs if len(run)])
