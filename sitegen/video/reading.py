"""Reading a video once, for the analysis and for the web copy together."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Generic, TypeVar

import av

from sitegen.errors import SitegenError
from sitegen.records import Frames
from sitegen.settings import CopySettings
from sitegen.summary import Source
from sitegen.video.clock import TIME_BASE, Clock
from sitegen.video.copied_sound import SoundNeedsEncoding
from sitegen.video.cuts import Cut
from sitegen.video.damage import DamageLog
from sitegen.video.opening import longest_gap, open_film, stated_length, undecodable
from sitegen.video.passes import Pass, copying_pass, encoding_pass
from sitegen.video.picture import Size, fitted
from sitegen.video.probe import Probe, probe
from sitegen.video.restoring import plain_look, plain_size
from sitegen.video.stills import THUMBNAIL_SIDE, Look
from sitegen.video.stretches import PictureNeedsEncoding
from sitegen.video.tracks import choose_tracks
from sitegen.video.web_copy import WebCopy

Result = TypeVar("Result")


@dataclass(frozen=True)
class Reading(Generic[Result]):
    result: Result
    source: Source
    thumbnail_size: Size
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class _Plan:
    copy_picture: bool
    copy_sound: bool = True


def read_video(
    path: Path,
    analyse: Callable[[Iterator[Frames]], Result] | None,
    copies: Mapping[Path, Cut],
    settings: CopySettings,
    progress: Callable[[float], None],
    threads: int,
) -> Reading[Result]:
    """Hand a video's frames to `analyse`, and write its copy if the settings want one.

    A stream that looks fit for browsers is copied on trust. If it proves otherwise, the pass
    starts again with that stream encoded, so `analyse` may be interrupted and called anew.
    """
    if analyse is None or list(copies.values()) not in ([], [Cut()]):
        raise NotImplementedError("Only one whole copy can be made so far.")
    facts, copy_path = probe(path), next(iter(copies), Path())
    plan = _Plan(copy_picture=facts.web_ready)
    while True:
        try:
            with ExitStack() as files:
                film = files.enter_context(open_film(path))
                look = _look(facts, plan, settings)
                job = Pass(path, film, facts, look, Clock(longest_gap(film)), DamageLog(film))
                if copies:
                    job = replace(job, copy=_start_copy(copy_path, job, plan, settings, files))
                batches = copying_pass(job, threads) if plan.copy_picture else encoding_pass(job)
                files.enter_context(closing(batches))
                return _conclude(job, analyse(_reporting(batches, job, progress)))
        except PictureNeedsEncoding:
            plan = replace(plan, copy_picture=False)
        except SoundNeedsEncoding:
            plan = replace(plan, copy_sound=False)
        except av.FFmpegError as error:
            if isinstance(error, OSError) and error.filename == str(copy_path.absolute()):
                raise
            if plan == (encode_all := _Plan(copy_picture=False, copy_sound=False)):
                raise SitegenError(
                    f"{path}: it cannot be converted ({error.strerror}). Check that it plays."
                ) from error
            plan = encode_all


def _look(facts: Probe, plan: _Plan, settings: CopySettings) -> Look:
    if plan.copy_picture:
        return Look(facts.shown_size, facts.form.matrix, facts.orientation)
    # However small the copy, the thumbnails keep their size.
    lines = max(settings.max_lines or 720, min(fitted(facts.shown_size, THUMBNAIL_SIDE)))
    return plain_look(facts.form, facts.orientation, lines)


def _start_copy(
    copy_path: Path, job: Pass, plan: _Plan, settings: CopySettings, files: ExitStack
) -> WebCopy:
    time_base = TIME_BASE
    if plan.copy_picture and job.film.time_base:
        time_base = Fraction(1, job.film.time_base.denominator)
    copy = files.enter_context(closing(WebCopy(copy_path, job.film, job.clock, time_base)))
    if plan.copy_picture:
        copy.copy_picture()
    else:
        size = plain_size(job.probe.form, job.probe.orientation, settings.max_lines or 720)
        copy.encode_picture(size, job.look.matrix, job.probe.frame_rate, settings.crf or 23)
    copy.add_sound(choose_tracks(job.path, job.film), job.damage, may_copy=plan.copy_sound)
    return copy


def _reporting(
    batches: Iterator[Frames], job: Pass, progress: Callable[[float], None]
) -> Iterator[Frames]:
    size, stated = job.path.stat().st_size, stated_length(job.film)
    for batch in batches:
        yield batch
        done, whole = (batch.times[-1], stated) if stated else (job.damage.bytes_read, size)
        progress(min(1.0, float(done / whole)))
    if not job.clock.end:
        raise undecodable(job.path)


def _conclude(job: Pass, result: Result) -> Reading[Result]:
    sound_warnings = job.copy.finish() if job.copy else ()
    duration, facts = job.clock.duration, job.probe
    name = os.fsencode(job.path.name).decode(errors="replace")  # It may be in any encoding.
    source = Source(name, round(duration, 3), *facts.shown_size, float(facts.frame_rate))
    warnings = (*job.damage.warnings(duration), *sound_warnings)
    return Reading(result, source, job.look.thumbnail_size, warnings)


def read_frames(path: Path) -> Iterator[Frames]:
    """A short video's frames, for training and measuring. It holds them all in memory."""
    return iter(read_video(path, list, {}, CopySettings(), lambda _: None, threads=1).result)
