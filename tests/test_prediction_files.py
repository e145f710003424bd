"""Every writer's file gives the same results, and a failed request is never an answer."""

import gzip
import json

import pytest

from semantic_scorer import (
    InputError,
    Prediction,
    Scorer,
    read_cases,
    read_predictions,
    write_report,
)
from tests import writers
from tests.samples import ANSWERS, CASES, INPUTS, PREDICTIONS
from tests.tables import delimited, parquet, workbook

PAIRS = [(row["case_id"], row["model_output"]) for row in ANSWERS]
TABLE = [("case_id", "model_output"), *PAIRS]
RECORDS = [{"case_id": case_id, "model_output": text} for case_id, text in PAIRS]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def each(writer):
    return [writer(*pair) for pair in PAIRS]


FORMATS = {
    "JSON lines": lines(RECORDS),
    "JSON lines, CR": lines(RECORDS).replace("\n", "\r"),
    "JSON lines, joined": "\ufeff".join(lines([record]) for record in RECORDS),
    "JSON array": json.dumps(RECORDS),
    "JSON, wrapped": json.dumps({"results": RECORDS}),
    "gzip": gzip.compress(lines(RECORDS).encode()),
    "CSV": delimited(TABLE),
    "TSV in UTF-16": delimited(TABLE, "\t").encode("utf-16"),
    "workbook": workbook(answers=TABLE),
    "Parquet": parquet(RECORDS),
    "OpenAI chat": lines(each(writers.chat)),
    "OpenAI Responses": lines(each(writers.responses)),
    "Anthropic": lines(each(writers.anthropic)),
    "lm-eval": lines(each(writers.lm_eval)),
    "Inspect": json.dumps(writers.inspect_log(*each(writers.inspect_sample)), indent=2),
    "promptfoo": json.dumps(writers.promptfoo(*each(writers.promptfoo_result)), indent=2),
    "promptfoo lines": lines(each(writers.promptfoo_result)),
}


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_scores_as_the_api_does(score, write, tmp_path, form):
    predictions = [Prediction(*pair) for pair in PAIRS]
    expected = Scorer(mode="strict").score(read_cases(CASES), predictions, name="run")
    write_report(expected, tmp_path / "expected.json")
    outcome, report = score("--mode", "strict", pred=write("run", FORMATS[form]))
    assert (outcome.exit_code, outcome.stderr) == (0, "")
    assert report == json.loads((tmp_path / "expected.json").read_bytes())


@pytest.mark.parametrize("path", sorted(INPUTS.glob("files/preds*")), ids=lambda path: path.name)
def test_sample_files(score, path):
    _, report = score("--mode", "strict", pred=path)
    assert sorted(result["strict"]["score"] for result in report["results"]) == [78.33, 82.5]
    assert report["summary"]["strict"]["mean"] == 80.42


def test_stdin(cli):
    command = ["score", "--data", CASES, "--pred", "-", "--mode", "strict"]
    outcome = cli(*command, input=gzip.compress(PREDICTIONS.read_bytes()))
    assert outcome.stdout.startswith("stdin: 2 answers scored")
    assert "80.42" in outcome.stdout
    assert "stdin:1: the file is empty" in cli(*command, input="").stderr


@pytest.mark.parametrize(
    ("record", "error"),
    [
        ({"case_id": "a", "model_output": None}, "model_output is null"),
        ({"case_id": "a", "model_output": float("nan")}, "model_output is null"),
        ({"case_id": "a", "error": "timed out"}, "timed out"),
        ({"case_id": "a", "model_output": "half an", "error": {"message": "reset"}}, "reset"),
        ({"custom_id": "a", "response": None, "error": {"message": "expired"}}, "expired"),
        ({"custom_id": "a", "response": {"status_code": 400}, "error": "too long"}, "too long"),
        ({"custom_id": "a", "error": {"error": {"message": "no such model"}}}, "no such model"),
        (writers.openai_line("a", {"error": {"message": "slow down"}}, 429), "slow down"),
        (writers.openai_line("a", {}, 500), "HTTP status 500"),
        (writers.openai_line("a", {"choices": []}), "the response holds no answer"),
        (writers.chat("a", "half", stop="abort"), "the request ended with abort"),
        (writers.responses("a", "half", "failed"), "the response's status is failed"),
        ({"custom_id": "a", "result": {"type": "expired"}}, "request expired"),
        ({"custom_id": "a", "result": {"type": "canceled"}}, "request canceled"),
        (
            {"custom_id": "a", "result": {"type": "errored", "error": {"error": {"message": "x"}}}},
            "x",
        ),
        (writers.inspect_log(writers.inspect_sample("a", "half", error={"message": "x"})), "x"),
        (
            writers.inspect_log({"id": "a", "output": {"completion": "", "choices": []}}),
            "the sample ended before the model answered",
        ),
        (writers.promptfoo_result("a", "", failureReason=2, error="Oh\n    at run"), "Oh"),
        (writers.promptfoo_result("a", None, response=None, error="refused"), "refused"),
    ],
)
def test_a_failed_request_is_an_error(write_jsonl, record, error):
    assert read_predictions(write_jsonl("run", [record])) == [Prediction("a", error=error)]


