"""Failures, hangs, crashes and kills, with real processes."""

import os
import signal
import subprocess
import sys
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from sitegen.store.cache import Cache
from sitegen.workers.dispatching import Dispatcher
from sitegen.workers.job import Job
from sitegen.workers.local import Worker
from tests.building.helpers import FAULTY_WORKER, wait_for, worker_log

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and pipes")


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_each_failure_is_named_and_stops_nothing_else(archive, faulty_worker, capfd):
    archive.add("crash.mp4", 4, unseen=True)
    videos = [archive.add(f"{name}.mp4", unseen=True) for name in ("full", "bug", "good")]
    (archive.tapes / "text.mp4").write_text("not a video")
    report = archive.build([archive.tapes, archive.folder / "missing.mp4"])
    causes = {Path(line.partition(": ")[0]).stem: line for line in report.failures}
    assert causes.keys() == {"crash", "full", "bug", "text", "missing"}
    assert "crashed" in causes["crash"]
    assert "No space left" in causes["full"]
    assert "ZeroDivisionError: two lines" in causes["bug"]
    assert archive.shots() == {"good": 3}
    assert len({worker_log(video)[0] for video in videos}) == 1  # One worker did them all.
    assert not list(archive.cache.rglob("half-written"))
    assert capfd.readouterr() == ("", "")


def test_a_hung_worker_is_killed_and_replaced(archive, faulty_worker, monkeypatch):
    archive.add("before.mp4", 4, unseen=True)  # So that the worker has loaded by the hang.
    hung = archive.add("hang.mp4", 3, unseen=True)
    archive.add("after.mp4", 2, unseen=True)
    run = Worker.run

    def impatient_with_the_hang(worker, job, progress):
        run(worker, replace(job, timeout=1) if job.video == hung else job, progress)

    monkeypatch.setattr(Worker, "run", impatient_with_the_hang)
    [failure] = archive.build().failures
    assert "hang.mp4: decoding made no progress for 1 s" in failure
    assert archive.shots() == {"before": 4, "after": 2}
    wait_for(lambda: is_gone(worker_log(hung)[0]))


@posix_only
def test_a_pipe_is_refused_without_waiting(archive):
    os.mkfifo(archive.tapes / "pipe.mp4")
    assert "pipe.mp4: this is a pipe" in archive.build().failures[0]


def test_videos_are_analysed_side_by_side_with_one_progress(archive, faulty_worker):
    videos = [archive.add(f"{folder}/pair.mp4", unseen=True) for folder in "ab"]
    events = []
    # Neither of the pair goes on until both have begun.
    assert len(archive.build(jobs=2, progress=events.append).analysed) == 2
    assert {worker_log(video)[3] for video in videos} == {1}
    fractions = [event.fraction for event in events if event.stage == "analysing"]
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1], events[-1].finished, events[-1].total) == (0, 1, 2, 2)


@pytest.mark.parametrize(
    ("sizes", "threads"),
    [([10**9], [4]), ([10**9] * 6, [1, 1, 1, 2, 2, 4]), ([10**6, 10**6, 10**9], [4, 2, 4])],
)
def test_cores_are_shared_by_size_with_the_largest_first(tmp_path, sizes, threads):
    given = []

    class Recorder:
        def submit(self, job, progress):
            given.append(job.threads)
            done = Future()
            done.set_result(None)
            return done

    jobs = [Job(Path(str(number)), Path(), size=size) for number, size in enumerate(sizes)]
    list(Dispatcher(Recorder(), 4, 1, Cache(tmp_path), tmp_path).run(jobs, lambda *_: None))
    assert given == threads


@posix_only
@pytest.mark.parametrize("blow", ["SIGINT", "SIGKILL"])
def test_a_stopped_build_leaves_no_worker_and_resumes(archive, blow):
    archive.add("first.mp4", 4, unseen=True)
    stuck = archive.add("hang-once.mp4", unseen=True)
    program = (
        "import signal, sys; from sitegen.workers import local; from sitegen.cli import main;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        f"local.PROGRAM = {FAULTY_WORKER!r}; sys.exit(main())"
    )
    command = [sys.executable, "-c", program, *archive.words("--jobs", 1)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as build:
        try:
            worker = worker_log(stuck)[0]
            wait_for((archive.site / "first/index.html").exists)
        finally:
            build.send_signal(signal.Signals[blow])
        messages = build.stderr.read()
    if blow == "SIGINT":
        assert (build.returncode, "Traceback" in messages) == (130, False)
    wait_for(lambda: is_gone(worker))
    assert archive.shots() == {"first": 4}
    assert archive.build().analysed == ["hang-once.mp4"]
    assert not list(archive.cache.glob("analyses/unfinished*"))
