"""What was published stays, at its address and under its own title; and ordinary work goes on."""

import shutil

import pytest

from sitegen.building.report import Kind
from tests.building.helpers import contents


@pytest.fixture
def published(archive):
    archive.add("1.mp4", 2)
    archive.add("2.mp4", 3)
    archive.build(catalogue=archive.catalogue("1.mp4,Harbour,yes", "2.mp4,Parade,yes"))
    return archive


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_other_footage_under_the_same_name_waits_for_accept(published, answer):
    before = contents(published.site)
    published.add("1.mp4", 4)
    published.catalogue(f"1.mp4,Harbour,{answer}", "2.mp4,Parade,yes")
    assert "other footage" in published.build().doubts[0]
    assert contents(published.site) == before
    assert not published.build(accept=True).failures
    assert published.shots().get("harbour") == {"yes": 4, "no": None}[answer]


def test_a_second_disc_with_its_own_catalogue_is_another_video(archive):
    for _ in range(2):
        for shots, title in ((2, "First"), (3, "Second")):
            archive.add("00001.mp4", shots)
            sheet = archive.catalogue(f"00001.mp4,{title},yes", name=f"{title}.csv")
            assert not archive.build(catalogue=sheet).failures
    assert archive.shots() == {"first": 2, "second": 3}


@pytest.mark.parametrize("form", ["4 again", "4 from the second", "4 to the third"])
def test_the_same_footage_replaces_its_page_after_one_decoding(archive, form):
    archive.add("a.mp4", 4)
    archive.build()
    archive.add("a.mp4", form, unseen=True)
    assert not archive.build().failures
    assert archive.shots() == {"a": 4 if "again" in form else 3}
    assert len(archive.jobs) == 1


@pytest.mark.parametrize("row", ["", "1.mp4,Harbour,", "1.mov,Harbour,no"])
@pytest.mark.parametrize("sources", [None, []], ids=["mounted", "away"])
def test_a_lost_row_is_a_doubt_while_sure_withdrawals_go_ahead(published, row, sources):
    published.catalogue(row, "2.mp4,Parade,no")
    report = published.build(sources)
    assert (bool(report.doubts), report.removed) == (True, ["2.mp4"])
    assert published.titles() == {"harbour": "Harbour"}
    assert published.build(sources, accept=True).removed == ["1.mp4"]


def test_a_misspelt_no_in_a_new_sheet_is_a_doubt_without_the_masters_too(published):
    assert published.build([], catalogue=published.catalogue("one.mp4,,no", name="new.csv")).doubts


def test_titles_are_not_dropped_for_want_of_a_row(archive):
    archive.add("a.mp4")
    archive.build(catalogue=archive.catalogue("a.mp4,Harbour", header="file,title"))
    archive.catalogue(header="file,title")
    assert "lose its title" in archive.build().doubts[0]
    assert archive.titles() == {"harbour": "Harbour"}


def test_two_rows_for_one_video_fail_it_alone(published):
    published.catalogue("1.mp4,Harbour,yes", "1.MP4,Harbour,no", "2.mp4,Fair,yes")
    assert "different row on line 2" in published.build().failures[0]
    assert published.titles() == {"harbour": "Harbour", "parade": "Fair"}


def test_ordinary_work_meets_no_doubt(published):
    def build(*rows):
        report = published.build(catalogue=published.catalogue(*rows))
        assert not report.failures
        return report

    absent = [
        f"{number}.mov,Tape {number},{'yes' if number % 2 else 'no'}" for number in range(9, 500)
    ]
    published.add("3.mp4", 4)
    report = build("1.mp4,Parade,yes", "2.mp4,Parade,yes", "3.mp4,New,no", *absent)
    assert len(report.warnings) == 11
    published.tapes = published.tapes.rename(published.folder / "elsewhere")
    (published.tapes / "1.mp4").rename(published.tapes / "port.mp4")
    (published.tapes / "3.mp4").rename(published.tapes / "1.mp4")
    build("port.mp4,Parade,yes", "2.mp4,Fair,yes", "1.mp4,New,yes")
    assert published.shots() == {"harbour": 2, "parade": 3, "new": 4}


