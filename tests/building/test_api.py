"""The two steps, from Python."""

import asyncio
from dataclasses import replace

import pytest

import sitegen
from tests.building.helpers import public


def test_the_two_steps_give_the_same_pages_as_a_build(archive):
    video = sitegen.summarise(archive.add("a.mp4"), cache=archive.cache)
    assert video.summary.source.name == "a.mp4"
    assert (video.folder / video.summary.keyframes[0].image).is_file()
    report = sitegen.render([video], archive.folder / "rendered")
    assert report.pages == {"a.mp4": archive.folder / "rendered/a/index.html"}
    archive.build()
    assert public(archive.folder / "rendered") == public(archive.site)


def test_render_publishes_the_callers_changes_beside_earlier_videos(archive):
    archive.build(archive.add("earlier.mp4", 2))
    video = sitegen.summarise(archive.add("a.mp4"), cache=archive.cache)
    assert sitegen.render(video, archive.site).updated == ["a.mp4"]
    summary = replace(video.summary, details=sitegen.Details(title="Harbour"), default_level=2)
    for outcome in ("updated", "unchanged"):
        report = sitegen.render([replace(video, summary=summary)], archive.site)
        assert "a.mp4" in getattr(report, outcome)
    assert archive.summary("a") == replace(summary, source=replace(summary.source, name="Harbour"))
    assert archive.shots() == {"earlier": 2, "a": 3}


def test_the_two_steps_keep_to_the_cache_that_they_are_given(archive, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(archive.folder / "default"))
    sitegen.render(sitegen.summarise(archive.add("a.mp4"), cache=archive.cache), archive.site)
    assert not (archive.folder / "default").exists()


def test_render_obeys_the_sheets_of_the_last_build(archive):
    wedding = archive.add("wedding.mp4", 2)
    archive.add("a.mp4")
    catalogue = archive.catalogue("a.mp4,,yes", "wedding.mp4,,no")
    archive.build(catalogue=catalogue, corrections=archive.fixes("a.mp4,1,,hide,"))
    videos = [sitegen.summarise(path, cache=archive.cache) for path in archive.tapes.iterdir()]
    report = sitegen.render(videos, archive.site)
    assert (report.left_out, report.failures) == ([wedding.name], [])
    assert archive.pictured() == {2, 4}


def test_an_unknown_keyword_is_refused():
    with pytest.raises(TypeError, match="catalog"):
        sitegen.build("tapes", catalog="c.csv")


def test_summarise_works_inside_an_event_loop_as_in_a_notebook(archive, capfd):
    fractions = []

    async def cell():
        video = archive.add("a.mp4", unseen=True)
        return sitegen.summarise(str(video), cache=archive.cache, progress=fractions.append)

    assert len(asyncio.run(cell()).summary.shots) == 3
    assert fractions[-1] == 1
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", ["text.mp4", "missing.mp4", "folder"])
def test_summarise_raises_for_a_bad_video(tmp_path, name):
    (tmp_path / "text.mp4").write_text("not a video")
    (tmp_path / "folder").mkdir()
    with pytest.raises(sitegen.SitegenError, match=name):
        sitegen.summarise(tmp_path / name)


def test_read_summary_takes_a_string_and_explains_a_wrong_folder(archive):
    archive.build(archive.add("a.mp4"))
    assert sitegen.read_summary(str(archive.site / "a")).title == "a"
    with pytest.raises(sitegen.SitegenError, match="Name a video's folder"):
        sitegen.read_summary(archive.site)


def test_every_export_resolves():
    assert all(callable(getattr(sitegen, name)) for name in dir(sitegen))
    assert not hasattr(sitegen, "nonsense")


def test_render_refuses_a_summary_of_what_the_file_used_to_hold(archive):
    video = sitegen.summarise(archive.add("a.mp4", 2), cache=archive.cache)
    archive.add("a.mp4", 3)
    with pytest.raises(sitegen.SitegenError, match="Summarise it again"):
        sitegen.render(video, archive.site)


def test_false_overrides_a_project(archive):
    project = archive.sheet("sitegen.toml", 'sources = ["tapes"]', "prune = true")
    archive.add("a.mp4", 2)
    deleted = archive.add("b.mp4", 3)
    archive.build()
    deleted.unlink()
    assert not archive.build(project=project, prune=False).removed
    assert archive.build(project=project).removed == ["b.mp4"]
