"""What the web copy keeps, what it changes and what it must not give away."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import av
import pytest

from sitegen.errors import SitegenError
from tests.clips import scene, still_shots, tone, write_clip, write_video
from tests.video.probing import content, played, read


@pytest.mark.parametrize(
    ("codec", "sound_codec"), [("libx264", "aac"), ("libx264", "ac3"), ("mpeg4", "aac")]
)
def test_only_the_stream_that_needs_it_is_encoded(tmp_path, codec, sound_codec):
    path = write_video(
        tmp_path / "a.mp4", still_shots(2), [tone(2)], codec=codec, sound_codec=sound_codec
    )
    copy = read(path).copy
    assert (content(copy, "video") == content(path, "video")) == (codec == "libx264")
    assert (content(copy, "audio") == content(path, "audio")) == (sound_codec == "aac")
    with av.open(str(copy)) as container:
        assert [stream.codec_context.name for stream in container.streams] == ["h264", "aac"]
    data = copy.read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


@pytest.mark.parametrize(
    ("size", "max_lines", "expected"),
    [
        ((1440, 1080), 720, (960, 720)),
        ((1080, 1440), 720, (720, 960)),
        ((193, 129), 720, (192, 128)),
        ((640, 360), 180, (320, 180)),
    ],
)
def test_encoding_is_capped_and_never_enlarges(tmp_path, size, max_lines, expected):
    path = write_video(tmp_path / "a.mkv", [scene(0, size)], codec="ffv1")
    outcome = read(path, max_lines=max_lines)
    frame = played(outcome.copy)[0]
    assert (frame.width, frame.height) == expected
    assert max(outcome.thumbnail().shape) == min(480, max(size) // 2 * 2)


@pytest.mark.parametrize(("seconds", "keys"), [(6, [0]), (26, list(range(0, 26, 4)))])
def test_a_browser_is_never_sent_to_an_open_group_of_pictures(tmp_path, seconds, keys):
    options = {"x264-params": "open-gop=1:keyint=10:scenecut=0:b-adapt=0"}
    pictures = still_shots(1, seconds, (48, 32), rate=5)
    copy = read(write_video(tmp_path / "a.mp4", pictures, options=options, rate=5)).copy
    with av.open(str(copy)) as container:
        index = container.streams.video[0].index_entries
        assert [place / 5 for place, entry in enumerate(index) if entry.is_keyframe] == keys


def test_a_lower_crf_makes_a_larger_copy(tmp_path):
    path = write_video(tmp_path / "a.mkv", still_shots(2), codec="ffv1")
    assert read(path, crf=15).copy.stat().st_size > 1.5 * read(path, crf=35).copy.stat().st_size


def test_key_pictures_come_every_four_seconds(tmp_path):
    path = write_video(tmp_path / "a.mkv", still_shots(1, 9, rate=5), codec="ffv1", rate=5)
    assert [frame.time for frame in played(read(path).copy) if frame.key_frame] == [0, 4, 8]


def test_no_copy_is_written_for_a_hosted_video(tmp_path):
    outcome = read(write_clip(tmp_path / "a.mp4"), cut=None)
    assert outcome.jumps == pytest.approx([1, 2])
    assert not outcome.copy.exists()


@pytest.mark.parametrize("codec", ["libx264", "mpeg4"], ids=["copied", "encoded"])
def test_no_tag_and_no_path_reaches_the_copy_or_a_thumbnail(tmp_path, codec):
    def tag(output):
        output.metadata.update(location="+45.4642+009.1900/", comment="SECRET donor")
        for stream in output.streams:
            stream.metadata.update(handler_name="SECRET handler", title="SECRET title")

    path = write_video(tmp_path / "SECRET.mov", still_shots(1), [tone(1)], codec=codec, prepare=tag)
    before = path.read_bytes()
    assert b"SECRET donor" in before
    outcome = read(path)
    published = outcome.copy.read_bytes() + outcome.samples[0].thumbnail()
    for private in (b"SECRET", b"45.4642", b"loci", bytes(tmp_path)):
        assert private not in published
    assert path.read_bytes() == before


def test_tags_in_an_old_encoding_do_no_harm(tmp_path):
    def tag(output):
        output.metadata["title"] = "Ete a Noel"

    path = write_video(tmp_path / "a.avi", still_shots(2), codec="mpeg4", prepare=tag)
    path.write_bytes(path.read_bytes().replace(b"Ete a Noel", "Été à Noël".encode("latin-1")))
    assert read(path).jumps == pytest.approx([1])


@pytest.mark.parametrize("name", ["list.m3u8", "list.ffconcat", "list.mp4"])
@pytest.mark.parametrize("kind", ["playlist", "remote playlist", "concat"])
def test_a_list_opens_no_other_file_and_no_address(tmp_path, kind, name):
    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    requests = []
    write_video(tmp_path / "private.ts", still_shots(1))
    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        prefix = f"http://127.0.0.1:{server.server_port}/" if kind == "remote playlist" else ""
        playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{prefix}private.ts\n"
        text = "ffconcat version 1.0\nfile private.ts\n" if kind == "concat" else playlist
        (tmp_path / name).write_text(text + "#EXT-X-ENDLIST\n")
        with pytest.raises(SitegenError, match="not a video"):
            read(tmp_path / name)
        server.shutdown()
    assert requests == []
