"""The zeros that an xlsx workbook shows before a number, as in the identifier 0042.

The cell holds 42, and the zeros are in its format, which calamine does not give.
"""

import io
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile, is_zipfile

_STYLES, _TABS, _LINKS = "xl/styles.xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels"


def padded_cells(workbook: bytes) -> dict[tuple[str, int, int], int]:
    """How many digits each such cell shows, by its tab's name, and its row and column from 1."""
    if not is_zipfile(file := io.BytesIO(workbook)):
        return {}
    with ZipFile(file) as parts:
        if _STYLES not in parts.namelist() or not (digits := _padding_styles(parts)):
            return {}
        return {
            (tab, *_row_and_column(cell.attrib["r"])): digits[cell.attrib["s"]]
            for tab, part in _tabs(parts)
            for cell in _find(parts, part, "c")
            if cell.get("s") in digits and cell.get("r")
        }


def _padding_styles(parts: ZipFile) -> dict[str, int]:
    digits = {
        each.get("numFmtId"): len(code)
        for each in _find(parts, _STYLES, "numFmt")
        if re.fullmatch("00+", code := each.get("formatCode", ""))
    }
    formats = (style.get("numFmtId") for style in _find(parts, _STYLES, "cellXfs/*"))
    return {str(style): digits[key] for style, key in enumerate(formats) if key in digits}


def _tabs(parts: ZipFile) -> Iterator[tuple[str, str]]:
    """Each tab's name, and the part that holds its cells."""
    links = {link.get("Id"): link.attrib["Target"] for link in _find(parts, _LINKS, "Relationship")}
    for tab in _find(parts, _TABS, "sheet"):
        for target in (links[value] for name, value in tab.items() if name.endswith("}id")):
            yield tab.attrib["name"], target[1:] if target.startswith("/") else f"xl/{target}"


def _find(parts: ZipFile, part: str, path: str) -> list[ElementTree.Element]:
    return ElementTree.fromstring(parts.read(part)).findall(f".//{{*}}{path}")


def _row_and_column(reference: str) -> tuple[int, int]:
    """For "AB3", 3 and 28."""
    letters, column = reference.rstrip("0123456789"), 0
    for letter in letters:
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(reference.removeprefix(letters)), column
