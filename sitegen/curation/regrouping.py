"""A summary's levels, made again after pictures are added, hidden or brought forward.

The hierarchy is recast as a row of pictures with a wall between each two. Walls fall from the
lowest to the highest; each fall joins two groups, and the picture of greater rank stands for
both. Any row gives valid levels, and an unchanged row gives back the ones that it came from.
"""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence, Set
from dataclasses import dataclass, replace

from sitegen.summary import Keyframe, Summary, thumbnail_path

# An added picture is the first to merge, into the keyframe whose span it divides.
ADDED = -1


@dataclass(frozen=True)
class Wall:
    """A boundary between spans. Its height is the last level of the analysis that has it."""

    time: float
    height: int


@dataclass(frozen=True)
class Place:
    """A picture in the row, and the wall at which its span starts."""

    time: float
    image: str
    caption: str
    rank: int
    wall: Wall


@dataclass(frozen=True)
class Merge:
    """At the fall of a wall, the picture at index `child` gives way to that at `parent`."""

    child: int
    parent: int


def regroup(
    summary: Summary, added: Set[float], hidden: Set[float], kept: Set[float], size: int | None
) -> Summary:
    """The summary with pictures at the `added` times and none at the `hidden` ones.

    The default level shows the `kept` pictures beside its own, or among `size` in all. At least
    one picture must remain. Takes O(N log N) for N pictures.
    """
    row = _without(hidden, _with(added, summary))
    shown = {index for index, place in enumerate(row) if place.time in kept}
    leaving = [merge.child for merge in _merges(row, shown=set())]
    longest_lived = [*set(range(len(row))).difference(leaving), *reversed(leaving)]
    heights = sorted(place.wall.height for place in row[1:])
    if size is None:
        standing = sum(height >= summary.default_level for height in heights)
        shown.update(longest_lived[: standing + 1])
        shown.update(_for_bare_chapters(summary, row, shown))
    else:
        others = [index for index in longest_lived if index not in shown]
        shown.update(others[: max(size - len(shown), 0)])

    # The curves cannot be worked out again without the pictures, so each level takes the
    # figures of the one that it descends from.
    levels = [0, *(height + 1 for height in heights)]
    return replace(
        summary,
        keyframes=_keyframes(row, _merges(row, shown), summary.source.duration),
        default_level=len(row) - len(shown),
        highlights=tuple(time for time in summary.highlights if time not in hidden),
        merge_costs=_resampled(summary.merge_costs, levels),
        fisher_index=_resampled(summary.fisher_index, levels[:-2]),
    )


def _for_bare_chapters(summary: Summary, row: Sequence[Place], shown: Set[int]) -> list[int]:
    """The foremost picture of each chapter that has none among those `shown`."""
    starts = [chapter.start for chapter in summary.chapters]
    chapter_of = [bisect_right(starts, place.time) for place in row]
    by_rank = sorted(range(len(row)), key=lambda index: (index in shown, row[index].rank))
    return list({chapter_of[index]: index for index in by_rank}.values())


def _with(added: Collection[float], summary: Summary) -> list[Place]:
    """The summary's row, with a place for each added time."""
    keyframes = summary.keyframes
    walls = _walls(keyframes)
    starts = [keyframe.start for keyframe in keyframes]
    edges = sorted(
        {shot.start for shot in summary.shots}
        | {edge for frame in summary.removed for edge in (frame.start, frame.end)}
    )
    spans = [[(each.time, each.image, each.caption, each.last_level)] for each in keyframes]
    for time in added:
        spans[max(bisect_right(starts, time) - 1, 0)].append(
            (time, thumbnail_path(time), "", ADDED)
        )
    row: list[Place] = []
    for keyframe, wall, pictures in zip(keyframes, walls, spans, strict=True):
        first, *rest = sorted(pictures)
        row.append(Place(*first, wall))
        for picture in rest:
            before, after = row[-1].time, picture[0]
            between = edges[bisect_right(edges, before) : bisect_right(edges, after)]
            # The added picture takes no more than its own shot.
            nearest = between[-1:] if after > keyframe.time else between[:1]
            row.append(
                Place(*picture, Wall(nearest[0] if nearest else (before + after) / 2, ADDED))
            )
    return row


def _walls(keyframes: Sequence[Keyframe]) -> list[Wall]:
    """The wall before each keyframe, found by replaying the merges. The first never falls."""
    heights = [len(keyframes)] * len(keyframes)
    group_start = list(range(len(keyframes)))
    for child in sorted(group_start, key=lambda index: keyframes[index].last_level):
        parent = keyframes[child].parent
        if parent is not None:
            left, right = sorted((group_start[child], group_start[parent]))
            heights[right] = keyframes[child].last_level
            group_start[parent] = left
    return [Wall(each.start, height) for each, height in zip(keyframes, heights, strict=True)]


def _without(hidden: Set[float], row: Iterable[Place]) -> list[Place]:
    """Only the highest wall between two survivors stays, so a span passes to the likelier side."""
    survivors, walls = [], []
    for place in row:
        walls.append(place.wall)
        if place.time not in hidden:
            survivors.append(replace(place, wall=max(walls, key=lambda wall: wall.height)))
            walls = []
    return survivors


def _merges(row: Sequence[Place], shown: Set[int]) -> list[Merge]:
    """Let the walls fall, but part the `shown` pictures until no others are left."""
    # Both lists are right only at the two ends of a group, which is all that a wall touches.
    other_end, leader = list(range(len(row))), list(range(len(row)))
    merges = []
    walls = sorted(range(1, len(row)), key=lambda index: row[index].wall.height)
    for protected in (shown, set()):
        spared = []
        for wall in walls:
            pair = (leader[wall - 1], leader[wall])
            if all(index in protected for index in pair):
                spared.append(wall)
                continue
            child, parent = sorted(pair, key=lambda index: (index in protected, row[index].rank))
            first, last = other_end[wall - 1], other_end[wall]
            other_end[first], other_end[last] = last, first
            leader[first] = leader[last] = parent
            merges.append(Merge(child, parent))
        walls = spared
    return merges


def _keyframes(
    row: Sequence[Place], merges: Sequence[Merge], duration: float
) -> tuple[Keyframe, ...]:
    last_levels = {merge.child: level for level, merge in enumerate(merges)}
    parents = {merge.child: merge.parent for merge in merges}
    ends = [*(place.wall.time for place in row[1:]), duration]
    return tuple(
        Keyframe(
            time=place.time,
            start=place.wall.time,
            end=ends[index],
            image=place.image,
            last_level=last_levels.get(index, len(merges)),
            parent=parents.get(index),
            caption=place.caption,
        )
        for index, place in enumerate(row)
    )


def _resampled(curve: Sequence[float], levels: Iterable[int]) -> tuple[float, ...]:
    values = curve or (0.0,)
    return tuple(values[min(level, len(values) - 1)] for level in levels)
