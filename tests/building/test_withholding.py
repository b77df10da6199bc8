"""What was withheld stays out until the curator says otherwise about that very thing."""

import shutil

import numpy as np
import pytest

from sitegen.building.report import Kind
from tests.building.helpers import FIXES, contents
from tests.clips import scene, write_video
from tests.curation.test_sheets import write_workbook

HARBOUR, WEDDING = {2, 3, 4}, {5, 6, 7, 8}
ROWS = ("1.mp4,Harbour,yes", "2.mp4,Wedding,no")


@pytest.fixture
def withheld(archive):
    archive.add("1.mp4", 3)
    archive.add("2.mp4", 4)
    assert not archive.build(catalogue=archive.catalogue(*ROWS)).failures
    assert archive.played() == HARBOUR
    return archive


@pytest.fixture
def hidden(archive):
    """Scene 6 is hidden in a.mp4."""
    archive.add("a.mp4", 4)
    assert not archive.build(corrections=archive.fixes("a.mp4,1,,hide,")).failures
    assert archive.pictured() == WEDDING - {6}
    return archive


@pytest.mark.parametrize("form", [4, "4 again", "4 from the second"])
@pytest.mark.parametrize("original", ["stays", "goes", "goes with the cache"])
def test_withheld_footage_is_known_in_another_file(withheld, form, original):
    if original != "stays":
        (withheld.tapes / "2.mp4").unlink()
    if "cache" in original:
        shutil.rmtree(withheld.cache)
    withheld.add("3.mp4", form)
    withheld.catalogue(*ROWS, "3.mp4,Parade,yes")
    for _ in range(2):
        assert withheld.build().failures
        assert withheld.played() == withheld.pictured() == HARBOUR


@pytest.mark.parametrize(
    "change",
    [
        lambda picture: picture[:, ::-1].copy(),
        lambda picture: np.pad(picture, [(22, 22), (0, 0), (0, 0)]),
        lambda picture: np.pad(picture[:, ::-1], [(0, 0), (34, 34), (0, 0)]),
    ],
    ids=["mirrored", "letterboxed", "mirrored and pillarboxed"],
)
def test_withheld_footage_is_known_in_a_mirror_or_within_borders(withheld, change):
    pictures = [change(scene(seed)) for seed in sorted(WEDDING)]
    write_video(withheld.tapes / "3.mp4", [each for each in pictures for _ in range(25)])
    withheld.catalogue(*ROWS, "3.mp4,Parade,yes")
    assert "withheld as '2.mp4'" in withheld.build().doubts[0]
    assert withheld.shots().keys() == {"harbour"}


def test_a_copy_is_caught_in_the_very_build_that_first_withholds_the_footage(archive):
    archive.add("1.mp4", "4 again", unseen=True)
    archive.add("2.mp4", 4, unseen=True)
    [doubt] = archive.build(catalogue=archive.catalogue(*ROWS)).doubts
    assert "'2.mp4'" in doubt
    assert not archive.played()


def test_accepting_a_copy_lets_that_one_through_for_good_and_no_other(withheld):
    withheld.add("3.mp4", "4 again")
    withheld.catalogue(*ROWS, "3.mp4,Parade,yes", "4.mp4,Fair,yes")
    report = withheld.build(accept=True)
    assert (len(report.of(Kind.ACCEPTED)), report.failures) == (1, [])
    assert not withheld.build().failures
    withheld.add("4.mp4", "4 from the second")
    assert withheld.build().doubts
    assert withheld.shots().keys() == {"harbour", "parade"}


def test_only_the_doubts_that_were_shown_are_accepted(withheld):
    withheld.add("3.mp4", "4 again")
    withheld.catalogue(*ROWS, "3.mp4,Parade,yes", "4.mp4,Fair,yes")
    shown = withheld.build(dry_run=True).doubts
    withheld.add("4.mp4", "4 from the second")
    assert len(withheld.build(accept=shown).doubts) == 1
    assert withheld.shots().keys() == {"harbour", "parade"}


def test_a_video_in_doubt_shows_all_that_accepting_would_let_through(withheld):
    withheld.add("1.mp4", "4 again")
    doubts = withheld.build().doubts
    assert ["other footage" in doubts[0], "withheld as '2.mp4'" in doubts[1]] == [True, True]


