"""One way to drive Chromium, Firefox and WebKit, for the tests that run in all three."""

import io
import json
import os
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from urllib.request import ProxyHandler, Request, build_opener

from PIL import Image, ImageGrab

from tests.browser.pages import BITS, VIDEO

KEYS = {"Home": "\ue011", "End": "\ue010", "ArrowLeft": "\ue012", "ArrowRight": "\ue014"}


class Driver:
    """`js` evaluates an expression."""

    def wait_for(self, expression):
        wait_until(lambda: bool(self.js(expression)), True)

    def expect_frame(self, number):
        """The video comes to rest, and then has this frame of `write_film` on the screen."""
        self.wait_for(f"(v => v.paused && !v.seeking && v.readyState > 1)({VIDEO})")
        wait_until(self._frame_shown, number)

    def _frame_shown(self):
        picture = self.picture_of("video").convert("L")
        across = [(bit + 0.5) / BITS * picture.width for bit in range(BITS)]
        row = picture.height * 0.45  # Below the buttons, above the captions.
        return sum((picture.getpixel((x, row)) > 128) << bit for bit, x in enumerate(across))


def wait_until(read, expected):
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

    def press(self, selector, key, times=1):
        self.page.focus(selector)
        for _ in range(times):
            self.page.keyboard.press(key)

    def picture_of(self, selector):
        return Image.open(io.BytesIO(self.page.locator(selector).screenshot()))


class FirefoxDriver(Driver):
    def __init__(self, marionette):
        self.marionette = marionette

    def js(self, expression):
        return self.marionette.execute_script(f"return {expression}", sandbox=None)

    def open(self, address):
        self.marionette.navigate(address)

    def leave(self):
        self.open("about:blank")

    def click(self, selector, place=0):
        self.marionette.find_elements("css selector", selector)[place].click()

    def press(self, selector, key, times=1):
        self.js(f"document.querySelector('{selector}').focus()")
        keyboard = self.marionette.actions.sequence("key", "keyboard")
        for _ in range(times):
            keyboard.key_down(KEYS[key]).key_up(KEYS[key])
        keyboard.perform()

    def picture_of(self, selector):
        element = self.marionette.find_element("css selector", selector)
        png = self.marionette.screenshot(element, format="binary", scroll=False)
        return Image.open(io.BytesIO(png))


class WebKitDriver(Driver):
    """WebKitGTK, by the WebDriver protocol (https://www.w3.org/TR/webdriver2/)."""

    def __init__(self, address, display):
        self._address, self._display = address, display
        options = {"webkitgtk:browserOptions": {"args": ["--automation"]}}
        session = self._ask("session", capabilities={"alwaysMatch": options})
        self._address += f"session/{session['sessionId']}/"
        self._ask("window/rect", x=0, y=0, width=1280, height=860)

    def _ask(self, command, method="POST", **body):
        request = Request((self._address + command).rstrip("/"), json.dumps(body).encode())
        request.method = method
        with build_opener(ProxyHandler({})).open(request, timeout=60) as answer:
            return json.load(answer)["value"]

    def quit(self):
        self._ask("", method="DELETE")

    def js(self, expression):
        return self._ask("execute/sync", script=f"return {expression}", args=[])

    def open(self, address):
        self._ask("url", url=address)

    def leave(self):
        self.open("about:blank")

    def click(self, selector, place=0):
        [name] = self._ask("elements", using="css selector", value=selector)[place].values()
        self._ask(f"element/{name}/click")

    def press(self, selector, key, times=1):
        self.js(f"document.querySelector('{selector}').focus()")
        keys = [{"type": way, "value": KEYS[key]} for way in ("keyDown", "keyUp")] * times
        self._ask("actions", actions=[{"type": "key", "id": "keyboard", "actions": keys}])

    def picture_of(self, selector):
        """From the display, since WebKit's own screenshots leave out the video."""
        box = self.js(f"document.querySelector('{selector}').getBoundingClientRect().toJSON()")
        toolbar = self.js("outerHeight - innerHeight")
        edges = (box["left"], box["top"] + toolbar, box["right"], box["bottom"] + toolbar)
        return ImageGrab.grab(xdisplay=self._display).crop(edges)


@contextmanager
def webkit_session(xvfb, webdriver):
    """Start these two programs, and give a driver for a browser on the first one's display."""
    with ExitStack() as running:

        def start(*command, **options):
            process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **options)
            running.enter_context(process)
            running.callback(process.terminate)
            return process

        screen = ("-screen", "0", "1280x900x24", "-nolisten", "tcp")
        server = start(xvfb, "-displayfd", "1", *screen, stdout=subprocess.PIPE, text=True)
        display = f":{server.stdout.readline().strip()}"
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        # Without a graphics card, OpenGL often leaves any paused <video> blank after a seek.
        settings = {"DISPLAY": display, "WEBKIT_GST_DISABLE_GL_SINK": "1"}
        start(webdriver, f"--port={port}", env=os.environ | settings)
        wait_until(lambda: _is_listening(port), True)
        driver = WebKitDriver(f"http://127.0.0.1:{port}/", display)
        running.callback(driver.quit)
        yield driver


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
