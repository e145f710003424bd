import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from semantic_scorer import ResourceError
from semantic_scorer.labelling.store import ConflictError, LabelStore
from tests.labelling import GLASS, ICE, TWO_CASES, rows, tasks_for

(TASK,) = tasks_for(["It melts.\u2028In the café."])
ROW = {"case_id": ICE.case_id, "model_output": TASK.output, "asserted": [None]}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "labels.jsonl"


def store(path, grader="human", cases=TWO_CASES):
    return LabelStore(path, cases, grader)


def test_one_label_writes_a_labelled_output(path):
    store(path).change(TASK, 1, None, False)
    assert rows(path) == [
        ROW
        | {
            "covered": [None, False],
            "bullets": list(ICE.bullets),
            "assumptions": list(ICE.assumptions),
            "labelled_by": "human",
            "selection": TASK.selection,
        }
    ]


@pytest.mark.parametrize(
    ("start", "end"), [("", "\n"), ("", ""), ("\ufeff", "\r\n"), ("\n", "\n\n"), ("", "\r")]
)
def test_other_rows_stay_byte_for_byte(path, start, end):
    between = end or "\n"
    before = (
        f'{start}{{"group":"g","reference":"é","response":"r","kind":"bullet","label":1}}{between}'
        f'{{ "case_id": "{GLASS.case_id}", "model_output": "\\u00e9", "covered": [1, 0, null],'
        f' "asserted": [0, 0], "labelled_by": "Ada", "cost": 1.50 }}{end}'
    ).encode()
    path.write_bytes(before)
    own = store(path)
    own.change(TASK, 0, None, True)
    own.change(TASK, 2, None, False)
    assert path.read_bytes().startswith(before)
    assert store(path).labels()[TASK.key].labels == (True, None, False)
    own.change(TASK, 0, True, None)
    own.change(TASK, 2, False, None)
    assert path.read_bytes().rstrip() == before.rstrip()


def test_unknown_fields_of_an_own_row_outlive_its_labels(write_jsonl):
    extra = {"note": "half \ud83d", "labelled_by": "human", "selection": "random"}
    path = write_jsonl("labels.jsonl", [ROW | {"covered": [True, None]} | extra])
    own = store(path)
    own.change(replace(TASK, selection="informative"), 1, None, False)
    assert rows(path)[0].items() >= (extra | {"covered": [True, False]}).items()
    own.change(TASK, 0, True, None)
    own.change(TASK, 1, False, None)
    own.change(TASK, 2, None, True)
    assert [(row["note"], row["asserted"]) for row in rows(path)] == [(extra["note"], [True])]


@pytest.mark.parametrize(
    ("grader", "point", "was"), [("human", 0, None), ("human", 0, False), ("Ada", 1, None)]
)
def test_a_stale_view_or_another_grader_changes_nothing(path, grader, point, was):
    late = store(path, grader)
    late.labels()
    store(path).change(TASK, 0, None, True)
    before = path.read_bytes()
    with pytest.raises(ConflictError):
        late.change(TASK, point, was, False)
    assert path.read_bytes() == before


def test_an_answer_on_two_rows_is_left_alone(write_jsonl):
    twice = [ROW | {"covered": [label, None], "labelled_by": "human"} for label in (True, False)]
    path = write_jsonl("labels.jsonl", twice)
    with pytest.raises(ConflictError, match="not one row"):
        store(path).change(TASK, 1, None, True)
    assert rows(path) == twice


def test_labels_follow_their_points_when_the_rubric_is_reordered_and_extended(path):
    store(path).change(TASK, 0, None, True)
    edited = replace(ICE, bullets=("New", *ICE.bullets[::-1]))
    store(path, cases=[edited]).change(replace(TASK, case=edited), 0, None, False)
    (row,) = rows(path)
    labels = dict(zip(row["bullets"], row["covered"], strict=True))
    assert labels == {"New": False, ICE.bullets[0]: True, ICE.bullets[1]: None}


def test_a_row_added_by_hand_in_the_meantime_is_kept(path):
    own, added = store(path), ROW | {"model_output": "Other", "covered": [True, True]}
    own.change(TASK, 0, None, True)
    with path.open("a") as file:
        print(json.dumps(added), file=file)
    own.change(TASK, 1, None, True)
    assert [row["covered"] for row in rows(path)] == [[True, True]] * 2
    assert rows(path)[1] == added


def test_writers_of_the_same_rows_lose_nothing(path):
    tasks = tasks_for([f"Answer {number}" for number in range(10)])

    def label_all(point):
        own = store(path)
        for task in tasks:
            own.change(task, point, None, True)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(label_all, range(3)))
    assert [row["covered"] + row["asserted"] for row in rows(path)] == [[True] * 3] * 10


def test_a_failed_write_is_reported_and_forgotten(path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    own = store(path)
    own.change(TASK, 0, None, True)
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(ResourceError, match="No space"):
        own.change(TASK, 1, None, True)
    assert own.labels() == store(path).labels()
    assert rows(path)[0]["covered"] == [True, None]
