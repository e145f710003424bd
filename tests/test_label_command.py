import csv
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semantic_scorer import Case
from semantic_scorer.labelling.server import create_app, listen
from semantic_scorer.labelling.session import Session
from semantic_scorer.labelling.spreadsheet import export
from semantic_scorer.labelling.store import LabelStore
from semantic_scorer.reading.labels import read_labels
from tests.labelling import ICE, TWO_CASES, tasks_for
from tests.samples import CASES, PREDICTIONS

AWKWARD = ["=1+1", "- a\n- b", "'=x", "'tis", "a\r\nb\rc", '"q", é;\t', "@x", " lead ", ""]
ROW = {"case_id": ICE.case_id, "model_output": "x", "covered": [True, None], "asserted": [False]}
(TASK,) = tasks_for(["Warm air melts the ice"])
CHANGE = {"answer": TASK.key, "point": 0, "was": None, "label": True}


@pytest.fixture
def labels(tmp_path):
    return tmp_path / "labels.jsonl"


@pytest.fixture
def label(cli, labels):
    def run(*options, pred=PREDICTIONS):
        files = "--data", CASES, "--pred", pred, "--labels", labels
        return cli("label", "--mode", "strict", "--no-browser", *files, *options)

    return run


@pytest.fixture
def client(labels):
    session = Session(TWO_CASES, [TASK], LabelStore(labels, TWO_CASES, "human"))
    return create_app(session, 80).test_client()


def fill_in(sheet, word):
    """Put `word(row)` in each blank label, and save the rows in reverse. Returns the cells."""
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        table = list(csv.DictReader(file))
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, table[0])
        writer.writeheader()
        writer.writerows(row | {"label": row["label"] or word(row)} for row in table[::-1])
    return [cell for row in table for cell in row.values()]


def test_a_filled_in_export_reads_back_as_the_page_would_have_saved_it(label, labels, write_jsonl):
    pred = write_jsonl("p.jsonl", [{"case_id": ICE.case_id, "model_output": t} for t in AWKWARD])
    sheet = pred.with_name("sheet.csv")
    assert label("--export", sheet, pred=pred).exit_code == 0
    assert not labels.exists()
    cells = fill_in(sheet, lambda row: "Yes" if row["reference"] == ICE.bullets[0] else "no")
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)
    store = LabelStore(labels, TWO_CASES, "human")
    for task in tasks_for(AWKWARD):
        for point in range(3):
            store.change(task, point, None, point == 0)
    assert read_labels(sheet, TWO_CASES) == read_labels(labels, TWO_CASES)[::-1]
    assert {item.text for item in read_labels(sheet, TWO_CASES)} == set(AWKWARD)


@given(st.text("=+-@'\" ,;\t\r\naé\u2028", max_size=8))
def test_any_answer_survives_the_spreadsheet(tmp_path_factory, output):
    case = Case("-1", "WITHIN_SCOPE", ("=a", "=a"), ("+b",))
    sheet = tmp_path_factory.mktemp("sheet") / "sheet.csv"
    export(sheet, tasks_for([output], case), [], "@ada")
    (item,) = read_labels(sheet, [case])
    assert (item.text, item.labelled_by, item.labels) == (output, "@ada", (None,) * 3)


def test_an_export_carries_earlier_labels_under_their_graders_names(label, labels, write_jsonl):
    write_jsonl(labels.name, [ROW | {"labelled_by": "Ada"}, ROW | {"labelled_by": "human"}])
    before, sheet = labels.read_bytes(), labels.with_name("sheet.csv")
    assert label("--export", sheet).exit_code == 0
    fill_in(sheet, lambda row: "no")
    found = {i.labelled_by: i.labels for i in read_labels(sheet, TWO_CASES) if i.text == "x"}
    assert found == {"Ada": (True, None, False), "human": (True, False, False)}
    assert labels.read_bytes() == before


@pytest.mark.parametrize("name", ["labels.jsonl", "sheet.csv"])
def test_an_export_never_replaces_a_file(label, tmp_path, name):
    (tmp_path / name).write_text("hours of work")
    outcome = label("--export", tmp_path / name)
    assert (outcome.exit_code, (tmp_path / name).read_text()) == (2, "hours of work")
    assert "Name another file" in outcome.stderr


