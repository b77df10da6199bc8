"""One recording in several files."""

import numpy as np
import pytest

from sitegen.errors import SitegenError
from sitegen.video.grab import grab_thumbnail
from sitegen.video.parts import parts_of, recordings
from tests.clips import RATE, SAMPLE_RATE, scene, still_shots, tone, write_clip, write_video
from tests.video.probing import heard, payloads, played, read, shown


def grouped(folder, names):
    paths = [folder / name.removesuffix("!") for name in names.split()]
    for path, name in zip(paths, names.split(), strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"" if name.endswith("!") else b"data")
    found = recordings(paths)
    assert all(parts_of(each.parts[0]) == each.parts for each in found.recordings)
    return (
        {each.name: " ".join(part.stem for part in each.parts) for each in found.recordings},
        {each.path.name: each.reason.split()[-1] for each in found.left_out},
    )


def test_a_dvd_gives_its_titles(tmp_path):
    names = "VIDEO_TS.VOB VTS_01_0.VOB! VTS_01_1.VOB VTS_01_2.VOB VTS_01_3.VOB! VTS_02_1.VOB!"
    assert grouped(tmp_path / "Wedding" / "VIDEO_TS", names) == (
        {"Wedding.vob": "VTS_01_1 VTS_01_2"},
        {"VIDEO_TS.VOB": "menu", "VTS_01_0.VOB": "menu"}
        | {"VTS_01_3.VOB": "empty", "VTS_02_1.VOB": "empty"},
    )
    names = "vts_01_1.vob vts_01_3.vob vts_01_4.vob vts_02_1.vob"
    assert grouped(tmp_path / "Fair", names)[0] == {
        "Fair, title 1.vob": "vts_01_1",
        "Fair, title 1, part 3.vob": "vts_01_3 vts_01_4",
        "Fair, title 2.vob": "vts_02_1",
    }


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("GH010042.MP4 GH010043.MP4 GH020042.MP4", ["GH010042 GH020042", "GH010043"]),
        ("gx010042.mp4 gx020042.mp4 gx040042.mp4", ["gx010042 gx020042", "gx040042"]),
        ("GP020042.MP4 GP010042.MP4 GOPR0042.MP4", ["GOPR0042 GP010042 GP020042"]),
        ("DJI_0007_001.MP4 DJI_0007_002.MP4", ["DJI_0007_001 DJI_0007_002"]),
        ("AA0012/AA001201.MXF AA0012/AA001202.MXF", ["AA001201 AA001202"]),
        ("AA001201.MXF AA001202.MXF", ["AA001201", "AA001202"]),
        ("DJI_0001.MP4 DJI_0002.MP4", ["DJI_0001", "DJI_0002"]),
        ("reel_001.mp4 reel_002.mp4", ["reel_001", "reel_002"]),
        ("GH010042.MP4 GL010042.LRV DJI_0001.LRF", ["GH010042"]),
        ("CLIP/C0001.MP4 SUB/C0001S03.MP4 SUB/C0002S03.MP4", ["C0001", "C0002S03"]),
        ("a.mov Proxy/a.mp4 a_Proxy.mp4 b_proxy.mp4", ["a", "b_proxy"]),
        ("GL010042.LRV", ["GL010042"]),
    ],
)
def test_a_cameras_files_are_joined_only_where_their_names_are_certain(tmp_path, names, expected):
    assert list(grouped(tmp_path, names)[0].values()) == expected


def beeps(seconds):
    """A tenth of a second of tone at each whole second."""
    return tone(seconds, 1000) * (np.arange(round(seconds * SAMPLE_RATE)) % SAMPLE_RATE < 4800)


def assert_reads_as_one(first, shots):
    shares = []
    outcome = read(first, progress=shares.append)
    assert outcome.warnings == ()
    assert outcome.times == pytest.approx(np.arange(shots * RATE) / RATE, abs=1e-3)
    assert outcome.jumps == pytest.approx(list(range(1, shots)), abs=1e-3)
    assert len(played(outcome.copy)) == shots * RATE
    assert shares == sorted(shares) and shares[0] < 0.9 < shares[-1]
    sound, rate, start = heard(outcome.copy)
    loud = np.flatnonzero(np.abs(sound[0]) > 0.15)
    onsets = loud[np.diff(loud, prepend=-rate) > rate / 2] / rate + start
    assert onsets == pytest.approx(list(range(shots)), abs=0.035)
    size = (96, 64)
    assert grab_thumbnail(first, shots - 0.5, size) != grab_thumbnail(first, shots - 1.5, size)
    return outcome


def test_a_dvd_title_is_read_as_one(tmp_path):
    whole = tmp_path / "whole.vob"
    write_video(whole, still_shots(9), [beeps(9)], codec="mpeg2video", sound_codec="ac3")
    data = whole.read_bytes()
    size = (len(data) // 2048 // 3 + 1) * 2048
    for part in range(3):
        (tmp_path / f"VTS_01_{part + 1}.VOB").write_bytes(data[part * size :][:size])
    assert_reads_as_one(tmp_path / "VTS_01_1.VOB", 9)


def write_chapters(folder, form="GH0{}0042.MP4", **how):
    folder.mkdir(exist_ok=True)
    paths = [folder / form.format(part + 1) for part in range(3)]
    for part, path in enumerate(paths):
        pictures = [scene(3 * part + frame // RATE) for frame in range(3 * RATE)]
        write_video(path, pictures, [beeps(3)], **how)
    return paths


def test_a_cameras_chapters_are_copied_as_one(tmp_path):
    paths = write_chapters(tmp_path / "Ann's #1 | 50%")
    outcome = assert_reads_as_one(paths[0], 9)
    written = [payload for path in paths for payload in payloads(path, "video")]
    # A part's first packet loses the encoder's message that precedes its picture.
    assert all(map(bytes.endswith, written, payloads(outcome.copy, "video")))


@pytest.mark.parametrize(
    ("form", "how"),
    [
        ("GX0{}0042.MP4", {"codec": "libx265", "options": {"x265-params": "log-level=none"}}),
        ("AA00120{}.MXF", {"codec": "mpeg2video", "sound_codec": "pcm_s16le"}),
    ],
)
def test_a_cameras_chapters_are_encoded_as_one(tmp_path, form, how):
    assert_reads_as_one(write_chapters(tmp_path / "AA0012", form, **how)[0], 9)


def test_chapters_whose_parameters_differ_are_still_one(tmp_path):
    paths = write_chapters(tmp_path)
    paths[1] = write_chapters(tmp_path / "b", options={"crf": "30", "refs": "1"})[1].replace(
        paths[1]
    )
    assert_reads_as_one(paths[0], 9)


def test_a_chapter_that_cannot_be_read_is_named_and_opens_nothing_else(tmp_path):
    paths = write_chapters(tmp_path)
    write_clip(tmp_path / "private.mp4")
    paths[2].write_text("ffconcat version 1.0\nfile private.mp4\n")
    with pytest.raises(SitegenError, match=r"GH030042\.MP4: it is not a video"):
        read(paths[0])


def test_chapters_keep_their_rotation(tmp_path):
    paths = write_chapters(
        tmp_path, prepare=lambda out: out.streams.video[0].set_display_rotation(90)
    )
    outcome = read(paths[0])
    assert (outcome.source.width, outcome.source.height) == (128, 192)
    assert shown(outcome.copy, -1).shape == (192, 128, 3)
