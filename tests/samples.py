"""Where the tests' files are."""

import json
from pathlib import Path

ROOT = Path(__file__).parent.parent
INPUTS = ROOT / "tests" / "inputs"
CASES = INPUTS / "cases.csv"
PREDICTIONS = INPUTS / "files" / "preds.jsonl"
ANSWERS = [json.loads(line) for line in (INPUTS / "answers.jsonl").read_bytes().splitlines()]
