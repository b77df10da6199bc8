"""A copy is for viewing: no larger than it need be, and with no text inside its streams."""

from itertools import chain

import av
import numpy as np
import pytest
from av.bitstream import BitStreamFilterContext

from sitegen.video.aac import without_notes
from tests.clips import scene, still_shots, tone, write_clip, write_video
from tests.video.probing import content, played, read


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
