"""Time from a click on Hide to the redrawn pictures, with 2,000 keyframes and 500 videos.

python -m tests.benchmarks.editor

Each video has ten corrections. The long one's analysis is made up, and put in the cache.
"""

import os
import shutil
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import msgspec
import psutil
from playwright.sync_api import sync_playwright

from sitegen.cli import main
from sitegen.store.cache import BASIS_FILE, read_basis
from tests.clips import write_clip
from tests.editor.running import Client, command
from tests.summaries import made_up_summary, write_thumbnails

VIDEOS, KEYFRAMES, CLICKS = 500, 2000, 20
SECONDS_BETWEEN_CLICKS = 1
HIDE_AND_WAIT = """async (place) => {
  const start = performance.now();
  document.querySelectorAll("#grid [data-tool=hide]")[place].click();
  await new Promise((resolve) => addEventListener("redrawn", resolve, { once: true }));
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}"""


def make_project():
    Path("tapes").mkdir()
    clip = write_clip(Path("tapes/long.mp4")).read_bytes()
    for number in range(1, VIDEOS):
        Path(f"tapes/{number}.mp4").write_bytes(clip + b"\0\0\0\x0cfree" + number.to_bytes(4))
    main(["init", "tapes"])
    with Path("corrections.csv").open("a", encoding="utf-8") as sheet:
        for number in range(1, VIDEOS):
            sheet.writelines(f"{number}.mp4,0.{n}5,,caption,Café {n}\n" for n in range(10))
    with command(Path()) as (_, address):
        Client(address).open("long")
    (folder,) = (file.parent for file in Path("cache").rglob(BASIS_FILE))
    basis = replace(read_basis(folder), summary=made_up_summary(KEYFRAMES))
    write_thumbnails(basis.summary, folder)
    (folder / BASIS_FILE).write_bytes(msgspec.json.encode(basis))


def measure():
    with command(Path()) as (process, address), sync_playwright() as playwright:
        editor, server = Client(address), psutil.Process(process.pid)
        path = editor.open("long").path
        start, used = time.perf_counter(), sum(server.cpu_times()[:2])
        editor.page()
        print(f"the list: {time.perf_counter() - start:.2f} s,", end=" ")
        print(f"{sum(server.cpu_times()[:2]) - used:.2f} s of the server's CPU")
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(address + path)
        page.wait_for_selector("#grid .tile")
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def cpu_seconds():
            metrics = session.send("Performance.getMetrics")["metrics"]
            tasks = next(each["value"] for each in metrics if each["name"] == "TaskDuration")
            return sum(server.cpu_times()[:2]), tasks

        took, spent = [], []
        for click in range(CLICKS):
            before = cpu_seconds()
            took.append(page.evaluate(HIDE_AND_WAIT, click % 3))
            spent.append([1000 * (b - a) for a, b in zip(before, cpu_seconds(), strict=True)])
            time.sleep(SECONDS_BETWEEN_CLICKS)
        spent = [statistics.median(each) for each in zip(*spent, strict=True)]
        assert page.locator("#hidden .tile").count() == CLICKS
        print(f"a click: median {statistics.median(took):.0f} ms, slowest {max(took):.0f} ms")
        print(f"its CPU: {spent[0]:.0f} ms in the server, {spent[1]:.0f} ms in the page")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ.update(XDG_CACHE_HOME=f"{scratch}/cache", XDG_DATA_HOME=f"{scratch}/data")
        make_project()
        measure()
