"""Withheld passages and programmes, as they reach the site."""

import shutil

import pytest

from sitegen.summary import Passage
from tests.building.helpers import CLIPS, scenes_in, with_chapters
from tests.clips import scene, write_video

TIMED = "file,start,end,title,publish,identifier"
PROGRAMMES = ("a.mp4,,0:01,Harbour,yes,H1", "a.mp4,1,2,Wedding,no,W1", "a.mp4,2,,Parade,yes,P1")
SRT = "\n".join(f"00:00:0{n},200 --> 00:00:0{n},800\nWords {n}\n" for n in range(4))


@pytest.fixture
def tape(archive):
    """Scenes 5 to 8, a second each, with a subtitle each."""
    archive.add("a.mp4", 4).with_suffix(".srt").write_text(SRT)
    return archive


def frames(archive, address):
    return scenes_in((archive.site / address / "video.mp4").read_bytes())


@pytest.mark.parametrize("mounted", [True, False])
def test_nothing_of_a_passage_remains_and_other_times_hold(tape, mounted):
    tape.build()
    if not mounted:
        tape.lose_masters_and_cache()
    rows = ("a.mp4,1,3,withhold,a quarrel", "a.mp4,1.6,,keep,", "a.mp4,2,,caption,Secret")
    fixes = tape.fixes(*rows, "a.mp4,2,,chapter,Secret", "a.mp4,1,,poster,")
    assert not tape.build(None if mounted else [], corrections=fixes).failures
    assert frames(tape, "a") == [5] * 25 + [None] * 50 + [8] * 25
    summary = tape.summary("a")
    assert (tape.pictured(), summary.withheld) == ({5, 8}, (Passage(1, 3),))
    assert [shot.start for shot in summary.shots] == [0, 1, 3]
    words = ("Words 0", "Words 1", "Words 2", "Words 3", "Secret", "quarrel")
    assert [each for each in words if tape.mentions(each)] == ["Words 0", "Words 3"]
    assert not any(job.analyse for job in tape.jobs)


def test_a_copy_cut_from_a_copy_is_made_again_from_the_master(tape):
    tape.build()
    tape.build([], corrections=tape.fixes("a.mp4,1,2,withhold,"))
    tape.build()
    assert [job.video.name for job in tape.jobs] == ["video.mp4", "a.mp4"]


@pytest.mark.parametrize("slip", ["lost", "shortened", "trimmed", "copied", "hosted"])
def test_a_passage_stays_withheld(tape, slip):
    tape.build(corrections=tape.fixes("a.mp4,1,3,withhold,"))
    if slip in ("lost", "shortened"):
        tape.fixes(*["a.mp4,1,2.9,withhold,"] * (slip != "lost"))
    elif slip != "hosted":
        tape.add("a.mp4" if slip == "trimmed" else "b.mp4", "4 from the second")
    assert tape.build(video_url="https://example.org/" if slip == "hosted" else None).failures
    assert tape.played() == tape.pictured() == {5, 8}
    assert not tape.mentions("example.org")


def test_a_passage_may_grow_and_its_master_be_encoded_again(tape):
    tape.build(corrections=tape.fixes("a.mp4,1,2,withhold,"))
    tape.fixes("a.mp4,1,2,withhold,", "a.mp4,1.5,3,withhold,")
    tape.add("a.mp4", "4 again")
    assert not tape.build().failures
    assert tape.played() == {5, 8}


def test_a_passage_that_takes_every_picture_leaves_one_of_what_remains(tape):
    assert not tape.build(corrections=tape.fixes("a.mp4,0,3.9,withhold,")).failures
    assert tape.pictured() == {8}


def test_a_passage_that_was_refused_is_remembered(tape):
    tape.build(corrections=tape.fixes("a.mp4,1,2,withhold,"), video_url="https://example.org/")
    tape.fixes()
    assert tape.build().doubts
    assert not tape.shots()


@pytest.mark.parametrize(
    ("times", "message"),
    [("9,12", "past the video's end"), ("3,1", "ends before it starts")],
)
def test_a_passage_that_is_not_in_the_video_fails_it(tape, times, message):
    assert message in tape.build(corrections=tape.fixes(f"a.mp4,{times},withhold,")).failures[0]
    assert not tape.shots()


