import pytest

from semantic_scorer import Prediction, Scorer, read_cases, read_report, write_report
from semantic_scorer.comparing.sensitivity import sensitivity
from semantic_scorer.profiles import DEFAULT_PROFILE
from tests.samples import ANSWERS, CASES

cases = read_cases(CASES)
predictions = [Prediction(row["case_id"], row["model_output"]) for row in ANSWERS[:5]]
predictions += [Prediction(cases[0].case_id, ""), Prediction(cases[0].case_id, error="timeout")]


@pytest.mark.parametrize("profile", ["cosine", DEFAULT_PROFILE])
def test_a_curve_is_what_scoring_again_would_give(profile, tmp_path):
    report = Scorer(profile).score(cases, predictions)
    write_report(report, tmp_path / "report.json")
    stored = read_report(tmp_path / "report.json")
    curves = sensitivity(stored.run, stored.cases, iter(stored.results))
    assert [curve.kind for curve in curves] == ["bullet", "assumption"]
    for curve in curves:
        means = dict(zip(curve.thresholds, curve.means, strict=True))
        assert means[curve.used] == pytest.approx(report.summary.semantic.mean)
        for threshold in (0.05, 0.95):
            scorer = Scorer(profile, **{f"{curve.kind}_threshold": threshold})
            again = scorer.score(cases, predictions)
            assert means[threshold] == pytest.approx(again.summary.semantic.mean)


def test_a_strict_run_has_no_curves():
    report = Scorer(mode="strict").score(cases, predictions)
    assert sensitivity(report.run, report.cases, report.results) == ()
