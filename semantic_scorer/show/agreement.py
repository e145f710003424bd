"""What `calibrate` and `evaluate` print."""

from collections.abc import Iterable, Iterator, Sequence

from semantic_scorer.calibrating.agreement import FEWEST_CASES, FIGURES, Agreement
from semantic_scorer.calibrating.evaluation import Evaluation
from semantic_scorer.calibrating.validation import FOLDS, Validation
from semantic_scorer.calibration import Calibration, graders
from semantic_scorer.intervals import RELIABLE_CASES
from semantic_scorer.show import figures
from semantic_scorer.show.text import excerpt, printable, table

_TITLES = ("precision", "recall", "F1", "macro-F1", "kappa")
_SHOWN = 5


def render_fit(fitted: Calibration, start: Calibration, kinds: Sequence[Validation]) -> str:
    sections = [
        [f"Calibration {fitted.name}, from labels: {graders(fitted.labelled_by)}.", *fitted.notes]
    ]
    for fit in kinds:
        rows = table(fit_rows(fit, fitted, start))
        sections.append([counts(fit.kind, fit.strict), *rows, *fit_notes(fit, fitted, start)])
    return _joined(sections)


def fit_rows(fit: Validation, fitted: Calibration, start: Calibration) -> figures.Rows:
    rows = [("strict", fit.strict), (start.name, fit.start)]
    return _rows([*rows, (f"{fitted.name}, held out", fit.held_out)] if fit.held_out else rows)


def fit_notes(fit: Validation, fitted: Calibration, start: Calibration) -> Iterator[str]:
    before, after = start.head(fit.kind), fitted.head(fit.kind)
    was = "unchanged" if before == after else f"it was {before.threshold:g}"
    yield f"Threshold ({fitted.pipeline.unit}): {after.threshold:g} ({was})."
    if fit.held_out:
        yield f"Held out means {FOLDS}-fold cross-validation by case, of the threshold too."
    elif fit.strict.cases < FEWEST_CASES:
        yield f"No held-out figure: it needs labels on {FEWEST_CASES} cases."
    yield from _interval_note(fit.strict)


def counts(kind: str, found: Agreement) -> str:
    return f"{kind.title()}s: {found.n} labels, {found.yes} of them yes. Cases: {found.cases}."


def render_evaluation(result: Evaluation) -> str:
    sections = [[f"Agreement with labels: {graders(result.labelled_by)}."]]
    for kind, strict in result.strict.items():
        rows = table(_rows([("strict", strict), ("semantic", result.semantic[kind])]))
        sections.append([counts(kind, strict), *rows, *_interval_note(strict)])
    provenance = figures.calibration_notes(result.calibration, result.thresholds, result.unit)
    return _joined(
        [*sections, list(_score_errors(result)), list(_disagreements(result)), list(provenance)]
    )


def _rows(matchers: Iterable[tuple[str, Agreement]]) -> figures.Rows:
    rows = [["", "says yes", *_TITLES]]
    for name, found in matchers:
        rows.append([name, str(found.matched), *(f"{getattr(found, f):.3f}" for f in FIGURES)])
        if found.ci95:
            ends = ("{:.2f} to {:.2f}".format(*found.ci95[figure]) for figure in FIGURES)
            rows.append(["", "", *ends])
    return rows


def _interval_note(found: Agreement) -> Iterator[str]:
    if found.ci95:
        rough = f", and are unreliable under {RELIABLE_CASES}" * (found.cases < RELIABLE_CASES)
        yield f"Ranges are 95% intervals. They resample cases{rough}."


def _score_errors(result: Evaluation) -> Iterator[str]:
    rows = [
        [
            f"{mode}, {length}",
            str(error.n),
            f"{error.signed:+.2f}",
            figures.interval(error.signed_ci95) if error.signed_ci95 else "-",
            figures.score(error.absolute),
        ]
        for mode, by_length in result.score_error.items()
        for length, error in by_length.items()
    ]
    if rows:
        yield "Error of the score on fully labelled answers: the scorer's minus the grader's"
        yield from table([["", "answers", "signed", "95% interval", "absolute"], *rows])


def _disagreements(result: Evaluation) -> Iterator[str]:
    if result.disagreements:
        yield "Worst disagreements of semantic mode"
    for found in result.disagreements[:_SHOWN]:
        yield (
            f"  {excerpt(found.group, 40)}: labelled {'yes' if found.label else 'no'}, "
            f"{result.unit} {found.value:.2f}"
        )
        yield f"    {found.kind}: {excerpt(found.reference)}"
        yield f'    "{excerpt(found.evidence)}"' if found.evidence else "    (no rationale)"


def _joined(sections: Iterable[Sequence[str]]) -> str:
    return "\n\n".join("\n".join(map(printable, lines)) for lines in sections if lines)