def test_times_that_a_spreadsheet_rewrote_wait_for_the_duration(archive):
    archive.add("a.mp4", 4, unseen=True)
    catalogue = archive.catalogue("a.mp4,00:01:00,00:04:00,Part,yes,", header=TIMED)
    fixes = archive.fixes("a.mp4,00:01:00,00:02:00,withhold,")
    assert not archive.build(catalogue=catalogue, corrections=fixes).failures
    assert archive.played() == {6, 8}


def test_programmes_come_from_one_decoding_and_each_starts_at_zero(archive):
    archive.add("a.mp4", 4, unseen=True).with_suffix(".srt").write_text(SRT)
    report = archive.build(catalogue=archive.catalogue(*PROGRAMMES, header=TIMED))
    assert list(report.pages) == ["a.mp4 (0:00 to 0:01)", "a.mp4 (0:02 to the end)"]
    assert (frames(archive, "harbour"), frames(archive, "parade")) == (
        [5] * 25,
        [7] * 25 + [8] * 25,
    )
    assert (archive.pictured("harbour"), archive.pictured("parade")) == ({5}, {7, 8})
    cues = archive.summary("parade").subtitles[0].cues
    assert [(cue.start, cue.text) for cue in cues] == [(0.2, "Words 2"), (1.2, "Words 3")]
    assert len(archive.jobs) == 1
    assert not archive.mentions("Words 1") + archive.mentions("Wedding")


def test_a_programme_has_only_its_own_chapters_and_always_a_picture(archive):
    with_chapters(archive.tapes / "a.mkv")
    rows = ("a.mkv,0.96,,Late,yes,", "a.mkv,0.88,0.96,Brief,yes,")
    assert not archive.build(catalogue=archive.catalogue(*rows, header=TIMED)).failures
    assert [chapter.title for chapter in archive.summary("late").chapters] == ["Gulls"]
    assert archive.pictured("brief") == {0}


@pytest.mark.parametrize("name", ["parade", "P1"])
def test_a_correction_names_a_programme_and_uses_its_times(tape, name):
    catalogue = tape.catalogue(*PROGRAMMES, header=TIMED)
    assert not tape.build(catalogue=catalogue, corrections=tape.fixes(f"{name},1,,hide,")).failures
    assert tape.pictured() == {5, 7}
    tape.fixes(f"{name},1,,hide,", "a.mp4,0,,hide,")
    assert "several pages" in tape.build().failures[0]


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        (TIMED, ("a.mp4,,2,Harbour,yes,H1", PROGRAMMES[2])),
        (TIMED, ("a.mp4,,2,Harbour,yes,H1", *PROGRAMMES[1:])),
        (TIMED, (*PROGRAMMES[::2], "a.mp4,1.5,2.5,Fair,yes,F1")),
        ("file,title,publish,identifier", ("a.mp4,Harbour,yes,H1",)),
    ],
    ids=["row lost", "overlap", "another's row", "columns lost"],
)
def test_a_withheld_programme_stays_out(tape, header, rows):
    tape.build(catalogue=tape.catalogue(*PROGRAMMES, header=TIMED))
    tape.catalogue(*rows, header=header)
    assert tape.build().doubts
    assert tape.played() == {5, 7, 8}


def test_a_trim_follows_its_own_row_but_outlasts_the_columns(tape):
    for end, played in ((1, {5}), (2, {5, 6})):
        assert not tape.build(
            catalogue=tape.catalogue(f"a.mp4,,{end},A,yes,", header=TIMED)
        ).failures
        assert tape.played() == played
    tape.catalogue("a.mp4,A,yes")
    assert tape.build().doubts
    assert tape.played() == {5, 6}


