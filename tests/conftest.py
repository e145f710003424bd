import json

import pytest
from click.testing import CliRunner
from hypothesis import settings

from semantic_scorer.cli import main
from tests.browser import chromium
from tests.samples import CASES, PREDICTIONS

settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def cli():
    """Run the command line in this process. An unexpected exception fails the test."""

    def run(*arguments, **options):
        return CliRunner().invoke(
            main, list(map(str, arguments)), catch_exceptions=False, **options
        )

    return run


@pytest.fixture
def write_jsonl(tmp_path):
    def write(name, rows):
        path = tmp_path / name
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        return path

    return write


@pytest.fixture
def score(cli, tmp_path):
    """Run `score`, and return its outcome and the report, which is `None` if there is none."""

    def run(*options, data=CASES, pred=PREDICTIONS):
        out = tmp_path / "report.json"
        outcome = cli("score", "--data", data, "--pred", pred, "--out", out, *options)
        return outcome, json.loads(out.read_bytes()) if out.exists() else None

    return run


@pytest.fixture
def write(tmp_path):
    """Write bytes, or text as UTF-8 with its line endings as they are."""

    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
