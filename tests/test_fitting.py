"""The arithmetic of calibration, on measurements made by hand."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from semantic_scorer.calibrating import overlap
from semantic_scorer.calibrating.agreement import agreement
from semantic_scorer.calibrating.checks import Check, Checked, labels_of, verdicts_of
from semantic_scorer.calibrating.heads import fit_head, method_for
from semantic_scorer.calibrating.score_error import score_errors
from semantic_scorer.calibrating.thresholds import Objective, choose_threshold
from semantic_scorer.calibrating.validation import cross_validate
from semantic_scorer.calibration import Calibration, Head
from semantic_scorer.case_sets import scenario_hash
from semantic_scorer.errors import InputError
from semantic_scorer.matching.features import Measurement
from semantic_scorer.parsing.answer import parse_answer
from semantic_scorer.pipelines import Model, Pipeline
from semantic_scorer.records import Case, Labelled, Point
from semantic_scorer.rubric import Weights

POINT = Point("bullet", "It broke")
START = Head((2.0, 0.0), 0.0, 0.5)
UNIT = "probability"
CASE = Case("A", "OUT_OF_SCOPE", ("It broke", "It fell"), ("It was glued",), "A cup falls.")


def checks_of(labels, features=None, cases=10):
    rows = np.zeros((len(labels), 2)) if features is None else features
    return [
        Check(f"case {index % cases}", POINT, bool(label), False, Measurement(row[0], tuple(row)))
        for index, (label, row) in enumerate(zip(labels, rows.tolist(), strict=True))
    ]


def graded(count, bar=0.0, feature=0, seed=0):
    """A noisy grader who says yes when one of two features is above a bar."""
    rng = np.random.default_rng(seed)
    features = rng.normal(size=(count, 2))
    return checks_of(features[:, feature] + rng.normal(0, 0.4, count) > bar, features)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=30))
@pytest.mark.filterwarnings("ignore")
def test_figures_are_those_of_scikit_learn(pairs):
    labels, verdicts = map(np.array, zip(*pairs, strict=True))
    found = agreement(checks_of(labels), verdicts)
    expected = {
        "precision": metrics.precision_score(labels, verdicts),
        "recall": metrics.recall_score(labels, verdicts),
        "f1": metrics.f1_score(labels, verdicts),
        "macro_f1": metrics.f1_score(labels, verdicts, average="macro"),
        "kappa": np.nan_to_num(metrics.cohen_kappa_score(labels, verdicts)),
    }
    assert {name: getattr(found, name) for name in expected} == pytest.approx(expected, abs=1e-4)
    assert (found.ci95 is None) == (len(pairs) < 5)
    for name, (low, high) in (found.ci95 or {}).items():
        assert low <= getattr(found, name) <= high


def test_intervals_widen_when_mistakes_come_by_the_case():
    labels = np.arange(200) < 100
    widths = []
    for wrong in (np.arange(200) // 10 % 5 == 0, np.arange(200) % 5 == 0):
        low, high = agreement(checks_of(labels), labels ^ wrong).ci95["macro_f1"]
        widths.append(high - low)
    assert widths[1] > 4 * widths[0]


def test_a_few_right_verdicts_leave_precision_uncertain():
    labels = np.arange(30) < 3
    low, high = agreement(checks_of(labels), labels).ci95["precision"]
    assert low < 0.7 and high == 1


@pytest.mark.parametrize(
    ("yes", "no", "method"),
    [(0, 0, "kept"), (0, 50, "kept"), (50, 0, "kept"), (8, 90, "threshold"), (20, 20, "refitted")],
)
def test_the_counts_decide_how_much_is_fitted(yes, no, method):
    labels = np.arange(yes + no) < yes
    checks = checks_of(labels, np.outer(labels + 1.0, [1, 1]))
    head = fit_head(checks, UNIT, Objective(), START)
    assert method_for(checks) == method
    assert (head.weights == START.weights) == (method != "refitted")
    assert (head == START) == (method == "kept")
    assert method == "kept" or (verdicts_of(checks, head, UNIT) == labels).all()


def test_empty_rationales_never_match_and_teach_nothing():
    empty = [Check("case", POINT, False, False, Measurement())] * 30
    assert method_for(empty + checks_of([True] * 30)) == "kept"
    assert not verdicts_of(empty, replace(START, threshold=0), UNIT).any()


@pytest.mark.parametrize("count", [30, 180])
@pytest.mark.parametrize("unit", ["cosine", UNIT])
@pytest.mark.parametrize(("bar", "least", "most"), [(0.8, 0.05, 0.4), (-0.8, 0.6, 0.95)])
def test_the_scorer_follows_a_stricter_or_more_lenient_grader(count, unit, bar, least, most):
    start = replace(START, threshold=0) if unit == "cosine" else START
    head = fit_head(graded(count, bar), unit, Objective(), start)
    assert least < verdicts_of(graded(500, seed=1), head, unit).mean() < most


def test_enough_labels_overrule_the_starting_head():
    head = fit_head(graded(600, feature=1), UNIT, Objective(), START)
    unseen = graded(500, feature=1, seed=1)
    assert (verdicts_of(unseen, head, UNIT) == labels_of(unseen)).mean() > 0.85


def test_a_fit_does_not_depend_on_the_scale_of_a_feature():
    checks = graded(200, feature=1)
    features = np.array([check.measured.features for check in checks]) * [1, 100]
    plain, scaled = (
        fit_head(given, UNIT, Objective(), None)
        for given in (checks, checks_of(labels_of(checks), features))
    )
    assert scaled.weights[1] * 100 == pytest.approx(plain.weights[1], rel=1e-3)


def test_objectives_trade_recall_for_precision():
    checks = graded(400, bar=-0.3)
    by_f1, by_floor = (
        agreement(checks, verdicts_of(checks, fit_head(checks, UNIT, goal, START), UNIT))
        for goal in map(Objective.parse, ["f1", "precision:0.98"])
    )
    assert by_f1.precision < 0.98 <= by_floor.precision
    assert by_f1.recall > by_floor.recall > 0.5


@pytest.mark.parametrize("text", ["kappa", "precision", "precision:0", "precision:90", "f1:0.9"])
def test_unknown_objectives_are_refused(text):
    with pytest.raises(InputError, match="objective"):
        Objective.parse(text)


def test_a_threshold_that_already_fits_stays():
    values, labels = np.array([0.1, 0.2, 0.8, 0.9]), np.array([False, False, True, True])
    assert choose_threshold(values, labels, "cosine", Objective(), current=0.75) == 0.75
    assert choose_threshold(values, labels, "cosine", Objective(), 0.85) == pytest.approx(0.5, 0.1)


def test_a_case_has_no_say_in_its_own_held_out_verdicts():
    checks = graded(200)
    own = np.array([check.group == "case 0" for check in checks])
    flipped = [replace(c, label=c.label ^ flip) for c, flip in zip(checks, own, strict=True)]
    before, after = (cross_validate(c, UNIT, Objective(), START) for c in (checks, flipped))
    assert all((old == new)[own].all() for old, new in zip(before, after, strict=True))
    assert (before[1] != after[1]).any()


def test_score_errors_average_within_a_case_first():
    def answer(case_id, text, labels, verdicts):
        item = Labelled(case_id, text, CASE.points, labels, replace(CASE, case_id=case_id))
        columns = zip(CASE.points, labels, verdicts, strict=True)
        checks = tuple(Check(case_id, *column, Measurement()) for column in columns)
        return Checked(item, parse_answer(f"Decision: OUT_OF_SCOPE\n{text}"), checks)

    answers = [
        answer("A", "Short.", (True, False, False), (True, True, False)),  # +12.5
        answer("A", "Brief.", (True, True, False), (True, True, False)),  # 0
        answer("B", "Long " * 80, (True, True, False), (True, True, True)),  # -25
        answer("C", "Partly labelled.", (True, None, False), (False, False, True)),
    ]
    found = score_errors(answers, lambda check: check.strict, Weights())
    assert {name: (error.n, error.signed, error.absolute) for name, error in found.items()} == {
        "all": (3, -9.38, 15.62),
        "under 25 words": (2, 6.25, 6.25),
        "75 words or more": (1, -25, 25),
    }


def test_cases_that_an_adapter_was_trained_on_are_recognised(tmp_path, monkeypatch):
    (tmp_path / "models").mkdir()
    (tmp_path / "models/tuned.cases.txt").write_text(scenario_hash(CASE) + "\n")
    monkeypatch.setattr(overlap, "shipped", tmp_path.joinpath)
    pipeline = Pipeline("cosine", Model("any", "0", adapter="tuned"))
    calibration = Calibration(name="mine", pipeline=pipeline, bullet=START, assumption=START)
    labelled = [
        Labelled(case.case_id, "text", case.points, (True, True, False), case)
        for case in (replace(CASE, case_id="renamed"), replace(CASE, initial_state="A jug."))
    ]
    [caution] = overlap.cautions(labelled, calibration)
    assert caution.startswith("1 of the 2") and "adapter tuned" in caution
