"""Sheets as spreadsheets and people really save them."""

from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest

from sitegen.curation.catalogue import Layout, Publish, read_catalogue
from sitegen.curation.corrections import read_corrections
from sitegen.curation.sheets import read_sheet
from sitegen.errors import SitegenError
from sitegen.summary import Details

CLEAN = 'file,title,publish\na.mp4,"Festa di città, però",yes\nb.mp4,,no\nlost.mp4,,yes\n'
SEMICOLONS = "file;title;publish\na.mp4;Festa di città, però;yes\nb.mp4;;no\nlost.mp4;;yes\n"
EXPECTED = [
    ("a.mp4", Publish.YES, Details("Festa di città, però")),
    ("b.mp4", Publish.NO, Details()),
    ("lost.mp4", Publish.YES, Details()),
]
FORMS = {
    "clean": (CLEAN.encode(), 4),
    "byte-order mark": (CLEAN.encode("utf-8-sig"), 4),
    "windows": (SEMICOLONS.replace("\n", "\r\n").encode("cp1252"), 4),
    "old mac line ends": (CLEAN.replace("\n", "\r").encode(), 4),
    "unicode text": (SEMICOLONS.replace(";", "\t").encode("utf-16"), 4),
    "separator line": (f"sep=;\n{SEMICOLONS}".encode(), 5),
    "title": (f"Tapes, by file, 1962\n\n{SEMICOLONS}".encode(), 6),
    "group names": (f"File,About,\n{CLEAN}".encode(), 5),
    "other case": (CLEAN.replace("file,title,publish", "File name, TITLE ,Publish?").encode(), 4),
    "empty rows": (CLEAN.replace("\nb", "\n,,\n \nb").encode(), 6),
    "trailing separators": (CLEAN.replace("\n", ",\n").encode(), 4),
    "line break in a cell": (CLEAN.replace("b.mp4,", 'b.mp4,"\n"').encode(), 5),
    "pasted together": (CLEAN.replace("lost.mp4,,yes", "Publish,File\nyes,lost.mp4").encode(), 5),
    "no-break spaces": (CLEAN.replace(" ", "\xa0").encode(), 4),
    "decomposed accents": (CLEAN.replace("à", "a\u0300").encode(), 4),
}


def read(sheet, **layout):
    return read_catalogue(sheet, Layout(**layout))


def rows_of(catalogue):
    return [(entry.file, entry.publish, entry.details) for entry in catalogue.entries]


def write_workbook(path, **tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        tab.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            tab.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(("data", "last_line"), FORMS.values(), ids=FORMS)
def test_every_form_reads_like_the_clean_one(tmp_path, data, last_line):
    (tmp_path / "c.csv").write_bytes(data)
    catalogue = read(tmp_path / "c.csv")
    assert (rows_of(catalogue), catalogue.entries[-1].line) == (EXPECTED, last_line)


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        ("El niño", "cp1252"),
        ("Gesù", "cp1252"),
        ("© 1962 Town’s archive", "cp1252"),
        ("Święto w Łodzi, żniwa", "cp1250"),
        ("Праздник в городе", "cp1251"),
        ("東京の夏祭り", "cp932"),
        ("Fête à la gare, été", "mac-roman"),
    ],
)
def test_legacy_encodings(tmp_path, title, encoding):
    (tmp_path / "c.csv").write_bytes(f"file;title\na.mp4;{title}\n".encode(encoding))
    catalogue = read(tmp_path / "c.csv")
    assert catalogue.entries[0].details.title == title
    assert "guessed" in catalogue.sheet.warnings[0]


@pytest.mark.parametrize("saved_as", ["cp1252", "utf-8", "utf-16"])
def test_a_stated_encoding_is_no_guess_and_leaves_unicode_alone(tmp_path, saved_as):
    (tmp_path / "c.csv").write_text("file;title\na.mp4;La città è bella\n", encoding=saved_as)
    catalogue = read(tmp_path / "c.csv", encoding="windows-1252")
    assert (catalogue.entries[0].details.title, catalogue.sheet.warnings) == (
        "La città è bella",
        (),
    )


def test_a_workbook_keeps_its_row_numbers_and_gives_cells_as_text(tmp_path):
    rows = [
        [],
        [None, "Our tapes"],
        [None, "File", "Date", "Identifier", "Title", "Publish"],
        [None, "a.mp4", date(1962, 5, 1), 1042, 2.5, True],
        [],
        [None, "b.mp4", datetime(1970, 1, 2), None, None, False],
        [None, "lost.mp4"],
    ]
    sheet = write_workbook(
        tmp_path / "c.XLSX",
        notes=[["Read me"]],
        fixes=[["file", "time", "action"]],
        hidden=[["file", "publish"], ["b.mp4", "yes"]],
        tapes=rows,
    )
    assert rows_of(read(sheet)) == [
        ("a.mp4", Publish.YES, Details("2.5", date="1962-05-01", identifier="1042")),
        ("b.mp4", Publish.NO, Details(date="1970-01-02")),
        ("lost.mp4", Publish.EMPTY, Details()),
    ]
    assert read(sheet).entries[-1].line == 7


@pytest.mark.parametrize("name", ["tapes.xls", "tapes.ods"])
def test_other_workbooks(name):
    """Each has a catalogue under a title, a tab of corrections and a hidden tab that says yes."""
    sheet = Path(__file__).parent / name
    first, second, third = read(sheet).entries
    assert first.details == Details("Città", date="1962-05-01", identifier="1042")
    assert (first.publish, second.publish, third.line) == (Publish.YES, Publish.NO, 6)
    [row] = read_corrections(sheet).rows
    assert row.time.seconds == 245


def test_a_second_catalogue_tab_is_not_passed_over(tmp_path):
    sheet = write_workbook(tmp_path / "c.xlsx", all=[["file"]], private=[["file", "publish"]])
    with pytest.raises(SitegenError, match="'all' and 'private'"):
        read(sheet)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("c.csv", None, "No such file"),
        ("c.csv", b"", "no row names the columns"),
        ("c.csv", b"name,title\na.mp4,x\n", "at least 'file'"),
        ("c.csv", b'file,title\na.mp4,"open\nb.mp4,x\n', "line 2: a quotation mark"),
        ("c.csv", b"file,title\na.mp4,Rome, 1962\n", "line 2: the row has more cells"),
        ("c.csv", bytes(range(256)) * 4, "not readable text"),
        ("c.xlsx", b"file,title\n", "workbook cannot be read"),
    ],
)
def test_a_bad_sheet_is_named_with_its_cause(tmp_path, name, data, message):
    if data is not None:
        (tmp_path / name).write_bytes(data)
    with pytest.raises(SitegenError, match=f"{name}.*{message}"):
        read(tmp_path / name)


def test_a_number_keeps_the_zeros_that_its_format_shows(tmp_path):
    book = openpyxl.Workbook()
    tab = book.create_sheet("tapes")
    for column, (value, form) in enumerate([(42, "0000"), (42, "0"), (4.5, "000"), ("7", "00")]):
        tab.cell(2, 27 + column, value).number_format = form
    book.active.cell(2, 27, 42)
    book.save(tmp_path / "c.xlsx")
    plain, padded = read_sheet(tmp_path / "c.xlsx", []).tabs
    assert padded.rows[1].cells[26:] == ("0042", "42", "4.5", "7")
    assert plain.rows[1].cells[26] == "42"
