"""Whisper's words for the voice in some sound, each with its time.

The steps of faster-whisper are called one by one. Its own `transcribe` encodes a window a second
time to detect the language, and lets a word stretch over a pause that was cut out.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from ctranslate2 import StorageView
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio, get_suppressed_tokens

from sitegen.errors import SitegenError
from sitegen.recognise.speech_cues import Word
from sitegen.recognise.speech_voice import FRAME_SECONDS, RATE, Sound, phrases, windows

_BATCH = 6  # Each window takes about 60 MB while the small model decodes it.
_END_SECONDS = 1  # Of silence, by which Whisper knows that the words are over.
_LEAST_MISSED_SECONDS = 0.6
_SURE_OF_LANGUAGE = 0.8
_LANGUAGE_STRIDE = 5  # A fifth of the encoder's frames tell the language as well as all do.
# Whisper's own tests of a transcript: its chance of no speech, its mean log probability, and how
# well it compresses, which shows that it repeats itself.
_NO_SPEECH, _UNLIKELY, _REPETITIVE = 0.6, -1.0, 2.4
_WHISPER_CODES = {"nb": "no", "jv": "jw", "fil": "tl", "cmn": "zh"}
_STANDARD_CODES = {"jw": "jv"}


@dataclass(frozen=True)
class _Effort:
    seconds: int
    beams: int


# Whisper was trained on windows of 30 s, but its cost grows faster than their length.
_QUICK, _CAREFUL = _Effort(seconds=16, beams=1), _Effort(seconds=30, beams=5)


@dataclass(frozen=True)
class _Window:
    sound: Sound
    encoded: np.ndarray
    """The encoder's output: (frames of 20 ms, features)."""
    language: str = ""


