"""Files that the harnesses really wrote, less their events and stack traces."""

import sys

import pytest

from semantic_scorer import InputError, read_predictions
from tests.samples import INPUTS, PREDICTIONS

HOSTS = INPUTS / "hosts"
EXAMPLE = read_predictions(PREDICTIONS)[0]


@pytest.mark.parametrize("name", ["inspect.json", "inspect.eval"])
def test_inspect(name):
    if name.endswith(".eval"):
        pytest.importorskip("inspect_ai")
    first, second, cut_short, failed = read_predictions(HOSTS / name)
    assert first == EXAMPLE
    assert (second.case_id, second.error) == ("WM-STC-0002", None)
    assert (cut_short.case_id, cut_short.flags) == (EXAMPLE.case_id, ("truncated",))
    assert failed.error == "RuntimeError('the provider is down')"


def test_an_eval_log_without_inspect_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "inspect_ai.log", None)
    with pytest.raises(InputError, match="pip install inspect-ai"):
        read_predictions(HOSTS / "inspect.eval")


@pytest.mark.parametrize("name", ["promptfoo.json", "promptfoo.jsonl"])
def test_promptfoo(name):
    with pytest.raises(InputError, match="flaky#1, good#0"):
        read_predictions(HOSTS / name)
    assert read_predictions(HOSTS / name, run="good#0")[0] == EXAMPLE
    failed_assertion, failed_request = read_predictions(HOSTS / name, run="flaky#1")
    assert failed_assertion.model_output.endswith("The glass repaired itself")
    assert failed_assertion.error is None
    assert "Rate limit exceeded" in failed_request.error


def test_lm_eval():
    with pytest.raises(InputError, match="label, whole"):
        read_predictions(HOSTS / "lm-eval.jsonl")
    first, second = read_predictions(HOSTS / "lm-eval.jsonl", run="label")
    assert (first, second.case_id) == (EXAMPLE, "WM-STC-0002")
