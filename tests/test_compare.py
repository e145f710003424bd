import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semantic_scorer import Case, InputError, Result, Weights, compare_reports, write_report
from semantic_scorer.report import CalibrationUsed, Thresholds
from tests.browser import visit
from tests.reports import HOSTILE, graded, report_of

CASES = [Case(f"C{n:03}", "OUT_OF_SCOPE", ("one", "two", "three"), ("four",)) for n in range(41)]


def answer(number, correct=True, keywords=0, meaning=(0, 0, 0)):
    strict = [n < keywords for n in range(4)]
    return graded(strict, (*meaning, 0), case=CASES[number], correct=correct)


def make_report(results, cases=40, **settings):
    report = report_of(results, CASES[:cases])
    return replace(report, run=replace(report.run, **settings))


# One quotes the bullets, and the other makes more of the points in its own words.
QUOTER = [answer(n, n % 10 > 0, 1 + n % 2, (0.9, 0.9 * (n % 2), 0)) for n in range(40)]
PARAPHRASER = [answer(n, n % 10 > 0, 0, (0.72, 0.72, 0.72)) for n in range(40)]


def compared(*runs, cases=40, **options):
    reports = {"abcd"[n]: make_report(results, cases) for n, results in enumerate(runs)}
    return compare_reports(reports, **options)


def wrong_on(numbers, cases=40):
    return [answer(n, n not in numbers) for n in range(cases)]


@pytest.fixture
def save(tmp_path):
    def write(file, results, **settings):
        write_report(make_report(results, **{"name": file, **settings}), tmp_path / f"{file}.json")
        return tmp_path / f"{file}.json"

    return write


@pytest.fixture
def compare(cli, tmp_path):
    def run(*arguments):
        out = tmp_path / "comparison.json"
        outcome = cli("compare", *arguments, "--out", out)
        return outcome, json.loads(out.read_bytes()) if out.exists() else None

    return run


def test_the_modes_can_rank_differently():
    comparison = compared(QUOTER, PARAPHRASER)
    assert [(e.name, e.rank_change) for e in comparison.leaderboard] == [("b", 1), ("a", -1)]
    assert comparison.winners == {"strict": "a", "semantic": "b"}
    [pair] = comparison.pairs
    assert (pair.semantic.mean, pair.strict.mean) == pytest.approx((12.5, -12.5))
    assert (pair.semantic.better, pair.semantic.worse) == (40, 0)


def test_pairing_finds_a_difference_that_the_separate_intervals_hide():
    better = [answer(n, n % 2, meaning=(0.9 * (n % 3 > 0), 0, 0)) for n in range(40)]
    comparison = compared(better, [answer(n, n % 2) for n in range(40)])
    first, second = (entry.semantic for entry in comparison.leaderboard)
    assert first.ci95[0] < second.mean
    assert comparison.winners["semantic"] == "a"


@pytest.mark.parametrize(
    ("wrong", "cases", "reliable", "winner"),
    [(12, 40, True, "a"), (3, 40, True, None), (20, 29, False, None), (40, 40, False, None)],
    ids=["clear", "within chance", "few cases", "no variance"],
)
def test_when_a_winner_is_declared(wrong, cases, reliable, winner):
    comparison = compared(wrong_on([], cases), wrong_on(range(wrong), cases), cases=cases)
    difference = comparison.pairs[0].semantic
    assert (difference.ci95_reliable, difference.winner) == (reliable, winner)
    assert comparison.winners["semantic"] == winner


def test_a_narrow_win_does_not_survive_many_comparisons():
    best, worse = wrong_on([]), wrong_on(range(6))
    assert compared(best, worse).pairs[0].semantic.winner == "a"
    among_many = compared(best, worse, worse, worse).pairs[0].semantic
    assert among_many.p_value < 0.05 < among_many.p_adjusted
    assert among_many.winner is None


def test_drivers_are_the_cases_that_push_the_difference_its_way():
    first = [answer(n, n != 9, meaning=(0.9 * (n == 2), 0, 0)) for n in range(40)]
    drivers = compared(first, wrong_on([5, 7])).pairs[0].semantic.drivers
    assert [driver.case_id for driver in drivers] == ["C005", "C007", "C002"]
    assert (drivers[0].scores, drivers[0].contribution) == ((70, 0), 70 / 40)


def test_unanswered_cases_count_zero_unless_only_common_ones_are_kept():
    patchy = [*PARAPHRASER[:30], Result("C030", 0, "error", error="timeout")]
    first, second = compared(patchy, QUOTER).leaderboard
    assert (first.name, second.missing, second.errors) == ("b", 9, 1)
    common = compared(patchy, QUOTER, common_cases=True)
    first = common.leaderboard[0]
    assert (common.cases, first.name, first.missing, first.semantic.mean) == (30, "a", 9, 88)
    assert next(s for s in common.sensitivity[0].steps if s.threshold == 0.5).means[0] == 88


def test_no_common_case():
    with pytest.raises(InputError, match="No case is answered in every report"):
        compared(QUOTER[:5], QUOTER[5:], common_cases=True)


def test_the_ranking_moves_with_the_threshold():
    bullet, assumption = compared(QUOTER, PARAPHRASER).sensitivity
    ranks = {step.threshold: step.ranks for step in bullet.steps}
    assert (ranks[0.7], ranks[0.75], ranks[0.95]) == ((1, 2), (2, 1), (1, 1))
    assert (bullet.stable, assumption.stable) == ((0.05, 0.7), (0.05, 0.95))


