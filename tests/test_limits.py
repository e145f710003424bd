"""Input that is too big, holds odd characters or is in another language."""

import gzip
import io
import json
import zipfile

import pytest

from semantic_scorer import (
    Case,
    InputError,
    Prediction,
    Scorer,
    limits,
    read_cases,
    read_predictions,
    read_report,
)
from semantic_scorer.language import is_foreign
from semantic_scorer.reading.labels import read_labels
from tests.samples import ANSWERS, CASES
from tests.tables import delimited, parquet, workbook

CASE_ID, EXAMPLE = ANSWERS[0]["case_id"], ANSWERS[0]["model_output"]
RECORD = {"case_id": CASE_ID, "model_output": "x" * 1000}
LINE = json.dumps(RECORD) + "\n"


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_one_oversized_answer_does_not_stop_the_rest(score, write, form):
    trace = "<think>".ljust(limits.MAX_ANSWER_CHARACTERS - len(EXAMPLE) - 8, "x") + "</think>"
    texts = [trace + EXAMPLE + ".", trace + EXAMPLE]
    content = {
        "jsonl": "\n".join(json.dumps({**RECORD, "model_output": text}) for text in texts),
        "csv": delimited([list(RECORD), *([CASE_ID, text] for text in texts)]),
    }
    outcome, report = score("--mode", "strict", pred=write("run", content[form]))
    over, at, _ = report["results"]
    assert (over["status"], at["strict"]["score"]) == ("error", 78.33)
    assert over["error"] == "the answer has 1,000,001 characters, over the limit of 1,000,000"
    assert f"Warning: {CASE_ID}: {over['error']}" in outcome.stderr


def archive(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as opened:
        for name, text in members.items():
            opened.writestr(name, text)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        LINE * 100,
        gzip.compress(LINE.encode() * 100),
        workbook(run=[list(RECORD), *([CASE_ID, f"{n}" * 1000] for n in range(100))]),
        parquet([RECORD] * 100),
    ],
    ids=["plain", "gzip", "workbook", "Parquet"],
)
def test_file_size_counts_after_decompression(write, monkeypatch, content):
    path = write("run", content)
    assert len(read_predictions(path)) == 100
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 50_000)
    with pytest.raises(InputError, match="over the limit of 50,000 bytes after decompression"):
        read_predictions(path)


def test_another_archive_is_refused(write):
    with pytest.raises(InputError, match="a ZIP archive of run, notes"):
        read_predictions(write("run.zip", archive(run=LINE, notes="")))


def test_line_length(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE_CHARACTERS", len(LINE))
    with pytest.raises(InputError, match=r"run:2: over the limit of [\d,]+ characters a line"):
        read_predictions(write("run", f"{LINE} {LINE}"))


@pytest.mark.parametrize("depth", [limits.MAX_NESTING + 1, 100_000])
@pytest.mark.parametrize("read", [read_predictions, read_report])
def test_nesting(write, read, depth):
    inner = "[" * (depth - 1) + "]" * (depth - 1)
    with pytest.raises(InputError, match="deep:2: over the limit of 200 levels"):
        read(write("deep", f'\n{LINE[:-2]}, "more": {inner}}}'))


def test_nesting_up_to_the_limit_and_brackets_in_text_are_read(write):
    inner = "[" * (limits.MAX_NESTING - 1) + "]" * (limits.MAX_NESTING - 1)
    text = "[" * 5000
    path = write("run", f'{{"case_id": "a", "model_output": "{text}", "more": {inner}}}')
    assert read_predictions(path) == [Prediction("a", text)]


def test_nul_and_half_an_emoji_anywhere_leave_a_sound_report(score, write_jsonl, tmp_path):
    odd, clean = "a\0b\ud83d", "a\0b\ufffd"
    names = ["case_id", "expected_decision", "expected_rationale_bullets", "risk_level"]
    data = write_jsonl("cases", [dict.fromkeys(names, odd)])
    rows = [{"case_id": odd, "model_output": f"{odd} Ice."}, {"case_id": odd, "error": odd}]
    outcome, _ = score("--mode", "strict", data=data, pred=write_jsonl("run", rows))
    answered, failed = read_report(tmp_path / "report.json").results
    assert (answered.case_id, answered.model_output) == (clean, f"{clean} Ice.")
    assert (failed.status, "\0" in outcome.stdout) == ("error", False)
    evidence = answered.strict.bullets[0].evidence
    assert answered.model_output[evidence.start : evidence.end] == evidence.text


def test_nul_in_a_table(write):
    path = write("run.csv", delimited([list(RECORD), ["a", "x\0y"]]))
    assert read_predictions(path) == [Prediction("a", "x\0y")]


FRENCH = "Le verre est cassé et il ne peut pas se réparer tout seul."


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        (FRENCH, True),
        ("Das Glas ist zerbrochen und kann sich nicht selbst reparieren.", True),
        ("El vaso se rompió y no puede volver a estar entero.", True),
        ("Il bicchiere si è rotto e non può tornare intero.", True),
        ("Стакан разбился", True),
        ("玻璃杯已经碎了不可能复原", True),
        ("Impact changed physical state", False),
        ("The café à la mode in El Paso y Las Vegas was closed for the day.", False),
        ("Δt > 0, so ΔS ≥ 0 ✅", False),
        ("The sign said 出口 and nothing else.", False),
        ("", False),
    ],
)
def test_language(text, foreign):
    assert is_foreign(text) is foreign


def test_other_languages_are_flagged_and_warned_of_once(caplog):
    texts = [f"<think>{FRENCH * 9}</think>{EXAMPLE}", f"Decision: OUT_OF_SCOPE\n{FRENCH}"]
    predictions = [Prediction(CASE_ID, text) for text in texts * 2]
    report = Scorer(mode="strict").score(read_cases(CASES), predictions)
    assert [result.flags for result in report.results[:4]] == [(), ("not_english",)] * 2
    assert len(caplog.messages) == 1
    assert "not in English" in caplog.text


@pytest.mark.parametrize(("mode", "warned"), [("strict", False), ("both", True)])
def test_a_rubric_in_the_answers_language_matters_only_to_the_models(caplog, mode, warned):
    Scorer("cosine", mode=mode).score([Case("a", "X", (FRENCH,))], [Prediction("a", FRENCH)])
    assert ("not in English" in caplog.text) is warned


def test_an_oversized_labelled_answer_is_refused(write_jsonl):
    pair = {"group": "a", "reference": "b", "kind": "bullet", "label": True}
    path = write_jsonl("labels", [{**pair, "response": "x" * (limits.MAX_ANSWER_CHARACTERS + 1)}])
    with pytest.raises(InputError, match="labels:1: response is over the limit"):
        read_labels(path)
