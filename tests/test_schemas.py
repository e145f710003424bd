"""What we write follows the published schemas, and every version's files still open."""

import json

import pytest
from jsonschema import Draft202012Validator

from scripts.write_schemas import FOLDER, schemas
from semantic_scorer import InputError, read_cases, read_report
from semantic_scorer.reading.documents import read_calibration
from semantic_scorer.reading.labels import read_labels
from tests.samples import CASES, ROOT

STORED = ROOT / "tests" / "formats"
READERS = {
    "report-1.json": read_report,
    "calibration-1.json": read_calibration,
    "labels-1.jsonl": lambda path: read_labels(path, read_cases(CASES)),
}


def documents(path):
    texts = path.read_bytes().splitlines() if path.suffix == ".jsonl" else [path.read_bytes()]
    return list(map(json.loads, texts))


def faults(schema, document):
    validator = Draft202012Validator(json.loads((FOLDER / f"{schema}.json").read_bytes()))
    return [error.message for error in validator.iter_errors(document)]


@pytest.mark.parametrize(("name", "schema"), schemas().items(), ids=list(schemas()))
def test_schemas_are_current_and_each_has_a_stored_sample(name, schema):
    Draft202012Validator.check_schema(schema)
    stored = json.loads((FOLDER / name).read_bytes())
    assert stored == json.loads(json.dumps(schema)), "Run scripts/write_schemas.py."
    assert any(sample.startswith(name) for sample in READERS)


@pytest.mark.parametrize("name", READERS)
def test_stored_samples_follow_their_schemas(name):
    for document in documents(STORED / name):
        assert faults((STORED / name).stem, document) == []


def test_stored_samples_open():
    report, calibration, labels = (read(STORED / name) for name, read in READERS.items())
    assert [result.status for result in report.results] == ["scored", "error"]
    assert report.results[0].strict.score == 78.33
    assert report.results[0].semantic.bullets[0].evidence.text == "Impact changed physical state"
    assert (calibration.name, calibration.pipeline.unit) == ("cosine-off-the-shelf-1", "cosine")
    assert [each.labels for each in labels] == [(True, False, None), (None, None, True), (True,)]


@pytest.mark.parametrize("options", [["--mode", "strict"], ["--profile", "cosine"]])
def test_a_new_report_follows_the_schema(score, write_jsonl, options):
    rows = [{"case_id": "WM-STC-0002", "model_output": text} for text in ("Ice melts", "", None)]
    _, report = score(*options, pred=write_jsonl("run.jsonl", rows))
    assert faults("report-1", report) == []
    report["results"][0]["strict"]["score"] = "high"
    assert faults("report-1", report)


def test_the_shipped_calibrations_follow_the_schema():
    paths = list(ROOT.glob("calibration/fitted/*.json"))
    assert paths
    assert [faults("calibration-1", *documents(path)) for path in paths] == [[]] * len(paths)


@pytest.mark.parametrize("name", READERS)
def test_a_newer_format_is_refused(write_jsonl, name):
    document = {**documents(STORED / name)[0], "format": 2}
    assert faults((STORED / name).stem, document)
    with pytest.raises(InputError, match=r"format 2, and this version reads up to 1\. Upgrade"):
        READERS[name](write_jsonl(name, [document]))


@pytest.mark.parametrize("name", READERS)
def test_a_field_that_a_later_release_adds_is_ignored(write_jsonl, name):
    extended = [{**document, "later": [1]} for document in documents(STORED / name)]
    assert READERS[name](write_jsonl(name, extended)) == READERS[name](STORED / name)


def test_a_calibration_with_nan_is_refused(write_jsonl):
    [document] = documents(STORED / "calibration-1.json")
    document["bullet"]["threshold"] = float("nan")
    with pytest.raises(InputError, match="must be finite"):
        read_calibration(write_jsonl("calibration.json", [document]))