@pytest.mark.parametrize(
    ("record", "text", "flags"),
    [
        ({"case_id": "a", "model_output": "", "error": None}, "", ()),
        ({"Case ID": " a ", "modelOutput": "x", "error": False}, "x", ()),
        ({"id": "a", "model_output": {"decision": "X"}}, '{"decision": "X"}', ()),
        ({"case_id": "a", "model_output": "x", "finish_reason": "length"}, "x", ("truncated",)),
        (writers.chat("a", "x", stop="length"), "x", ("truncated",)),
        (writers.chat("a", None, stop="length"), "", ("truncated",)),
        (writers.chat("a", None, refusal="No."), "No.", ("refused",)),
        (writers.chat("a", None, stop="content_filter"), "", ("refused",)),
        (writers.openai_line("a", {"choices": [{"text": "x"}]}), "x", ()),
        (writers.responses("a", "x", "incomplete"), "x", ("truncated",)),
        (writers.responses("a", "No.", part="refusal"), "No.", ("refused",)),
        (writers.anthropic("a", "x", "max_tokens"), "x", ("truncated",)),
        (writers.anthropic("a", "", "refusal"), "", ("refused",)),
        (
            writers.inspect_log(writers.inspect_sample("a", "x", "model_length")),
            "x",
            ("truncated",),
        ),
        (writers.promptfoo_result("a", "x", failureReason=1, error="Expected y"), "x", ()),
    ],
)
def test_an_answer_and_its_flags(write_jsonl, record, text, flags):
    assert read_predictions(write_jsonl("run", [record])) == [Prediction("a", text, flags=flags)]


def test_errors_and_flags_reach_the_report(score, write_jsonl):
    rows = [writers.chat(*PAIRS[0], stop="length"), writers.openai_line("WM-STC-0002", {}, 500)]
    _, report = score("--mode", "strict", pred=write_jsonl("run.jsonl", rows))
    summary = report["summary"]
    assert [result["status"] for result in report["results"]] == ["scored", "error"]
    assert (summary["errors"], summary["flags"]) == (1, {"truncated": 1})
    assert (summary["strict"]["mean"], summary["strict"]["mean_answered"]) == (39.17, 78.33)


@pytest.mark.parametrize(
    "record",
    [
        writers.chat(7, "x", "y"),
        writers.lm_eval(7.0, "x", "y"),
        writers.inspect_log(*(writers.inspect_sample(7, text) for text in "xy")),
        writers.promptfoo(*(writers.promptfoo_result("7", text) for text in "xy")),
    ],
)
def test_repeats_are_samples(write_jsonl, record):
    samples = read_predictions(write_jsonl("run", [record]))
    assert samples == [Prediction("7", "x"), Prediction("7", "y")]


@pytest.mark.parametrize(
    ("records", "runs"),
    [
        ([writers.lm_eval("a", text, name=text * 2) for text in "xy"], ["xx", "yy"]),
        ([writers.chat("a", text, model=text * 2) for text in "xy"], ["xx", "yy"]),
        (
            [{"case_id": "a", "model_output": text, "model": text * 2} for text in "xy"],
            ["xx", "yy"],
        ),
        (
            [writers.promptfoo_result("a", "x", "p"), writers.promptfoo_result("a", "y", "q")],
            ["p#0", "q#0"],
        ),
        (
            [writers.promptfoo_result("a", "x"), writers.promptfoo_result("a", "y", prompt=1)],
            ["echo#0", "echo#1"],
        ),
    ],
)
def test_mixed_runs_must_be_picked_from(write_jsonl, records, runs):
    path = write_jsonl("run", records)
    with pytest.raises(InputError, match=f"{', '.join(runs)}. Pick one with --run"):
        read_predictions(path)
    with pytest.raises(InputError, match=f"no run z. Found {', '.join(runs)}"):
        read_predictions(path, run="z")
    assert read_predictions(path, run=runs[1]) == [Prediction("a", "y")]


