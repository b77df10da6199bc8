"""The examples in the publishing guide and the reference, run as they are printed."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from sitegen.cli import main
from tests.clips import scene, write_video
from tests.manual import ROOT, examples

DOCS = ROOT / "docs"


@pytest.fixture
def readers_folder(archive, monkeypatch):
    archive.add("1962/reel.mp4")
    archive.sheet("catalogue.csv", "file,title", "1962/reel.mp4,The harbour")
    monkeypatch.chdir(archive.folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(archive.folder))
    archive.cache.rename(archive.folder / "sitegen")


def commands_in(page):
    lines = "".join(examples(page, "sh")).splitlines()
    return [shlex.split(line)[1:] for line in lines if line.startswith("sitegen")]


def test_the_publishing_commands(archive, readers_folder):
    commands = commands_in("docs/publishing.md") + commands_in("docs/privacy.md")
    assert [main(command) for command in commands] == [0] * 10
    assert archive.titles() == {"the-harbour": "The harbour"}
    hosted = (archive.folder / "hosted/the-harbour/index.html").read_text(encoding="utf-8")
    assert "https://media.example.org/tapes/1962/reel.mp4" in hosted


def test_the_project_file(archive, readers_folder):
    archive.sheet("sitegen.toml", *examples("docs/publishing.md", "toml"))
    archive.sheet("export.csv", "Carrier,Name,Access", "reel.mp4,Quay,Reading room")
    assert main(["build"]) == 0
    assert Path("reading-room/quay/index.html").is_file()
    assert "https://films.example.org/quay/" in Path("reading-room/sitemap.xml").read_text("utf-8")


def test_the_sheets_publish_what_the_curating_page_says(archive, readers_folder):
    for name, first in (("1962/reel.mp4", 0), ("1963/reel.mp4", 4)):
        frames = [scene(first + second // 2) for second in range(10) for _ in range(5)]
        write_video(
            archive.add(name), frames[:40] + [scene(first + 4 + 9 * (not first))] * 10, rate=5
        )
    archive.add("parade.mp4")
    for name, text in zip(
        ("catalogue", "corrections"), examples("docs/curating.md", "csv"), strict=True
    ):
        archive.sheet(f"{name}.csv", text)
    assert main(*commands_in("docs/curating.md")) == 0
    harbour, regatta = archive.summary("the-harbour"), archive.summary("the-regatta")
    assert harbour.details.extra == {"Shelf mark": "B 12"}
    shown = [harbour.keyframes[span.index] for span in harbour.spans(harbour.default_level)]
    assert len(shown) == 3
    assert (8.5, "The ferry comes in") in [(frame.time, frame.caption) for frame in shown]
    assert (archive.pictured("the-harbour"), archive.played("the-regatta")) == ({0, 2, 3}, {6, 8})
    assert regatta.chapters[-1].title == "The finish"
    for text in ("A wedding", "The parade", "Donor", "the family asked", "quarrel"):
        assert not archive.mentions(text)


@pytest.mark.parametrize(
    "script", examples("docs/reference.md", "python"), ids=["build", "two steps"]
)
def test_the_python_examples_run_as_scripts_with_no_guard(archive, readers_folder, script):
    Path("example.py").write_text(script, encoding="utf-8")
    command = [sys.executable, "-P", "-W", "error", "example.py"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert str(archive.folder) in done.stdout


def test_the_reference_has_every_option(capsys):
    with pytest.raises(SystemExit):
        main(["build", "--help"])
    options = set(re.findall(r"--[a-z-]+", capsys.readouterr().out)) - {"--help"}
    reference = (DOCS / "reference.md").read_text(encoding="utf-8")
    assert {option for option in options if f"`{option}" not in reference} == set()
