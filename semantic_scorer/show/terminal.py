"""The summary that `score` prints."""

import heapq
from collections.abc import Iterator, Sequence

from semantic_scorer.gap import disagreements
from semantic_scorer.records import Result
from semantic_scorer.report import Report
from semantic_scorer.show import figures
from semantic_scorer.show.text import excerpt, printable, table

_SHOWN = 3


class Disagreements:
    """Keeps the few results on which the modes differ most."""

    def __init__(self) -> None:
        self.results: list[Result] = []

    def add(self, result: Result) -> None:
        if _gap(result):
            self.results = heapq.nlargest(_SHOWN, [*self.results, result], key=_gap)


def _gap(result: Result) -> float:
    if result.strict and result.semantic:
        return abs(result.semantic.score - result.strict.score)
    return 0.0


def render_summary(report: Report, examples: Sequence[Result] = ()) -> str:
    summary = report.summary
    heading = f"{report.run.name}: {summary.outputs} answers scored, {summary.cases} cases"
    sections = [
        [heading, *figures.notices(report)],
        [*table(figures.score_rows(report)), *figures.score_notes(report)],
        *map(table, figures.breakdowns(report)),
        list(_differences(examples)),
        [*figures.provenance(report.run), report.signature],
    ]
    return "\n\n".join("\n".join(map(printable, lines)) for lines in sections if lines)


def _differences(results: Sequence[Result]) -> Iterator[str]:
    if results:
        yield "Where the modes differ most"
    for result in results:
        if not (result.strict and result.semantic):
            continue
        sample = f", sample {result.sample}" if result.sample else ""
        yield (
            f"  {result.case_id}{sample}: strict {figures.score(result.strict.score)}, "
            f"semantic {figures.score(result.semantic.score)}"
        )
        for cause, _, match in disagreements(result):
            yield f"    {cause.one}: {excerpt(match.text, 70)}"
            if match.evidence:
                yield f'      "{excerpt(match.evidence.text)}"'
