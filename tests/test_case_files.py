"""Case sets as people save them give the clean file's cases, or a message with the cause."""

import csv
import datetime
import gzip
import io
import json

import pytest

from semantic_scorer import InputError, read_cases
from semantic_scorer.reading.labels import read_labels
from tests.samples import CASES, INPUTS
from tests.tables import delimited, parquet, workbook

TEXT = CASES.read_text(encoding="utf-8")
HEADER, *BODY = ROWS = list(csv.reader(io.StringIO(TEXT)))
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in BODY]
LISTED = [
    {name: cell.split("|") if name in HEADER[7:9] else cell for name, cell in record.items()}
    for record in RECORDS
]
SHORT = "case_id,expected_decision,expected_rationale_bullets,disallowed_assumptions\n"

SAVED_AS = {
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.encode("utf-16"),
    "UTF-16, big-endian": f"\ufeff{TEXT}".encode("utf-16-be"),
    "Windows-1252": TEXT.encode("cp1252"),
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "no last line break": TEXT.rstrip(),
    "semicolons": delimited(ROWS, ";"),
    "tabs": delimited(ROWS, "\t"),
    "sep line": "sep=^\n" + delimited(ROWS, "^"),
    "spaces after commas": "\n".join(", ".join(f'"{cell}"' for cell in row) for row in ROWS),
    "upper-case header": delimited([[f" {name.upper()} " for name in HEADER], *BODY]),
    "camel-case header": delimited([[name.title().replace("_", "") for name in HEADER], *BODY]),
    "wrapped header": delimited([[name.replace("_", "\n") for name in HEADER], *BODY]),
    "title": '[Draft] cases, by Ana; "v2\n\n' + TEXT,
    "empty rows": delimited([[], HEADER, [""] * 10, BODY[0], [" "], BODY[1], [], []]),
    "empty columns": delimited([["", *row[:3], "", *row[3:], "", ""] for row in ROWS]),
    "index column": delimited([[index or "", *row] for index, row in enumerate(ROWS)]),
    "columns reversed": delimited([row[::-1] for row in ROWS]),
    "a bullet a line": delimited([[cell.replace("|", "|\r\n") for cell in row] for row in ROWS]),
    "two files joined": delimited(ROWS[:2]) + "\ufeff" + delimited(ROWS[::2]),
    "typed labels": TEXT.replace("OUT_OF_SCOPE", "Out-of\xa0scope").replace("medium", "Medium"),
    "accents apart, no-break spaces": TEXT.replace("é", "e\u0301").replace("A d", "A\xa0d"),
    "gzip": gzip.compress(TEXT.encode()),
    "JSON lines": "\n".join(map(json.dumps, RECORDS)),
    "JSON lines with lists": "\n".join(map(json.dumps, LISTED)),
    "JSON array": json.dumps(RECORDS),
    "indented objects": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "wrapped JSON": json.dumps({"version": 2, "cases": RECORDS}, indent=2),
    "workbook": workbook(cases=ROWS),
    "workbook with a title": workbook(notes=[["Read", "me"]], cases=[["Cases", 3], [], *ROWS]),
    "workbook with a hidden sheet": workbook(hidden=ROWS[:2], cases=ROWS),
    "Parquet": parquet(RECORDS),
    "Parquet with lists": parquet(LISTED),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_saved_another_way(write, form):
    assert read_cases(write("cases", SAVED_AS[form])) == read_cases(CASES)


@pytest.mark.parametrize("path", sorted(INPUTS.glob("files/cases-*")), ids=lambda path: path.name)
def test_sample_files(score, path):
    _, report = score("--mode", "strict", data=path)
    assert [result["strict"]["score"] for result in report["results"]] == [78.33, 82.5]
    assert report["summary"]["strict"]["mean"] == 80.42


BAD = {
    "empty": ("", ":1: the file is empty"),
    "blank": ("\ufeff \r\n\n", ":1: the file is empty"),
    "only a header": (SHORT, ":1: the file has no cases"),
    "no column": ("Title\ncase_id,expected_decision\na,b\n", ":2: no expected_rationale_bullets"),
    "no field": ('\n{"case_id": 1}', ":2: no expected_decision or expected_rationale_bullets"),
    "duplicate id": (SHORT + 'a,X,"b\n|c",\n\na,X,b,\n', ":5: duplicate case id a, first at "),
    "empty id": (SHORT + ",X,b,\n", ":2: case_id is empty"),
    "empty decision": (SHORT + "a,-,b,\n", ":2: expected_decision is empty"),
    "column twice": (SHORT.strip() + ",Case ID\n", ":1: case_id appears twice"),
    "unquoted comma": (SHORT + "a,X,hot, wet,c\n", ":2: more cells than the header"),
    "short row": (SHORT + "a,X\n", ":2: no expected_rationale_bullets"),
    "open quote": (SHORT + 'a,X,"b\nc,X,d,\n', ":2: broken CSV"),
    "printed list": (
        SHORT + "a,X,\"['b', 'c']\",\n",
        ":2: expected_rationale_bullets holds a list",
    ),
    "two sheets": (workbook(old=ROWS, new=ROWS), ": the sheets old, new all have these columns"),
    "empty workbook": (workbook(cases=[]), ":1: the file is empty"),
    "workbook cut short": (workbook(cases=ROWS)[:900], ": not readable as a workbook"),
    "old workbook": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", ": an .xls or encrypted workbook"),
    "Parquet cut short": (parquet(RECORDS)[:-9], ": not readable as Parquet"),
    "gzip cut short": (gzip.compress(TEXT.encode())[:-9], ": broken gzip"),
    "UTF-16 with no mark": (TEXT.encode("utf-16-le"), ":1: not text, or UTF-16"),
    "UTF-16 cut short": (TEXT.encode("utf-16")[:-1], ":1: not text, or UTF-16"),
    "only a mark": ("\ufeff", ":1: the file is empty"),
}


@pytest.mark.parametrize("fault", BAD)
def test_bad_file_is_named_and_the_old_report_kept(score, write, fault):
    content, message = BAD[fault]
    write("report.json", '"earlier"')
    path = write("cases.csv", content)
    outcome, report = score("--mode", "strict", data=path)
    assert (outcome.exit_code, outcome.stdout, report) == (2, "", "earlier")
    assert outcome.stderr.startswith(f"Error: {path}{message}")
    assert outcome.stderr.count("\n") == 1


@pytest.mark.parametrize("name", ["nowhere.csv", "."])
def test_no_such_file(tmp_path, name):
    with pytest.raises(InputError, match="cannot be read"):
        read_cases(tmp_path / name)


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("case_id,expected_decision,expected_rationale_bullets\na,X,b", "nothing is penalised"),
        (SHORT + "a,OUT_OF_SCPOE,b,", "OUT_OF_SCPOE looks like a typo of OUT_OF_SCOPE"),
        (SHORT + 'a,X,"b\nc",', ":2: expected_rationale_bullets has line breaks and no |"),
        (TEXT.encode("cp1252"), "read as Windows-1252"),
    ],
)
def test_warning(write, caplog, content, warning):
    read_cases(write("cases.csv", content))
    [message] = caplog.messages
    assert warning in message


