"""`hf://` addresses, through huggingface_hub against a stand-in for the hub on this machine."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.samples import CASES, PREDICTIONS, ROOT

COMMIT = "a" * 40
FILES = {"one": ["README.md", "data/cases.csv"], "two": ["train.csv", "test.csv"]}


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        match self.path.partition("?")[0].strip("/").split("/"):
            case ["api", "datasets", "me", name, "tree", _] if name in FILES:
                files = [{"type": "file", "path": p, "size": 1, "oid": "0"} for p in FILES[name]]
                self.reply(200, json.dumps(files).encode())
            case ["datasets", "me", "one", "resolve", _, "data", "cases.csv"]:
                self.reply(200, CASES.read_bytes())
            case ["datasets", "me", "one", *_]:
                self.reply(404, b"", "EntryNotFound")
            case ["datasets", "me", "down", *_]:
                self.reply(403, b"")
            case _:
                self.reply(404, b"", "RepoNotFound")

    do_HEAD = do_GET

    def reply(self, status, body, error=""):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("X-Error-Code", error)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)


@pytest.fixture(scope="module")
def endpoint():
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("address", "exit_code", "message"),
    [
        ("datasets/me/one@v2/data/cases.csv", 0, "80.42"),
        ("datasets/me/one", 0, "80.42"),
        ("datasets/me/two", 2, "Its data files: train.csv, test.csv"),
        ("datasets/me/one/other.csv", 2, "no such dataset, revision or file"),
        ("datasets/me/down/cases.csv", 3, "could not be downloaded"),
        ("me/one", 2, "write it as hf://datasets/OWNER/NAME"),
    ],
)
def test_address(endpoint, tmp_path, address, exit_code, message):
    # huggingface_hub reads its settings on import, so this takes a process of its own.
    settings = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    settings |= {"HF_ENDPOINT": endpoint, "HF_HOME": str(tmp_path), "no_proxy": "127.0.0.1"}
    options = ["--data", f"hf://{address}", "--pred", PREDICTIONS, "--mode", "strict"]
    command = [sys.executable, "-m", "semantic_scorer", "score", *options]
    done = subprocess.run(command, env=settings, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == exit_code, done.stderr
    assert message in (done.stderr if exit_code else done.stdout)
