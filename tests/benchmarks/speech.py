"""Speech against faster-whisper's defaults: python -m tests.benchmarks.speech VIDEO [MODEL]

Both hear VIDEO, an MP4, with the same converted model and every core. Loading is not timed.
"""

import math
import os
import sys
import tempfile
import time
from pathlib import Path

from sitegen.recognise.pieces import PIECE_SECONDS
from sitegen.recognise.speech import Listener
from sitegen.video.opening import open_film, stated_length


def timed(name, hear):
    wall, processor = time.perf_counter(), time.process_time()
    words = sum(len(each.text.split()) for each in hear())
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    print(f"{name:15} {wall:6.1f} s, {processor:6.1f} s of CPU, {words} words", flush=True)
    return wall, processor


def main(video, model="openai/whisper-small"):
    from faster_whisper import WhisperModel  # After sitegen has turned ONNX's telemetry off.

    video, threads = Path(video), os.cpu_count()
    with open_film(video) as film:
        duration = stated_length(film)
    with tempfile.TemporaryDirectory() as folder:
        listener = Listener(model, Path(folder), threads)
        converted = next(filter(Path.is_dir, Path(folder).iterdir()), model)
        peer = WhisperModel(str(converted), cpu_threads=threads)

    def cues():
        for start in range(0, math.ceil(duration), PIECE_SECONDS):
            end = min(start + PIECE_SECONDS, duration)
            yield from listener.hear(video, start, end, "", lambda _: None).cues

    ours = timed("sitegen", cues)
    theirs = timed("faster-whisper", lambda: peer.transcribe(str(video))[0])
    print(f"{theirs[0] / ours[0]:.2f} times as fast ({theirs[1] / ours[1]:.2f} by CPU time)")
    print(f"{60 * ours[0] / duration:.1f} minutes for each hour of video")


if __name__ == "__main__":
    main(*sys.argv[1:])
