"""Only our own files are touched, and no interruption leaves a folder half made."""

import errno
import os
import shutil
import stat
import sys
import threading
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from sitegen import Settings, SitegenError, SiteSettings
from sitegen.store.files import move_in, write_whole
from sitegen.store.ledger import locked
from tests.building.helpers import contents, public, wait_for

RENAMED = Settings(site=SiteSettings(name="Renamed"))


def test_earlier_videos_stay_until_pruned(archive):
    archive.build(archive.add("a.mp4", 2))
    second = archive.add("b.mp4", 3)
    archive.build(second)
    assert archive.shots() == {"a": 2, "b": 3}
    assert "index.html" in archive.mentions("a/index.html")
    assert archive.build(second, prune=True).removed == ["a.mp4"]
    assert not archive.mentions("a/index.html")


def test_prune_spares_a_named_video_that_fails(archive):
    video = archive.add("a.mp4")
    archive.build()
    video.write_text("no longer a video")
    assert len(archive.build(prune=True).failures) == 1
    assert archive.shots() == {"a": 3}


@pytest.mark.parametrize("unmount", [Path.unlink, lambda video: shutil.rmtree(video.parent)])
def test_prune_spares_a_disk_that_is_not_mounted(archive, unmount):
    video = archive.add("a.mp4")
    archive.build()
    unmount(video)
    [doubt] = archive.build(prune=True).doubts
    assert "not mounted" in doubt
    assert archive.shots() == {"a": 3}
    assert archive.build(prune=True, accept=True).removed == ["a.mp4"]


def test_prune_with_a_misspelt_source_removes_only_what_is_really_gone(archive):
    archive.add("a.mp4", 2)
    deleted = archive.add("b.mp4", 3)
    archive.build()
    deleted.unlink()
    report = archive.build(archive.folder / "tapse", prune=True)
    assert (report.removed, archive.shots()) == (["b.mp4"], {"a": 2})


def test_a_folder_of_other_masters_is_no_site(archive):
    archive.site = archive.add("1962/a.mp4", 2).parents[1]
    with pytest.raises(SitegenError, match="holds videos"):
        archive.build(archive.stock / "3.mp4")


def test_the_users_files_outlast_updates_and_pruning(archive):
    (archive.site / "b").mkdir(parents=True)
    archive.build(archive.add("a.mp4", 2))
    shutil.copytree(archive.site / "a", archive.site / "a-backup")
    for file in ("CNAME", "b/index.html", "a/notes.txt", "a/thumbs/mine.jpg", "_search/mine.txt"):
        (archive.site / file).write_text("by the user")
    (archive.site / "a/empty").mkdir()
    theirs, backup = archive.mentions("by the user"), contents(archive.site / "a-backup")
    archive.build(None, RENAMED)
    [warning] = archive.build(archive.add("b.mp4"), prune=True).warnings
    assert "files that sitegen did not write" in warning
    assert (archive.site / "a/empty").is_dir()
    assert sorted(archive.mentions("by the user")) == sorted(theirs)
    assert contents(archive.site / "a").keys() == {"notes.txt", "thumbs/mine.jpg"}
    assert contents(archive.site / "a-backup") == backup


@pytest.mark.parametrize("file", ["sitemap.xml", "a/manifest.json"])
def test_a_users_file_in_the_way_is_not_overwritten(archive, file):
    archive.add("a.mp4")
    archive.build()
    (archive.site / file).write_text("mine")
    report = archive.build(None, Settings(site=SiteSettings(base_url="https://example.org/")))
    assert "will not overwrite" in report.failures[0]
    assert (archive.site / file).read_text() == "mine"


def test_a_file_managers_litter_does_not_keep_a_withdrawn_folder(archive):
    archive.add("a.mp4")
    archive.build()
    (archive.site / "a/thumbs/.DS_Store").touch()
    assert not archive.build(catalogue=archive.catalogue("a.mp4,,no")).warnings
    assert not (archive.site / "a").exists()


def test_a_file_that_is_open_on_windows_keeps_only_itself_and_only_until_the_next_build(archive):
    archive.add("a.mp4")
    archive.build()
    unlink = os.unlink

    def refuse_the_table(path, **options):
        if str(path).endswith("summary.csv"):
            raise PermissionError(errno.EACCES, "It is being used by another process", path)
        unlink(path, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "unlink", refuse_the_table)
        report = archive.build(catalogue=archive.catalogue("a.mp4,,no"))
    assert "close any program" in report.failures[0]
    assert contents(archive.site / "a").keys() == {"summary.csv", "summary.json"}
    assert not archive.build().failures
    assert not (archive.site / "a").exists()


