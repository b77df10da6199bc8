"""Made-up described keyframes."""

import numpy as np

from sitegen.records import Described, Verdict
from sitegen.summary import Shot


def frame(time, view=0, *, seconds=1.0, reason=None, junk=0.0, informativeness=0.5, noise=0.0):
    """Frames of one `view` look alike, but for `noise`; those of different views do not."""
    look, grain = np.random.default_rng(view), np.random.default_rng(round(time * 1000))
    colours, wavelets, edges, layout = (
        look.dirichlet(np.full(size, evenness)) * np.exp(noise * grain.normal(size=size))
        for size, evenness in ((64, 0.1), (20, 0.5), (72, 0.5), (96, 0.5))
    )
    pictorial = np.concatenate([colours / colours.sum(), wavelets, edges / edges.sum()])
    embedding = look.normal(size=384) + noise * grain.normal(size=384)
    return Described(
        time=time,
        seconds=seconds,
        variation=0.0,
        verdict=Verdict(reason, junk, informativeness),
        pictorial=pictorial.astype(np.float32),
        semantic=look.dirichlet(np.ones(3)).astype(np.float32),
        layout=(layout / layout.sum()).astype(np.float32),
        embedding=(embedding / np.linalg.norm(embedding)).astype(np.float32),
        appeal=1.0,
        aspect=4 / 3,
        card=None,
    )


def film(views, seconds=None, noise=0.05):
    """The frames and shots of a film with one keyframe in the middle of each shot."""
    edges = np.cumsum([0, *(seconds or [2.0] * len(views))]).tolist()
    shots = [Shot(edges[i], edges[i + 1]) for i in range(len(views))]
    frames = [
        frame((shot.start + shot.end) / 2, view, seconds=shot.end - shot.start, noise=noise)
        for shot, view in zip(shots, views, strict=True)
    ]
    return frames, shots
