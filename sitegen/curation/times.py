"""A correction's time, as people write it and as spreadsheets rewrite it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from sitegen.errors import SitegenError
from sitegen.timecode import format_time

SECONDS = re.compile(r"(?P<seconds>\d{1,6})(?P<fraction>[.,]\d+)? ?s?", re.IGNORECASE)
CLOCK = re.compile(
    r"((?P<hours>\d{1,3}):(?=[0-5]?\d:))?(?P<minutes>\d{1,4}):(?P<seconds>[0-5]\d)"
    r"(?P<fraction>[.,]\d+)?(\s?(?P<half>[ap])\.?m\.?)?",
    re.IGNORECASE,
)
THOUSANDS_OR_FRACTION = re.compile(r"[1-9]\d{0,2},\d{3}")
SHARE_OF_A_DAY = re.compile(r"0[.,]\d{7,}")


@dataclass(frozen=True)
class Moment:
    """A time in a video. The page rounds down, so a `whole` second stands for all of that second.

    A spreadsheet takes a typed 4:05 for five past four, and saves 04:05:00. For a time that ends
    so, `if_rewritten` is what would have been typed (245).
    """

    seconds: float
    whole: bool
    if_rewritten: float | None = None


def is_time(cell: str) -> bool:
    """Whether it is plainly one. A bare whole number might be anything."""
    return bool(CLOCK.fullmatch(cell) or (SECONDS.fullmatch(cell) and not cell.isdigit()))


def read_moment(cell: str, where: str) -> Moment:
    cell = unicodedata.normalize("NFKC", cell)  # East Asian keyboards type wide digits.
    if SHARE_OF_A_DAY.fullmatch(cell):
        raise SitegenError(
            f"{where}: the time {cell} looks like a spreadsheet's share of a day. "
            "Format the column as text and type the time again."
        )
    if THOUSANDS_OR_FRACTION.fullmatch(cell):
        raise SitegenError(
            f"{where}: the time {cell} has two readings. "
            f"Write {cell.replace(',', '.')} or {cell.replace(',', '')}."
        )
    found = SECONDS.fullmatch(cell) or CLOCK.fullmatch(cell)
    if not found:
        raise SitegenError(
            f"{where}: the time is {repr(cell) if cell else 'missing'}. "
            "Write it as the page shows it (4:05 or 1:04:05) or in seconds (245.5)."
        )
    parts = {"hours": "", "minutes": "", "half": ""} | found.groupdict("")
    hours, minutes, seconds = (int(parts[name] or 0) for name in ("hours", "minutes", "seconds"))
    if parts["half"]:
        afternoon = 12 * (parts["half"].lower() == "p")
        if parts["hours"]:
            hours = hours % 12 + afternoon
        else:
            minutes = minutes % 12 + afternoon
    total = 3600 * hours + 60 * minutes + seconds
    if parts["fraction"]:
        return Moment(round(total + float(parts["fraction"].replace(",", ".")), 3), whole=False)
    if parts["hours"] and total and not seconds:
        return Moment(total, True, total / 60)
    return Moment(total, whole=True)


def two_readings(moment: Moment, where: str) -> SitegenError:
    typed, written = moment.if_rewritten or 0, moment.seconds
    return SitegenError(
        f"{where}: the time may be {format_time(typed)} or {format_time(written)}, since "
        f"spreadsheets rewrite times. Write it in seconds: {typed:.0f} or {written:.0f}."
    )


def may_be_rewritten(moments: Sequence[Moment]) -> bool:
    """Whether times that were typed together could all be a spreadsheet's rewriting."""
    past_zero = [moment for moment in moments if moment.seconds]
    return bool(past_zero) and all(moment.if_rewritten for moment in past_zero)


def read_passage(start: Moment, end: Moment, duration: float, where: str) -> tuple[float, float]:
    """The seconds that a row's `time` and `end` mean, in a video of that duration."""
    first, last = start.seconds, end.seconds
    if may_be_rewritten([start, end]):
        if last <= duration + 1:
            raise two_readings(end, where)
        if 0 < first < duration:
            raise two_readings(start, where)
        first, last = first / 60, last / 60
    elif start.if_rewritten and first >= last:
        first = start.if_rewritten
    if first >= duration:
        raise SitegenError(
            f"{where}: the time is past the video's end at {format_time(duration)}. "
            "Check the time and the file."
        )
    if last <= first:
        raise SitegenError(f"{where}: the passage ends before it starts. Check its times.")
    return first, last
