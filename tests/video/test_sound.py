"""Which tracks and channels the copy takes, and that it can be heard."""

import numpy as np
import pytest
from av.stream import Disposition

from tests.clips import SAMPLE_RATE, still_shots, tone, write_video
from tests.video.probing import heard, payloads, read


def pitches(copy):
    samples, rate, _ = heard(copy)
    return [round(np.abs(np.fft.rfft(c)).argmax() * rate / len(c), -1) for c in samples]


def test_two_mono_tracks_become_stereo_and_the_rest_are_named(tmp_path):
    tracks = [tone(1, hertz) for hertz in (300, 500, 700, 900)]
    path = write_video(
        tmp_path / "a.mxf", still_shots(1), tracks, codec="mpeg2video", sound_codec="pcm_s16le"
    )
    outcome = read(path)
    assert pitches(outcome.copy) == [300, 500]
    assert outcome.warnings == ("The copy has sound tracks 1 and 2; it leaves out tracks 3 and 4.",)


@pytest.mark.parametrize(("first", "kept"), [(0, [700, 900]), (0.2, [300, 300])])
def test_a_pair_is_passed_over_only_if_it_is_silent_throughout(tmp_path, first, kept):
    ending = np.concatenate([np.zeros(round((4 - first) * 48_000)), tone(first, 300)])
    tracks = [ending, ending, tone(4, 700), tone(4, 900)]
    path = write_video(
        tmp_path / "a.mxf", still_shots(4), tracks, codec="mpeg2video", sound_codec="pcm_s16le"
    )
    assert pitches(read(path).copy) == kept


def test_of_several_languages_the_default_is_kept(tmp_path):
    def label(output):
        for stream, language in zip(output.streams.audio, ("eng", "ita", "deu"), strict=True):
            stream.metadata["language"] = language
        output.streams.audio[1].disposition = Disposition.default

    tracks = [tone(1, hertz) for hertz in (300, 500, 700)]
    outcome = read(write_video(tmp_path / "a.mkv", still_shots(1), tracks, prepare=label))
    assert pitches(outcome.copy) == [500]
    assert outcome.warnings == (
        "The copy has sound track 2 (ita); it leaves out tracks 1 (eng) and 3 (deu).",
    )


def test_a_note_in_place_of_a_language_is_not_published(tmp_path):
    def label(output):
        output.streams.audio[1].metadata["language"] = "the witness's own voice"

    tracks = [tone(1, hertz) for hertz in (300, 500)]
    outcome = read(write_video(tmp_path / "a.mkv", still_shots(1), tracks, prepare=label))
    assert outcome.warnings == ("The copy has sound track 1; it leaves out track 2.",)


def test_the_dialogue_of_surround_sound_reaches_both_speakers(tmp_path):
    surround = np.zeros((48_000, 6))
    surround[:, 2] = tone(1, 500)
    path = write_video(tmp_path / "a.mkv", still_shots(1), [surround], sound_codec="ac3")
    assert pitches(read(path).copy) == [500, 500]


def test_of_a_recorders_eight_channels_the_first_two_are_kept(tmp_path):
    channels = np.stack([tone(1, 100 * (3 + index)) for index in range(8)], axis=1)
    path = write_video(tmp_path / "a.mkv", still_shots(1), [channels], sound_codec="pcm_s16le")
    outcome = read(path)
    assert pitches(outcome.copy) == [300, 400]
    assert "8 channels" in outcome.warnings[0]


def voice(seconds, hertz):
    """A tone that swells and fades like syllables."""
    return tone(seconds, hertz) * (0.55 + 1.5 * tone(seconds, 3))


def hiss(seconds, level=0.003, seed=0):
    return np.random.default_rng(seed).normal(0, level, round(seconds * SAMPLE_RATE))


def with_sound(path, tracks, **how):
    """Sound under a picture that costs next to nothing."""
    pictures = still_shots(1, len(tracks[0]) / SAMPLE_RATE, (64, 48), rate=2)
    how = {"sound_codec": "pcm_s16le", "options": {"g": "1", "bf": "0"}} | how
    return write_video(path, pictures, tracks, rate=2, **how)


def channels(*sounds):
    return np.stack(sounds, axis=1)


NO_PROGRAMME = {
    "silence": lambda seconds: np.zeros(seconds * SAMPLE_RATE),
    "an offset": lambda seconds: np.full(seconds * SAMPLE_RATE, 0.1),
    "hiss": hiss,
    "loud hiss": lambda seconds: hiss(seconds, 0.2),
    "rumble": lambda seconds: np.convolve(hiss(seconds), np.ones(400), "same"),
    "hum": lambda seconds: tone(seconds, 50) / 100 + hiss(seconds, 0.0003),
    "timecode": lambda seconds: 0.3 * np.sign(tone(seconds, 1000) + tone(seconds, 170) / 2),
    "crosstalk": lambda seconds: voice(seconds, 300) / 60,
}


@pytest.mark.parametrize(
    ("before", "programme"),
    [
        *((name, voice) for name in NO_PROGRAMME),
        ("loud hiss", tone),
        ("hum", tone),
        ("timecode", tone),
        ("rumble", tone),
    ],
)
def test_a_programme_is_found_behind_other_tracks(tmp_path, before, programme):
    empty = NO_PROGRAMME[before](2)
    tracks = [channels(empty, empty), channels(programme(2, 700), programme(2, 900))]
    outcome = read(with_sound(tmp_path / "a.mkv", tracks))
    assert pitches(outcome.copy) == [700, 900]
    assert outcome.warnings == ("The copy has sound track 2; it leaves out track 1.",)


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "aac"), ("a.ts", "mp2"), ("a.mkv", "ac3")])
def test_a_long_file_is_sampled_past_its_line_up_tone(tmp_path, name, codec):
    late = np.concatenate([hiss(20), voice(8, 700)])
    tracks = [hiss(28, 0.05), tone(28, 1000), late]
    assert pitches(read(with_sound(tmp_path / name, tracks, sound_codec=codec)).copy) == [700]


