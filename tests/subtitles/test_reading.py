"""Reading subtitle files as plain text, however loosely they are written."""

import pytest

from sitegen.subtitles.finding import SubtitleFile
from sitegen.subtitles.reading import read_subtitles
from sitegen.summary import Cue, Subtitles

SRT = """\
1
00:00:01,000 --> 00:00:02,500
{\\an8}<i>La città</i> è <font color="red">bella</font>
x < y & z > 0 <inaudible>

2
00:00:03,000 --> 00:00:04,000

3
01:00:05,000 --> 01:00:06,000
1962
"""
VTT = """\
WEBVTT - a title

NOTE A private remark

STYLE
::cue { color: red }

last
01:00:05.000 --> 01:00:06.000 line:0
1962

00:01.000 --> 00:02.500
<v Narrator><c.loud>La città</c> <00:01.500>è bella
x &lt; y &amp; z &gt; 0 &lt;inaudible&gt;

NOTE Another
"""
ASS = r"""[Script Info]
Title: A private remark

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,1:00:05.00,1:00:06.00,Default,,0,0,0,,1962
Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,Another
Dialogue: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,{\p1}m 0 0 l 9 9{\p0}
Dialogue: 0,0:00:01.00,0:00:02.50,A,Ann,0,0,0,,{\i1}La città\hè bella\Nx < y & z > 0 <inaudible>
"""
CUES = (
    Cue(1, 2.5, "La città è bella\nx < y & z > 0 <inaudible>"),
    Cue(3605, 3606, "1962"),
)


def read(folder, data, encoding=None):
    (folder / "a.srt").write_bytes(data)
    return read_subtitles(SubtitleFile(folder / "a.srt", "it"), encoding)


@pytest.mark.parametrize(
    "text", [SRT, VTT, ASS, f"\n{SRT}\n".replace("\n", " \n")], ids=["srt", "vtt", "ass", "padded"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"], ids=repr)
def test_cues_are_plain_text_in_time_order(tmp_path, text, encoding, line_end):
    data = text.replace("\n", line_end).encode(encoding)
    assert read(tmp_path, data, "cp1252").subtitles == Subtitles("it", CUES)


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        *((words, "cp1252") for words in ("È arrivato", "Più tardi", "À Nice", "Où es-tu ?")),
        ("Паром опаздывает.", "cp1251"),
        ("Prom się spóźnia, czekamy na przystań.", "cp1250"),
    ],
)
def test_an_old_encoding_is_guessed_from_the_words_and_named(tmp_path, words, encoding):
    reading = read(tmp_path, f"1\n{ONE}\n{words}\n".encode(encoding))
    assert reading.subtitles.cues == (Cue(1, 2.5, words),)
    assert "a.srt: its encoding was guessed" in reading.warnings[0]


@pytest.mark.parametrize("saved_as", ["cp1252", "utf-8", "utf-16"])
def test_a_stated_encoding_settles_what_cannot_be_guessed(tmp_path, saved_as):
    reading = read(tmp_path, f"1\n{ONE}\nNoël è\n".encode(saved_as), "cp1252")
    assert (reading.subtitles.cues, reading.warnings) == ((Cue(1, 2.5, "Noël è"),), ())


ONE, TWO = "00:00:01,000 --> 00:00:02,500", "00:00:03,000 --> 00:00:04,000"
LOOSE = {
    "no numbers": f"{ONE}\nIn\n1962\n\n{TWO}\n7\n",
    "no numbers or gaps": f"{ONE}\nIn\n1962\n{TWO}\n7",
    "no gaps": f"1\n{ONE}\nIn\n1962\n2\n{TWO}\n7",
    "a missing number": f"1\n{ONE}\nIn\n1962\n\n{TWO}\n7",
    "a late number": f"{ONE}\nIn\n1962\n\n2\n{TWO}\n7",
    "blank first lines": f"1\n{ONE}\n\nIn\n\n1962\n\n2\n{TWO}\n \n7\n",
    "double spacing": f"1\n{ONE}\nIn\n1962\n\n2\n{TWO}\n7\n".replace("\n", "\n\n"),
    "a heading": f"Typed by Ann\n\n1\n{ONE}\nIn\n1962\n\n2\n{TWO}\n7\n",
    "short times": "1\n0:0:1-->0:00:02.5\nIn\n1962\n\n2\n00:03 -> 00:04,0000\n7",
    "typeset arrows": f"1\n{ONE}\nIn\n1962\n\n2\n{TWO}\n7".replace("-->", "—>").replace(",", ":"),
    "no arrows": f"1\n{ONE}\nIn\n1962\n\n2\n{TWO}\n7".replace("-->", "-"),
    "sbv": "0:00:01.000,0:00:02.500\nIn\n1962\n\n0:00:03.000,0:00:04.000\n7",
    "one line": f"1 {ONE} In\n1962\n2 {TWO} 7",
    "positions": f"1\n{ONE}  X1:10 X2:20 Y1:30 Y2:40\nIn<br>1962\n\n2\n{TWO}\n7",
    "files joined": f"1\n{TWO}\n7\n\n\ufeff1\n{ONE}\nIn\n1962\n\n2\n{TWO}\n7",
    "vtt with commas": f"WEBVTT\nKind: captions\n{ONE} align:start\n \nIn\n1962\n\nb\n{TWO}\n\n7",
    "vtt word by word": f"WEBVTT\n\n{ONE}\n<00:00:01.000>In<00:00:02.000>\n1962\n\n{TWO}\n7",
}


