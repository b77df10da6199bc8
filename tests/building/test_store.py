"""Only our own files are touched, and no interruption leaves a folder half made."""

import errno
import os
import shutil
import stat
import sys
import threading
from itertools import count
from pathlib import Path

import pytest
from sitegen.archive.store import Store, open_store

from sitegen import Settings, SitegenError, SiteSettings
from tests.building.helpers import contents, wait_for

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
def test_prune_is_refused_while_a_disk_is_not_mounted(archive, unmount):
    video = archive.add("a.mp4")
    archive.build()
    unmount(video)
    with pytest.raises(SitegenError, match="--prune is not safe"):
        archive.build(prune=True)
    assert archive.shots() == {"a": 3}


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
def test_a_blow_at_any_rename_leaves_old_or_new_and_the_next_run_resumes(archive, blow):
    archive.add("a.mp4", 2)
    archive.build()
    old = contents(archive.site)
    archive.build(None, RENAMED)
    new = contents(archive.site)
    for step in count():
        archive.build()
        assert contents(archive.site) == old
        if not build_with_blow(archive, blow, step):
            break
        if isinstance(blow, Killed):
            Store(archive.site)  # The first thing that the next run does.
        folder = {f"a/{name}": data for name, data in contents(archive.site / "a").items()}
        assert folder in [{n: d for n, d in site.items() if n[:2] == "a/"} for site in (old, new)]
        assert not archive.build(None, RENAMED).analysed
        assert contents(archive.site) == new
    assert step > 5


def build_with_blow(archive, blow, step):
    """Fail the rename numbered `step`, and return whether there was one."""
    calls = []

    def failing(real):
        def rename(*paths):
            calls.append(paths)
            if len(calls) == step + 1 or (len(calls) > step and isinstance(blow, Killed)):
                with_kill = isinstance(blow, Killed)
                if with_kill:
                    patch.setattr(shutil, "rmtree", lambda *paths, **options: None)
                raise blow
            return real(*paths)

        return rename

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "rename", failing(os.rename))
        patch.setattr(os, "replace", failing(os.replace))
        try:
            failures = archive.build(None, RENAMED).failures
            assert ["free space" in failure for failure in failures] == [True] * (len(calls) > step)
        except (Killed, KeyboardInterrupt):
            pass
    return len(calls) > step


def test_two_builds_take_turns_and_neither_takes_the_others_address(archive):
    videos = [archive.add("x/reel.mp4", 2), archive.add("y/reel.mp4", 3)]
    events = []
    builds = [
        threading.Thread(target=archive.build, args=[video], kwargs={"progress": events.append})
        for video in videos
    ]
    with open_store(archive.site, on_wait=pytest.fail):
        for build in builds:
            build.start()
        wait_for(lambda: [event.stage for event in events].count("waiting") == 2)
        assert not archive.shots()
    for build in builds:
        build.join()
    assert sorted(archive.shots().values()) == [2, 3]
    assert all("index.html" in archive.mentions(f"{a}/index.html") for a in archive.shots())