def test_each_disk_may_have_its_own_sheets_and_take_them_away(archive):
    for disk, shots in (("a", 3), ("b", 4)):
        folder = archive.add(f"{disk}/reel.mp4", shots).parent
        sheets = {
            "catalogue": archive.catalogue(f"reel.mp4,{disk},yes", name=f"tapes/{disk}/c.csv")
        }
        if disk == "a":
            sheets["corrections"] = archive.fixes("reel.mp4,1,,hide,", name="tapes/a/f.csv")
        assert not archive.build(folder, **sheets).failures
        folder.rename(archive.folder / disk)
    assert archive.pictured() == {2, 4, 5, 6, 7, 8}
    assert not archive.build([]).failures


def test_a_dry_run_shows_the_plan_and_changes_nothing(published):
    published.add("3.mp4", 4)
    published.catalogue("1.mp4,The port,yes", "2.mp4,Parade,no", "3.mp4,Fair,yes")
    before = contents(published.folder)
    plan = published.build(dry_run=True)
    assert contents(published.folder) == before
    kinds = {each.video: each.kind for each in plan.outcomes}
    assert kinds == {"1.mp4": Kind.CHANGED, "2.mp4": Kind.REMOVED, "3.mp4": Kind.ADDED}
    assert published.build().outcomes == plan.outcomes


def test_a_dry_run_decodes_nothing_where_nothing_is_withheld(archive):
    archive.add("a.mp4", unseen=True)
    assert archive.build(dry_run=True).of(Kind.ADDED)
    assert not (archive.jobs or archive.site.exists())


def test_a_copy_of_a_site_goes_its_own_way(published):
    first = published.site
    published.site = shutil.copytree(first, published.folder / "copy")
    sheet = published.catalogue("1.mp4,Harbour,no", "2.mp4,Parade,yes", name="other.csv")
    assert published.build(catalogue=sheet).removed == ["1.mp4"]
    published.site = first
    assert published.build().unchanged == ["1.mp4", "2.mp4"]


def test_an_export_without_titles_does_not_publish_the_files_names(published):
    published.catalogue("1.mp4,yes", "2.mp4,yes", header="file,publish")
    assert len(published.build().doubts) == 2
    assert not published.mentions("1.mp4")


def test_titles_sorted_beside_their_identifiers_are_a_doubt(published):
    header = "file,title,publish,identifier"
    for one, other in (("Harbour", "Parade"), ("Parade", "Harbour")):
        published.catalogue(f"1.mp4,{one},yes,A", f"2.mp4,{other},yes,B", header=header)
        assert bool(published.build().doubts) == (one == "Parade")
    assert published.titles() == {"harbour": "Harbour", "parade": "Parade"}


def test_untitled_videos_do_not_swap_their_titles_with_their_names(archive):
    archive.add("harbour.mp4", 2)
    archive.add("parade.mp4", 3)
    archive.build()
    archive.swap("harbour.mp4", "parade.mp4")
    assert len(archive.build().doubts) == 2
    assert archive.titles() == {"harbour": "harbour", "parade": "parade"}


def test_discs_may_take_turns_in_one_drive_each_with_its_sheet(archive):
    for name, shots in (("harbour", 2), ("parade", 3)):
        disc = archive.add(f"{name}.mp4", shots)
        sheet = archive.catalogue(f"{name}.mp4,{name},yes", name="tapes/c.csv")
        assert not archive.build(catalogue=sheet).failures
        disc.unlink()
    assert archive.shots() == {"harbour": 2, "parade": 3}


def test_a_sheet_may_be_moved_and_edited_at_once(archive):
    archive.add("a.mp4")
    for name, text in (("f.csv", "Helo"), ("g.csv", "Hello")):
        sheet = archive.fixes(f"a.mp4,0,,caption,{text}", name=name)
        assert not archive.build(corrections=sheet).failures
        sheet.unlink()
