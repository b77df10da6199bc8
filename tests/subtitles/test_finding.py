"""Which subtitle files belong to a video, and what is said of the others."""

import os
import subprocess
import sys

import pytest

from sitegen.subtitles.finding import find_subtitles

CUE = "1\n00:00:01,000 --> 00:00:02,000\n{}\n"


def write(folder, *names, text="Hello"):
    """Files that are each newer than the one before."""
    for name in names:
        (folder / name).write_text(CUE.format(text), encoding="utf-8")
        os.utime(folder / name, (0, len(list(folder.iterdir()))))


def found_for(video):
    found = find_subtitles([video])[video]
    unused = [line.replace(f"{video.parent}{os.sep}", "") for line in found.unused]
    return [file.path.name for file in found.files], unused


def test_each_video_gets_its_own_files(tmp_path):
    names = """reel.mp4 reel.srt reel.ita.vtt REEL.pt_br.SRT reel.part2.mp4 reel.part2.srt
        reel.part2.en.srt reel.de.mov reel.de.srt ._reel.fr.srt [b].mkv [b].mkv.srt c.mp4"""
    write(tmp_path, *names.split())
    videos = ["reel.mp4", "reel.part2.mp4", "[b].mkv", "c.mp4", "unmounted/d.mp4"]
    found = find_subtitles(tmp_path / name for name in videos).values()
    assert [{file.language: file.path.name for file in each.files} for each in found] == [
        {"": "reel.srt", "it": "reel.ita.vtt", "pt-BR": "REEL.pt_br.SRT"},
        {"": "reel.part2.srt", "en": "reel.part2.en.srt"},
        {"": "[b].mkv.srt"},
        {},
        {},
    ]
    assert not any(each.unused for each in found)


@pytest.mark.parametrize(
    ("ending", "language", "kind"),
    [
        *((".en.sdh", "en", "sdh"), (".sdh.eng", "en", "sdh"), (".en.hi", "en", "sdh")),
        *((".forced", "", "forced"), (".de-forced", "de", "forced"), (".hi", "hi", "")),
        *((".English", "en", ""), (".Français", "fr", ""), (".Greek.default", "el", "")),
        *((" - Italian (CC)", "it", "sdh"), ("_en", "en", ""), (".en.English", "en", "")),
        *((".zh-Hans", "zh-Hans", ""), (".nap", "nap", ""), (".vec-IT", "vec-IT", "")),
    ],
)
def test_a_name_gives_a_language_and_a_kind(tmp_path, ending, language, kind):
    write(tmp_path, "v.mp4", f"v{ending}.srt")
    [found] = find_subtitles([tmp_path / "v.mp4"]).values()
    assert [(file.language, file.kind) for file in found.files] == [(language, kind)]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        *((f"v.{word}.srt", f"'{word}' in its name") for word in ("bob", "tom", "old", "bak")),
        ("v.en.draft.srt", "'draft' in its name"),
        ("v 2.srt", "'2' in its name"),
        ("v.en.sub", "this format is not read"),
        ("vv.srt", "no video beside it"),
    ],
)
def test_a_file_that_is_not_used_is_named(tmp_path, name, reason):
    write(tmp_path, "v.mp4", name)
    files, [line] = found_for(tmp_path / "v.mp4")
    assert not files and line.startswith(f"{name} is not used: {reason}")


def test_kinds_of_one_language_are_all_used_with_the_plain_one_first(tmp_path):
    names = ["v.en.srt", "v.en.sdh.srt", "v.en.forced.srt"]
    write(tmp_path, "v.mp4", *names)
    assert found_for(tmp_path / "v.mp4") == (names, [])


@pytest.mark.parametrize("names", [("v.en.vtt", "v.eng.srt"), ("v.srt", "v.vtt")])
def test_the_newer_of_two_files_is_used(tmp_path, names):
    write(tmp_path, "v.mp4", *names)
    files, [line] = found_for(tmp_path / "v.mp4")
    assert files == [names[1]] and line.startswith(f"{names[0]} is not used: {names[1]} is")


def test_a_newer_log_displaces_nothing(tmp_path):
    write(tmp_path, "v.mp4", "v.vtt")
    write(tmp_path, "v.SRT", text="[iso : 100] [latitude: 45.464201]")
    assert found_for(tmp_path / "v.mp4")[0] == ["v.vtt"]


def test_a_joined_recording_goes_by_its_own_name_or_its_first_parts(tmp_path):
    (disc := tmp_path / "Wedding").mkdir()
    write(disc, "VTS_01_1.VOB", "VTS_01_2.VOB", "Wedding.en.srt", "VTS_01_1.srt", "VTS_01_2.srt")
    files, [line] = found_for(disc / "VTS_01_1.VOB")
    assert files == ["VTS_01_1.srt", "Wedding.en.srt"]
    assert line.startswith("VTS_01_2.srt is not used: VTS_01_2.VOB continues VTS_01_1.VOB")


def test_finding_imports_nothing_heavy():
    code = "import sys, sitegen.subtitles.reading; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"av", "numpy", "pysubs2", "langcodes", "chardet"} & set(modules)


def test_videos_whose_names_differ_only_in_case_do_not_share_a_file(tmp_path):
    write(tmp_path, "reel.mp4", "REEL.mov", "REEL.srt")
    assert found_for(tmp_path / "REEL.mov") == (["REEL.srt"], [])
    assert found_for(tmp_path / "reel.mp4") == ([], [])
