"""The program that a worker process runs: it does the jobs that arrive on standard input.

It answers on standard output with pickles: a float for progress, then None for success or a
line of text for failure.
"""

import gc
import os
import pickle
import queue
import signal
import threading
import time
from contextlib import suppress
from importlib import import_module
from typing import IO, TYPE_CHECKING

from sitegen.errors import explain

if TYPE_CHECKING:
    from sitegen.workers.job import Job

SECONDS_BETWEEN_REPORTS = 0.1


def _listen(pipe: IO[bytes], jobs: "queue.SimpleQueue[Job]") -> None:
    """The pipe closes when the parent ends, however it ends, and we go with it."""
    try:
        while True:
            jobs.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _load_libraries() -> None:
    gc.disable()  # Imports make little garbage, but many objects to search for it.
    with suppress(Exception):  # The first job meets the same error, and reports it.
        import_module("sitegen.workers.work")
    gc.freeze()
    gc.enable()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    # The pipes are moved aside, where no library that prints or reads can garble them.
    pipe, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()
    import_module("sitegen.workers.job")  # Or the listener would import it beside us.
    threading.Thread(target=_listen, args=(pipe, jobs), daemon=True).start()
    _load_libraries()
    reported_at = 0.0

    def progress(fraction: float) -> None:
        nonlocal reported_at
        if time.monotonic() - reported_at > SECONDS_BETWEEN_REPORTS:
            reported_at = time.monotonic()
            answers.write(pickle.dumps(float(fraction)))

    while True:
        job = jobs.get()
        failure = None
        try:
            import_module("sitegen.workers.work").do_job(job, progress)
        except Exception as error:
            failure = explain(job.video, error)
        answers.write(pickle.dumps(failure))
