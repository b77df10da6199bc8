"""Laying out archives, building them and looking at the results."""

import shutil
import time
from dataclasses import dataclass
from pathlib import Path

import sitegen

# The real worker, but it misbehaves as a file's name tells it to.
FAULTY_WORKER = """
import errno, os, time
import sitegen.pipeline
from sitegen.workers.program import main

real = sitegen.pipeline.summarise

def summarise(video, folder, settings, progress, threads):
    log = video.with_suffix(".log")
    first_try = not log.exists()
    log.write_text(f"{os.getpid()} {os.getppid()} {threads} {os.environ['OMP_NUM_THREADS']}")
    print("noise from a library", flush=True)
    (folder / "half-written").touch()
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
    return real(video, folder, settings, progress, threads)

sitegen.pipeline.summarise = summarise
main()
"""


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

    def mentions(self, text):
        """The site's files that hold the text or bytes, in their names or their content."""
        needle = text if isinstance(text, bytes) else text.encode()
        files = contents(self.site).items()
        return [name for name, data in files if needle in name.encode() + data]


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
