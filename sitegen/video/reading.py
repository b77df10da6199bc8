"""Reading a video once, for the analysis and for its copies together."""

import os
import shutil
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar, cast

import av
from av.video.stream import VideoStream

from sitegen.errors import SitegenError
from sitegen.records import Frames
from sitegen.settings import CopySettings
from sitegen.summary import Source
from sitegen.video.carried import Carried, CarriedCollector
from sitegen.video.census import Census, Misjudged
from sitegen.video.clock import Clock
from sitegen.video.copied_picture import Copying
from sitegen.video.copied_sound import SoundNeedsEncoding
from sitegen.video.copies import Copies
from sitegen.video.copying_pass import copying_pass
from sitegen.video.cuts import Cut
from sitegen.video.damage import DamageLog
from sitegen.video.encoded_picture import Encoding
from sitegen.video.encoding_pass import encoding_pass
from sitegen.video.fitting import Fitter, plain_display
from sitegen.video.opening import longest_gap, open_film, stated_length
from sitegen.video.parts import parts_of
from sitegen.video.passes import Pass
from sitegen.video.picture import Size
from sitegen.video.probe import Probe, probe
from sitegen.video.stills import Display
from sitegen.video.stretches import PictureNeedsEncoding
from sitegen.video.tracks import choose_tracks

Result = TypeVar("Result")

_USUAL_LINES, _USUAL_CRF = 720, 23


@dataclass(frozen=True)
class Reading(Generic[Result]):
    result: Result
    source: Source
    thumbnail_size: Size
    warnings: tuple[str, ...]
    carried: Carried = Carried()


@dataclass(frozen=True)
class _Request(Generic[Result]):
    path: Path
    facts: Probe
    analyse: Callable[[Iterator[Frames]], Result] | None
    copies: Mapping[Path, Cut]
    settings: CopySettings
    progress: Callable[[float], None]
    threads: int
    may_copy: bool = True


class _CannotConvert(SitegenError):
    pass


def read_video(
    path: Path,
    analyse: Callable[[Iterator[Frames]], Result] | None,
    copies: Mapping[Path, Cut],
    settings: CopySettings,
    progress: Callable[[float], None],
    threads: int,
) -> Reading[Result]:
    """Hand a video's frames to `analyse`, and write each cut's copy to its path.

    What `analyse` sees depends on the file alone. A stream that looks fit for browsers is taken
    on trust, and if it proves otherwise the pass starts again, so `analyse` may be called anew.
    Without `analyse` the result is None, and the duration and warnings cover only what the cuts
    needed. A cut that starts after the video has ended gets no file.
    """
    paths = {cut: copy_path for copy_path, cut in copies.items()}
    distinct = {copy_path: cut for cut, copy_path in paths.items()}
    request = _Request(path, probe(path), analyse, distinct, settings, progress, threads)
    reading = _read_web_ready(request) or _read(request, copying=False)
    for copy_path, cut in copies.items():
        if copy_path != paths[cut] and paths[cut].exists():
            shutil.copyfile(paths[cut], copy_path)
    return reading


def read_frames(path: Path) -> Iterator[Frames]:
    """A short video's frames, for training and measuring. It holds them all in memory."""
    return iter(read_video(path, list, {}, CopySettings(), lambda _: None, threads=1).result)


def _read_web_ready(request: _Request[Result]) -> Reading[Result] | None:
    """The quick way, if the file allows it. Its hasty decoding is not fit to encode from."""
    facts, settings, lines = request.facts, request.settings, min(request.facts.shown_size)
    may_copy = request.may_copy and settings.crf is None and lines <= (settings.max_lines or lines)
    untouched = {path: cut for path, cut in request.copies.items() if may_copy and cut == Cut()}
    encoded = {path: cut for path, cut in request.copies.items() if path not in untouched}
    if not facts.web_ready or not (request.analyse or untouched):
        return None
    share = 0.2 if encoded else 1
    first = replace(request, copies=untouched, progress=lambda done: request.progress(share * done))
    try:
        reading = _read(first, copying=True)
    except PictureNeedsEncoding:
        return None
    except _CannotConvert:
        # If only the copy was at fault, the analysis must still see the same frames.
        return _read_web_ready(replace(request, may_copy=False)) if untouched else None
    if not encoded:
        return reading
    rest = replace(
        request,
        analyse=None,
        copies=encoded,
        progress=lambda done: request.progress(share + (1 - share) * done),
    )
    warnings = (*reading.warnings, *_read(rest, copying=False).warnings)
    return replace(reading, warnings=tuple(dict.fromkeys(warnings)))


