"""Reading a stretch of a copy's sound, for speech recognition."""

from pathlib import Path

import av
import numpy as np
from av.audio.resampler import AudioResampler
from av.container import InputContainer

from sitegen.video.opening import open_film

_RUN_UP_SECONDS = 0.5  # After a seek, a decoder fades in.


def read_sound(copy: Path, start: float, end: float, rate: int) -> np.ndarray:
    """Mono samples from `start` to `end`, between -1 and 1, and 0 where there is no sound.

    A copy has at most one track, and its timestamps count from the first picture.
    """
    sound = np.zeros(round((end - start) * rate), np.float32)
    with open_film(copy) as film:
        container = film.container
        assert isinstance(container, InputContainer)
        if not container.streams.audio:
            return sound
        if start > _RUN_UP_SECONDS:
            container.seek(round((start - _RUN_UP_SECONDS) * av.time_base))
        # Only a mix to integers is scaled so that its channels cannot add up to more than 1.
        resampler = AudioResampler("s16", "mono", rate)
        for frame in container.decode(audio=0):
            for mono in resampler.resample(frame):
                first = round(((mono.time or 0) - start) * rate)
                if first >= len(sound):
                    return sound
                samples = mono.to_ndarray()[0, max(0, -first) : len(sound) - first]
                sound[max(0, first) :][: len(samples)] = samples / 32768
    return sound
