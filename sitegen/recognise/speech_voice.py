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

_SURELY_VOICE, _MAYBE_VOICE = 0.5, 0.25
_FRESH_FRAMES = 128
_MARGIN_FRAMES = 10  # Kept on each side of a voice, since soft sounds begin and end words.
_PAUSE_FRAMES = 9  # Longer than the silence inside a word, such as before a "t".
_LEAST_FILL = 0.7


@dataclass(frozen=True)
class Sound:
    """Sound in frames of 32 ms. Each array has a row for each frame."""

    samples: np.ndarray
    times: np.ndarray
    """When each starts in the video. They leap where a pause was cut out."""
    voiced: np.ndarray
    faint: np.ndarray
    """Where else there may be a voice, as under music."""

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, frames: slice | np.ndarray) -> "Sound":
        arrays = self.samples, self.times, self.voiced, self.faint
        return Sound(*(array[frames] for array in arrays))


def find_voice(samples: np.ndarray, start: float) -> Sound:
    """Mark the frames that hold a voice, in samples that begin at the time `start`.

    After some seconds of music the detector grows deaf. Started afresh every few seconds it hears
    more voices, but also takes some music for one.
    """
    frames = np.pad(samples, (0, -len(samples) % FRAME_SAMPLES)).reshape(-1, FRAME_SAMPLES)
    steady = _chances(frames)
    cuts = np.arange(_FRESH_FRAMES // 2, len(frames), _FRESH_FRAMES // 2)
    fresh = [np.concatenate([*map(_chances, np.split(frames, cuts[turn::2]))]) for turn in (0, 1)]
    best = np.max([steady, *fresh], axis=0)
    voiced = ndimage.binary_propagation(steady > _SURELY_VOICE, mask=best > _MAYBE_VOICE)
    faint = ndimage.binary_propagation(best > _SURELY_VOICE, mask=best > _MAYBE_VOICE)
    times = start + FRAME_SECONDS * np.arange(len(frames))
    return Sound(frames, times, voiced, faint & ~_with_margins(voiced))


def best_pause(sound: Sound) -> int:
    """The frame at which a cut is least likely to split a word or a sentence.

    That is the middle of the longest stretch with no voice or, failing any, the quietest moment.
    """
    from_voice = ndimage.distance_transform_cdt(np.pad(~sound.voiced, 1))[1:-1]
    power = ndimage.uniform_filter1d(sound.samples.var(axis=1), _PAUSE_FRAMES // 2)
    return int(np.lexsort((power, -from_voice))[0])


def windows(sound: Sound, seconds: float) -> list[Sound]:
    """The voice, in parts of at most so many seconds that end at pauses."""
    most = int(seconds / FRAME_SECONDS)
    least, rest, parts = int(_LEAST_FILL * most), sound[_with_margins(sound.voiced)], []
    while len(rest) > most:
        cut = least + best_pause(rest[least:most])
        parts.append(rest[:cut])
        rest = rest[cut:]
    return [part for part in (*parts, rest) if part.voiced.any()]


def phrases(sound: Sound) -> np.ndarray:
    """The first frame of each run of voice between pauses, and the frame after it: (runs, 2)."""
    frames = np.flatnonzero(sound.voiced)
    runs = np.split(frames, np.flatnonzero(np.diff(frames) > _PAUSE_FRAMES) + 1)
    return np.array([(run[0], run[-1] + 1) for run in runs if len(run)])


def _chances(frames: np.ndarray) -> np.ndarray:
    return np.ravel(get_vad_model()(frames.flatten()))  # A copy, since the detector writes to it.


def _with_margins(voiced: np.ndarray) -> np.ndarray:
    return np.asarray(ndimage.binary_dilation(voiced, iterations=_MARGIN_FRAMES))
