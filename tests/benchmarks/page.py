"""What a video's page costs: `python -m tests.benchmarks.page [SITE/NAME ...]`.

It measures the built folders that are named, and a made-up video of 2,000 keyframes that borrows
their thumbnails (or generated ones). Bytes are counted as served, without compression.
"""

import argparse
import gzip
import shutil
import statistics
import tempfile
import threading
import time
from contextlib import contextmanager
from itertools import cycle, pairwise
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from sitegen.site.server import preview_server
from tests.browser.pages import DESKTOP, PHONE, publish
from tests.clips import scene
from tests.summaries import made_up_summary

KEYFRAMES = 2000
STEPS = 40
SLOWDOWN = 4

# A message posted from an animation frame arrives just after that frame has been painted.
STEP = """share => new Promise(done => requestAnimationFrame(() => {
    const start = performance.now(), slider = document.querySelector("#level");
    slider.value = share * slider.max;
    slider.dispatchEvent(new Event("input"));
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => done(performance.now() - start);
    port2.postMessage(0);
}))"""
BYTES = """performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"""


def write_long_video(folder, thumbnails):
    summary = made_up_summary(
        KEYFRAMES, default_level=KEYFRAMES * 4 // 5, thumbnail_size=(480, 270)
    )
    (folder / "thumbs").mkdir()
    if not thumbnails:
        thumbnails = [folder / f"{seed}.webp" for seed in range(20)]
        for seed, path in enumerate(thumbnails):
            Image.fromarray(scene(seed, summary.thumbnail_size)).save(path)
    for keyframe, thumbnail in zip(summary.keyframes, cycle(thumbnails)):
        shutil.copyfile(thumbnail, folder / keyframe.image)
    for name in ("first", "later"):
        start = time.process_time()
        publish(summary, folder, thumbnails=False)
        print(f"writing the {name} page: {1000 * (time.process_time() - start):.0f} ms of CPU")


@contextmanager
def visit(browser, folder, **screen):
    with preview_server(folder, 0) as server, browser.new_context(**screen) as context:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = context.new_page()
        page.goto(f"http://127.0.0.1:{server.port}/", wait_until="networkidle")
        yield page
        server.shutdown()


def slider_steps(page, slowdown):
    """Milliseconds to paint each step of a drag over the finer half, and each one's CPU time."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy():
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    page.evaluate(STEP, 1)
    page.evaluate("scrollTo(0, document.body.scrollHeight / 2)")
    page.wait_for_timeout(1000)
    session.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    steps, totals = [], [busy()]
    for step in range(1, STEPS + 1):
        steps.append(page.evaluate(STEP, 1 - step / STEPS / 2))
        totals.append(busy())
    return steps, [1000 * (after - before) for before, after in pairwise(totals)]


def slider_start(page, slowdown):
    """Milliseconds for the first step from the default level, whose 400 tiles are all in the page,
    and then for a leap to the finest level, where all the pictures in view are new."""
    page.wait_for_timeout(1000)
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    share = page.evaluate("level.value / level.max")
    return page.evaluate(STEP, share - 1 / STEPS / 2), page.evaluate(STEP, 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    folders = parser.parse_args().folders
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        long = Path(scratch) / f"{KEYFRAMES} keyframes"
        long.mkdir()
        write_long_video(long, [path for f in folders for path in sorted(f.glob("thumbs/*"))])
        files = [(long / name).read_bytes() for name in ("script.js", "style.css")]
        size = sum(len(gzip.compress(content, 6)) for content in files)
        print(f"script and style, gzipped: {size / 1000:.1f} kB")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for folder in [*folders, long]:
            with visit(browser, folder, **PHONE) as page:
                print(f"first view on a phone, {folder.name}: {page.evaluate(BYTES) / 1000:.0f} kB")
        for name, screen in (("phone", PHONE), ("desktop", DESKTOP)):
            with visit(browser, long, **screen) as page:
                steps, _ = slider_steps(page, SLOWDOWN)
            # On a busy machine only this figure means anything.
            with visit(browser, long, **screen) as page:
                _, cpu = slider_steps(page, 1)
            print(
                f"slider step, {name}, CPU slowed {SLOWDOWN} times: "
                f"median {statistics.median(steps):.0f} ms, worst {max(steps):.0f} ms; "
                f"the main thread's CPU at full speed: median {statistics.median(cpu):.1f} ms, "
                f"worst {max(cpu):.1f} ms"
            )
            with visit(browser, long, **screen) as page:
                first, leap = slider_start(page, SLOWDOWN)
            print(f"the first step of all, {name}: {first:.0f} ms; a leap: {leap:.0f} ms")


if __name__ == "__main__":
    main()
