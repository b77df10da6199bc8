"""The examples in the publishing guide and the reference, run as they are printed."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from sitegen.cli import main
from tests.manual import ROOT, examples

DOCS = ROOT / "docs"


@pytest.fixture
def readers_folder(archive, monkeypatch):
    archive.add("1962/reel.mp4")
    archive.sheet("catalogue.csv", "file,title", "1962/reel.mp4,The harbour")
    monkeypatch.chdir(archive.folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(archive.folder))
    archive.cache.rename(archive.folder / "sitegen")


def test_the_publishing_commands(archive, readers_folder):
    lines = "".join(examples("docs/publishing.md", "sh")).splitlines()
    commands = [shlex.split(line)[1:] for line in lines if line.startswith("sitegen")]
    assert [main(command) for command in commands] == [0] * 5
    assert archive.summary("1962-reel").title == "The harbour"
    hosted = (archive.folder / "hosted/1962-reel/index.html").read_text(encoding="utf-8")
    assert "https://media.example.org/tapes/1962/reel.mp4" in hosted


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
