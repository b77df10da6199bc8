"""Pages to test on, the servers that they meet, and one way to drive both browsers."""

import io
import time
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from PIL import Image

from sitegen.settings import SiteSettings
from sitegen.site.server import local_server, preview_app
from sitegen.site.video_page import write_video_page
from sitegen.summary import Cue, Details, Reason, RemovedFrame, Subtitles
from tests.clips import write_video
from tests.summaries import made_up_summary, write_thumbnails

RATE = Fraction(30000, 1001)  # So that no cut falls on a whole millisecond.
SHOTS = 12
SHOT_FRAMES = 13
BITS = 8
POLICY = "default-src 'self'; media-src 'self' blob:"
VIDEO = "document.querySelector('video')"
AWKWARD = """</script><b id="injected">"A" & 'B' {count}</b>"""

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
PHONE_ON_ITS_SIDE = {"viewport": {"width": 740, "height": 360}, "has_touch": True}
DESKTOP = {"viewport": {"width": 1440, "height": 900}}


def film_summary(**changes):
    """The summary of `write_film`'s video, with a bit of everything that a page can show."""
    seconds = float(SHOT_FRAMES / RATE)
    summary = made_up_summary(SHOTS, seconds)
    keyframes = list(summary.keyframes)
    keyframes[1] = replace(keyframes[1], caption=AWKWARD)
    english = (Cue(0.5, 1.5, "The café\nopens"), Cue(2, 3, AWKWARD), Cue(3.5, 4.5, "It closes"))
    film = replace(
        summary,
        source=replace(summary.source, frame_rate=float(RATE)),
        keyframes=tuple(keyframes),
        removed=(RemovedFrame(0.9, 2 * seconds, 3 * seconds, Reason.BARS, "thumbs/0.900.webp"),),
        details=Details(AWKWARD, "A long description. " * 30, "1962", extra={"Reel": "x" * 90}),
        subtitles=(Subtitles("it", (Cue(0.5, 1.5, "Il caffè apre"),)), Subtitles("en", english)),
    )
    return replace(film, **changes)


def write_film(path):
    """A video in which each frame shows its own number, as black and white stripes."""
    numbers = np.arange(SHOTS * SHOT_FRAMES)[:, None] >> np.arange(BITS) & 1
    pictures = [np.tile(np.uint8(255 * bits).repeat(40)[:, None], (180, 1, 3)) for bits in numbers]
    options = {"movflags": "faststart"}
    write_video(path, pictures, rate=RATE, container_options=options)


def publish(summary, folder, thumbnails=True, **site):
    """Write a page, and give its file:// address."""
    folder.mkdir(parents=True, exist_ok=True)
    if thumbnails:
        write_thumbnails(summary, folder)
    write_video_page(summary, folder, folder.name, SiteSettings(**site))
    return (folder / "index.html").as_uri()


class NoRangeHandler(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Content-Security-Policy", POLICY)
        super().end_headers()

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


def strict_server(folder, port):
    app = preview_app(folder)

    @app.after_request
    def with_policy(response):
        response.headers["Content-Security-Policy"] = POLICY
        return response

    return local_server(app, port)


def no_range_server(folder, port):
    return ThreadingHTTPServer(("127.0.0.1", port), partial(NoRangeHandler, directory=folder))


class Driver:
    """What the tests that run in both browsers need. `js` evaluates an expression."""

    def wait_for(self, expression):
        _wait_until(lambda: bool(self.js(expression)), True)

    def expect_frame(self, number):
        """The video comes to rest, and then has this frame on the screen."""
        self.wait_for(f"(v => v.paused && !v.seeking && v.readyState > 1)({VIDEO})")
        _wait_until(self._frame_shown, number)

    def _frame_shown(self):
        picture = Image.open(io.BytesIO(self.screenshot("video"))).convert("L")
        across = [(bit + 0.5) / BITS * picture.width for bit in range(BITS)]
        row = picture.height * 0.28  # Below the button, above the captions.
        return sum((picture.getpixel((x, row)) > 128) << bit for bit, x in enumerate(across))


def _wait_until(read, expected):
    deadline = time.monotonic() + 30
    while (found := read()) != expected:
        assert time.monotonic() < deadline, f"expected {expected}, but it stays {found}"
        time.sleep(0.05)


class ChromiumDriver(Driver):
    def __init__(self, page):
        self.page = page
        self.js = page.evaluate

    def open(self, address):
        self.page.goto(address)

    def click(self, selector, place=0):
        self.page.locator(selector).nth(place).click()

    def press(self, selector, key):
        self.page.press(selector, key)

    def screenshot(self, selector):
        return self.page.locator(selector).screenshot()


class FirefoxDriver(Driver):
    def __init__(self, marionette):
        self.marionette = marionette

    def js(self, expression):
        return self.marionette.execute_script(f"return {expression}", sandbox=None)

    def open(self, address):
        self.marionette.navigate("about:blank")
        self.marionette.navigate(address)

    def click(self, selector, place=0):
        self.marionette.find_elements("css selector", selector)[place].click()

    def press(self, selector, key):
        codes = {"Home": "\ue011", "End": "\ue010", "ArrowLeft": "\ue012", "ArrowRight": "\ue014"}
        self.js(f"document.querySelector('{selector}').focus()")
        keyboard = self.marionette.actions.sequence("key", "keyboard")
        keyboard.key_down(codes[key]).key_up(codes[key]).perform()

    def screenshot(self, selector):
        element = self.marionette.find_element("css selector", selector)
        return self.marionette.screenshot(element, format="binary", scroll=False)
