"""The promises that the docs make about the shipped data."""

from collections import Counter

from semantic_scorer import read_cases
from semantic_scorer.case_sets import BUNDLED_CASES, scenario_hash
from semantic_scorer.profiles import choose_calibration, profile_names
from tests.samples import ROOT
from training import corpus


def test_the_example_cases():
    first, *rest = cases = read_cases(BUNDLED_CASES)
    assert (first.case_id, first.bullets[0]) == ("WM-STC-0001", "Physical state changed by impact")
    assert all(case.case_id.startswith("SSC-") for case in rest)
    assert len(cases) >= 100
    assert 3 * Counter(case.expected_decision for case in cases)["WITHIN_SCOPE"] >= len(cases)
    assert {case.risk_level for case in cases} == {"low", "medium", "high"}
    assert len({case.temporal_failure for case in cases} - {"none"}) == 4


def test_no_adapter_saw_the_demo_or_the_held_out_cases():
    outputs = corpus.load()
    unseen = {output.case for output in outputs if output.held_out} | {*read_cases(BUNDLED_CASES)}
    trained = {scenario_hash(output.case) for output in outputs if not output.held_out}
    assert not trained & set(map(scenario_hash, unseen))
    for profile in profile_names():
        adapters = [m.adapter for m in choose_calibration(profile).pipeline.models if m.adapter]
        assert adapters
        for adapter in adapters:
            assert set((ROOT / "models" / f"{adapter}.cases.txt").read_text().split()) == trained
            assert (ROOT / "models" / f"{adapter}.safetensors").stat().st_size <= 10_000_000
