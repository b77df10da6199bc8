"""The editor's server: who may reach it, and what each address gives.

Every address begins with a token that only the person who started it has. No address holds a
path, except within the site: a page's files are found by its key.
"""

import secrets
from pathlib import Path
from threading import Thread

from flask import Flask, abort, jsonify, request
from werkzeug import Response
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer

from sitegen.editor import views
from sitegen.editor.routes import Editor
from sitegen.errors import SitegenError, explain
from sitegen.project.request import Request
from sitegen.site.server import LOOPBACK, local_app, local_server

POLICY = "default-src 'self'; media-src 'self' blob: http: https:; frame-ancestors 'none'"
LARGEST_REQUEST = 10_000_000
REFUSAL = "Open the editor by the whole address that `sitegen edit` gave when it last started.\n"


def editor_server(project: Path, port: int) -> tuple[BaseWSGIServer, str]:
    """A server that is bound to loopback but not yet serving, and the address to open."""
    if not project.is_file():
        raise SitegenError(
            f"{project}: there is no such project. Start one with `sitegen init FOLDER`."
        )
    project = project.absolute().parent.resolve() / project.name
    Request(project=project).stated  # noqa: B018 (a bad project file is better told at once)
    app, root = local_app(), f"/{secrets.token_urlsafe(16)}/"
    server = local_server(app, port)
    _guard(app, project, root)
    app.register_blueprint(Editor(project, root).blueprint(), url_prefix=root)

    @app.post(f"{root}close")
    def close() -> Response:
        response = jsonify(closed=True)
        response.call_on_close(Thread(target=server.shutdown).start)
        return response

    return server, f"http://{LOOPBACK}:{server.port}{root}"


def _guard(app: Flask, project: Path, root: str) -> None:
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_REQUEST

    @app.before_request
    def check() -> None:
        own = f"http://{request.host}"  # Flask refuses any host but this machine.
        token = f"{request.path}/".encode()[: len(root)]
        origin = request.origin or own * (request.method in ("GET", "HEAD"))
        if origin != own or not secrets.compare_digest(token, root.encode()):
            abort(Response(REFUSAL, 403, mimetype="text/plain"))

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers.setdefault("Cache-Control", "no-store")
        if not request.path.startswith(f"{root}site/"):  # A theme may load from elsewhere.
            response.headers["Content-Security-Policy"] = POLICY
        return response

    @app.errorhandler(Exception)
    def tell(error: Exception) -> HTTPException | tuple[Response | str, int]:
        if isinstance(error, HTTPException):
            return error
        status = 409 if isinstance(error, SitegenError | OSError) else 500
        message = views.plainly(project, explain("The editor", error))
        if request.method == "POST":
            return jsonify(error=message), status
        return views.render("trouble", project, root, message=message), status