@pytest.mark.parametrize("cell", ["", ",", ",None", ",N/A", ",-", ", | "])
def test_ways_to_write_no_assumptions(write, caplog, cell):
    [case] = read_cases(write("cases.csv", SHORT + "a,X,b" + cell))
    assert (case.bullets, case.assumptions) == (("b",), ())


def test_typed_cells_are_read_as_they_look(write):
    header = [*HEADER[:1], *HEADER[6:8], "time_progression"]
    row = [7.0, 1, "a_x000D_\nb|c", datetime.time(9, 30)]
    [case] = read_cases(write("cases.xlsx", workbook(cases=[header, row])))
    assert (case.case_id, case.expected_decision) == ("7", "1")
    assert (case.bullets, case.time_progression) == (("a b", "c"), "09:30:00")


LABELS = [
    ["Group", "Reference", "Response", "Kind", "Label"],
    [1, "It broke", "The café glass broke,\nsadly; twice", "Bullet", "yes"],
    [2, "It melted", "No", "bullet", 0],
]


@pytest.mark.parametrize(
    "content",
    [
        ("Graded by Ana, in May\r\n" + delimited(LABELS, ";")).encode("cp1252"),
        delimited(LABELS, "\t").encode("utf-16"),
        workbook(labels=[["Graded by", "Ana"], *LABELS]),
    ],
    ids=["semicolons", "tabs", "workbook"],
)
def test_labels_go_through_the_same_reader(write, content):
    got = [(each.group, each.text, each.labels) for each in read_labels(write("labels", content))]
    assert got == [("1", LABELS[1][2], (True,)), ("2", "No", (False,))]
