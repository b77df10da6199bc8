"""The first of the API's two steps: one video's summary, with no site."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from sitegen.errors import SitegenError
from sitegen.settings import Settings
from sitegen.sources.finding import find_videos
from sitegen.sources.identifying import Summarised, identify
from sitegen.store.cache import Cache, analysis_key, copy_key, method_digest, read_basis
from sitegen.store.digests import content_hash
from sitegen.summary import VIDEO_FILE, write_summary
from sitegen.video.cuts import Cut
from sitegen.workers.dispatching import run_alone
from sitegen.workers.job import Job


def summarise_video(
    video: Path, cache: Cache, settings: Settings, timeout: float, progress: Callable[[float], None]
) -> Summarised:
    if video.is_dir():
        raise SitegenError(f"{video}: this is a folder. Name one video, or call sitegen.build.")
    source = identify(find_videos([video], cache.folder).videos[0], {})
    key = analysis_key(source.content, method_digest(settings.analysis))
    copy, analysis = copy_key(source.content, Cut(), settings.copy), cache.analysis(key)
    wanted = settings.copy.wanted and cache.find_copy(copy) is None
    copies = ((cache.new_copy(copy), Cut()),) if wanted else ()
    job = Job(source.found.path, analysis, not cache.holds_analysis(key), (), copies, settings)
    if job.analyse or job.copies:
        run_alone(job, cache, timeout, progress)
    # A folder of its own, since one analysis may go with several copies.
    folder = analysis / f"with-{copy}"
    shutil.copytree(
        analysis / "thumbs", folder / "thumbs", copy_function=shutil.copyfile, dirs_exist_ok=True
    )
    found = cache.find_copy(copy) if settings.copy.wanted else None
    if found and found != folder / VIDEO_FILE:
        take = shutil.move if found == cache.new_copy(copy) else shutil.copyfile
        take(found, folder / VIDEO_FILE)
        cache.note_taken(copy, folder / VIDEO_FILE, content_hash(folder / VIDEO_FILE))
    basis = read_basis(analysis)
    assert basis
    summary = replace(
        basis.summary, source=replace(basis.summary.source, name=source.found.file_name)
    )
    write_summary(summary, folder)
    return Summarised(summary, folder, source.found.path, source.content, cache.folder, copy)
