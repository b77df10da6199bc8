"""Programmes and withheld passages: each copy holds its own part, and no trace of the rest."""

from fractions import Fraction

import av
import numpy as np
import pytest

from sitegen.settings import CopySettings
from sitegen.summary import Passage
from sitegen.video import passes
from sitegen.video.copied_picture import CopiedPicture
from sitegen.video.cuts import Cut
from sitegen.video.reading import read_video
from tests.clips import SAMPLE_RATE, scene, still_shots, tone, write_clip, write_video
from tests.video.probing import difference, heard, played, read

CARD = "card"


def counting(count):
    """Frames that show their own numbers, as eight black or white bars."""
    for number in range(count):
        bars = np.unpackbits(np.uint8([number + 1])) * np.uint8(255)
        yield np.tile(bars.repeat(8)[None, :, None], (32, 1, 3))


def numbers(copy):
    rows = [frame.to_ndarray(format="gray")[16, 4::8] for frame in played(copy)]
    return [CARD if np.ptp(row) < 3 else int(np.packbits(row > 128)[0]) - 1 for row in rows]


def copies_of(path, *cuts):
    copies = {path.with_name(f"{path.stem} {index}.mp4"): cut for index, cut in enumerate(cuts)}
    assert read_video(path, None, copies, CopySettings(), lambda _: None, 1).result is None
    return list(copies)


@pytest.mark.parametrize("name", ["a.mp4", "a.ts", "a.avi"])
def test_each_programme_starts_at_zero_with_its_own_frames_and_sound(tmp_path, name):
    sound = np.concatenate([tone(1, hertz) for hertz in (300, 500, 700, 900)])
    path = write_video(tmp_path / name, counting(100), [sound])
    late, early, whole, again, beyond = copies_of(path, Cut(3), Cut(1, 2), Cut(), Cut(), Cut(9, 10))
    for copy, first, pitch in ((early, 25, 500), (late, 75, 900)):
        assert numbers(copy) == list(range(first, first + 25))
        assert [frame.time for frame in played(copy)] == pytest.approx(np.arange(25) / 25)
        samples, rate, _ = heard(copy)
        assert samples.shape[1] / rate == pytest.approx(1, abs=0.07)
        assert np.abs(np.fft.rfft(samples[0], rate)).argmax() == pitch
    assert numbers(whole) == numbers(again) == list(range(100))
    assert not beyond.exists()


@pytest.mark.parametrize(
    ("start", "end", "gone"),
    [(1, 2, range(29, 60)), (1.001, 2.002, range(30, 60)), (0.033, 0.067, [1]), (0.49, 0.49, [14])],
)
def test_every_frame_that_overlaps_a_passage_goes_and_no_other(tmp_path, start, end, gone):
    path = write_video(tmp_path / "a.mp4", counting(70), rate=Fraction(30_000, 1001))
    [copy] = copies_of(path, Cut(withheld=(Passage(start, end),)))
    assert numbers(copy) == [CARD if number in gone else number for number in range(70)]
    assert [frame.time for frame in played(copy)] == [frame.time for frame in played(path)]


def test_a_held_frame_opens_a_programme_and_goes_with_any_passage_in_it(tmp_path):
    path = write_video(tmp_path / "slides.mp4", counting(4), stamps=[0, 100, 200, 201])
    part, withheld = copies_of(path, Cut(2, 6), Cut(withheld=(Passage(5, 6),)))
    assert (numbers(part), [frame.time for frame in played(part)]) == (
        [0] * 4 + [1] * 4,
        [step / 2 for step in range(8)],
    )
    assert numbers(withheld) == [0] * 8 + [CARD] * 8 + [2, 3]


