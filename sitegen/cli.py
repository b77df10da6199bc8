"""The `sitegen` command. Each subcommand imports what it needs, so that all start quickly."""

import atexit
import gc
import io
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing, suppress

from sitegen.archive.report import Progress, Stage
from sitegen.arguments import make_parser
from sitegen.errors import SitegenError
from sitegen.settings import AnalysisSettings, CopySettings, Settings, SiteSettings
from sitegen.terminal import ProgressDisplay, say, show_report

SOME_FAILED = 1
WRONG_CALL = 2
INTERRUPTED = 130


def main(words: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A path may not suit its encoding.
    atexit.register(gc.freeze)  # Spares a last search for garbage, which only delays the exit.
    arguments = make_parser().parse_args(words)
    command = {"build": _build, "serve": _serve, "train": _train}[arguments.command]
    try:
        return command(arguments)
    except SitegenError as error:
        say(f"error: {error}")
        return WRONG_CALL
    except KeyboardInterrupt:
        say("Stopped. What was finished is kept: run the same command to go on.")
        return INTERRUPTED
    except Exception as error:
        from sitegen.archive.worker import explain

        say(f"error: {explain(f'sitegen {arguments.command}', error)}")
        return SOME_FAILED


def _build(arguments: Namespace) -> int:
    from sitegen.api import build

    settings = Settings(
        AnalysisSettings(as_published=arguments.as_published, weights=arguments.weights),
        CopySettings(max_lines=arguments.max_lines, crf=arguments.crf),
        SiteSettings(
            name=arguments.site_name,
            logo=arguments.logo,
            colour=arguments.colour,
            language=arguments.language,
            theme=arguments.theme,
            base_url=arguments.base_url,
        ),
    )
    with closing(ProgressDisplay()) as display:
        report = build(
            arguments.sources,
            arguments.output,
            settings,
            catalogue=arguments.catalogue,
            publish_columns=arguments.publish_column,
            corrections=arguments.corrections,
            video_url=arguments.video_url,
            prune=arguments.prune,
            cache=arguments.cache,
            jobs=arguments.jobs,
            timeout=arguments.timeout,
            scheduler=arguments.scheduler,
            progress=display.show,
        )
    show_report(report)
    if report.index.is_file():
        print(report.index)
    return SOME_FAILED if report.failures else 0


def _serve(arguments: Namespace) -> int:
    from sitegen.site.server import preview_server

    with preview_server(arguments.site, arguments.port) as server, suppress(KeyboardInterrupt):
        say(f"Serving {arguments.site} to this machine only. Press Ctrl-C to stop.")
        print(f"http://127.0.0.1:{server.server_port}/", flush=True)
        server.serve_forever()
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
