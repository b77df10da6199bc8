"""Training on folders, as an archive would."""

import shlex
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from sitegen.classifiers.forest import SCENES
from sitegen.classifiers.weights import load_classifiers
from sitegen.cli import main
from sitegen.errors import SitegenError
from sitegen.postprocess.features import measure
from sitegen.summary import Reason
from sitegen.training.drawing import resized
from sitegen.training.folders import read_classes, read_picture
from sitegen.training.train import train
from tests.classifiers.test_shipped import verdict_on
from tests.clips import scene, write_clip, write_video
from tests.test_manual import examples


def ignore(_share):
    pass


def save(picture, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(picture).save(path)


def of_class(label, seed):
    """Stand-ins that differ in texture: upright streaks, level streaks and a blur."""
    smear = {"indoor": (1, 60), "outdoor": (60, 1), "closeup": (12, 12)}[label]
    return resized(cv2.blur(scene(seed), smear))


def save_scenes(folder, sources, each):
    for label in SCENES:
        for seed in range(sources * each):
            save(of_class(label, seed), folder / label / f"reel {seed % sources}" / f"{seed}.png")


def test_the_network_learns_generated_junk_and_an_archives_own(tmp_path):
    for seed in range(20):
        save(scene(seed), tmp_path / "in" / "keep" / f"{seed}.png")
    own_leader = resized(scene(50) // np.uint8([1, 8, 1]))
    save(own_leader, tmp_path / "in" / "leader" / "ours.png")
    shares = []
    report = train("junk", tmp_path / "in", tmp_path / "out", shares.append)

    pictures = [resized(scene(99)), own_leader, np.zeros((96, 128, 3), np.uint8)]
    verdicts = [
        verdict_on(picture, load_classifiers(tmp_path / "out").network) for picture in pictures
    ]
    assert [verdict.reason for verdict in verdicts] == [None, Reason.LEADER, Reason.BLACK]
    assert verdict_on(own_leader).reason is None
    assert "21 pictures" in report
    assert "% of the junk" in report
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_the_forest_learns_an_archives_classes(tmp_path):
    save_scenes(tmp_path / "in", sources=2, each=5)
    report = train("scenes", tmp_path / "in", tmp_path / "out", ignore)
    unseen = [of_class(label, 99) for label in SCENES]
    forest = load_classifiers(tmp_path / "out").forest
    shares = forest.classify(measure(unseen).scene)
    assert shares.argmax(axis=1).tolist() == [0, 1, 2]
    assert "100.0% of 30 were right" in report


def test_the_report_tests_on_sources_that_were_not_learnt_from(tmp_path):
    for index, label in enumerate(SCENES):
        for seed in range(4):
            save(of_class(label, seed), tmp_path / label / "honest" / f"{seed}.png")
            save(of_class(SCENES[index - 1], seed), tmp_path / label / "muddled" / f"{seed}.png")
    assert ", 0.0% of 24 were right" in train("scenes", tmp_path, tmp_path / "out", ignore)


@pytest.mark.parametrize("kind", ["junk", "scenes"])
def test_one_source_trains_untested_and_always_alike(tmp_path, kind):
    save_scenes(tmp_path / "scenes", sources=1, each=1)
    save(scene(0), tmp_path / "junk" / "keep" / "only.png")
    for output in "ab":
        assert "not tested" in train(kind, tmp_path / kind, tmp_path / output, ignore)
    first, second = ((tmp_path / output / f"{kind}.npz").read_bytes() for output in "ab")
    assert first == second


def test_the_manuals_commands(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(scene(0), Path("pictures/junk/keep/only.png"))
    save_scenes(Path("pictures/scenes"), sources=1, each=1)
    Path("videos").mkdir()
    write_clip("videos/reel.mp4")
    commands = examples("docs/training.md", "sh")[0].splitlines()
    assert [main(shlex.split(command)[1:]) for command in commands] == [0, 0, 0]
    assert {path.name for path in Path("weights").iterdir()} == {"junk.npz", "scenes.npz"}
    assert Path("site/reel/summary.json").exists()


def test_videos_give_frames_but_no_blank_ones_to_keep(tmp_path):
    for label in ("keep", "black"):
        (tmp_path / label).mkdir()
        write_video(tmp_path / label / "tape.mp4", [scene(0)] * 75 + [scene(0) * 0] * 50)
    (tmp_path / "keep" / "notes.txt").write_text("Not a picture.")
    (tmp_path / "keep" / "._tape.mp4").write_text("Left by macOS.")
    found = read_classes(tmp_path, ["keep"], ["black"], ignore)
    assert [item.label for item in found] == ["black"] * 3 + ["keep"] * 2


def test_sixteen_bit_scans_keep_their_tones(tmp_path):
    save(np.full((30, 40), 100 * 257, np.uint16), tmp_path / "scan.tif")
    assert (read_picture(tmp_path / "scan.tif") == np.full((96, 128, 3), 100)).all()


@pytest.mark.parametrize(
    ("kind", "files", "message"),
    [
        ("junk", [], "no such folder"),
        ("scenes", ["indoor/a.png", "outdoor/a.png"], "no subfolder named closeup"),
        ("junk", ["keep/a.png", "rubbish/a.png"], "rubbish: not the name of a class.*burnt_out"),
        ("junk", ["keep/a.txt"], "keep: holds no usable pictures"),
        ("junk", ["keep/a.png"], r"a\.png: not a readable picture"),
        ("junk", ["keep/a.mp4"], r"a\.mp4"),
    ],
)
def test_bad_folders_are_explained(tmp_path, kind, files, message):
    for path in (tmp_path / "in" / name for name in files):
        path.parent.mkdir(parents=True)
        path.write_text("Not a picture.")
    with pytest.raises(SitegenError, match=message):
        train(kind, tmp_path / "in", tmp_path / "out", ignore)
    assert not (tmp_path / "out").exists()


def test_an_output_that_is_a_file_is_explained(tmp_path):
    save(scene(0), tmp_path / "keep" / "a.png")
    with pytest.raises(SitegenError, match="cannot write weights"):
        train("junk", tmp_path, tmp_path / "keep" / "a.png", ignore)
