import shutil

import pytest

from sitegen.cli import main
from tests.building.helpers import work_in_process
from tests.clips import RATE, scene, write_clip, write_video
from tests.editor.running import serving


@pytest.fixture(scope="session")
def editors_tapes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tapes")
    write_clip(folder / "reel.mp4", shots=6, seconds_each=2)
    write_video(folder / "other.mp4", [scene(50)] * RATE + [scene(51)] * RATE)
    return folder


@pytest.fixture
def project(tmp_path, editors_tapes, monkeypatch):
    """The folder of a new project, which is also the current one. The reel has six 2 s shots."""
    shutil.copytree(editors_tapes, tmp_path / "project/tapes")
    monkeypatch.chdir(tmp_path / "project")
    work_in_process(monkeypatch)
    assert main(["init", "tapes"]) == 0
    return tmp_path / "project"


@pytest.fixture
def editor(project):
    with serving(project / "sitegen.toml") as client:
        client.page("videos/none/")  # Wait until it is open, or it may read a half-written sheet.
        yield client
