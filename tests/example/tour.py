"""The example's talk: photographs under a synthetic voice, with no subtitles of its own."""

from itertools import chain

import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice
from scipy.signal import resample_poly

from tests.clips import SAMPLE_RATE
from tests.example.film import RATE, card, hold, pan

VOICE = ("rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx")
SECONDS_EACH = 5
LINES = (
    "Welcome to a short journey from the ground to the stars.",
    "The rocket stands ready at the edge of the sea, as night falls.",
    "This sentence is private, and so is the card that goes with it.",
    "Nearly every speck of light in this picture is a whole galaxy.",
    "After the landing, there is time for a cup of coffee.",
)


def pictures():
    return chain(
        hold(card("Leaving the Ground", "A talk in three pictures", (24, 58, 46)), SECONDS_EACH),
        pan("rocket", SECONDS_EACH, (0.5, 0.4, 0.45), (0.5, 0.5, 0.62)),
        hold(card("Private", "This card is withheld", (120, 96, 20)), SECONDS_EACH),
        pan("galaxies", SECONDS_EACH, (0.6, 0.35, 0.5), (0.5, 0.5, 0.9)),
        pan("coffee", SECONDS_EACH, (0.5, 0.42, 0.75), (0.5, 0.45, 1)),
    )


def narration():
    hub, model = VOICE
    voice = PiperVoice.load(hf_hub_download(hub, model), hf_hub_download(hub, f"{model}.json"))
    sound = np.zeros((len(LINES), SECONDS_EACH * SAMPLE_RATE))
    for slot, line in zip(sound, LINES, strict=True):
        spoken = np.concatenate([part.audio_float_array for part in voice.synthesize(line)])
        spoken = resample_poly(spoken, SAMPLE_RATE, voice.config.sample_rate)
        slot[(start := 8 * SAMPLE_RATE // RATE) : start + len(spoken)] = 0.6 * spoken
    return sound.ravel()
