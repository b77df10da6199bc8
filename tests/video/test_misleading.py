"""Masters whose first frames, flags or headers say something other than what they hold."""

from fractions import Fraction

import av
import numpy as np
import pytest

from tests.clips import scene, still_shots, tone, write_video
from tests.video.probing import content, difference, heard, played, read, shown

NTSC = Fraction(30_000, 1001)
DV = {"ntsc": ((720, 480), "yuv411p", NTSC), "pal": ((720, 576), "yuv420p", 25)}


def dv_frames(folder, system, seed, count=10):
    size, pix_fmt, rate = DV[system]
    sound = np.stack([tone((count + 1) / rate)] * 2, axis=1)
    form = {"codec": "dvvideo", "pix_fmt": pix_fmt, "rate": rate, "sound_codec": "pcm_s16le"}
    data = write_video(
        folder / "part.dv", [scene(seed, size)] * count, [sound], **form
    ).read_bytes()
    length = len(data) // count
    return [bytearray(data[start : start + length]) for start in range(0, len(data), length)]


@pytest.mark.parametrize("system", DV)
@pytest.mark.parametrize("wrong", [[0], [3, 4, 9]])
def test_dv_frames_that_claim_the_other_system_change_nothing(tmp_path, system, wrong):
    frames = dv_frames(tmp_path, system, 0)
    clean = read(tmp_path / "part.dv")
    for index in wrong:
        frames[index][3] ^= 0x80
    (path := tmp_path / "a.dv").write_bytes(b"".join(frames))
    outcome = read(path)
    assert np.array_equal(outcome.luma, clean.luma)
    assert outcome.thumbnail().shape == clean.thumbnail().shape
    assert (outcome.source.frame_rate, outcome.warnings) == (float(DV[system][2]), ())


@pytest.mark.parametrize("system", DV)
def test_a_wrong_dv_flag_inside_a_container_changes_nothing(tmp_path, system):
    size, pix_fmt, rate = DV[system]
    form = {"codec": "dvvideo", "pix_fmt": pix_fmt, "rate": rate}
    path = write_video(tmp_path / "a.avi", [scene(0, size)] * 4, **form)
    clean, data = read(path), bytearray(path.read_bytes())
    data[data.rindex(b"\x1f\x07\x00") + 3] ^= 0x80
    path.write_bytes(data)
    assert np.array_equal(read(path).luma, clean.luma)


def test_a_dv_tape_may_change_its_sample_rate(tmp_path):
    frames = dv_frames(tmp_path, "pal", 0, 20)
    for frame in frames[10:]:  # The same samples at 32 kHz are a fifth lower.
        frame[4327] = frame[4327] & ~0x38 | 2 << 3
    (path := tmp_path / "a.dv").write_bytes(b"".join(frames))
    [left, _], rate, _ = heard(read(path).copy)
    late = left[rate // 2 : rate * 3 // 4]
    assert np.abs(np.fft.rfft(late, rate)).argmax() == pytest.approx(440 * 2 / 3, abs=25)
    assert np.abs(late).reshape(50, -1).max(axis=1).min() > 0.1


def test_a_dv_tape_may_change_its_system(tmp_path):
    parts = [dv_frames(tmp_path, system, seed) for seed, system in enumerate([*DV, "ntsc"])]
    (path := tmp_path / "a.dv").write_bytes(b"".join(b"".join(part) for part in parts))
    outcome = read(path)
    assert outcome.jumps == pytest.approx([10 / NTSC, 10 / NTSC + 0.4], abs=0.001)
    assert (len(outcome.times), outcome.warnings) == (30, ())
    samples, rate, _ = heard(outcome.copy)
    assert np.abs(samples[0, :rate]).reshape(100, -1).max(axis=1).min() > 0.1


def test_bytes_lost_from_dv_cost_only_the_frames_there(tmp_path):
    frames = dv_frames(tmp_path, "pal", 0)
    del frames[4][-5000:]
    (path := tmp_path / "a.dv").write_bytes(b"".join(frames))
    outcome = read(path)
    assert outcome.warnings == ("The file is damaged at 0:00.",)
    assert len(outcome.times) == 9
    assert difference(outcome.luma[-1], outcome.luma[0]) < 1


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ([((48, 32), 10), ((192, 128), 60)], (192, 128)),
        ([((48, 32), 150), ((96, 64), 150), ((192, 128), 60)], (192, 128)),
        ([((256, 128), 5), ((192, 128), 120)], (192, 128)),
        ([((192, 128), 60), ((384, 256), 2), ((192, 128), 60)], (192, 128)),
    ],
)
def test_the_frame_is_the_largest_that_lasts(tmp_path, parts, expected):
    with (path := tmp_path / "a.ts").open("wb") as file:
        for size, count in parts:
            file.write(write_video(tmp_path / "part.ts", [scene(0, size)] * count).read_bytes())
    outcome = read(path)
    assert (outcome.source.width, outcome.source.height) == expected
    assert shown(outcome.copy).shape[1::-1] == outcome.thumbnail().shape[1::-1] == expected
    assert len(outcome.times) == sum(count for _, count in parts)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
