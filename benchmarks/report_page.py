"""How quickly does the page of a large run open and respond?

Run it as `python -m benchmarks.report_page`. It needs Chromium on PATH.
"""

import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

import click

from semantic_scorer import Scorer, read_cases, read_predictions
from semantic_scorer.case_sets import BUNDLED_CASES
from semantic_scorer.locations import shipped
from semantic_scorer.rubric_check import check_rubric
from semantic_scorer.show.report_page import render_report
from tests.browser import chromium, visit


@click.command(help=__doc__)
@click.option("--answers", default=10_000, show_default=True)
def main(answers: int) -> None:
    cases, scorer = read_cases(BUNDLED_CASES), Scorer("cosine")
    examples = read_predictions(shipped("data/predictions/strong.jsonl"))
    report = scorer.score(cases, islice(cycle(examples), answers))
    check = check_rubric(scorer, cases, report.results)
    start = time.process_time()
    html = render_report(report, report.results, check).encode()
    click.echo(f"render: {time.process_time() - start:.1f} s of CPU, {len(html) / 1e6:.1f} MB")
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        path = Path(folder, "report.html")
        path.write_bytes(html)
        with visit(browser, path.as_uri()) as page:
            actions: dict[str, Callable[[], object]] = {
                "open": page.reload,
                "filter": lambda: page.select_option("[name=cause]", "any"),
                "order": lambda: page.select_option("[name=order]", "margin"),
                "first search": lambda: page.fill("[name=search]", "water"),
                "next search": lambda: page.fill("[name=search]", "water still"),
                "next page": lambda: page.dispatch_event("#next", "click"),
            }
            session = page.context.new_cdp_session(page)
            session.send("Performance.enable", {"timeDomain": "threadTicks"})

            def busy() -> float:
                page.evaluate("new Promise(requestAnimationFrame)")
                metrics = session.send("Performance.getMetrics")["metrics"]
                return next(m["value"] for m in metrics if m["name"] == "TaskDuration")

            for name, action in actions.items():
                before = 0.0 if name == "open" else busy()
                action()
                click.echo(f"{name}: {1000 * (busy() - before):.0f} ms of the page's thread")


if __name__ == "__main__":
    main()
