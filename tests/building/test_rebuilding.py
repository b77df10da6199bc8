"""What is decoded again and what is not, with and without the cache."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sitegen import AnalysisSettings, CopySettings, Settings, SitegenError, SiteSettings, pipeline
from sitegen.sources import identifying
from sitegen.store import cache
from tests.building.helpers import contents


def test_an_unchanged_video_is_not_even_opened(archive, monkeypatch):
    archive.add("a.mp4")
    fixes = archive.sheet("f.csv", "file,time,action,text", "a.mp4,1,caption,Gull")
    archive.build(corrections=fixes)
    before = contents(archive.site)
    monkeypatch.delattr(identifying, "content_hash")
    assert archive.build(corrections=fixes).unchanged == ["a.mp4"]
    assert contents(archive.site) == before


def test_a_rebuild_imports_nothing_heavy(archive):
    archive.add("a.mp4")
    program = (
        "import sys; from sitegen.cli import main; main(sys.argv[1:]);"
        "print(sorted({'numpy', 'cv2', 'av', 'jinja2', 'PIL', 'tqdm', 'scipy'} & set(sys.modules)))"
    )
    archive.add("b.mp4", 2)
    archive.build(catalogue=archive.catalogue("a.mp4,,yes", "b.mp4,,no"))
    done = subprocess.run([sys.executable, "-c", program, *archive.words()], capture_output=True)
    assert done.stdout.split()[-1] == b"[]"


def test_touching_a_video_moving_the_site_and_losing_the_cache_cost_nothing(archive):
    video = archive.add("a.mp4")
    archive.build()
    os.utime(video, (1e9, 1e9))
    shutil.rmtree(archive.cache)
    archive.site = archive.site.rename(archive.folder / "moved")
    assert archive.build().unchanged == ["a.mp4"]


def test_a_change_that_keeps_size_and_time_is_decoded(archive):
    video = archive.add("a.mp4", unseen=True)
    archive.build()
    status = video.stat()
    video.write_bytes(video.read_bytes()[:-1] + b"!")
    os.utime(video, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert archive.build().analysed == ["a.mp4"]


def test_each_stage_is_done_again_only_for_its_own_reasons(archive, monkeypatch):
    def work(**settings):
        archive.jobs.clear()
        assert not archive.build(None, Settings(**settings)).failures
        return [(job.analyse, bool(job.copies)) for job in archive.jobs]

    archive.add("a.mp4", unseen=True)
    assert work() == [(True, True)]
    assert work(site=SiteSettings(name="Another")) == []
    assert (
        work(copy=CopySettings(crf=30)) == work(copy=CopySettings(max_lines=96)) == [(False, True)]
    )
    assert work(analysis=AnalysisSettings(as_published=True)) == [(True, False)]
    monkeypatch.setattr(cache, "ANALYSIS_VERSION", 0)
    assert work() == [(True, False)]
    monkeypatch.setattr(cache, "COPY_VERSION", 0)
    assert work() == [(False, True)]
    assert work() == []


def test_the_analysis_gets_its_settings(archive, monkeypatch):
    asked = []
    arrange, load = pipeline.arrange, pipeline.load_classifiers
    monkeypatch.setattr(pipeline, "arrange", lambda *a: asked.append(a[2]) or arrange(*a))
    monkeypatch.setattr(pipeline, "load_classifiers", lambda w: asked.append(w) or load(None))
    archive.add("a.mp4")
    for weights in (b"one", b"two"):
        (archive.folder / "junk.npz").write_bytes(weights)
        archive.build(None, Settings(AnalysisSettings(as_published=True, weights=archive.folder)))
    assert asked == [archive.folder, True] * 2


def test_identical_files_are_analysed_once(archive, faulty_worker):
    shutil.copy(archive.add("a.mp4", unseen=True), archive.tapes / "b.mp4")
    assert archive.build().analysed == ["a.mp4", "b.mp4"]
    assert len(list(archive.tapes.glob("*.log"))) == 1
    assert archive.summary("b").source.name == "b.mp4"


def test_a_damaged_cache_entry_is_made_again(archive):
    archive.add("a.mp4")
    for summary in archive.cache.glob("analyses/*/basis.json"):
        summary.write_text("{")
    assert archive.build().analysed == ["a.mp4"]


@pytest.mark.parametrize("damage", [Path.unlink, lambda f: f.write_bytes(f.read_bytes()[::-1])])
def test_missing_and_damaged_files_are_made_again(archive, damage):
    archive.add("a.mp4", unseen=True)
    archive.build()
    before = contents(archive.site)
    for file in ("index.html", "a/video.mp4", f"a/{archive.summary('a').poster_frame.image}"):
        damage(archive.site / file)
    assert not archive.build().failures
    assert contents(archive.site) == before


def test_a_second_site_copies_the_first_ones_video_and_shares_no_link(archive):
    archive.add("a.mp4", unseen=True)
    archive.build()
    first, archive.site = archive.site, archive.folder / "second"
    assert archive.build().updated == ["a.mp4"]
    files = [path for site in (first, archive.site) for path in site.rglob("*") if path.is_file()]
    assert {path.stat().st_nlink for path in files} == {1}
    (archive.site / "a/video.mp4").write_bytes(b"spoilt")
    archive.site = archive.folder / "third"
    archive.build()
    assert archive.played() == {2, 3, 4}


def test_a_cache_on_another_disk_gives_its_copy_up(archive, monkeypatch):
    def refuse(source, target):
        raise OSError(errno.EXDEV, "Invalid cross-device link")

    monkeypatch.setattr(os, "link", refuse)
    archive.add("a.mp4", unseen=True)
    archive.build()
    copy = (archive.site / "a/video.mp4").read_bytes()
    assert copy not in contents(archive.cache).values()
    assert archive.build(settings=Settings(site=SiteSettings(name="New"))).updated == ["a.mp4"]
    assert (archive.site / "a/video.mp4").read_bytes() == copy


@pytest.mark.parametrize("file", ["site/.sitegen/site.json", "data/sitegen/*/state.json"])
@pytest.mark.parametrize(("text", "advice"), [('{"format":3}', "Upgrade"), ("{", "Restore")])
def test_bookkeeping_that_is_not_understood_stops_the_build(archive, file, text, advice):
    archive.add("a.mp4")
    archive.build()
    next(archive.folder.glob(file)).write_text(text)
    with pytest.raises(SitegenError, match=advice):
        archive.build()


def test_a_file_that_comes_out_the_same_keeps_its_time(archive):
    archive.add("a.mp4")
    archive.build()
    files = [archive.site / "a" / name for name in ("script.js", "index.html")]
    before = [file.stat().st_mtime_ns for file in files]
    archive.build(catalogue=archive.catalogue("a.mp4,Quay,yes"))
    assert [f.stat().st_mtime_ns == time for f, time in zip(files, before, strict=True)] == [
        True,
        False,
    ]
