"""Slow work, done in a thread while a page shows its progress."""

from collections.abc import Callable
from threading import Thread
from typing import Generic, TypeVar

from sitegen.building.report import OnProgress, Progress, Stage
from sitegen.errors import explain

T = TypeVar("T")
PATIENCE_SECONDS = 0.5
"""Work that ends sooner needs no progress bar."""


class _Stopped(BaseException):
    """Like Ctrl-C, it passes the handlers that let a build outlive one video's failure."""


class Task(Generic[T]):
    """Once it is over it has a `result` or an `error`."""

    def __init__(self, subject: object, work: Callable[[OnProgress], T]) -> None:
        self.progress = Progress(Stage.CHECKING)
        self.result: T | None = None
        self.error = ""
        self._stopping = False
        self._thread = Thread(target=self._run, args=(subject, work), daemon=True)
        self._thread.start()

    def is_over(self, wait: float = PATIENCE_SECONDS) -> bool:
        self._thread.join(wait)
        return not self._thread.is_alive()

    def stop(self) -> None:
        self._stopping = True

    def _run(self, subject: object, work: Callable[[OnProgress], T]) -> None:
        try:
            self.result = work(self._note)
        except _Stopped:
            self.error = "It was stopped. What was finished is kept."
        except Exception as error:
            self.error = explain(subject, error)

    def _note(self, progress: Progress) -> None:
        if self._stopping:
            raise _Stopped
        self.progress = progress
