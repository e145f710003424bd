"""Other names, labels and weights, and prompts as batch requests."""

import json

import pytest

from semantic_scorer import Prediction, read_predictions
from tests import writers
from tests.samples import CASES, PREDICTIONS

RUBRIC = """Ticket,Verdict,Must say,Never say,Story
1,approve,In time|Has receipt,It is free,A
2,Deny,Late,,B
"""
COLUMNS = [
    f"--column={pair}"
    for pair in (
        "case_id=Ticket",
        "expected_decision=verdict",
        "expected_rationale_bullets=Must say",
        "disallowed_assumptions=never_say",
        "model_claim=Story",
    )
]


def test_another_rubric(score, write, write_jsonl):
    texts = {1: "Decision: APPROVE\n- In time\n- It is free", 2: "Decision: deny\n- Late"}
    rows = [{"Key": key, "reply": {"parts": [{"text": text}]}} for key, text in texts.items()]
    fields = ["--id-field", "key", "--output-field", "reply.parts.0.text"]
    _, report = score(
        *("--mode", "strict", "--weights", "50,50,10", *COLUMNS, *fields),
        data=write("cases.csv", RUBRIC),
        pred=write_jsonl("run.jsonl", rows),
    )
    assert [result["strict"]["score"] for result in report["results"]] == [65, 100]
    assert "|rubric:50+50-10|" in report["signature"]


def test_a_null_on_the_path_to_the_answer_is_a_failed_request(write_jsonl):
    path = write_jsonl("run", [{"case_id": "a", "reply": None}])
    predictions = read_predictions(path, output_field="reply.text")
    assert predictions == [Prediction("a", error="reply.text is null")]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--weights", "70,25"], "three numbers"),
        (["--weights", "70,25,-25"], "from 0 to 100"),
        (["--weights", "nan,25,25"], "from 0 to 100"),
        (["--column", "case_id"], "OURS=YOURS"),
        (["--column", "bullets=x"], "the columns are case_id, expected_decision"),
        (["--column", "disallowed_assumptions=Never"], "cases.csv:1: no never. Found case_id"),
        (["--output-field", "reply"], "preds.jsonl:1: no answer text (reply)"),
        (["--id-field", "key"], "preds.jsonl:1: no key"),
        (["--run", "gpt"], "no run gpt"),
    ],
)
def test_bad_option(score, options, message):
    outcome, report = score("--mode", "strict", *options)
    assert (outcome.exit_code, report) == (2, None)
    assert message in outcome.stderr


def test_prompts_offer_the_rubrics_own_labels(cli, write):
    outcome = cli("prompts", "--data", write("cases.csv", RUBRIC), *COLUMNS)
    assert '"Decision: approve or Deny"' in json.loads(outcome.stdout.splitlines()[0])["prompt"]


@pytest.mark.parametrize(
    ("form", "url", "turns", "limit", "writer"),
    [
        ("openai", "/v1/chat/completions", "messages", "max_completion_tokens", writers.chat),
        ("openai-responses", "/v1/responses", "input", "max_output_tokens", writers.responses),
        ("anthropic", None, "messages", "max_tokens", writers.anthropic),
    ],
)
def test_batch_round_trip(cli, score, write_jsonl, form, url, turns, limit, writer):
    plain = map(json.loads, cli("prompts", "--data", CASES).stdout.splitlines())
    options = ["--format", form, "--model", "m", "--max-tokens", 99]
    batch = cli("prompts", "--data", CASES, *options).stdout
    requests = [*map(json.loads, batch.splitlines())] if url else json.loads(batch)["requests"]
    for request, row in zip(requests, plain, strict=True):
        body = {"model": "m", limit: 99, turns: [{"role": "user", "content": row["prompt"]}]}
        envelope = {"method": "POST", "url": url, "body": body} if url else {"params": body}
        assert request == {"custom_id": row["case_id"], **envelope}
    texts = {each.case_id: each.model_output for each in read_predictions(PREDICTIONS)}
    results = [writer(each["custom_id"], texts[each["custom_id"]]) for each in requests[::-1]]
    _, report = score("--mode", "strict", pred=write_jsonl("results.jsonl", results))
    assert report["summary"]["strict"]["mean"] == 80.42


@pytest.mark.parametrize(
    ("cases", "options", "message"),
    [
        (RUBRIC, ["--format", "openai"], "needs --model"),
        (RUBRIC, ["--model", "m"], "Add --format"),
        (RUBRIC.replace("2,", "2.1,"), ["--format", "anthropic", "--model", "m"], "the case 2.1"),
        (RUBRIC.replace(",B", ","), [], "The case 2 has no scenario"),
    ],
)
def test_prompts_that_cannot_be_written(cli, write, cases, options, message):
    outcome = cli("prompts", "--data", write("cases.csv", cases), *COLUMNS, *options)
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert message in outcome.stderr


def test_label_files_take_the_columns_too(cli, write, write_jsonl):
    row = {"case_id": 1, "model_output": "In time", "covered": [1, 0], "asserted": ["no"]}
    files = ["--labels", write_jsonl("labels", [row]), "--data", write("cases.csv", RUBRIC)]
    assert cli("evaluate", *files, "--profile", "cosine").exit_code == 2
    assert cli("evaluate", *files, "--profile", "cosine", *COLUMNS).exit_code == 0
