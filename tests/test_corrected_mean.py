"""Mostly in strict mode, where the verdicts are known: every answer covers `alpha` alone."""

import csv
import json
from dataclasses import replace

import pytest

from semantic_scorer import Case, InputError, Prediction, read_cases
from semantic_scorer.calibrating import overlap
from semantic_scorer.calibrating.overlap import answer_hashes
from semantic_scorer.case_sets import scenario_hash
from semantic_scorer.correction import Correction
from semantic_scorer.profiles import choose_calibration
from semantic_scorer.reading.labels import read_labels
from semantic_scorer.rubric import Weights
from semantic_scorer.writing.documents import write_calibration

CASES = 40
SCORED, FULL = 70 + 25 / 3, 95


def text(number):
    return f"Decision: {'OUT_OF' if number % 4 else 'WITHIN'}_SCOPE\nalpha, as in case {number}."


def prediction(number, **changes):
    return {"case_id": f"C{number}", "model_output": text(number), **changes}


def label(number, **changes):
    agreed = {"covered": [True, False, False], "asserted": [False], "labelled_by": "model"}
    return {**prediction(number), **agreed, **changes}


@pytest.fixture
def corrected(score, write_jsonl, tmp_path):
    data = tmp_path / "cases.csv"
    with data.open("w", newline="") as file:
        header = "case_id expected_decision expected_rationale_bullets disallowed_assumptions"
        rows = [[f"C{n}", "OUT_OF_SCOPE", "alpha|beta|gamma", "omega"] for n in range(CASES)]
        csv.writer(file).writerows([header.split(), *rows])

    def run(labels, predictions=None, options=("--mode", "strict")):
        pred = write_jsonl("preds.jsonl", predictions or map(prediction, range(CASES)))
        options = *options, "--labels", write_jsonl("labels.jsonl", labels)
        outcome, report = score(*options, data=data, pred=pred)
        summary = report["summary"] if report else {}
        return outcome, summary.get("strict"), summary.get("corrected")

    return run


def test_with_every_answer_labelled_it_is_the_graders_mean(corrected):
    outcome, _, found = corrected([label(n, covered=[True] * 3) for n in range(CASES)])
    assert found["mean"] == 0.75 * 70 + 25
    assert (found["outputs"], found["labelled_by"]) == (CASES, {"model": CASES})
    assert "Corrected mean: 77.50" in outcome.stdout


def test_the_error_on_the_labelled_answers_is_carried_to_the_rest(corrected):
    _, own, found = corrected([label(1, asserted=[True]), label(2)])
    assert found["mean"] == pytest.approx(own["mean"] - 12.5, abs=0.01)
    assert not found["ci95_reliable"]


def test_agreement_on_a_few_labels_is_not_certainty(corrected):
    alike = [prediction(n, model_output=text(1)) for n in range(CASES)]
    widths = []
    for count in (5, 30):
        _, own, found = corrected([label(n, model_output=text(1)) for n in range(count)], alike)
        assert found["mean"] == own["mean"]
        widths.append(found["ci95"][1] - found["ci95"][0])
    assert widths[0] > 2 * widths[1] > 4


def test_unanswered_cases_stay_at_zero(corrected):
    _, _, found = corrected([label(1, covered=[True] * 3)], [prediction(1), prediction(2)])
    assert found["mean"] == pytest.approx(2 * FULL / CASES, abs=0.01)


def test_samples_are_averaged_within_their_case(corrected):
    more = [prediction(1, model_output=f"{text(1)} Take {n}.") for n in range(35)]
    labels = [label(1, **row, covered=[True] * 3) for row in more] + [label(2)]
    _, _, found = corrected(labels, [*more, prediction(2)])
    assert found["mean"] == pytest.approx((FULL + SCORED) / CASES, abs=0.01)
    assert (found["outputs"], found["cases"], found["ci95_reliable"]) == (36, 2, False)


def test_two_graders_of_one_answer_are_averaged(corrected):
    _, own, found = corrected([label(1), label(1, asserted=[True], labelled_by="second")])
    assert found["mean"] == pytest.approx(own["mean"] - 12.5, abs=0.01)


def test_line_ends_do_not_hide_an_answer(corrected):
    _, _, found = corrected([label(1, model_output=text(1).replace("\n", "\r\n"))])
    assert found["outputs"] == 1


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"selection": "informative"}, "not_picked_at_random"),
        ({"covered": [True, None, True]}, "partly_labelled"),
        ({"model_output": "Another model's answer."}, "not_in_this_run"),
    ],
)
def test_labels_that_would_bias_it_are_left_out(corrected, changes, reason):
    unfit = label(2, asserted=[True], **changes)
    outcome, _, found = corrected([unfit])
    assert (outcome.exit_code, found) == (2, None)
    assert f"1 {reason.replace('_', ' ')}" in outcome.stderr
    _, own, found = corrected([label(1), unfit])
    assert (found["mean"], found["left_out"]) == (own["mean"], {reason: 1})


def test_answers_used_to_calibrate_are_left_out(corrected, write_jsonl, tmp_path):
    seen = read_labels(write_jsonl("seen.jsonl", [label(2)]), read_cases(tmp_path / "cases.csv"))
    fitted = replace(choose_calibration("cosine"), fitted_answers=tuple(answer_hashes(seen)))
    write_calibration(fitted, tmp_path / "fitted.json")
    options = "--calibration", tmp_path / "fitted.json"
    _, _, found = corrected([label(1), label(2)], [prediction(1), prediction(2)], options)
    assert (found["mode"], found["outputs"]) == ("semantic", 1)
    assert found["left_out"] == {"used_to_calibrate": 1}


def test_the_labels_are_never_overwritten(cli, write_jsonl):
    path = write_jsonl("labels.jsonl", [label(1)])
    outcome = cli("score", "--data", "c.csv", "--pred", "p.jsonl", "--labels", path, "--out", path)
    assert "would overwrite" in outcome.stderr
    assert json.loads(path.read_bytes()) == label(1)


def test_cases_that_an_adapter_was_trained_on_are_left_out(write_jsonl, tmp_path, monkeypatch):
    cases = [Case(f"C{n}", "OUT_OF_SCOPE", tuple("abc"), ("z",), f"Scene {n}") for n in (1, 2)]
    (tmp_path / "models").mkdir()
    (tmp_path / "models/tuned.cases.txt").write_text(scenario_hash(cases[0]))
    monkeypatch.setattr(overlap, "shipped", tmp_path.joinpath)
    fitted = choose_calibration("cosine")
    embedder = replace(fitted.pipeline.embedder, adapter="tuned")
    fitted = replace(fitted, pipeline=replace(fitted.pipeline, embedder=embedder))
    labels = read_labels(write_jsonl("labels.jsonl", [label(1), label(2)]), cases)
    rest = [Prediction(**prediction(n)) for n in (1, 2)], fitted, "semantic", Weights()
    Correction(labels, *rest)
    with pytest.raises(InputError, match="1 used to train"):
        Correction(labels[:1], *rest)
