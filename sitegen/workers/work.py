"""What a worker does with a job."""

import io
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np

from sitegen.curation.passages import subtitles_between, tiled
from sitegen.errors import SitegenError
from sitegen.pipeline import analyse, summarise_part
from sitegen.records import Analysis, Frames
from sitegen.sources.printing import Printer, telling_seconds
from sitegen.store.cache import (
    BASIS_FILE,
    FOOTAGE_FILE,
    PRINTS_FILE,
    READING_FILE,
    part_folder,
    pictures_of,
)
from sitegen.store.files import new_id
from sitegen.store.findings import THE_END, Basis, Footage
from sitegen.summary import thumbnail_path
from sitegen.timecode import format_time
from sitegen.video.cuts import Cut
from sitegen.video.reading import Reading, read_video
from sitegen.workers.job import Job


def do_job(job: Job, progress: Callable[[float], None]) -> None:
    work = job.workspace / new_id()
    work.mkdir(parents=True)
    copies = {work / path.name: cut for path, cut in job.copies}
    try:
        if job.recognising:
            from sitegen.workers.recognising import recognise

            recognise(job, job.recognising, work, progress)
        elif job.analyse:
            _analyse(job, work / "analysis", copies, progress)
        elif copies:
            read_video(job.video, None, copies, job.settings.copy, progress, job.threads)
        for path, _ in job.copies:
            with suppress(FileNotFoundError):  # Its programme starts after the video's end.
                (work / path.name).replace(path)
        if job.parts:
            data = (job.analysis / READING_FILE).read_bytes()
            reading = msgspec.msgpack.decode(data, type=Reading[Analysis], dec_hook=_to_array)
            for cut in job.parts:
                _write_part(job, reading, cut, work / new_id())
    finally:
        shutil.rmtree(work, ignore_errors=True)


def _analyse(
    job: Job, folder: Path, copies: dict[Path, Cut], progress: Callable[[float], None]
) -> None:
    printer = Printer()

    def stages(frames: Iterator[Frames]) -> Analysis:
        return analyse(printer.watch(frames), folder, job.settings.analysis, job.threads)

    folder.mkdir()
    reading = read_video(job.video, stages, copies, job.settings.copy, progress, job.threads)
    basis, duration = _basis(job, reading, Cut()), reading.source.duration
    prints = printer.prints(duration, basis.summary.removed)
    np.save(folder / PRINTS_FILE, prints)
    footage = Footage(duration, telling_seconds(prints))
    (folder / FOOTAGE_FILE).write_bytes(msgspec.json.encode(footage))
    (folder / READING_FILE).write_bytes(msgspec.msgpack.encode(reading, enc_hook=_from_array))
    (folder / BASIS_FILE).write_bytes(msgspec.json.encode(basis))
    _put_in_place(folder, job.analysis)


def _basis(job: Job, reading: Reading[Analysis], cut: Cut) -> Basis:
    duration, carried = reading.source.duration, reading.carried
    start, end = cut.start, min(cut.end or duration, duration)
    if start >= end:
        raise SitegenError(
            f"{job.video}: a programme starts at {format_time(start)}, past the video's end at "
            f"{format_time(duration)}. Check the catalogue's start column."
        )
    summary = summarise_part(reading, job.settings.analysis, start, end)
    tracks = (subtitles_between(track, start, cut.end or THE_END) for track in carried.subtitles)
    # A chapter that only reaches into a programme is named after another.
    marks = [
        (each.start - start, each.title)
        for each in carried.chapters
        if min(each.end, end) - max(each.start, start) > min(each.end - each.start, end - start) / 2
    ]
    chapters = tiled([(0, marks[0][1]), *marks[1:]], summary.source.duration) if marks else ()
    return Basis(summary, tuple(track for track in tracks if track.cues), chapters, carried.unused)


def _write_part(job: Job, reading: Reading[Analysis], cut: Cut, folder: Path) -> None:
    from sitegen.video.grab import grab_thumbnail

    basis = _basis(job, reading, cut)
    originals = {
        thumbnail_path(round(each.time - cut.start, 3)): thumbnail_path(round(each.time, 3))
        for each in reading.result.described
    }
    for image, time in pictures_of(basis.summary).items():
        (folder / image).parent.mkdir(parents=True, exist_ok=True)
        if image in originals:
            shutil.copyfile(job.analysis / originals[image], folder / image)
        else:
            frame = grab_thumbnail(job.video, cut.start + time, reading.thumbnail_size)
            (folder / image).write_bytes(frame)
    (folder / BASIS_FILE).write_bytes(msgspec.json.encode(basis))
    _put_in_place(folder, part_folder(job.analysis, cut))


def _put_in_place(folder: Path, target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)  # We were asked for it, so what is there is damaged.
    try:
        folder.rename(target)
    except OSError:
        if not target.is_dir():  # Another build may have finished the same work first.
            raise


def _from_array(value: object) -> object:
    if not isinstance(value, np.ndarray):
        return np.asarray(value).item()
    data = io.BytesIO()
    np.save(data, value)
    return data.getvalue()


def _to_array(_: type, data: bytes) -> object:
    return np.load(io.BytesIO(data))
