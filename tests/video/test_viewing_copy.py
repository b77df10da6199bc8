"""A copy is for viewing: no larger than it need be, and with no text inside its streams."""

import struct
from fractions import Fraction
from itertools import chain

import av
import numpy as np
import pytest
from av.bitstream import BitStreamFilterContext

from sitegen.video.aac import without_notes
from tests.clips import scene, still_shots, tone, write_clip, write_video
from tests.video.probing import content, difference, payloads, played, read


def lines(copy):
    return played(copy)[0].height


def refiltered(path, bitstream_filter):
    changed = path.with_stem("refiltered")
    with av.open(str(path)) as source, av.open(str(changed), "w") as output:
        stream = output.add_stream_from_template(source.streams[0])
        filtering = BitStreamFilterContext(bitstream_filter, source.streams[0], stream)
        for packet in chain.from_iterable(map(filtering.filter, source.demux())):
            packet.stream = stream
            output.mux(packet)
    return changed


@pytest.mark.parametrize(
    ("settings", "untouched", "expected"),
    [
        ({}, True, 128),
        ({"max_lines": 128}, True, 128),
        ({"max_lines": 64}, False, 64),
        ({"crf": 23}, False, 128),
    ],
)
def test_a_stated_size_or_quality_applies_to_web_video(tmp_path, settings, untouched, expected):
    path = write_clip(tmp_path / "a.mp4", 1)
    copy = read(path, **settings).copy
    assert (content(copy, "video") == content(path, "video"), lines(copy)) == (untouched, expected)


@pytest.mark.parametrize(("size", "expected"), [((1920, 1080), 1080), ((1920, 1200), 720)])
def test_only_up_to_1080_lines_are_left_untouched(tmp_path, size, expected):
    assert lines(read(write_video(tmp_path / "a.mp4", [scene(0, size)])).copy) == expected


@pytest.mark.parametrize("name", ["a.mp4", "a.ts"])
def test_a_second_of_noise_stays_under_ten_megabits(tmp_path, name):
    noise = np.random.default_rng(0).integers(256, size=(25, 360, 640, 3), dtype=np.uint8)
    path = write_video(tmp_path / name, noise, options={"preset": "ultrafast", "qp": "20"})
    assert 8 * path.stat().st_size > 20e6
    assert 8 * read(path, crf=1).copy.stat().st_size < 10e6
    assert 8 * read(path).copy.stat().st_size < 10e6


@pytest.mark.parametrize("name", ["a.mp4", "a.ts"])
def test_messages_inside_the_picture_stream_are_left_behind(tmp_path, name):
    note = "h264_metadata=sei_user_data=086f3693-b7b3-4f2c-9653-21492feee5b8+SECRET"
    path = refiltered(write_video(tmp_path / name, still_shots(1)), note)
    assert b"SECRET" in path.read_bytes()
    copy = read(path).copy
    assert b"SECRET" not in copy.read_bytes()
    assert content(copy, "video") == content(path, "video")


def test_closed_captions_do_not_pass_through_the_encoder(tmp_path):
    """They would give away the words of a withheld passage."""
    path = write_video(tmp_path / "a.h264", still_shots(1))
    captions = b"\xb5\x00\x31GA94\x03\x41\xff\xfcHI\xff"  # ATSC A/53, with two letters.
    message, first_picture = b"\0\0\1\6\4%c%s\x80" % (len(captions), captions), b"\0\0\1\x65"
    path.write_bytes(path.read_bytes().replace(first_picture, message + first_picture))
    assert played(path)[0].side_data.get("A53_CC")
    assert b"GA94" not in read(path).copy.read_bytes()


@pytest.mark.parametrize("name", ["a.mp4", "a.ts"])
def test_a_note_inside_the_sound_is_left_behind(tmp_path, name):
    path = write_video(tmp_path / name, still_shots(1), [tone(1)])
    assert b"Lavc" in path.read_bytes()
    copy = read(path).copy
    assert b"Lavc" not in copy.read_bytes()
    assert content(copy, "audio")[-40:] == content(path, "audio")[-40:]