def test_a_published_copy_can_be_cut_again(tmp_path):
    path = write_video(tmp_path / "a.mkv", counting(100), [tone(4)], codec="ffv1")
    [first] = copies_of(path, Cut(1, 4, (Passage(1.4, 1.8),)))
    [second] = copies_of(first, Cut(withheld=(Passage(2, 2.4),)))
    gone = [*range(35, 45), *range(75, 85)]
    assert numbers(second) == [CARD if number in gone else number for number in range(25, 100)]
    [samples], rate, _ = heard(second)
    level = np.abs(samples[: 3 * rate]).reshape(30, -1).max(axis=1)
    assert list(np.flatnonzero(level < 0.2)) == [4, 5, 6, 7, 20, 21, 22, 23]
    assert not samples[2 * rate : round(2.4 * rate)].any()


@pytest.mark.parametrize("cut", [Cut(withheld=(Passage(0.4, 0.8),)), Cut(0.8), Cut(0, 0.4)])
def test_what_is_left_out_has_no_effect_on_a_copy(tmp_path, cut):
    def copy_with(secret):
        pictures = [np.roll(scene(0, (96, 64)), 3 * index, axis=1) for index in range(30)]
        pictures[10:20] = [picture // 2 + scene(secret, (96, 64)) // 2 for picture in pictures[:10]]
        sound = tone(1.2)
        sound[round(0.4 * SAMPLE_RATE) : round(0.8 * SAMPLE_RATE)] = tone(0.4, 1000 * secret)
        interlaced = {"options": {"flags": "+ildct", "qp": "0"}, "sound_codec": "pcm_s16le"}
        path = write_video(tmp_path / f"{secret}.mov", pictures, [sound], **interlaced)
        return copies_of(path, cut)[0].read_bytes()

    assert copy_with(1) == copy_with(2)


def test_nothing_is_decoded_far_past_the_last_cut(tmp_path, monkeypatch):
    def noting(path, time):
        times.append(time)

    times = []
    monkeypatch.setattr(passes, "check_length", noting)
    path = write_video(tmp_path / "a.mkv", counting(250), [tone(10)])
    reading = read_video(path, None, {tmp_path / "b.mp4": Cut(0, 1)}, CopySettings(), float, 1)
    assert 1 <= max(times) < 1.5
    assert reading.warnings == ()


@pytest.mark.parametrize("codec", ["libx264", "mpeg4"])
def test_the_analysis_does_not_depend_on_the_copies(tmp_path, codec):
    def seen(outcome):
        samples = [(s.time, s.picture.tobytes(), s.thumbnail()) for s in outcome.samples]
        return outcome.source, outcome.luma.tobytes(), samples

    pictures = [np.roll(scene(0, (960, 800)), 9 * index, axis=1) for index in range(6)]
    path = write_video(tmp_path / "a.mp4", pictures, codec=codec)
    alone = seen(read(path, cut=None))
    part = Cut(0.04, 0.2, (Passage(0.1, 0.12),))
    for choices in ({}, {"cut": part}, {"max_lines": 64}, {"max_lines": 1080, "crf": 40}):
        assert seen(read(path, **choices)) == alone


def test_a_copy_that_cannot_be_left_untouched_does_not_change_the_analysis(tmp_path, monkeypatch):
    def refuse(self, packet):
        raise av.InvalidDataError(0, "The muxer refuses it.")

    pictures = [np.roll(scene(0), index, axis=1) for index in range(20)]
    path = write_video(tmp_path / "a.mp4", pictures)
    alone = read(path, cut=None)
    monkeypatch.setattr(CopiedPicture, "write", refuse)
    outcome = read(path)
    assert np.array_equal(outcome.luma, alone.luma)
    assert len(played(outcome.copy)) == 20


def test_a_programme_after_the_sound_has_ended_is_silent(tmp_path):
    path = write_video(tmp_path / "a.mp4", still_shots(3), [tone(1)])
    [copy] = copies_of(path, Cut(2))
    assert difference(played(copy)[0].to_ndarray(format="rgb24"), scene(2)) < 6
    assert not heard(copy)[0].any()


def test_progress_only_rises_when_a_copy_follows_the_analysis(tmp_path):
    shares, copies = [], {tmp_path / "b.mp4": Cut(0, 5)}
    read_video(write_clip(tmp_path / "a.mp4", 8), list, copies, CopySettings(), shares.append, 1)
    assert shares == sorted(shares)
    assert shares[-1] == 1
