"""The CPU time of building 1,000 unchanged videos: `python -m tests.benchmarks.rebuild VIDEO`.

Every video has a title and a caption, and the catalogue is timed with and without 100,000 rows
for files that are not there.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

VIDEOS, ABSENT = 1000, 100_000


def cpu_seconds(folder: Path) -> float:
    before = os.times()
    command = [sys.executable, "-m", "sitegen", "build", "--cache", "cache"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return sum(os.times()[2:4]) - sum(before[2:4])


def main(video: Path, folder: Path) -> None:
    names = [f"{1950 + number % 40}/{number}{video.suffix}" for number in range(VIDEOS)]
    for name in names:
        (folder / "tapes" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(video, folder / "tapes" / name)
    catalogue = ["file,title,date,publish", *(f"{name},Tape {name},1962,yes" for name in names)]
    corrections = ["file,time,action,text", *(f"{name},0,caption,A start" for name in names)]
    (folder / "sitegen.toml").write_text(
        'sources = ["tapes"]\ncatalogue = "catalogue.csv"\ncorrections = "corrections.csv"'
    )
    (folder / "corrections.csv").write_text("\n".join(corrections))
    for absent in (0, ABSENT):
        others = (f"elsewhere/{number}.mov,Other {number},1970,no" for number in range(absent))
        (folder / "catalogue.csv").write_text("\n".join([*catalogue, *others]))
        cpu_seconds(folder)
        print(f"{absent} other rows: {min(cpu_seconds(folder) for _ in range(3)):.2f} s of CPU")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        main(Path(sys.argv[1]), Path(work))
