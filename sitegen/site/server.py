"""Serving to this machine alone: a site's preview, and the editor."""

import logging
import socket
from pathlib import Path

from flask import Flask, abort, redirect, request, send_file
from werkzeug import Response
from werkzeug.serving import BaseWSGIServer, make_server

from sitegen.errors import SitegenError

LOOPBACK = "127.0.0.1"
# Python's own table lacks some of these, and on Windows the registry can spoil the others.
CONTENT_TYPES = {
    ".css": "text/css",
    ".csv": "text/csv",
    ".js": "text/javascript",
    ".vtt": "text/vtt",
    ".webp": "image/webp",
}


def local_app() -> Flask:
    """An application that a web page cannot reach by pointing its own name at this machine."""
    app = Flask(__name__, static_folder=None)
    app.config["TRUSTED_HOSTS"] = [LOOPBACK, "localhost"]
    return app


def local_server(app: Flask, port: int) -> BaseWSGIServer:
    """A server that is bound to loopback but not yet serving. Port 0 takes any free one."""
    logging.getLogger("werkzeug").setLevel(logging.CRITICAL)  # Only the command line prints.
    try:
        # Werkzeug would end the program if it failed to bind the port itself.
        with socket.create_server((LOOPBACK, port)) as bound:
            port = bound.getsockname()[1]
            return make_server(LOOPBACK, port, app, threaded=True, fd=bound.fileno())
    except (OSError, OverflowError) as error:
        raise SitegenError(f"Port {port} cannot be used ({error}). Choose another.") from error


def preview_app(site: Path) -> Flask:
    if not site.is_dir():
        raise SitegenError(f"{site}: there is no such folder. Build the site first.")
    app = local_app()

    @app.get("/")
    @app.get("/<path:name>")
    def file(name: str = "") -> Response:
        return send_from_site(site, name)

    return app


def preview_server(site: Path, port: int) -> BaseWSGIServer:
    return local_server(preview_app(site), port)


def send_from_site(site: Path, name: str) -> Response:
    """One of the site's files, but no listing, no dot-file and nothing that a link leads out to."""
    try:
        site = site.resolve()
        path = _public(site, site / name)
        if not path.is_dir():
            return send(path)
        if request.path.endswith("/"):
            return send(_public(site, path / "index.html"))
    except (OSError, ValueError, RuntimeError):
        abort(404)
    return redirect(request.url.replace(request.base_url, f"{request.base_url}/", 1))


def send(path: Path) -> Response:
    """A file, or the range of it that a player asks for."""
    return send_file(path, CONTENT_TYPES.get(path.suffix))


def _public(site: Path, path: Path) -> Path:
    """Raise ValueError if the path, or where it links to, is hidden or outside the site."""
    _refuse_hidden(path.relative_to(site))
    target = path.resolve()
    _refuse_hidden(target.relative_to(site))
    return target


def _refuse_hidden(path: Path) -> None:
    if any(part.startswith(".") for part in path.parts):
        raise ValueError(path)
