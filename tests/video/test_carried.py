"""The subtitles and chapters inside a master."""

from fractions import Fraction

import av
import msgspec
import pytest

from sitegen.settings import CopySettings
from sitegen.summary import Chapter, Cue, Subtitles
from sitegen.video.carried import Carried
from sitegen.video.reading import read_video
from tests.clips import still_shots, write_video

CUES = (Cue(0.5, 1.5, "La città, fish&notes\n<inaudible>"), Cue(2, 3, "1962"))
WRITTEN = {
    "srt": "<i>La città</i>, fish&notes\r\n<inaudible>",
    "vtt": "<v Ann>La città, fish&amp;notes\n&lt;inaudible&gt;",
    "ass": r"0,0,Default,Ann,0,0,0,,{\i1}La città, fish&notes\N<inaudible>",
}


def carried(folder, suffix=".mkv", form="srt", tracks=(), titles=(), start=0, **how):
    """What is found in 4 s of video that starts at `start`, with a chapter each second."""
    plain, path = folder / f"plain{suffix}", folder / f"master{suffix}"
    write_video(plain, still_shots(4), stamps=range(25 * start, 25 * start + 100), **how)
    with av.open(str(plain)) as source, av.open(str(path), "w") as output:
        video = output.add_stream_from_template(source.streams.video[0])
        packets = [packet for packet in source.demux() if packet.size]
        for packet in packets:
            packet.stream = video
        for language, cues in tracks:
            codec = "mov_text" if suffix == ".mp4" else {"vtt": "webvtt"}.get(form, form)
            stream = output.add_stream(codec)
            stream.codec_context.subtitle_header = b"[Script Info]\n[Events]\n"
            stream.metadata.update(language=language, title="A private remark")
            for cue in cues:
                data = cue.text.encode()
                packet = av.Packet(len(data).to_bytes(2) + data if suffix == ".mp4" else data)
                packet.stream, packet.time_base = stream, Fraction(1, 1000)
                packet.pts = packet.dts = round(1000 * (start + cue.start))
                packet.duration = round(1000 * (cue.end - cue.start))
                packets.append(packet)
        output.set_chapters(
            [
                {"id": n + 1, "start": start + n, "end": start + n + 1}
                | {"time_base": Fraction(1), "metadata": {"title": title}}
                for n, title in enumerate(titles)
            ]
        )
        output.mux(packets)
    return read_video(path, list, {}, CopySettings(), lambda _: None, threads=1).carried


@pytest.mark.parametrize("how", [{}, {"codec": "mpeg4"}], ids=["copied", "encoded"])
@pytest.mark.parametrize(
    ("suffix", "form", "start"),
    [(".mkv", "srt", 0), (".mkv", "ass", 7), (".mkv", "vtt", 0), (".mp4", "srt", 0)],
)
def test_subtitles_and_chapters_are_timed_from_the_first_picture(
    tmp_path, suffix, form, start, how
):
    written = [Cue(0.5, 1.5, WRITTEN[form]), CUES[1]]
    titles = ["Arrival", "Chapter 2", "1962"]
    found = carried(tmp_path, suffix, form, [("ita", written)], titles, start, **how)
    chapters = (Chapter(0, 1, "Arrival"), Chapter(1, 2, ""), Chapter(2, 4, "1962"))
    assert found == Carried((Subtitles("it", CUES),), chapters)
    assert msgspec.json.decode(msgspec.json.encode(found), type=Carried) == found


def test_a_cameras_log_and_a_stray_tag_stay_inside(tmp_path):
    log = [Cue(n, n + 1, f"F/2.8, ISO 110, GPS (9.1900, 45.464{n}, 19)") for n in range(3)]
    found = carried(tmp_path, tracks=[("eng", log), ("Ann's copy", CUES[1:])])
    assert found.subtitles == (Subtitles("", CUES[1:]),)
    assert found.unused == ("Its subtitle track 1 is not used: it is a camera's log.",)


@pytest.mark.parametrize(
    "form",
    [
        *("Chapter #", "Chapter 0#", "Kapitel #", "Capítulo #", "第 # 章", "#", ""),
        *("00:0#:00.000", "(0#)00:00:00:000", "HiLight #", "Shot Mark#", "45.4642#, 9.19001"),
    ],
)
def test_default_names_and_a_cameras_marks_are_no_chapters(tmp_path, form):
    assert carried(tmp_path, titles=[form.replace("#", n) for n in "123"]) == Carried()


@pytest.mark.parametrize("form", ["Summer 196#", "Act #", "Chapter #: The ferry"])
def test_a_name_may_have_a_number(tmp_path, form):
    titles = [form.replace("#", n) for n in "123"]
    assert [chapter.title for chapter in carried(tmp_path, titles=titles).chapters] == titles


def test_a_broadcasts_closed_captions(tmp_path):
    captions = tmp_path / "a.scc"  # "Hi" is loaded and shown, then cleared.
    lines = ["00:00:01:00\t9420 9470 c8e9 942f", "00:00:03:00\t942c", "00:00:03:20\t8080"]
    captions.write_text("\n\n".join(["Scenarist_SCC V1.0", *lines, ""]))
    plain, path = write_video(tmp_path / "plain.mov", still_shots(4)), tmp_path / "a.mov"
    with av.open(plain) as film, av.open(captions) as words, av.open(path, "w") as output:
        copies = {each: output.add_stream_from_template(each.streams[0]) for each in (film, words)}
        for source, stream in copies.items():
            for packet in [packet for packet in source.demux() if packet.size]:
                packet.stream = stream
                output.mux(packet)
    [track] = read_video(path, list, {}, CopySettings(), lambda _: None, 1).carried.subtitles
    [cue] = track.cues
    assert (cue.start, cue.end, cue.text) == (pytest.approx(1, abs=0.15), pytest.approx(3), "Hi")
