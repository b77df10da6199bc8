"""An editor to test, and the requests that its pages make."""

import html
import json
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from http.client import HTTPConnection
from threading import Thread
from urllib.parse import urlsplit

from sitegen.curation.passages import subtitles_between
from sitegen.editor import materials
from sitegen.editor.app import editor_server
from sitegen.summary import Subtitles


class Client:
    def __init__(self, address):
        self.address = address
        _, self.host, self.root, *_ = urlsplit(address)

    def request(self, path, body=None, **headers):
        """Post if there is a body. A path that does not start with / follows the token."""
        connection = HTTPConnection(self.host)
        if body is not None:
            headers = {"Origin": f"http://{self.host}"} | headers
        connection.request(
            "GET" if body is None else "POST",
            path if path.startswith("/") else self.root + path,
            None if body is None else json.dumps(body),
            {name: value for name, value in headers.items() if value},
        )
        with connection.getresponse() as response:
            return response.status, response.read()

    def page(self, path=""):
        """The page's text, once it has no more to wait for."""
        deadline = time.monotonic() + 120
        while (answer := self.request(path))[0] == 202:
            assert time.monotonic() < deadline
        return html.unescape(answer[1].decode())

    def post(self, path, body=()):
        return json.loads(self.request(path, body)[1])

    def open(self, title):
        found = re.search(rf'href="(videos/[^"]+)" dir="auto">{re.escape(title)}<', self.page())
        return Video(self, found[1])

    def plan(self):
        self.post("publish/plan")
        return self.page("publish/")

    def publish(self, accept=(), plan=None):
        shown = re.search(r'name="plan" value="(\w+)"', plan or self.plan())[1]
        answer = self.post("publish/build", {"plan": shown, "accept": accept})
        return answer.get("error") or self.page("publish/")


class Video:
    def __init__(self, client, path):
        self.client, self.path = client, path
        self.text = client.page(path)
        found = re.search(r'id="data">(.*)</script>', self.text)
        self.data = found and json.loads(found[1])

    def edit(self, action, **fields):
        """Return the refusal, if there is one."""
        answer = self.client.post(f"{self.path}edit", {"action": action, **fields})
        self.data = answer.get("data") or self.data
        return answer.get("error")

    def do(self, action, **fields):
        assert self.edit(action, **fields) is None


@contextmanager
def serving(project):
    server, address = editor_server(project, 0)
    with server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield Client(address)
        server.shutdown()


@contextmanager
def command(folder):
    """`sitegen edit` as its own process, which is killed at the end. Gives that and the address."""
    words = [sys.executable, "-m", "sitegen", "edit", "--no-browser"]
    with subprocess.Popen(words, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.kill()


def as_if_recognised(monkeypatch, cues, screen_text=()):
    """Give every page that the editor opens these lines of speech and this text, with no model."""
    plain, track = materials.material, Subtitles("en", tuple(cues), automatic=True)

    def material(review, step, item, **options):
        found = plain(review, step, item, **options)
        tracks = (subtitles_between(track, item.span.start, item.span.end),)
        changes = {"subtitles": tracks, "screen_text": tuple(screen_text)}
        return found and replace(found, summary=replace(found.summary, **changes))

    monkeypatch.setattr(materials, "material", material)
