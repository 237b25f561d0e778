"""The page's server. It listens on loopback, and answers only its own page with this launch's token."""

import secrets
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Any

from flask import Flask, Response, abort, jsonify, request, send_file
from werkzeug.exceptions import HTTPException
from werkzeug.serving import WSGIRequestHandler, make_server

from seedset.errors import SeedsetError
from seedset.store import sources
from seedset.web.actions import ACTIONS, Download
from seedset.web.jobs import Job, Lane
from seedset.workspace import Workspace

_PATIENCE = 0.4  # seconds that a request waits for its job before it reports progress
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _Quiet(WSGIRequestHandler):
    def log_request(self, *_: Any, **__: Any) -> None:
        pass


class Server:
    def __init__(self, path: Path, listening: socket.socket) -> None:
        self.path, self.port, self.token = path, listening.getsockname()[1], secrets.token_urlsafe(32)
        # A browser keeps the fragment to itself, so the token is in no request line and no referrer.
        self.url = f"http://127.0.0.1:{self.port}/#token={self.token}"
        self._lanes = {name: Lane(path) for name in {lane for lane, _ in ACTIONS.values() if lane}}
        self._jobs: dict[str, Job] = {}
        app = Flask(__name__)
        app.config["MAX_CONTENT_LENGTH"] = 2**22
        app.before_request(self._check)
        app.after_request(_secured)
        app.register_error_handler(HTTPException, lambda error: (jsonify(error=error.description), error.code))
        app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
        app.add_url_rule("/api/<action>", "start", self._start, methods=["POST"])
        app.add_url_rule("/api/jobs/<job_id>", "follow", self._follow, methods=["GET", "DELETE"])
        self._http = make_server("127.0.0.1", 0, app, threaded=True, request_handler=_Quiet, fd=listening.fileno())
        self._thread = Thread(target=self._http.serve_forever, args=(0.1,), daemon=True)
        self._thread.start()

    def wait(self) -> None:
        """Until Ctrl-C, or a request to terminate."""
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            while self._thread.is_alive():
                self._thread.join(0.5)

    def close(self) -> None:
        self._http.shutdown()
        for job in list(self._jobs.values()):
            job.cancelled = True
        for lane in self._lanes.values():
            lane.close()

    def _check(self) -> None:
        """The Host check stops DNS rebinding, the Origin check other sites, and the token other users and programs."""
        host = request.headers.get("Host")
        if host not in (f"127.0.0.1:{self.port}", f"localhost:{self.port}"):
            abort(403, "Open the address that `seedset review` printed.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "Only seedset's own page may ask this.")
        given = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if request.endpoint not in ("page", "static") and not secrets.compare_digest(
            given.encode(), self.token.encode()
        ):
            abort(401, "Open the address that `seedset review` printed. It is different each time.")

    def _start(self, action: str) -> Response:
        if action not in ACTIONS:
            abort(404, f"There is no action {action!r}.")
        if not isinstance(arguments := request.get_json(), dict):
            abort(400, "The arguments must be a JSON object.")
        lane, function = ACTIONS[action]
        job = Job(partial(function, **arguments))
        self._jobs[job.id] = job
        if lane:
            self._lanes[lane].submit(job)
        else:
            with Workspace(self.path) as workspace:
                job.run(workspace)
        return self._follow(job.id)

    def _follow(self, job_id: str) -> Response:
        if not (job := self._jobs.get(job_id)):
            abort(404, "That work has ended.")
        if request.method == "DELETE":
            job.cancelled = True
            del self._jobs[job_id]
            return jsonify(result=None)
        if not job.done.wait(_PATIENCE):
            return jsonify(job=job.id, progress=job.progress)
        self._jobs.pop(job_id, None)
        if job.error:
            abort(422, job.error)
        if isinstance(job.result, Download):
            return send_file(job.result.file, "application/octet-stream", True, job.result.name)
        return jsonify(result=job.result, notes=job.notes)


def _secured(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if request.path.endswith(".js") and response.status_code == 200:
        response.mimetype = "text/javascript"  # Windows may have another type on record, which modules refuse.
    return response


@contextmanager
def serving(path: Path, port: int = 0) -> Iterator[Server]:
    """Serve a workspace from a thread. Port 0 is any free one."""
    with Workspace(path) as workspace:
        sources.require_documents(workspace.db)
        try:
            listening = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            raise SeedsetError(f"Port {port} cannot be used: {error.strerror}. Leave --port out.") from error
        with listening:
            server = Server(workspace.path, listening)
            try:
                yield server
            finally:
                server.close()
