"""The files that `score` writes beside the report."""

import csv
import io
from dataclasses import replace
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from semantic_scorer import Result
from semantic_scorer.show.report_markdown import render_markdown
from semantic_scorer.show.terminal import render_summary
from semantic_scorer.writing.results import write_results
from tests.reports import CASE, HOSTILE, graded, report_of
from tests.samples import CASES, PREDICTIONS

FORMATS = ("out", "html", "csv", "markdown")


def rows_of(report):
    file = io.StringIO(newline="")
    write_results(report, report.results, file)
    return list(csv.DictReader(io.StringIO(file.getvalue().removeprefix("\ufeff"), newline="")))


def score_to(cli, paths):
    options = [part for name, path in paths.items() for part in (f"--{name}", path)]
    return cli("score", "--data", CASES, "--pred", PREDICTIONS, "--mode", "strict", *options)


def test_a_row_for_each_answer():
    results = [graded([0, 1, 1, 0], [1, 1, 0, 0]), Result("glass", 0, "error", error="timeout")]
    rows = rows_of(report_of(results, (CASE, replace(CASE, case_id="cup"))))
    assert [",".join(row.values()) for row in rows] == [
        "run,glass,0,scored,low,OUT_OF_SCOPE,OUT_OF_SCOPE,1,2,57.5,1,1,95.0,2,0,1,0,1,0,,,It fell.",
        "run,glass,1,error,low,OUT_OF_SCOPE,,,2,,,,,,,,,,,,timeout,",
        "run,cup,0,missing,low,OUT_OF_SCOPE,,,2,,,,,,,,,,,,,",
    ]


@pytest.mark.parametrize(
    ("output", "cell"),
    [
        ("=cmd()\r\n- a\x1b[2J", "'=cmd()\n- a\\x1b[2J"),
        ("a" + "🙂" * 20_000, "a" + "🙂" * 15_999 + " [cut]"),
    ],
    ids=["formula and escape", "too long for a cell"],
)
def test_an_answer_is_safe_in_a_spreadsheet(output, cell):
    [row] = rows_of(report_of([graded([0] * 4, [0] * 4, output=output)]))
    assert row["model_output"] == cell


def test_markdown_has_the_scores_the_gap_and_the_thresholds():
    report = report_of([graded([0, 0, 1, 0], [0.6, 0, 0, 0])])
    assert {
        "| Mean score | 45.00 | 82.50 |",
        "| Paraphrases credited | 1 | +12.50 |",
        "| False penalties lifted | 1 | +25.00 |",
        "| Semantic minus strict | 2 | +37.50 |",
        "| Bullet (now 0.5) | 82.50 | 82.50 | 82.50 | 70.00 | 70.00 |",
    } <= set(render_markdown(report, report.results).splitlines())


def test_hostile_text_stays_text_in_markdown_and_the_terminal():
    case = replace(CASE, case_id=HOSTILE, risk_level=HOSTILE, expected_decision=HOSTILE)
    report = report_of([graded([0] * 4, [1] * 4, case=case, output=HOSTILE)], (case,), HOSTILE)
    markdown = render_markdown(report, report.results)
    rendered = MarkdownIt("commonmark").enable("table").render(markdown)
    assert "&lt;img" in rendered and "<img" not in rendered and "</script" not in rendered
    assert "\x1b" not in markdown + render_summary(report, report.results)


@pytest.mark.parametrize("name", FORMATS)
def test_each_file_is_the_same_alone_and_with_the_others(cli, tmp_path, name):
    score_to(cli, {name: tmp_path / "alone"})
    score_to(cli, {other: tmp_path / other for other in FORMATS})
    assert (tmp_path / "alone").read_bytes() == (tmp_path / name).read_bytes() != b""


@pytest.mark.parametrize("failing", FORMATS)
@pytest.mark.parametrize(("fault", "code"), [("under a file", 3), ("full disk", 3), ("taken", 2)])
def test_one_failure_leaves_every_file_as_it_was(cli, tmp_path, failing, fault, code):
    if fault == "full disk" and not Path("/dev/full").exists():
        pytest.skip("This system has no /dev/full")
    paths = {name: tmp_path / name for name in FORMATS}
    for path in paths.values():
        path.write_text("old")
    other = next(path for name, path in paths.items() if name != failing)
    bad = {"under a file": other / "x", "full disk": "/dev/full", "taken": other}[fault]
    outcome = score_to(cli, {**paths, failing: bad})
    assert outcome.exit_code == code and f"Error: {bad}:" in outcome.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == dict.fromkeys(
        FORMATS, "old"
    )


def test_the_demo_writes_a_report_and_a_page_for_each_example(cli, tmp_path):
    assert cli("demo", "--mode", "strict", "--out-dir", tmp_path).exit_code == 0
    written = {path.name for path in tmp_path.iterdir()}
    assert {"strong.json", "strong.html", "smollm2-135m.json", "smollm2-135m.html"} <= written