def test_picking_a_run_keeps_the_failures_that_name_none(write_jsonl):
    records = [writers.chat("a", "x"), writers.openai_line("b", {}, 500)]
    assert [p.case_id for p in read_predictions(write_jsonl("run", records), run="gpt")] == [
        "a",
        "b",
    ]


def test_runs_on_different_cases_are_warned_of(write_jsonl, caplog):
    records = [writers.chat("a", "x", model="old"), writers.chat("b", "y", model="new")]
    assert len(read_predictions(write_jsonl("run", records))) == 2
    assert "different runs: old, new" in caplog.text


GOOD = lines(RECORDS[:1])
BAD = {
    "empty": ("", ":1: the file is empty"),
    "empty array": ("[]", ":1: the file has no predictions"),
    "only a header": ("case_id,model_output\n", ":1: the file has no predictions"),
    "cut short": ((INPUTS / "files/bad-cut-short.jsonl").read_bytes(), ":2: broken JSON"),
    "first line broken": ('{"case_id": "a,\n' + GOOD, ":1: broken JSON"),
    "Python's repr": (GOOD + "\n{'case_id': 'a'}", ":3: broken JSON at column 2"),
    "two on a line": (GOOD.strip() * 2, ":1: broken JSON"),
    "array cut short": ("[\n" + GOOD + ",\n" + GOOD, ":4: broken JSON"),
    "bad item": ("[\n" + GOOD + ",\n7]", ":4: expected a JSON object, not int"),
    "long number": (GOOD + '{"n": ' + "9" * 5000 + "}", ":2: broken JSON"),
    "no answer field": (
        GOOD + '{"id": 1, "completion_text": "x"}',
        ":2: no answer text (model_output). Found the fields id, completion_text; "
        "name one with --output-field.",
    ),
    "no answer column": ("case_id,reply,error\na,b,\n", ":1: no answer text"),
    "no id column": ("key,model_output\na,b\n", ":1: no case_id. Found the fields key, model_out"),
    "empty id": ('{"case_id": null, "model_output": ""}', ":1: case_id is empty"),
    "a list of answers": ('{"case_id": 1, "model_output": ["x"]}', ":1: the answer must be text"),
    "field twice": ('{"case_id": 1, "Case ID": 2}', ":1: case_id appears twice"),
    "requests": ('{"custom_id": "a", "body": {}}', ":1: these are a batch's requests"),
    "no samples": ('{"eval": {}}', ":1: this Inspect log holds no samples"),
    "no id in vars": (
        json.dumps(writers.promptfoo(writers.promptfoo_result("a", "x", vars={"q": 1}))),
        ":1 (result 1): no case_id. Found the fields q; name one with --id-field.",
    ),
}


@pytest.mark.parametrize("fault", BAD)
def test_bad_file_is_named_and_the_old_report_kept(score, write, fault):
    content, message = BAD[fault]
    write("report.json", '"earlier"')
    path = write("run", content)
    outcome, report = score("--mode", "strict", pred=path)
    assert (outcome.exit_code, outcome.stdout, report) == (2, "", "earlier")
    assert outcome.stderr.startswith(f"Error: {path}{message}")
    assert outcome.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("strangers", "options", "exit_code", "message"),
    [
        (1, [], 0, "Warning: 1 of 2 predictions have an id that no case has, such as X-1"),
        (2, [], 2, "the predictions have X-1, and the cases have WM-STC-0002"),
        (2, ["--allow-unknown"], 0, "Warning: 2 of 3 predictions"),
    ],
)
def test_unknown_ids(score, write_jsonl, strangers, options, exit_code, message):
    rows = [RECORDS[0], *[{"case_id": "X-1", "model_output": ""}] * strangers]
    outcome, report = score("--mode", "strict", *options, pred=write_jsonl("run", rows))
    assert outcome.exit_code == exit_code
    assert message in outcome.stderr
    assert (report and report["summary"]["unknown"]) == (None if exit_code else strangers)


@pytest.mark.parametrize("target", ["cases.csv", "run.jsonl", "link"])
def test_the_report_never_replaces_an_input(cli, write, tmp_path, target):
    data, pred = write("cases.csv", CASES.read_bytes()), write("run.jsonl", GOOD)
    (tmp_path / "link").symlink_to(pred)
    outcome = cli("score", "--data", data, "--pred", pred, "--out", tmp_path / target)
    assert (outcome.exit_code, "would overwrite" in outcome.stderr) == (2, True)
    assert (data.read_bytes(), pred.read_text()) == (CASES.read_bytes(), GOOD)
