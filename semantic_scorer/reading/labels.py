"""Read a grader's labels."""

from collections.abc import Mapping, Sequence

from semantic_scorer.reading.table import Row, read_rows
from semantic_scorer.reading.text import Source
from semantic_scorer.records import Case, Labelled


def read_labels(path: Source, cases: Sequence[Case] = ()) -> list[Labelled]:
    """The labelled outputs in a file."""
    by_id = {case.case_id: case for case in cases}
    rows = read_rows(path, ("case_id", "model_output", "covered", "asserted"))
    return [_labelled_output(row, by_id) for row in rows]


def _labelled_output(row: Row, cases: Mapping[str, Case]) -> Labelled:
    case = cases.get(row.text("case_id"))
    if case is None:
        raise row.error(f"unknown case {row.text('case_id')}.")
    for name, points in (("covered", case.bullets), ("asserted", case.assumptions)):
        if len(row.fields[name]) != len(points):
            raise row.error(f"{name} needs {len(points)} labels, one for each point.")
    return Labelled(
        group=case.case_id,
        text=row.fields["model_output"],
        points=case.points,
        labels=(*row.fields["covered"], *row.fields["asserted"]),
        case=case,
        labelled_by=row.text("labelled_by") or "unknown",
    )
