"""Recognition as a stage of the build, with stand-ins for the models."""

import base64
import shutil
import sys
from concurrent.futures import Future
from dataclasses import replace

import pytest

import sitegen
from sitegen import cli
from sitegen.recognise import pieces
from sitegen.site import search_pictures
from sitegen.site.search_pictures import write_vocabulary
from sitegen.summary import Chapter, ScreenText, write_summary
from sitegen.workers import local, recognising
from tests.building import stand_ins
from tests.building.helpers import InProcess, contents, public, scenes_in
from tests.building.stand_ins import calls, look_of

ALL = "speech,text,pictures"


@pytest.fixture(autouse=True)
def log(monkeypatch, tmp_path):
    monkeypatch.setenv("STAND_IN_LOG", str(tmp_path / "log"))
    recognising._load.cache_clear()
    yield tmp_path / "log"
    recognising._load.cache_clear()


@pytest.fixture
def models(monkeypatch):
    """The clips last up to four seconds, so each has two pieces."""
    stand_ins.put_in(monkeypatch.setattr)
    monkeypatch.setattr(local, "PROGRAM", stand_ins.WORKER)
    monkeypatch.setattr(pieces, "PIECE_SECONDS", 2)
    monkeypatch.setattr(pieces, "REACH_SECONDS", 0)
    # It is slow to write, and has every word that the tests look for.
    monkeypatch.setattr(search_pictures, "write_vocabulary", lambda folder, site: None)


def said(summary):
    return [cue.text for track in summary.subtitles for cue in track.cues]


def written(summary):
    return [text.text.split()[0] for text in summary.screen_text]


def work():
    return [line for line in calls() if not line.startswith("load")]


def traces(archive, scene):
    """Which of what is said, written and seen in a scene is anywhere in the site."""
    site = b"".join(contents(archive.site).values()).lower()
    marks = {
        "said": stand_ins.SAID[scene].encode(),
        "written": stand_ins.WRITTEN[scene].encode(),
        "seen": base64.b64encode(look_of(scene)),
    }
    return {kind for kind, mark in marks.items() if mark.lower() in site}


def test_all_three_kinds_reach_the_page_and_the_search(archive, models, monkeypatch):
    monkeypatch.setattr(search_pictures, "write_vocabulary", write_vocabulary)
    archive.add("a.mp4", 4)
    stages = []
    report = archive.build(recognise=ALL, progress=lambda each: stages.append(str(each.stage)))
    summary = archive.summary("a")
    assert not report.failures
    assert [(track.language, track.automatic) for track in summary.subtitles] == [("en", True)]
    assert said(summary) == ["flour", "gravy", "honey", "icing"]
    assert written(summary) == ["Flint", "Granite", "Jasper", "Marble"]
    assert summary.looks == tuple(map(look_of, (5, 6, 7, 8)))
    assert any(name.startswith("_search/") for name in archive.mentions("gravy"))
    assert (archive.site / "_vocabulary/index.js").is_file()
    assert {"recognising speech", "recognising text", "recognising pictures"} <= set(stages)


def test_a_plain_build_loads_no_model(archive, models):
    archive.add("a.mp4")
    archive.build()
    summary = archive.summary("a")
    assert not (calls() or summary.subtitles or summary.screen_text or summary.looks)


def test_turning_a_kind_on_reads_no_master_and_repeats_no_other(archive, models, log):
    archive.add("a.mp4", 4)
    archive.build(recognise="speech")
    shutil.rmtree(archive.tapes)
    log.unlink()
    report = archive.build([], recognise=["speech", "text"])
    assert calls() == ["load text", "text a 0", "text a 2"]
    assert report.updated == ["a.mp4"]
    assert len(said(archive.summary("a"))) == len(written(archive.summary("a"))) == 4

    archive.build([], recognise="text")
    assert traces(archive, 6) == {"written"}
    archive.build([], recognise="text, Speech")
    assert traces(archive, 6) == {"written", "said"}
    assert calls() == ["load text", "text a 0", "text a 2"]


def test_what_was_recognised_outlives_the_cache(archive, models, log):
    archive.add("a.mp4", 4)
    archive.build(recognise=ALL)
    archive.lose_masters_and_cache()
    log.unlink()
    assert archive.build([]).unchanged == ["a.mp4"]
    assert not archive.build([], catalogue=archive.catalogue("a.mp4,Quay,yes")).failures
    assert traces(archive, 6) == {"said", "written", "seen"}
    assert not calls()


