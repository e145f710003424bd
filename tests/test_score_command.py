import json
import subprocess
import sys

import pytest

from semantic_scorer import Scorer, read_cases, read_predictions, read_report, write_report
from semantic_scorer.case_sets import BUNDLED_CASES, BUNDLED_NOTICE
from tests.samples import CASES, PREDICTIONS, ROOT

STRICT = ("--mode", "strict")
GLASS, ICE = "WM-STC-0001", "WM-STC-0002"


def answer(case_id, text="Decision: OUT_OF_SCOPE"):
    return {"case_id": case_id, "model_output": text}


def test_the_cards_command(tmp_path):
    out = tmp_path / "report.json"
    command = [sys.executable, ROOT / "scorer.py", "--data", CASES, "--pred", PREDICTIONS]
    run = subprocess.run([*command, "--out", out], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    card = json.loads(out.read_bytes())["results"][0]
    assert card["strict"]["score"] == 78.33
    assert card["semantic"]["score"] > 78.33
    assert "Thresholds (probability)" in run.stdout
    assert "paraphrase credited: Irreversible without intervention" in run.stdout
    assert "\r" not in run.stderr


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"torch", "onnxruntime", "sklearn"}),
        (["score", "--data", CASES, "--pred", PREDICTIONS, *STRICT], {"torch", "onnxruntime"}),
        (["score", "--data", CASES, "--pred", PREDICTIONS, "--no-cache"], {"torch", "sklearn"}),
    ],
)
def test_heavy_libraries_stay_out(arguments, unwanted, score):
    score()  # The first semantic run exports the models, which does need torch.
    command = [sys.executable, "-X", "importtime", "-m", "semantic_scorer", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in imported
    assert not imported & unwanted


def test_samples_are_averaged_within_a_case_first(score, write_jsonl):
    rows = [answer(GLASS), answer(ICE, "WITHIN_SCOPE"), answer(GLASS, ""), answer(GLASS, "")]
    _, report = score(*STRICT, pred=write_jsonl("p.jsonl", rows))
    assert [result["sample"] for result in report["results"]] == [0, 0, 1, 2]
    assert report["summary"]["strict"]["mean"] == round((70 / 3 + 70) / 2, 2)
    assert report["summary"]["decision_accuracy"] == 0.6667
    assert report["summary"]["confusion"]["OUT_OF_SCOPE"]["(none)"] == 0.6667


def test_a_missing_case_counts_zero_in_the_mean_alone(score, write_jsonl):
    outcome, report = score(*STRICT, pred=write_jsonl("p.jsonl", [answer(ICE, "WITHIN_SCOPE")]))
    summary = report["summary"]
    assert (summary["strict"]["mean"], summary["strict"]["mean_answered"]) == (35, 70)
    assert (summary["missing"], summary["decision_accuracy"]) == (1, 1)
    assert [(r["case_id"], r["status"]) for r in report["results"]] == [
        (ICE, "scored"),
        (GLASS, "missing"),
    ]
    for line in ("Missing cases: 1", "Mean of answered cases", "Unreliable"):
        assert line in outcome.stdout


def test_a_failed_sample_is_left_out(score, write_jsonl):
    rows = [answer(GLASS), answer(GLASS, None), answer(ICE, None)]
    summary = score(*STRICT, pred=write_jsonl("p.jsonl", rows))[1]["summary"]
    assert (summary["outputs"], summary["errors"], summary["missing"]) == (1, 2, 0)
    assert (summary["strict"]["mean"], summary["strict"]["mean_answered"]) == (35, 70)


def test_unknown_ids(score, write_jsonl):
    most = write_jsonl("most.jsonl", [answer(GLASS), answer("X-1"), answer("X-2")])
    outcome, report = score(*STRICT, pred=most)
    assert (outcome.exit_code, report) == (2, None)
    assert "X-1" in outcome.stderr
    assert ICE in outcome.stderr
    assert score(*STRICT, "--allow-unknown", pred=most)[1]["summary"]["unknown"] == 2
    outcome, report = score(*STRICT, pred=write_jsonl("half.jsonl", [answer(GLASS), answer("X-1")]))
    assert (outcome.exit_code, report["summary"]["unknown"]) == (0, 1)
    assert "Warning: 1 of 2" in outcome.stderr


@pytest.mark.parametrize(("floor", "code"), [(80.42, 0), (80.43, 1)])
def test_fail_under_still_writes_the_report(score, floor, code):
    outcome, report = score(*STRICT, "--fail-under", floor)
    assert (outcome.exit_code, report["summary"]["strict"]["mean"]) == (code, 80.42)


def test_fail_under_gates_on_the_semantic_mean(score):
    assert score("--fail-under", 81)[0].exit_code == 0


@pytest.mark.parametrize("link", [None, "symlink_to", "hardlink_to"])
def test_an_input_is_never_overwritten(cli, write_jsonl, tmp_path, link):
    pred = out = write_jsonl("p.jsonl", [answer(GLASS)])
    before = pred.read_bytes()
    if link:
        out = tmp_path / "alias"
        getattr(out, link)(pred)
    outcome = cli("score", "--data", CASES, "--pred", pred, "--out", out, *STRICT)
    assert (outcome.exit_code, pred.read_bytes()) == (2, before)


def test_an_unwritable_report_is_exit_3(cli):
    outcome = cli("score", "--data", CASES, "--pred", PREDICTIONS, "--out", CASES / "x", *STRICT)
    assert outcome.exit_code == 3
    assert "cannot be written" in outcome.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--bullet-threshold", "1.5"], "is a probability"),
        (["--assumption-threshold", "nan"], "is a probability"),
        (["--strict-share", "0"], "above 0"),
        (["--calibration", "nonesuch"], "no such file or shipped calibration"),
        (["--profile", "cosine", "--calibration", "balanced-default-1"], "conflicts"),
        (["--calibration", "default", "--embedder", "intfloat/e5-small-v2"], "conflicts"),
        (["--backend", "onnx", "--device", "cuda"], "needs --backend torch"),
    ],
)
def test_bad_options(score, options, message):
    outcome, report = score(*options)
    assert (outcome.exit_code, report) == (2, None)
    assert message in outcome.stderr


