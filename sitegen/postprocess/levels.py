"""From judged keyframes to a summary's levels: spans, chapters, hierarchy and default level."""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from itertools import pairwise

from sitegen.postprocess.cards import group_cards
from sitegen.postprocess.chapters import find_chapters
from sitegen.postprocess.default_level import fisher_index, fisher_level, shown_first
from sitegen.postprocess.hierarchy import Merge, merge_by_complete_link
from sitegen.postprocess.highlights import choose_highlights
from sitegen.postprocess.likeness import points_of
from sitegen.postprocess.ranking import merge_by_rank, rank
from sitegen.postprocess.spans import Piece, split_shots, widen
from sitegen.records import Described, Levels, Transition
from sitegen.summary import Chapter, Keyframe, RemovedFrame, Shot, thumbnail_path

DOUBTFUL = 0.35  # A keyframe more likely than this to be junk is kept, but for the finest levels.


def arrange(
    described: Sequence[Described],
    shots: Sequence[Shot],
    as_published: bool,
    transitions: Collection[Transition] = (),
) -> Levels:
    """Set junk aside and group the rest. `described` is in time order and is not empty."""
    reasons = [frame.verdict.reason for frame in described]
    warnings = []
    if all(reasons):
        found = ", ".join(dict.fromkeys(map(str, reasons)))
        warnings.append(f"The video seems to hold nothing but junk ({found}); one frame is kept.")
        probabilities = [frame.verdict.junk_probability for frame in described]
        reasons[probabilities.index(min(probabilities))] = None

    pieces = split_shots([frame.time for frame in described], shots)
    kept = [index for index, reason in enumerate(reasons) if not reason]
    junk = [(piece, reason) for piece, reason in zip(pieces, reasons, strict=True) if reason]
    frames = [described[index] for index in kept]
    own = [pieces[index] for index in kept]
    spans = widen(own, [piece for piece, _ in junk], shots)

    shot_numbers = [span.shot for span in spans]
    points, cards = points_of(frames, shot_numbers), group_cards(frames, shot_numbers)
    doubtful = [i for i, frame in enumerate(frames) if frame.verdict.junk_probability > DOUBTFUL]
    picks = rank(points, [frame.seconds for frame in frames], cards, doubtful)
    highlights = choose_highlights(frames, points, picks, cards)
    chapter_firsts = find_chapters(frames, own, points, transitions, shots[-1].end)
    chapter_of = [bisect_right(chapter_firsts, index) for index in range(len(frames))]

    if as_published:
        merges = merge_by_complete_link(frames)
        default_level = fisher_level(_costs(merges))
        # The paper's level stands, so a chapter that it leaves without a picture is given up.
        hidden = {merge.child for merge in merges[:default_level]}
        pictured = {number for index, number in enumerate(chapter_of) if index not in hidden}
        chapter_firsts = [index for index in chapter_firsts if chapter_of[index] in pictured]
    else:
        title = {index for index, first in cards.items() if first == next(iter(cards))}
        chapters = (set(range(*ends)) for ends in pairwise([*chapter_firsts, len(frames)]))
        picks, default_level = shown_first(picks, [title, *chapters])
        merges = merge_by_rank(points, picks, chapter_of)
    divisions = [own[index].start for index in chapter_firsts[1:]]
    edges = [0.0, *divisions, shots[-1].end] if divisions else []
    return Levels(
        keyframes=_keyframes(spans, merges),
        removed=tuple(
            RemovedFrame(piece.time, piece.start, piece.end, reason, thumbnail_path(piece.time))
            for piece, reason in junk
        ),
        default_level=default_level,
        merge_costs=_shortened(_costs(merges)),
        fisher_index=_shortened(fisher_index(_costs(merges))),
        chapters=tuple(Chapter(*ends) for ends in pairwise(edges)),
        highlights=tuple(highlights),
        warnings=tuple(warnings),
    )


def _keyframes(spans: Sequence[Piece], merges: Sequence[Merge]) -> tuple[Keyframe, ...]:
    hidden_at = {merge.child: (level, merge.parent) for level, merge in enumerate(merges)}
    never_hidden = (len(merges), None)
    return tuple(
        Keyframe(
            span.time,
            span.start,
            span.end,
            thumbnail_path(span.time),
            *hidden_at.get(i, never_hidden),
        )
        for i, span in enumerate(spans)
    )


def _costs(merges: Sequence[Merge]) -> list[float]:
    return [0.0, *(merge.cost for merge in merges)]


def _shortened(values: Sequence[float]) -> tuple[float, ...]:
    """To five figures, which is enough to plot and keeps `summary.json` small."""
    return tuple(float(f"{value:.5g}") for value in values)
