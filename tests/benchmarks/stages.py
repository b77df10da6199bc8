"""The CPU seconds of each stage of a build: python -m tests.benchmarks.stages VIDEO...

The stages run one after another, on one thread, so the video's samples must fit in memory.
"""

import os
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"


@contextmanager
def stage(name):
    start = time.process_time()
    yield
    print(f"  {name:36} {time.process_time() - start:6.3f}")


with stage("imports"):
    import av

    from sitegen import pipeline, summarise
    from sitegen.exports.writing import write_exports
    from sitegen.settings import Settings
    from sitegen.site.video_page import write_video_page
    from sitegen.video.cuts import Cut
    from sitegen.video.reading import read_video


def measure(video, folder):
    settings = Settings()
    with stage("(decoding alone)"), av.open(str(video)) as container:
        container.streams.video[0].codec_context.thread_count = 1
        frame_count = sum(1 for _ in container.decode(video=0))
    with stage("decoding, sampling and the copy"):
        copies = {folder / "video.mp4": Cut()}
        reading = read_video(video, list, copies, settings.copy, lambda _: None, 1)
    with stage("shots"):
        events = list(pipeline.find_transitions(pipeline.with_nearby_luma(reading.result)))
    with stage("keyframes"):
        candidates = list(pipeline.pick_keyframes(events))
    with stage("thumbnails"):
        for candidate in candidates:
            candidate.sample.thumbnail()
    with stage("removal, signatures and scenes"):
        described = list(pipeline.describe(iter(candidates), pipeline.load_classifiers(None)))
    whole = summarise(video, cache=folder)
    summary, folder = whole.summary, whole.folder
    with stage("levels"):
        pipeline.arrange(described, summary.shots, as_published=False)
    with stage("page"):
        write_video_page(summary, folder, "video", settings.site)
    with stage("exports"):
        write_exports(summary, folder, "video", settings.site)
    print(f"  {frame_count} frames, {len(summary.shots)} shots, {len(candidates)} keyframes")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(name)
        with tempfile.TemporaryDirectory() as work:
            measure(Path(name), Path(work))
