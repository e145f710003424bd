"""Tests of meaning, on the real models."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semantic_scorer import Prediction, Scorer, read_cases, read_predictions
from semantic_scorer.backends.interfaces import Passage
from semantic_scorer.case_sets import BUNDLED_CASES
from semantic_scorer.matching.passages import STATEMENT_CHARACTERS, passages, shorten, windows
from semantic_scorer.parsing.answer import parse_answer
from semantic_scorer.profiles import profile_names
from tests.samples import ANSWERS, CASES, ROOT

STRONG = read_predictions(ROOT / "data" / "predictions" / "strong.jsonl")[:12]


@pytest.fixture(scope="module")
def default():
    return Scorer()


def grade(scorer, text):
    return next(scorer.results(read_cases(CASES), [Prediction("WM-STC-0001", text)])).semantic


@pytest.mark.parametrize(
    "row",
    [row for row in ANSWERS if row["expect"].keys() - {"decision", "strict_score"}],
    ids=lambda row: row["kind"],
)
def test_awkward_answers(default, row):
    got, wanted = grade(default, row["model_output"]), row["expect"]
    covered = sum(bullet.matched for bullet in got.bullets)
    penalised = any(assumption.matched for assumption in got.assumptions)
    assert wanted.get("covered_at_least", 0) <= covered <= wanted.get("covered_at_most", 3)
    assert penalised == wanted.get("penalised", penalised)


@pytest.mark.parametrize("profile", profile_names())
def test_every_profile_credits_a_paraphrase_and_shows_where(profile):
    text = (
        "Decision: OUT_OF_SCOPE\n- 🙂 Cafés are busy.\n- The blow altered its physical condition."
    )
    bullet = grade(Scorer(profile), text).bullets[0]
    assert bullet.matched
    assert bullet.evidence.text == "The blow altered its physical condition."
    assert text[bullet.evidence.start : bullet.evidence.end] == bullet.evidence.text


def test_a_point_at_the_end_of_a_run_on_sentence_is_found():
    text = "and then the waiter wiped a table " * 60 + "and the impact changed its physical state"
    bullet = grade(Scorer("fast"), text).bullets[0]
    assert bullet.matched
    assert bullet.evidence.end == len(text)


def test_empty_text_matches_nothing_at_any_threshold():
    got = grade(Scorer(bullet_threshold=0, assumption_threshold=0), "Decision: OUT_OF_SCOPE\n- ...")
    assert got.score == 70
    assert {(m.probability, m.evidence) for m in got.bullets + got.assumptions} == {(0, None)}


def test_the_cosine_threshold_is_compared_with_the_reported_cosine(score):
    def bullets(*options):
        report = score("--profile", "cosine", *options)[1]
        return [bullet for result in report["results"] for bullet in result["semantic"]["bullets"]]

    for cosine in [bullet["cosine"] for bullet in bullets()]:
        for threshold in (cosine, min(1, cosine + 1e-6)):
            for bullet in bullets("--bullet-threshold", threshold):
                assert bullet["matched"] == (bullet["cosine"] >= threshold)


def test_results_depend_on_neither_batch_order_threads_nor_cache():
    cases = read_cases(BUNDLED_CASES)

    def grades(scorer, predictions):
        return [r.semantic for r in scorer.results(cases, predictions) if r.status == "scored"]

    together = grades(Scorer("fast", cache=False, threads=3), STRONG)
    single = Scorer("fast", cache=False, threads=1)
    assert [grades(single, [p])[0] for p in STRONG[::-1]][::-1] == together
    for _ in ("to fill the cache", "from the cache"):
        assert grades(Scorer("fast"), STRONG) == together


def test_results_are_streamed():
    taken = []

    def endless():
        while True:
            taken.append(1)
            yield STRONG[0]

    assert next(Scorer(mode="strict").results(read_cases(BUNDLED_CASES), endless())).sample == 0
    assert len(taken) < 100


@given(st.lists(st.integers(1, STATEMENT_CHARACTERS), max_size=30))
def test_windows_hold_every_passage_beside_its_neighbour(lengths):
    found = list(windows([Passage("x" * length) for length in lengths]))
    assert {at for window in found for at in window} == set(range(len(lengths)))
    assert all(first[-1] == second[0] for first, second in pairwise(found))


@given(st.lists(st.integers(1, 900), min_size=1, max_size=8))
def test_shortening_keeps_every_letter(lengths):
    statements = shorten(parse_answer(" ".join("x" * n for n in lengths))).statements
    assert sum(statement.text.count("x") for statement in statements) == sum(lengths)
    assert max(len(statement.text) for statement in statements) <= STATEMENT_CHARACTERS


def test_copied_statements_are_marked():
    statements = parse_answer("It shatters on the floor\nSo it cannot hold water.").statements
    assert passages(statements, "A glass falls.\nIt shatters on the floor.") == (
        Passage("It shatters on the floor.", 1.0),
        Passage("So it cannot hold water.", 0.0),
    )