@pytest.mark.parametrize("text", LOOSE.values(), ids=LOOSE)
def test_loose_files_give_the_same_cues(tmp_path, text):
    reading = read(tmp_path, text.encode())
    assert reading.subtitles.cues == (Cue(1, 2.5, "In\n1962"), Cue(3, 4, "7"))
    assert not reading.warnings


@pytest.mark.parametrize("head", ["", "WEBVTT\n\n"])
@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("rock&reggae, fish&notes; R&D &copy 1962", None),
        ("Tom &amp; Jerry &#233;", "Tom & Jerry é"),
        ("The record fell from 00:01:02,500 to 00:01:01,250", None),
        ("10:30 - 11:00", None),
        ("Rome --> Milan", None),
        ("NOTE the ferry", None),
    ],
)
def test_words_stay_words(tmp_path, head, written, meant):
    reading = read(tmp_path, f"{head}{ONE}\n{written}\n".encode())
    assert (reading.subtitles.cues, reading.warnings) == ((Cue(1, 2.5, meant or written),), ())


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (SRT.replace("01:00:05,000", "01:0O:05,000"), 10),
        (SRT.replace("01:00:05,000", "O1:00:05,000"), 10),
        (SRT.replace(" 01:00:06,000", ""), 10),
        (VTT.replace("01:00:06.000", "01:00:0b.000"), 9),
        (ASS.replace("1:00:05.00", "soon"), 6),
    ],
    ids=["a letter", "a first letter", "no end", "vtt", "ass"],
)
def test_a_cue_without_times_costs_that_cue_alone(tmp_path, text, line):
    reading = read(tmp_path, text.encode())
    assert reading.subtitles.cues == CUES[:1]
    [warning] = reading.warnings
    assert f"a.srt, line {line}: this cue's times" in warning


def test_a_cue_that_ends_before_it_starts_lasts_until_the_next(tmp_path):
    reading = read(tmp_path, f"00:00:01,000 --> 00:00:00,500\nEarly\n\n{TWO}\nLate".encode())
    assert reading.subtitles.cues == (Cue(1, 3, "Early"), Cue(3, 4, "Late"))
    assert "'Early' ends before it starts" in reading.warnings[0]


@pytest.mark.parametrize("text", ["", "Just some notes\n", "WEBVTT\n", "[Script Info]\n"])
def test_a_file_without_cues_is_named(tmp_path, text):
    reading = read(tmp_path, text.encode())
    assert reading.subtitles is None
    assert "a.srt is not used: it holds no cues" in reading.warnings[0]


def numbered(form, count):
    return "".join(
        f"{n + 1}\n00:00:0{n},000 --> 00:00:0{n + 1},000\n{form.replace('#', str(n))}\n\n"
        for n in range(count)
    ).encode()


@pytest.mark.parametrize("count", [1, 6])
@pytest.mark.parametrize(
    "form",
    [
        '<font size="28">FrameCnt: #, DiffTime: 33ms\n2023-05-01 10:00:0#.123\n[iso: 100]</font>',
        "[latitude: 45.46420#] [longtitude: 9.19000#]",
        "HOME(149.0251,-20.2532) 2017.08.05 14:11:5#\nGPS(149.0251,-20.2533,16) BAROMETER:1.9",
        "F/2.8, SS 141.87, ISO 110, EV 0, DZOOM 1.000, GPS (n/a), D 2#.26m, H 6.00m",
        "signal:4 ch:8 flightTime:# uavBat:16.7V delay:26ms bitrate:25.4Mbps",
        "$GPRMC,12351#,A,4807.038,N,01131.000,E,022.4,084.4,230394,003.1,W*6A",
        "N45.46420# E9.190001 54km/h",
        "45°27'5#\"N 9°11'24\"E",
        "45.46420#, 9.190001",
        "Lat 45,46420# Lon 9,19000",
        "Via della Spiga, Milano\n45.46420#, 9.190001 at 54 km/h, 10:00:0#",
        "04/03/1998 12:00:0#",
    ],
)
def test_a_cameras_log_is_no_subtitle(tmp_path, form, count):
    reading = read(tmp_path, numbered(form, count))
    assert reading.subtitles is None
    assert "a.srt is not used: it is a camera's log" in reading.warnings[0]


@pytest.mark.parametrize(
    ("form", "count"),
    [
        ("We found the wreck at latitude 45.4642, longitude 9.1900.", 1),
        ("Set it to ISO 100 with the shutter 1/250.", 6),
        ("Line #", 6),
        ("#", 6),
        ("Milan #, Inter 1", 6),
        ("Milan, 4/3/1962", 2),
    ],
)
def test_people_may_speak_of_numbers(tmp_path, form, count):
    assert len(read(tmp_path, numbered(form, count)).subtitles.cues) == count


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["a", "a", "a|b", "b", "b|c", "c", "c|d"], ["a", "b", "c", "d"]),
        (["a", "a|b", "a|b|c", "b|c|d"], ["a", "b", "c", "d"]),
        (["la", "la", "la", "la|di"], ["la", "la", "la", "la|di"]),
    ],
    ids=["automatic captions", "roll-up", "a song"],
)
def test_lines_that_roll_up_the_screen_are_kept_once(tmp_path, written, meant):
    text = "".join(f"0:0{n} --> 0:0{n + 1}\n{words}\n\n" for n, words in enumerate(written))
    cues = read(tmp_path, text.replace("|", "\n").encode()).subtitles.cues
    assert [cue.text.replace("\n", "|") for cue in cues] == meant
