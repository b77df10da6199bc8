"""Running jobs in other processes, where a crash or a hang can stop nothing else.

multiprocessing would run the caller's script again in each child unless it had a `__main__`
guard, and its pools cannot stop one task, so these are plain subprocesses.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import nullcontext, suppress
from typing import IO, TYPE_CHECKING, Protocol, cast

from sitegen.errors import SitegenError

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

    from sitegen.workers.job import Job

PROGRAM = "from sitegen.workers.program import main; main()"
# The cores are shared out by `Job.threads`; more threads inside numpy or OpenCV would only contend.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)
# glibc would hand each large array back to the system, and fault the next one in page by page.
KEEP_MEMORY = dict.fromkeys(("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"), str(32 << 20))
WAITS = 10
STOPPED = "The build was stopped. Run it again to resume."

Answer = float | str | EOFError | None
OnFraction = Callable[[float], None]


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Runner(Protocol):
    """Somewhere to run jobs: this machine, or a cluster."""

    def submit(self, job: "Job", progress: OnFraction) -> "Future[None]": ...

    def close(self) -> None: ...


class Worker:
    """One process, which runs one job at a time."""

    def __init__(self) -> None:
        search_path = os.pathsep.join(map(str, sys.path))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | ONE_THREAD | KEEP_MEMORY | {"PYTHONPATH": search_path},
        )
        self._jobs = cast(IO[bytes], self._process.stdin)
        self._answers: queue.SimpleQueue[Answer] = queue.SimpleQueue()
        self.stopped = False
        threading.Thread(target=self._listen, daemon=True).start()

    def run(self, job: "Job", progress: OnFraction) -> None:
        with suppress(OSError):  # If the process is dead, its answer says so.
            pickle.dump(job, self._jobs)
            self._jobs.flush()
        while isinstance(answer := self._next_answer(job), float):
            progress(answer)
        if isinstance(answer, EOFError):
            what, advice = (
                ("model", "If memory ran out, choose a smaller one.")
                if job.recognising
                else ("decoder", "Check that the file plays; if memory ran out, use fewer --jobs.")
            )
            status = self._process.wait()
            raise SitegenError(
                f"{job.video}: the {what} crashed or was killed (status {status}). {advice}"
            )
        if answer is not None:
            raise SitegenError(answer)

    def stop(self) -> None:
        """Kill the process, without waiting for it to go."""
        self.stopped = True
        self._process.kill()
        self._answers.put(STOPPED)

    def _next_answer(self, job: "Job") -> Answer:
        # In several waits, so that time spent suspended by Ctrl-Z can use up only one.
        for _ in range(WAITS):
            with suppress(queue.Empty):
                return self._answers.get(timeout=job.timeout / WAITS)
        self.stop()
        return (
            f"{job.video}: decoding made no progress for {job.timeout:g} s. "
            "Check the file and its disk, or allow longer with --timeout."
        )

    def _listen(self) -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError), self._process:
            while True:
                self._answers.put(pickle.load(cast(IO[bytes], self._process.stdout)))
        self.stopped = True
        self._answers.put(EOFError())


class LocalRunner:
    """Up to `size` workers, started when needed and used again."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._threads: ThreadPoolExecutor | None = None
        self._workers: list[Worker] = []
        self._idle: list[Worker] = []
        self._closed = False
        self._lock = threading.Lock()
        self._model = threading.Lock()

    def warm_up(self) -> None:
        """Start a worker now, so that it imports its libraries while we import ours."""
        self._idle.append(self._take())

    def submit(self, job: "Job", progress: OnFraction) -> "Future[None]":
        from concurrent.futures import ThreadPoolExecutor  # It would delay `warm_up`.

        self._threads = self._threads or ThreadPoolExecutor(self._size)
        return self._threads.submit(self._run, job, progress)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers:
                worker.stop()
        if self._threads:
            self._threads.shutdown(wait=False, cancel_futures=True)

    def _run(self, job: "Job", progress: OnFraction) -> None:
        # The worker that was used last is taken first, so by taking turns these share its model.
        with self._model if job.recognising else nullcontext():
            worker = self._take()
            try:
                worker.run(job, progress)
            finally:
                self._idle.append(worker)

    def _take(self) -> Worker:
        with self._lock:
            if self._closed:
                raise SitegenError(STOPPED)
            while self._idle:
                if not (worker := self._idle.pop()).stopped:
                    return worker
            self._workers.append(Worker())
            return self._workers[-1]
