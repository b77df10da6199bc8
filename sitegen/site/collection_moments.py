"""The moments of a video that a search can find, kind by kind."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable

import msgspec

from sitegen.exports.chapters import chapters
from sitegen.site.collection_words import words_of
from sitegen.site.gaps import find_gaps, trimmed_spans
from sitegen.summary import Summary


class Moment(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """It travels as an array, which static/search/moments.js reads in this order."""

    text: str
    start: float
    end: float
    image: str
    track: str = ""
    """The subtitles that it is from, as the video's address names them, if there is a choice."""


class AutomaticMoment(Moment, frozen=True):
    """One whose words a model heard or read."""

    automatic: bool = True


def read_moments(summary: Summary) -> list[Moment]:
    """The text in the pictures, each with a picture taken while it is there, if there is one."""
    keyframes = summary.keyframes
    times, starts = [each.time for each in keyframes], [each.start for each in keyframes]
    moments: list[Moment] = []
    for each in summary.screen_text:
        middle = (each.start + each.end) / 2
        showing = keyframes[bisect_left(times, each.start) : bisect_left(times, each.end)]
        standing = keyframes[bisect_right(starts, middle, lo=1) - 1]
        frame = min(showing, key=lambda frame: abs(frame.time - middle), default=standing)
        start, end = round(each.start, 3), round(each.end, 3)
        moments.append(AutomaticMoment(each.text, start, end, frame.image))
    return moments


def written_moments(summary: Summary) -> list[Moment]:
    """The text in the pictures, the titles of chapters and the captions of pictures."""
    moments = read_moments(summary)
    cards = [(each.end, words_of(each.text)) for each in summary.screen_text if each.card]
    moments += (
        Moment(each.title, each.start, each.end, each.image or summary.poster_frame.image)
        for each in (chapters(summary) if summary.chapters else ())
        # A chapter that is named by its title card would only repeat it.
        if each.title
        and not any(
            each.start < end <= each.end and set(words_of(each.title)) <= set(words)
            for end, words in cards
        )
    )
    if any(frame.caption for frame in summary.keyframes):
        spans = trimmed_spans(summary, find_gaps(summary))
        moments += (
            Moment(frame.caption, start, end, frame.image)
            for frame, (start, end) in zip(summary.keyframes, spans, strict=True)
            if frame.caption
        )
    return sorted(moments, key=lambda moment: moment.start)


def said_moments(summary: Summary) -> list[Moment]:
    """Each subtitle, with the picture that stands for its middle. Tracks may repeat a line."""
    starts = [frame.start for frame in summary.keyframes]
    moments: dict[tuple[float, str], Moment] = {}
    for subtitles, track in zip(summary.subtitles, _track_names(summary), strict=True):
        make = AutomaticMoment if subtitles.automatic else Moment
        for cue in subtitles.cues:
            frame = summary.keyframes[bisect_right(starts, (cue.start + cue.end) / 2, lo=1) - 1]
            moment = make(cue.text, round(cue.start, 3), round(cue.end, 3), frame.image, track)
            moments.setdefault((cue.start, cue.text), moment)
    return [moments[key] for key in sorted(moments)]


# Where matches are otherwise equal, the earlier kind comes first. Each name is also the key of
# its label among the collection's words.
MOMENT_KINDS: dict[str, Callable[[Summary], list[Moment]]] = {
    "written": written_moments,
    "said": said_moments,
}


def _track_names(summary: Summary) -> list[str]:
    """As static/video/captions.js names them: "it", "it.2"."""
    if len(summary.subtitles) == 1:
        return [""]
    names = []
    seen: Counter[str] = Counter()
    for subtitles in summary.subtitles:
        language = subtitles.language or "und"
        seen[language] += 1
        names.append(language if seen[language] == 1 else f"{language}.{seen[language]}")
    return names
