import json

import pytest

from semantic_scorer.records import MODES

# The model is mocked in the program that then starts Inspect's own command line.
INSPECT = """
import json
from pathlib import Path
from inspect_ai._cli.main import main
from inspect_ai.model import ModelOutput
from inspect_ai.model._providers.mockllm import MockLLM

async def generate(self, input, *arguments, **options):
    replies = json.loads(Path("replies.json").read_bytes())
    return ModelOutput.from_content("mockllm", replies[input[-1].text])

MockLLM.generate = generate
main()
"""


@pytest.fixture(scope="module")
def log(workspace):
    workspace.python(
        *("-c", INSPECT, "eval", "semantic_scorer/rationales", "--model", "mockllm/model"),
        *("-T", "data=cases.csv", "-T", "cache=false", "--epochs", 2),
        *("--log-dir", "logs", "--log-format", "json", "--display", "none"),
    )
    [path] = (workspace.folder / "logs").glob("*rationales*.json")
    return path


def test_task_scores_as_the_command_line_does(log, expected):
    written = json.loads(log.read_bytes())
    assert written["status"] == "success", written.get("error")
    results = {result["case_id"]: result for result in expected["results"]}
    assert len(written["samples"]) == 2 * len(results)
    for sample in written["samples"]:
        score, result = sample["scores"]["rubric"], results[str(sample["id"])]
        assert score.get("answer") == result["decision"]
        assert score["metadata"]["signature"] == expected["signature"]
        for mode in MODES:
            assert {**score["metadata"][mode], "score": round(score["value"][mode], 2)} == result[
                mode
            ]
    means = {s["name"]: s["metrics"]["mean"]["value"] for s in written["results"]["scores"]}
    for mode in MODES:
        assert round(means[mode], 2) == expected["summary"][mode]["mean"]


def test_scorer_rescores_a_log_with_other_options(workspace, log):
    workspace.python(
        *("-c", INSPECT, "score", log, "--scorer", "semantic_scorer/rubric"),
        *("-S", "data=cases.csv", "-S", "mode=strict", "-S", "weights={decision: 50}"),
        *("--action", "overwrite", "--output-file", "rescored.json", "--display", "none"),
    )
    samples = json.loads((workspace.folder / "rescored.json").read_bytes())["samples"]
    first = next(sample for sample in samples if str(sample["id"]) == "1")
    assert first["scores"]["rubric"]["value"] == {
        "strict": pytest.approx(50 + 25 / 3),
        "decision_accuracy": 1,
    }


def test_log_is_a_prediction_file(workspace, log, expected):
    summary = workspace.report(pred=log)["summary"]
    assert [summary[mode] for mode in MODES] == [expected["summary"][mode] for mode in MODES]
