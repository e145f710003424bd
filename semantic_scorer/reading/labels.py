"""Read a grader's labels: labelled outputs, a row per point, or pairs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest

from semantic_scorer.limits import MAX_ANSWER_CHARACTERS
from semantic_scorer.reading.row import cell_text, listed
from semantic_scorer.reading.table import Row, read_rows
from semantic_scorer.reading.text import Source
from semantic_scorer.records import KINDS, Case, Kind, Labelled, Point
from semantic_scorer.writing.tables import original_cell

LABELS_FORMAT = 1

Mark = tuple[Point, bool | None]

_LISTS: dict[Kind, str] = {"bullet": "covered", "assumption": "asserted"}
_LABELS = {
    **dict.fromkeys(("true", "yes", "y", "1", "1.0"), True),
    **dict.fromkeys(("false", "no", "n", "0", "0.0"), False),
    **dict.fromkeys(("", "null", "none"), None),
}


def read_labels(path: Source, cases: Sequence[Case] = ()) -> list[Labelled]:
    """The labelled answers in a file, in the order in which they first appear.

    An answer to a case has all of that case's points, in its order. Pairs that share a response
    become one answer.
    """
    by_id = {case.case_id: case for case in cases}
    answers: dict[tuple[Labelled, object], list[Mark]] = defaultdict(list)
    for number, row in enumerate(read_rows(path)):
        _check_format(row)
        if "covered" in row.fields or "asserted" in row.fields:
            case = _case(row, by_id)
            answer = _answer(row, case.case_id, _verbatim(row, "model_output"), case)
            answers[answer, number] += _listed(row, case)
        elif "response" in row.fields and "model_output" not in row.fields:
            answer = _answer(row, _needed(row, "group"), _verbatim(row, "response"), None)
            answers[answer, None].append(_mark(row))
        elif "reference" in row.fields:
            case = _case(row, by_id)
            answer = _answer(row, case.case_id, original_cell(_verbatim(row, "model_output")), case)
            answers[answer, row.text("answer_id")] += _known(row, case, [_mark(row)])
        else:
            raise row.error(
                "these are not labels, which have covered and asserted, or reference and label. "
                f"Found {listed(row.fields)}."
            )
    return [item for (answer, _), marks in answers.items() for item in _place(answer, marks)]


def _check_format(row: Row) -> None:
    """Rows of the first format carry no number."""
    version = row.fields.get("format")
    if isinstance(version, int) and version > LABELS_FORMAT:
        raise row.error(
            f"these labels have format {version}, and this version reads up to {LABELS_FORMAT}. "
            "Upgrade semantic-scorer."
        )


def _place(answer: Labelled, marks: Sequence[Mark]) -> list[Labelled]:
    """Put each label beside its point. Points labelled twice mean that the answer came twice."""
    if answer.case is None:
        points, labels = zip(*marks, strict=True)
        return [replace(answer, points=points, labels=labels)]
    points = answer.case.points
    columns = []
    for index, point in enumerate(points):
        given = [label for marked, label in marks if marked == point]
        repeats = points.count(point)
        if len(given) > repeats:
            given.sort(key=str, reverse=True)  # The order of the rows must not matter.
        columns.append(given[points[:index].count(point) :: repeats])
    copies = list(zip_longest(*columns)) or [(None,) * len(points)]
    return [replace(answer, points=points, labels=labels) for labels in copies]


def _answer(row: Row, group: str, text: str, case: Case | None) -> Labelled:
    selection = row.text("selection").lower()
    if selection not in ("", "random", "informative"):
        raise row.error(f"selection must be random or informative, not {selection}.")
    grader = original_cell(row.text("labelled_by")) or "unknown"
    if grader.lower() in ("human", "model"):
        grader = grader.lower()
    picked = selection == "informative"
    return Labelled(group, text, (), (), case, grader, "informative" if picked else "random")


def _case(row: Row, cases: Mapping[str, Case]) -> Case:
    case_id = _needed(row, "case_id")
    if not cases:
        raise row.error("these labels refer to cases. Name the case set with --data.")
    if case_id not in cases:
        raise row.error(f"unknown case {case_id}.")
    return cases[case_id]


def _listed(row: Row, case: Case) -> list[Mark]:
    """A labelled output's labels. They go by its stored point texts, if it has them."""
    marks: list[Mark] = []
    for kind, name in _LISTS.items():
        labels, texts = _list(row, name), _list(row, f"{kind}s")
        if labels is None:
            continue
        if texts is None:
            texts = [point.text for point in case.points if point.kind == kind]
        if len(labels) != len(texts):
            raise row.error(
                f"{name} needs a label for each {kind} of {case.case_id}, which is {len(texts)}, "
                f"and it has {len(labels)}."
            )
        for text, label in zip(texts, labels, strict=True):
            marks.append((Point(kind, row.as_text(text, f"{kind}s")), _label(row, name, label)))
    return _known(row, case, marks)


def _list(row: Row, name: str) -> Sequence[object] | None:
    """A JSON list, or a table's cell with `|` between the items."""
    value = row.fields.get(name)
    if isinstance(value, str):
        if name in _LISTS.values():
            value = value.strip().strip("[]").replace(",", "|")
        return value.split("|") if value.strip() else None
    if value is not None and not isinstance(value, list):
        raise row.error(f"{name} must be a list, not {value}.")
    return value


def _mark(row: Row) -> Mark:
    kind = next((kind for kind in KINDS if kind == _needed(row, "kind").lower()), None)
    if kind is None:
        raise row.error(f"kind must be bullet or assumption, not {row.text('kind')}.")
    row.require(["label"])
    return Point(kind, _needed(row, "reference")), _label(row, "label", row.fields["label"])


def _known(row: Row, case: Case, marks: list[Mark]) -> list[Mark]:
    for point, label in marks:
        if label is not None and point not in case.points:
            raise row.error(
                f'{case.case_id} has no {point.kind} "{point.text}". If the rubric was edited, '
                "correct this text or clear its label."
            )
    return marks


def _label(row: Row, name: str, value: object) -> bool | None:
    word = cell_text(value).strip().lower()
    if word not in _LABELS:
        raise row.error(f'{name} has "{value}", which is neither yes nor no.')
    return _LABELS[word]


def _needed(row: Row, name: str) -> str:
    row.require([name])
    if not row.text(name):
        raise row.error(f"{name} is empty.")
    return original_cell(row.text(name))


def _verbatim(row: Row, name: str) -> str:
    row.require([name])
    text = row.fields[name]
    if not isinstance(text, str | int | float):
        raise row.error(f"{name} must be text.")
    if isinstance(text, str) and len(text) > MAX_ANSWER_CHARACTERS:
        raise row.error(f"{name} is over the limit of {MAX_ANSWER_CHARACTERS:,} characters.")
    return cell_text(text)
