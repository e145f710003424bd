"""All that the plug-ins do without their hosts. tests/hosts runs them for real."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from semantic_scorer import InputError, Prediction, Scorer, limits, match_points, read_cases
from semantic_scorer.plugins.grader import Grader, explain
from semantic_scorer.plugins.lm_eval import process_results
from semantic_scorer.plugins.promptfoo import generate_tests, get_assert
from semantic_scorer.records import MODES
from tests.samples import ANSWERS, CASES

GLASS = read_cases(CASES)[0]
CARD_ANSWER = ANSWERS[0]["model_output"]
STRICT = {"data": str(CASES), "mode": "strict"}


def assertion(output, **config):
    return get_assert(output, {"vars": {"case_id": GLASS.case_id}, "config": STRICT | config})


def test_every_way_in_gives_the_same_scores(score, write_jsonl):
    rows = [{"case_id": a["case_id"], "model_output": a["model_output"]} for a in ANSWERS]
    _, report = score("--mode", "strict", pred=write_jsonl("answers.jsonl", rows))
    from_api = Scorer(mode="strict").results(read_cases(CASES), (Prediction(**r) for r in rows))
    for row, stored, result in zip(rows, report["results"], from_api, strict=False):
        document = {"case_id": row["case_id"], "options": json.dumps(STRICT)}
        context = {"vars": row, "config": STRICT}
        scores = [
            result.strict.score,
            process_results(document, [row["model_output"]])["strict"],
            100 * get_assert(row["model_output"], context)["score"],
        ]
        assert [round(value, 2) for value in scores] == [stored["strict"]["score"]] * 3


def test_one_call_gives_the_scorers_matches():
    output = f"{GLASS.event_sequence} Nobody mended it, so it stays broken."
    [result] = Scorer().results([GLASS], [Prediction(GLASS.case_id, output)])
    for mode in MODES:
        options = {"scenario": GLASS.scenario, "mode": mode}
        assert match_points(output, GLASS.bullets, **options) == result.grade(mode).bullets
        asserted = match_points(output, GLASS.assumptions, kind="assumption", **options)
        assert asserted == result.grade(mode).assumptions


def test_one_call_matches_meaning_from_several_threads():
    def verdicts(rationale):
        points = ["The ice melted", "The invoice was paid"]
        return [match.matched for match in match_points(rationale, points)]

    rationales = ["The ice has melted away.", "They paid the invoice.", ""]
    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(verdicts, rationales))
    assert found == [[True, False], [False, True], [False, False]]
    assert match_points("The ice melted.", []) == ()


@pytest.mark.parametrize(
    ("points", "options", "message"),
    [
        ("one point", {}, "list of texts"),
        (["a point", " "], {}, "none of them empty"),
        ([None], {}, "list of texts"),
        (["a point"], {"kind": "bullets"}, "bullet or assumption"),
        (["a point"], {"mode": "both"}, "strict or semantic"),
        (["a point"], {"profile": "best"}, "No profile best"),
    ],
)
def test_one_call_refuses(points, options, message):
    with pytest.raises(InputError, match=message):
        match_points("A rationale.", points, **options)


@pytest.mark.parametrize(
    ("output", "config", "passes", "points"),
    [
        (CARD_ANSWER, {}, True, 78.33),
        (CARD_ANSWER, {"weights": {"decision": 50}}, True, 58.33),
        ("Decision: WITHIN_SCOPE\nPhysical state changed by impact", {}, False, 8.33),
        ("Decision: OUT_OF_SCOPE\nThe glass repaired itself", {}, False, 45),
        ({"decision": "OUT_OF_SCOPE", "why": "Physical state changed by impact"}, {}, True, 78.33),
    ],
)
def test_promptfoo_assertion(output, config, passes, points):
    graded = assertion(output, **config)
    assert (graded["pass"], round(100 * graded["score"], 2)) == (passes, points)


def test_explanation_names_each_verdict():
    output = "Decision: WITHIN_SCOPE\nPhysical state changed by impact. The glass repaired itself."
    assert explain(Grader(**STRICT).grade(GLASS.case_id, output)).splitlines() == [
        "Decision: WITHIN_SCOPE (wrong)",
        "",
        "Strict: 0.00",
        "- covered: Physical state changed by impact",
        "- missed: Irreversible without intervention",
        "- missed: Later state must reflect damage",
        "- asserted: The glass repaired itself",
    ]


def test_oversized_answer_is_not_scored(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ANSWER_CHARACTERS", 10)
    graded = assertion(CARD_ANSWER)
    assert (graded["pass"], graded["score"]) == (False, 0)
    assert graded["reason"].startswith("Not scored")
    with pytest.raises(InputError, match="over the limit"):
        match_points(CARD_ANSWER, ["a point"], mode="strict")


@pytest.mark.parametrize(
    ("variables", "config", "message"),
    [
        ({}, {}, "needs a variable case_id"),
        ({"case_id": 7}, {}, "No case has the id 7"),
        ({"case_id": GLASS.case_id}, {"profil": "cosine"}, "No option profil"),
    ],
)
def test_host_mistakes_are_named(variables, config, message):
    with pytest.raises(InputError, match=message):
        get_assert("", {"vars": variables, "config": STRICT | config})


def test_example_cases_are_announced(caplog):
    assert generate_tests({"mode": "strict"})
    assert "not the original benchmark" in caplog.text


def test_ray_flag_without_ray(score, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    outcome, report = score("--ray", "--mode", "strict")
    assert (outcome.exit_code, report) == (2, None)
    assert "ray extra" in outcome.stderr
