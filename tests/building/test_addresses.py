"""Finding videos, and the addresses that they get and keep."""

import os
import re
import shutil
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitegen.curation.text import slug
from sitegen.settings import Settings, SiteSettings
from sitegen.sources.finding import find_videos

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


@pytest.mark.parametrize(
    ("name", "address"),
    [
        ("1962/Été à Nice.mov", "1962-ete-a-nice"),
        ("de\u0301compose\u0301.mp4", "decompose"),
        ("it's take #1.v2.mp4", "its-take-1-v2"),
        ("Москва.avi", "moskva"),
        ("_search.mp4", "search"),
        ("CON.mp4", "con-video"),
        ("???.mp4", "video"),
    ],
)
def test_slug(name, address):
    assert slug(name.rpartition(".")[0]) == address


@given(st.text(max_size=200))
def test_any_name_gives_a_safe_slug(name):
    assert re.fullmatch(r"[a-z0-9]([a-z0-9-]{0,62}[a-z0-9])?", slug(name))


def test_long_names_keep_their_ends():
    assert slug("a very long title " * 9 + "part 2").endswith("-part-2")


def test_search_passes_over_other_files_the_site_and_the_cache(archive):
    for name in ("a/b/deep.MKV", "top.mp4", "._top.mp4", "notes.txt", ".Trashes/old.mp4"):
        archive.add(name)
    archive.site = archive.tapes / "public"
    archive.cache = shutil.move(archive.cache, archive.tapes / "cache")
    archive.build()
    assert archive.build().unchanged == ["a/b/deep.MKV", "top.mp4"]
    assert archive.shots().keys() == {"a-b-deep", "top"}