@pytest.mark.parametrize(
    ("second_line", "cause"),
    [
        (b'{"case_id": "WM-STC-0002", "model_output": "x", "covered": [true]}', "covered"),
        (b'{"case_id": "WM-STC-0002", "model_output": "x", "covered": [1, "hm"]}', "neither"),
        (b'{"case_id": "other", "model_output": "x", "covered": []}', "unknown case"),
        (b'{"case_id": "WM-STC-0002", "model_ou', "JSON"),
        (b'{"note": "caf\xe9"}', "UTF-8"),
    ],
)
def test_a_bad_label_file_is_refused_and_kept(label, labels, write_jsonl, second_line, cause):
    content = write_jsonl(labels.name, [ROW]).read_bytes() + second_line
    labels.write_bytes(content)
    outcome = label()
    assert (outcome.exit_code, labels.read_bytes()) == (2, content)
    assert "labels.jsonl:2:" in outcome.stderr
    assert cause in outcome.stderr


@pytest.mark.parametrize(
    "options",
    [
        ("--random-share", "1.5"),
        ("--random-share", "nan"),
        ("--labelled-by", " "),
        ("--labels", PREDICTIONS),
        ("--labels", "-"),
    ],
)
def test_bad_options(label, options):
    assert label(*options).exit_code == 2


def test_predictions_are_read_as_score_reads_them(label, write_jsonl):
    pred = write_jsonl("p.jsonl", [{"which": ICE.case_id, "said": "It melts."}])
    sheet = pred.with_name("sheet.csv")
    label("--export", sheet, "--id-field", "which", "--output-field", "said", pred=pred)
    assert [item.text for item in read_labels(sheet, TWO_CASES)] == ["It melts."]


def test_a_port_in_use(label):
    with listen(0) as taken:
        host, port = taken.getsockname()
        outcome = label("--port", port)
        assert (taken.family, host, outcome.exit_code) == (socket.AF_INET, "127.0.0.1", 3)
    assert f"Port {port}" in outcome.stderr


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ({"json": CHANGE, "headers": {"Origin": "http://localhost"}}, 200),
        ({"json": CHANGE, "headers": {"Origin": "http://other.example"}}, 403),
        ({"json": CHANGE, "headers": {"Origin": "http://localhost:81"}}, 403),
        ({"json": CHANGE, "headers": {"Origin": "null"}}, 403),
        ({"json": CHANGE, "headers": {"Host": "a.example", "Origin": "http://a.example"}}, 403),
        ({"data": "{}", "content_type": "text/plain"}, 415),
        ({"data": b'{"answer": "\xff"}', "content_type": "application/json"}, 400),
        ({"json": CHANGE | {"label": "yes"}}, 400),
        ({"json": CHANGE | {"point": -1}}, 400),
        ({"json": CHANGE | {"point": 3}}, 400),
        ({"json": CHANGE | {"answer": "gone"}}, 409),
    ],
)
def test_only_the_pages_own_requests_save(client, labels, request_, status):
    assert client.post("/label", **request_).status_code == status
    assert labels.exists() == (status == 200)


@pytest.mark.parametrize("route", ["/", "/answer"])
def test_another_host_reads_nothing(client, route):
    assert client.get(route).status_code == 200
    assert client.get(route, headers={"Host": "other.example"}).status_code == 403


def test_the_verdicts_are_not_sent_before_the_last_label(client):
    replies = [client.get("/answer")]
    replies += [client.post("/label", json=CHANGE | {"point": point}) for point in range(3)]
    assert ["matched" in reply.text for reply in replies] == [False, False, False, True]
    points = replies[-1].json["answer"]["points"]
    assert [point["scorer"]["matched"] for point in points] == [True, False, False]


def test_other_graders_answers_are_passed_over_and_a_spoiled_sample_is_named(write_jsonl, caplog):
    tasks = tasks_for(["x", "y"], share=1)
    path = write_jsonl("labels.jsonl", [ROW | {"labelled_by": "Ada", "selection": "informative"}])
    view = Session(TWO_CASES, tasks, LabelStore(path, TWO_CASES, "human")).view()
    assert ("".join(text for text, _ in view["answer"]["pieces"]), view["done"]) == ("y", 1)
    assert "others have labelled 1" in caplog.text
    assert "not a uniform sample" in caplog.text
