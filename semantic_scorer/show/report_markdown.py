"""A report's summary as Markdown, for a paper or a pull request."""

from collections.abc import Iterable, Sequence

from semantic_scorer.comparing.sensitivity import Curve, sensitivity
from semantic_scorer.gap import Step, split_gap
from semantic_scorer.records import Result
from semantic_scorer.report import Report
from semantic_scorer.show import figures
from semantic_scorer.show.markdown import code, escape, table


def render_markdown(report: Report, results: Iterable[Result]) -> str:
    """`results` is gone through more than once."""
    run, summary = report.run, report.summary
    blocks = [
        f"## {escape(run.name)}",
        f"{summary.outputs} answers scored, {summary.cases} cases.",
        *map(escape, figures.notices(report)),
        _table(figures.score_rows(report)),
        *map(escape, figures.score_notes(report)),
    ]
    if steps := split_gap(report, results):
        blocks += ["### Why the modes differ", _table(_gap_rows(steps))]
    if tables := figures.breakdowns(report):
        blocks += ["### Breakdown", *map(_table, tables)]
    if curves := sensitivity(run, report.cases, results):
        blocks += ["### Semantic mean at other thresholds", _table(_sensitivity_rows(curves))]
    blocks += [*map(escape, figures.provenance(run)), code(report.signature)]
    return "\n\n".join(blocks) + "\n"


def _table(rows: figures.Rows) -> str:
    return "\n".join(table(rows))


def _gap_rows(steps: Sequence[Step]) -> figures.Rows:
    first, last = steps[0].before, steps[-1].after
    return [
        ["Cause", "verdicts", "points"],
        *(
            [s.cause.many.capitalize(), str(s.verdicts), figures.change(s.before, s.after)]
            for s in steps
        ),
        ["Semantic minus strict", str(sum(s.verdicts for s in steps)), figures.change(first, last)],
    ]


def _sensitivity_rows(curves: Sequence[Curve]) -> figures.Rows:
    shown = (0.1, 0.3, 0.5, 0.7, 0.9)
    rows = [[f"Threshold ({curves[0].unit})", *map(str, shown)]]
    for curve in curves:
        means = dict(zip(curve.thresholds, curve.means, strict=True))
        name = f"{curve.kind.capitalize()} (now {curve.used:g})"
        rows.append([name, *(figures.score(means[threshold]) for threshold in shown)])
    return rows
