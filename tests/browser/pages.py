"""Pages to test on, and the servers that they meet."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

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
TAPE_SHOTS, TAPE_RATE = 90, 10
POLICY = "default-src 'self'; media-src 'self' blob:"
VIDEO = "document.querySelector('video')"
STOPPED = "!document.querySelector('#play-on').hidden"
UNCOVERED = """node => {
    const { left, top, bottom } = node.getBoundingClientRect();
    const cell = node.closest(".tile") ?? node;
    return [top + 2, bottom - 2].every(y => cell.contains(document.elementFromPoint(left + 4, y)));
}"""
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


def tape_summary(**changes):
    """The summary of `write_tape`'s video, whose page is several screens long."""
    lines = tuple(Cue(2 * n, 2 * n + 1.5, f"Line {n}") for n in range(TAPE_SHOTS))
    subtitles = (Subtitles("en", lines), Subtitles("it", (Cue(0, 100, "Una riga"),)))
    details = Details("The tape", "A description.", "1962", "Port Film Unit", rights="CC BY 4.0")
    summary = made_up_summary(TAPE_SHOTS, details=details, subtitles=subtitles)
    return replace(summary, source=replace(summary.source, frame_rate=TAPE_RATE), **changes)


def write_tape(path):
    """Three minutes of noise, so that each second takes as many bytes as any other."""
    noise = np.random.default_rng(0).integers(0, 255, (2 * TAPE_SHOTS * TAPE_RATE, 18, 32, 3))
    options = {"movflags": "faststart"}
    write_video(path, np.uint8(noise), rate=TAPE_RATE, container_options=options)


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