def test_boundaries_move_and_a_programme_is_released_by_their_own_rows(tape):
    tape.build(catalogue=tape.catalogue(*PROGRAMMES, header=TIMED))
    for answer in ("no", "yes"):
        rows = (
            "a.mp4,,1.6,Harbour,yes,H1",
            f"a.mp4,1.6,3,Wedding,{answer},W1",
            "a.mp4,3,,Parade,yes,P1",
        )
        tape.catalogue(*rows, header=TIMED)
        assert not tape.build().failures
    assert tape.shots() == {"harbour": 2, "wedding": 2, "parade": 1}


def test_a_published_tape_is_split_without_its_master(tape):
    tape.build()
    shutil.rmtree(tape.tapes)
    assert not tape.build([], catalogue=tape.catalogue(*PROGRAMMES, header=TIMED)).failures
    assert tape.titles() == {"a": "Parade", "harbour": "Harbour"}
    assert tape.played() == tape.pictured() == {5, 7, 8}
    assert not tape.mentions("Words 1")
    assert tape.mentions("Words 3")


@pytest.mark.parametrize(
    "rows",
    [
        ("a.mp4,1,2,Harbour,yes,H1", "a.mp4,,1,Wedding,no,W1", PROGRAMMES[2]),
        ("a.mp4,,1,Parade,yes,P1", PROGRAMMES[1], "a.mp4,2,,Harbour,yes,H1"),
    ],
    ids=["times", "titles"],
)
def test_programmes_that_change_places_are_a_doubt(tape, rows):
    tape.build(catalogue=tape.catalogue(*PROGRAMMES, header=TIMED))
    tape.catalogue(*rows, header=TIMED)
    assert "another part of the tape" in tape.build().doubts[0]
    assert 6 not in tape.played()
    assert tape.played("parade") == {7, 8}


def test_a_trim_outlasts_its_end_column_alone(tape):
    for end in ("end", "Stop"):
        tape.build(catalogue=tape.catalogue("a.mp4,0,2,yes", header=f"file,start,{end},publish"))
    assert tape.played() == {5, 6}


@pytest.mark.parametrize(
    ("form", "times"), [("4 to the third", "1,2"), ("4 from the second", "0,1")]
)
def test_a_master_may_be_trimmed_if_its_passage_is_still_covered(tape, form, times):
    tape.build(corrections=tape.fixes("a.mp4,1,2,withhold,"))
    tape.add("a.mp4", form)
    tape.fixes(f"a.mp4,{times},withhold,")
    assert not tape.build().failures
    assert 6 not in tape.played()


def test_a_trim_of_two_frames_under_a_passage_is_a_doubt(tape):
    tape.build(corrections=tape.fixes("a.mp4,1,2,withhold,"))
    write_video(tape.tapes / "a.mp4", [scene(seed) for seed in CLIPS[4] for _ in range(25)][2:])
    assert tape.build().doubts
    assert 6 not in tape.played()


@pytest.mark.parametrize("bad", ["a.mp4,3,2.5,withhold,", "a.mp4,30,,hide,"])
def test_a_faulty_row_does_not_keep_a_passage_up(tape, bad):
    tape.build()
    assert tape.build(corrections=tape.fixes(bad, "a.mp4,1,2,withhold,")).failures
    assert 6 not in tape.played()


def test_a_refused_programme_goes_even_while_its_tape_cannot_be_split(tape):
    tape.build()
    masters = shutil.copytree(tape.tapes, tape.folder / "kept")
    tape.lose_masters_and_cache()
    assert tape.build([], catalogue=tape.catalogue(*PROGRAMMES, header=TIMED)).failures
    assert tape.played() == {5, 7, 8}
    tape.catalogue(*(row.replace("no", "yes") for row in PROGRAMMES), header=TIMED)
    assert not tape.build(masters).failures
    assert tape.played("wedding") == {6}


def test_a_row_that_names_the_file_stays_with_its_programme(tape):
    fixes = tape.fixes("a.mp4,0,,caption,The vows")
    for one, other in (("yes", "no"), ("yes", "yes"), ("no", "yes")):
        rows = (f"a.mp4,0,2,Wedding,{one},", f"a.mp4,2,4,Parade,{other},")
        assert not tape.build(
            catalogue=tape.catalogue(*rows, header=TIMED), corrections=fixes
        ).failures
        assert bool(tape.mentions("vows")) == (one == "yes")
