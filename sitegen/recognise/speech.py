"""Speech as captions: the voice in a piece of a video, its words, and their cues."""

from collections.abc import Callable
from pathlib import Path

from sitegen.recognise.speech_cues import make_cues
from sitegen.recognise.speech_model import load_whisper
from sitegen.recognise.speech_voice import RATE, best_pause, find_voice
from sitegen.recognise.speech_words import Transcriber, usual_language
from sitegen.subtitles.languages import language_of_tag
from sitegen.summary import Subtitles
from sitegen.video.soundtrack import read_sound

SEAM_SECONDS = 8.0
"""How far past its end a piece may be heard."""
_RUN_UP_SECONDS = 2.0  # The voice detector needs a moment to settle.


class Listener:
    """`model` is a Whisper model's name or folder. If it needs converting, `folder` keeps that."""

    def __init__(self, model: str, folder: Path, threads: int) -> None:
        self._transcriber = Transcriber(load_whisper(model, folder, threads))

    def hear(
        self,
        video: Path,
        start: float,
        end: float,
        language: str,
        progress: Callable[[float], None],
    ) -> Subtitles:
        """The cues of one piece of a copy. With no `language`, it is detected.

        Consecutive pieces, heard in any order, give each word once.
        """
        stated = self._transcriber.language_code(language)
        start, end = seam(video, start), seam(video, end)
        words = []
        if start < end:
            sound = find_voice(read_sound(video, start, end, RATE), start)
            words = self._transcriber.words(sound, stated, progress)
        progress(1.0)
        language = language or language_of_tag(usual_language(words))  # Whisper's "jw" is "jv".
        return Subtitles(language, make_cues(words, end), automatic=True)


def seam(video: Path, time: float) -> float:
    """Where two pieces that meet at `time` really part: the best pause in the next few seconds.

    Both read just the same sound for this, and so agree. It is never earlier, since the last piece
    has no other after it.
    """
    if time <= 0:
        return 0.0
    start = time - _RUN_UP_SECONDS
    sound = find_voice(read_sound(video, start, time + SEAM_SECONDS, RATE), start)
    sound = sound[sound.times >= time]
    return float(sound.times[best_pause(sound)])
