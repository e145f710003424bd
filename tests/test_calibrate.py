"""The `calibrate` and `evaluate` commands, on real models and the corpus's labels."""

import csv
import json
import random

import pytest

from semantic_scorer import Prediction, Scorer, read_cases
from semantic_scorer.calibrating.overlap import fitted_on
from semantic_scorer.profiles import DEFAULT_PROFILE, choose_calibration
from semantic_scorer.reading.documents import read_calibration
from semantic_scorer.reading.labels import read_labels
from semantic_scorer.writing.tables import write_csv
from tests.browser import visit
from tests.samples import ROOT

DATA = ROOT / "calibration/corpus/b-cases.csv"
LINES = (ROOT / "calibration/corpus/b-constructed.jsonl").read_bytes().splitlines()
ROWS = [json.loads(line) | {"labelled_by": "Ana"} for line in LINES[:48]]
PAIRS = [
    {"group": group, "kind": "bullet", "reference": reference, "response": text, "label": label}
    for group, reference, text, label in [
        ("cup", "The cup broke", "The cup broke on the floor.", True),
        ("cup", "The cup broke", "The train left at noon.", False),
        ("ice", "The ice melted", "The ice has melted.", True),
    ]
]


@pytest.fixture
def run(cli, tmp_path, write_jsonl):
    """Run a command on some rows or a file. Return its outcome, and what --out holds."""

    def invoke(command, labels, *options, profile="cosine", data=DATA):
        path = write_jsonl("labels.jsonl", labels) if isinstance(labels, list) else labels
        out = tmp_path / ("mine.json" if command == "calibrate" else "figures.json")
        given = ["--profile", profile, "--out", out, *(["--data", data] if data else [])]
        outcome = cli(command, "--labels", path, *given, *options)
        return outcome, json.loads(out.read_bytes()) if out.exists() else None

    return invoke


def test_a_report_names_the_calibration_and_its_graders(run, score, tmp_path):
    outcome, fitted = run("calibrate", ROWS)
    count = sum(label is not None for row in ROWS for label in row["covered"] + row["asserted"])
    assert fitted["labelled_by"] == {"Ana": count}
    assert all(name in outcome.stdout for name in ("strict", "cosine-default", "mine, held out"))
    outcome, report = score("--calibration", tmp_path / "mine.json")
    assert f"Calibration mine, from labels: {count} by Ana." in outcome.stdout
    assert "It started from cosine-default" in outcome.stdout
    assert report["run"]["calibration"]["labelled_by"] == {"Ana": count}
    assert report["run"]["thresholds"]["bullet"] == fitted["bullet"]["threshold"]


@pytest.mark.parametrize("command", ["calibrate", "evaluate"])
def test_a_shuffled_spreadsheet_gives_the_same_figures(run, tmp_path, command):
    rows = [
        [
            row["case_id"],
            row["model_output"],
            kind,
            text,
            {True: "Yes", False: "no"}.get(label),
            "Ana",
        ]
        for row in ROWS
        for kind, name in (("bullet", "covered"), ("assumption", "asserted"))
        for text, label in zip(row[f"{kind}s"], row[name], strict=True)
    ]
    random.Random(0).shuffle(rows)
    header = ["case_id", "model_output", "kind", "reference", "label", "labelled_by"]
    write_csv(tmp_path / "sheet.csv", header, rows)
    (first, from_json), (second, from_sheet) = (
        run(command, ROWS),
        run(command, tmp_path / "sheet.csv"),
    )
    assert first.exit_code == second.exit_code == 0
    assert (first.stdout, from_json) == (second.stdout, from_sheet)


def test_evaluate_judges_the_verdicts_that_score_gives(run):
    _, figures = run("evaluate", ROWS, "--bullet-threshold", 0.45, "--strict-share", 0.5)
    scorer = Scorer("cosine", bullet_threshold=0.45, strict_share=0.5)
    predictions = [Prediction(row["case_id"], row["model_output"]) for row in ROWS]
    results = scorer.score(read_cases(DATA), predictions).results[: len(ROWS)]
    for mode in ("strict", "semantic"):
        credited = [
            label
            for row, result in zip(ROWS, results, strict=True)
            for label, match in zip(row["covered"], result.grade(mode).bullets, strict=True)
            if match.matched and label is not None
        ]
        assert figures[mode]["bullet"]["matched"] == len(credited)
        assert figures[mode]["bullet"]["precision"] == round(sum(credited) / len(credited), 4)
        assert figures["score_error"][mode]["all"]["n"] > 40
    thresholds = figures["thresholds"]
    margins = [abs(d["value"] - thresholds[d["kind"]]) for d in figures["disagreements"]]
    assert margins and margins == sorted(margins, reverse=True)


@pytest.mark.parametrize("profile", ["cosine", DEFAULT_PROFILE])
def test_a_few_pairs_move_at_most_the_threshold(run, tmp_path, profile):
    page = tmp_path / "page.html"
    outcome, _ = run("calibrate", PAIRS, "--html", page, profile=profile, data=None)
    fitted, start = read_calibration(tmp_path / "mine.json"), choose_calibration(profile)
    assert (fitted.bullet.weights, fitted.assumption) == (start.bullet.weights, start.assumption)
    assert "Bullets: 2 yes and 1 no" in outcome.stdout
    assert "No held-out figure" in outcome.stdout and "held out" not in outcome.stdout
    assert "Assumptions: No rationale is labelled yes or no" in outcome.stderr
    assert "No held-out figure" in page.read_text(encoding="utf-8")


