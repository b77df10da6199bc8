"""The stretch of video that each keyframe stands for. Spans always tile the video."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from sitegen.summary import Shot


@dataclass(frozen=True)
class Piece:
    """A part of shot number `shot`, and the time of its keyframe (or middle, if it has none)."""

    shot: int
    time: float
    start: float
    end: float


def split_shots(times: Sequence[float], shots: Sequence[Shot]) -> list[Piece]:
    """One piece for each of the rising `times`: shots are split midway between their keyframes."""
    starts = [round(shot.start, 3) for shot in shots]
    times_by_shot: dict[int, list[float]] = {}
    for time in (round(time, 3) for time in times):
        times_by_shot.setdefault(bisect_right(starts, time, lo=1) - 1, []).append(time)
    pieces = []
    for shot, own in times_by_shot.items():
        midpoints = [round((earlier + later) / 2, 3) for earlier, later in pairwise(own)]
        edges = pairwise([starts[shot], *midpoints, round(shots[shot].end, 3)])
        pieces += [Piece(shot, time, *span) for time, span in zip(own, edges, strict=True)]
    return pieces


def widen(kept: Sequence[Piece], removed: Sequence[Piece], shots: Sequence[Shot]) -> list[Piece]:
    """The kept pieces, grown over the removed ones and over shots that have no keyframe.

    Each of those goes to the nearest kept piece: one of its own shot first, the earlier on a tie.
    """
    with_keyframes = {piece.shot for piece in (*kept, *removed)}
    without_keyframes = [
        Piece(number, (shot.start + shot.end) / 2, round(shot.start, 3), round(shot.end, 3))
        for number, shot in enumerate(shots)
        if number not in with_keyframes
    ]
    times = [piece.time for piece in kept]

    def nearest_kept(spare: Piece) -> int:
        after = bisect_right(times, spare.time)
        return min(
            (index for index in (after - 1, after) if 0 <= index < len(kept)),
            key=lambda index: (kept[index].shot != spare.shot, abs(times[index] - spare.time)),
        )

    widened = list(kept)
    for spare in (*removed, *without_keyframes):
        index = nearest_kept(spare)
        piece = widened[index]
        start, end = min(piece.start, spare.start), max(piece.end, spare.end)
        widened[index] = Piece(piece.shot, piece.time, start, end)
    return widened