class Transcriber:
    def __init__(self, model: WhisperModel) -> None:
        self._model = model

    def language_code(self, tag: str) -> str:
        """Whisper's code for a BCP 47 tag. For no tag it is empty, if there is a choice."""
        known: list[str] = self._model.supported_languages
        if not tag:
            return known[0] if len(known) == 1 else ""
        code = tag.partition("-")[0].lower()
        if (code := _WHISPER_CODES.get(code, code)) not in known:
            raise SitegenError(
                f"The speech model does not know the language {tag!r}. "
                f"Give one of {', '.join(sorted(known))}, or another model."
            )
        return code

    def words(self, sound: Sound, language: str, progress: Callable[[float], None]) -> list[Word]:
        """The clear voice is heard quickly. Any that gave no words is then heard with care.

        That is the faint voice, and any sentence that Whisper skipped or stuck on.
        """
        words = self._hear(sound, language, _QUICK, lambda done: progress(0.9 * done))
        missed = replace(sound, voiced=_without_words(sound, words))
        words += self._hear(missed, language, _CAREFUL, lambda done: progress(0.9 + done / 10))
        return sorted(words, key=lambda word: word.start)

    def _hear(
        self, sound: Sound, language: str, effort: _Effort, progress: Callable[[float], None]
    ) -> list[Word]:
        parts, encoded, words = windows(sound, effort.seconds - _END_SECONDS), [], []
        for part in parts:
            encoded.append(_Window(part, self._encode(part, effort.seconds), language))
            progress(0.6 * len(encoded) / len(parts))
        if encoded and not language:
            encoded = self._with_languages(encoded)
        for first in range(0, len(encoded), _BATCH):
            batch = encoded[first : first + _BATCH]
            for done, (window, tokens) in enumerate(self._decode(batch, effort.beams), first + 1):
                words += self._timed(window, tokens)
                progress(0.6 + 0.4 * done / len(parts))
        return words

    def _encode(self, sound: Sound, seconds: int) -> np.ndarray:
        extractor, samples = self._model.feature_extractor, sound.samples.ravel()
        features = extractor(np.pad(samples, (0, seconds * RATE - len(samples))), padding=0)
        return np.array(self._model.model.encode(_stacked([features]), to_cpu=True)).squeeze(0)

    def _with_languages(self, encoded: Sequence[_Window]) -> list[_Window]:
        """A window is in the language of most of the sound, unless it is surely in another.

        Told the wrong language, Whisper would translate.
        """
        sampled = _stacked([window.encoded[::_LANGUAGE_STRIDE] for window in encoded])
        best = [ranking[0] for ranking in self._model.model.detect_language(sampled)]
        votes = Counter[str]()
        for window, (token, chance) in zip(encoded, best, strict=True):
            votes[token] += chance * len(window.sound)
        usual = votes.most_common(1)[0][0]
        return [
            replace(window, language=(token if chance > _SURE_OF_LANGUAGE else usual).strip("<|>"))
            for window, (token, chance) in zip(encoded, best, strict=True)
        ]

    def _decode(self, batch: Sequence[_Window], beams: int) -> Iterator[tuple[_Window, list[int]]]:
        """Each window with its tokens, or with none if they are not to be believed."""
        tokenizers = [self._tokenizer(window) for window in batch]
        results = self._model.model.generate(
            _stacked([window.encoded for window in batch]),
            [[*each.sot_sequence, each.no_timestamps] for each in tokenizers],
            beam_size=beams,
            suppress_tokens=get_suppressed_tokens(tokenizers[0], [-1]),  # "[music]", "♪" and so on
            return_scores=True,
            return_no_speech_prob=True,
        )
        for window, tokenizer, result in zip(batch, tokenizers, results, strict=True):
            tokens = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
            yield window, tokens if _is_credible(result, tokenizer.decode(tokens)) else []

    def _timed(self, window: _Window, tokens: list[int]) -> list[Word]:
        if not tokens:
            return []
        mel_frames = round(len(window.sound) * FRAME_SECONDS * self._model.frames_per_second)
        [aligned] = self._model.find_alignment(
            self._tokenizer(window), [tokens], _stacked([window.encoded]), mel_frames
        )
        language = _STANDARD_CODES.get(window.language, window.language)
        words = [Word(each["start"], each["end"], each["word"], language) for each in aligned]
        return place_words(words, window.sound)

    def _tokenizer(self, window: _Window) -> Tokenizer:
        multilingual = self._model.model.is_multilingual
        return Tokenizer(self._model.hf_tokenizer, multilingual, "transcribe", window.language)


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


def _with_punctuation(words: Sequence[Word]) -> list[Word]:
    """Punctuation joins its word and loses its own time. So does the rest of "shop-boy"."""
    joined, opening = list[Word](), ""
    for word in words:
        is_spoken = any(letter.isalnum() for letter in word.text)
        if not is_spoken and (opening or not joined or word.text.startswith(" ")):
            opening += word.text
        elif joined and not opening and not word.text[0].isalnum() and word.text[0] != " ":
            end = word.end if is_spoken else joined[-1].end
            joined[-1] = replace(joined[-1], end=end, text=joined[-1].text + word.text)
        else:
            joined.append(replace(word, text=opening + word.text))
            opening = ""
    return joined


def _is_credible(result: Any, text: str) -> bool:
    return bool(
        result.no_speech_prob < _NO_SPEECH
        and result.scores[0] > _UNLIKELY
        and get_compression_ratio(text) < _REPETITIVE
    )


def _without_words(sound: Sound, words: Sequence[Word]) -> np.ndarray:
    """Which frames are in a long run of voice that has none of the words."""
    missed, starts = np.zeros_like(sound.voiced), np.array([word.start for word in words])
    for first, last in phrases(replace(sound, voiced=sound.voiced | sound.faint)):
        has_word = ((sound.times[first] <= starts) & (starts <= sound.times[last - 1])).any()
        missed[first:last] = not has_word and (last - first) * FRAME_SECONDS > _LEAST_MISSED_SECONDS
    return missed


def _stacked(arrays: Sequence[np.ndarray]) -> StorageView:
    return StorageView.from_array(np.ascontiguousarray(np.stack(arrays)))
