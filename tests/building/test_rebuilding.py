"""What is decoded again and what is not, with and without the cache."""

import errno
import os
import shutil
import subprocess
import sys

import pytest
from sitegen.archive import digests, identity
from sitegen.archive.cache import analysis_key

from sitegen import AnalysisSettings, CopySettings, Settings, SitegenError, SiteSettings
from tests.building.helpers import contents


def test_an_unchanged_video_is_not_even_opened(archive, monkeypatch):
    archive.add("a.mp4")
    fixes = archive.sheet("f.csv", "file,time,action,text", "a.mp4,1,caption,Gull")
    archive.build(corrections=fixes)
    before = contents(archive.site)
    monkeypatch.delattr(identity, "fingerprint")
    assert archive.build(corrections=fixes).unchanged == ["a.mp4"]
    assert contents(archive.site) == before


def test_a_rebuild_imports_nothing_heavy(archive):
    archive.add("a.mp4")
    program = (
        "import sys; from sitegen.cli import main; main(sys.argv[1:]);"
        "print(sorted({'numpy', 'cv2', 'av', 'jinja2', 'PIL', 'tqdm'} & set(sys.modules)))"
    )
    archive.build()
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
    assert len(list(archive.cache.glob("analyses/*/video.mp4"))) == 4  # The stock's three, and one.


def test_a_large_master_is_sampled_and_its_time_tells_an_edit_from_a_copy(archive, monkeypatch):
    monkeypatch.setattr(digests, "BLOCK_BYTES", 1)
    for module in (digests, identity):
        monkeypatch.setattr(module, "SAMPLED_BYTES", 64)
    video = archive.add("a.mp4", unseen=True)
    archive.build()
    before = digests.fingerprint(video)
    video.write_bytes(video.read_bytes()[:-2] + b"!4")
    os.utime(video, (1e9, 1e9))
    assert digests.fingerprint(video) == before
    assert archive.build().analysed == ["a.mp4"]
    copy = shutil.copytree(archive.tapes, archive.folder / "copy", copy_function=shutil.copy)
    assert archive.build(copy).unchanged == archive.build(copy).unchanged == ["a.mp4"]


def test_the_key_covers_settings_weights_and_code(tmp_path, monkeypatch):
    def key(**settings):
        chosen = Settings(**settings)
        return analysis_key("edition", digests.method_digest(chosen), chosen.copy)

    keys = [key(), key(analysis=AnalysisSettings(as_published=True))]
    keys += [key(copy=CopySettings(crf=30)), key(copy=CopySettings(max_lines=360))]
    for content in (b"one", b"two"):
        (tmp_path / "junk.npz").write_bytes(content)
        keys.append(key(analysis=AnalysisSettings(weights=tmp_path)))
    assert key(site=SiteSettings(name="Another")) == keys[0]
    monkeypatch.setattr(digests, "analysis_code", digests.analysis_code.__wrapped__)
    monkeypatch.setattr(digests, "PACKAGE", tmp_path)
    (tmp_path / "shots").mkdir()
    for content in (b"one", b"two"):
        (tmp_path / "shots/cuts.py").write_bytes(content)
        keys.append(key())
    assert len(set(keys)) == len(keys)


def test_every_module_that_analyses_is_in_the_key():
    program = "import sys, sitegen.pipeline; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    paths = {name.replace(".", "/") for name in loaded if name.startswith("sitegen.")}
    covered = tuple(f"sitegen/{part.removesuffix('.py')}" for part in digests.ANALYSIS_CODE)
    others = {path for path in paths if not path.startswith(covered)}
    assert others <= {"sitegen/errors", "sitegen/settings", "sitegen/site"}


def test_identical_files_are_analysed_once(archive, faulty_worker):
    shutil.copy(archive.add("a.mp4", unseen=True), archive.tapes / "b.mp4")
    assert archive.build().analysed == ["a.mp4", "b.mp4"]
    assert len(list(archive.tapes.glob("*.log"))) == 1
    assert archive.summary("b").source.name == "b.mp4"


def test_a_damaged_cache_entry_is_made_again(archive):
    archive.add("a.mp4")
    for summary in archive.cache.glob("analyses/*/summary.json"):
        summary.write_text("{")
    assert archive.build().analysed == ["a.mp4"]


def test_deleted_files_are_put_back(archive):
    archive.add("a.mp4")
    archive.build()
    before = contents(archive.site)
    for file in (
        "index.html",
        "a/video.mp4",
        archive.site / "a" / archive.summary("a").poster_frame.image,
    ):
        (archive.site / file).unlink()
    assert not archive.build().analysed
    assert contents(archive.site) == before


def test_the_cache_shares_the_sites_copy(archive):
    archive.add("a.mp4")
    archive.build()
    assert (archive.site / "a/video.mp4").stat().st_nlink == 2


def test_a_cache_on_another_disk_gives_its_copy_up(archive, monkeypatch):
    def refuse(source, target):
        raise OSError(errno.EXDEV, "Invalid cross-device link")

    monkeypatch.setattr(os, "link", refuse)
    archive.add("a.mp4")
    archive.build()
    copy = (archive.site / "a/video.mp4").read_bytes()
    assert copy not in contents(archive.cache).values()
    assert archive.build(settings=Settings(site=SiteSettings(name="New"))).updated == ["a.mp4"]
    assert (archive.site / "a/video.mp4").read_bytes() == copy


@pytest.mark.parametrize("file", [".sitegen/site.json", "a/.sitegen/record.json"])
@pytest.mark.parametrize(("text", "advice"), [('{"format":2}', "Upgrade"), ("{", "Restore")])
def test_bookkeeping_that_is_not_understood_stops_the_build(archive, file, text, advice):
    archive.add("a.mp4")
    archive.build()
    (archive.site / file).write_text(text)
    with pytest.raises(SitegenError, match=advice):
        archive.build()
