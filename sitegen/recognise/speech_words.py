"""Whisper's words for the voice in some sound, each with its time.

The steps of faster-whisper are called one by one. Its own `transcribe` encodes a window a second
time to detect the language, and lets a word stretch over a pause that was cut out.
"""

from collections import Counter, defaultdict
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
from sitegen.recognise.speech_timing import place_words, without_words
from sitegen.recognise.speech_voice import FRAME_SECONDS, RATE, Sound, windows

_BATCH = 4  # Windows decoded together, which is quicker but takes more memory.
_BEAMS = 5
_END_SECONDS = 1  # Of silence, by which Whisper knows that the words are over.
_LANGUAGE_STRIDE = 5  # A fifth of the encoder's frames tell the language as well as all do.
# Whisper's own limits for a transcript's mean log probability, and for how well it compresses.
_UNLIKELY, _REPETITIVE = -1.0, 2.4
_WHISPER_CODES = {"nb": "no", "jv": "jw", "fil": "tl", "cmn": "zh"}


@dataclass(frozen=True)
class _Effort:
    seconds: int
    least_confidence: float


# Whisper was trained on windows of 30 s, but its cost grows faster than their length.
_QUICK = _Effort(seconds=16, least_confidence=0.2)
_CAREFUL = _Effort(seconds=30, least_confidence=0.4)


@dataclass(frozen=True)
class _Window:
    sound: Sound
    encoded: np.ndarray
    """The encoder's output: (frames of 20 ms, features)."""
    language: str = ""


@dataclass(frozen=True)
class _Reading:
    window: _Window
    tokens: list[int]
    confidence: float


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
        """The clear voice is heard quickly. Any that gave no words is then heard in full windows.

        That is the faint voice, and any sentence that Whisper skipped or stuck on.
        """
        words = self._hear(sound, language, "", _QUICK, lambda done: progress(0.9 * done))
        missed = replace(sound, voiced=without_words(sound, words))
        usual = usual_language(words)
        words += self._hear(
            missed, language, usual, _CAREFUL, lambda done: progress(0.9 + done / 10)
        )
        return sorted(words, key=lambda word: word.start)

    def _hear(
        self,
        sound: Sound,
        language: str,
        usual: str,
        effort: _Effort,
        progress: Callable[[float], None],
    ) -> list[Word]:
        parts, encoded, words = windows(sound, effort.seconds - _END_SECONDS), [], []
        for part in parts:
            encoded.append(_Window(part, self._encode(part, effort.seconds), language))
            progress(0.6 * len(encoded) / len(parts))
        trials = self._in_each_language(encoded, usual) if parts and not language else encoded
        readings: list[_Reading] = []
        for first in range(0, len(trials), _BATCH):
            readings += self._decode(trials[first : first + _BATCH])
            progress(0.6 + 0.3 * len(readings) / len(trials))
        for done, part in enumerate(parts, 1):
            rivals = (each for each in readings if each.window.sound is part)
            best = max(rivals, key=lambda reading: reading.confidence)
            if best.confidence > effort.least_confidence:
                words += self._timed(best.window, best.tokens)
            progress(0.9 + 0.1 * done / len(parts))
        return words

    def _encode(self, sound: Sound, seconds: int) -> np.ndarray:
        samples = np.pad(sound.samples.ravel(), (0, seconds * RATE - sound.samples.size))
        features = self._model.feature_extractor(samples, padding=0)
        return np.array(self._model.model.encode(_stacked([features]), to_cpu=True)).squeeze(0)

    def _in_each_language(self, encoded: Sequence[_Window], usual: str) -> list[_Window]:
        """Each window in the `usual` language, or the likeliest overall, and in its own likeliest.

        Whisper may take an accent for a language, and translates if it is told the wrong one.
        It is then less sure of its words, so both are tried.
        """
        sampled = _stacked([window.encoded[::_LANGUAGE_STRIDE] for window in encoded])
        votes, likeliest = defaultdict[str, float](float), []
        for window, ranking in zip(
            encoded, self._model.model.detect_language(sampled), strict=True
        ):
            likeliest.append(ranking[0][0].strip("<|>"))
            for token, chance in ranking:
                votes[token.strip("<|>")] += chance * len(window.sound)
        usual = usual or max(votes, key=votes.__getitem__)
        return [
            replace(window, language=language)
            for window, own in zip(encoded, likeliest, strict=True)
            for language in dict.fromkeys([usual, own])
        ]

    def _decode(self, batch: Sequence[_Window]) -> Iterator[_Reading]:
        tokenizers = [self._tokenizer(window) for window in batch]
        results = self._model.model.generate(
            _stacked([window.encoded for window in batch]),
            [[*each.sot_sequence, each.no_timestamps] for each in tokenizers],
            beam_size=_BEAMS,
            suppress_tokens=get_suppressed_tokens(tokenizers[0], [-1]),  # "[music]", "♪" and so on
            return_scores=True,
            return_no_speech_prob=True,
        )
        for window, tokenizer, result in zip(batch, tokenizers, results, strict=True):
            tokens = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
            yield _Reading(window, tokens, _confidence(result, tokenizer.decode(tokens)))

    def _timed(self, window: _Window, tokens: list[int]) -> list[Word]:
        mel_frames = round(len(window.sound) * FRAME_SECONDS * self._model.frames_per_second)
        [aligned] = self._model.find_alignment(
            self._tokenizer(window), [tokens], _stacked([window.encoded]), mel_frames
        )
        words = [
            Word(each["start"], each["end"], each["word"], window.language) for each in aligned
        ]
        return place_words(words, window.sound)

    def _tokenizer(self, window: _Window) -> Tokenizer:
        multilingual = self._model.model.is_multilingual
        return Tokenizer(self._model.hf_tokenizer, multilingual, "transcribe", window.language)


def usual_language(words: Sequence[Word]) -> str:
    """Whisper's code for the language of most of the words, or "" if there are none."""
    counts = Counter(word.language for word in words)
    return max(counts, key=counts.__getitem__, default="")


def _confidence(result: Any, text: str) -> float:
    """The chance that there is speech at all, times the mean chance of a token."""
    [log_chance] = result.scores
    if not text.strip() or log_chance < _UNLIKELY or get_compression_ratio(text) > _REPETITIVE:
        return 0.0
    return float((1 - result.no_speech_prob) * np.exp(log_chance))


def _stacked(arrays: Sequence[np.ndarray]) -> StorageView:
    return StorageView.from_array(np.ascontiguousarray(np.stack(arrays)))
