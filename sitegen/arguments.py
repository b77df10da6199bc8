"""The command's arguments, and their help."""

import argparse
import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from sitegen.project.options import DATE_ORDERS, TIMEOUT_SECONDS
from sitegen.settings import PICTURE_MODEL, SPEECH_MODEL

EXAMPLES = """\
examples:
  sitegen build film.mp4                  then open site/index.html
  sitegen init tapes                      start a project, then:
  sitegen build

`sitegen build --help` lists the options."""

BUILD = """\
Summarise videos and publish them as a static site. Building again is quick:
only new and changed videos are decoded, and earlier ones stay in the site.

Options come from sitegen.toml if there is one here. Otherwise an option that
is not given keeps its value from the last build of the same site."""

MOST_SHARED_MB = 250  # Browsers cannot hold a text of much over twice this.

EXIT_STATUS = "Exit status: 0 if all was done, 1 after any failure or doubt, 2 for a wrong call."


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message}. See `{self.prog} --help`.\n")


class _Version(argparse.Action):
    """Looks the version up only when asked, as that takes longer than all of --help."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"sitegen {version('keyframe-sitegen')}")
        parser.exit()


def parse_arguments(words: Sequence[str]) -> argparse.Namespace:
    as_written = argparse.RawDescriptionHelpFormatter
    parser = _Parser(
        prog="sitegen",
        description="Turn videos into static summary sites.",
        epilog=EXAMPLES,
        formatter_class=as_written,
    )
    parser.add_argument(
        "--version",
        action=_Version,
        nargs=0,
        dest=argparse.SUPPRESS,
        help="show the version and exit",
    )
    commands = parser.add_subparsers(dest="command", required=True, title="commands")
    init = commands.add_parser("init", help="write a project file and a starter catalogue here")
    init.add_argument(
        "sources", nargs="+", type=Path, metavar="FOLDER", help="where the videos are"
    )
    build = commands.add_parser(
        "build",
        help="summarise videos and publish them as a site",
        usage="%(prog)s [VIDEO_OR_FOLDER...] [-o SITE] [options]",
        description=BUILD,
        epilog=EXIT_STATUS,
        formatter_class=as_written,
        allow_abbrev=False,
        argument_default=argparse.SUPPRESS,
    )
    _add_build_arguments(build)
    _add_edit_arguments(
        commands.add_parser("edit", help="review and correct a project in a browser")
    )
    _add_serve_arguments(commands.add_parser("serve", help="preview a site on this machine"))
    _add_share_arguments(commands.add_parser("share", help="put one video's page in one file"))
    _add_train_arguments(commands.add_parser("train", help="retrain a classifier on your pictures"))
    _add_vocabulary_arguments(
        commands.add_parser("vocabulary", help="make a table of words to find pictures by")
    )
    if words and words[0] not in commands.choices and Path(words[0]).exists():
        parser.exit(2, f"error: a command is missing. Try `sitegen build {shlex.join(words)}`.\n")
    return parser.parse_args(words)


def _megabytes(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) <= MOST_SHARED_MB:
            return float(text)
    raise argparse.ArgumentTypeError(f"give a number above 0 and up to {MOST_SHARED_MB}")


def _column(text: str) -> tuple[str, str]:
    ours, equals, heading = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write it like publish=Access")
    return ours.strip(), heading.strip()


def _add_build_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "sources",
        nargs="*",
        type=Path,
        metavar="VIDEO_OR_FOLDER",
        help="folders are searched at any depth; name none to edit a site without its masters",
    )
    add("-o", "--output", metavar="SITE", help="the site's folder (default: site)")
    add("--project", type=Path, metavar="FILE", help="a project file (default: sitegen.toml)")
    add("--dry-run", action="store_true", help="show the plan, and change nothing")
    add("--accept", action="store_true", help="let this build's doubts through, and list them")
    add("--prune", action="store_true", help="remove the site's videos that are not named now")
    add("--forget", action="append", metavar="OPTION", help="return an option to its default")

    add = parser.add_argument_group("curating (sheets are CSV or xlsx)").add_argument
    add(
        "--catalogue",
        metavar="FILE",
        help="a row a video or programme: file, start, end, title, description, date, creator, "
        "subject, rights, identifier, publish, video_url",
    )
    add(
        "--column",
        dest="columns",
        action="append",
        type=_column,
        metavar="OURS=HEADING",
        help="the catalogue's heading for one of those columns; may be repeated",
    )
    add(
        "--publish-when",
        action="append",
        metavar="VALUE",
        help="a value of publish that means yes, so that any other means no; may be repeated",
    )
    add("--publish-all", action="store_true", help="no column of the catalogue decides")
    add(
        "--publish-column",
        action="append",
        metavar="NAME",
        help="publish this further column of the catalogue; may be repeated",
    )
    add(
        "--corrections",
        action="append",
        metavar="FILE",
        help="rows of file, time, end, action (hide, withhold, keep, caption, poster, chapter or "
        "pictures) and text; may be repeated",
    )
    add("--encoding", metavar="NAME", help="that of sheets and subtitles not saved as Unicode")
    add(
        "--leave-embedded",
        action="store_true",
        help="do not publish the subtitles and chapters that are inside masters",
    )

    add = parser.add_argument_group("the pages").add_argument
    add("--site-name", metavar="TEXT", help="the archive's name, shown on every page")
    add("--logo", metavar="FILE", help="an image to show beside the name")
    add("--colour", metavar="'#RRGGBB'", help="the accent colour")
    add("--language", metavar="TAG", help="the language of the pages' own words (default: en)")
    add("--theme", metavar="DIR", help="your own templates, style or scripts")
    add("--base-url", metavar="URL", help="the site's address, for the sitemap, IIIF and previews")
    add("--date-order", choices=DATE_ORDERS, help="how to read a date such as 03/04/1998")

    add = parser.add_argument_group("the playable copies").add_argument
    add("--video-url", metavar="PREFIX", help="make none, and play PREFIX/PATH-IN-THE-FOLDER")
    add("--max-lines", type=int, metavar="N", help="the most lines in any copy")
    add("--crf", type=int, metavar="N", help="encode all at this quality, from 1 (best) to 51")

    add = parser.add_argument_group("recognition (needs the extra `recognise`)").add_argument
    add(
        "--recognise",
        action="append",
        metavar="speech,text,pictures",
        help="make what is said, written or shown searchable; give any of the three",
    )
    add("--speech-language", metavar="TAG", help="the language spoken (default: detect it)")
    add("--speech-model", metavar="NAME", help=f"a name or a folder (default: {SPEECH_MODEL})")
    add("--text-model", metavar="DIR", help="a folder of RapidOCR models, for another script")
    add("--picture-model", metavar="NAME", help=f"a name or a folder (default: {PICTURE_MODEL})")
    add("--vocabulary", metavar="FILE", help="words from `sitegen vocabulary` (default: English)")

    add = parser.add_argument_group("the analysis").add_argument
    add("--as-published", action="store_true", help="group keyframes by the papers' own rules")
    add("--weights", metavar="DIR", help="classifiers written by `sitegen train`")
    add("--jobs", type=int, metavar="N", help="how many cores to use (default: all)")
    add("--cache", metavar="DIR", help="where to keep analyses (default: your cache folder)")
    add(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help=f"give up on a video after so long with no progress (default: {TIMEOUT_SECONDS:g})",
    )
    add("--scheduler", metavar="ADDRESS", help="analyse on this Dask cluster")


def _add_edit_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--project", type=Path, metavar="FILE", help="a project file (default: sitegen.toml)")
    add("--port", type=int, default=0, help="default: any free one")
    add("--no-browser", action="store_true", help="only print the editor's address")


def _add_serve_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("site", nargs="?", type=Path, default="site", metavar="SITE", help="default: site")
    add("--port", type=int, default=8000, help="0 takes any free one (default: %(default)s)")


def _add_share_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="SITE/NAME", help="a video's folder in a built site")
    add("-o", "--output", type=Path, metavar="FILE", help="the file to write (default: NAME.html)")
    add(
        "--max-mb",
        type=_megabytes,
        default=25,
        metavar="N",
        help="the most megabytes that it may take (default: %(default)s)",
    )


def _add_train_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "kind",
        choices=("junk", "scenes"),
        help="junk removes meaningless frames; scenes tells indoor, outdoor and close-up apart",
    )
    add(
        "folder",
        type=Path,
        metavar="FOLDER",
        help="a subfolder of pictures or videos for each class. junk: keep, and any of bars, "
        "black, blank, snow, leader, burnt_out, unfocused. scenes: indoor, outdoor, closeup",
    )
    add(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="WEIGHTS",
        help="the folder to write, for `sitegen build --weights`",
    )


def _add_vocabulary_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "words",
        type=Path,
        nargs="?",
        metavar="WORDS",
        help="a text file in any language, with a word or a pair on each line, the commonest "
        "first (default: English)",
    )
    add(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help="the table to write, for `sitegen build --vocabulary`",
    )
    add(
        "--picture-model",
        default=PICTURE_MODEL,
        metavar="NAME",
        help="a name or a folder (default: %(default)s)",
    )
