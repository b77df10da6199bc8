"""The real models, on a made-up programme whose text and times are known."""

import shutil
import socket
from importlib import metadata

import cv2
import msgspec
import numpy as np
import pytest

from sitegen.errors import SitegenError
from sitegen.recognise.text_sifting import Sighting, sift
from tests.clips import scene, write_video
from tests.recognise.extra import needs_extra

pytestmark = needs_extra

SIZE, RATE, DURATION = (480, 270), 10, 22
CREDITS = ["Directed by Orson Welles", "Camera Gregg Toland", "Music Bernard Herrmann"]


def write(picture, text, x, y, size):
    cv2.putText(picture, text, (x, round(y)), (255, 255, 255), cv2.FontFace("sans"), size)


def picture_at(time):
    picture = np.full((SIZE[1], SIZE[0], 3), 20, np.uint8)
    if time < 3:
        write(picture, "Été à Besançon", 90, 120, 40)
        write(picture, "Filmed in 1962", 170, 180, 18)
    elif time < 11:
        picture = scene(int(time) // 2, SIZE) // 2
        if 5.6 <= time < 7.6:
            write(picture, "Marie Curie, physicist", 30, 210, 18)
    elif time < 16:
        write(picture, "Loading the ship", 30, 70, 16)
        if time >= 13:
            write(picture, "Cranes lift the cargo", 50, 120, 16)
    else:
        for index, line in enumerate(CREDITS):
            write(picture, line, 130, 290 + 40 * index - 70 * (time - 16), 18)
    write(picture, "PORT TV", 390, 25, 16)
    write(picture, f"10:04:{int(time):02}:{int(time % 1 * 25):02}", 10, 25, 16)
    return picture


@pytest.fixture(scope="module")
def programme(tmp_path_factory):
    pictures = (picture_at(count / RATE) for count in range(DURATION * RATE))
    return write_video(tmp_path_factory.mktemp("text") / "video.mp4", pictures, rate=RATE)


@pytest.fixture(scope="module")
def reader():
    return make_reader("")


@pytest.fixture(scope="module")
def sightings(reader, programme):
    """Read in two pieces, whose seam lies in the caption."""
    pieces = [(0, 7), (7, DURATION)]
    return [s for piece in pieces for s in reader.read(programme, *piece, lambda done: None)]


@pytest.fixture(scope="module")
def texts(sightings):
    return sift(sightings, DURATION)


def make_reader(folder):
    from sitegen.recognise.text import Reader

    return Reader(str(folder), 1)


def own_model(kind):
    return next(f.locate() for f in metadata.files("rapidocr") if f.match(f"*{kind}*.onnx"))


def test_all_is_read_once_and_in_order_but_the_clock_and_the_watermark(texts):
    assert " ".join(text.text for text in texts).split() == " ".join([
        "Été à Besançon Filmed in 1962", "Marie Curie, physicist",
        "Loading the ship", "Cranes lift the cargo", *CREDITS,
    ]).split()  # fmt: skip


def test_only_the_title_and_the_slides_heading_are_cards(texts):
    assert [text.text for text in texts if text.card] == [
        "Été à Besançon\nFilmed in 1962",
        "Loading the ship",
    ]


@pytest.mark.parametrize(
    ("word", "start", "end", "slack"),
    [
        ("Besançon", 0, 3, 0.3),
        ("Curie", 5.6, 7.6, 0.3),
        ("Loading", 11, 16, 0.3),
        ("Cranes", 13, 16, 0.3),
        ("Toland", 16.7, 20.7, 1.6),
    ],
)
def test_a_time_covers_all_the_stay_and_little_more(texts, word, start, end, slack):
    (text,) = (text for text in texts if word in text.text)
    assert start - slack <= text.start <= start
    assert end <= text.end <= end + slack


def test_sightings_can_be_stored(sightings):
    assert msgspec.json.decode(msgspec.json.encode(sightings), type=list[Sighting]) == sightings


def test_a_still_slide_is_read_once_and_a_changed_digit_is_noticed(reader, tmp_path, monkeypatch):
    slides = np.zeros((2, SIZE[1], SIZE[0], 3), np.uint8)
    for number, slide in enumerate(slides, start=5):
        write(slide, f"The results of experiment {number}", 30, 100, 24)
    video = write_video(tmp_path / "video.mp4", slides.repeat(20, axis=0), rate=2)
    calls, progress = [], []
    for name in ("find", "spell"):
        real = getattr(reader._models, name)
        monkeypatch.setattr(reader._models, name, lambda *a, f=real: calls.append(f) or f(*a))

    texts = sift(reader.read(video, 0, 20, progress.append), 20)

    assert [(text.text[-12:], round(text.end)) for text in texts] == [
        ("experiment 5", 10),
        ("experiment 6", 20),
    ]
    assert len(calls) <= 8
    assert progress == sorted(progress) and len(progress) > 20 and progress[-1] == 1


def test_a_picture_of_a_few_pixels_has_no_text(reader, tmp_path):
    video = write_video(tmp_path / "video.mp4", [scene(0, (16, 2))] * 3, rate=1)
    assert sift(reader.read(video, 0, 3, lambda done: None), 3) == ()


def test_a_folder_of_models_is_used_in_silence_and_offline(programme, tmp_path, monkeypatch, capfd):
    for kind in ("det", "rec"):
        shutil.copy(own_model(kind), tmp_path / f"latin_{kind}.onnx")
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: pytest.fail("It went online."))
    found = make_reader(tmp_path).read(programme, 4, 5, lambda done: None)
    assert "PORT TV" in [sighting.text for sighting in found]
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (None, "no such folder"),
        (["det.onnx"], r"0 files named like \*rec"),
        (["det.onnx", "a_rec.onnx", "b_rec.onnx"], r"2 files named like \*rec"),
        (["det.onnx", "rec.onnx"], "cannot be loaded"),
    ],
)
def test_a_bad_folder_is_named_in_one_line(tmp_path, files, message):
    folder = tmp_path / "models"
    for name in files or ():
        folder.mkdir(exist_ok=True)
        (folder / name).write_text("not a model")
    with pytest.raises(SitegenError, match=message) as error:
        make_reader(folder)
    assert str(error.value).startswith(str(folder)) and "\n" not in str(error.value)
