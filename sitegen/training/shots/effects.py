"""An editor's ways of passing gradually from one shot to the next."""

import numpy as np
from numpy.random import Generator

from sitegen.training.shots.clips import ACROSS, DOWN, Clip, eased, log_uniform, mix, per_frame


def blend(rng: Generator, old: Clip, new: Clip) -> Clip:
    """Dissolve or wipe, at a steady pace or an eased one."""
    share = per_frame(np.arange(1, len(old) + 1) / (len(old) + 1))
    if len(old) == 1:
        return mix(old, new, rng.uniform(0.25, 0.75))
    share = mix(share, eased(share), rng.random()) ** log_uniform(rng, 0.75, 1.3)
    if rng.random() < 0.8:
        return mix(old, new, share)
    angle = rng.choice([0, np.pi / 2, rng.uniform(0, np.pi)])
    line = ACROSS * np.cos(angle) + DOWN * np.sin(angle)
    shapes = [line, line, line, np.abs(line), np.hypot(ACROSS, DOWN), np.arctan2(ACROSS, DOWN)]
    order = shapes[rng.integers(len(shapes))] * rng.choice([-1, 1])
    order = ((order - order.min()) / np.ptp(order)).astype(np.float32)[..., None]
    softness = log_uniform(rng, 0.02, 0.4)
    return mix(old, new, np.clip((share * (1 + softness) - order) / softness, 0, 1))