RUNS = st.lists(st.builds(answer, st.integers(0, 5), st.booleans(), st.integers(0, 3)), max_size=12)


@settings(max_examples=30)
@given(RUNS, RUNS)
def test_order_does_not_matter_and_a_difference_is_that_of_the_means(one, other):
    reports = {"a": make_report(one, 6), "b": make_report(other, 6)}
    comparison = compare_reports(reports)
    first, second = (reports[entry.name].summary.strict for entry in comparison.leaderboard)
    difference = comparison.pairs[0].strict
    assert difference.mean == pytest.approx(first.mean - second.mean)
    assert difference.ci95[0] - 1e-9 <= difference.mean <= difference.ci95[1] + 1e-9
    shuffled = compared(one[::-1], other[::-1], cases=6).pairs[0].strict
    assert shuffled.ci95 == pytest.approx(difference.ci95)


def test_figures_are_each_reports_own(save, compare):
    paths = [save("a", QUOTER + PARAPHRASER[:7]), save("b", PARAPHRASER[3:])]
    _, comparison = compare(*paths)
    entries = {entry["name"]: entry for entry in comparison["leaderboard"]}
    for path in paths:
        summary = json.loads(path.read_bytes())["summary"]
        for mode in ("strict", "semantic"):
            for field in ("mean", "mean_answered", "ci95"):
                assert entries[path.stem][mode][field] == summary[mode][field]


def test_a_report_differs_from_itself_by_exactly_zero(save, compare):
    path = save("a", QUOTER)
    outcome, comparison = compare(path, path)
    for mode in ("strict", "semantic"):
        difference = comparison["pairs"][0][mode]
        assert (difference["mean"], difference["ci95"], difference["p_value"]) == (0, [0, 0], 1)
        assert (difference["winner"], difference["drivers"]) == (None, [])
        assert [entry[mode]["rank"] for entry in comparison["leaderboard"]] == [1, 1]
    assert "have the same mean" in outcome.stdout


def test_one_report_gives_its_sensitivity(save, compare):
    outcome, comparison = compare(save("a", PARAPHRASER))
    assert (comparison["pairs"], comparison["winners"]["semantic"]) == ([], None)
    assert "Semantic mean by bullet threshold" in outcome.stdout


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"cases": 41}, "cases"),
        ({"weights": Weights(60, 35, 25)}, "rubric weights"),
        ({"strict_share": 0.5}, "strict shares"),
        ({"calibration": CalibrationUsed("fitted", "xyz", {})}, "calibrations"),
        ({"thresholds": Thresholds(0.45, 0.5)}, "thresholds"),
    ],
)
def test_reports_scored_differently_are_refused(save, compare, settings, named):
    paths = save("a", QUOTER), save("b", PARAPHRASER, **settings)
    outcome, comparison = compare(*paths)
    assert (outcome.exit_code, comparison) == (2, None)
    assert f"The {named} differ" in outcome.stderr
    outcome, comparison = compare(*paths, "--allow-mismatch")
    assert (outcome.exit_code, comparison["cases"], len(comparison["mismatches"])) == (0, 40, 1)
    assert f"The {named} differ" in outcome.stdout


def test_only_shared_modes_are_compared(save, compare):
    strict = save("a", QUOTER, modes=("strict",), pipeline=None, calibration=None, thresholds=None)
    outcome, _ = compare(strict, save("b", PARAPHRASER, modes=("semantic",)))
    assert (outcome.exit_code, "share no mode" in outcome.stderr) == (2, True)
    outcome, comparison = compare(strict, save("c", PARAPHRASER))
    assert (comparison["winners"], comparison["sensitivity"]) == ({"strict": "a"}, [])
    assert "a has only strict scores" in outcome.stderr


def test_a_trimmed_report_is_refused():
    report = make_report(QUOTER)
    with pytest.raises(InputError, match="a: its results do not match"):
        compare_reports({"a": replace(report, results=report.results[:10])})


def test_an_input_is_never_overwritten(cli, save):
    path = save("a", QUOTER)
    before = path.read_bytes()
    assert cli("compare", path, "--markdown", path).exit_code == 2
    assert path.read_bytes() == before


def test_names_stay_text_in_the_terminal_and_markdown(save, compare, tmp_path):
    paths = save("a", QUOTER), save("b", PARAPHRASER, name=HOSTILE)
    outcome, _ = compare(*paths, "--markdown", tmp_path / "out.md")
    markdown = (tmp_path / "out.md").read_text()
    assert "a|b \\x1b[31m beats every other report" in outcome.stdout
    assert r'\<img src=x onerror=alert(1)\> "{{ 7 }}" a\|b' in markdown
    assert "\x1b" not in markdown


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 360)])
def test_the_page(browser, save, compare, tmp_path, scheme, width):
    path = tmp_path / "out.html"
    compare(save("a", QUOTER), save("b", PARAPHRASER, name=HOSTILE), "--html", path)
    viewport = {"width": width, "height": 800}
    with visit(browser, path.as_uri(), color_scheme=scheme, viewport=viewport) as page:
        assert HOSTILE in page.locator(".verdicts").text_content()
        assert page.locator("img").count() == 0
        assert page.locator("#thresholds .curve").count() == 4
        driver = page.locator("#semantic .drivers td").first
        assert not driver.is_visible()
        page.locator("#semantic summary").press("Enter")
        assert (driver.is_visible(), driver.inner_text()) == (True, "C000")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
