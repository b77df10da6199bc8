"""Train the shot detector, and score it on videos that it has not seen.

STILLS holds JPEG photographs, at any depth. Each SET holds videos in footage/, and for each video
NAME a file labels/NAME.json, with times in seconds:

    {"transitions": [{"start": 4.0, "end": 4.0}], "unsure": [[0.0, 2.5]]}

A cut starts and ends on the new shot's first frame. The sets share the made-up reels equally.
"""

import argparse
from pathlib import Path

from threadpoolctl import threadpool_limits

from sitegen.shots.networks import WEIGHTS
from sitegen.training.shots.fitting import save, train
from sitegen.training.shots.labelled import make_footage
from sitegen.training.shots.scoring import score_held_out
from sitegen.training.shots.sources import read_set, read_still


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m sitegen.training.shots",
        description=__doc__,
        formatter_class=argparse.RawTextHelpFormatter,
    )
    parser.add_argument("stills", metavar="STILLS", type=Path)
    parser.add_argument("sets", metavar="SET", type=Path, nargs="+")
    parser.add_argument("--reels", type=int, default=3600, help="how many reels to make up")
    parser.add_argument("--output", type=Path, default=WEIGHTS, help="where to write the weights")
    parser.add_argument("--held-out", action="store_true", help="also score unseen videos")
    args = parser.parse_args()
    stills = [read_still(path) for path in sorted(args.stills.rglob("*.jpg"))]
    sets = [read_set(folder) for folder in args.sets]
    with threadpool_limits(1):  # Sums, and so the weights, would vary with the cores.
        footage = [make_footage(videos, stills, args.reels // len(sets)) for videos in sets]
        save(train([labelled for each in footage for own in each for labelled in own]), args.output)
        if args.held_out:
            for folder, folds in zip(args.sets, score_held_out(sets, footage), strict=True):
                each = ", ".join(f"{fold.f1:.3f}" for fold in folds)
                print(f"{folder}: {sum(folds[1:], folds[0])}. Each fold: {each}")


if __name__ == "__main__":
    main()
