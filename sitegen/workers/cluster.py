"""Running the same jobs on a Dask cluster that shares the videos and the cache with us."""

import logging
import os
import threading
from concurrent.futures import Future
from contextlib import suppress
from importlib import import_module
from typing import Any

from sitegen.errors import SitegenError
from sitegen.recognise import pieces
from sitegen.store.cache import ANALYSIS_VERSION
from sitegen.video.cuts import COPY_VERSION
from sitegen.workers.job import Job
from sitegen.workers.local import OnFraction, Worker

CONNECT_SECONDS = 10
PROGRESS_STEP = 0.02
VERSIONS = (ANALYSIS_VERSION, COPY_VERSION, *pieces.VERSIONS.values())
SPARE_SECONDS = 30

_spare: dict[object, Worker] = {}
"""On a Dask worker, the processes that hold a model and wait a while for another job."""


class ClusterRunner:
    """One task a video. Dask gives a lost worker's tasks to the others."""

    def __init__(self, address: str) -> None:
        try:
            distributed = import_module("distributed")
        except ImportError:
            raise SitegenError(
                "--scheduler needs Dask. Install sitegen with its extra: keyframe-sitegen[cluster]."
            ) from None
        try:
            self._client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise SitegenError(
                f"{address}: no Dask scheduler answers there. "
                "Start one with `dask scheduler`, and give the address that it prints."
            ) from error
        # It would print a traceback for a lost scheduler, which we report in one line.
        logging.getLogger("distributed.client").addFilter(self._mute)
        self._topic = f"sitegen-{os.urandom(8).hex()}"
        self._listeners: dict[str, OnFraction] = {}
        self._client.subscribe_topic(self._topic, self._pass_on)

    def submit(self, job: Job, progress: OnFraction) -> Future[None]:
        self._listeners[job.subject] = progress
        outcome: Future[None] = Future()

        def settle(task: Any) -> None:
            try:
                outcome.set_result(task.result())
            except SitegenError as error:
                outcome.set_exception(error)
            except BaseException as error:  # A task is cancelled when its scheduler is lost.
                failure = SitegenError(
                    f"{job.video}: the cluster lost the job ({type(error).__name__}). Check that "
                    "it is running and that its workers have sitegen, and build again."
                )
                outcome.set_exception(failure)

        task = self._client.submit(_run_task, job, VERSIONS, self._topic, pure=False)
        task.add_done_callback(settle)
        return outcome

    def close(self) -> None:
        with suppress(OSError):
            self._client.close()
        logging.getLogger("distributed.client").removeFilter(self._mute)

    def _mute(self, record: logging.LogRecord) -> bool:
        return False

    def _pass_on(self, event: tuple[float, dict[str, Any]]) -> None:
        _, message = event
        self._listeners[message["key"]](message["fraction"])


def _run_task(job: Job, versions: tuple[int, ...], topic: str) -> None:
    """Run a job in a process of its own, so that a bad file cannot take Dask's worker down."""
    from distributed import get_worker

    if versions != VERSIONS:
        raise SitegenError(
            f"{job.video}: a worker has another version of sitegen. Install the same everywhere."
        )
    if not (job.video.exists() and job.workspace.is_dir()):
        raise SitegenError(
            f"{job.video}: a worker cannot see it, or the cache. "
            "Put both on storage that every machine mounts at the same path."
        )
    dask_worker = get_worker()
    reported = 0.0

    def progress(fraction: float) -> None:
        nonlocal reported
        if fraction >= reported + PROGRESS_STEP:
            reported = fraction
            dask_worker.log_event(topic, {"key": job.subject, "fraction": fraction})

    worker = _take_spare() or Worker()
    try:
        worker.run(job, progress)
    finally:
        if job.recognising:
            _keep_spare(worker)
        else:
            worker.stop()


def _take_spare() -> Worker | None:
    with suppress(KeyError):
        while (worker := _spare.popitem()[1]).stopped:
            pass
        return worker
    return None


def _keep_spare(worker: Worker) -> None:
    def retire() -> None:
        if _spare.pop(timer, None):
            worker.stop()

    timer = threading.Timer(SPARE_SECONDS, retire)
    timer.daemon = True
    _spare[timer] = worker
    timer.start()
