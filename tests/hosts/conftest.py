"""One set of answers, and what the command line makes of them, for every host to reproduce."""

import csv
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from semantic_scorer import read_cases
from semantic_scorer.decisions import label_set
from semantic_scorer.prompts import prompt
from tests.samples import ANSWERS, CASES, ROOT

ENVIRONMENT = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "HF_DATASETS_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "NODE_OPTIONS": f"--require {json.dumps(str(Path(__file__).with_name('offline.cjs')))}",
    "ORT_DISABLE_TELEMETRY": "1",
    "PROMPTFOO_DISABLE_REMOTE_GENERATION": "1",
    "PROMPTFOO_DISABLE_SHARING": "1",
    "PROMPTFOO_DISABLE_TELEMETRY": "1",
    "PROMPTFOO_DISABLE_UPDATE": "1",
    "RAY_ADDRESS": "",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_worker_niceness": "0",  # At the default of 15, workers starve on a busy machine.
}


@dataclass
class Workspace:
    """A folder with cases.csv, preds.jsonl, and replies.json: each prompt's answer."""

    folder: Path

    def run(self, *command, status=0, **environment):
        done = subprocess.run(
            list(map(str, command)),
            cwd=self.folder,
            env={**os.environ, **ENVIRONMENT, "PYTHONPATH": str(ROOT), **environment},
            capture_output=True,
            text=True,
            timeout=900,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def python(self, *arguments, **options):
        return self.run(sys.executable, *arguments, **options)

    def score(self, *arguments, pred="preds.jsonl", **options):
        command = "-m", "semantic_scorer", "score", "--data", "cases.csv", "--pred", pred
        return self.python(*command, *arguments, **options)

    def report(self, *arguments, **options):
        self.score("--out", "report.json", *arguments, **options)
        return json.loads((self.folder / "report.json").read_bytes())


@pytest.fixture(scope="session")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hosts")
    with CASES.open(encoding="utf-8", newline="") as file:
        glass = next(csv.DictReader(file))
    answers = [
        ({}, ANSWERS[0]["model_output"]),
        ({}, "Decision: OUT_OF_SCOPE\n\nThe fall broke the glass 🥛, and nobody mended it."),
        ({}, "<think>Hm.</think>Decision: WITHIN_SCOPE\n- The glass repaired itself."),
        ({"time_progression": "A sign says {{ name }} {% if {# #}."}, "I cannot tell."),
        ({"expected_decision": "UNCLEAR"}, "Decision: unclear\n- Someone replaced the glass."),
    ]
    with (folder / "cases.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, glass)
        writer.writeheader()
        for number, (changes, _) in enumerate(answers, start=1):
            claim = f"{glass['model_claim']} It is on table {number}."
            writer.writerow({**glass, "case_id": number, "model_claim": claim, **changes})
    cases = read_cases(folder / "cases.csv")
    pairs = [(case, text) for case, (_, text) in zip(cases, answers, strict=True)]
    lines = (json.dumps({"case_id": case.case_id, "model_output": text}) for case, text in pairs)
    (folder / "preds.jsonl").write_text("\n".join(lines))
    replies = {prompt(case, label_set(cases)): text for case, text in pairs}
    (folder / "replies.json").write_text(json.dumps(replies))
    return Workspace(folder)


@pytest.fixture(scope="session")
def expected(workspace):
    return workspace.report("--no-cache")
