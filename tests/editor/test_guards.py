"""Who can reach the editor, and what they can get from it."""

import json
import re
from pathlib import Path

import pytest

from sitegen.cli import main
from tests.editor.running import serving

REVIEWED = {"action": "reviewed"}


def test_only_this_machine_with_the_token_and_the_editors_own_pages_get_in(editor, project):
    reel, port = editor.open("reel"), editor.host.partition(":")[2]
    assert editor.host.startswith("127.0.0.1:")
    for path in ("", reel.path, f"{reel.path}video.mp4", "editor.css"):
        assert editor.request(path)[0] == editor.request(path, Host=f"localhost:{port}")[0] == 200
        for root in ("/", f"{editor.root[:-2]}/", f"{editor.root[:-1]}x/", "/%C3%A9/"):
            assert editor.request(root + path)[0] == 403
        assert editor.request(path, Host=f"example.org:{port}")[0] == 400
        assert editor.request(path, Origin="http://example.org")[0] == 403
    for origin in ("", "null", "http://example.org", "http://127.0.0.1", f"https://{editor.host}"):
        assert editor.request(f"{reel.path}edit", REVIEWED, Origin=origin)[0] == 403
    assert editor.request(f"/{reel.path}edit", REVIEWED)[0] == 403
    assert not Path("reviewed.csv").exists()
    with serving(project / "sitegen.toml") as second:
        assert second.request(editor.root)[0] == 403


def test_no_other_file_is_served_and_none_of_the_editor_is_published(editor, project):
    reel = editor.open("reel")
    editor.publish()
    (project.parent / "private.txt").write_text("private")
    assert editor.request("site/reel/")[0] == 200
    for path in (
        "catalogue.csv",
        "site/../catalogue.csv",
        "site/../../private.txt",
        "site/%2e%2e%2f%2e%2e%2fprivate.txt",
        f"site/x/{project.parent}/private.txt",
        "site/.sitegen/site.json",
        f"{reel.path}thumbs/../../../../private.txt",
        f"{reel.path}thumbs/999.000.webp",
        "videos/../video.mp4",
    ):
        assert editor.request(path)[0] in (404, 308), path
    for file in (path for path in Path("site").rglob("*") if path.is_file()):
        assert not re.search(rb"data-edit|data-tool|toolbox|/edit", file.read_bytes()), file


@pytest.mark.parametrize(
    "edit",
    [
        {"action": "explode"},
        {"action": "hide", "time": "soon"},
        {"action": "hide", "time": -1},
        {"action": "keep", "time": 1e9},
        {"action": "withhold", "time": 5, "end": 4},
        {"action": "withhold", "time": 0, "end": 99},
        {"action": "caption", "time": 1, "text": "x" * 50_000},
        {"action": "details", "values": {"file": "other.mp4"}},
        {"action": "programme", "time": 1, "end": 5, "values": {"title": " ", "publish": "yes"}},
        {"action": "undo"},
    ],
    ids=lambda edit: json.dumps(edit)[:50],
)
def test_a_bad_edit_is_refused_in_a_line_and_changes_nothing(editor, project, edit):
    before = [sheet.read_bytes() for sheet in project.glob("*.csv")]
    refusal = editor.open("reel").edit(**edit)
    assert refusal and "\n" not in refusal and "unexpected" not in refusal
    assert [sheet.read_bytes() for sheet in project.glob("*.csv")] == before


def test_with_no_project_the_command_says_how_to_start_one(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["edit", "--no-browser"]) == 2
    assert "sitegen init" in capsys.readouterr().err
