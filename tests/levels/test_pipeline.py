"""The settings reach their stages, and a part of a video is summarised on its own."""

from dataclasses import replace

import numpy as np
import pytest

from sitegen.classifiers.weights import save_weights
from sitegen.pipeline import analyse, summarise_part
from sitegen.postprocess.levels import arrange
from sitegen.records import Analysis, Transition
from sitegen.settings import AnalysisSettings
from sitegen.summary import Reason, Shot, Source
from sitegen.video.reading import Reading, read_frames
from tests.classifiers.test_shipped import SHIPPED
from tests.classifiers.test_snow import under_bars
from tests.clips import scene, still_shots, write_video
from tests.levels.frames import film
from tests.levels.test_chapters import with_a_doubtful_shot

DEFAULTS = AnalysisSettings()


def reading_of(frames, shots):
    cuts = tuple(Transition(shot.start, shot.start) for shot in shots[1:])
    source = Source("v.mp4", shots[-1].end, 320, 240, 25)
    return Reading(Analysis(cuts, tuple(frames)), source, (320, 240), ())


def analysed(pictures, folder, settings=DEFAULTS):
    video = write_video(folder / "v.mp4", pictures)
    return analyse(read_frames(video), folder, settings, threads=1).described


def test_as_published_chooses_the_papers_levels():
    frames, shots = film([1, 1, 2, 3, 3, 3, 1, 4, 2, 2])
    found = {}
    for as_published in (False, True):
        summary = summarise_part(reading_of(frames, shots), AnalysisSettings(as_published), 0, 20)
        found[as_published] = summary.keyframes
        assert summary.keyframes == arrange(frames, shots, as_published).keyframes
    assert found[False] != found[True]


def test_a_users_network_decides_what_is_removed(tmp_path):
    output = np.zeros_like(SHIPPED.network.output)
    output[-1, 1 + list(SHIPPED.network.reasons).index(Reason.LEADER)] = 20
    save_weights(replace(SHIPPED.network, output=output), tmp_path)
    for weights, reason in ((None, None), (tmp_path, Reason.LEADER)):
        frames = analysed(still_shots(2), tmp_path, AnalysisSettings(weights=weights))
        assert [frame.verdict.reason for frame in frames] == [reason] * 2


def test_a_users_forest_decides_the_scene(tmp_path):
    votes = np.full_like(SHIPPED.forest.votes, (51, 0, 204))
    save_weights(replace(SHIPPED.forest, votes=votes), tmp_path)
    [frame] = analysed(still_shots(1), tmp_path, AnalysisSettings(weights=tmp_path))
    assert frame.semantic == pytest.approx([0.2, 0, 0.8])


def test_snow_is_judged_with_the_frames_around_it(tmp_path):
    frames = analysed((under_bars(step).astype(np.uint8) for step in range(20)), tmp_path)
    assert {frame.verdict.reason for frame in frames} == {Reason.SNOW}


def test_a_keyframe_keeps_its_seconds_variation_and_shape(tmp_path):
    pan = [np.roll(scene(1), step // 4, axis=1) for step in range(50)]
    still, moving = analysed([*[scene(0)] * 25, *pan], tmp_path)
    assert (still.seconds, moving.seconds) == pytest.approx((1, 2), abs=0.3)
    assert still.variation < 0.001 < moving.variation
    assert still.aspect == pytest.approx(1.5, abs=0.01)


def test_a_part_has_its_own_times_and_nothing_from_outside():
    summary = summarise_part(reading_of(*film(range(6))), DEFAULTS, 2.5, 8.5)
    assert summary.shots == (Shot(0, 1.5), Shot(1.5, 3.5), Shot(3.5, 5.5), Shot(5.5, 6))
    assert [key.time for key in summary.keyframes] == [0.5, 2.5, 4.5]
    assert summary.source.duration == summary.keyframes[-1].end == 6


def test_a_part_without_a_keyframe_gets_one_in_its_middle():
    summary = summarise_part(reading_of(*film([1, 2])), DEFAULTS, 1.2, 1.8)
    assert [(key.start, key.time, key.end) for key in summary.keyframes] == [(0, 0.3, 0.6)]


def test_fades_reach_the_chapters():
    reading = reading_of(*with_a_doubtful_shot())
    for fade in (150, 155):
        changes = tuple(
            Transition(fade - 1, fade + 1) if cut.start == fade else cut
            for cut in reading.result.transitions
        )
        faded = replace(reading, result=replace(reading.result, transitions=changes))
        assert summarise_part(faded, DEFAULTS, 10, 305).chapters[1].start == fade - 10
