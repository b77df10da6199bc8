"""A hidden picture stays out of the site, whatever else is lost or forgotten."""

import shutil

import pytest

FIXES = "file,time,action,text"


@pytest.fixture
def frames(archive):
    """The four keyframes of a.mp4, which is published with no corrections."""
    archive.add("a.mp4", 4)
    archive.build()
    return archive.summary("a").keyframes


def correct(archive, sources, *rows):
    sheet = archive.sheet("f.csv", FIXES, *(f"a.mp4,{row}" for row in rows))
    report = archive.build(sources, corrections=sheet)
    assert not report.failures
    return report


def shown(archive, address="a"):
    return [frame.time for frame in archive.summary(address).keyframes]


def test_no_file_holds_names_or_times_a_hidden_picture(archive, frames):
    hidden = frames[1]
    traces = [(archive.site / "a" / hidden.image).read_bytes(), hidden.image, f":{hidden.time},"]
    assert all(map(archive.mentions, traces))
    correct(archive, None, f"{hidden.time},hide,")
    assert not any(map(archive.mentions, traces))

    assert "Earlier corrections still apply" in archive.build().warnings[0]
    archive.build(catalogue=archive.sheet("c.csv", "file,title", "a.mp4,New"))
    shutil.rmtree(archive.tapes)
    archive.build([], corrections=archive.sheet("another disk.csv", FIXES))
    assert not any(map(archive.mentions, traces))

    assert correct(archive, []).warnings == []
    assert archive.summary("a").keyframes == frames


def test_edits_without_master_or_cache_leave_it_hidden_and_spare_its_neighbours(archive, frames):
    rows = ["1,hide,", "1,caption,Secret", "1,keep,"]
    correct(archive, None, *rows, "0,caption,Mistake")
    archive.lose_masters_and_cache()
    assert correct(archive, [], *rows, "0,caption,Mistake").unchanged == ["a.mp4"]
    for _ in range(2):
        report = correct(archive, [], *rows, "2,caption,Gull", "3,hide,")
        assert shown(archive) == [frames[0].time, frames[2].time]
        assert "hidden already" in report.warnings[0]
    assert [frame.caption for frame in archive.summary("a").keyframes] == ["", "Gull"]
    assert not archive.mentions("Secret")


def test_a_new_hide_at_no_pictures_time_still_hides_without_master_or_cache(archive, frames):
    correct(archive, None, "0,hide,")
    archive.lose_masters_and_cache()
    correct(archive, [], "0,hide,", f"{frames[3].time + 0.01},hide,")
    assert frames[3].time not in shown(archive)


def test_a_deleted_hide_waits_for_the_master_if_the_cache_is_lost(archive, frames):
    correct(archive, None, "1,hide,", "0,poster,")
    shutil.rmtree(archive.cache)
    assert correct(archive, None, "1,hide,", "0,poster,").unchanged == ["a.mp4"]
    [warning] = correct(archive, []).warnings
    assert "Build from its master" in warning
    assert len(shown(archive)) == 3
    assert correct(archive, None).analysed == ["a.mp4"]
    assert archive.summary("a").keyframes == frames
    assert correct(archive, None).unchanged == ["a.mp4"]


@pytest.mark.parametrize("source", ["1962", "1962/reel.mp4"])
def test_a_row_may_give_more_of_the_real_path_even_once_it_is_unmounted(archive, source):
    archive.add("1962/reel.mp4")
    fixes = archive.sheet("f.csv", FIXES, "Tapes\\1962\\reel.mp4,1,hide,", "1963/reel.mp4,2,hide,")
    [warning] = archive.build(archive.tapes / source, corrections=fixes).warnings
    assert "1963/reel.mp4" in warning
    assert list(map(int, shown(archive, "reel"))) == [0, 2]

    archive.lose_masters_and_cache()
    assert archive.build([], corrections=fixes).unchanged == ["reel.mp4"]
    catalogue = archive.sheet("c.csv", "file,publish", "1962/reel.mp4,no")
    assert archive.build([], catalogue=catalogue).removed == ["reel.mp4"]


def test_a_forgotten_sheet_brings_no_hidden_picture_back(archive):
    archive.add("a.mp4")
    archive.build(corrections=archive.sheet("f.csv", FIXES, "a.mp4,1.5,hide,"))
    hidden = archive.summary("a").keyframes
    assert archive.build(catalogue=archive.sheet("c.csv", "file,title", "a.mp4,New")).updated
    assert archive.summary("a").keyframes == hidden
    archive.add("a.mp4", 4)
    assert "Give --corrections again" in archive.build().failures[0]
    assert archive.summary("a").keyframes == hidden