def test_another_model_or_language_is_heard_afresh(archive, models, log):
    archive.add("a.mp4", 2)
    archive.build(recognise=ALL)
    for option in ({"speech_model": "other"}, {"speech_language": "it"}):
        log.unlink()
        archive.build(**option)
        assert work() == ["speech a 0"]


@pytest.mark.parametrize("later", [False, True])
@pytest.mark.parametrize(
    ("row", "left"),
    [("a.mp4,0:02,0:03,withhold", set()), ("a.mp4,0:02,0:03,hide", {"said"})],
)
def test_nothing_concealed_reaches_any_file(archive, models, log, row, left, later):
    archive.add("a.mp4", 4)
    if later:
        archive.build(recognise=ALL)
        assert traces(archive, 7) == {"said", "written", "seen"}
    assert not archive.build(recognise=ALL, corrections=archive.fixes(row)).failures
    assert traces(archive, 7) == left
    assert traces(archive, 5) == {"said", "written", "seen"}
    assert work().count("speech a 0") == 1


def test_a_hidden_picture_takes_its_text_with_it(archive, models):
    archive.add("a.mp4", 4)
    archive.build(recognise=ALL)
    time = archive.summary("a").keyframes[2].time
    archive.build(corrections=archive.fixes(f"a.mp4,{time:.3f},,hide"))
    assert written(archive.summary("a")) == ["Flint", "Granite", "Marble"]
    assert archive.summary("a").looks == tuple(map(look_of, (5, 6, 8)))


def test_a_hidden_stretch_takes_all_its_text_though_the_picture_of_that_stays(archive, models):
    archive.add("a.mp4", 4)
    archive.build(recognise=ALL, corrections=archive.fixes("a.mp4,1.0,2.2,hide"))
    assert archive.pictured() == {5, 7, 8}
    assert written(archive.summary("a")) == ["Flint", "Marble"]


def test_a_passage_is_withdrawn_even_if_no_model_can_be_had(archive, models, monkeypatch):
    def missing(*_):
        raise ModuleNotFoundError

    archive.add("a.mp4", 4)
    archive.build(recognise=ALL)
    recognising._load.cache_clear()
    monkeypatch.setattr(recognising, "_load_speech", missing)
    monkeypatch.setattr(recognising, "_load_text", missing)
    report = archive.build(corrections=archive.fixes("a.mp4,0:02,0:03,withhold"))
    assert ["[recognise]" in line for line in report.failures] == [True]
    assert traces(archive, 7) == set()


def test_a_withheld_video_is_never_recognised_and_leaves_no_trace(archive, models):
    archive.add("a.mp4", 4)
    archive.add("b.mp4", 2)
    archive.add("c.mp4", 3)
    archive.build(
        recognise=ALL, catalogue=archive.catalogue("a.mp4,,yes", "b.mp4,,yes", "c.mp4,,no")
    )
    archive.build(catalogue=archive.catalogue("a.mp4,,no", "b.mp4,,yes", "c.mp4,,no"))
    assert {line.split()[1] for line in work()} == {"a", "b"}
    assert [len(traces(archive, scene)) for scene in (0, 3, 6)] == [3, 0, 0]


def test_each_programme_has_its_own_words_at_its_own_times(archive, models):
    archive.add("a.mp4", 4)
    rows = ("a.mp4,One,yes,0:00,0:01", "a.mp4,Two,yes,0:02,0:04")
    catalogue = archive.catalogue(*rows, header="file,title,publish,start,end")
    archive.build(recognise=ALL, catalogue=catalogue)
    cues = archive.summary("two").subtitles[0].cues
    assert [(cue.start, cue.text) for cue in cues] == [(0.1, "honey"), (1.1, "icing")]
    assert traces(archive, 6) == set()


def test_a_curators_own_subtitles_win(archive, models):
    archive.add("a.mp4", 2)
    archive.add("b.mp4", 3)
    archive.build(recognise="speech")
    for name in ("a.en.srt", "b.en.forced.srt"):
        (archive.tapes / name).write_text("1\n00:00:00,100 --> 00:00:01,000\nMine\n")
    archive.build()
    assert said(archive.summary("a")) == ["Mine"]
    assert said(archive.summary("b")) == ["Mine", "cider", "dough", "elder"]


