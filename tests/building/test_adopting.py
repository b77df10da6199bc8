"""Sites that come without a ledger: one that release 0.1.0 built, and ours from elsewhere."""

import shutil
import zipfile
from pathlib import Path

import pytest

from sitegen import Settings, SiteSettings
from sitegen.building.report import Kind
from tests.building.helpers import contents, public, with_chapters
from tests.building.test_cutting import PROGRAMMES, TIMED

PAGES = {"1962-harbour": "The harbour", "parade": "parade"}


@pytest.fixture
def released(archive):
    """Scene 1 is hidden in the harbour, and the wedding (3 and 4) was withdrawn."""
    with zipfile.ZipFile(Path(__file__).with_name("release-0.1.0.zip")) as kept:
        kept.extractall(archive.folder)
    archive.sheets = {name: archive.folder / f"{name}.csv" for name in ("catalogue", "corrections")}
    return archive


def assert_whole(archive):
    assert archive.titles() == PAGES
    assert (archive.pictured(), archive.played()) == ({0, 2, 5, 6}, {0, 1, 2, 5, 6})
    assert all(
        f"{a}/index.html" in archive.mentions(t)
        for a, t in zip(PAGES, ("Gulls", "The band"), strict=True)
    )


@pytest.mark.parametrize("sheets", [True, False], ids=["sheets", "no sheets"])
@pytest.mark.parametrize("masters", [True, False], ids=["masters", "no masters"])
def test_a_released_site_opens_whole(released, masters, sheets):
    report = released.build(None if masters else [], **released.sheets if sheets else {})
    assert bool(report.failures) == (masters and not sheets)
    assert_whole(released)
    assert [name for name in contents(released.site) if ".sitegen" in name] == [
        ".sitegen/site.json"
    ]
    assert not released.mentions("harbour.mp4")
    assert not released.build(**released.sheets).failures
    assert_whole(released)
    assert len(released.build().unchanged) == 2


def test_its_hidden_picture_and_withdrawal_outlast_their_rows(released):
    released.sheet("corrections.csv", "file,time,action,text", "parade.mp4,0,caption,The band")
    (released.tapes / "parade.mp4").rename(released.tapes / "renamed.mp4")
    assert len(released.build(corrections=released.sheets["corrections"]).doubts) == 2
    assert (released.pictured(), released.played()) == ({0, 2, 5, 6}, {0, 1, 2, 5, 6})
    assert released.shots().keys() == PAGES.keys()


def test_names_that_are_swapped_during_the_upgrade_change_nothing(released):
    released.swap("parade.mp4", "wedding.mp4")
    assert released.build(**released.sheets).doubts
    assert_whole(released)


def test_it_takes_edits_without_its_masters(released):
    shutil.rmtree(released.tapes)
    rows = ("harbour.mp4,1,,hide,", "tapes/1962/harbour.mp4,0,,hide,", "parade.mp4,1,2,withhold,")
    assert not released.build([], corrections=released.fixes(*rows)).failures
    assert (released.pictured(), released.played()) == ({2, 5}, {0, 1, 2, 5})
    report = released.build([], catalogue=released.catalogue("harbour.mp4,,no", "parade.mp4,,yes"))
    assert (report.removed, released.played()) == (["1962/harbour.mp4"], {5})
    assert not (released.site / "1962-harbour").exists()


def test_an_address_that_it_gave_up_goes_only_to_its_owner(released):
    released.add("wedding.mov", "4 from the second")
    rows = ("harbour.mp4,,yes", "parade.mp4,,yes", "wedding.mov,,yes", "wedding.mp4,,yes")
    released.build(**released.sheets | {"catalogue": released.catalogue(*rows)})
    assert released.played("wedding") == {3, 4}


def test_what_a_master_carries_waits_for_accept_on_a_released_page(released):
    with_chapters(released.tapes / "parade.mkv", scenes=(5, 6)).rename(
        released.tapes / "parade.mp4"
    )
    assert "inside its master" in released.build(**released.sheets).doubts[0]
    assert not released.mentions("Quay")
    assert not released.build(accept=True).failures
    assert released.mentions("Quay")


@pytest.mark.parametrize("marker", [True, False], ids=["whole", "without dot-files"])
def test_a_site_from_another_machine_keeps_its_pages_and_what_they_withhold(archive, marker):
    archive.add("a.mp4", 4)
    archive.add("b.mp4", 3)
    catalogue = archive.catalogue(*PROGRAMMES, "b.mp4,,,Fair,yes,", header=TIMED)
    rows = ("parade,1,2,withhold,", "b.mp4,1,,hide,")
    archive.build(catalogue=catalogue, corrections=archive.fixes(*rows))
    shutil.rmtree(archive.folder / "data")
    if not marker:
        shutil.rmtree(archive.site / ".sitegen")
    assert len(archive.build(catalogue=catalogue).doubts) >= 2
    assert (archive.pictured(), archive.played()) == ({2, 4, 5, 7}, {2, 3, 4, 5, 7})
    assert not archive.build(corrections=archive.fixes(*rows)).failures
    assert archive.shots().keys() == {"harbour", "parade", "fair"}
    assert (archive.pictured(), archive.played()) == ({2, 4, 5, 7}, {2, 3, 4, 5, 7})


