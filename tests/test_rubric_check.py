"""Finding bullets that measure little."""

import json
from dataclasses import replace

import pytest

from semantic_scorer import Case, Scorer
from semantic_scorer.rubric_check import Finding, check_rubric
from semantic_scorer.show.findings import sections
from tests.reports import CASE, graded
from tests.samples import CASES

STRICT = Scorer(mode="strict")


def test_never_covered_pools_the_answers_in_each_mode():
    cases = [CASE, replace(CASE, case_id="unanswered")]
    results = [graded([0, 0, 0, 0], [1, 0, 0, 0]), graded([0, 0, 0, 0], [0, 0, 0, 0])]
    check = check_rubric(STRICT, cases, results)
    assert check.never_covered == (
        Finding("glass", ("Glass broke",), ("strict",)),
        Finding("glass", ("Damage is permanent",), ("strict", "semantic")),
    )
    never = sections(replace(check, modes=("strict", "semantic")))[0]
    assert (never.counts, never.listed) == ([2, 1], [check.never_covered[1]])


def test_a_bullet_that_the_scenario_gives_away():
    case = replace(CASE, event_sequence="It fell and broke.")
    assert check_rubric(STRICT, [case], []).covered_by_scenario == (
        Finding("glass", ("Glass broke",), ("strict",)),
    )


@pytest.mark.parametrize(
    ("bullets", "found"),
    [
        (("The glass broke", "glass broke!"), True),
        (("Later state reflects damage", "Later state reflects the damage done"), True),
        (("Glass broke", "Broken glass cannot hold water"), False),
        (("Door opened", "Door closed"), False),
    ],
)
def test_duplicates_by_their_words(bullets, found):
    check = check_rubric(STRICT, [Case("a", "OUT_OF_SCOPE", bullets)], [])
    assert check.near_duplicates == (Finding("a", bullets, ("strict",)),) * found


def test_duplicates_by_their_meaning():
    same = ("The glass is broken", "The glass has shattered")
    cases = [
        Case("a", "OUT_OF_SCOPE", (*same, "Nobody came into the room")),
        Case("b", "OUT_OF_SCOPE", ("The door was open", "The door was closed")),
    ]
    assert check_rubric(Scorer(), cases, []).near_duplicates == (Finding("a", same, ("semantic",)),)


def test_the_command_pools_several_models(cli, write_jsonl, tmp_path):
    def never_covered(*answers):
        options = []
        for number, answer in enumerate(answers):
            rows = [{"case_id": "WM-STC-0001", "model_output": answer}]
            options += ["--pred", write_jsonl(f"{number}.jsonl", rows)]
        out = tmp_path / "check.json"
        outcome = cli("check-rubric", "--data", CASES, "--mode", "strict", "--out", out, *options)
        bullets = [
            finding["bullets"][0] for finding in json.loads(out.read_bytes())["never_covered"]
        ]
        assert all(bullet in outcome.stdout for bullet in bullets)
        return bullets

    assert never_covered() == []
    assert never_covered(
        "Impact changed physical state.", "Irreversible without intervention."
    ) == ["Later state must reflect damage"]