@pytest.mark.parametrize("titles", [True, False])
def test_swapped_names_change_nothing_until_the_sheet_follows(archive, titles):
    archive.add("1.mp4", 3)
    archive.add("2.mp4", 4)
    harbour, wedding = ("Harbour", "Wedding") if titles else ("", "")
    archive.build(catalogue=archive.catalogue(f"1.mp4,{harbour},yes", f"2.mp4,{wedding},no"))
    before = contents(archive.site)
    archive.swap("1.mp4", "2.mp4")
    for _ in range(2):
        assert archive.build().doubts
        assert contents(archive.site) == before
    archive.catalogue(f"2.mp4,{harbour},yes", f"1.mp4,{wedding},no")
    assert not archive.build(accept=not titles).failures
    assert archive.played() == HARBOUR


@pytest.mark.parametrize(
    "rows",
    [
        ("2.mp4,Harbour,yes", "1.mp4,Wedding,no"),
        (ROWS[0], "2.mp4,A tape that is not here,yes", "9.mp4,Wedding,no"),
    ],
)
def test_a_column_sorted_by_itself_changes_nothing(withheld, rows):
    withheld.catalogue(*rows)
    assert withheld.build().doubts
    assert (withheld.played(), withheld.titles()) == (HARBOUR, {"harbour": "Harbour"})


@pytest.mark.parametrize("row", ["2.mp4,Wedding,yes", "2.mp4,A new title,yes", "w.mp4,Wedding,yes"])
def test_yes_in_its_own_row_releases_it(withheld, row):
    (withheld.tapes / "2.mp4").rename(withheld.tapes / row.split(",")[0])
    withheld.catalogue(ROWS[0], row)
    report = withheld.build()
    assert ([each.video for each in report.of(Kind.RELEASED)], report.failures) == ([row[:5]], [])
    assert withheld.played() == HARBOUR | WEDDING


def test_yes_releases_it_after_a_rewrap_too(withheld):
    withheld.add("2.mp4", "4 again")
    assert not withheld.build().failures
    withheld.catalogue(ROWS[0], "2.mp4,Wedding,yes")
    assert not withheld.build().failures
    assert withheld.played() == HARBOUR | WEDDING


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("file,title", ("1.mp4,Harbour", "2.mp4,Wedding", "3.mp4,New")),
        ("file,title,Access", ("1.mp4,Harbour,open", "2.mp4,Wedding,shut", "3.mp4,New,shut")),
        ("file,title", ("1.mp4,Harbour",)),
    ],
)
def test_an_export_that_lacks_the_column_publishes_nothing_more(withheld, header, rows):
    withheld.add("3.mp4", 2)
    assert withheld.build(
        catalogue=withheld.catalogue(*rows, name="next.csv", header=header)
    ).doubts
    assert withheld.played() == HARBOUR


def test_unknown_columns_wait_for_the_word_on_which_decides(archive):
    archive.add("1.mp4", 3)
    archive.add("2.mp4", 4)
    sheet = archive.catalogue("1.mp4,Open", "2.mp4,Closed", header="file,Access")
    assert "'Access'" in archive.build(catalogue=sheet).doubts[0]
    assert not archive.played()
    assert not archive.build(columns={"publish": "access"}, publish_when="open").failures
    assert archive.played() == HARBOUR
    archive.site = archive.folder / "all"
    assert not archive.build(catalogue=sheet, publish_all=True).failures
    assert archive.played() == HARBOUR | WEDDING


def test_it_stays_withheld_from_a_site_that_is_deleted_and_built_again(withheld):
    shutil.rmtree(withheld.site)
    withheld.build(forget="catalogue", publish_all=True)
    assert withheld.played() == HARBOUR


def test_a_restored_backup_brings_nothing_back(archive):
    archive.add("1.mp4", 3)
    archive.add("2.mp4", 4)
    archive.build()
    backup = shutil.copytree(archive.site, archive.folder / "backup")
    archive.build(catalogue=archive.catalogue(*ROWS), corrections=archive.fixes("1.mp4,1,,hide,"))
    shutil.copytree(backup, archive.site, dirs_exist_ok=True)
    assert not archive.build().failures
    assert (archive.played(), archive.pictured()) == (HARBOUR, HARBOUR - {3})