@posix_only
def test_links_are_followed_once(archive):
    archive.add("real/a.mp4")
    archive.add("../other/b.mp4")
    (archive.tapes / "alias").symlink_to("real")
    (archive.tapes / "disk").symlink_to("../other")
    (archive.folder / "other/loop").symlink_to(".")
    search = find_videos([archive.tapes / "real/a.mp4", archive.tapes], archive.site)
    assert [found.name for found in search.videos] == ["disk/b.mp4", "real/a.mp4"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8_is_published(archive):
    archive.add(os.fsdecode(b"caf\xe9.mp4"))
    assert not archive.build().failures
    assert [archive.summary(a).source.name for a in archive.shots()] == ["caf\ufffd.mp4"]


def test_namesakes_in_one_folder_tree(archive):
    archive.add("1962/reel.mp4", 2)
    archive.add("1963/reel.mp4", 3)
    archive.build()
    assert archive.shots() == {"1962-reel": 2, "1963-reel": 3}
    assert archive.summary("1962-reel").source.name == "reel.mp4"


def test_namesakes_named_one_by_one(archive):
    archive.build([archive.add("1962/reel.mp4", 2), archive.add("1963/reel.mp4", 3)])
    assert archive.shots() == {"1962-reel": 2, "1963-reel": 3}


def test_namesakes_in_separate_runs_keep_their_addresses_and_their_own_catalogues(archive):
    archive.add("1962/reel.mp4", 2)
    archive.add("1963/reel.mp4", 3)
    for year in ("1962", "1963", "1962", "1963"):
        catalogue = archive.sheet(f"{year}.csv", "file,title", f"reel.mp4,{year}")
        assert not archive.build(archive.tapes / year, catalogue=catalogue).failures
    assert archive.shots() == {"1962": 2, "1963": 3}
    assert archive.titles() == {"1962": "1962", "1963": "1963"}


def test_adding_a_video_with_the_same_slug_moves_nothing(archive):
    archive.add("a-b.mp4", 2)
    archive.build()
    archive.add("A B.mp4", 3)
    archive.build()
    shots = archive.shots()
    assert shots.pop("a-b") == 2
    assert [(address[:4], count) for address, count in shots.items()] == [("a-b-", 3)]


def test_mounting_elsewhere_changes_no_address_even_of_a_changed_video(archive):
    archive.add("a.mp4", 2)
    archive.add("b.mp4", "4 to the third")
    archive.build()
    archive.tapes = archive.tapes.rename(archive.folder / "elsewhere")
    archive.add("b.mp4", 4)
    report = archive.build()
    assert archive.shots() == {"a": 2, "b": 4}
    assert report.unchanged == ["a.mp4"]


def test_a_rewrapped_master_keeps_its_address(archive):
    archive.add("a.avi", 2)
    archive.build()
    (archive.tapes / "a.avi").unlink()
    archive.add("a.mp4", "2 again")
    assert not archive.build().failures
    assert [archive.summary(address).source.name for address in archive.shots()] == ["a.mp4"]


def test_a_title_gives_the_address_and_then_no_file_names_the_master(archive):
    archive.add("donor/divorce.mp4", 2)
    archive.add("other.mp4", 3)
    rows = ("donor/divorce.mp4,The quay,yes", "other.mp4,The quay,yes")
    archive.build(
        catalogue=archive.catalogue(*rows),
        settings=Settings(site=SiteSettings(base_url="https://example.org")),
    )
    assert archive.shots() == {"the-quay": 2, "the-quay-2": 3}
    assert not archive.mentions("donor") + archive.mentions("divorce")


def test_a_pattern_is_expanded_where_the_shell_leaves_it(archive):
    archive.add("[a].mp4", 2)
    archive.add("b.mov", 3)
    assert list(archive.build(archive.tapes / "*.mp4").pages) == ["[a].mp4"]


def test_a_renamed_video_keeps_its_address_from_the_one_that_takes_its_name(archive):
    first = archive.add("a.mp4", 2)
    archive.build()
    first.rename(archive.tapes / "b.mp4")
    archive.add("a.mp4", 3)
    archive.build()
    assert sorted(archive.shots().values()) == [2, 3]
    assert (archive.shots()["a"], archive.summary("a").source.name) == (2, "b.mp4")


def test_a_duplicate_is_a_video_of_its_own(archive):
    archive.build(archive.add("a.mp4"))
    archive.build(archive.add("b.mp4"))
    assert archive.shots() == {"a": 3, "b": 3}


def test_identical_namesakes_named_in_separate_runs_are_two_videos(archive):
    reels = [archive.add("1962/reel.mp4"), archive.add("1963/reel.mp4")]
    for reel in reels * 2:
        archive.build(reel)
    assert archive.shots().keys() == {"reel", "1963-reel"}


def test_a_file_that_moves_alone_keeps_its_address(archive):
    archive.build(archive.add("1962/reel.mp4"))
    moved = (archive.tapes / "1962").rename(archive.tapes / "1963")
    assert archive.build(moved / "reel.mp4").unchanged == ["reel.mp4"]


def test_folders_that_share_one_file_are_not_taken_for_one_folder(archive):
    for year, shots in (("1962", 2), ("1963", 3)):
        archive.add(f"{year}/bars.mp4", 4)
        archive.build(archive.add(f"{year}/reel.mp4", shots).parent)
    assert archive.shots() == {"bars": 4, "reel": 2, "1963-reel": 3}


def test_a_master_is_still_known_after_a_build_from_its_backup(archive):
    video = archive.add("a.mp4")
    archive.build()
    archive.build(shutil.copytree(archive.tapes, archive.folder / "backup"))
    assert archive.build(video).unchanged == ["a.mp4"]


def test_a_retired_address_goes_only_to_its_former_owner(archive):
    first, other = archive.add("x/reel.mp4", 2), archive.add("other.mp4", 4)
    archive.build(first)
    archive.build(other, prune=True)
    archive.build(archive.add("y/reel.mp4", 3))
    assert "reel" not in archive.shots()
    archive.build(first, prune=True)
    archive.build(other, prune=True)
    archive.build(first)
    assert archive.shots()["reel"] == 2
