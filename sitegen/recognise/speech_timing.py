"""Matching Whisper's words to the runs of voice in which they were said."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sitegen.recognise.speech_cues import Word
from sitegen.recognise.speech_voice import FRAME_SECONDS, Sound, phrases

_LEAST_MISSED_SECONDS = 0.6
_OPENING = re.compile(r" [\"'“„«¿¡(-]+")
_CONTINUING = re.compile(r"[^\w ]")


def place_words(words: Sequence[Word], window: Sound) -> list[Word]:
    """From times in a window to times in the video, each word within one run of voice.

    Whisper gives the time of a pause to the word or the punctuation beside it.
    """
    runs, placed = phrases(window), list[Word]()
    for word in _with_punctuation(words):
        first, last = word.start / FRAME_SECONDS, word.end / FRAME_SECONDS
        overlaps = np.minimum(runs[:, 1], last) - np.maximum(runs[:, 0], first)
        runs = runs[np.argmax(overlaps) :]  # No later word can be in an earlier run.
        frames = np.clip([round(first), round(last) - 1], runs[0, 0], runs[0, 1] - 1)
        start, end = window.times[np.sort(frames)].tolist()
        start = max([start, *(before.start for before in placed[-1:])])
        placed.append(replace(word, start=start, end=max(start, end) + FRAME_SECONDS))
    return placed


def without_words(sound: Sound, words: Sequence[Word]) -> np.ndarray:
    """Which frames are in a long run of voice that has none of the words."""
    missed, starts = np.zeros_like(sound.voiced), np.array([word.start for word in words])
    for first, last in phrases(replace(sound, voiced=sound.voiced | sound.faint)):
        has_word = ((sound.times[first] <= starts) & (starts <= sound.times[last - 1])).any()
        missed[first:last] = not has_word and (last - first) * FRAME_SECONDS > _LEAST_MISSED_SECONDS
    return missed


def _with_punctuation(words: Sequence[Word]) -> list[Word]:
    """Punctuation joins its word and loses its own time. So does the rest of "shop-boy"."""
    joined, opening = list[Word](), ""
    for word in words:
        is_spoken = any(letter.isalnum() for letter in word.text)
        if not is_spoken and (opening or not joined or _OPENING.fullmatch(word.text)):
            opening += word.text
        elif not is_spoken or (joined and not opening and _CONTINUING.match(word.text)):
            end = word.end if is_spoken else joined[-1].end
            joined[-1] = replace(joined[-1], end=end, text=joined[-1].text + word.text)
        else:
            joined.append(replace(word, text=opening + word.text))
            opening = ""
    return joined
