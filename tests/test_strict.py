import pytest
from hypothesis import given
from hypothesis import strategies as st

from semantic_scorer import Case, Prediction, Scorer, Weights, read_cases
from semantic_scorer.matching.strict import StrictMatcher
from semantic_scorer.parsing.answer import parse_answer
from semantic_scorer.records import Point, Query
from tests.samples import ANSWERS, CASES


def match(kind, point, answer, share=1.0):
    [[found]] = StrictMatcher(share).match([Query(parse_answer(answer), (Point(kind, point),))])
    return found


@pytest.mark.parametrize(
    ("bullet", "answer", "matched"),
    [
        ("Physical state changed by impact", "IMPACT changed physical state", True),
        ("State changed", "The state is odd.\nSomething changed.", True),
        ("State changed", "The states changed", False),
        ("Still salty", "It is salty", False),
        ("Not repaired", "It was repaired", False),
        ("Ice melts", "The price melts", False),
        ("Glass can't heal", "glass can\u2019t heal", True),
        ("Glass can heal", "glass can't heal", False),
        ("Café fire", "cafe\u0301 \ufb01re", True),
        ("Straße 7", "STRASSE \uff17", True),
        ("X-ray", "an x ray", True),
        ("It is", "is it", True),
        ("It is", "it", False),
        ("???", "anything", False),
        ("Out of scope", "Decision: OUT_OF_SCOPE", False),
    ],
)
def test_bullet(bullet, answer, matched):
    assert match("bullet", bullet, answer).matched is matched


@pytest.mark.parametrize(
    ("answer", "matched"),
    [
        ("So the glass repaired itself.", True),
        ("It is false that **the glass** repaired itself", True),
        ("The glass, repaired itself", True),
        ("The glass quietly repaired itself", False),
        ("Glass repaired itself", False),
        ("Look at the glass. Repaired itself, they say.", False),
        ("- the glass\n- repaired itself", False),
    ],
)
def test_assumption(answer, matched):
    assert match("assumption", "The glass repaired itself", answer).matched is matched


def test_share_lowers_every_and_the_words_are_listed():
    found = match("bullet", "Later state must reflect damage", "Hm. The later state.", share=0.5)
    assert found.matched
    assert (found.found, found.missing) == (("later", "state"), ("reflect", "damage"))
    assert found.evidence.text == "The later state."


def test_evidence_spans_every_statement_that_a_match_needs():
    found = match("bullet", "glass broke", "Well. The glass fell. It broke. Sad.")
    assert found.evidence.text == "The glass fell. It broke."


@pytest.mark.parametrize("row", ANSWERS, ids=lambda row: row["kind"])
def test_awkward_answers(row):
    prediction = Prediction(row["case_id"], row["model_output"])
    result = Scorer(mode="strict").score(read_cases(CASES), [prediction]).results[0]
    got = {"decision": result.decision, "strict_score": round(result.strict.score, 2)}
    wanted = {name: value for name, value in row["expect"].items() if name in got}
    assert {name: got[name] for name in wanted} == wanted


@pytest.mark.parametrize(
    ("correct", "covered", "asserted", "score"),
    [
        (True, [True, True], [False], 95),
        (True, [True, False], [True, True], 57.5),
        (False, [True, False], [True], 0),
        (False, [True, True], [], 25),
        (True, [], [], 95),
        (False, [], [], 0),
    ],
)
def test_rubric(correct, covered, asserted, score):
    assert Weights().score(correct, covered, asserted) == score


@given(st.booleans(), st.lists(st.booleans(), min_size=1), st.lists(st.booleans()))
def test_covering_never_costs_and_asserting_never_pays(correct, covered, asserted):
    score = Weights().score
    middle = score(correct, covered, asserted)
    assert 0 <= score(correct, covered, [*asserted, True]) <= middle
    assert middle <= score(correct, [True, *covered[1:]], asserted) <= 95


def test_other_decision_labels_are_read():
    cases = [Case("a", "NOT_VALID", ("x",)), Case("b", "Valid", ("x",))]
    predictions = [Prediction("a", "Decision: not valid"), Prediction("b", "Verdict: VALID")]
    results = Scorer(mode="strict").score(cases, predictions).results
    assert [result.decision for result in results] == ["NOT_VALID", "Valid"]
