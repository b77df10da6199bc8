"""Whole builds from an empty cache, side by side with PySceneDetect and ffmpeg.

    python -m tests.benchmarks.speed WORK [SOURCE] [--also VIDEO...]

The inputs are made from SOURCE and kept in the folder WORK. Each figure is the median of the
runs' ratios. Needs sitegen, scenedetect, ffmpeg and taskset on PATH, with compiled bytecode.
"""

import argparse
import shlex
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from tests.benchmarks.running import EXAMPLE, WEB, build_command, made, seconds_and_megabytes, timed

PEER_STEPS = shlex.split("detect-adaptive save-images -n 1 -W 480 save-html")
DEINTERLACE = "bwdif=mode=send_frame,"
# The options that make each master, and the filters with which ffmpeg makes the usual copy of it.
MASTERS = {
    "DV.dv": (
        "-vf scale=720:576,setfield=bff -r 25 -aspect 4:3 -pix_fmt yuv420p -ac 2"
        " -af aresample=48000:async=1",
        f"{DEINTERLACE}scale=768:576",
    ),
    "MPEG-2.vob": (
        "-vf scale=720:576 -r 25 -aspect 16:9 -c:v mpeg2video -flags +ildct+ilme -b:v 6M -c:a ac3",
        f"{DEINTERLACE}scale=1024:576",
    ),
    "FFV1.mkv": (
        "-vf scale=720:576,setsar=16/15 -c:v ffv1 -level 3 -pix_fmt yuv422p -c:a flac",
        "scale=768:576",
    ),
    "ProRes.mov": (
        "-vf scale=1920:1080 -c:v prores -pix_fmt yuv422p10le -c:a pcm_s16le",
        "scale=1280:720",
    ),
}


def peer(video):
    return timed("scenedetect", "-q", "-i", video, "-o", ".", *PEER_STEPS)


def peer_in_pairs(videos):
    start = time.perf_counter()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(peer, videos))
    return time.perf_counter() - start


def peer_and_copy(master, filters):
    options = f"-vf {filters} {WEB} -crf 23 -g 50 -movflags +faststart copy.mp4"
    return peer(master) + timed("ffmpeg", "-i", master, *shlex.split(options))


def building(*inputs):
    return lambda: timed(*build_command(*inputs))


def rows(work, source, also):
    """Yield (name, how to time ours, how to time the other, the other's name)."""

    def web(name, seconds, size):
        return made(work / f"{name}.mp4", source, seconds, f"-vf scale={size},setsar=1 {WEB}")

    short, full_hd = web("10 s at 360p", 10, "640:360"), web("100 s at 1080p", 100, "1920:1080")
    ultra_hd = made(work / "100 s at 4K.mp4", web("30 s at 4K", 30, "3840:2160"), 100, "-c copy")
    videos = [ultra_hd, web("30 min at 288p", 1800, "384:288")]
    for video in (*also, short, full_hd, *videos):
        yield video.stem, building(video), lambda video=video: peer(video), "peer"
    for name, (options, filters) in MASTERS.items():
        master = made(work / name, source, 60, options)
        yield (
            master.stem,
            building(master),
            partial(peer_and_copy, master, filters),
            "peer and ffmpeg",
        )

    (folder := work / "folder").mkdir(exist_ok=True)
    small = web("3 min at 360p", 180, "640:360")
    files = [made(folder / f"{n}.mp4", small, 100 + 4 * n, "-c copy") for n in range(20)]
    yield "20 videos", building(folder), lambda: peer_in_pairs(files), "peer, two at a time"
    one_core = ("taskset", "-c", "0", *build_command(full_hd))
    yield "1080p on two cores", building(full_hd), lambda: timed(*one_core), "one core"
    yield "--help", lambda: timed("sitegen", "--help"), lambda: peer(short), "peer on 10 s"
    with tempfile.TemporaryDirectory() as kept:
        rebuild = ("sitegen", "build", short, "-o", f"{kept}/site", "--cache", f"{kept}/cache")
        subprocess.run(rebuild, check=True, capture_output=True)
        yield "rebuild", lambda: timed(*rebuild), lambda: peer(short), "peer on 10 s"


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", type=Path)
    parser.add_argument("source", type=Path, nargs="?", default=EXAMPLE)
    parser.add_argument("--also", type=Path, nargs="+", default=[], help="videos to take as is")
    parser.add_argument("--only", default="", help="run the rows whose name holds this")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    work, also = args.work.resolve(), [video.resolve() for video in args.also]
    for name, ours, other, other_name in rows(work, args.source.resolve(), also):
        if args.only in name:
            pairs = sorted(((ours(), other()) for _ in range(args.runs)), key=lambda p: p[1] / p[0])
            a, b = pairs[len(pairs) // 2]
            print(f"{name:30} {a:6.2f} s, {other_name} {b:.2f} s: {b / a:.2f}x", flush=True)
    megabytes = seconds_and_megabytes(*build_command(work / "100 s at 1080p.mp4"))[1]
    print(f"peak memory at 1080p: {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
