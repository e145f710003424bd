import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from semantic_scorer.errors import InputError
from semantic_scorer.reading.labels import read_labels
from semantic_scorer.records import Case, Point
from semantic_scorer.writing.tables import write_csv

CASE = Case("A", "OUT_OF_SCOPE", ("It broke", "-5 is cold"), ("It was glued",))
OUTPUT = {"case_id": "A", "model_output": "x", "covered": [True, False], "asserted": [None]}
ROW = {"case_id": "A", "model_output": "x", "kind": "bullet", "reference": "It broke", "label": 1}
PAIR = {"group": "g", "response": "x", "kind": "bullet", "reference": "It broke", "label": True}


@pytest.mark.parametrize(
    ("row", "labels"),
    [
        (OUTPUT, (True, False, None)),
        (OUTPUT | {"covered": ["Yes", 0], "asserted": ["TRUE"]}, (True, False, True)),
        (OUTPUT | {"covered": "no|yes", "asserted": ""}, (False, True, None)),
        (OUTPUT | {"covered": "[true, null]", "asserted": "[False]"}, (True, None, False)),
        (OUTPUT | {"bullets": ["-5 is cold", "It broke"]}, (False, True, None)),
        (OUTPUT | {"bullets": ["-5 is cold"], "covered": [True]}, (None, True, None)),
        (OUTPUT | {"assumptions": ["Since removed"]}, (True, False, None)),
        (ROW, (True, None, None)),
        (ROW | {"label": " "}, (None, None, None)),
        (ROW | {"kind": "Assumption", "reference": "It was glued"}, (None, None, True)),
    ],
)
def test_labels_land_on_their_points(write_jsonl, row, labels):
    [item] = read_labels(write_jsonl("labels.jsonl", [row]), [CASE])
    assert (item.case, item.points, item.labels) == (CASE, CASE.points, labels)
    assert (item.labelled_by, item.selection) == ("unknown", "random")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (OUTPUT | {"covered": [True]}, "which is 2, and it has 1"),
        (OUTPUT | {"covered": True}, "must be a list"),
        (OUTPUT | {"covered": [True, 0.5]}, "neither yes nor no"),
        (OUTPUT | {"case_id": "B"}, "unknown case B"),
        (OUTPUT | {"model_output": None}, "model_output must be text"),
        (OUTPUT | {"bullets": ["It cracked", "-5 is cold"]}, 'no bullet "It cracked"'),
        (OUTPUT | {"selection": "best"}, "random or informative"),
        (ROW | {"label": "maybe"}, "neither yes nor no"),
        (ROW | {"kind": "assumption"}, 'no assumption "It broke"'),
        (PAIR | {"kind": "fact"}, "bullet or assumption"),
        (PAIR | {"group": ""}, "group is empty"),
        ({"case_id": "A", "model_output": "x"}, "not labels"),
    ],
)
def test_bad_labels_are_refused_with_their_line(write_jsonl, row, cause):
    with pytest.raises(InputError, match=f"labels.jsonl:2: .*{cause}"):
        read_labels(write_jsonl("labels.jsonl", [OUTPUT, row]), [CASE])


def test_labelled_outputs_need_cases(write_jsonl):
    with pytest.raises(InputError, match="--data"):
        read_labels(write_jsonl("labels.jsonl", [OUTPUT]))


def test_pairs_that_share_a_response_are_one_answer(write_jsonl):
    rows = [PAIR, PAIR | {"response": "y"}, PAIR | {"kind": "assumption", "label": False}]
    first, second = read_labels(write_jsonl("pairs.jsonl", rows))
    assert first.points == (Point("bullet", "It broke"), Point("assumption", "It broke"))
    assert (first.labels, first.case, second.text) == ((True, False), None, "y")


def test_identical_answers_stay_apart(write_jsonl):
    rows = [ROW | {"label": 0}, ROW]
    for ordered in (rows, rows[::-1]):
        items = read_labels(write_jsonl("labels.jsonl", ordered), [CASE])
        assert [item.labels[0] for item in items] == [True, False]


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.dictionaries(
        st.text("-='\", \nab", max_size=6),
        st.tuples(*[st.none() | st.booleans()] * 3),
        min_size=1,
        max_size=5,
    )
)
def test_a_shuffled_spreadsheet_reads_as_the_json_does(tmp_path, write_jsonl, answers):
    outputs = [
        {"case_id": "A", "model_output": text, "covered": labels[:2], "asserted": labels[2:]}
        for text, labels in answers.items()
    ]
    rows = [
        ["A", text, point.kind, point.text, {True: "yes", False: "no", None: ""}[label]]
        for text, labels in answers.items()
        for point, label in zip(CASE.points, labels, strict=True)
    ]
    random.Random(0).shuffle(rows)
    write_csv(tmp_path / "labels.csv", list(ROW), rows)
    from_json = read_labels(write_jsonl("labels.jsonl", outputs), [CASE])
    from_table = read_labels(tmp_path / "labels.csv", [CASE])
    assert sorted(from_table, key=repr) == sorted(from_json, key=repr)
