"""The report page, in real Chromium."""

from contextlib import contextmanager
from dataclasses import replace

import pytest

from semantic_scorer import Result, Scorer
from semantic_scorer.records import MODES
from semantic_scorer.report import Corrected
from semantic_scorer.rubric_check import check_rubric
from semantic_scorer.show.report_page import render_report
from tests.browser import visit
from tests.reports import CASE, HOSTILE, graded, report_of
from tests.samples import CASES, PREDICTIONS

RISKY = replace(CASE, case_id="vase #1&2", risk_level="high", initial_state="A vase is on a shelf.")
UNANSWERED = replace(CASE, case_id="cup", risk_level="")
REPORT = report_of(
    [
        graded([0, 0, 0, 0], [1, 1, 0, 0], output="credited"),
        graded([1, 0, 0, 0], [0.46, 0, 0, 0], output="withdrawn"),
        graded([0, 0, 1, 0], [0, 0, 0, 0], output="lifted", case=RISKY),
        graded([0, 0, 0, 0], [0, 0, 0.52, 0], output="caught", case=RISKY, correct=False),
        replace(graded([1, 0, 0, 0], [1, 0, 0, 0], output="Agreed", correct=False), decision=None),
        Result("glass", 0, "error", error="timeout"),
    ],
    (CASE, RISKY, UNANSWERED),
)


@pytest.fixture
def show(browser, tmp_path):
    @contextmanager
    def open_page(report, link="", **options):
        check = replace(
            check_rubric(Scorer(mode="strict"), report.cases, report.results), modes=MODES
        )
        path = tmp_path / "report.html"
        path.write_text(render_report(report, report.results, check), encoding="utf-8")
        with visit(browser, path.as_uri() + link, **options) as page:
            yield page

    return open_page


def outputs(page):
    return page.locator(".output").all_text_contents()


def focused(page):
    return page.locator(":focus .output").text_content()


def test_filters_and_orders(show):
    table = [
        ({"cause": "any"}, ["credited", "lifted", "withdrawn", "caught"]),
        ({"cause": "none"}, ["Agreed"]),
        *(({"cause": name}, [name]) for name in ("credited", "withdrawn", "lifted", "caught")),
        ({"near": "0.02"}, ["caught"]),
        ({"near": "0.05", "order": "margin"}, ["caught", "withdrawn"]),
        ({"risk": "high"}, ["lifted", "caught"]),
        ({"risk": "high", "order": "score"}, ["caught", "lifted"]),
        ({"risk": "high", "decision": "correct"}, ["lifted"]),
        ({"decision": "correct", "order": "file"}, ["credited", "withdrawn", "lifted"]),
        ({"decision": "wrong"}, ["caught"]),
        ({"decision": "none"}, ["Agreed"]),
        ({"decision": "unanswered"}, ["timeout", ""]),
        ({"decision": "given:WITHIN_SCOPE"}, ["caught"]),
        ({"risk": "low", "cause": "caught"}, []),
    ]
    with show(REPORT) as page:
        for choices, expected in table:
            for name, value in {"order": "gap", **choices}.items():
                page.select_option(f"[name={name}]", value)
            assert outputs(page) == expected, choices
            assert page.text_content("#count") == f"{len(expected)} of 7 answers"
            page.click("#clear")
        for words, expected in [("aGREED", ["Agreed"]), ("lift shelf", ["lifted"]), (".*", [])]:
            page.fill("[name=search]", words)
            assert outputs(page) == expected


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("width", [360, 1200])
def test_the_keyboard_reaches_everything(show, scheme, width):
    with show(REPORT, color_scheme=scheme, viewport={"width": width, "height": 700}) as page:
        assert page.evaluate("document.documentElement.scrollWidth") == width
        for key, answer in [("j", "credited"), ("j", "lifted"), ("k", "credited")]:
            page.keyboard.press(key)
            assert focused(page) == answer
        page.keyboard.type("/jk")
        assert page.input_value("[name=search]") == "jk"
        page.press("[data-cause=withdrawn]", "Enter")
        assert outputs(page) == [focused(page)] == ["withdrawn"]
        page.press("[data-scores='45.00 → 70.00']", " ")
        assert outputs(page) == ["lifted"]
        page.keyboard.press("Tab")
        page.keyboard.press("Tab")
        assert page.locator(".traced").all_text_contents() == ["lifted"]


