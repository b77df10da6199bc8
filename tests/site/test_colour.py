import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from sitegen.site.colour import accent_style, contrast
from sitegen.theme import STATIC


def colours(text, name):
    return [tuple(bytes.fromhex(found)) for found in re.findall(rf"--{name}: #(\w{{6}})", text)]


def test_contrast_matches_well_known_ratios():
    assert contrast((0, 0, 0), (255, 255, 255)) == pytest.approx(21)
    assert contrast((255, 255, 255), (0x76, 0x76, 0x76)) == pytest.approx(4.54, abs=0.005)
    assert contrast((255, 255, 255), (0, 0, 255)) == pytest.approx(8.59, abs=0.005)


@given(st.binary(min_size=3, max_size=3))
@example(b"\0\0\0")
@example(b"\xff\xff\xff")
@example(b"\xff\xff\0")
def test_any_accent_is_readable_on_the_style_sheets_backgrounds(rgb):
    style, base = accent_style(f"#{rgb.hex()}"), (STATIC / "base.css").read_text("utf-8")
    accents = colours(style, "accent-on-light") + colours(style, "accent-on-dark")
    for background in ("paper", "surface"):
        for accent, behind in zip(accents, colours(base, background), strict=True):
            assert contrast(accent, behind) >= 4.5


def test_a_readable_colour_is_kept():
    assert "--accent-on-light: #a3262a" in accent_style("#A3262A")