def test_a_hosted_video_is_recognised_and_gains_no_copy(archive, models):
    archive.add("a.mp4", 2)
    assert not archive.build(recognise=ALL, video_url="https://example.org/v/").failures
    assert traces(archive, 1) == {"said", "written", "seen"}
    assert not archive.played()


def test_one_video_fails_alone_and_goes_on_from_where_it_stopped(archive, models, log):
    archive.add("half.mp4", 4)
    archive.add("b.mp4", 2)
    report = archive.build(recognise="speech")
    assert report.failures == [
        "half.mp4: its page is up, without all its speech: the model gave up."
    ]
    assert said(archive.summary("b")) == ["almond", "bread"]
    assert said(archive.summary("half")) == ["flour", "gravy"]
    log.unlink()
    assert archive.build().failures == report.failures
    assert not work()


def test_a_build_that_is_stopped_keeps_its_pieces(archive, models, monkeypatch):
    def write_and_stop(*arguments):
        write(*arguments)
        raise KeyboardInterrupt

    archive.add("a.mp4", 4)
    write = recognising.write_recognised
    monkeypatch.setattr(recognising, "write_recognised", write_and_stop)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            archive.build(recognise="speech")
    assert archive.build().updated == ["a.mp4"]
    assert work() == ["speech a 0", "speech a 2"]
    assert any(name.startswith("_search/") for name in archive.mentions("icing"))
    assert archive.build().unchanged == ["a.mp4"]


def test_a_missing_model_is_one_line_and_stops_no_other_kind(archive, models):
    archive.add("a.mp4", 2)
    archive.add("b.mp4", 3)
    report = archive.build(recognise=ALL, speech_model="absent")
    assert report.failures == ["absent: no such model."]
    assert traces(archive, 0) == traces(archive, 3) == {"written", "seen"}


def test_a_missing_extra_is_one_line_for_all_kinds(archive, monkeypatch, capsys):
    for module in ("speech", "text", "pictures"):
        monkeypatch.setitem(sys.modules, f"sitegen.recognise.{module}", None)
    archive.add("a.mp4", 2)
    assert cli.main(archive.words("--recognise", ALL)) == 1
    assert capsys.readouterr().err.count("[recognise]") == 1


def test_an_unknown_kind_is_refused(archive):
    archive.add("a.mp4", 2)
    with pytest.raises(sitegen.SitegenError, match="--recognise has 'faces'"):
        archive.build(recognise="speech,faces")


def test_a_dry_run_names_the_work_and_does_none(archive, models):
    archive.add("a.mp4", 2)
    archive.build()
    before = public(archive.site)
    report = archive.build(recognise=ALL, dry_run=True)
    assert [each.text for each in report.outcomes] == ["new recognition."]
    assert not calls()
    assert public(archive.site) == before


def test_a_site_without_its_ledger_keeps_what_was_recognised(archive, models, monkeypatch):
    archive.add("a.mp4", 4)
    archive.build(recognise=ALL)
    archive.lose_masters_and_cache()
    monkeypatch.setenv("XDG_DATA_HOME", str(archive.folder / "other machine"))
    assert not archive.build([], corrections=archive.fixes("a.mp4,0:02,0:03,hide")).failures
    assert traces(archive, 5) == {"said", "written", "seen"}
    assert traces(archive, 7) == {"said"}


def test_each_model_is_loaded_once_for_all_videos_and_cores(archive, models, real_workers):
    for name, shots in (("a", 2), ("b", 3), ("c", 4)):
        archive.add(f"{name}.mp4", shots)
    assert not archive.build(recognise="speech,text", jobs=2).failures
    assert [line for line in calls() if line.startswith("load")] == ["load speech", "load text"]
    assert len(work()) == 10


def test_a_corrected_line_waits_for_its_speech_without_a_warning(archive, models):
    archive.add("a.mp4", 2)
    fixes = archive.fixes("a.mp4,1.1,,transcript,Rye", "a.mp4,0.1,,transcript,")
    assert not archive.build(recognise="speech", corrections=fixes, dry_run=True).warnings
    assert not archive.build(recognise="speech", corrections=fixes).warnings
    assert said(archive.summary("a")) == ["Rye"]
    assert not archive.mentions("almond") + archive.mentions("bread")


