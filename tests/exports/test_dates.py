"""Reading the dates that catalogues really hold."""

from datetime import date

import pytest

from sitegen.exports.dates import date_order, date_order_warning, sortable_date

WRITTEN = {
    "1998-03-14": [
        *("14/03/1998", "3/14/1998", "14.3.1998", "14. 3. 1998", "14-03-98", "1998/3/14"),
        *("19980314", "14031998", "1998-03-14T10:00", "14/03/1998 10:00", "1998年3月14日"),
        *("14 March 1998", "Sat 14th of March, 1998", "Mar. 14, 1998", "14-Mar-98", "14MAR1998"),
        *("14 marzo 1998", "14. März 1998", "14 de marzo de 1998", "1998 March 14"),
        *("March 14-16, 1998", "14/03/1998 to 02/01/1999"),
    ],
    "1998-03": ["03/1998", "March 1998", "Mar-98", "19980300", "199803", "1998-03-00"],
    "1998-03-03": ["03/03/1998"],
    "1998": ["03/04/1998", "31/02/1998", "00/00/1998", "Summer 1998", "reel 0042, 1998", "1998/99"],
    "1960": ["1960s", "1960's", "[196-?]", "196X", "the '60s", "anni '60", "1960 (copy 3/4/1998)"],
    "2005-07-14": ["14/07/05", "14 juillet 2005"],
    "": ["undated", "n.d.", "16 mm", "14 March", "tape 60"],
}


@pytest.mark.parametrize(("text", "read"), [(t, d) for d, texts in WRITTEN.items() for t in texts])
def test_forms(text, read):
    assert sortable_date(text) == read


def test_an_order_settles_only_what_is_open():
    assert sortable_date("03/04/1998", "day-first") == "1998-04-03"
    assert sortable_date("03/04/1998", "month-first") == "1998-03-04"
    assert sortable_date("14/03/1998", "month-first") == "1998-03-14"
    assert sortable_date("1998-03-04", "day-first") == "1998-03-04"


@pytest.mark.parametrize(
    ("others", "setting", "order"),
    [
        (["14/03/1998"], None, "day-first"),
        (["03/14/1998"], "day-first", "month-first"),
        (["14/03/1998", "03/14/1998"], "month-first", "month-first"),
        (["14/03/1998", "03/14/1998"], None, None),
        (["1998-03-14", "14 March 1998"], None, None),
    ],
)
def test_the_other_dates_tell_the_order_or_the_setting_or_there_is_a_warning(
    others, setting, order
):
    dates = [*others, "03/04/1998"]
    assert date_order(dates, setting) == order
    assert ("'03/04/1998'" in (date_order_warning(dates, setting) or "")) == (order is None)
    assert date_order_warning(others, setting) is None


def test_a_short_year_is_never_in_the_future():
    year = date.today().year
    assert sortable_date(f"14/03/{year % 100:02}") == f"{year}-03-14"
    assert sortable_date(f"14/03/{(year + 1) % 100:02}") == f"{year - 99}-03-14"