def _read(request: _Request[Result], copying: bool) -> Reading[Result]:
    may_copy_sound = True
    while True:
        try:
            return _attempt(request, copying, may_copy_sound)
        except Misjudged as correction:
            request = replace(request, facts=correction.facts)
        except SoundNeedsEncoding:
            may_copy_sound = False
        except av.FFmpegError as error:
            written = [str(path.absolute()) for path in request.copies]
            if isinstance(error, OSError) and error.filename in written:
                raise
            if not may_copy_sound:
                raise _CannotConvert(
                    f"{request.path}: it cannot be converted ({error.strerror})."
                    " Check that it plays."
                ) from error
            may_copy_sound = False


def _attempt(request: _Request[Result], copying: bool, may_copy_sound: bool) -> Reading[Result]:
    path, facts = request.path, request.facts
    fitter = _fitter(facts, _USUAL_LINES)
    display = (
        Display(facts.shown_size, facts.form.matrix, facts.orientation)
        if copying
        else fitter.display
    )
    with open_film(path, late_sound=bool(request.copies)) as film:
        clock, damage = Clock(longest_gap(film)), DamageLog(film)
        how = Copying(film, facts.form) if copying else _encoding(request, film, fitter)
        with closing(Copies(request.copies, clock, how)) as copies:
            if request.copies:
                copies.add_sound(choose_tracks(path, film), damage, may_copy_sound)
            job = Pass(
                path, film, facts, clock, damage, copies, Census(facts), CarriedCollector(film)
            )
            report = _reporter(job, request)
            if copying:
                batches = copying_pass(job, display, request.threads, report)
            else:
                batches = encoding_pass(job, fitter if request.analyse else None, report)
            with closing(batches):
                result = request.analyse(batches) if request.analyse else None
                deque(batches, maxlen=0)  # The copies need the rest, if any is left.
            sound_warnings = copies.finish()
        name = os.fsencode(path.name).decode(errors="replace")  # It may be in any encoding.
        source = Source(name, round(clock.duration, 3), *facts.shown_size, job.census.frame_rate)
        warnings = (*damage.warnings(clock.duration), *sound_warnings)
        carried = job.carried.finish(clock) if job.carried else Carried()
    return Reading(cast(Result, result), source, display.thumbnail_size, warnings, carried)


def _fitter(facts: Probe, max_lines: int) -> Fitter:
    display = plain_display(facts.form, facts.orientation, max_lines)
    return Fitter(facts.form, facts.orientation, display)


def _encoding(request: _Request[Result], film: VideoStream, usual: Fitter) -> Encoding:
    facts, settings = request.facts, request.settings
    fitter = _fitter(facts, settings.max_lines or _USUAL_LINES)
    return Encoding(
        usual if fitter.display == usual.display else fitter,
        # The guess for a variable rate may be far too high, and the copy's level follows it.
        frame_rate=min(facts.frame_rate, film.average_rate or facts.frame_rate),
        crf=_USUAL_CRF if settings.crf is None else settings.crf,
    )


def _reporter(job: Pass, request: _Request[Result]) -> Callable[[float], None]:
    """Turns the time that a pass has reached into the share that it has done."""
    size, length = sum(part.stat().st_size for part in parts_of(job.path)), stated_length(job.film)
    ends = [cut.end for cut in request.copies.values() if cut.end]
    if not request.analyse and len(ends) == len(request.copies):
        length = max(ends, default=length)

    def report(time: float) -> None:
        request.progress(min(1.0, time / length if length else job.damage.bytes_read / size))

    return report