def test_a_shortened_programme_keeps_no_word_from_past_its_end(archive, models, monkeypatch):
    def hear_on(folder, piece):
        seconds = len(scenes_in((folder / "video.mp4").read_bytes())) // 25
        return speech(folder, replace(piece, end=min(piece.end + 1, seconds)))

    speech, header = stand_ins._speech, "file,title,publish,start,end"
    monkeypatch.setattr(stand_ins, "_speech", hear_on)
    monkeypatch.setattr(pieces, "REACH_SECONDS", 1)
    stand_ins.put_in(monkeypatch.setattr)
    archive.add("a.mp4", 4)
    archive.build(recognise="speech", catalogue=archive.catalogue("a.mp4,One,yes,,", header=header))
    rows = ("a.mp4,One,yes,0:00,0:02", "a.mp4,Two,no,0:02,0:04")
    assert not archive.build(catalogue=archive.catalogue(*rows, header=header)).failures
    assert said(archive.summary("one")) == ["flour", "gravy"]


def test_a_withheld_passage_leaves_the_search_before_other_videos_are_read(archive, models):
    def stop_at_the_second(progress):
        if progress.stage == "analysing" and progress.finished:
            raise KeyboardInterrupt

    def submit_only_the_first(self, job, progress):
        return Future() if job.analyse else submit(self, job, progress)

    archive.add("a.mp4", 4)
    archive.build(recognise=ALL)
    archive.add("b.mp4", 2, unseen=True)
    submit, fixes = InProcess.submit, archive.fixes("a.mp4,0:02,0:03,withhold")
    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(InProcess, "submit", submit_only_the_first)
        archive.build(corrections=fixes, progress=stop_at_the_second)
    assert traces(archive, 7) == set()


def test_a_new_analysis_repeats_no_recognition_though_the_cache_is_gone(archive, models, log):
    archive.add("a.mp4", 2)
    archive.build(recognise="speech")
    shutil.rmtree(archive.cache)
    log.unlink()
    archive.build(None, sitegen.Settings(sitegen.AnalysisSettings(as_published=True)))
    assert (said(archive.summary("a")), calls()) == (["almond", "bread"], [])


def lose_ledger(archive):
    shutil.rmtree(archive.folder / "data")


def test_an_adopted_page_shows_what_is_recognised_in_it(archive, models):
    archive.add("a.mp4", 2)
    archive.build()
    lose_ledger(archive)
    assert not archive.build([], recognise=ALL).failures
    assert traces(archive, 1) == {"said", "written", "seen"}


def test_a_hidden_card_no_longer_names_an_adopted_chapter(archive, models):
    archive.add("a.mp4", 4)
    archive.build(recognise="text")
    summary = archive.summary("a")
    chapters = (Chapter(0, 4, "Flint Street"),)
    write_summary(replace(summary, chapters=chapters), archive.site / "a")
    lose_ledger(archive)
    assert not archive.build([], corrections=archive.fixes("a.mp4,0:00,0:01,hide")).failures
    assert traces(archive, 5) == set()


def test_an_adopted_page_keeps_its_own_text_and_gains_none_that_may_be_hidden(archive, models):
    archive.add("a.mp4", 4)
    archive.build(recognise="text", corrections=archive.fixes("a.mp4,0:02,0:03,hide"))
    summary, between_pictures = archive.summary("a"), ScreenText(0.95, 0.99, "Quay Street")
    texts = (*summary.screen_text, between_pictures)
    write_summary(replace(summary, screen_text=texts), archive.site / "a")
    lose_ledger(archive)
    archive.build([])
    assert archive.summary("a").screen_text == texts
    archive.build([], recognise="text")
    assert written(archive.summary("a")) == ["Flint", "Granite", "Marble"]


def test_losing_the_ledger_does_not_quietly_lose_what_was_recognised(archive, models):
    archive.add("a.mp4", 2)
    archive.build(recognise="speech,text")
    lose_ledger(archive)
    assert "Give --recognise speech,text" in archive.build().doubts[0]
    assert traces(archive, 1) == {"said", "written"}
    assert not archive.build(recognise="speech,text").failures
    assert traces(archive, 1) == {"said", "written"}
