"""Speech recognition, with the smallest Whisper model and a synthetic voice.

The two recordings are `espeak-ng -s 145`, with the voices en-us and es.
"""

import re
from concurrent.futures import ThreadPoolExecutor
from difflib import SequenceMatcher
from itertools import pairwise
from pathlib import Path

import av
import numpy as np
import pytest

from sitegen import read_summary
from sitegen.cli import main
from sitegen.errors import SitegenError
from tests.clips import SAMPLE_RATE, scene, tone, write_video
from tests.editor.running import serving
from tests.recognise.extra import needs_extra

pytestmark = needs_extra
MODEL = "openai/whisper-tiny"
ENGLISH = (
    "The ship leaves the harbor in the morning. Many people are waiting for the train. "
    "The children play in the garden."
)


def recording(name):
    with av.open(str(Path(__file__).with_name(f"{name}.opus"))) as file:
        return np.hstack([frame.to_ndarray()[0] for frame in file.decode(audio=0)])


def hiss(seconds):
    return np.random.default_rng(0).normal(0, 0.03, seconds * SAMPLE_RATE)


def chords(seconds):
    pitches = np.random.default_rng(0).choice([196, 220, 262, 294], 2 * seconds)
    fading = np.exp(-4 * np.arange(SAMPLE_RATE // 2) / SAMPLE_RATE) / 3
    return np.hstack([sum(tone(0.5, p * s) for s in (1, 1.25, 1.5)) * fading for p in pitches])


def tape(path, *sounds):
    sound = np.hstack(sounds)
    write_video(path, [scene(0)] * (len(sound) // SAMPLE_RATE + 1), [sound], rate=1)
    return path, len(sound) / SAMPLE_RATE


def words(text):
    return re.findall(r"\w+", text.lower())


def said(*tracks):
    return words(" ".join(cue.text for track in tracks for cue in track.cues))


def is_about(heard, text):
    return SequenceMatcher(None, heard, words(text)).ratio() > 0.8


def quietly(fraction):
    pass


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    return tmp_path_factory.mktemp("models")


@pytest.fixture(scope="module")
def listener(models):
    """Converted after a conversion that was killed, while another asks for the same."""
    from sitegen.recognise import speech_model
    from sitegen.recognise.speech import Listener

    convert, calls = speech_model._convert, []

    def killed_once(model, target):
        calls.append(model)
        if len(calls) > 1:
            return convert(model, target)
        target.mkdir()
        (target / "model.bin").write_bytes(b"half")
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor(2) as pool:
        patch.setattr(speech_model, "_convert", killed_once)
        with pytest.raises(KeyboardInterrupt):
            Listener(MODEL, models, 1)
        first, _ = pool.map(lambda _: Listener(MODEL, models, 1), range(2))
    assert len(calls) == 2
    return first


def test_each_sentence_is_a_cue_at_its_time_and_other_sounds_give_none(listener, tmp_path):
    speech, fractions = recording("english"), []
    video, duration = tape(tmp_path / "a.mp4", tone(8, 1000), speech, hiss(4), chords(8))
    heard = listener.hear(video, 0, duration, "", fractions.append)
    assert (heard.language, heard.automatic) == ("en", True)
    assert is_about(said(heard), ENGLISH) and len(heard.cues) == 3
    assert heard.cues[0].start == pytest.approx(8, abs=0.3)
    assert heard.cues[-1].end == pytest.approx(8 + len(speech) / SAMPLE_RATE, abs=0.5)
    assert all(one.start < one.end <= other.start for one, other in pairwise(heard.cues))
    assert fractions == sorted(fractions) and fractions[0] < 1 == fractions[-1]


@pytest.mark.parametrize("meeting", [1.0, 4.0])
def test_no_word_is_lost_or_doubled_where_pieces_meet(listener, tmp_path, meeting):
    video, duration = tape(tmp_path / "a.mp4", recording("english"), recording("english"))
    second = listener.hear(video, meeting, duration, "en-GB", quietly)
    first = listener.hear(video, 0, meeting, "en-GB", quietly)
    assert first.cues[-1].end <= second.cues[0].start and first.language == "en-GB"
    assert is_about(said(first, second), f"{ENGLISH} {ENGLISH}")
    assert said(first, second).count("the") == 2 * words(ENGLISH).count("the")


def test_another_language_is_detected_and_not_translated(listener, tmp_path):
    video, duration = tape(tmp_path / "a.mp4", tone(3), recording("spanish"))
    heard = listener.hear(video, 0, duration, "", quietly)
    assert heard.language == "es" and {"mañana", "amigos"} <= {*said(heard)}
    with pytest.raises(SitegenError, match="does not know the language 'tlh'"):
        listener.hear(video, 0, duration, "tlh", quietly)


def test_what_the_quick_hearing_misses_is_heard_again(listener, tmp_path, monkeypatch):
    from sitegen.recognise import speech_words

    monkeypatch.setattr(speech_words, "_QUICK", speech_words._Effort(16, least_confidence=1))
    video, duration = tape(tmp_path / "a.mp4", recording("english"))
    assert is_about(said(listener.hear(video, 0, duration, "en", quietly)), ENGLISH)


def test_a_video_with_no_sound_has_no_cues(listener, tmp_path):
    video = write_video(tmp_path / "a.mp4", [scene(0)] * 3, rate=1)
    assert listener.hear(video, 0, 3, "", quietly).cues == ()


def test_a_converted_folder_loads_as_it_is_and_a_wrong_one_gets_one_line(
    listener, models, tmp_path
):
    from sitegen.recognise.speech import Listener

    [converted] = filter(Path.is_dir, models.iterdir())
    Listener(str(converted), tmp_path / "cache", 1)
    assert not any(map(Path.is_dir, (tmp_path / "cache").iterdir()))
    for wrong in (tmp_path, tmp_path / "missing"):
        with pytest.raises(SitegenError, match=r"^\S+: this speech model cannot be loaded .*\.$"):
            Listener(str(wrong), tmp_path / "cache", 1)


def test_a_word_never_spans_a_pause_that_was_cut_out():
    from sitegen.recognise.speech_cues import Word
    from sitegen.recognise.speech_timing import place_words
    from sitegen.recognise.speech_voice import FRAME_SECONDS, Sound, windows

    times = FRAME_SECONDS * np.arange(1000)
    voiced = ((times > 1) & (times < 2)) | ((times > 30) & (times < 31))
    [window] = windows(Sound(np.zeros((1000, 512)), times, voiced, ~voiced), 15)
    aligned = [(0, 0.1, " «"), (0.1, 1.2, "Oui"), (1.2, 1.5, " !"), (1.5, 1.6, " ¿")]
    aligned += [(1.6, 2.5, "Co"), (2.5, 2.9, "-op"), (2.9, 3.3, "?")]
    first, second = place_words([Word(*each) for each in aligned], window)
    assert (first.text, second.text) == (" «Oui !", " ¿Co-op?")
    assert 1 <= first.start < first.end <= 2.05 and 30 <= second.start < second.end <= 31.05


def test_the_open_editor_shows_what_it_had_recognised_and_publishes_a_correction(
    listener, models, tmp_path, monkeypatch
):
    [converted] = filter(Path.is_dir, models.iterdir())
    monkeypatch.chdir(tmp_path)
    Path("tapes").mkdir()
    tape(Path("tapes/talk.mp4"), recording("english"))
    assert main(["init", "tapes"]) == main(["build"]) == 0
    project = tmp_path / "sitegen.toml"
    with serving(project) as editor:
        assert "data-line" not in editor.open("talk").text
        project.write_text(
            f"recognise = 'speech'\nspeech-model = '{converted}'\n{project.read_text()}"
        )
        editor.publish()
        talk = editor.open("talk")
        first, second, _ = map(float, re.findall(r'data-line="([\d.]+)"', talk.text))
        talk.do("transcript", time=first, text="The ferry leaves.")
        talk.do("transcript", time=second, text="")
        editor.publish()
    [track] = read_summary(Path("site/talk")).subtitles
    assert track.automatic and len(track.cues) == 2 and track.cues[0].text == "The ferry leaves."
    written = [file for file in Path("site").rglob("*") if file.suffix in (".js", ".html", ".vtt")]
    assert not [file for file in written if "are waiting" in file.read_text("utf-8")]
