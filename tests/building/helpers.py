"""Laying out archives, building them and looking at the results."""

import io
import shutil
import time
from concurrent.futures import Future
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path

import av
import cv2
import numpy as np

import sitegen
from sitegen.workers.work import do_job
from tests.clips import scene, write_video

# The scenes of each clip. The first three are known by their number of shots, and share none.
CLIPS = {
    2: (0, 1),
    3: (2, 3, 4),
    4: (5, 6, 7, 8),
    "2 again": (0, 1),
    "4 again": (5, 6, 7, 8),
    "4 from the second": (6, 7, 8),
    "4 to the third": (5, 6, 7),
}
CATALOGUE, FIXES = "file,title,publish", "file,time,end,action,text"

# The real worker, but it misbehaves as a file's name tells it to.
FAULTY_WORKER = """
import errno, os, time
from sitegen.workers import work
from sitegen.workers.program import main

real = work.read_video

def read_video(video, analyse, copies, settings, progress, threads):
    log = video.with_suffix(".log")
    first_try = not log.exists()
    log.write_text(f"{os.getpid()} {os.getppid()} {threads} {os.environ['OMP_NUM_THREADS']}")
    print("noise from a library", flush=True)
    for path in copies:
        path.with_name("half-written").touch()
    if video.stem == "crash":
        os._exit(11)
    if video.stem == "hang" or (video.stem == "hang-once" and first_try):
        time.sleep(600)
    if video.stem == "full":
        raise OSError(errno.ENOSPC, "No space left on device")
    if video.stem == "bug":
        raise ZeroDivisionError("two\\nlines")
    while video.stem == "pair" and len(list(video.parent.parent.glob("*/pair.log"))) < 2:
        time.sleep(0.01)
    return real(video, analyse, copies, settings, progress, threads)

work.read_video = read_video
main()
"""


class InProcess:
    """A runner that spares a test the start of a worker."""

    def __init__(self):
        self.jobs = []

    def submit(self, job, progress):
        self.jobs.append(job)
        future = Future()
        try:
            future.set_result(do_job(job, progress))
        except Exception as error:
            future.set_exception(error)
        return future

    def close(self):
        pass


def work_in_process(monkeypatch):
    """Make builds run their jobs in this process. Gives the list to which each job is added."""
    runner = InProcess()
    monkeypatch.setattr("sitegen.api._runner", lambda options: runner)
    return runner.jobs


@dataclass
class Archive:
    folder: Path
    stock: Path

    def __post_init__(self):
        self.tapes, self.site, self.cache = (self.folder / n for n in ("tapes", "site", "cache"))
        self.tapes.mkdir()

    def add(self, name, shots=3, unseen=False):
        """Put a clip among the tapes. An `unseen` one is in no cache, thanks to some padding."""
        path = self.tapes / name
        path.parent.mkdir(parents=True, exist_ok=True)
        padding = (8 + len(name)).to_bytes(4) + b"free" + name.encode() if unseen else b""
        path.write_bytes((self.stock / f"{shots}.mp4").read_bytes() + padding)
        return path

    def sheet(self, name, *rows):
        (self.folder / name).write_text("\n".join(rows), encoding="utf-8")
        return self.folder / name

    def build(self, sources=None, settings=sitegen.Settings(), **options):  # noqa: B008
        options = {"cache": self.cache, "jobs": 1} | options
        return sitegen.build(
            self.tapes if sources is None else sources, self.site, settings, **options
        )

    def words(self, *more):
        """The arguments of the same build as a command."""
        return list(map(str, ["build", self.tapes, "-o", self.site, "--cache", self.cache, *more]))

    def lose_masters_and_cache(self):
        shutil.rmtree(self.tapes)
        shutil.rmtree(self.cache)

    def summary(self, address):
        return sitegen.read_summary(self.site / address)

    def shots(self):
        """The number of shots at each address, which tells the clips apart."""
        addresses = (path.parent.name for path in self.site.glob("*/summary.json"))
        return {address: len(self.summary(address).shots) for address in addresses}

    def catalogue(self, *rows, name="c.csv", header=CATALOGUE):
        return self.sheet(name, header, *rows)

    def fixes(self, *rows, name="f.csv"):
        return self.sheet(name, FIXES, *rows)

    def swap(self, one, other):
        (self.tapes / one).rename(self.folder / "aside")
        (self.tapes / other).rename(self.tapes / one)
        (self.folder / "aside").rename(self.tapes / other)

    def titles(self):
        return {address: self.summary(address).title for address in self.shots()}

    def pictured(self, address=""):
        """The scenes that thumbnails show."""
        files = (self.site / address).rglob("*.webp")
        return {scene_of(cv2.imread(str(path))[..., ::-1]) for path in files} - {None}

    def played(self, address=""):
        """The scenes that copies show."""
        files = (self.site / address).rglob("*.mp4")
        return {seed for path in files for seed in scenes_in(path.read_bytes())} - {None}

    def mentions(self, text):
        """The site's files that hold the text or bytes, in their names or their content."""
        needle = text if isinstance(text, bytes) else text.encode()
        files = contents(self.site).items()
        return [name for name, data in files if needle in name.encode() + data]


def _miniature(picture):
    return cv2.resize(picture, (12, 8), interpolation=cv2.INTER_AREA).astype(float)


@cache
def _scenes():
    return np.array([_miniature(scene(seed)) for seed in range(9)])


def scene_of(picture):
    distances = np.abs(_scenes() - _miniature(np.ascontiguousarray(picture))).mean(axis=(1, 2, 3))
    return int(distances.argmin()) if distances.min() < 8 else None


@cache
def scenes_in(video):
    """The scene of each frame of a video's bytes."""
    with av.open(io.BytesIO(video)) as file:
        return [scene_of(frame.to_ndarray(format="rgb24")) for frame in file.decode(video=0)]


def public(folder):
    return {name: data for name, data in contents(folder).items() if ".sitegen" not in name}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def worker_log(video):
    """The process id, its parent's, the threads and OMP_NUM_THREADS, once the job has begun."""
    log = video.with_suffix(".log")
    return list(map(int, wait_for(lambda: log.exists() and log.read_text()).split()))


def with_chapters(path, scenes=(0, 1)):
    def prepare(output):
        spans = enumerate(("Quay", "Gulls"))
        output.set_chapters(
            [
                {
                    "id": n + 1,
                    "start": n,
                    "end": n + 1,
                    "time_base": Fraction(1),
                    "metadata": {"title": title},
                }
                for n, title in spans
            ]
        )

    return write_video(path, [scene(seed) for seed in scenes for _ in range(25)], prepare=prepare)
