"""Train the shot detector, and score it on videos that it has not seen.

    python -m sitegen.training.shots FOOTAGE LABELS STILLS [--held-out]

FOOTAGE holds videos and STILLS holds JPEG photographs, at any depth. LABELS holds NAME.json for
each video NAME, with times in seconds:

    {"transitions": [{"kind": "cut", "start": 4.0, "end": 4.0}], "unsure": [[0.0, 2.5]]}

The labels only say where the clean shots are: every transition learnt from is made up.
"""

import argparse
from pathlib import Path

from sitegen.shots.networks import WEIGHTS
from sitegen.training.shots.fitting import save, train
from sitegen.training.shots.lessons import (
    make_lessons,
)
from sitegen.training.shots.scoring import score_held_out
from sitegen.training.shots.sources import read_still, read_video


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    for folder in "footage", "labels", "stills":
        parser.add_argument(folder, type=Path)
    parser.add_argument("--reels", type=int, default=4000, help="how many reels to make up")
    parser.add_argument("--output", type=Path, default=WEIGHTS, help="where to write the weights")
    parser.add_argument("--held-out", action="store_true", help="also score unseen videos")
    args = parser.parse_args()
    videos = [read_video(path, args.labels) for path in sorted(args.footage.iterdir())]
    stills = [read_still(path) for path in sorted(args.stills.rglob("*.jpg"))]
    lessons = make_lessons(videos, stills, args.reels)
    save(train([lesson for own in lessons for lesson in own]), args.output)
    if args.held_out:
        print(score_held_out(videos, lessons))


if __name__ == "__main__":
    main()