def test_the_api_writes_the_commands_bytes_and_reads_them_back(score, tmp_path):
    score("--no-cache")
    report = Scorer().score(read_cases(CASES), read_predictions(PREDICTIONS), name="preds")
    write_report(report, tmp_path / "api.json")
    write_report(read_report(tmp_path / "api.json"), tmp_path / "again.json")
    written = {(tmp_path / f"{name}.json").read_bytes() for name in ("report", "api", "again")}
    assert len(written) == 1


def test_our_cases_are_recognised_by_content(score, tmp_path, write_jsonl):
    copy = tmp_path / "elsewhere.csv"
    copy.write_bytes(BUNDLED_CASES.read_bytes().replace(b"\n", b"\r\n"))
    impostor = tmp_path / BUNDLED_CASES.name
    impostor.write_bytes(CASES.read_bytes())
    pred = write_jsonl("p.jsonl", [answer(GLASS)])
    assert BUNDLED_NOTICE in score(*STRICT, data=copy, pred=pred)[0].stdout
    assert BUNDLED_NOTICE not in score(*STRICT, data=impostor, pred=pred)[0].stdout


def test_terminal_escapes_stay_text(score, write_jsonl):
    text = "OUT_OF_SCOPE\nWe cannot assume \x1b]0;x\x07 the glass repaired itself"
    rows = [answer(GLASS, text), answer("\x1b[2J")]
    outcome, _ = score("--name", "\x1b[31m", pred=write_jsonl("p.jsonl", rows))
    assert "\x1b" not in outcome.output
    assert r"\x1b]0;x\x07" in outcome.stdout


def test_demo(cli, tmp_path):
    outcome = cli("demo", *STRICT, "--out-dir", tmp_path)
    assert outcome.stdout.count(BUNDLED_NOTICE) == 2
    weak, strong = (read_report(tmp_path / f"{name}.json") for name in ("smollm2-135m", "strong"))
    assert weak.summary.outputs == strong.summary.outputs == len(strong.cases)
    assert weak.summary.strict.mean < strong.summary.strict.mean


def test_prompts_show_the_scenario_and_hide_the_rubric(cli):
    rows = map(json.loads, cli("prompts", "--data", CASES).stdout.splitlines())
    for case, row in zip(read_cases(CASES), rows, strict=True):
        assert row["case_id"] == case.case_id
        assert all(line in row["prompt"] for line in case.scenario.splitlines())
        assert not any(point.text in row["prompt"] for point in case.points)


def test_a_replaced_report_keeps_its_permissions(score, tmp_path):
    (tmp_path / "report.json").touch(0o600)
    assert score(*STRICT)[1]["format"] == 1
    assert (tmp_path / "report.json").stat().st_mode & 0o777 == 0o600
