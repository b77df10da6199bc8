"""What the benchmarks of whole builds share: making inputs, and timing a command."""

import shlex
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

EXAMPLE = Path(__file__).parents[2] / "example_site" / "sample-tape" / "video.mp4"
WEB = "-c:v libx264 -preset veryfast -pix_fmt yuv420p -c:a aac"


def timed(*command):
    """Run a command in a new, empty folder."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - start


def build_command(*inputs):
    return "sitegen", "build", *inputs, "-o", "site", "--cache", "cache"


def seconds_and_megabytes(*command, folder=None):
    """Run a command, and return its seconds and the peak memory of it and its workers together."""
    with tempfile.TemporaryDirectory() as empty:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            command, cwd=folder or empty, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.05)
        assert process.returncode == 0
        return time.perf_counter() - start, peak / 1e6


def made(path, source, seconds, options):
    """`source`, looped or cut to `seconds` and saved with ffmpeg's `options`, unless it exists."""
    if not path.exists():
        unfinished = path.with_stem("unfinished")
        command = ["ffmpeg", "-v", "error", "-y", "-stream_loop", "-1", "-i", source]
        subprocess.run(
            [*command, "-t", str(seconds), *shlex.split(options), unfinished], check=True
        )
        unfinished.rename(path)
    return path
