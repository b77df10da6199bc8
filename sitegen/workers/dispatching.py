"""Getting many jobs done, with the cores shared among them."""

import math
import shutil
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from sitegen.errors import SitegenError, explain
from sitegen.store.cache import Cache
from sitegen.workers.job import Job
from sitegen.workers.local import LocalRunner, Runner, usable_cores

SECONDS_BETWEEN_TICKS = 0.2


@dataclass(frozen=True)
class Dispatcher:
    runner: Runner
    cores: int
    timeout: float
    cache: Cache
    user: Path
    """The site or the video that the work is for, so that each clears up only its own."""

    def run(
        self,
        jobs: Sequence[Job],
        tick: Callable[[float, int], None],
        urgent: Collection[Job] = (),
        meanwhile: Callable[[], None] = lambda: None,
    ) -> Iterator[tuple[Job, str | None]]:
        """Yield each job as it ends, with its failure if any.

        After the `urgent` ones the largest start first, so that no long one is left to run alone.
        `tick` gets the share of the bytes that is done, and the number of jobs.
        """
        workspace = self.cache.open_workspace(self.user)
        done = dict.fromkeys(jobs, 0.0)
        pending: dict[Future[None], Job] = {}
        remaining = total = sum(job.size + 1 for job in jobs)
        try:
            for job in sorted(jobs, key=lambda job: (job not in urgent, -job.size)):
                # Its share of the work still to start: the last jobs take the cores that fall idle.
                threads = math.ceil(self.cores * (job.size + 1) / remaining)
                remaining -= job.size + 1
                if job.recognising:  # These take turns with one model.
                    threads = self.cores
                ready = replace(job, workspace=workspace, timeout=self.timeout, threads=threads)
                pending[self.runner.submit(ready, partial(done.__setitem__, job))] = job
            tick(0.0, 0)
            meanwhile()
            while pending:
                for future in wait(pending, SECONDS_BETWEEN_TICKS, FIRST_COMPLETED).done:
                    job, error = pending.pop(future), future.exception()
                    done[job] = 1.0
                    yield job, explain(job.video, error) if error else None
                fraction = sum(share * (job.size + 1) for job, share in done.items()) / total
                tick(fraction, len(jobs) - len(pending))
        finally:
            shutil.rmtree(workspace, ignore_errors=True)


def run_alone(job: Job, cache: Cache, timeout: float, progress: Callable[[float], None]) -> None:
    """Do one job outside any build, on all of this machine's cores. Raises its failure."""
    with closing(LocalRunner(1)) as runner:
        dispatcher = Dispatcher(runner, usable_cores(), timeout, cache, job.analysis)
        for _, failure in dispatcher.run([job], lambda fraction, _: progress(fraction)):
            if failure:
                raise SitegenError(failure)
