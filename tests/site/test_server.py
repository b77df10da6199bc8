import socket
import threading
from http.client import HTTPConnection

import pytest

from sitegen.errors import SitegenError
from sitegen.site.server import preview_server

VIDEO = bytes(range(100))


@pytest.fixture
def site(tmp_path):
    site = tmp_path / "site"
    for name in (
        "reel #1/index.html",
        ".sitegen/state.json",
        ".hidden",
        "a.webp",
        "../private.txt",
    ):
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text("text")
    (site / "video.mp4").write_bytes(VIDEO)
    return site


@pytest.fixture
def ask(site):
    with preview_server(site, 0) as server:
        assert server.server_address[0] == "127.0.0.1"
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        connection = HTTPConnection(*server.server_address)

        def request(path, method="GET", **headers):
            connection.request(method, path, headers=headers)
            response = connection.getresponse()
            return response.status, response.headers, response.read()

        yield request
        connection.close()
        server.shutdown()


@pytest.mark.parametrize(
    ("asked", "status", "content_range", "body"),
    [
        ("bytes=10-19", 206, "bytes 10-19/100", VIDEO[10:20]),
        ("bytes=0-0", 206, "bytes 0-0/100", VIDEO[:1]),
        ("bytes=90-", 206, "bytes 90-99/100", VIDEO[90:]),
        ("bytes=90-500", 206, "bytes 90-99/100", VIDEO[90:]),
        ("bytes=-5", 206, "bytes 95-99/100", VIDEO[95:]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_ranges(ask, asked, status, content_range, body):
    found, headers, content = ask("/video.mp4", Range=asked)
    assert (found, headers["Content-Range"], content) == (status, content_range, body)


def test_a_range_past_the_end_is_refused(ask):
    status, headers, _ = ask("/video.mp4", Range="bytes=100-")
    assert (status, headers["Content-Range"]) == (416, "bytes */100")


def test_a_request_for_another_host_is_refused(ask):
    assert ask("/video.mp4", Host="example.org")[0] == 400
    assert ask("/video.mp4", Host="localhost:8000")[0] == 200


def test_head_gives_the_size_and_leaves_the_connection_usable(ask):
    assert ask("/video.mp4", "HEAD")[1]["Content-Length"] == "100"
    assert ask("/a.webp?v=1")[1]["Content-Type"] == "image/webp"


def test_a_folder_gives_its_page_under_an_address_that_ends_in_a_slash(ask):
    assert ask("/reel%20%231?q=a")[1]["Location"].endswith("/reel%20%231/?q=a")
    assert ask("/reel%20%231/")[2] == b"text"


@pytest.mark.parametrize(
    "path",
    [
        "/",
        "/missing",
        "/.hidden",
        "/%2ehidden",
        "/.sitegen/state.json",
        "/../private.txt",
        "/%2e%2e%2fprivate.txt",
        "/..%5cprivate.txt",
        "/video.mp4%00",
    ],
)
def test_no_listing_no_dot_file_and_nothing_outside_is_served(ask, path):
    assert ask(path)[0] == 404


@pytest.mark.parametrize("target", ["../private.txt", ".hidden"])
def test_a_link_leads_neither_out_nor_to_a_dot_file(ask, site, target):
    try:
        (site / "link").symlink_to(target)
    except OSError:
        pytest.skip("This account may not make symbolic links.")
    assert ask("/link")[0] == 404


def test_a_missing_site_and_a_busy_port_are_explained(site):
    with pytest.raises(SitegenError, match="Build the site first"):
        preview_server(site / "none", 0)
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(SitegenError, match="Port"):
        preview_server(site, busy.getsockname()[1])
