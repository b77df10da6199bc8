"""Make example_site/ anew: python -m tests.example.make (needs the `example` extra)."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from tests.clips import tone, write_video
from tests.example import film, tour

HERE = Path(__file__).parent
SITE = HERE.parent.parent / "example_site"


def write_masters(folder):
    pictures = list(film.tape())
    line_up = np.zeros(len(tone(len(pictures) / film.RATE)))
    line_up[: len(tone(4))] = tone(4, 1000) / 6
    write_video(folder / "sample tape.mp4", pictures, [line_up], options={"crf": "26"})
    write_video(folder / "talk.mp4", tour.pictures(), [tour.narration()], options={"crf": "28"})
    shutil.copy(film.bunny_clip(), folder / "big buck bunny.mp4")
    for subtitles in HERE.glob("*.srt"):
        shutil.copy(subtitles, folder)


def main():
    with tempfile.TemporaryDirectory() as work:
        (masters := Path(work) / "masters").mkdir()
        write_masters(masters)
        for name in ("sitegen.toml", "catalogue.csv", "corrections.csv"):
            shutil.copy(HERE / name, work)
        shutil.rmtree(SITE, ignore_errors=True)
        subprocess.run([sys.executable, "-m", "sitegen", "build", "-o", SITE], cwd=work, check=True)
        shutil.rmtree(SITE / ".sitegen")  # Its ledger is not kept.


if __name__ == "__main__":
    main()
