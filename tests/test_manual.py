"""The README's build, the first site, the example theme, and the manual's links."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import sitegen
from sitegen.cli import main
from sitegen.curation.corrections import Action
from tests.clips import write_clip
from tests.manual import ROOT, examples

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_readmes_first_command_summarises_the_sample_tape(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "example_site", tmp_path / "example_site")
    monkeypatch.chdir(tmp_path)
    command = examples("README.md", "sh")[0].split("&&")[-1]
    assert main(shlex.split(command)[1:]) == 0
    summary = sitegen.read_summary("site/video")
    # Where tests/example/film.py cuts, dissolves and fades.
    made = [0, 4, 6, 10, 20.5, 26, 31, 36, 42, 46, 49, 55.5, 57.5, 59.5, 65, 70.5, 74.5, 79.8, 82.8]
    assert [shot.start for shot in summary.shots] == pytest.approx(made, abs=0.25)
    reasons = [frame.reason for frame in summary.removed]
    assert reasons == ["colour bars", "black", "black", "snow", "blank screen"]
    shown = [summary.keyframes[span.index].time for span in summary.spans(summary.default_level)]
    assert sum(31 < time < 36 or 42 < time < 49 for time in shown) == 1, "the view that returns"


def test_a_first_site_is_built_and_shared(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("tapes").mkdir()
    write_clip("tapes/The harbour.mp4")
    build, share = examples("docs/first-site.md", "sh")[1], examples("docs/sharing.md", "sh")[0]

    assert main(shlex.split(build)[1:]) == 0
    assert Path(capsys.readouterr().out.strip()).samefile("trial/index.html")
    Path("trial").rename("site")
    assert main(shlex.split(share)[1:]) == 0
    assert "video/mp4" in Path("harbour.html").read_text("utf-8")


def test_the_example_site_can_be_edited_without_its_masters(tmp_path):
    site = shutil.copytree(ROOT / "example_site", tmp_path / "site")
    before = sitegen.read_summary(site / "sample-tape")
    assert main(["build", "-o", str(site), "--site-name", "Another name"]) == 0
    assert "Another name" in (site / "sample-tape" / "index.html").read_text("utf-8")
    assert sitegen.read_summary(site / "sample-tape") == before


def test_the_example_theme(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("tapes", "our-theme/words"):
        Path(folder).mkdir(parents=True)
    write_clip("tapes/reel.mp4")
    Path("logo.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    files = {"css": "theme.css", "html": "base.html", "json": "words/video.en.json"}
    for language, name in files.items():
        Path("our-theme", name).write_text(examples("docs/themes.md", language)[0], "utf-8")
    command = shlex.split(examples("docs/themes.md", "sh")[0])[1:]

    assert main(command) == 0
    assert '<html lang="it"' in Path("site/reel/index.html").read_text("utf-8")
    assert "Baskerville" in Path("site/reel/style.css").read_text("utf-8")
    assert main([*command, "--language", "en"]) == 0
    page = Path("site/reel/index.html").read_text("utf-8")
    assert "© City Film Archive</footer>" in page
    assert "Play highlights" in page


def test_every_command_and_correction_is_explained(capsys):
    with pytest.raises(SystemExit):
        main(["--help"])
    commands = re.search(r"{(.*?)}", capsys.readouterr().out)[1].split(",")
    reference = (ROOT / "docs/reference.md").read_text("utf-8")
    assert [name for name in commands if f"- `sitegen {name}" not in reference] == []
    curating = (ROOT / "docs/curating.md").read_text("utf-8")
    assert [action for action in Action if f"- `{action}`" not in curating] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"{page.name})" not in readme] == []
