"""Sheets as people really save them, changed and changed back."""

import codecs
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitegen.curation.corrections import COLUMNS, REQUIRED, read_corrections
from sitegen.curation.text import tidy
from sitegen.editor import saving
from sitegen.editor.csv_text import SheetFormat
from sitegen.editor.saving import Change, SheetConflict, cells_at
from sitegen.errors import SitegenError

TYPED = (
    "Corrections for the harbour films,,,\n"
    "Action,File name,time,Note\n"
    'hide, "été à Nice.mp4",0:03,"la famille l\'a demandé,\ndeux fois déjà"\n'
    ",,,\n"
    "keep,régate.mp4,8.5, =très belle journée d'été\n"
)
CAPTION = {"file": "a.mp4", "time": "1.500s", "action": "caption", "text": 'Le "café"; ouvert'}


def save(*changes):
    saving.save(changes, {change.sheet: SheetFormat(REQUIRED, COLUMNS) for change in changes})


@pytest.fixture
def sheet(tmp_path):
    (tmp_path / "corrections.csv").write_bytes(TYPED.encode())
    return tmp_path / "corrections.csv"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("separator", "newline"), [(",", "\n"), (";", "\r\n"), ("\t", "\r")])
def test_all_that_others_typed_stays_to_the_byte(sheet, encoding, separator, newline):
    def saved(text):
        return text.replace(",", separator).replace("\n", newline).encode(encoding)

    sheet.write_bytes(saved(TYPED))
    save(Change(sheet, None, CAPTION))
    added = 'caption,a.mp4,1.500s,,"Le ""café""; ouvert"\n'
    assert sheet.read_bytes() == saved(TYPED.replace("Note", "Note,text") + added)
    assert read_corrections(sheet).rows[-1].text == CAPTION["text"]


def test_one_cell_changes_and_its_neighbours_keep_their_spelling(sheet):
    save(
        Change(sheet, {"time": "0:03"}, {"time": "4"}),
        Change(sheet, {"time": "8.5"}, {"time": "9"}),
    )
    assert sheet.read_text("utf-8") == TYPED.replace("0:03", "4").replace("8.5", "9")


def test_a_removed_row_returns_to_its_place_with_its_note(sheet):
    removal = Change(sheet, cells_at(read_corrections(sheet).tables, 3), None, 3)
    save(removal)
    assert [row.action for row in read_corrections(sheet).rows] == ["keep"]
    save(removal.reversed())
    assert sheet.read_text("utf-8") == TYPED.replace(' "été à Nice.mp4"', "été à Nice.mp4")


@given(st.text(min_size=1).filter(tidy))
def test_any_text_comes_back_and_is_no_formula(tmp_path_factory, text):
    sheet = tmp_path_factory.mktemp("any") / "corrections.csv"
    sheet.write_bytes(codecs.BOM_UTF8 + b"text,file,time,action")
    for written in (text, f"={text}"):
        change = Change(sheet, None, CAPTION | {"text": written})
        save(change)
        assert [row.text for row in read_corrections(sheet).rows] == [tidy(written)]
        assert not sheet.read_bytes().split(b"\r\n")[1].lstrip(b'"').startswith(b"=")
        save(change.reversed())
    assert sheet.read_bytes() == codecs.BOM_UTF8 + b"text,file,time,action\r\n"


def test_a_row_that_a_colleague_saves_while_we_write_survives(sheet, monkeypatch):
    theirs, fsync = ["hide,wedding.mp4,7,\n"], saving.os.fsync

    def meanwhile(file):
        if theirs:
            sheet.write_bytes((TYPED + theirs.pop()).encode())
        fsync(file)

    monkeypatch.setattr(saving.os, "fsync", meanwhile)
    save(Change(sheet, None, CAPTION))
    assert [row.file for row in read_corrections(sheet).rows][2:] == ["wedding.mp4", "a.mp4"]


def test_a_row_that_a_colleague_has_changed_is_left_alone(sheet):
    with pytest.raises(SheetConflict, match="someone has changed"):
        save(Change(sheet, None, CAPTION), Change(sheet, {"time": "0:04"}, None))
    assert sheet.read_text("utf-8") == TYPED


def test_a_new_row_takes_the_columns_of_the_last_table(sheet):
    sheet.write_text("file,action,time\na.mp4,hide,1\ntime,action,file\n2,hide,b.mp4")
    save(Change(sheet, None, {"file": "c.mp4", "action": "keep", "time": "3"}))
    assert sheet.read_text().endswith("2,hide,b.mp4\n3,keep,c.mp4\n")


def test_a_plain_sheet_that_gains_accents_tells_excel_its_encoding(sheet):
    sheet.write_text("file,time,action,text\n")
    save(Change(sheet, None, CAPTION))
    assert sheet.read_bytes().startswith(codecs.BOM_UTF8)


def test_letters_that_an_old_encoding_lacks_are_refused(sheet):
    sheet.write_bytes(TYPED.encode("cp1252"))
    with pytest.raises(SitegenError, match="CSV UTF-8"):
        save(Change(sheet, None, CAPTION | {"text": "Łódź"}))
    assert sheet.read_bytes() == TYPED.encode("cp1252")


def test_two_sheets_change_together_or_not_at_all(sheet, monkeypatch):
    locked, replace = sheet.with_name("open in Excel.csv"), Path.replace
    locked.write_bytes(TYPED.encode())

    def as_on_windows(staged, target):
        if target == locked:
            raise PermissionError
        return replace(staged, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(SitegenError, match="open in a spreadsheet"):
        save(Change(sheet, None, CAPTION), Change(locked, None, CAPTION))
    assert [each.read_text("utf-8") for each in sheet.parent.iterdir()] == [TYPED, TYPED]


def test_what_a_killed_editor_left_is_cleared_away(sheet):
    for name in (".corrections.csv.54fcb0113ac1801e", ".corrections.csv.swp"):
        sheet.with_name(name).touch()
    save(Change(sheet, None, CAPTION))
    assert [path.name for path in sheet.parent.glob(".*")] == [".corrections.csv.swp"]


def test_a_workbook_is_never_written(tmp_path):
    with pytest.raises(SitegenError, match="never rewrites a workbook"):
        save(Change(tmp_path / "corrections.xlsx", None, CAPTION))
