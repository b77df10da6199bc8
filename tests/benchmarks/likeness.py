"""How well footage is known again: `python -m tests.benchmarks.likeness FOLDER`. Needs ffmpeg.

Twenty seconds of each video are indexed. A second file is made from each: trimmed by a fraction of
a second, at another frame rate and size, and heavily compressed. Each should be found in its own
original, and in no other.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from sitegen.building.footage import SAME_SHARE
from sitegen.building.gate import EXCERPT_SHARE
from sitegen.sources.prints import Printer, PrintIndex, telling_seconds
from sitegen.video.reading import read_frames

FORMS = {
    "original": "-t 20 -vf scale=-2:240 -crf 20",
    "changed": "-ss 1.13 -vf scale=-2:144,fps=24 -crf 32",
}


def main(folder: Path, work: Path) -> None:
    names = []
    for source in sorted(folder.iterdir()):
        name = source.stem
        for form, options in FORMS.items():
            target = work / f"{name}.{form}.mp4"
            command = ["ffmpeg", "-v", "error", "-i", source, *options.split(), "-an"]
            subprocess.run(
                [*command, "-preset", "ultrafast", "-pix_fmt", "yuv420p", target], check=True
            )
            printer, source = Printer(), target
            *_, last = printer.watch(read_frames(target))
            np.save(target.with_suffix(".npy"), printer.prints(last.times[-1], ()))
        names.append(name)
    index = PrintIndex({name: work / f"{name}.original.npy" for name in names})
    shares, strangers, errors = [], [], []
    for name in names:
        overlaps = index.overlaps(file := work / f"{name}.changed.npy")
        seconds = telling_seconds(np.load(file))
        own = [each for each in overlaps if each.other == name]
        shares.append(sum(each.seconds for each in own) / seconds)
        errors += [abs(each.offset - 1.13) for each in own[:1]]
        strangers += [(name, each.other, each.seconds) for each in overlaps if each.other != name]
    print(f"{len(names)} videos; least share found {min(shares):.2f}")
    print(f"taken for the same footage: {sum(share >= SAME_SHARE for share in shares)}")
    print(f"known as withheld: {sum(share >= EXCERPT_SHARE for share in shares)}")
    print(f"worst error of the offset: {max(errors):.2f} s; found in another video: {strangers}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        main(Path(sys.argv[1]), Path(work))
