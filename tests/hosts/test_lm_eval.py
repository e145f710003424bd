import json

from semantic_scorer.records import MODES

# The model is mocked in the program that then starts the harness's own command line.
HARNESS = """
import json
from pathlib import Path
from lm_eval.__main__ import cli_evaluate
from lm_eval.models.dummy import DummyLM

replies = json.loads(Path("replies.json").read_bytes())
DummyLM.generate_until = lambda self, requests: [replies[request.args[0]] for request in requests]
cli_evaluate()
"""


def test_task_scores_as_the_command_line_does(workspace, expected):
    folder = workspace.python("-m", "semantic_scorer.plugins.lm_eval").stdout.strip()
    metadata = {"semantic_scorer": {"data": "cases.csv", "cache": False}}
    workspace.python(
        *("-c", HARNESS, "run", "--model", "dummy", "--tasks", "semantic_scorer"),
        *("--include_path", folder, "--metadata", json.dumps(metadata)),
        *("--log_samples", "--output_path", "harness"),
    )
    [log] = workspace.folder.glob("harness/*/samples_*.jsonl")
    samples = [json.loads(line) for line in log.read_bytes().splitlines()]
    [results] = workspace.folder.glob("harness/*/results_*.json")
    means = json.loads(results.read_bytes())["results"]["semantic_scorer"]
    assert {sample["doc"]["signature"] for sample in samples} == {expected["signature"]}
    for mode in MODES:
        scores = [result[mode]["score"] for result in expected["results"]]
        assert [round(sample[mode], 2) for sample in samples] == scores
        assert round(means[f"{mode},none"], 2) == expected["summary"][mode]["mean"]
    assert workspace.report(pred=log)["results"] == expected["results"]
