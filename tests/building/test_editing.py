"""The catalogue, corrections, subtitles and themes, as they reach the site."""

import errno
import shutil

import pytest
from PIL import Image

from sitegen import Settings, SitegenError, SiteSettings
from sitegen.store import ledger
from tests.building.helpers import contents, with_chapters

FIXES = "file,time,action,text"
SRT = "1\n00:00:00,500 --> 00:00:01,500\n{}\n"


def test_edits_reach_a_video_without_its_master_or_the_cache(archive):
    archive.add("1962/a.mp4").with_suffix(".it.srt").write_text(SRT.format("Buongiorno"))
    archive.build()
    archive.lose_masters_and_cache()
    theme = archive.folder / "theme"
    theme.mkdir()
    options = {
        "settings": Settings(site=SiteSettings(theme=theme)),
        "catalogue": archive.sheet("c.csv", "file,title", "a.mp4,Harbour"),
        "corrections": archive.sheet("f.csv", FIXES, "a.mp4,1.88,keep,", "a.mp4,2.5,caption,Gull"),
    }
    report = archive.build([], **options)
    assert (report.updated, report.failures) == (["1962/a.mp4"], [])
    summary = archive.summary("1962-a")
    assert summary.title == "Harbour"
    assert summary.keyframes[-1].caption == "Gull"
    assert summary.subtitles[0].cues[0].text == "Buongiorno"
    [added] = [frame for frame in summary.keyframes if frame.time == 1.88]
    with Image.open(archive.site / "1962-a" / added.image) as picture:
        assert picture.size == summary.thumbnail_size
    assert "index.html" in archive.mentions("Harbour")

    (theme / "video.html").write_text("Now showing {{ summary.title }}")
    archive.build([], **options)
    assert (archive.site / "1962-a/index.html").read_text() == "Now showing Harbour"


def test_what_a_master_carries_is_published_unless_the_project_says_not_to(archive):
    with_chapters(archive.tapes / "a.mkv")
    archive.build()
    assert [chapter.title for chapter in archive.summary("a").chapters] == ["Quay", "Gulls"]
    archive.lose_masters_and_cache()
    archive.build([], leave_embedded=True)
    assert not archive.mentions("Gulls")


def test_an_edit_rewrites_only_its_own_video(archive):
    archive.add("a.mp4")
    archive.add("b.mp4")
    for title in ("One", "Two"):
        catalogue = archive.sheet("c.csv", "file,title", f"a.mp4,{title}", "b.mp4,Same")
        report = archive.build(catalogue=catalogue)
    assert (report.analysed, report.updated, report.unchanged) == ([], ["a.mp4"], ["b.mp4"])


def test_a_file_added_alone_is_known_by_its_path_in_the_archive(archive):
    archive.add("1962/reel.mp4", 2)
    archive.build()
    catalogue = archive.sheet("c.csv", "file,title", "1964/new.mp4,Regatta")
    archive.build(archive.add("1964/new.mp4"), catalogue=catalogue)
    assert archive.summary("regatta").title == "Regatta"


def test_a_correction_that_fails_says_that_the_old_page_is_up(archive):
    archive.add("a.mp4")
    archive.build()
    before = contents(archive.site)
    [failure] = archive.build(corrections=archive.sheet("f.csv", FIXES, "a.mp4,99,hide,")).failures
    assert "a.mp4" in failure
    assert "line 2" in failure
    assert "earlier page is still in the site" in failure
    assert contents(archive.site) == before


def test_only_videos_with_a_yes_are_published(archive):
    for name in ("yes", "no", "empty", "unlisted"):
        archive.add(f"{name}.mp4", 2 if name == "no" else 3)
    rows = ("file,publish", "yes.mp4,yes", "no.mp4,no", "empty.mp4,", "lost.mp4,yes")
    report = archive.build(catalogue=archive.sheet("c.csv", *rows))
    assert archive.shots().keys() == {"yes"}
    assert report.left_out == ["empty.mp4", "no.mp4", "unlisted.mp4"]
    assert ["line 5" in warning for warning in report.warnings] == [True]
    assert not archive.mentions("unlisted")
    assert archive.build().left_out == report.left_out
    assert len(archive.build(forget="catalogue").doubts) == 2
    assert archive.shots().keys() == {"yes"}


def test_a_value_that_is_not_understood_stops_the_build_before_anything_is_written(archive):
    archive.add("a.mp4")
    with pytest.raises(SitegenError, match="line 2"):
        archive.build(catalogue=archive.sheet("c.csv", "file,publish", "a.mp4,perhaps"))
    assert not archive.site.exists()


@pytest.mark.parametrize("mounted", [True, False])
@pytest.mark.parametrize("alone", [True, False])
def test_no_withdraws_all_trace(archive, mounted, alone):
    archive.add("wedding.mp4", 2).with_suffix(".srt").write_text(SRT.format("confetti"))
    if not alone:
        archive.add("other.mp4")
    settings = Settings(site=SiteSettings(base_url="https://example.org/"))
    rows = ("file,title,publish", "other.mp4,,yes", "wedding.mp4,bride,")
    archive.build(None, settings, catalogue=archive.sheet("c.csv", *rows[:2], rows[2] + "yes"))
    traces = ("wedding", "bride", "confetti", (archive.site / "bride/video.mp4").read_bytes())
    assert all(map(archive.mentions, traces[1:]))
    if not mounted:
        archive.lose_masters_and_cache()
    report = archive.build(
        None, settings, catalogue=archive.sheet("c.csv", *rows[:2], rows[2] + "no")
    )
    assert report.removed == ["wedding.mp4"]
    assert not any(map(archive.mentions, traces))
    assert not (archive.site / "bride").exists()


