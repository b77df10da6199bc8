"""An archive of small clips. They are analysed once, and each test gets a copy of that cache."""

import shutil

import pytest

import sitegen
from sitegen import api
from sitegen.workers import local
from tests.building.helpers import CLIPS, FAULTY_WORKER, Archive, InProcess
from tests.clips import scene, tone, write_video


@pytest.fixture(scope="session")
def stock(tmp_path_factory):
    """The clips, of one-second shots, and their cache."""
    folder = tmp_path_factory.mktemp("stock")
    clips = []
    for name, scenes in CLIPS.items():
        size = (144, 96) if "again" in str(name) else (192, 128)
        frames = [frame for seed in scenes for frame in [scene(seed, size)] * 25]
        clips.append(write_video(folder / f"{name}.mp4", frames, [tone(len(scenes))]))
    assert not sitegen.build(clips, folder / "site", cache=folder / "cache", jobs=1).failures
    return folder


@pytest.fixture
def archive(stock, tmp_path, monkeypatch, request):
    """Its jobs run in this process, and are listed in `jobs`, unless a test needs real workers."""
    shutil.copytree(stock / "cache", tmp_path / "cache")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    archive, runner = Archive(tmp_path, stock), InProcess()
    archive.jobs = runner.jobs
    if not {"real_workers", "faulty_worker"} & set(request.fixturenames):
        monkeypatch.setattr(api, "_runner", lambda options: runner)
    return archive


@pytest.fixture
def real_workers():
    pass


@pytest.fixture
def faulty_worker(monkeypatch):
    monkeypatch.setattr(local, "PROGRAM", FAULTY_WORKER)