def test_a_data_element_is_blanked_and_a_broken_one_does_no_harm():
    assert without_notes(b"\x81\x03GPS\x21sound") == b"\x81\x03\0\0\0\x21sound"
    assert without_notes(b"\x81\xf0short") == b"\x81\xf0short"


def parameter_sets(copy):
    """Those inside the packets, which Apple's decoder does not read."""
    units = (unit for data in payloads(copy, "video") for unit in split_units(data))
    return [unit for unit in units if unit[0] & 31 in (7, 8)]


def split_units(data):
    while data:
        end = 4 + int.from_bytes(data[:4])
        yield data[4:end]
        data = data[end:]


@pytest.mark.parametrize(("profile", "untouched"), [("high", True), ("baseline", False)])
def test_a_copy_has_one_set_of_parameters(tmp_path, profile, untouched):
    with av.open(str(path := tmp_path / "joined.ts"), "w") as output:
        stream = output.add_stream("libx264", 25, width=192, height=128)
        for part, name in enumerate(("high", profile)):
            form = {"options": {"profile": name, "bf": "0"}}
            with av.open(str(write_video(tmp_path / "a.ts", still_shots(1), **form))) as source:
                for packet in filter(lambda packet: packet.size, source.demux()):
                    packet.pts = packet.dts = packet.pts + 90_000 * part
                    packet.stream = stream
                    output.mux(packet)
    copy = read(path).copy
    assert (content(copy, "video") == content(path, "video")) == untouched
    assert (len(played(copy)), parameter_sets(copy)) == (50, [])


@pytest.mark.parametrize(
    ("size", "form"),
    [
        ((192, 128), {"options": {"level": "6.2"}}),
        ((4800, 32), {}),
        ((1280, 720), {"rate": 1000}),
    ],
)
def test_no_copy_asks_more_of_a_phone_than_level_5_2(tmp_path, size, form):
    copy = read(write_video(tmp_path / "a.mp4", [scene(0, size)] * 6, **form)).copy
    with av.open(str(copy)) as container:
        codec = container.streams.video[0].codec_context
        assert codec.level <= 52
        assert codec.width <= 4096
    assert np.diff([frame.time for frame in played(copy)]).min() > 1 / 576


@pytest.mark.parametrize(("size", "matrix"), [((1280, 544), 1), ((640, 360), 6)])
def test_an_untouched_copy_states_the_matrix_that_its_thumbnails_assume(tmp_path, size, matrix):
    path = write_video(tmp_path / "a.mp4", [scene(0, size)])
    copy = read(path).copy
    assert (played(path)[0].colorspace, played(copy)[0].colorspace) == (2, matrix)
    assert content(copy, "video") == content(path, "video")


def test_a_slide_that_is_held_for_long_stays_sharp(tmp_path):
    pictures = [scene(0), scene(1), scene(2)]
    path = write_video(tmp_path / "a.mkv", pictures, stamps=[0, 100, 600], codec="ffv1")
    for frame in played(read(path).copy):
        slide = pictures[(frame.time >= 4) + (frame.time >= 24)]
        assert difference(frame.to_ndarray(format="rgb24"), slide) < 6


@pytest.mark.parametrize("codec", ["libx264", "mpeg4"], ids=["copied", "encoded"])
def test_the_tracks_header_gives_the_size_as_shown(tmp_path, codec):
    def widen(output):
        output.streams.video[0].codec_context.sample_aspect_ratio = Fraction(3, 2)

    path = write_video(tmp_path / "a.mp4", [scene(0, (128, 128))], codec=codec, prepare=widen)
    data = read(path).copy.read_bytes()
    assert struct.unpack_from(">2I", data, data.index(b"tkhd") + 80) == (192 << 16, 128 << 16)
