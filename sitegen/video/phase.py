"""Stereo in opposite phase, which cancels itself on a single loudspeaker."""

import numpy as np

_FAINTEST_POWER = 1e-7
_MEMORY_SECONDS = 5
# Correlations between left and right, of a moment and of the last few seconds.
_SURELY_OPPOSITE, _MOSTLY_OPPOSITE, _UNRELATED, _SURELY_ALIKE = -0.95, -0.45, -0.2, 0.5
_EFFECT_SECONDS = 8  # A mix may put a passing effect in opposite phase on purpose.
_TURN_SAMPLES = 480


class Phase:
    """Follows the phase as sound goes by, since one tape may hold recordings of either kind."""

    def __init__(self) -> None:
        self._is_opposite = False
        self._correlation = 0.0
        self._heard_seconds = self._opposite_seconds = self._run_seconds = 0.0
        self.is_faulty = False
        """Whether it has been opposite for longer than an effect would last."""

    @property
    def was_faulty(self) -> bool:
        """The same, for when all has been heard: a short video may be faulty throughout."""
        return self.is_faulty or self._opposite_seconds > self._heard_seconds / 3

    def hear(self, left: np.ndarray, right: np.ndarray, seconds: float) -> None:
        """Take samples between -1 and 1, which stand for so many seconds of the sound."""
        left, right = left - left.mean(), right - right.mean()
        power = float(left @ left + right @ right)
        if not power > _FAINTEST_POWER * len(left):
            return
        now = 2 * float(left @ right) / power
        self._heard_seconds += seconds
        weight = min(1, seconds / min(self._heard_seconds, _MEMORY_SECONDS))
        self._correlation += weight * (now - self._correlation)
        if now < _SURELY_OPPOSITE or (now < 0 and self._correlation < _MOSTLY_OPPOSITE):
            self._is_opposite = True
        elif now > _SURELY_ALIKE or min(now, self._correlation) > _UNRELATED:
            self._is_opposite = False
        self._opposite_seconds += seconds * self._is_opposite
        self._run_seconds = (self._run_seconds + seconds) * self._is_opposite
        self.is_faulty |= self._run_seconds > _EFFECT_SECONDS

    def mended(self, samples: np.ndarray, rate: int) -> np.ndarray:
        """(count, 2) samples of 16 bits, with the right channel inverted while it is opposite."""
        was_opposite = self._is_opposite
        left, right = samples.T / np.float32(32768)
        self.hear(left, right, len(samples) / rate)
        if not (was_opposite or self._is_opposite):
            return samples
        signs = [-1 if is_opposite else 1 for is_opposite in (was_opposite, self._is_opposite)]
        gain = np.interp(np.arange(len(samples)), [0, _TURN_SAMPLES], signs)  # Without a click.
        inverted = (samples[:, 1] * gain).clip(-32768, 32767).astype(np.int16)
        return np.column_stack([samples[:, 0], inverted])
