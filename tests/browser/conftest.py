"""Real browsers: Chromium through Playwright, Firefox through Marionette, WebKitGTK, and axe."""

import os
import shutil
import threading
from contextlib import ExitStack

import pytest
from axe_playwright_python.sync_playwright import Axe
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect, sync_playwright

from sitegen.site.server import preview_server
from tests.browser.drivers import ChromiumDriver, FirefoxDriver, webkit_session
from tests.browser.pages import (
    film_summary,
    no_range_server,
    publish,
    strict_server,
    tape_summary,
    write_film,
    write_tape,
)

expect.set_options(timeout=30_000)  # Only a failure, or a busy machine, waits so long.

# Only this is brought out of the page: axe's whole report is slow to copy.
VIOLATIONS = """async options => (await axe.run(options)).violations
    .map(rule => [rule.id, rule.nodes.map(node => node.html)])"""


def find_browser(*names):
    for name in names:
        if path := shutil.which(name):
            return path
    message = f"This test needs a browser: put one of {', '.join(names)} on PATH."
    return pytest.fail(message) if os.environ.get("CI") else pytest.skip(message)


@pytest.fixture(scope="package")
def chromium():
    # The shell is the same engine without Chromium's own windows, and takes far less time.
    path = find_browser(
        "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome"
    )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="package")
def window(chromium):
    """A context for each set of options. A window costs several times as much as a tab."""
    contexts = {}

    def with_options(options):
        if repr(options) not in contexts:
            contexts[repr(options)] = chromium.new_context(**options)
            contexts[repr(options)].new_page()  # Keeps the window open between tests.
        return contexts[repr(options)]

    return with_options


@pytest.fixture
def new_page(window):
    """Open a Chromium page with Playwright's context options. A script error fails the test."""
    errors = []
    with ExitStack() as pages:

        def open_page(**options):
            page = pages.enter_context(window(options).new_page())
            page.on("pageerror", lambda error: errors.append(error.stack))
            return page

        yield open_page
    assert errors == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def axe():
    """List a page's violations of WCAG 2.2 AA and of axe's best practices."""

    def violations(page):
        options = {"resultTypes": ["violations"], "rules": {"target-size": {"enabled": True}}}
        if not page.evaluate("'axe' in window"):
            page.evaluate(Axe().axe_script)
        return page.evaluate(VIOLATIONS, options)

    return violations


@pytest.fixture
def serve():
    """Serve a folder on loopback for this test, and give its address, which ends in a slash."""
    with ExitStack() as servers:

        def start(folder, make_server=preview_server):
            server = servers.enter_context(make_server(folder, 0))
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            servers.callback(server.shutdown)
            return f"http://127.0.0.1:{server.server_address[1]}/"

        yield start


@pytest.fixture(scope="package")
def firefox(tmp_path_factory):
    preferences = {
        # As visitors have it. Automation would otherwise let file:// pages read other files.
        "security.fileuri.strict_origin_policy": True,
        "media.autoplay.default": 0,
        # Or nearly every page that is opened would start a process.
        "fission.autostart": False,
        "dom.ipc.processPrelaunch.enabled": False,
        "dom.ipc.processCount": 1,
        "dom.ipc.keepProcessesAlive.web": 1,
        "dom.ipc.keepProcessesAlive.file": 1,
    }
    marionette = Marionette(
        bin=find_browser("firefox-esr", "firefox"),
        port=0,
        headless=True,
        prefs=preferences,
        gecko_log=str(tmp_path_factory.mktemp("firefox")),
    )
    marionette.start_session()
    marionette.set_window_rect(width=1280, height=800)
    yield FirefoxDriver(marionette)
    marionette.quit(in_app=False)
    marionette.cleanup()


@pytest.fixture(scope="package")
def webkit():
    with webkit_session(find_browser("Xvfb"), find_browser("WebKitWebDriver")) as driver:
        yield driver


@pytest.fixture
def chromium_driver(page):
    return ChromiumDriver(page)


@pytest.fixture(params=["chromium", "firefox", "webkit"])
def browser(request):
    if request.param == "chromium":
        return request.getfixturevalue("chromium_driver")
    driver = request.getfixturevalue(request.param)
    request.addfinalizer(driver.leave)  # Or its video would play on through the next tests.
    return driver


@pytest.fixture(scope="package")
def film(tmp_path_factory):
    """The folder of `film_summary`'s page, deep in a folder whose name needs escaping."""
    folder = tmp_path_factory.mktemp("site") / "any prefix #1" / "film"
    publish(film_summary(), folder, name="The Archive", colour="#ffd400")
    write_film(folder / "video.mp4")
    return folder


@pytest.fixture(scope="package")
def tape(tmp_path_factory):
    """The folder of `tape_summary`'s page, in a site."""
    folder = tmp_path_factory.mktemp("site") / "tape"
    publish(tape_summary(), folder, name="The Archive")
    write_tape(folder / "video.mp4")
    (folder.parent / "index.html").write_text("<title>All videos</title>")
    return folder


@pytest.fixture
def film_at(film, serve):
    """The page's address: on file://, or from a server with a strict Content-Security-Policy."""

    def address(origin):
        if origin == "file":
            return (film / "index.html").as_uri()
        server = {"http": strict_server, "no-range": no_range_server}[origin]
        return serve(film.parents[1], server) + "any%20prefix%20%231/film/"

    return address
