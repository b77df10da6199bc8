"""How well footage is known again: `python -m tests.benchmarks.likeness FOLDER`. Needs ffmpeg.

Twenty seconds of each video are indexed. Copies are made of each: trimmed by a fraction of a
second, at another frame rate and size, heavily compressed, and perhaps mirrored or given borders.
Each should be found in its own original, and in no other.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from sitegen.building.footage import SAME_SHARE
from sitegen.building.gate import EXCERPT_SHARE
from sitegen.sources.printing import Printer, telling_seconds
from sitegen.sources.prints import PrintIndex
from sitegen.video.reading import read_frames

TRIM_SECONDS = 1.13
FILTERS = {
    "plain": "null",
    "mirrored": "hflip",
    "letterboxed": "pad=iw:192:0:-1",
    "pillarboxed": "pad=2*trunc(iw*0.7):ih:-1:0",
}


def main(folder: Path, work: Path) -> None:
    originals = {
        video.stem: encode(video, "-t 20 -vf scale=-2:240 -crf 20", work / f"{video.stem}.mp4")
        for video in sorted(folder.iterdir())
    }
    index = PrintIndex({name: take_prints(video) for name, video in originals.items()})
    for form, change in FILTERS.items():
        options = f"-ss {TRIM_SECONDS} -vf scale=-2:144,fps=24,{change} -crf 32"
        shares, strangers, errors = [], [], []
        for name, original in originals.items():
            file = take_prints(encode(original, options, work / f"{name}.{form}.mp4"))
            overlaps = index.overlaps(file)
            own = [each for each in overlaps if each.other == name]
            shares.append(sum(each.seconds for each in own) / telling_seconds(np.load(file)))
            errors += [abs(each.offset - TRIM_SECONDS) for each in own[:1]]
            strangers += [(name, each.other, each.seconds) for each in overlaps if each not in own]
        print(f"{form}: {len(shares)} videos; least shares found {np.sort(shares)[:3].round(2)}")
        print(f"  taken for the same footage: {sum(share >= SAME_SHARE for share in shares)}")
        print(f"  known as withheld: {sum(share >= EXCERPT_SHARE for share in shares)}")
        print(f"  worst error of the offset: {max(errors):.2f} s; in another video: {strangers}")


def encode(source: Path, options: str, target: Path) -> Path:
    command = ["ffmpeg", "-v", "error", "-i", source, *options.split(), "-an"]
    subprocess.run([*command, "-preset", "ultrafast", "-pix_fmt", "yuv420p", target], check=True)
    return target


def take_prints(video: Path) -> Path:
    printer, file = Printer(), video.with_suffix(".npy")
    *_, last = printer.watch(read_frames(video))
    np.save(file, printer.prints(last.times[-1], ()))
    return file


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        main(Path(sys.argv[1]), Path(work))
