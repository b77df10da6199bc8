"""From all that was read in a video to the text that is worth keeping, and the titles in it."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sitegen.recognise import text_clutter as clutter
from sitegen.recognise.text_layout import Paragraph, headline, paragraphs, shown_together, wording
from sitegen.recognise.text_lines import Line, join
from sitegen.recognise.text_sightings import Sighting
from sitegen.summary import ScreenText, Summary

__all__ = ["Sighting", "named_chapters", "sift", "title_card"]

_LEAST_CONFIDENCE = 0.7  # Below it, a reading is not even worth a vote.
_CARD_BEFORE_SECONDS, _CARD_AFTER_SECONDS = 4, 15
_OPENING_SECONDS, _HELD_SECONDS = 180, 5
_NOT_A_TITLE = re.compile(
    r"\b(presents?|présente|presenta|präsentiert|zeigt)\W*$|^\W*(the end|fine?|ei?nde)\W*$"
    r"|^(©|copyright\b)",
    re.IGNORECASE,
)


def sift(sightings: Iterable[Sighting], duration: float) -> tuple[ScreenText, ...]:
    """In order of start. A text has a line for each paragraph; a card's first is its title."""
    likely = [sighting for sighting in sightings if sighting.confidence >= _LEAST_CONFIDENCE]
    lines = join(clutter.without_counters(clutter.without_clocks(likely)))
    legible = filter(clutter.is_legible, clutter.without_watermarks(lines, duration))
    texts: list[ScreenText] = []
    earlier: list[Line] = []
    for group in shown_together(legible):
        earlier = [line for line in earlier if line.last_seen >= group[0].first_seen]
        new = [line for line in group if not clutter.is_fragment(line, earlier)]
        texts += _texts(new, earlier, duration)
        earlier += filter(clutter.says_something, new)
    return tuple(sorted(texts, key=lambda text: text.start))


def _texts(lines: Sequence[Line], earlier: Sequence[Line], duration: float) -> Iterator[ScreenText]:
    """What lines that come and go together say, while the `earlier` are still on screen."""
    if not any(map(clutter.says_something, lines)):
        return
    page = [
        paragraph
        for paragraph in paragraphs(lines)
        if any(clutter.says_something(p.line) or clutter.is_figure(p.line) for p in paragraph)
    ]
    title = headline(page, earlier) if page else None
    parts: list[tuple[list[Paragraph], bool]] = [(page, False)]
    if title is not None:
        parts = [(page[:title], False), (page[title:], True)]
    start = max(0, min(line.start for line in lines))
    end = min(duration, max(line.end for line in lines))
    for part, is_card in parts:
        if part and start < end:
            yield ScreenText(start, end, "\n".join(map(wording, part)), is_card)


def named_chapters(summary: Summary) -> Summary:
    """A chapter that has no title takes that of the first card near its start."""
    chapters = list(summary.chapters)
    starts = [chapter.start for chapter in chapters]
    for card in _title_cards(summary) if chapters else ():
        # A card that is cut from its film by a fade may end the chapter before.
        middle = (card.start + card.end) / 2
        index = max(0, bisect(starts, middle + _CARD_BEFORE_SECONDS) - 1)
        if not chapters[index].title and card.start <= starts[index] + _CARD_AFTER_SECONDS:
            chapters[index] = replace(chapters[index], title=_title(card))
    return replace(summary, chapters=tuple(chapters))


def title_card(summary: Summary) -> str:
    """The video's likely title: of its first few cards, the first that is held long. Or ""."""
    opening = [card for card in _title_cards(summary) if card.start <= _OPENING_SECONDS][:3]
    held = [min(round(card.end - card.start), _HELD_SECONDS) for card in opening]
    return _title(opening[held.index(max(held))]) if opening else ""


def _title_cards(summary: Summary) -> Iterator[ScreenText]:
    for text in summary.screen_text:
        title = _title(text)
        # What starts in lower case carries on a sentence, or has lost its first letters.
        if text.card and not title[:1].islower() and not _NOT_A_TITLE.search(title):
            yield text


def _title(card: ScreenText) -> str:
    return card.text.partition("\n")[0].strip('[]"“” ')
