"""An archive of small clips. They are analysed once, and each test gets a copy of that cache."""

import shutil

import pytest

import sitegen
from sitegen.workers import local
from tests.building.helpers import FAULTY_WORKER, Archive
from tests.clips import write_clip


@pytest.fixture(scope="session")
def stock(tmp_path_factory):
    """Clips 2.mp4, 3.mp4 and 4.mp4, of so many one-second shots, and their cache."""
    folder = tmp_path_factory.mktemp("stock")
    clips = [write_clip(folder / f"{shots}.mp4", shots) for shots in (2, 3, 4)]
    assert not sitegen.build(clips, folder / "site", cache=folder / "cache", jobs=1).failures
    return folder


@pytest.fixture
def archive(stock, tmp_path):
    shutil.copytree(stock / "cache", tmp_path / "cache")
    return Archive(tmp_path, stock)


@pytest.fixture
def faulty_worker(monkeypatch):
    monkeypatch.setattr(local, "PROGRAM", FAULTY_WORKER)
