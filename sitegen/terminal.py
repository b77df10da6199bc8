"""What the command shows on standard error: its progress, and the closing report."""

import os
import re
import sys
import time
from pathlib import Path
from typing import Any

from sitegen.building.report import Kind, Progress, Report, Stage

QUIET_SECONDS = 0.5
MOST_LINES = 10
SECONDS_BETWEEN_LOG_LINES = 10
BAR = "{percentage:3.0f}% |{bar}| {desc}"
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def say(*lines: str) -> None:
    """Print messages, in which a file's name can neither break the line nor steer the terminal."""
    for line in lines:
        print(CONTROL_CHARACTER.sub(lambda match: repr(match[0])[1:-1], line), file=sys.stderr)


class ProgressDisplay:
    """One bar on a terminal, or a line now and then in a log. Quick work shows neither."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._opened = self._started = self._logged = time.monotonic()
        self._last = Progress(Stage.CHECKING)

    def show(self, progress: Progress) -> None:
        now = time.monotonic()
        if progress.stage is Stage.WAITING:
            say("Waiting for another build of this site to finish.")
            return
        if progress.stage != self._last.stage or progress.fraction < self._last.fraction:
            self._started = now  # Each stage has a pace of its own.
        self._last = progress
        text = describe(progress, now - self._started)
        if not sys.stderr.isatty():
            if now - self._logged >= SECONDS_BETWEEN_LOG_LINES:
                self._logged = now
                say(f"{progress.fraction:4.0%} {text}")
        elif now - self._opened >= QUIET_SECONDS:
            if self._bar is None:
                from tqdm import tqdm

                self._bar = tqdm(total=1, bar_format=BAR, leave=False, dynamic_ncols=True)
            self._bar.n = min(progress.fraction, 1)
            self._bar.set_description_str(text)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def describe(progress: Progress, seconds_spent: float) -> str:
    parts = [str(progress.stage)]
    if progress.total > 1:
        parts.append(f"{progress.finished} of {progress.total} videos done")
    if 0 < progress.fraction < 1:
        seconds = seconds_spent * (1 - progress.fraction) / progress.fraction
        unit, size = next(
            (pair for pair in (("h", 3600), ("min", 60)) if seconds >= 2 * pair[1]), ("s", 1)
        )
        parts.append(f"about {max(1, round(seconds / size))} {unit} left")
    return ", ".join(parts)


def show_report(report: Report) -> None:
    """What needs attention comes last, where it is still on the screen. A dry run lists all."""
    here = f"{Path.cwd()}{os.sep}"  # Paths within it read better without it.
    for kind in Kind:
        if kind is Kind.UNCHANGED or (kind in (Kind.ADDED, Kind.CHANGED) and not report.dry_run):
            continue
        outcomes = report.of(kind)
        shown = (each.line for each in outcomes if report.dry_run or not each.repeated)
        lines = [line.replace(here, "") for line in dict.fromkeys(shown)]
        most = len(lines) if report.dry_run or kind is Kind.ACCEPTED else MOST_LINES
        say(*(f"{kind}: {line}" for line in lines[:most]))
        if len(lines) > most:
            say(f"{kind}: and {len(lines) - most} more.")
        if repeats := sum(each.repeated and not report.dry_run for each in outcomes):
            say(f"{kind}: {repeats} as before. --dry-run lists them.")
    kinds = [kind for kind in Kind if kind not in (Kind.WARNING, Kind.ACCEPTED)]
    counts = {kind: len({each.video or each.text for each in report.of(kind)}) for kind in kinds}
    totals = ", ".join(f"{n} {'in ' * (k is Kind.DOUBT)}{k}" for k, n in counts.items() if n)
    say(f"{'Nothing was changed. The plan' if report.dry_run else 'Videos'}: {totals or 'none'}.")
