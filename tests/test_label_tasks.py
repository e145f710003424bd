from collections import Counter

import pytest

from semantic_scorer import Case, Prediction, Scorer
from semantic_scorer.labelling.tasks import choose_tasks
from tests.labelling import GLASS, ICE, TWO_CASES, tasks_for

CLEAR, DOUBTFUL = "Nothing relevant", "Warm air, enough time, kitchen"
OUTPUTS = [f"{text} {number}" for number in range(600) for text in (CLEAR, DOUBTFUL)]


def drawn(tasks):
    return [task.output for task in tasks if task.selection == "random"]


def test_the_random_share_is_uniform_wherever_the_person_stops():
    tasks = tasks_for(OUTPUTS)
    for stop in (300, 600, 1200):
        sample = drawn(tasks[:stop])
        error = 0.5 / len(sample) ** 0.5
        assert len(sample) / stop == pytest.approx(0.33, abs=0.05)
        assert sum(DOUBTFUL in text for text in sample) / len(sample) == pytest.approx(
            0.5, abs=3 * error
        )
    assert all(DOUBTFUL in t.output for t in tasks[:300] if t.selection == "informative")


def test_the_draw_ignores_the_scorer_the_file_order_and_the_other_answers():
    outputs = OUTPUTS[:100]
    sample = drawn(tasks_for(outputs))
    other_rubric = Case(ICE.case_id, ICE.expected_decision, ("Nothing relevant at all here",))
    assert drawn(tasks_for(outputs, other_rubric)) == sample
    assert drawn(tasks_for(outputs[::-1])) == sample
    assert [text for text in drawn(tasks_for(OUTPUTS[:200])) if text in outputs] == sample


@pytest.mark.parametrize(("share", "selection"), [(0, "informative"), (1, "random")])
def test_the_share_may_be_none_or_all(share, selection):
    assert Counter(t.selection for t in tasks_for(OUTPUTS[:20], share=share)) == {selection: 20}


def test_each_distinct_answer_with_points_is_offered_once():
    bare = Case("bare", "WITHIN_SCOPE")
    predictions = [
        *(Prediction(ICE.case_id, text) for text in ("same", "same", "")),
        Prediction(GLASS.case_id, "same"),
        Prediction(GLASS.case_id, error="timeout"),
        Prediction("bare", "no points"),
    ]
    report = Scorer(mode="strict").score([*TWO_CASES, bare], predictions)
    tasks = choose_tasks(report.cases, report.results, report.run, 0.5)
    offered = sorted((task.case.case_id, task.output) for task in tasks)
    assert offered == [(GLASS.case_id, "same"), (ICE.case_id, ""), (ICE.case_id, "same")]


def test_an_answer_near_the_threshold_comes_before_clear_ones():
    case = Case("ice", "WITHIN_SCOPE", ("Warm air melts the ice",))
    outputs = ["The ice thaws in the heat.", "It is a hot room.", "Somebody washed the plate."]
    for task in tasks_for(outputs, case, profile="cosine"):
        ordered = tasks_for(
            outputs, case, 0, profile="cosine", bullet_threshold=task.matches[0].cosine
        )
        assert ordered[0].output == task.output
