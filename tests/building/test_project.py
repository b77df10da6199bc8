"""Project files, `sitegen init`, and options that are remembered without either."""

from pathlib import Path

import pytest

from sitegen.cli import main
from tests.building.helpers import contents
from tests.clips import scene, write_video


@pytest.fixture
def here(archive, monkeypatch):
    monkeypatch.chdir(archive.folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(archive.folder))
    archive.cache = archive.cache.rename(archive.folder / "sitegen")
    return archive


def test_init_then_build(here):
    tags = {"title": "=1+1, or the quay", "date": "1962-05-01"}
    write_video(
        here.tapes / "-a.mkv", [scene(0)] * 25, prepare=lambda out: out.metadata.update(tags)
    )
    here.add("1963/The_parade.mp4")
    assert main(["init", "tapes"]) == main(["build"]) == 0
    assert sorted(here.titles().values()) == ["=1+1, or the quay", "The parade"]
    assert here.summary("1-1-or-the-quay").details.date == "1962-05-01"
    assert ' -a.mkv," =1+1' in Path("catalogue.csv").read_text(encoding="utf-8-sig")
    assert main(["init", "tapes"]) == 2


def test_init_keeps_a_catalogue_that_is_there(here):
    here.add("a.mp4")
    text = here.catalogue("a.mp4,Mine,yes", name="catalogue.csv").read_text()
    assert main(["init", "tapes"]) == 0
    assert Path("catalogue.csv").read_text() == text


def test_two_projects_make_two_sites_from_one_export(here, monkeypatch):
    for name, shots in (("1", 2), ("2", 3), ("3", 4)):
        here.add(f"{name}.mp4", shots)
    rows = ("1.mp4,Città,Public,Quill", "2.mp4,Two,Reading room,", "3.mp4,Three,,")
    Path("export.csv").write_bytes("\n".join(("Carrier,Name,Access,title", *rows)).encode("cp1252"))
    for site, when in (("public", '"public"'), ("room", '["Public", "Reading room"]')):
        here.sheet(
            f"{site}.toml",
            f'sources = "tapes"\noutput = "{site}"\ncatalogue = "export.csv"',
            f'publish-when = {when}\nencoding = "windows-1252"',
            '[columns]\nfile = "Carrier"\ntitle = "Name"\npublish = "Access"',
        )
    monkeypatch.chdir(here.tapes)
    for site, titles in (("public", ["Città"]), ("room", ["Città", "Two"])) * 2:
        assert main(["build", "--project", f"../{site}.toml"]) == 0
        here.site = here.folder / site
        assert sorted(here.titles().values()) == titles
        assert not here.mentions("Quill")


def test_the_ledger_moves_in_beside_a_new_project_and_then_moves_with_it(here, monkeypatch):
    here.add("a.mp4")
    assert main(["build", "tapes", "--corrections", str(here.fixes("a.mp4,1,,hide,"))]) == 0
    here.sheet("sitegen.toml", 'sources = ["tapes"]')
    assert main(["build"]) == 1
    moved = here.folder.rename(here.folder.with_name(f"{here.folder.name}-moved"))
    monkeypatch.setenv("XDG_DATA_HOME", str(moved / "another user"))
    monkeypatch.chdir(moved)
    here.site = moved / "site"
    assert main(["build"]) == 1
    assert main(["build", "--corrections", "f.csv"]) == 0
    assert here.pictured() == {2, 4}


def test_an_option_that_a_project_drops_is_named_once(here, capsys):
    here.add("a.mp4")
    here.sheet("sitegen.toml", 'sources = ["tapes"]', 'site-name = "Port films"')
    told = []
    for words in (["--base-url", "https://example.org/"], [], []):
        assert main(["build", *words]) == 0
        told.append("the last build had --base-url, and" in capsys.readouterr().err)
    assert told == [False, True, False]


def test_the_command_line_overrides_a_project_for_one_build(here):
    here.add("a.mp4")
    here.sheet("sitegen.toml", 'sources = ["tapes"]', 'site-name = "Port films"')
    for words, name in ((["--site-name", "Other"], "Other"), ([], "Port films")):
        assert main(["build", *words]) == 0
        assert "a/index.html" in here.mentions(name)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ('catalog = "c.csv"', "'catalog' is not a key"),
        ("accept = true", "'accept' is not a key"),
        ('crf = "best"', "crf: Expected `int"),
        ('output = "C:\\site"', "single quotes"),
        ('catalogue = "c.csv"\n[columns]\naccess = "Access"', "not one of our columns"),
        ('catalogue = "c.csv"\n[columns]\npublish = "Access"', "no column 'Access'"),
    ],
)
def test_a_bad_project_is_named_with_its_cause(here, capsys, line, advice):
    here.add("a.mp4")
    here.catalogue()
    here.sheet("sitegen.toml", 'sources = ["tapes"]', line)
    assert main(["build"]) == 2
    assert advice in capsys.readouterr().err


@pytest.mark.parametrize("clearing", [["--base-url", ""], ["--forget", "base-url"]])
def test_without_a_project_an_option_stays_until_it_is_cleared(here, clearing):
    here.add("a.mp4")
    main(["build", "tapes", "--base-url", "https://example.org/", "--site-name", "Port films"])
    before = contents(here.site)
    assert main(["build", "tapes"]) == 0
    assert contents(here.site) == before
    assert main(["build", *clearing]) == 0
    assert (bool(here.mentions("Port films")), here.mentions("example.org")) == (True, [])


def test_a_remembered_sheet_that_is_gone_stops_the_build(here, capsys):
    here.add("a.mp4")
    main(["build", "tapes", "--corrections", str(sheet := here.fixes())])
    sheet.unlink()
    assert main(["build", "tapes"]) == 2
    assert "--forget corrections" in capsys.readouterr().err


def test_a_second_project_does_not_publish_into_the_first_ones_site(here):
    here.add("1.mp4", 2)
    here.add("2.mp4", 3)
    here.catalogue("1.mp4,Harbour,Public", "2.mp4,Wedding,Room")
    for name, when, status in (
        ("sitegen", '"Public"', 0),
        *[("room", '["Public", "Room"]', 1)] * 2,
    ):
        here.sheet(
            f"{name}.toml", 'sources = "tapes"\ncatalogue = "c.csv"', f"publish-when = {when}"
        )
        assert main(["build", "--project", f"{name}.toml"]) == status
    assert here.titles() == {"harbour": "Harbour"}
