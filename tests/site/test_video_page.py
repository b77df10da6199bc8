import gzip
import json
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from sitegen.settings import SiteSettings
from sitegen.site.plot import level_plots
from sitegen.site.video_page import write_video_page
from sitegen.summary import Details
from sitegen.timecode import format_time
from tests.summaries import made_up_summary


def page(folder, summary, **site):
    write_video_page(summary, folder, "tape-12", SiteSettings(**site))
    return (folder / "index.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("seconds", "text"), [(0, "0:00"), (59.99, "0:59"), (245, "4:05"), (3845.5, "1:04:05")]
)
def test_times(seconds, text):
    assert format_time(seconds) == text


@pytest.mark.parametrize(("frame_rate", "start"), [(25, "2.01"), (125, "2.004")])
def test_a_link_starts_just_inside_its_shots_first_frame(tmp_path, frame_rate, start):
    summary = made_up_summary(2)
    summary = replace(summary, source=replace(summary.source, frame_rate=frame_rate))
    links = re.findall(r'<a href="([^"]+)"><img', page(tmp_path, summary))
    assert links == ["video.mp4#t=0,2", f"video.mp4#t={start},4"]


def test_only_the_way_back_to_the_collection_leaves_the_folder(tmp_path):
    addresses = re.findall(r'(?:href|src|poster)="([^"]*)"', page(tmp_path, made_up_summary()))
    assert [a for a in addresses if re.match(r"\.\.|/|\w+:", a)] == ["../index.html#back"]


def test_the_curators_poster_is_the_players(tmp_path):
    assert 'poster="thumbs/7.000.webp"' in page(tmp_path, made_up_summary(poster=3))


def test_metadata_needs_a_base_url_and_keeps_text_as_text(tmp_path):
    summary = made_up_summary(details=Details(title='</script>"'))
    assert "og:" not in page(tmp_path, summary)
    html = page(tmp_path, summary, base_url="https://example.org/films")
    assert '<link rel="canonical" href="https://example.org/films/tape-12/index.html">' in html
    assert '<meta property="og:title" content="&lt;/script&gt;&#34;">' in html
    assert json.loads(re.search(r'ld\+json">(.*?)</script>', html)[1])["name"] == summary.title
    assert 'href="manifest.json"' in html


def test_the_frame_has_forty_pictures_at_most_and_nothing_of_a_themes_base(tmp_path):
    (tmp_path / "theme").mkdir()
    (tmp_path / "theme/base.html").write_text(
        '{% extends "default/base.html" %}{% block footer %}Our footer{% endblock %}'
    )
    assert "Our footer" in page(tmp_path, made_up_summary(90), theme=tmp_path / "theme")
    frame = (tmp_path / "embed.html").read_text("utf-8")
    assert frame.count("<img ") == 40
    assert "noindex" in frame and "Our footer" not in frame and "masthead" not in frame


def test_script_and_style_are_under_20_kb_gzipped(tmp_path):
    page(tmp_path, made_up_summary(), colour="#a3262a")
    files = [(tmp_path / name).read_bytes() for name in ("script.js", "style.css")]
    assert sum(len(gzip.compress(content, 6)) for content in files) < 20_000


def test_plots_run_from_one_picture_to_all_on_a_log_scale():
    summary = made_up_summary(4, merge_costs=(0, 1, 2, 4), fisher_index=(3,), default_level=2)
    (costs,) = level_plots(summary)
    assert costs.points == "0.0,0.0 50.0,50.0 79.2,75.0 100.0,100.0"
    assert (costs.default, costs.highest) == (50, 4)


def test_ten_thousand_levels_make_a_small_plot_that_keeps_its_peak():
    _, fisher = level_plots(made_up_summary(10_000))
    assert len(fisher.points.split()) <= 1001
    assert f"{fisher.default},0.0" in fisher.points.split()


def test_writing_a_page_needs_no_numpy():
    code = "import sys, sitegen.site.video_page; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