def test_a_titled_page_from_elsewhere_is_withdrawn_without_its_master(archive):
    archive.add("a.mp4")
    archive.build(catalogue=archive.catalogue("a.mp4,Wedding,yes"))
    shutil.rmtree(archive.folder / "data")
    assert archive.build([], catalogue=archive.catalogue("a.mp4,Wedding,no")).removed
    assert not archive.mentions("Wedding")


def test_a_dry_run_of_the_upgrade_changes_nothing(released):
    before = contents(released.site)
    assert not released.build(dry_run=True, **released.sheets).failures
    assert contents(released.site) == before


def test_an_old_backup_may_be_restored_after_the_upgrade(released):
    backup = shutil.copytree(released.site, released.folder / "backup")
    released.build(**released.sheets)
    shutil.rmtree(released.site)
    shutil.copytree(backup, released.site)
    assert not released.build().failures
    assert_whole(released)


def test_another_sheets_hide_does_not_account_for_the_old_one(released):
    fixes = released.fixes("harbour.mp4,2.9,,hide,")
    assert released.build(**released.sheets | {"corrections": fixes}).doubts
    assert 1 not in released.pictured()


def test_a_hide_that_may_be_mistyped_is_a_doubt_until_it_is_accepted(released):
    fixes = released.fixes("harbour.mp4,2.9,,hide,")
    for _ in range(2):
        assert "would hide nothing" in released.build([], corrections=fixes).doubts[0]
    [accepted] = released.build([], accept=True).of(Kind.ACCEPTED)
    assert accepted.text.endswith("no picture on the page has that time.")
    assert not released.build([]).failures


def test_an_old_hide_does_not_pass_to_a_neighbour_when_the_ledger_is_lost(archive):
    archive.add("a.mp4")
    archive.build(corrections=(fixes := archive.fixes("a.mp4,1,,hide,")))
    shutil.rmtree(archive.folder / "data")
    assert not archive.build([], corrections=fixes).failures
    assert archive.pictured() == {2, 4}


def test_a_copy_of_a_master_whose_hides_are_unknown_waits_too(released):
    copy = shutil.copy(released.tapes / "1962/harbour.mp4", released.tapes / "copy.mp4")
    assert released.build([released.tapes / "1962", copy], publish_all=True).doubts
    assert 1 not in released.pictured()


def test_a_video_that_it_withdrew_is_known_under_a_new_name(released):
    (released.tapes / "wedding.mp4").rename(released.tapes / "fair.mp4")
    with released.sheets["catalogue"].open("a") as sheet:
        sheet.write("fair.mp4,A fair,yes\n")
    assert released.build(**released.sheets).failures
    assert_whole(released)


@pytest.mark.parametrize(("answer", "played"), [("yes", {5, 6}), ("no", set())])
def test_a_page_with_a_damaged_summary_is_still_adopted(released, answer, played):
    (released.site / "parade/summary.json").write_text("")
    catalogue = released.catalogue("harbour.mp4,The harbour,yes", f"parade.mp4,,{answer}")
    assert not released.build(**released.sheets | {"catalogue": catalogue}).failures
    assert released.played() - {0, 1, 2} == released.played("parade") == played


def test_a_programme_is_refused_without_the_master(released):
    rows = ("harbour.mp4,,,The harbour,yes,", "parade.mp4,0,1,One,yes,", "parade.mp4,1,2,Two,no,")
    released.build([], catalogue=released.catalogue(*rows, header=TIMED))
    assert released.played("parade") == {5}


def test_the_options_that_a_site_shows_need_not_be_given_again(archive):
    archive.add("a.mp4")
    site = SiteSettings(name="Port & co", language="it", base_url="https://example.org/films/")
    catalogue = archive.catalogue("a.mp4,A,yes,B 12", header="file,title,publish,Shelf")
    options = {"publish_columns": "Shelf", "video_url": "https://example.org/v"}
    archive.build(None, Settings(site=site), catalogue=catalogue, **options)
    before = public(archive.site)
    shutil.rmtree(archive.folder / "data")
    assert "hosted elsewhere" in archive.build(catalogue=catalogue).doubts[0]
    assert not archive.build(video_url=options["video_url"]).failures
    assert public(archive.site) == before
