"""Serve the labelling page to this computer's own browser, and to nothing else."""

import os
import socket
from dataclasses import dataclass
from typing import Any

import msgspec
from flask import Flask, Response, request
from waitress.server import create_server

from semantic_scorer.errors import ResourceError, ScorerError
from semantic_scorer.labelling.session import Session
from semantic_scorer.labelling.store import ConflictError
from semantic_scorer.show.pages import render_page

HOST = "127.0.0.1"

_Reply = dict[str, Any] | tuple[dict[str, Any], int]


@dataclass(frozen=True, slots=True)
class _Change:
    answer: str
    point: int
    was: bool | None
    label: bool | None


def listen(port: int) -> socket.socket:
    """A socket on the loopback address. Port 0 is any free one."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise ResourceError(f"Port {port} cannot be used: {cause}. Try another --port.") from error


def serve(session: Session, listener: socket.socket) -> None:
    """Answer requests until Ctrl+C."""
    app = create_app(session, listener.getsockname()[1])
    create_server(app, sockets=[listener], max_request_body_size=4096).run()


def create_app(session: Session, port: int) -> Flask:
    app = Flask(__name__, static_folder=None)
    hosts = {name if port == 80 else f"{name}:{port}" for name in (HOST, "localhost")}
    page = render_page("label", path=session.store.path.name, grader=session.store.grader)

    @app.before_request
    def refuse_strangers() -> _Reply | None:
        # A site that points its own name at the loopback address is its own origin, so the host
        # needs checking too.
        host = request.headers.get("Host")
        if host not in hosts or request.origin not in (None, f"http://{host}"):
            return {"error": f"Only the page at http://{HOST}:{port}/ may ask this."}, 403
        return None

    @app.after_request
    def keep_private(response: Response) -> Response:
        response.headers["Cache-Control"] = "no-store"
        response.headers["Content-Security-Policy"] = "frame-ancestors 'none'"
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    @app.errorhandler(ScorerError)
    def explain(error: ScorerError) -> _Reply:
        return {"error": str(error)}, 409 if isinstance(error, ConflictError) else 500

    @app.get("/")
    def home() -> str:
        return page

    @app.get("/answer")
    def answer() -> _Reply:
        return session.view(request.args.get("key"))

    @app.post("/label")
    def label() -> _Reply:
        # Another site's form cannot send this content type, even from a browser with no Origin.
        if not request.is_json:
            return {"error": "Send application/json."}, 415
        try:
            change = msgspec.json.decode(request.get_data(), type=_Change)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            return {"error": f"Not a label: {error}."}, 400
        task = session.task(change.answer)
        if not 0 <= change.point < len(task.case.points):
            return {"error": f"This answer has no point {change.point}."}, 400
        session.store.change(task, change.point, change.was, change.label)
        return session.view(task.key)

    return app
