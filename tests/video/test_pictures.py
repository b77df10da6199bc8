"""However a picture is stored, its thumbnail and its copy look like the scene."""

from fractions import Fraction
from itertools import chain

import av
import cv2
import numpy as np
import pytest
from av.bitstream import BitStreamFilterContext
from av.video.frame import PictureType
from av.video.reformatter import ColorRange

from sitegen.video.borders import find_borders
from sitegen.video.grab import grab_thumbnail
from tests.clips import scene, still_shots, write_video
from tests.video.probing import difference, played, read, shown

LIKE = 6  # Mean levels of difference that two encodings of one picture may show.

FORMS = {
    "h264.mp4": {},
    "h264.mkv": {},
    "h264.ts": {},
    "h264.flv": {},
    "h264.nut": {},
    "raw.h264": {},
    "h264-444.mp4": {"pix_fmt": "yuv444p"},
    "h264-10bit.mp4": {"pix_fmt": "yuv420p10le"},
    "raw.hevc": {"codec": "libx265", "options": {"x265-params": "log-level=none:pools=none"}},
    "mpeg4.3gp": {"codec": "mpeg4"},
    "mpeg4.avi": {"codec": "mpeg4", "options": {"bf": "2"}},
    "mpeg2.m2v": {"codec": "mpeg2video"},
    "mpeg2.mxf": {"codec": "mpeg2video", "pix_fmt": "yuv422p"},
    "mpeg2.vob": {"codec": "mpeg2video", "options": {"bf": "2"}},
    "real.rm": {"codec": "rv20"},
    "raw.y4m": {"codec": "rawvideo"},
    "windows.wmv": {"codec": "wmv2"},
    "ffv1.mkv": {"codec": "ffv1", "pix_fmt": "bgr0"},
    "prores.mov": {"codec": "prores", "pix_fmt": "yuv422p10le"},
    "full-range.avi": {"codec": "mjpeg", "pix_fmt": "yuvj422p", "options": {"qmax": "2"}},
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_cuts_and_pictures(tmp_path, name):
    outcome = read(write_video(tmp_path / name, still_shots(3, 0.6), **FORMS[name]))
    assert outcome.jumps == pytest.approx([0.6, 1.2], abs=0.002)
    assert outcome.source.duration == pytest.approx(1.8, abs=0.002)
    assert outcome.warnings == ()
    assert difference(outcome.thumbnail(), scene(0)) < LIKE
    frames = played(outcome.copy)
    assert [frame.time for frame in frames] == pytest.approx(list(outcome.times), abs=1e-4)
    assert (frames[0].time, frames[0].format.name) == (0, "yuv420p")
    assert frames[0].color_range != ColorRange.JPEG
    assert difference(shown(outcome.copy), scene(0)) < LIKE


@pytest.mark.parametrize("pix_fmt", ["yuv420p", "yuv422p"], ids=["copied", "encoded"])
@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", [0, 1, 2, 3])
def test_a_turned_picture_is_stood_upright(tmp_path, turns, mirrored, pix_fmt):
    # The display matrix turns anticlockwise first, and then mirrors.
    stored = np.rot90(scene(0)[:, ::-1] if mirrored else scene(0), -turns).copy()
    path = write_video(
        tmp_path / "phone.mp4",
        [stored] * 3,
        pix_fmt=pix_fmt,
        prepare=lambda out: out.streams.video[0].set_display_rotation(90 * turns, hflip=mirrored),
    )
    outcome = read(path)
    assert (outcome.source.width, outcome.source.height) == (192, 128)
    assert difference(outcome.thumbnail(), scene(0)) < LIKE
    assert difference(shown(outcome.copy), scene(0)) < LIKE
    upright = read(write_video(tmp_path / "upright.mp4", [scene(0)] * 3))
    assert difference(outcome.luma, upright.luma) < 3


def test_a_turn_inside_the_picture_data_is_made_in_the_copy(tmp_path):
    stored = write_video(tmp_path / "stored.mp4", [np.rot90(scene(0), -1).copy()] * 3)
    with av.open(str(stored)) as source, av.open(str(tmp_path / "a.mp4"), "w") as output:
        stream = output.add_stream_from_template(source.streams[0])
        turn = "h264_metadata=display_orientation=insert:rotate=90"
        marker = BitStreamFilterContext(turn, source.streams[0], stream)
        for packet in chain.from_iterable(map(marker.filter, source.demux())):
            packet.stream = stream
            output.mux(packet)
    outcome = read(tmp_path / "a.mp4")
    assert difference(outcome.thumbnail(), scene(0)) < LIKE
    assert difference(played(outcome.copy)[0].to_ndarray(format="rgb24"), scene(0)) < LIKE


@pytest.mark.parametrize("size", [(1, 1), (2, 480), (4096, 2)])
def test_a_picture_may_be_of_any_shape(tmp_path, size):
    path = write_video(tmp_path / "a.mkv", [scene(0, size)] * 2, codec="ffv1", pix_fmt="bgr0")
    assert len(played(read(path).copy)) == 2


def test_wide_pixels_are_shown_wide(tmp_path):
    def widen(output):
        output.streams.video[0].codec_context.sample_aspect_ratio = Fraction(3, 2)

    squeezed = [scene(0, (128, 128))] * 3
    outcome = read(write_video(tmp_path / "dvd.mov", squeezed, codec="mpeg4", prepare=widen))
    assert difference(outcome.thumbnail(), scene(0)) < LIKE
    assert (played(outcome.copy)[0].width, shown(outcome.copy).shape[1]) == (128, 192)
    assert difference(shown(outcome.copy), shown(tmp_path / "dvd.mov")) < LIKE


@pytest.mark.parametrize("flagged", [True, False], ids=["flagged", "unflagged tape"])
def test_interlaced_pictures_lose_their_combs(tmp_path, flagged):
    def woven(index):
        picture = np.roll(backdrop, 16 * index, axis=1)
        picture[1::2] = np.roll(backdrop, 16 * index + 8, axis=1)[1::2]
        return picture

    def combing(picture):
        rows = picture.astype(float)
        return np.abs(rows[1:-1] - (rows[:-2] + rows[2:]) / 2).mean()

    backdrop = scene(0, (320, 240) if flagged else (320, 480))
    form = {"options": {"flags": "+ildct+ilme"}} if flagged else {"codec": "ffv1"}
    path = write_video(tmp_path / "tape.mkv", map(woven, range(8)), **form)
    outcome = read(path)
    assert combing(shown(path, 4)) > 4 * combing(backdrop)
    assert combing(shown(outcome.copy, 4)) < 1.5 * combing(backdrop)
    assert combing(outcome.thumbnail(-1)) < 1.5 * combing(backdrop)
    assert len(outcome.times) == 8


@pytest.mark.parametrize("codec", ["libx264", "mpeg4"])
@pytest.mark.parametrize(("size", "tagged"), [((192, 128), True), ((1280, 720), False)])
def test_the_hd_matrix_is_honoured_or_assumed(tmp_path, size, tagged, codec):
    def tag(output):
        output.streams.video[0].codec_context.colorspace = 1 if tagged else 2

    green = np.full((size[1], size[0], 3), (30, 200, 60), np.uint8)
    frame = av.VideoFrame.from_ndarray(green).reformat(format="yuv420p", dst_colorspace="ITU709")
    frame.colorspace = 1 if tagged else 2
    outcome = read(write_video(tmp_path / "hd.mkv", [frame], codec=codec, prepare=tag))
    assert outcome.thumbnail()[20, 20].tolist() == pytest.approx([30, 200, 60], abs=4)
    if codec == "mpeg4":
        assert shown(outcome.copy)[20, 20].tolist() == pytest.approx([30, 200, 60], abs=4)


@pytest.mark.parametrize("codec", ["libx264", "mjpeg"])
def test_full_range_keeps_its_shadows_and_highlights(tmp_path, codec):
    picture = np.full((64, 64, 3), 10, np.uint8)
    picture[32:] = 245
    outcome = read(write_video(tmp_path / "a.mov", [picture], codec=codec, pix_fmt="yuvj420p"))
    assert outcome.thumbnail()[[8, 56], 8, 1].tolist() == pytest.approx([10, 245], abs=3)
    assert played(outcome.copy)[0].to_ndarray()[[8, 56], 8].tolist() == pytest.approx(
        [25, 226], abs=2
    )


def test_hdr_is_tone_mapped(tmp_path):
    def tag(output):
        codec = output.streams.video[0].codec_context
        codec.color_trc, codec.color_primaries, codec.colorspace = 16, 9, 9

    # BT.2100's perceptual quantiser, worked out here, with white at 203 nits.
    grey = scene(0).mean(axis=2, keepdims=True).repeat(3, axis=2)
    light = ((grey / 255) ** 2.4 * 203 / 10_000) ** 0.1593017578125
    signal = ((0.8359375 + 18.8515625 * light) / (1 + 18.6875 * light)) ** 78.84375
    stored = (signal * 255).round().astype(np.uint8)
    path = write_video(tmp_path / "hdr.mkv", [stored] * 2, pix_fmt="yuv420p10le", prepare=tag)
    outcome = read(path)
    assert difference(stored, grey) > 2 * LIKE
    assert difference(outcome.thumbnail(), grey) < LIKE
    assert difference(shown(outcome.copy), grey) < LIKE


def test_a_picture_of_another_shape_is_fitted_into_the_frame(tmp_path):
    first = write_video(tmp_path / "a.ts", [scene(0)] * 10)
    second = write_video(tmp_path / "b.ts", [scene(1, (64, 64))] * 10)
    (joined := tmp_path / "joined.ts").write_bytes(first.read_bytes() + second.read_bytes())
    last = shown(read(joined).copy, -1)
    assert last[:, :28].max() < 12
    assert difference(last[:, 32:160], scene(1, (128, 128))) < 2 * LIKE


def test_a_larger_cover_is_not_taken_for_the_film(tmp_path):
    def add_cover(output):
        cover = output.add_stream("mjpeg", 25, width=400, height=400, pix_fmt="yuvj420p")
        output.mux(cover.encode(av.VideoFrame.from_ndarray(scene(9, (400, 400)))))

    outcome = read(write_video(tmp_path / "film.mkv", still_shots(1), prepare=add_cover))
    assert difference(outcome.thumbnail(), scene(0)) < LIKE


@pytest.mark.parametrize("borders", [((32, 32), (0, 0)), ((0, 0), (48, 48)), ((24, 24), (36, 36))])
def test_the_analysis_sees_no_borders_but_the_thumbnail_keeps_them(tmp_path, borders):
    boxed = np.pad(scene(0), (*borders, (0, 0)))
    outcome = read(write_video(tmp_path / "boxed.mp4", [boxed] * 3))
    picture = outcome.samples[0].picture
    assert picture.shape[:2] == pytest.approx((85, 128), abs=3)
    assert min(picture[0].mean(), picture[-1].mean(), picture[:, 0].mean()) > 60
    assert difference(outcome.thumbnail(), boxed) < LIKE


def test_a_title_on_black_has_no_borders_and_a_dark_scene_keeps_those_it_had():
    title = np.zeros((72, 128, 3), np.uint8)
    cv2.putText(title, "THE END", (28, 41), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (255, 255, 255))
    assert find_borders(title, (0, 0)) == (0, 0)
    assert find_borders(title, (9, 0)) == (9, 0)
    assert find_borders(scene(0, (128, 72)), (9, 0)) == (0, 0)


def test_a_shot_of_three_frames_has_a_sample_and_a_blended_frame_is_not_it(tmp_path):
    blend = scene(0) // 2 + scene(1) // 2
    pictures = [scene(0)] * 16 + [blend] + [scene(1)] * 3 + [scene(2)] * 16
    times = [sample.time for sample in read(write_video(tmp_path / "a.mp4", pictures)).samples]
    assert [time for time in times if 0.63 < time < 0.79] in ([0.72], [0.76])


def test_no_sample_is_a_b_frame_which_is_decoded_in_haste(tmp_path):
    pictures = (np.roll(scene(0), index, axis=1) for index in range(75))
    path = write_video(tmp_path / "a.mp4", pictures, options={"x264-params": "b-adapt=0"})
    b_frames = {round(25 * f.time) for f in played(path) if f.pict_type == PictureType.B}
    assert len(b_frames) > 40
    assert not b_frames & {round(25 * sample.time) for sample in read(path).samples}


@pytest.mark.parametrize(("time", "shot"), [(0, 0), (0.99, 0), (1, 1), (2.5, 2), (99, 2)])
@pytest.mark.parametrize("name", ["h264.mp4", "mpeg2.vob"])
def test_a_frame_is_grabbed_by_its_time(tmp_path, name, time, shot):
    path = write_video(tmp_path / name, still_shots(3), **FORMS[name])
    webp = grab_thumbnail(path, time, (96, 64))
    picture = cv2.imdecode(np.frombuffer(webp, np.uint8), cv2.IMREAD_COLOR_RGB)
    assert difference(picture, scene(shot, (96, 64))) < 2 * LIKE
