"""The page on a line that is slow, or that fails."""

import re
import time
from functools import partial
from http.server import ThreadingHTTPServer

from playwright.sync_api import expect

from tests.browser.pages import PHONE, VIDEO, NoRangeHandler


def server_of(handler):
    return lambda folder, port: ThreadingHTTPServer(
        ("127.0.0.1", port), partial(handler, directory=folder)
    )


def test_when_the_network_is_back_a_picture_plays(new_page, tape, serve):
    video = (tape / "video.mp4").read_bytes()

    class Failing(NoRangeHandler):
        """While it is down it fails after the video's first third, as a gateway would. A line
        that was simply dead would give the same error, but only after 30 s of retries."""

        is_down = True

        def do_GET(self):
            if not self.path.endswith(".mp4"):
                return super().do_GET()
            start = int(re.match(r"bytes=(\d+)", self.headers["Range"])[1])
            reach = len(video) // 3 if self.is_down else len(video)
            if start >= reach:
                return self.send_error(504)
            self.send_response(206)
            self.send_header("Content-Range", f"bytes {start}-{reach - 1}/{len(video)}")
            self.send_header("Content-Length", str(reach - start))
            self.end_headers()
            return self.wfile.write(video[start:reach])

    page = new_page(**PHONE)
    page.goto(serve(tape, server_of(Failing)) + "#level=84")
    page.locator("#grid a").first.tap()
    page.wait_for_function(f"() => {VIDEO}.readyState")
    page.locator("#grid a").last.tap()
    page.wait_for_function(f"() => {VIDEO}.error")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    Failing.is_down = False
    link = page.locator("#grid a").nth(4)
    start = float(re.search(r"t=([\d.]+)", link.get_attribute("href"))[1])
    link.tap()
    page.wait_for_function(f"() => {VIDEO}.currentTime > {start + 0.3} && !{VIDEO}.paused")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_with_no_network_the_page_says_that_and_not_that_the_video_is_missing(page, tape, serve):
    page.goto(serve(tape))
    page.route("**/video.mp4", lambda route: route.abort("internetdisconnected"))
    page.locator("#grid a").nth(3).click()
    expect(page.get_by_role("alert")).to_contain_text("connection was lost")
    page.unroute("**/video.mp4")
    page.click("#play")
    page.wait_for_function(f"{VIDEO}.currentTime > 6")


def test_printing_on_a_slow_line_has_every_picture_and_the_rights(new_page, tape, serve):
    class Slow(NoRangeHandler):
        def do_GET(self):
            time.sleep(0.3 if self.path.endswith(".webp") else 0)
            super().do_GET()

    page = new_page(**PHONE)
    page.goto(serve(tape, server_of(Slow)) + "#level=0")
    assert page.pdf().count(b"/Subtype /Image") == 90
    page.emulate_media(media="print")
    expect(page.locator(":text('CC BY 4.0'):visible")).to_have_count(1)
