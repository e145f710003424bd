"""An Inspect task and scorer, which Inspect finds through the `inspect_ai` entry point."""

import math
from typing import Any

import msgspec
from anyio import to_thread
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import TaskState, generate

from semantic_scorer.plugins.grader import Grader, explain

__all__ = ["rationales", "rubric"]


@task
def rationales(data: str | None = None, **options: Any) -> Task:
    """Ask the model about each case in `data`, and score its answers with `rubric`."""
    grader = Grader(data, **options)
    samples = [
        Sample(
            grader.prompt(case),
            id=case.case_id,
            target=case.expected_decision,
            metadata={"risk_level": case.risk_level},
        )
        for case in grader.cases.values()
    ]
    return Task(dataset=samples, solver=generate(), scorer=rubric(data, **options))


@scorer(metrics={"*": [mean(), stderr()]})
def rubric(data: str | None = None, **options: Any) -> Scorer:
    """Score samples whose ids are those of the cases in `data`."""
    grader = Grader(data, **options)

    def graded(state: TaskState) -> Score:
        result = grader.grade(state.sample_id, state.output.completion)
        values = grader.metrics(result)
        details = msgspec.to_builtins(result)
        return Score(
            # Inspect leaves NaN out of its metrics.
            value=values if result.error is None else dict.fromkeys(values, math.nan),
            answer=result.decision,
            explanation=explain(result),
            metadata={
                "signature": grader.signature,
                **{name: details[name] for name in ("flags", "strict", "semantic")},
            },
        )

    async def score(state: TaskState, target: Target) -> Score:
        # The models would otherwise hold up every request in the event loop.
        return await to_thread.run_sync(graded, state)

    return score
