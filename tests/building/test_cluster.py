"""A real Dask scheduler and two workers, on loopback."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from sitegen import SitegenError
from sitegen.workers import cluster
from tests.building import stand_ins
from tests.building.helpers import FAULTY_WORKER, public, worker_log

distributed = pytest.importorskip("distributed")

DASK_WORKER = """
import asyncio, sys
from distributed import Worker
from sitegen.workers import local

async def main():
    local.PROGRAM = sys.argv[2]
    loopback = dict(host="127.0.0.1", dashboard_address="127.0.0.1:0")
    async with Worker(sys.argv[1], nthreads=1, **loopback) as worker:
        await worker.finished()

asyncio.run(main())
"""


@pytest.fixture
def scheduler(request, monkeypatch, tmp_path):
    monkeypatch.setenv("STAND_IN_LOG", str(tmp_path / "log"))
    program = getattr(request, "param", FAULTY_WORKER)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=0, scheduler_kwargs={"dashboard": False}, **options
    ) as local:
        command = [sys.executable, "-c", DASK_WORKER, local.scheduler_address, program]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            local.wait_for_workers(2, timeout=120)
            yield local.scheduler_address, [worker.pid for worker in workers]
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_cluster_that_loses_a_worker_builds_the_same_site(
    archive, scheduler, real_workers, monkeypatch
):
    address, workers = scheduler
    stuck = archive.add("hang-once.mp4", 4, unseen=True)
    other = archive.add("1962/reel.mp4", 2, unseen=True)
    crash = archive.add("crash.mp4", unseen=True)
    with ThreadPoolExecutor() as threads:
        build = threads.submit(archive.build, scheduler=address)
        dask_worker = worker_log(stuck)[1]
        assert dask_worker in workers
        psutil.Process(dask_worker).kill()
        report = build.result()
    assert ["crash.mp4: the decoder crashed" in failure for failure in report.failures] == [True]
    assert {worker_log(video)[1] for video in (stuck, other)} == set(workers) - {dask_worker}

    monkeypatch.setattr(cluster, "VERSIONS", (0, 0))
    assert "another version of sitegen" in archive.build(scheduler=address).failures[0]

    crash.unlink()
    on_cluster = public(archive.site)
    archive.site, archive.cache = archive.folder / "local", archive.folder / "local cache"
    assert len(archive.build().analysed) == 2
    assert public(archive.site) == on_cluster


@pytest.mark.parametrize("scheduler", [stand_ins.WORKER], ids=["stand-ins"], indirect=True)
def test_a_cluster_recognises_with_one_model_to_a_worker(archive, scheduler, real_workers):
    for name, shots in (("a", 2), ("b", 3), ("c", 4), ("d", "4 to the third")):
        archive.add(f"{name}.mp4", shots)
    assert not archive.build(scheduler=scheduler[0], recognise="speech").failures
    assert [len(archive.summary(name).subtitles[0].cues) for name in "abcd"] == [2, 3, 4, 3]
    assert 1 <= stand_ins.calls().count("load speech") <= 2


def test_a_malformed_address_is_refused_before_anything_is_written(archive, real_workers):
    archive.add("a.mp4")
    with pytest.raises(SitegenError, match="no Dask scheduler"):
        archive.build(scheduler="nonsense://127.0.0.1")
    assert not archive.site.exists()


def test_without_dask_the_extra_is_named(archive, real_workers, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(SitegenError, match=r"keyframe-sitegen\[cluster\]"):
        archive.build(scheduler="tcp://127.0.0.1:1")
