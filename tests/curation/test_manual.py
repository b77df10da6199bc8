"""The examples of docs/curating.md, read from the page."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

from sitegen.curation.publishing import Publish

from sitegen.curation.applying import apply_corrections
from sitegen.curation.catalogue import read_catalogue
from sitegen.curation.corrections import read_corrections
from sitegen.summary import Cue, read_summary
from tests.clips import write_clip
from tests.summaries import made_up_summary

PAGE = (Path(__file__).parents[2] / "docs" / "curating.md").read_text(encoding="utf-8")
COMMAND, CATALOGUE, CORRECTIONS, SRT = re.findall(r"```\w+\n(.*?)```", PAGE, re.DOTALL)
VIDEOS = ["1962/reel.mp4", "1963/reel.mp4", "parade.mp4"]


def test_the_catalogue(tmp_path):
    (tmp_path / "c.csv").write_text(CATALOGUE, encoding="utf-8")
    catalogue = read_catalogue(tmp_path / "c.csv", VIDEOS)
    decisions = [entry.publish for entry in catalogue.entries.values()]
    assert (decisions, catalogue.warnings) == ([Publish.YES, Publish.NO, Publish.UNDECIDED], ())


def test_the_corrections(tmp_path):
    (tmp_path / "c.csv").write_text(CORRECTIONS, encoding="utf-8")
    rows = read_corrections(tmp_path / "c.csv", VIDEOS).by_video["1962/reel.mp4"]
    corrected = apply_corrections(made_up_summary(5, 2.0), rows)
    summary = corrected.summary
    assert [keyframe.time for keyframe in summary.keyframes] == [1, 5, 7, 8.5, 9]
    assert (summary.poster_frame.time, summary.default_level, corrected.warnings) == (5, 2, ())


def test_the_command_publishes_what_the_page_says(tmp_path):
    files = {"catalogue.csv": CATALOGUE, "corrections.csv": CORRECTIONS, "tapes/1962/reel.srt": SRT}
    for video in VIDEOS:
        (tmp_path / "tapes" / video).parent.mkdir(parents=True, exist_ok=True)
        seconds = 2.0 if video == VIDEOS[0] else 0.2
        write_clip(tmp_path / "tapes" / video, shots=5, seconds_each=seconds)
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    subprocess.run([sys.executable, "-m", *shlex.split(COMMAND)], cwd=tmp_path, check=True)

    [folder] = [file.parent for file in (tmp_path / "site").glob("*/summary.json")]
    summary = read_summary(folder)
    assert (summary.title, summary.details.extra) == ("The harbour", {"Shelf mark": "B 12"})
    assert summary.subtitles[0].cues == (Cue(1, 3.5, "The boats go out at dawn."),)
    shown = [summary.keyframes[span.index] for span in summary.spans(summary.default_level)]
    assert len(shown) == 3
    assert (8.5, "The ferry comes in") in [(frame.time, frame.caption) for frame in shown]
    assert not any(3 <= frame.time < 4 for frame in summary.keyframes)
    named = {folder / frame.image for frame in (*summary.keyframes, *summary.removed)}
    assert set(folder.glob("thumbs/*")) == named
    written = b"".join(
        file.read_bytes() for file in (tmp_path / "site").rglob("*") if file.is_file()
    )
    assert not re.search(b"A wedding|The parade|Donor|the family asked", written)
