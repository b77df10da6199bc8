"""What a machine can make of a catalogue's date, which is free text."""

import re
from collections.abc import Collection, Iterable
from datetime import date

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
# How each month's name begins in English, Italian, French, German, Spanish and Portuguese.
MONTHS = (
    *("jan|gen|ene", "f[eé][bv]", "m[aä]r", "a[pvb]r", "ma[ygi]", "jun|giu|juin"),
    *("jul|lug|juil", "aug|ago|ao[uû]", "se[pt]", "o[cktu]t", "nov", "d[eéi][cz]"),
)

_YEAR = r"(?P<year>(?:1[5-9]|20)\d\d)"
_ANY_YEAR = r"(?P<year>(?:1[5-9]|20)?\d\d)"
_NAME = rf"(?<![^\W\d])(?P<name>{'|'.join(MONTHS)})[^\W\d]{{0,7}}\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|[°º.])?"
_GAP = r"(?:[-/, ]{0,2}| of | de )"
# Of the forms that fit a text, the one that starts soonest is read, and of those the first here.
_FORMS = [
    re.compile(rf"(?<!\d){form}(?!\d)")
    for form in (
        rf"{_YEAR} ?[-/.年] ?(?P<month>\d\d?)(?: ?[-/.月] ?(?P<day>\d\d?))?",
        rf"{_YEAR}(?P<month>[01]\d)(?P<day>[0-3]\d)?",
        rf"(?P<first>\d\d?) ?[-/. ] ?(?P<second>\d\d?) ?[-/. ] ?{_YEAR}",
        r"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?P<year>\d\d)",
        rf"(?P<first>[0-3]\d)(?P<second>[0-3]\d){_YEAR}",
        rf"(?P<month>\d\d?)[-/.]{_YEAR}",
        rf"{_NAME} ?{_DAY}(?:-\d\d?)?,? {_YEAR}",
        rf"(?:{_DAY}{_GAP})?{_NAME}{_GAP}{_YEAR}",
        rf"(?:{_DAY}[- ])?{_NAME}-{_ANY_YEAR}",
        rf"{_YEAR}{_GAP}{_NAME}(?:{_GAP}{_DAY})?",
        _YEAR,
        r"(?P<decade>(?:1[89]|20)\d)[-?xu_]",
        r"(?:anni ['\u2019]?|(?=\d0['\u2019]?s\b))(?P<year>[3-9]0)",
    )
]


def sortable_date(text: str, order: str | None = None) -> str:
    """The first date in the text as an ISO year, month or day: "c. 1950" and "1950s" give "1950".

    Of 03/04/1998 only the year is known, unless `order` says which is the day.
    """
    parts = _parts(text)
    if not parts:
        return ""
    year = int(parts.get("year") or parts["decade"] + "0")
    if year < 100:  # The latest year that ends so, since nothing was filmed in the future.
        this_year = date.today().year
        year = this_year - (this_year - year) % 100
    month, day = int(parts.get("month", 0)), int(parts.get("day", 0))
    if "name" in parts:
        month = next(n for n, name in enumerate(MONTHS, 1) if re.fullmatch(name, parts["name"]))
    elif "first" in parts:
        day, month = int(parts["first"]), int(parts["second"])
        order = _order_told(parts) or order
        if order == MONTH_FIRST:
            day, month = month, day
        elif not order and day != month:
            return str(year)
    try:
        return date(year, month, day or 1).isoformat()[: 10 if day else 7]
    except ValueError:  # "1939-45" is a span of years.
        return str(year)


def exact_date(text: str) -> str:
    """The text if it is an ISO 8601 year, month or day and nothing more, or else ""."""
    return text if text == sortable_date(text) else ""


def date_order(dates: Iterable[str], setting: str | None) -> str | None:
    """The order that dates such as 14/03/1998 show, if they agree, or else the setting."""
    told = {_order_told(_parts(text)) for text in set(dates)} - {None}
    return told.pop() if len(told) == 1 else setting


def date_order_warning(dates: Collection[str], setting: str | None) -> str | None:
    """What to tell the curator if some of these dates can be read in two ways."""
    if date_order(dates, setting):
        return None
    for text in dates:
        if sortable_date(text, DAY_FIRST) != sortable_date(text, MONTH_FIRST):
            return (
                f"dates such as {text!r} sort by their year alone, since the others do not settle "
                f"which number is the day. Give --date-order {DAY_FIRST} or {MONTH_FIRST}."
            )
    return None


def _parts(text: str) -> dict[str, str]:
    text = " ".join(text.lower().split())
    found = filter(None, (form.search(text) for form in _FORMS))
    first = min(found, key=lambda match: match.start(), default=None)
    return {name: part for name, part in first.groupdict().items() if part} if first else {}


def _order_told(parts: dict[str, str]) -> str | None:
    first, second = int(parts.get("first", 0)), int(parts.get("second", 0))
    if 0 < second <= 12 < first <= 31:
        return DAY_FIRST
    return MONTH_FIRST if 0 < first <= 12 < second <= 31 else None
