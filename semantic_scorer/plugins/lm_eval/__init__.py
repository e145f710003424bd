"""The functions behind the lm-evaluation-harness task in this folder."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from semantic_scorer.plugins.grader import Grader


def load_cases(semantic_scorer: Mapping[str, Any] | None = None, **_: Any) -> dict[str, Any]:
    """Our options have a key of their own, because the harness mixes the model's into metadata."""
    from datasets import Dataset

    # Only the document reaches `process_results`, so it carries the options.
    options = json.dumps(semantic_scorer or {})
    grader = _grader(options)
    documents = [
        {
            "case_id": case.case_id,
            "prompt": grader.prompt(case),
            "expected_decision": case.expected_decision,
            "options": options,
            "signature": grader.signature,
        }
        for case in grader.cases.values()
    ]
    return {"test": Dataset.from_list(documents)}


def process_results(doc: Mapping[str, str], results: Sequence[str]) -> dict[str, float]:
    grader = _grader(doc["options"])
    return grader.metrics(grader.grade(doc["case_id"], results[0]))


@cache
def _grader(options: str) -> Grader:
    return Grader(**json.loads(options))