def test_no_file_holds_names_or_times_a_hidden_picture(archive):
    archive.add("a.mp4", 4)
    archive.build()
    frame = archive.summary("a").keyframes[1]
    traces = [(archive.site / "a" / frame.image).read_bytes(), frame.image, f":{frame.time},"]
    assert all(map(archive.mentions, traces))
    archive.build(corrections=archive.fixes(f"a.mp4,{frame.time},,hide,"))
    assert not any(map(archive.mentions, traces))


@pytest.mark.parametrize("sources", [None, []], ids=["mounted", "away"])
def test_a_lost_row_is_a_doubt_and_accepting_it_brings_the_picture_back(hidden, sources):
    shutil.rmtree(hidden.cache)
    hidden.fixes("a.mp4,3,,hide,")
    [doubt] = hidden.build(sources).doubts
    assert "the picture at 0:01" in doubt
    assert hidden.pictured() == {5, 7}, "the new row need not wait"
    assert not hidden.build(sources, accept=True).failures + hidden.build(sources).failures
    assert hidden.pictured() == {5, 6, 7}


def test_a_row_may_spell_its_time_another_way(hidden):
    hidden.fixes("a,1,2,hide,")
    assert not hidden.build().failures


def test_rows_follow_a_master_that_is_renamed(hidden):
    (hidden.tapes / "a.mp4").rename(hidden.tapes / "b.mp4")
    hidden.fixes("a.mp4,1,,hide,", "a.mp4,2,,hide,")
    assert not hidden.build().failures
    assert hidden.pictured() == {5, 8}
    hidden.add("a.mp4", 3)
    assert hidden.build().doubts
    assert hidden.pictured() == {5, 8}


@pytest.mark.parametrize("name", ["a.mp4", "b.mp4"], ids=["in its place", "beside it"])
def test_a_hidden_picture_is_known_in_a_trimmed_file(hidden, name):
    hidden.add(name, "4 from the second")
    assert hidden.build().doubts
    assert 6 not in hidden.pictured()
    hidden.fixes(*["a.mp4,1,,hide,"] * (name != "a.mp4"), f"{name},0,,hide,")
    assert not hidden.build().failures
    assert 6 not in hidden.pictured()


def test_a_sheet_that_would_go_unread_is_a_doubt_even_if_it_hides_nothing(archive):
    archive.add("a.mp4")
    ours, theirs = archive.fixes("a.mp4,1,,caption,Gull"), archive.fixes(name="theirs.csv")
    archive.build(corrections=ours)
    assert "f.csv would be dropped" in archive.build(corrections=theirs).doubts[0]
    assert archive.mentions("Gull")
    assert not archive.build(corrections=[ours, theirs]).failures
    assert not archive.build(corrections=ours.rename(archive.folder / "renamed.csv")).failures
    assert not archive.build(forget="corrections").failures
    assert not archive.mentions("Gull")


def test_a_hide_that_matches_no_video_holds_back_all_that_is_new_and_nothing_else(withheld):
    withheld.add("3.mp4", 2)
    withheld.catalogue("1.mp4,The port,yes", ROWS[1], "3.mp4,Parade,yes")
    report = withheld.build(corrections=withheld.fixes("3.mov,1,,hide,"))
    assert "Did you mean '3.mp4'" in report.doubts[0]
    assert withheld.titles() == {"harbour": "The port"}
    assert not withheld.build(accept=True).failures
    assert withheld.build().doubts, "--accept is never remembered"


@pytest.mark.parametrize("place", ["column", "hidden tab", "tab with no header", "catalogue"])
def test_corrections_that_would_go_unread_are_a_doubt(archive, place):
    archive.add("a.mp4")
    header, row = FIXES.split(","), ["a.mp4", 1, None, "hide"]
    tabs = {
        "column": {"fixes": [[*header, "also hide"], ["a.mp4", 0, None, "keep", None, "0:01"]]},
        "hidden tab": {"fixes": [header], "hidden": [header, row]},
        "tab with no header": {"fixes": [header], "more": [row]},
        "catalogue": {"tapes": [["file", "title"]], "fixes": [header, row]},
    }
    sheet = write_workbook(archive.folder / "book.xlsx", **tabs[place])
    assert archive.build(**{"catalogue" if place == "catalogue" else "corrections": sheet}).doubts
    assert not archive.pictured()


