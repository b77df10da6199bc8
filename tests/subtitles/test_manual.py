"""The examples of docs/subtitles.md, read from the page."""

import os
import re
from pathlib import Path

from sitegen.subtitles.finding import find_subtitles
from sitegen.subtitles.reading import read_subtitles
from sitegen.summary import Cue

PAGE = (Path(__file__).parents[2] / "docs" / "subtitles.md").read_text(encoding="utf-8")


def test_the_files_that_are_used_and_those_that_are_named(tmp_path):
    [srt] = re.findall(r"```srt\n(.*?)```", PAGE, re.DOTALL)
    used = dict(re.findall(r"^\| `(\S+)` \| (?:`(\S+)`|not stated) \|", PAGE, re.MULTILINE))
    unused = re.findall(r", like `(\S+)`;", PAGE)
    for age, name in enumerate(["reel.mp4", *unused, *used]):
        (tmp_path / name).write_text(srt, encoding="utf-8")
        os.utime(tmp_path / name, (age, age))
    [found] = find_subtitles([tmp_path / "reel.mp4"]).values()

    assert (len(used), len(unused)) == (8, 3)
    tracks = {file.path.name: read_subtitles(file).subtitles for file in found.files}
    assert {name: track.language for name, track in tracks.items()} == used
    assert [track.kind for track in tracks.values() if track.kind] == ["sdh", "forced"]
    assert {track.cues for track in tracks.values()} == {
        (Cue(1, 3.5, "The boats go out at dawn."),)
    }
    assert [line.split(" is not used")[0] for line in found.unused] == [
        str(tmp_path / name) for name in unused
    ]
