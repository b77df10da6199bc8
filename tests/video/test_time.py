"""One clock holds for the analysis, the copy's picture and its sound."""

from fractions import Fraction
from itertools import pairwise

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitegen.video.clock import Clock
from tests.clips import SAMPLE_RATE, scene, still_shots, tone, write_video
from tests.video.probing import heard, payloads, played, read

IN_STEP = 0.05


def flashes(seconds, rate=25, period=1):
    """A dark picture, with a white frame half a second into each period."""
    for index in range(seconds * rate):
        yield np.full((32, 32, 3), 235 if index % (period * rate) == rate // 2 else 20, np.uint8)


def beeps(seconds, offset=0.48, period=1, speed=1.0):
    sound = np.zeros(round(seconds * SAMPLE_RATE * speed))
    for start in np.arange(offset, seconds, period):
        at = round(start * SAMPLE_RATE * speed)
        sound[at : at + 4800] = tone(0.1, 1000)
    return sound


def flash_and_beep_times(copy):
    samples, rate, start = heard(copy)
    loud = np.flatnonzero(np.abs(samples[0]) > 0.1)
    onsets = loud[np.diff(loud, prepend=-rate) > rate // 4] / rate + start
    return [f.time for f in played(copy) if f.to_ndarray(format="gray").mean() > 128], list(onsets)


def assert_in_step(path, count):
    seen, onsets = flash_and_beep_times(read(path).copy)
    assert len(seen) == count
    assert onsets == pytest.approx(seen, abs=IN_STEP)


def restamp_sound(path, change):
    """A Matroska file with its sound's timestamps, which are milliseconds, changed."""
    changed = path.with_stem("restamped")
    with av.open(str(path)) as source, av.open(str(changed), "w") as output:
        streams = [output.add_stream_from_template(stream) for stream in source.streams]
        for packet in filter(lambda packet: packet.size, source.demux()):
            if packet.stream.type == "audio":
                packet.pts = packet.dts = change(packet.pts)
            packet.stream = streams[packet.stream_index]
            output.mux(packet)
    return changed


@given(st.lists(st.none() | st.floats(-1e5, 1e5), min_size=1, max_size=40))
def test_the_clock_starts_at_zero_and_rises_whatever_the_timestamps(stamps):
    clock = Clock(longest_gap=10)
    times = [clock.picture_time(stamp, 0.04) for stamp in stamps]
    assert times[0] == 0
    assert all(0.00099 < later - earlier < 10.05 for earlier, later in pairwise(times))


def test_the_clock_keeps_gaps_and_bridges_restarts():
    clock = Clock(longest_gap=10)
    times = [clock.picture_time(stamp, 1) for stamp in (3600, 3601, 3605, None, 2, 3, 9000)]
    assert times == [0, 1, 5, 6, 7, 8, 9]


@pytest.mark.parametrize("codec", ["libx264", "mpeg4"], ids=["copied", "encoded"])
@pytest.mark.parametrize("name", ["a.mkv", "a.ts"])
def test_a_late_start_and_a_variable_rate_keep_their_times(tmp_path, name, codec):
    stamps = [*range(125, 140), *range(140, 200, 5), 350, 351]
    pictures = [scene(stamp // 10) for stamp in stamps]
    outcome = read(write_video(tmp_path / name, pictures, stamps=stamps, codec=codec))
    expected = [(stamp - 125) / 25 for stamp in stamps]
    assert list(outcome.times) == pytest.approx(expected)
    # An encoded copy repeats a held frame.
    times = {round(frame.time, 3) for frame in played(outcome.copy)}
    assert sorted(time for time in times if not 2.8 < time < 9) == pytest.approx(expected)
    assert outcome.warnings == ()


def test_frames_that_an_edit_list_hides_are_not_in_the_copy(tmp_path):
    path = write_video(tmp_path / "trimmed.mp4", still_shots(3), stamps=range(-10, 65))
    outcome = read(path)
    assert outcome.jumps == pytest.approx([0.6, 1.6])
    with av.open(str(outcome.copy)) as copy:
        assert copy.streams.video[0].frames == 65


@pytest.mark.parametrize(
    ("name", "codec", "sound_codec"),
    [
        ("a.mp4", "libx264", "aac"),
        ("a.mkv", "libx264", "aac"),
        ("a.ts", "libx264", "aac"),
        ("a.mts", "libx264", "ac3"),
        ("a.vob", "mpeg2video", "mp2"),
        ("a.mov", "mpeg4", "pcm_s16le"),
    ],
)
@pytest.mark.parametrize("lead", [-0.3, 0, 1], ids=["sound late", "together", "picture late"])
def test_sound_is_in_step_whichever_starts_first(tmp_path, name, codec, sound_codec, lead):
    path = write_video(
        tmp_path / name,
        flashes(3),
        [beeps(3 + lead, offset=0.48 + lead)],
        codec=codec,
        sound_codec=sound_codec,
        stamps=range(50, 125),
        sound_start=2 - lead,
    )
    assert_in_step(path, 3)


@pytest.mark.parametrize("b_frames", ["0", "3"])
@pytest.mark.parametrize("codec", ["libx264", "mpeg4"])
def test_an_avi_is_in_step_however_late_its_decoder_gives_frames(tmp_path, codec, b_frames):
    form = {"codec": codec, "options": {"bf": b_frames}, "sound_codec": "pcm_s16le"}
    outcome = read(write_video(tmp_path / "a.avi", flashes(2), [beeps(2)], **form))
    seen, onsets = flash_and_beep_times(outcome.copy)
    assert seen == pytest.approx([0.48, 1.48])
    assert onsets == pytest.approx(seen, abs=0.005)


def test_a_picture_that_ogg_holds_for_long_keeps_its_time(tmp_path):
    form = {"codec": "libvpx", "rate": 1, "stamps": [0, 1, 30, 31]}
    path = write_video(tmp_path / "slides.ogv", still_shots(2, 2, rate=1), **form)
    assert read(path).source.duration == 32


def test_empty_packets_hold_the_last_picture(tmp_path):
    path, held = write_video(tmp_path / "a.nut", still_shots(1), codec="ffv1"), tmp_path / "b.nut"
    with av.open(str(path)) as source, av.open(str(held), "w") as output:
        stream = output.add_stream_from_template(source.streams[0])
        packets = [packet for packet in source.demux() if packet.size]
        for index, packet in enumerate(packets + [av.Packet(0) for _ in range(50)]):
            packet.stream, packet.time_base = stream, Fraction(1, 25)
            packet.pts, packet.dts, packet.duration = index, index, 1
            output.mux(packet)
    outcome = read(held)
    assert outcome.source.duration == 3
    assert played(outcome.copy)[-1].time == pytest.approx(2.96)


@pytest.mark.parametrize("name", ["a.vob", "a.ts"])
def test_sound_that_starts_long_after_the_picture_is_found(tmp_path, name):
    form = {"codec": "mpeg2video", "sound_codec": "mp2", "sound_start": 20}
    outcome = read(write_video(tmp_path / name, flashes(22), [beeps(2)], **form))
    assert flash_and_beep_times(outcome.copy)[1] == pytest.approx([20.48, 21.48], abs=IN_STEP)


@pytest.mark.parametrize("sound_seconds", [2.7, 3.4], ids=["sound short", "sound long"])
def test_sound_is_in_step_after_timestamps_restart(tmp_path, sound_seconds):
    part = write_video(tmp_path / "part.ts", flashes(3), [beeps(sound_seconds)])
    (joined := tmp_path / "joined.ts").write_bytes(part.read_bytes() * 3)
    assert_in_step(joined, 9)


@pytest.mark.parametrize("sound_codec", ["aac", "pcm_s16le"])
@pytest.mark.parametrize("speed", [0.995, 1.005])
def test_a_recorder_whose_sound_clock_drifts_stays_in_step(tmp_path, speed, sound_codec):
    # Half a percent for 40 s is the drift of a poor crystal over an hour.
    sound = beeps(40, offset=0.4, period=4, speed=speed)
    even = write_video(
        tmp_path / "even.mkv", flashes(40, 5, 4), [sound], rate=5, sound_codec=sound_codec
    )
    assert_in_step(restamp_sound(even, lambda ms: round(ms / speed)), 10)


@pytest.mark.parametrize("gap_ms", [-80, 200])
def test_a_gap_or_an_overlap_in_aac_is_mended_without_encoding(tmp_path, gap_ms):
    sound = np.concatenate([beeps(2 - gap_ms / 1000), beeps(2)])
    even = write_video(tmp_path / "even.mkv", flashes(4), [sound])
    path = restamp_sound(even, lambda ms: ms if ms < 1700 else max(1700, ms + gap_ms))
    assert_in_step(path, 4)
    assert payloads(read(path).copy, "audio")[-50:] == payloads(path, "audio")[-50:]


@pytest.mark.parametrize("open_gop", [0, 1])
def test_stretches_give_every_frame_whatever_the_threads(tmp_path, open_gop):
    panning = [np.roll(scene(i // 90, (64, 48)), i, axis=1) for i in range(500)]
    options = {"x264-params": f"open-gop={open_gop}:keyint=40:scenecut=0:b-adapt=0"}
    path = write_video(tmp_path / "pan.mp4", panning, options=options)
    one, many = read(path, threads=1), read(path, threads=4)
    assert list(one.times) == pytest.approx([index / 25 for index in range(500)])
    assert np.array_equal(one.luma, many.luma)
    assert [s.time for s in one.samples] == [s.time for s in many.samples]
    assert played(many.copy)[-1].to_ndarray().tobytes() == played(path)[-1].to_ndarray().tobytes()