@pytest.mark.parametrize("source", ["1962", "1962/reel.mp4"])
def test_a_row_may_give_more_of_the_real_path_even_once_it_is_unmounted(archive, source):
    archive.add("1962/reel.mp4")
    fixes = archive.fixes("Tapes\\1962\\reel.mp4,1,,hide,", "1963/reel.mp4,2,,keep,")
    [warning] = archive.build(archive.tapes / source, corrections=fixes).warnings
    assert "1963/reel.mp4" in warning
    assert archive.pictured() == {2, 4}
    archive.lose_masters_and_cache()
    assert archive.build([]).unchanged == ["reel.mp4"]
    assert archive.build([], catalogue=archive.catalogue("1962/reel.mp4,,no")).removed == [
        "reel.mp4"
    ]


@pytest.mark.parametrize(
    "rows",
    [
        ("1.mp4,Home movie,yes,", "2.mp4,Home movie,no,"),
        ("1.mp4,One,yes,ACC 7", "2.mp4,Two,no,ACC 7"),
    ],
)
def test_a_title_or_identifier_that_two_rows_share_tells_nothing(archive, rows):
    archive.add("1.mp4", 3)
    archive.add("2.mp4", 4)
    archive.build(catalogue=archive.catalogue(*rows, header="file,title,publish,identifier"))
    archive.swap("1.mp4", "2.mp4")
    assert archive.build().doubts
    assert archive.played() == HARBOUR


def test_subtitles_that_stay_behind_in_a_swap_are_not_published(withheld):
    (withheld.tapes / "2.srt").write_text("00:00:00,200 --> 00:00:01,000\nThe vows\n")
    withheld.swap("1.mp4", "2.mp4")
    withheld.catalogue("2.mp4,Harbour,yes", "1.mp4,Wedding,no")
    assert "its subtitles" in withheld.build().doubts[0]
    assert not withheld.mentions("vows")


def test_a_video_that_was_left_out_does_not_get_in_by_another_name(archive):
    archive.add("2.mp4", 4)
    archive.build(catalogue=archive.catalogue("2.mp4,Wedding,", "3.mp4,Parade,yes"))
    (archive.tapes / "2.mp4").rename(archive.tapes / "3.mp4")
    assert archive.build().failures
    assert not archive.played()


def test_publish_all_does_not_outlive_a_catalogue_that_decides(archive):
    archive.add("1.mp4", 3)
    archive.build(catalogue=archive.catalogue(*ROWS), publish_all=True)
    archive.add("2.mp4", 4)
    archive.catalogue("1.mp4,Harbour,open", "2.mp4,Wedding,shut", header="file,title,Access")
    assert archive.build().doubts
    assert archive.played() == HARBOUR


@pytest.mark.parametrize(
    ("first", "then"),
    [
        (("a.mp4,1,,hide,", "misspelt.mp4,1,,hide,"), ()),
        (("a.mp4,1.8,,keep,", "a.mp4,1.8,,hide,"), ("a.mp4,1.8,,keep,",)),
    ],
    ids=["in a build that was held", "of an added frame"],
)
def test_any_hide_is_remembered(archive, first, then):
    archive.add("a.mp4")
    archive.build(corrections=archive.fixes(*first))
    archive.fixes(*then)
    assert "which was hidden" in archive.build().doubts[0]


def stop_at(stage):
    def progress(now):
        if now.stage == stage:
            raise KeyboardInterrupt

    return progress


def test_a_withdrawn_video_leaves_the_collection_before_any_page_is_updated(withheld):
    withheld.catalogue("1.mp4,Harbour,no", ROWS[1])
    with pytest.raises(KeyboardInterrupt):
        withheld.build(progress=stop_at("updating"))
    assert not withheld.mentions("Harbour")


def test_a_newly_hidden_picture_goes_before_other_videos_are_read(archive):
    archive.add("a.mp4", 4)
    archive.build()
    archive.add("b.mp4", 2, unseen=True)
    fixes = archive.fixes("a.mp4,1,,hide,", "b.mp4,1,,hide,")
    with pytest.raises(KeyboardInterrupt):
        archive.build(corrections=fixes, progress=stop_at("analysing"))
    assert archive.pictured() == WEDDING - {6}


def test_a_copy_waits_to_learn_which_picture_its_original_hides(archive):
    archive.add("a.mp4", "4 again")
    archive.add("b.mp4", 4, unseen=True)
    assert (
        "hidden in 'b.mp4'" in archive.build(corrections=archive.fixes("b.mp4,1,,hide,")).doubts[0]
    )
    assert 6 not in archive.pictured()
