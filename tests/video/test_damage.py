"""Broken files are read as far as they go, and what is no video is refused by name."""

import os
import random

import av
import numpy as np
import pytest

from sitegen.errors import SitegenError
from tests.clips import scene, tone, write_clip, write_video
from tests.video.probing import content, heard, payloads, played, read

FORMS = {
    "a.mp4": {"container_options": {"movflags": "+faststart"}},
    "a.mkv": {},
    "a.ts": {},
    "a.avi": {"codec": "mpeg4", "sound_codec": "mp3"},
    "a.mpg": {"codec": "mpeg2video", "sound_codec": "mp2"},
    "a.wmv": {"codec": "wmv2", "sound_codec": "wmav2"},
}


def write_pan(path, seconds=8):
    pictures = (np.roll(scene(0, (96, 64)), index, axis=1) for index in range(seconds * 25))
    return write_video(path, pictures, [tone(seconds)], options={"g": "12"}, **FORMS[path.name])


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi"])
def test_a_truncated_file_says_where_it_breaks_off(tmp_path, name):
    path = write_pan(tmp_path / name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 58 // 100])
    outcome = read(path)
    assert outcome.warnings == ("The file breaks off at 0:04 of a declared 0:08.",)
    assert len(played(outcome.copy)) == len(outcome.times)


@pytest.mark.parametrize("name", ["a.ts", "a.m2ts", "a.vob"])
def test_a_file_that_states_no_length_is_seen_to_be_cut_short(tmp_path, name):
    codecs = FORMS["a.mpg"] | {"container": "dvd"} if name == "a.vob" else {}
    path = write_video(tmp_path / name, [scene(0)] * 50, [tone(2)], **codecs)
    whole = path.read_bytes()
    assert read(path).warnings == ()
    path.write_bytes(whole + bytes(2048))  # As a recorder pads its last block.
    assert not any("breaks off" in warning for warning in read(path).warnings)
    path.write_bytes(whole[:-1000])
    assert read(path).warnings[0] in [
        f"The file breaks off at 0:0{second} in the middle of a packet." for second in (1, 2)
    ]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
def test_noise_costs_only_the_frames_near_it(tmp_path, name):
    path = write_pan(tmp_path / name)
    data, middle = bytearray(path.read_bytes()), path.stat().st_size * 56 // 100
    data[middle : middle + 2000] = random.Random(0).randbytes(2000)
    path.write_bytes(data)
    outcome = read(path)
    assert outcome.source.duration == pytest.approx(8, abs=0.05)
    assert len(outcome.times) > 170
    assert outcome.warnings[0].startswith("The file is damaged ")
    assert "0:04" in outcome.warnings[0]
    assert len(played(outcome.copy)) == len(outcome.times)
    samples, rate, _ = heard(outcome.copy)
    assert samples.shape[1] / rate == pytest.approx(8, abs=0.06)


def test_bad_sound_is_mended_and_the_picture_left_untouched(tmp_path):
    path = write_clip(tmp_path / "a.mp4")
    packet = payloads(path, "audio")[60]
    path.write_bytes(path.read_bytes().replace(packet, b"\x55" * len(packet)))
    outcome = read(path)
    assert outcome.warnings[0].startswith("The file is damaged")
    assert content(outcome.copy, "video") == content(path, "video")
    assert heard(outcome.copy)[0].shape[1] == pytest.approx(3 * 48_000, abs=2048)


def sound_alone(path):
    with av.open(str(path), "w") as output:
        stream = output.add_stream("aac", 48_000, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.float32([tone(1)]), "flt", "mono")
        frame.sample_rate = 48_000
        output.mux(stream.encode(frame) + stream.encode())


REFUSED = {
    "no such file": lambda path: None,
    "empty": lambda path: path.write_bytes(b""),
    "not a video": lambda path: path.write_text("Tape 12: summer holidays.\n" * 200),
    "sound alone": sound_alone,
    "with a cover picture": lambda path: write_video(
        path, [scene(0)], [tone(1)], codec="mjpeg", pix_fmt="yuvj420p", container="matroska"
    ),
    "index is missing": lambda path: path.write_bytes(write_clip(path).read_bytes()[:9000]),
    "limit of 8192 pixels": lambda path: write_video(path, [np.zeros((16, 8200, 3), np.uint8)]),
    "limit of 25": lambda path: write_video(
        path, [scene(0)] * 28, rate=1, stamps=range(0, 28 * 3600, 3600)
    ),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_is_one_line_with_the_file_and_the_cause(tmp_path, cause):
    REFUSED[cause](path := tmp_path / "tape 12.mp4")
    with pytest.raises(SitegenError, match=rf"\A[^\n]*tape 12\.mp4: .*{cause}.*\Z"):
        read(path)


@pytest.mark.parametrize("name", FORMS)
def test_random_damage_ends_in_a_playable_copy_or_a_refusal(tmp_path, name):
    whole, path = write_pan(tmp_path / name, 2).read_bytes(), tmp_path / name
    copies = 0
    for seed in range(int(os.environ.get("SITEGEN_DAMAGE_TRIALS", 8))):
        rng, data = random.Random(seed), bytearray(whole)
        for _ in range(rng.choice([0, 3, 30, 300])):
            # Headers are a small part of a file, and the part where a wrong byte does most.
            data[rng.randrange(rng.choice([1500, len(data)]))] = rng.randrange(256)
        path.write_bytes(data[: rng.choice([len(data), rng.randrange(len(data))])])
        try:
            outcome = read(path)
        except SitegenError:
            continue
        # A frame that has to bridge a loss is repeated twice a second.
        lengths = np.diff(outcome.times, append=outcome.source.duration)
        assert len(played(outcome.copy)) == np.ceil(2 * lengths).sum(), f"seed {seed}"
        assert outcome.times[0] == 0 and outcome.times[-1] < outcome.source.duration
        copies += 1
    assert copies