def test_a_share_that_refuses_links_permissions_and_renamed_folders_will_do(archive, monkeypatch):
    def refuse(*paths, **options):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    archive.add("a.mp4")
    for call in ("link", "chmod", "rename"):
        monkeypatch.setattr(os, call, refuse)
    assert not archive.build().failures + archive.build(None, RENAMED).failures
    assert archive.played() == {2, 3, 4}


def test_another_site_is_refused(archive):
    archive.add("a.mp4")
    archive.site.mkdir()
    (archive.site / "index.html").write_text("mine")
    with pytest.raises(SitegenError, match="will not overwrite"):
        archive.build()
    assert contents(archive.site) == {"index.html": b"mine"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_a_web_server_can_read_the_site_whatever_the_umask(archive):
    archive.add("a.mp4")
    former = os.umask(0o077)
    try:
        archive.build()
    finally:
        os.umask(former)
    paths = [archive.site, *archive.site.rglob("*")]
    modes = {(path.is_dir(), stat.S_IMODE(path.stat().st_mode) & 0o007) for path in paths}
    assert modes == {(True, 0o005), (False, 0o004)}


class Killed(BaseException):
    """Stands for SIGKILL: from then on, nothing is renamed or cleared up."""


@pytest.mark.parametrize(
    "blow", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space"), Killed()], ids=repr
)
def test_after_a_blow_at_any_write_each_file_is_old_or_new_and_the_next_run_resumes(archive, blow):
    archive.add("a.mp4", 2)
    archive.add("b.mp4", 3)
    archive.build()
    old, kept = public(archive.site), archive.folder.with_name(f"{archive.folder.name}-kept")
    shutil.copytree(archive.folder, kept)
    options = {"corrections": archive.fixes("a.mp4,1,,hide,")}
    archive.build(None, RENAMED, **options)
    new = public(archive.site)
    for step in count(0, 2):
        for folder in ("site", "data"):
            shutil.rmtree(archive.folder / folder)
            shutil.copytree(kept / folder, archive.folder / folder)
        if not build_with_blow(archive, blow, step, options):
            break
        assert all(data in (old.get(n), new.get(n)) for n, data in public(archive.site).items())
        assert not archive.build(None, RENAMED, **options).failures
        assert public(archive.site) == new
        assert not (archive.site / ".sitegen/staging").exists()
    assert step > 15
    assert not archive.jobs


def test_a_picture_that_a_stopped_build_brought_back_can_be_hidden_again(archive):
    def move_pictures_and_stop(staged, folder, names):
        move_in(staged, folder, [name for name in names if name.startswith("thumbs/")])
        raise KeyboardInterrupt

    archive.add("a.mp4")
    archive.build(corrections=archive.fixes("a.mp4,1,,hide,"))
    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("sitegen.store.files.move_in", move_pictures_and_stop)
        archive.build(corrections=archive.fixes(), accept=True)
    assert archive.pictured() == {2, 3, 4}
    assert not archive.build(corrections=archive.fixes("a.mp4,1,,hide,")).failures
    assert archive.pictured() == {2, 4}


def test_a_record_that_is_half_written_leaves_the_old_one(tmp_path, monkeypatch):
    def write_half(path, data):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space")

    write_whole(tmp_path / "record", b"old")
    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(OSError, match="No space"):
        write_whole(tmp_path / "record", b"new")
    assert contents(tmp_path) == {"record": b"old"}


def build_with_blow(archive, blow, step, options):
    """Fail the rename numbered `step`, and return whether there was one."""
    calls, real = [], os.replace

    def replace(*paths):
        calls.append(paths)
        if len(calls) == step + 1 or (len(calls) > step and isinstance(blow, Killed)):
            if isinstance(blow, Killed):
                patch.setattr(shutil, "rmtree", lambda *paths, **options: None)
            raise blow
        return real(*paths)

    with pytest.MonkeyPatch.context() as patch, suppress(Killed, KeyboardInterrupt, SitegenError):
        patch.setattr(os, "replace", replace)
        failures = archive.build(None, RENAMED, **options).failures
        assert all("free space" in failure for failure in failures)
        assert failures or archive.pictured("a") == {0}, "the work is done, or said not to be"
    return len(calls) > step


def test_two_builds_take_turns_and_neither_takes_the_others_address(archive):
    videos = [archive.add("x/reel.mp4", 2), archive.add("y/reel.mp4", 3)]
    events = []
    builds = [
        threading.Thread(target=archive.build, args=[video], kwargs={"progress": events.append})
        for video in videos
    ]
    with locked(archive.site, on_wait=pytest.fail):
        for build in builds:
            build.start()
        wait_for(lambda: [event.stage for event in events].count("waiting") == 2)
        assert not archive.shots()
    for build in builds:
        build.join()
    assert sorted(archive.shots().values()) == [2, 3]
    assert all("index.html" in archive.mentions(f"{a}/index.html") for a in archive.shots())