@pytest.mark.parametrize(("count", "expected"), [(3, 128), (50, 256)])
def test_a_larger_track_is_the_film_only_if_it_keeps_moving(tmp_path, name, count, expected):
    with av.open(str(tmp_path / name), "w") as output:
        large = output.add_stream("libx264", 25, width=384, height=256)
        small = output.add_stream("libx264", 25, width=192, height=128)
        for stream, stamps in ((large, range(0, 50, 50 // count)), (small, range(50))):
            size = stream.codec_context.width, stream.codec_context.height
            for stamp in stamps:
                frame = av.VideoFrame.from_ndarray(scene(0, size))
                frame.pts = stamp
                output.mux(stream.encode(frame))
        output.mux(large.encode() + small.encode())
    assert read(tmp_path / name).source.height == expected


def combing(picture):
    rows = picture.astype(float)
    return np.abs(rows[1:-1] - (rows[:-2] + rows[2:]) / 2).mean()


def woven(top, bottom):
    picture = top.copy()
    picture[1::2] = bottom[1::2]
    return picture


def panning(count, size=(192, 128), speed=3):
    backdrop = scene(0, size)
    return [np.roll(backdrop, speed * index, axis=1) for index in range(count)]


@pytest.mark.parametrize("codec", ["libx264", "ffv1"])
@pytest.mark.parametrize("first", [0, 1], ids=["top first", "bottom first"])
def test_combs_go_though_the_picture_claims_to_be_progressive(tmp_path, codec, first):
    fields = panning(160, (320, 240))
    moving = [woven(fields[i + first], fields[i + 1 - first]) for i in range(0, 160, 2)]
    path = write_video(tmp_path / "a.mkv", [fields[0]] * 30 + moving, codec=codec)
    assert combing(shown(path, 40)) > 2 * combing(fields[0])
    assert combing(shown(read(path).copy, 40)) < 1.2 * combing(fields[0])


def test_fine_stripes_and_noise_are_not_taken_for_combs(tmp_path):
    rng = np.random.default_rng(0)
    pictures = [woven(picture, picture // 2) for picture in panning(30)]
    pictures += list(rng.integers(256, size=(30, 128, 192, 3), dtype=np.uint8))
    path = write_video(tmp_path / "a.mp4", pictures)
    assert content(read(path).copy, "video") == content(path, "video")


def telecined(film, first=0):
    fields = [frame for index, frame in enumerate(film) for _ in range(2 + index % 2)]
    return [woven(fields[i + first], fields[i + 1 - first]) for i in range(0, len(fields), 2)]


@pytest.mark.parametrize("first", [0, 1], ids=["top first", "bottom first"])
@pytest.mark.parametrize(
    "form",
    [{"codec": "mpeg2video", "options": {"flags": "+ildct"}}, {"options": {"crf": "15"}}],
    ids=["flagged", "unflagged"],
)
def test_telecine_gives_the_film_back(tmp_path, form, first):
    film = panning(40)
    outcome = read(write_video(tmp_path / "a.mkv", telecined(film, first), rate=NTSC, **form))
    frames = played(outcome.copy)
    assert [frame.time for frame in frames] == pytest.approx(np.arange(40) * 1.25 / 29.97, abs=2e-3)
    for frame, original in zip(frames, film, strict=True):
        assert difference(frame.to_ndarray(format="rgb24"), original) < 7
    assert outcome.source.frame_rate == 24_000 / 1001


def test_telecine_is_found_through_the_noise_of_tape(tmp_path):
    rng = np.random.default_rng(0)
    noisy = [
        (picture + rng.normal(0, 8, picture.shape)).clip(0, 255).astype(np.uint8)
        for picture in telecined(panning(20))
    ]
    assert len(read(write_video(tmp_path / "a.mkv", noisy, codec="ffv1", rate=NTSC)).times) == 20


def test_video_between_runs_of_film_keeps_all_its_frames(tmp_path):
    film, fields = telecined(panning(16)), panning(34)
    video = [woven(*fields[index : index + 2]) for index in range(0, 34, 2)]
    form = {"codec": "mpeg2video", "options": {"flags": "+ildct"}, "rate": NTSC}
    outcome = read(write_video(tmp_path / "a.mkv", film + video + film, **form))
    assert len(outcome.times) == 16 + 17 + 16
    assert outcome.source.duration == pytest.approx(57 / NTSC, abs=0.002)


def test_film_that_is_shown_for_three_fields_and_two_is_evened(tmp_path):
    stamps = [(5 * index + 1) // 2 for index in range(21)]
    form = {"codec": "ffv1", "rate": 2 * NTSC, "stamps": stamps}
    outcome = read(write_video(tmp_path / "a.nut", panning(21), **form))
    assert list(np.diff(outcome.times)) == pytest.approx([1001 / 24_000] * 20, abs=1e-4)


@pytest.mark.parametrize(("lines", "aspect"), [(576, Fraction(4, 3)), (480, Fraction(16, 9))])
def test_imx_loses_its_blanking_lines(tmp_path, lines, aspect):
    def shape(output):
        output.streams.video[0].codec_context.sample_aspect_ratio = aspect * (lines + 32) / 720

    stored = np.pad(scene(0, (720, lines)), ((32, 0), (0, 0), (0, 0)))
    form = {"codec": "mpeg2video", "pix_fmt": "yuv422p", "prepare": shape}
    outcome = read(write_video(tmp_path / "a.mxf", [stored] * 2, **form))
    size = round(lines * aspect), lines
    assert (outcome.source.width, outcome.source.height) == size
    assert difference(shown(outcome.copy), scene(0, (size[0] // 2 * 2, lines))) < 6


@pytest.mark.parametrize("codec", ["libx264", "mpeg4"])
def test_a_variable_rate_is_measured(tmp_path, codec):
    stamps = [round(index * 120 / 28) + 600 * (index > 50) for index in range(100)]
    pictures = still_shots(1, 4, (48, 32))
    path = write_video(tmp_path / "a.mp4", pictures, codec=codec, rate=120, stamps=stamps)
    assert read(path).source.frame_rate == pytest.approx(28, abs=0.3)
