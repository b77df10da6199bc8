"""The command: its streams, exit status and messages."""

import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from sitegen import Progress, terminal
from sitegen.building.report import Stage
from sitegen.cli import main
from tests.clips import scene, write_video


def test_the_page_goes_to_standard_output_and_the_report_to_standard_error(archive, capsys):
    archive.add("a.mp4")
    options = (
        "--site-name",
        "Port films",
        "--colour",
        "#123456",
        "--base-url",
        "https://example.org",
    )
    assert main(archive.words(*options)) == 0
    assert capsys.readouterr() == (f"{archive.site / 'index.html'}\n", "Videos: 1 added.\n")
    assert {"index.html", "a/index.html"} <= set(archive.mentions("Port films"))
    assert "sitemap.xml" in archive.mentions("https://example.org/a/")


def test_a_failure_is_named_on_every_run_and_a_warning_when_it_is_new(archive, capsys):
    write_video(archive.tapes / "black.mp4", [scene(0) * 0] * 25)
    (archive.tapes / "empty.mp4").touch()
    runs = [("added", "black.mp4: ", ()), ("unchanged", "1 as before", ())]
    for outcome, start, more in runs:
        assert main(archive.words(*more)) == 1
        *_, warning, failure, counts = capsys.readouterr().err.splitlines()
        assert warning.startswith(f"warning: {start}")
        assert failure.startswith(f"failed: {archive.tapes / 'empty.mp4'}")
        assert counts == f"Videos: 1 {outcome}, 1 failed."
    main(archive.words("--dry-run"))
    assert "warning: black.mp4: " in capsys.readouterr().err


def test_ten_of_a_kind_are_listed_and_the_rest_counted(archive, capsys):
    for number in range(13):
        archive.add(f"{number}.mp4")
    assert main(archive.words("--catalogue", archive.catalogue())) == 0
    lines = capsys.readouterr().err.splitlines()
    assert (len(lines), lines[-2:]) == (12, ["left out: and 3 more.", "Videos: 13 left out."])


def test_a_folder_in_place_of_a_command_gets_a_suggestion(archive, capsys):
    with pytest.raises(SystemExit):
        main([str(archive.tapes), "-o", "public"])
    assert f"`sitegen build {archive.tapes} -o public`" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("build", "Name a video"),
        ("build nowhere", "nowhere does not exist"),
        ("build empty", "no videos were found"),
        ("build --prune", "Name the videos"),
        ("build tapes -o tapes/a.mp4", "this is a file"),
        ("build tapes -o tapes/a.mp4/site", "permissions"),
        ("build tapes --cache site/cache", "outside"),
        ("build tapes -o tapes", "would be published"),
        ("build tapes -o .", "would be published"),
        ("build tapes --catalogue site/c.csv", "would be published"),
        ("build tapes --forget colours", "no such option"),
        ("build tapes --encoding klingon", "klingon"),
        ("build tapes --project none.toml", "none.toml"),
        ("init empty", "no videos"),
        ("build tapes --jobs 0", "--jobs"),
        ("build tapes --crf 99", "--crf"),
        ("build tapes --max-lines 0", "--max-lines"),
        ("build tapes --timeout nan", "--timeout"),
        ("build tapes --weights empty", "sitegen train"),
        ("build tapes --catalogue none.csv", "none.csv"),
        ("build tapes --corrections none.csv", "none.csv"),
        ("build tapes --publish-column place", "--catalogue"),
        ("build tapes --base-url example.org", "https://"),
        ("build tapes --video-url https://me:secret@example.org/", "no password"),
        ("build tapes --colour blurple", "blurple"),
        ("build tapes --language tlh", "tlh"),
        ("build tapes --logo none.png", "none.png"),
        ("build tapes --theme none", "theme"),
        ("build tapes --theme .", "inside the theme"),
        ("serve", "Build the site first"),
        ("train junk empty -o weights", "keep"),
    ],
)
def test_a_wrong_call_gets_one_line_and_writes_nothing(archive, capsys, monkeypatch, words, advice):
    monkeypatch.chdir(archive.folder)
    archive.add("a.mp4")
    (archive.folder / "empty").mkdir()
    assert main(words.split()) == 2
    output, messages = capsys.readouterr()
    assert (output, messages.count("\n")) == ("", 1)
    assert advice in messages
    assert not archive.site.exists()


@pytest.mark.parametrize(
    ("words", "status", "text"),
    [("--version", 0, "sitegen 0."), ("build -h", 0, "--prune"), ("build --pruen", 2, "--help")],
)
def test_help_version_and_unknown_options(capsys, words, status, text):
    with pytest.raises(SystemExit) as ending:
        main(words.split())
    assert ending.value.code == status
    assert text in "".join(capsys.readouterr())


def test_help_imports_no_library():
    command = [sys.executable, "-X", "importtime", "-m", "sitegen", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "sitegen build film.mp4" in done.stdout
    assert not {"msgspec", "numpy", "jinja2", "tqdm", "filelock"} & set(done.stderr.split())


def test_serve(archive):
    archive.add("a.mp4")
    archive.build()
    command = [sys.executable, "-m", "sitegen", "serve", archive.site, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with build_opener(ProxyHandler({})).open(server.stdout.readline().strip()) as page:
                assert page.read() == (archive.site / "index.html").read_bytes()
        finally:
            server.kill()


@pytest.mark.parametrize(
    ("fraction", "seconds", "ending"),
    [
        (0, 5, "videos done"),
        (0.25, 10, "about 30 s left"),
        (0.5, 600, "10 min left"),
        (0.1, 3600, "9 h left"),
    ],
)
def test_time_left(fraction, seconds, ending):
    text = terminal.describe(Progress(Stage.ANALYSING, fraction, 3, 500), seconds)
    assert text.startswith("analysing, 3 of 500 videos")
    assert text.endswith(ending)


@pytest.mark.parametrize(("on_terminal", "lines"), [(True, 0), (False, 2)])
def test_one_bar_on_a_terminal_and_lines_in_a_log(capsys, monkeypatch, on_terminal, lines):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: on_terminal)
    monkeypatch.setattr(terminal, "QUIET_SECONDS", 0)
    monkeypatch.setattr(terminal, "SECONDS_BETWEEN_LOG_LINES", 0)
    display = terminal.ProgressDisplay()
    display.show(Progress(Stage.ANALYSING, 0.25, 1, 4))
    display.show(Progress(Stage.ANALYSING, 0.5, 2, 4))
    display.close()
    shown = capsys.readouterr().err
    assert shown.count("\n") == lines
    assert "50%" in shown
    assert "2 of 4 videos" in shown


def test_a_name_cannot_steer_the_terminal(capsys):
    terminal.say("a\x1b[2J\nb.mp4")
    assert capsys.readouterr().err == "a\\x1b[2J\\nb.mp4\n"
