"""Each feature's time and memory, by the command and the API, on a video or a folder of them.

    python -m tests.benchmarks.features VIDEO_OR_FOLDER [--recognise speech,text,pictures]

The steps follow one another in one project, as a curator's would. Needs sitegen on PATH.
"""

import argparse
import csv
import sys
import tempfile
from pathlib import Path

import sitegen
from tests.benchmarks.running import seconds_and_megabytes

BUILD = ("sitegen", "build", "--cache", "cache")


def python(statement):
    return sys.executable, "-c", f"import sitegen; sitegen.{statement}"


def steps(source, work, kinds):
    """Yield each step's name and command, after making the change that it is to deal with."""
    yield "init", ("sitegen", "init", source)
    yield "dry run", (*BUILD, "--dry-run")
    yield "first build", BUILD
    yield "rebuild", BUILD
    yield "rebuild, API", python("build(project='sitegen.toml', cache='cache')")
    with (work / "catalogue.csv").open(encoding="utf-8-sig") as catalogue:
        name = next(csv.DictReader(catalogue))["file"]
    rows = [("file", "time", "end", "action", "text")]
    for row in (("0:01", "", "caption", "A start"), ("0:02", "0:04", "withhold", "")):
        rows.append((name, *row))
        with (work / "fixes.csv").open("w", encoding="utf-8", newline="") as sheet:
            csv.writer(sheet).writerows(rows)
        yield row[2], (*BUILD, "--corrections", "fixes.csv")
    options = [*BUILD, "--corrections", "fixes.csv", "--colour", "#335577"]
    yield "new colour", options
    yield "share", ("sitegen", "share", min(work.glob("site/*/summary.json")).parent)
    video = str(source / name if source.is_dir() else source)
    yield (
        "summarise and render, API",
        python(f"render(sitegen.summarise({video!r}, cache='c'), 's')"),
    )
    for kind in kinds:
        options += ["--recognise", kind]
        yield kind, options
    if kinds:
        yield "rebuild, recognised", options


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("source", type=Path)
    parser.add_argument("--recognise", type=lambda text: text.split(","), default=[])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        for name, command in steps(args.source.resolve(), work, args.recognise):
            seconds, megabytes = seconds_and_megabytes(*command, folder=work)
            print(f"{name:26} {seconds:7.1f} s {megabytes:5.0f} MB", flush=True)
        pages = [sitegen.read_summary(file.parent) for file in work.glob("site/*/summary.json")]
    minutes = sum(page.source.duration for page in pages) / 60
    print(f"{minutes:.1f} minutes, {sum(len(page.keyframes) for page in pages)} keyframes")


if __name__ == "__main__":
    main()
