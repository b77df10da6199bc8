"""What a worker does with a job of recognition. Its model stays loaded for the next."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from sitegen.errors import SitegenError
from sitegen.recognise.pieces import Piece
from sitegen.settings import Recognition
from sitegen.store.cache import read_recognised, write_recognised
from sitegen.store.findings import Recognised
from sitegen.summary import VIDEO_FILE
from sitegen.video.reading import read_video
from sitegen.workers.job import Job, Recognising
from sitegen.workers.local import OnFraction

PICTURES_AT_ONCE = 16

Model = Callable[[Path, Sequence[Piece], OnFraction], list[Recognised]]
"""Given a folder like an item's in the site, it returns what it finds in each piece."""


def recognise(job: Job, asked: Recognising, workspace: Path, progress: OnFraction) -> None:
    """Each piece is saved as it is done, so that a build that is stopped loses only one."""
    with _showing_life(progress):
        vocabulary = job.settings.site.vocabulary
        model = _load(
            asked.kind, asked.model, asked.language, asked.models, vocabulary, job.threads
        )
    pieces = [each for each in asked.pieces if not read_recognised(asked.results, each.key)]
    folder = job.video
    if asked.uncopied and pieces:
        folder, copy = workspace, {workspace / VIDEO_FILE: asked.uncopied}
        read_video(job.video, None, copy, job.settings.copy, lambda _: progress(0), job.threads)
    size = PICTURES_AT_ONCE if asked.kind is Recognition.PICTURES else 1
    for first in range(0, len(pieces), size):
        batch = pieces[first : first + size]
        share = _between(progress, first / len(pieces), (first + len(batch)) / len(pieces))
        for piece, found in zip(batch, model(folder, batch, share), strict=True):
            write_recognised(asked.results, piece.key, found)


@lru_cache(maxsize=1)
def _load(
    kind: Recognition, name: str, language: str, models: Path, words: Path | None, threads: int
) -> Model:
    try:
        match kind:
            case Recognition.SPEECH:
                return _load_speech(name, language, models, threads)
            case Recognition.TEXT:
                return _load_text(name, threads)
            case Recognition.PICTURES:
                return _load_pictures(name, words, threads)
    except ModuleNotFoundError:
        raise SitegenError(
            "--recognise needs more libraries. Install sitegen with its extra: "
            'pip install ".[recognise]" in its folder.'
        ) from None


def _load_speech(name: str, language: str, models: Path, threads: int) -> Model:
    from sitegen.recognise.speech import Listener

    hear = Listener(name, models, threads).hear
    hear(Path(), 0, 0, language, lambda _: None)  # This refuses a language that the model lacks.
    return lambda folder, pieces, progress: [
        Recognised(speech=hear(folder / VIDEO_FILE, each.start, each.end, language, progress))
        for each in pieces
    ]


def _load_text(name: str, threads: int) -> Model:
    from sitegen.recognise.text import Reader

    read = Reader(name, threads).read
    return lambda folder, pieces, progress: [
        Recognised(text=read(folder / VIDEO_FILE, each.start, each.end, progress))
        for each in pieces
    ]


def _load_pictures(name: str, vocabulary: Path | None, threads: int) -> Model:
    from sitegen.recognise.pictures import Viewer
    from sitegen.recognise.vocabulary import load_vocabulary

    viewer = Viewer(name, threads)
    viewer.check(load_vocabulary(vocabulary))
    return lambda folder, pieces, progress: [
        Recognised(look=look) for look in viewer.look([folder / p.image for p in pieces], progress)
    ]


def _between(progress: OnFraction, start: float, end: float) -> OnFraction:
    return lambda fraction: progress(start + fraction * (end - start))


@contextmanager
def _showing_life(progress: OnFraction) -> Iterator[None]:
    """A download may take longer than a hang is allowed to, and has timeouts of its own."""
    done = threading.Event()

    def beat() -> None:
        while not done.wait(0.5):
            progress(0)

    thread = threading.Thread(target=beat)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
