"""A promptfoo assertion, and a generator of the tests that it grades."""

import json
import re
from collections.abc import Mapping
from typing import Any

from semantic_scorer.errors import InputError
from semantic_scorer.plugins.grader import Grader, explain
from semantic_scorer.rubric import verdicts

__all__ = ["generate_tests", "get_assert"]

_TEMPLATE_OPENING = re.compile(r"\{(?=[{%#])|#(?=\})")


def generate_tests(config: Mapping[str, Any] | None = None) -> list[dict[str, Any]]:
    """A test for each case, with the variables `case_id` and `prompt`."""
    grader = Grader(**config or {})
    return [
        {"vars": {"case_id": case.case_id, "prompt": _literal(grader.prompt(case))}}
        for case in grader.cases.values()
    ]


def get_assert(output: object, context: Mapping[str, Any]) -> dict[str, Any]:
    """Passes on a correct decision with no disallowed assumption. The score is from 0 to 1."""
    if "case_id" not in context["vars"]:
        raise InputError("The test needs a variable case_id that names its case.")
    grader = Grader(**context.get("config") or {})
    # promptfoo parses structured output before it reaches an assertion.
    text = output if isinstance(output, str) else json.dumps(output, ensure_ascii=False)
    result = grader.grade(context["vars"]["case_id"], text)
    grade = result.semantic or result.strict
    return {
        "pass": bool(grade and result.decision_correct and not any(verdicts(grade.assumptions))),
        "score": grade.score / 100 if grade else 0.0,
        "reason": explain(result),
        "namedScores": grader.metrics(result),
        "metadata": {"signature": grader.signature},
    }


def _literal(text: str) -> str:
    """promptfoo renders variables as templates, and a scenario may be about one."""
    return _TEMPLATE_OPENING.sub(r'{{ "\g<0>" }}', text)
