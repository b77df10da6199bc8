"""Putting what was recognised into a summary, and keeping out what the curator hid."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from sitegen.curation.applying import Corrected
from sitegen.curation.corrections import Action, Correction
from sitegen.curation.passages import joined, touches
from sitegen.curation.times import read_passage
from sitegen.store.findings import Recognised
from sitegen.summary import Passage, ScreenText, Subtitles, Summary


def with_words(summary: Summary, found: Collection[Recognised]) -> Summary:
    """The speech is one track, in the language of most of it."""
    heard = [each.speech for each in found if each.speech and each.speech.cues]
    if heard:
        letters: Counter[str] = Counter()
        for piece in heard:
            letters[piece.language] += sum(len(cue.text) for cue in piece.cues)
        cues = tuple(cue for piece in heard for cue in piece.cues)
        track = Subtitles(letters.most_common(1)[0][0], cues, automatic=True)
        summary = replace(summary, subtitles=(*summary.subtitles, track))
    if sightings := [sighting for each in found for sighting in each.text]:
        from sitegen.recognise.text_sifting import sift  # A plain build has no use for it.

        summary = replace(summary, screen_text=sift(sightings, summary.source.duration))
    return summary


def looks_of(summary: Summary) -> dict[str, bytes]:
    """By image. An adopted page keeps these until its pictures are recognised again."""
    return dict(zip((frame.image for frame in summary.keyframes), summary.looks, strict=False))


def with_looks(summary: Summary, looks: Mapping[str, bytes]) -> Summary:
    found = tuple(looks.get(frame.image, b"") for frame in summary.keyframes)
    return replace(summary, looks=found if any(found) else ())


def without_card_titles(page: Summary) -> Summary:
    """A published summary, less the chapter titles taken from cards, which may yet be hidden."""
    if not page.screen_text:
        return page
    from sitegen.recognise.text_sifting import named_chapters

    untitled = tuple(replace(chapter, title="") for chapter in page.chapters)
    from_cards = named_chapters(replace(page, chapters=untitled)).chapters
    chapters = (replace(each, title="") if each in from_cards else each for each in page.chapters)
    return replace(page, chapters=tuple(chapters))


def without_hidden_text(
    corrected: Corrected, rows: Iterable[Correction], adopted: Summary | None
) -> Summary:
    """Drop all text that is on screen during a hidden picture. What is left may name chapters.

    What an `adopted` page hid is unknown, so it may gain only the text on its own pictures.
    """
    summary = corrected.summary
    if not summary.screen_text:
        return summary
    from sitegen.recognise.text_sifting import named_chapters

    stretches = [
        *summary.withheld,
        *(Passage(each.start, each.end) for each in corrected.hidden),
        *(
            Passage(*read_passage(row.time, row.end, summary.source.duration, row.where))
            for row in rows
            if row.action is Action.HIDE and row.time and row.end
        ),
    ]
    hidden, published = joined(stretches), set(adopted.screen_text if adopted else ())
    times = [frame.time for frame in summary.keyframes]

    def is_safe(text: ScreenText) -> bool:
        on_a_picture = bisect_left(times, text.start) < bisect_left(times, text.end)
        may_be_hidden = adopted is not None and not (on_a_picture or text in published)
        return not (may_be_hidden or touches(hidden, text.start, text.end))

    return named_chapters(replace(summary, screen_text=tuple(filter(is_safe, summary.screen_text))))