def test_a_withdrawal_does_not_wait_for_the_analysis_of_other_videos(archive):
    archive.add("wedding.mp4", 2)
    archive.add("a.mp4", 4)
    archive.build()
    archive.add("new.mp4", unseen=True)

    def interrupt(progress):
        if progress.stage == "analysing":
            raise KeyboardInterrupt

    catalogue = archive.sheet("c.csv", "file,publish", "wedding.mp4,no", "new.mp4,yes", "a.mp4,yes")
    with pytest.raises(KeyboardInterrupt):
        archive.build(
            catalogue=catalogue, corrections=archive.fixes("a.mp4,1,,hide,"), progress=interrupt
        )
    assert not archive.mentions("wedding")
    assert archive.pictured() == {5, 7, 8}


def test_a_full_disk_does_not_keep_a_withdrawn_video_up(archive, monkeypatch):
    archive.add("wedding.mp4")
    archive.build()
    write = ledger.write_whole

    def write_once_there_is_room(*arguments):
        if (archive.site / "wedding").exists():
            raise OSError(errno.ENOSPC, "No space left on device")
        write(*arguments)

    monkeypatch.setattr(ledger, "write_whole", write_once_there_is_room)
    archive.build(catalogue=archive.sheet("c.csv", "file,publish", "wedding.mp4,no"))
    assert not archive.mentions("wedding")
    archive.build(forget="catalogue")
    assert not archive.shots()


def test_dates_that_can_be_read_in_two_ways_are_warned_of(archive):
    archive.add("a.mp4")
    catalogue = archive.sheet("c.csv", "file,date", "a.mp4,03/04/1998")
    assert "--date-order" in archive.build(catalogue=catalogue).warnings[0]
    settings = Settings(site=SiteSettings(date_order="day-first"))
    assert archive.build(settings=settings, catalogue=catalogue).warnings == []


def test_the_site_holds_no_local_path_and_no_private_column(archive):
    archive.add("a.mp4").with_suffix(".srt").write_text("not subtitles")
    options = {
        "catalogue": archive.sheet("c.csv", "file,donor,place", "a.mp4,Confidential,Genoa"),
        "corrections": archive.sheet(
            "f.csv", FIXES, "a.mp4,1.5,hide,Sensitive", "a.mp4,1.5,caption,Unused"
        ),
        "publish_columns": ["place"],
        "publish_all": True,
    }
    first, second = archive.build(**options), archive.build(**options)
    assert any("a.srt" in warning for warning in first.warnings)
    assert (second.unchanged, second.warnings) == (["a.mp4"], first.warnings)
    assert "a/index.html" in archive.mentions("Genoa")
    for secret in (archive.folder.name, "tapes", "Confidential", "Sensitive", "Unused", "f.csv"):
        assert not archive.mentions(secret)


def test_subtitles_follow_their_files(archive):
    subtitles = archive.add("a.mp4").with_suffix(".srt")
    for text in ("First", "Then another"):
        subtitles.write_text(SRT.format(text))
        assert archive.build().updated == ["a.mp4"]
        assert "a/index.html" in archive.mentions(text)
    subtitles.unlink()
    archive.build()
    assert not archive.mentions("Then another")


def test_hosted_videos_get_no_copy(archive):
    archive.add("1962/take #1.mp4")
    fixes = archive.sheet("f.csv", FIXES, "take #1.mp4,1.88,keep,")
    assert not archive.build(video_url="https://example.org/v", corrections=fixes).failures
    assert archive.summary("1962-take-1").video == "https://example.org/v/1962/take%20%231.mp4"
    assert not list(archive.site.rglob("*.mp4"))
    assert not list(archive.cache.rglob("*.mp4"))

    archive.lose_masters_and_cache()
    archive.build([], video_url="https://example.net/")
    assert archive.summary("1962-take-1").video.startswith("https://example.net/1962/")
    fixes = archive.sheet("f.csv", FIXES, "take #1.mp4,0.88,keep,")
    assert "must come from its master" in archive.build([], corrections=fixes).failures[0]


def test_the_catalogue_moves_a_video_to_a_host_and_back_with_no_analysis(archive):
    archive.add("a.mp4")
    archive.build()
    for address in ("https://example.org/a.mp4", ""):
        catalogue = archive.sheet("c.csv", "file,video_url", f"a.mp4,{address}")
        assert list(archive.build(catalogue=catalogue).pages) == ["a.mp4"]
        assert not any(job.analyse for job in archive.jobs)
        assert archive.summary("a").video == (address or "video.mp4")
        assert (archive.site / "a/video.mp4").exists() == (not address)


def test_titles_outlast_a_forgotten_catalogue_and_another_disks(archive):
    archive.add("a.mp4")
    archive.build(catalogue=archive.sheet("c.csv", "file,title", "a.mp4,Harbour"))
    archive.build(forget="catalogue")
    shutil.rmtree(archive.tapes)
    archive.build(
        archive.add("b.mp4", 2), catalogue=archive.sheet("d.csv", "file,title", "b.mp4,B")
    )
    assert archive.titles() == {"harbour": "Harbour", "b": "B"}


def test_a_name_that_fits_two_videos_stops_the_build(archive):
    archive.add("1962/reel.mp4", 2)
    archive.add("1963/reel.mp4", 3)
    with pytest.raises(SitegenError, match=r"line 2.*1962/reel.mp4' or .*1963/reel.mp4'"):
        archive.build(catalogue=archive.catalogue("reel.mp4,,no"))


def test_a_date_that_became_a_number_is_pointed_out(archive):
    archive.add("a.mp4")
    sheet = archive.catalogue("a.mp4,22767", header="file,date")
    assert "count of days" in archive.build(catalogue=sheet).warnings[0]
