"""The `sitegen` command. Each subcommand imports what it needs, so that all start quickly."""

import atexit
import gc
import io
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from sitegen.arguments import parse_arguments
from sitegen.building.report import Progress, Stage
from sitegen.errors import SitegenError, explain
from sitegen.project.request import PROJECT_FILE, Request
from sitegen.terminal import ProgressDisplay, say, show_report

SOME_FAILED = 1
WRONG_CALL = 2
INTERRUPTED = 130


def main(words: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A path may not suit its encoding.
    atexit.register(gc.freeze)  # Spares a last search for garbage, which only delays the exit.
    arguments = parse_arguments(sys.argv[1:] if words is None else words)
    commands = {
        "init": _init,
        "build": _build,
        "edit": _edit,
        "serve": _serve,
        "share": _share,
        "train": _train,
        "vocabulary": _vocabulary,
    }
    try:
        return commands[arguments.command](arguments)
    except SitegenError as error:
        say(f"error: {error}")
        return WRONG_CALL
    except KeyboardInterrupt:
        say("Stopped. What was finished is kept: run the same command to go on.")
        return INTERRUPTED
    except Exception as error:
        say(f"error: {explain(f'sitegen {arguments.command}', error)}")
        return SOME_FAILED


def _init(arguments: Namespace) -> int:
    from sitegen.project.starting import start_project

    with closing(ProgressDisplay()) as display:
        written = start_project(arguments.sources, Path(), display.show)
    print(*written, sep="\n")
    say("Check the titles and the publish column in the catalogue, then run `sitegen build`.")
    return 0


def _request(arguments: Namespace) -> Request:
    """An option that is given as empty text is forgotten."""
    given = {name: value for name, value in vars(arguments).items() if name != "command"}
    project = given.pop("project", Path(PROJECT_FILE) if Path(PROJECT_FILE).is_file() else None)
    forget = [*given.pop("forget", ()), *(name for name in given if given[name] in ("", [""]))]
    dry_run, accept = given.pop("dry_run", False), given.pop("accept", False)
    values = {name: value for name, value in given.items() if value not in ("", [""], [])}
    values |= {name: tuple(value) for name, value in values.items() if isinstance(value, list)}
    if "columns" in values:
        values["columns"] = dict(values["columns"])
    return Request(values, project, forget, dry_run, accept)


def _build(arguments: Namespace) -> int:
    from sitegen.api import run

    with closing(ProgressDisplay()) as display:
        report = run(_request(arguments), display.show)
    show_report(report)
    if report.index.is_file() and not report.dry_run:
        print(report.index)
    return SOME_FAILED if report.failures else 0


def _edit(arguments: Namespace) -> int:
    import webbrowser
    from threading import Thread

    from sitegen.editor.app import editor_server

    server, address = editor_server(arguments.project or Path(PROJECT_FILE), arguments.port)
    with server, suppress(KeyboardInterrupt):
        say("The editor is at this address, for this machine only. Press Ctrl-C to stop.")
        print(address, flush=True)
        if not arguments.no_browser:  # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
    return 0


def _serve(arguments: Namespace) -> int:
    from sitegen.site.server import preview_server

    with preview_server(arguments.site, arguments.port) as server, suppress(KeyboardInterrupt):
        say(f"Serving {arguments.site} to this machine only. Press Ctrl-C to stop.")
        print(f"http://127.0.0.1:{server.port}/", flush=True)
        server.serve_forever()
    return 0


def _share(arguments: Namespace) -> int:
    from sitegen.site.sharing import share

    target = arguments.output or Path(f"{arguments.folder.resolve().name}.html")
    shared = share(arguments.folder, target, round(arguments.max_mb * 1e6))
    if shared.pictures_only:
        say(
            f"warning: {target} holds only the pictures, as the video cannot be watchable in "
            f"{arguments.max_mb:g} MB. Raise --max-mb to include it."
        )
    say(f"Wrote {shared.size / 1e6:.1f} MB.")
    print(target)
    return 0


def _vocabulary(arguments: Namespace) -> int:
    from sitegen.recognise.vocabulary_words import ENGLISH_WORDS, read_word_list

    words = read_word_list(arguments.words or ENGLISH_WORDS)
    try:
        from sitegen.recognise.vocabulary_making import make_vocabulary
    except ImportError as error:
        raise SitegenError(
            f"sitegen vocabulary needs {error.name}. Install sitegen with its extra: "
            "keyframe-sitegen[recognise]."
        ) from error
    with closing(ProgressDisplay()) as display:
        make_vocabulary(
            words,
            arguments.picture_model,
            arguments.output,
            lambda fraction: display.show(Progress(Stage.TRAINING, fraction)),
        )
    print(arguments.output)
    return 0


def _train(arguments: Namespace) -> int:
    from sitegen.training.train import train

    with closing(ProgressDisplay()) as display:
        report = train(
            arguments.kind,
            arguments.folder,
            arguments.output,
            lambda fraction: display.show(Progress(Stage.TRAINING, fraction)),
        )
    say(*report.splitlines())
    print(arguments.output)
    return 0
