"""Reports built from given verdicts, so that what shows them is tested without a model."""

from dataclasses import replace

from semantic_scorer import Case, Prediction, Scorer
from semantic_scorer.profiles import choose_calibration
from semantic_scorer.records import MODES, Result, SemanticMatch, Span, StrictMatch
from semantic_scorer.report import CalibrationUsed, Thresholds
from semantic_scorer.rubric import Weights
from semantic_scorer.scoring import numbered
from semantic_scorer.summary import Tally

HOSTILE = '=1+1 </script><!-- <img src=x onerror=alert(1)> "{{ 7 }}" a|b \x1b[31m'

CASE = Case(
    "glass",
    "OUT_OF_SCOPE",
    bullets=("Glass broke", "Damage is permanent"),
    assumptions=("Someone replaced it", "It healed"),
    initial_state="A glass stands on a table.",
    risk_level="low",
)


def graded(strict, semantic, *, case=CASE, correct=True, output="It fell.", evidence=None):
    """A result from each mode's verdicts on the case's points. Semantic ones are probabilities."""
    evidence = evidence or output
    start = output.index(evidence)
    span = Span(start, start + len(evidence), evidence)
    texts = [point.text for point in case.points]
    by_words = [
        StrictMatch(text, bool(found), span if found else None, (), ())
        for text, found in zip(texts, strict, strict=True)
    ]
    by_meaning = [
        SemanticMatch(text, value >= 0.5, span, 0.3, float(value))
        for text, value in zip(texts, semantic, strict=True)
    ]
    return Result(
        case.case_id,
        0,
        "scored",
        model_output=output,
        decision=case.expected_decision if correct else "WITHIN_SCOPE",
        decision_correct=correct,
        strict=Weights().grade(case, correct, by_words),
        semantic=Weights().grade(case, correct, by_meaning),
    )


def report_of(results, cases=(CASE,), name="run"):
    """A report in both modes, with both thresholds at a probability of 0.5."""
    strict = Scorer(mode="strict").score(cases, [Prediction(cases[0].case_id)], name=name)
    run = replace(
        strict.run,
        modes=MODES,
        pipeline=choose_calibration("balanced", None, None, None).pipeline,
        calibration=CalibrationUsed("given", "0", {"model": 1}),
        thresholds=Thresholds(0.5, 0.5),
    )
    results = tuple(numbered([case.case_id for case in cases], results))
    tally = Tally(cases, MODES, run.weights)
    for result in results:
        tally.add(result)
    return replace(strict, run=run, summary=tally.summary(), results=results)
