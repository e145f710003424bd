"""Whatever a file holds, a reader gives a result or our own error."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semantic_scorer import InputError, Prediction, read_cases, read_predictions, read_report
from semantic_scorer.reading.documents import read_calibration
from semantic_scorer.reading.labels import read_labels
from tests import writers
from tests.samples import CASES
from tests.tables import delimited
from tests.test_case_files import LISTED, SAVED_AS
from tests.test_prediction_files import FORMATS

KNOWN = read_cases(CASES)
READERS = [
    read_cases,
    read_predictions,
    lambda path: read_labels(path, KNOWN),
    read_report,
    read_calibration,
]
FILES = [
    content.encode() if isinstance(content, str) else content
    for content in (*SAVED_AS.values(), *FORMATS.values())
]
RECORDS = [
    LISTED[0],
    {"case_id": "WM-STC-0002", "model_output": "x", "covered": [True, False], "asserted": [None]},
    {"group": "a", "reference": "x", "response": "y", "kind": "bullet", "label": True},
    {"case_id": "a", "model_output": "x", "error": None, "model": "m", "finish_reason": "stop"},
    writers.chat("a", "x"),
    writers.responses("a", "x"),
    writers.anthropic("a", "x"),
    writers.lm_eval("a", "x"),
    writers.inspect_log(writers.inspect_sample("a", "x")),
    writers.promptfoo(writers.promptfoo_result("a", "x")),
]
WRONG_VALUES = [None, True, -1, 1e999, "", "\ud83d\0", [], [None], [[]], {}, {"type": {}}]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("any") / "file"


def read_every_way(path, data):
    path.write_bytes(data)
    for read in READERS:
        with suppress(InputError):
            assert read(path) is not None


SYNTAX = st.sampled_from([*'{}[]",;:\t\r\n\\\0 é', "sep=", "case_id", "model_output", "\ufeff"])


@given(st.binary() | st.lists(SYNTAX).map(lambda parts: "".join(parts).encode()))
def test_any_bytes(path, data):
    read_every_way(path, data)


@given(
    st.sampled_from(range(len(FILES))), st.floats(0, 1), st.integers(0, 99), st.binary(max_size=4)
)
def test_a_damaged_file(path, index, place, lost, inserted):
    data = FILES[index]
    start = int(place * len(data))
    read_every_way(path, data[:start] + inserted + data[start + lost :])


def with_one_value_replaced(value):
    yield from WRONG_VALUES
    if isinstance(value, dict):
        for key, item in value.items():
            yield {name: other for name, other in value.items() if name != key}
            yield from ({**value, key: changed} for changed in with_one_value_replaced(item))
    elif isinstance(value, list | tuple) and value:
        yield from ([*value[:-1], changed] for changed in with_one_value_replaced(value[-1]))


@pytest.mark.parametrize("record", RECORDS, ids=range(len(RECORDS)))
def test_a_record_with_a_value_of_another_type(path, record):
    for changed in with_one_value_replaced(record):
        read_every_way(path, json.dumps(changed).encode())


@given(
    st.lists(st.text(), min_size=1, max_size=4),
    st.sampled_from([",", ";", "\t", "json"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_answer_comes_back_as_it_was_written(path, texts, form, encoding):
    rows = [{"case_id": "a", "model_output": text} for text in texts]
    if form == "json":
        content = "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    else:
        content = delimited([list(rows[0]), *(row.values() for row in rows)], form)
    path.write_bytes(content.encode(encoding))
    assert read_predictions(path) == [Prediction("a", text) for text in texts]