def test_one_class_keeps_the_shipped_fit(run, tmp_path):
    rows = [row | {"asserted": [False] * len(row["asserted"])} for row in ROWS]
    outcome, _ = run("calibrate", rows, "--html", tmp_path / "page.html")
    fitted, start = read_calibration(tmp_path / "mine.json"), choose_calibration("cosine")
    assert fitted.assumption == start.assumption and fitted.bullet != start.bullet
    assert "Assumptions: No rationale is labelled yes," in outcome.stderr


def test_the_curve_marks_the_chosen_threshold(run, tmp_path):
    goals = ["--objective", "precision:0.3", "--assumption-objective", "f1"]
    _, fitted = run("calibrate", ROWS, "--curve", tmp_path / "curve.csv", *goals)
    with (tmp_path / "curve.csv").open(encoding="utf-8-sig") as file:
        chosen = {row["kind"]: row for row in csv.DictReader(file) if row["chosen"] == "1"}
    for kind in ("bullet", "assumption"):
        assert float(chosen[kind]["threshold"]) == fitted[kind]["threshold"]
    bullets, assumptions = fitted["notes"][1:]
    assert "precision of 0.3" in bullets and "for F1." in assumptions


def test_an_unreachable_floor_is_reported(run):
    backwards = [pair | {"label": not pair["label"]} for pair in PAIRS]
    outcome, _ = run("calibrate", backwards, "--objective", "precision:0.9", data=None)
    assert "no threshold reaches a precision of 0.9" in outcome.stderr


@pytest.mark.parametrize("command", ["evaluate", "calibrate"])
@pytest.mark.parametrize(
    ("labels", "caution"),
    [
        ([ROWS[0] | {"model_output": "Another answer to a case that it saw."}], "1 of the 1"),
        (PAIRS, "2 of the 3"),
        ([PAIRS[2] | {"selection": "informative"}], "picked as informative"),
        ([PAIRS[2]], None),
    ],
)
def test_misleading_labels_get_a_warning(run, tmp_path, command, labels, caution):
    run("calibrate", [ROWS[0], *PAIRS[:2]], "--calibration", "human-public")
    first = (tmp_path / "mine.json").rename(tmp_path / "first.json")
    outcome, _ = run(command, labels, "--calibration", first)
    assert outcome.exit_code == 0
    assert (caution in outcome.stderr) if caution else "labelled answers" not in outcome.stderr


def test_a_calibration_knows_its_answers_without_holding_them(run, tmp_path, write_jsonl):
    run("calibrate", ROWS[:1])
    items = read_labels(write_jsonl("two.jsonl", ROWS[:2]), read_cases(DATA))
    assert list(map(fitted_on(read_calibration(tmp_path / "mine.json")), items)) == [True, False]
    assert ROWS[0]["bullets"][0] not in (tmp_path / "mine.json").read_text()


@pytest.mark.parametrize(
    ("command", "labels", "options", "cause"),
    [
        ("calibrate", [ROWS[0], ROWS[1] | {"covered": []}], [], "labels.jsonl:2: covered"),
        ("evaluate", [ROWS[0] | {"case_id": "X"}], [], "labels.jsonl:1: unknown case"),
        ("calibrate", [PAIRS[0] | {"label": None}], [], "no labels"),
        ("calibrate", PAIRS, ["--curve", "labels.jsonl"], "would overwrite"),
        ("evaluate", PAIRS, ["--labels", "labels.jsonl"], "twice"),
        ("evaluate", PAIRS, ["--bullet-threshold", 2], "from -1 to 1"),
        ("evaluate", PAIRS, ["--strict-share", 0], "above 0"),
    ],
)
def test_bad_input_writes_nothing(run, tmp_path, monkeypatch, command, labels, options, cause):
    monkeypatch.chdir(tmp_path)
    outcome, written = run(command, labels, *options)
    assert (outcome.exit_code, written) == (2, None)
    assert cause in outcome.stderr


def test_the_page_draws_three_plots_for_each_kind(run, tmp_path, browser):
    grader, path = "<img src=x>", tmp_path / "page.html"
    run("calibrate", [row | {"labelled_by": grader} for row in ROWS], "--html", path)
    with visit(browser, path.as_uri(), viewport={"width": 390, "height": 800}) as page:
        assert f"by {grader}" in page.inner_text("main")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        for kind in ("bullet", "assumption"):
            for mark in ("rect.yes", "rect.no", "circle.chosen", "polyline"):
                assert page.locator(f"#{kind} svg {mark}").count() > 0
            assert page.locator(f"#{kind} svg").count() == 3


@pytest.mark.parametrize("path", sorted(ROOT.glob("calibration/fitted/*-human-public-*.json")))
def test_human_public_rests_on_people_alone(path):
    calibration = read_calibration(path)
    assert list(calibration.labelled_by) == ["human"]
    assert not any(model.adapter for model in calibration.pipeline.models)
    assert calibration.assumption == calibration.bullet
    assert "serves for both kinds" in " ".join(calibration.notes)
