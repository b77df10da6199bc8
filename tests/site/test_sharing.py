import base64
import io
import re
from dataclasses import replace
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from sitegen.cli import main
from sitegen.errors import SitegenError
from sitegen.settings import SiteSettings
from sitegen.site.sharing import share
from sitegen.site.video_page import write_video_page
from sitegen.summary import Details, write_summary
from sitegen.video.small_copy import write_small_copy
from tests.clips import scene, tone, write_video
from tests.summaries import made_up_summary, write_thumbnails

SECONDS = 6
SUMMARY = made_up_summary(3, seconds_each=SECONDS / 3)


def build(folder, summary=SUMMARY, **site):
    write_thumbnails(summary, folder)
    write_summary(summary, folder)
    write_video_page(summary, folder, folder.name, SiteSettings(**site))
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = build(tmp_path_factory.mktemp("film"))
    rng = np.random.default_rng(0)
    pictures = [scene(n // 50, (320, 180)) for n in range(25 * SECONDS)]
    grainy = [picture + rng.integers(0, 20, picture.shape, np.uint8) for picture in pictures]
    write_video(folder / "video.mp4", grainy, [tone(SECONDS)], options={"crf": "18"})
    return folder


def held(page, media_type):
    found = re.findall(rf"data:{media_type};base64,([\w+/=]+)", page.read_text("utf-8"))
    return [base64.b64decode(each) for each in found]


def test_a_copy_that_fits_is_held_as_it_is(folder, tmp_path):
    shared = share(folder, tmp_path / "a.html")
    assert held(tmp_path / "a.html", "video/mp4") == [(folder / "video.mp4").read_bytes()]
    assert (shared.size, shared.pictures_only) == ((tmp_path / "a.html").stat().st_size, False)


def test_a_larger_copy_is_encoded_to_fit_with_its_sound_and_its_times(folder, tmp_path):
    assert (folder / "video.mp4").stat().st_size > 400_000
    assert 250_000 < share(folder, tmp_path / "a.html", most_bytes=350_000).size <= 350_000
    [video] = held(tmp_path / "a.html", "video/mp4")
    with av.open(io.BytesIO(video)) as small:
        assert small.streams.audio[0].duration * small.streams.audio[0].time_base > SECONDS - 0.1
        times = [frame.time for frame in small.decode(video=0)]
    assert times == pytest.approx([n / 25 for n in range(25 * SECONDS)], abs=0.001)


def test_wide_pixels_keep_the_pictures_shape(tmp_path):
    def widen(output):
        output.streams.video[0].codec_context.sample_aspect_ratio = Fraction(2)

    write_video(tmp_path / "a.mp4", [scene(0, (160, 180))] * 5, prepare=widen)
    write_small_copy(tmp_path / "a.mp4", tmp_path / "small.mp4", 200_000)
    with av.open(tmp_path / "small.mp4") as small:
        assert small.streams.video[0].display_aspect_ratio == Fraction(16, 9)


def test_a_video_that_cannot_be_watchable_is_left_out_in_the_pages_language(folder, tmp_path):
    italian = build(tmp_path / "it", language="it")
    (italian / "video.mp4").write_bytes((folder / "video.mp4").read_bytes())
    assert share(italian, tmp_path / "a.html", most_bytes=150_000).pictures_only
    assert held(tmp_path / "a.html", "video/mp4") == []
    assert 'id="pictures-only">Questo file' in (tmp_path / "a.html").read_text("utf-8")


def test_pictures_shrink_to_fit(tmp_path):
    summary = made_up_summary(20, seconds_each=100)
    film = build(tmp_path / "film", summary)
    for n, keyframe in enumerate(summary.keyframes):
        Image.fromarray(scene(n, (480, 270))).save(film / keyframe.image, quality=95, method=0)
    assert share(film, tmp_path / "a.html", most_bytes=300_000).size <= 300_000
    assert len(set(held(tmp_path / "a.html", "image/webp"))) == 20


def test_a_hosted_video_keeps_its_address(tmp_path):
    film = build(tmp_path / "film", replace(SUMMARY, video="https://example.org/a.mp4"))
    assert not share(film, tmp_path / "a.html").pictures_only
    assert 'src="https://example.org/a.mp4"' in (tmp_path / "a.html").read_text("utf-8")


def test_the_theme_comes_along_but_nothing_from_outside_the_folder(tmp_path):
    (tmp_path / "theme/_assets").mkdir(parents=True)
    (tmp_path / "theme/_assets/mark.png").write_bytes(b"mark")
    (tmp_path / "private.png").write_bytes(b"private")
    rules = "h1 { background: url(_assets/mark.png) } h2 { background: url(../private.png) }"
    (tmp_path / "theme/theme.css").write_text(rules)
    (tmp_path / "logo.svg").write_text("<svg/>")
    text = 'Say <img src="../private.png"> or src="summary.json"'
    summary = replace(SUMMARY, video="https://example.org/a.mp4", details=Details(text, text))
    film = build(tmp_path / "film", summary, theme=tmp_path / "theme", logo=tmp_path / "logo.svg")
    share(film, tmp_path / "a.html")
    assert held(tmp_path / "a.html", "image/png") == [b"mark"]
    assert set(held(tmp_path / "a.html", r"image/svg\+xml")) == {b"<svg/>"}
    assert held(tmp_path / "a.html", "application/octet-stream") == []


def test_what_cannot_be_done_is_refused_in_one_line(folder, tmp_path):
    for source, target, most_bytes, cause in (
        (tmp_path, tmp_path / "a.html", 10**7, "Name one video's folder"),
        (folder, folder / "index.html", 10**7, "own folder"),
        (folder, tmp_path / "none/a.html", 10**7, "no file can be written"),
        (folder, tmp_path / "a.html", 1000, "even its pictures need"),
    ):
        with pytest.raises(SitegenError, match=cause):
            share(source, target, most_bytes)
    assert list(tmp_path.iterdir()) == []


def test_a_file_that_is_no_page_is_not_overwritten(folder, tmp_path):
    (tmp_path / "master.mp4").write_bytes(b"master")
    with pytest.raises(SitegenError, match="would be lost"):
        share(folder, tmp_path / "master.mp4")
    assert (tmp_path / "master.mp4").read_bytes() == b"master"


def test_a_themes_script_cannot_end_its_own_element(tmp_path):
    (tmp_path / "theme.js").write_text("const tags = '<!-- </SCRIPT>';")
    hosted = replace(SUMMARY, video="https://example.org/a.mp4")
    share(build(tmp_path / "film", hosted, theme=tmp_path), tmp_path / "a.html")
    assert r"const tags = '\x3c!-- \x3c/SCRIPT>';" in (tmp_path / "a.html").read_text("utf-8")


def test_the_command_names_the_file_and_says_if_the_video_is_left_out(
    folder, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    assert main(["share", str(folder)]) == 0
    assert capsys.readouterr().out == f"{folder.name}.html\n"
    assert main(["share", str(folder), "-o", "small.html", "--max-mb", "0.15"]) == 0
    assert "only the pictures" in capsys.readouterr().err
    assert (tmp_path / "small.html").stat().st_size <= 150_000