def test_a_quiet_main_track_is_not_given_up_for_a_loud_one(tmp_path):
    tracks = [channels(voice(2, 300), voice(2, 300)) / 15, channels(voice(2, 700), voice(2, 700))]
    assert pitches(read(with_sound(tmp_path / "a.mkv", tracks)).copy) == [300, 300]


@pytest.mark.parametrize("suffix", [".mkv", ".mov"])
@pytest.mark.parametrize(
    ("count", "used"), [(4, (2, 3)), (4, (3,)), (6, (2, 3)), (6, (4, 5)), (8, (6, 7)), (16, (9,))]
)
def test_a_programme_is_found_on_later_channels(tmp_path, suffix, count, used):
    sounds = [voice(1, 100 * n) if n in used else hiss(1, seed=n) for n in range(count)]
    outcome = read(with_sound(tmp_path / f"a{suffix}", [channels(*sounds)]))
    assert pitches(outcome.copy) == [100 * n for n in used]
    assert outcome.warnings[0].endswith(" and ".join(str(n + 1) for n in used) + ".")


def on_one_speaker(copy):
    """How loud each second is."""
    samples, rate, _ = heard(copy)
    mono = samples.mean(axis=0)
    return mono[: len(mono) // rate * rate].reshape(-1, rate).std(axis=1)


@pytest.mark.parametrize(
    ("name", "codec", "paired"),
    [("a.mov", "pcm_s16le", False), ("a.mp4", "aac", False), ("a.mkv", "pcm_s16le", True)],
)
@pytest.mark.parametrize("signs", [[-1, -1], [1] * 3 + [-0.8] * 10 + [1] * 2], ids=["all", "part"])
def test_opposite_phase_is_mended_where_it_is(tmp_path, name, codec, paired, signs):
    left = tone(len(signs))
    right = left * np.repeat(signs, SAMPLE_RATE)
    tracks = [left, right] if paired else [channels(left, right)]
    outcome = read(with_sound(tmp_path / name, tracks, sound_codec=codec))
    assert on_one_speaker(outcome.copy).min() > 0.6 * left.std()
    assert outcome.warnings == (
        "The sound's channels are in opposite phase; the copy inverts one.",
    )


def test_wide_stereo_with_a_passing_effect_is_copied_untouched(tmp_path):
    left, right = hiss(10, 0.1, seed=1), hiss(10, 0.1, seed=2)
    right[4 * SAMPLE_RATE : 5 * SAMPLE_RATE] = -left[4 * SAMPLE_RATE : 5 * SAMPLE_RATE]
    path = with_sound(tmp_path / "a.mp4", [channels(left, right)], sound_codec="aac")
    outcome = read(path)
    assert outcome.warnings == ()
    assert payloads(outcome.copy, "audio")[-50:] == payloads(path, "audio")[-50:]


def onset(copy):
    samples, rate, start = heard(copy)
    return start + np.argmax(np.abs(samples[0]) > 0.1) / rate


@pytest.mark.parametrize(("name", "codec"), [("a.ts", "mp2"), ("a.mpg", "mp2"), ("a.flv", "aac")])
def test_sound_that_starts_minutes_late_is_kept(tmp_path, name, codec):
    pictures = still_shots(1, 131, (64, 48), rate=1)
    how = {"options": {"bf": "0"}, "sound_codec": codec, "sound_start": 130}
    outcome = read(write_video(tmp_path / name, pictures, [tone(1)], rate=1, **how))
    assert (len(outcome.times), outcome.warnings) == (131, ())
    assert onset(outcome.copy) == pytest.approx(130, abs=0.04)


def test_dv_whose_first_frames_have_no_sound(tmp_path):
    how = {"codec": "dvvideo", "sound_codec": "pcm_s16le"}
    mute = write_video(tmp_path / "1.dv", still_shots(1, 0.4, (720, 576)), **how)
    sound = [channels(tone(0.4), tone(0.4))]
    loud = write_video(tmp_path / "2.dv", still_shots(1, 0.4, (720, 576)), sound, **how)
    (path := tmp_path / "a.dv").write_bytes(mute.read_bytes() * 14 + loud.read_bytes())
    outcome = read(path)
    assert (len(outcome.times), outcome.warnings) == (150, ())
    assert onset(outcome.copy) == pytest.approx(5.6, abs=0.04)


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp4", "aac"), ("a.mkv", "ac3"), ("a.ts", "aac"), ("a.mpg", "mp2")]
)
@pytest.mark.parametrize("lead", [1, 12])
def test_a_long_lead_of_sound_is_reported(tmp_path, name, codec, lead):
    how = {"sound_codec": codec, "stamps": range(25 * lead, 25 * lead + 25)}
    outcome = read(write_video(tmp_path / name, still_shots(1), [tone(lead + 1)], **how))
    expected = ("The copy leaves out 12 s of sound before the first picture.",) * (lead == 12)
    assert (len(outcome.times), outcome.warnings) == (25, expected)