def test_the_top_shows_the_scores_and_a_gap_that_adds_up(show):
    corrected = Corrected(
        mode="semantic",
        mean=41.5,
        ci95=(30, 50),
        ci95_reliable=False,
        outputs=3,
        cases=2,
        labelled_by={"ann": 3},
        left_out={},
    )
    with show(replace(REPORT, summary=replace(REPORT.summary, corrected=corrected))) as page:
        assert page.locator(".figure").all_text_contents()[:3] == ["25.83", "31.39", "41.50"]
        assert "30.0 to 50.0 *" in page.text_content(".tile.corrected")
        steps = page.locator(".step b").all_text_contents()
        assert steps == ["25.83", "+2.78", "-1.39", "+4.17", "0.00", "31.39"]
        assert page.locator(".stop.used").all_text_contents() == ["31.39 at 0.5"] * 2


def test_a_link_opens_its_answer_whatever_the_filters(show):
    with show(REPORT) as page:
        link = page.get_attribute(".answer:has(.chip.caught) a", "href")
    with show(REPORT, link) as page:
        assert focused(page) == "caught"
        page.select_option("[name=risk]", "low")
        page.click("#rubric summary")
        page.get_by_role("link", name=RISKY.case_id, exact=True).first.click()
        page.wait_for_selector(".answer:focus")
        assert focused(page) == "lifted"


def test_hostile_text_stays_text_and_highlights_stay_aligned(show):
    case = replace(
        CASE,
        case_id=HOSTILE,
        bullets=(HOSTILE, HOSTILE),
        model_claim=HOSTILE,
        risk_level=HOSTILE,
        expected_decision=HOSTILE,
    )
    output = f"🙂👩‍👩‍👧 {HOSTILE}\r\nIt broke 💥 for good. {'x' * 300}"
    result = graded([0] * 4, [1, 0, 0, 0], case=case, output=output, evidence="broke 💥 for")
    with show(
        report_of([result], (case,), HOSTILE), viewport={"width": 360, "height": 700}
    ) as page:
        assert outputs(page) == [output.replace("\x1b", "␛")]
        assert page.locator(".output mark").all_text_contents() == ["broke 💥 for"]
        assert page.text_content("h1") == HOSTILE
        assert page.locator("img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_long_report_draws_one_page_at_a_time(show):
    results = [graded([0] * 4, [1, 0, 0, 0], output=f"number {n}.") for n in range(10_000)]
    with show(report_of(results), "#case=glass&sample=9989") as page:
        assert outputs(page) == [f"number {n}." for n in range(9980, 9990)]
        page.keyboard.press("j")
        assert focused(page) == "number 9990."
        assert page.is_disabled("#next")
        page.click("#previous")
        assert page.text_content("#page") == "Page 999 of 1000"
        page.fill("[name=search]", "4321")
        assert outputs(page) == ["number 4321."]


def test_a_run_with_no_answer_has_a_page(show):
    with show(report_of([Result("glass", 0, "error", error="timeout")])) as page:
        assert outputs(page) == ["timeout"]


@pytest.mark.parametrize("mode", ["strict", "semantic", "both"])
def test_the_command_writes_a_page_in_each_mode(cli, browser, tmp_path, mode):
    path = tmp_path / "page.html"
    options = ["--mode", mode, "--profile", "cosine", "--html", path]
    assert cli("score", "--data", CASES, "--pred", PREDICTIONS, *options).exit_code == 0
    with visit(browser, path.as_uri()) as page:
        assert page.locator(".output mark").count() > 0
        assert page.is_visible("#gap") == page.is_visible("[name=cause]") == (mode == "both")
        assert (
            page.is_visible("#thresholds") == page.is_visible("[name=near]") == (mode != "strict")
        )
