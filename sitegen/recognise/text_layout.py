"""Putting the lines that share the screen in reading order, and telling a title card."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sitegen.recognise.text_lines import Line, bare
from sitegen.recognise.text_sightings import Box

_MOST_TITLE_WORDS, _MOST_CARD_LINES = 12, 8
_TITLE_CONFIDENCE = 0.95  # A title is shown to every visitor, so it must be surer than other text.


@dataclass(frozen=True)
class Placed:
    """A line, and where it is at a moment that it shares with others."""

    line: Line
    box: Box


Paragraph = list[Placed]


def shown_together(lines: Iterable[Line]) -> list[list[Line]]:
    """The lines in groups that come and go within a second of each other."""
    groups: list[list[Line]] = []
    recent: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: (line.first_seen, -line.last_seen)):
        recent = [group for group in recent if line.first_seen - group[0].first_seen <= 1]
        for group in recent:
            last_seen = group[0].last_seen
            if line.first_seen <= last_seen and abs(line.last_seen - last_seen) <= 1:
                group.append(line)
                break
        else:
            groups.append([line])
            recent.append(groups[-1])
    return groups


def paragraphs(lines: Sequence[Line]) -> list[Paragraph]:
    """In reading order. A line that is also read as part of a longer one is left out."""
    moment = max(line.first_seen for line in lines)
    placed: list[Placed] = []
    for line in sorted(lines, key=lambda line: -len(line.text)):
        box = line.best.box_at(moment)
        if not any(p.box.meets(box) and bare(line.text) in bare(p.line.text) for p in placed):
            placed.append(Placed(line, box))
    found: list[Paragraph] = []
    for item in _in_order(placed):
        if found and _runs_on(found[-1][-1].box, item.box):
            found[-1].append(item)
        else:
            found.append([item])
    return found


def wording(paragraph: Paragraph) -> str:
    return " ".join(item.line.text for item in paragraph)


def headline(page: Sequence[Paragraph], earlier: Sequence[Line]) -> int | None:
    """Which paragraph is the title, if this is a card. The `earlier` lines are still shown."""
    heights = [max(item.box.height for item in paragraph) for paragraph in page]
    index = next(i for i, height in enumerate(heights) if height >= 0.8 * max(heights))
    title = page[index]
    largest = max(title, key=lambda item: item.box.height)
    x, y = largest.box.middle
    is_brief = len(wording(title).split()) <= _MOST_TITLE_WORDS
    is_brief &= sum(map(len, page)) <= _MOST_CARD_LINES
    holds_still = largest.line.seconds > 1 and abs(largest.line.best.fall) < 0.02
    # Over a picture, only large and centred lettering is more than a caption or a sign.
    if largest.line.best.plain:
        stands_out = heights[index] >= 0.04 and 0.1 < y < 0.75
    else:
        stands_out = heights[index] >= 0.1 and 0.2 < y < 0.7 and abs(x - 0.5) < 0.06
    stands_out &= all(heights[index] > 1.3 * line.box.height for line in earlier)
    is_clear = all(item.line.best.confidence >= _TITLE_CONFIDENCE for item in title)
    return index if is_brief and holds_still and stands_out and is_clear else None


def _in_order(placed: list[Placed]) -> list[Placed]:
    """Cut into rows or columns, whichever are further apart, and order each in the same way."""
    ordered, waiting = [], [placed]
    while waiting:
        part = waiting.pop()
        # Boxes are loose, and those of neighbouring lines overlap.
        rows = [(p.box.top + p.box.height / 3, p.box.bottom - p.box.height / 3) for p in part]
        columns = [(p.box.left, p.box.right) for p in part]
        spans = max(rows, columns, key=lambda spans: max(_gaps(spans).values(), default=0))
        if gaps := _gaps(spans):
            # All the wide gaps are cut at once, or part of a table would be read as columns.
            least = 0.6 * max(gaps.values())
            cuts = [end for end, width in gaps.items() if width >= least]
            strips: list[list[Placed]] = [[] for _ in range(len(cuts) + 1)]
            for item, (low, _) in zip(part, spans, strict=True):
                strips[bisect(cuts, low)].append(item)
            waiting += reversed(strips)
        else:
            ordered += sorted(part, key=lambda p: p.box.left + 4 * p.box.middle[1])
    return ordered


def _gaps(spans: list[tuple[float, float]]) -> dict[float, float]:
    """The width of each gap between the spans, by where it ends, in order."""
    gaps, reached = {}, min(spans)[1]
    for low, high in sorted(spans):
        if low > reached:
            gaps[low] = low - reached
        reached = max(reached, high)
    return gaps


def _runs_on(before: Box, box: Box) -> bool:
    low, high = sorted((before.height, box.height))
    is_beside = abs(box.middle[1] - before.middle[1]) < high / 2 and box.left - before.right < low
    is_below = box.left < before.right and before.left < box.right
    return is_beside or (is_below and box.top - before.top > 0 and _is_next_line(before, box))


def _is_next_line(before: Box, box: Box) -> bool:
    low, high = sorted((before.height, box.height))
    return low > 0.6 * high and box.top - before.bottom < 0.45 * low
