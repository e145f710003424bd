import json
import os
import random
from itertools import islice

import psutil
import pytest
import ray

from semantic_scorer import Case, Prediction, ResourceError, Scorer, read_cases, read_predictions
from semantic_scorer.plugins import ray as plugin
from semantic_scorer.plugins.ray import RayScorer
from tests.hosts.conftest import ENVIRONMENT
from tests.samples import ROOT


def test_flag_changes_no_byte_of_the_report(workspace):
    lines = (workspace.folder / "preds.jsonl").read_text().splitlines()[1:]
    lines = random.Random(0).choices(lines, k=2 * plugin.SHARD + 7)
    french = "Le verre est tombé et il est cassé, donc il ne peut pas être plein dans la cuisine."
    for case_id, output in [("2", None), ("unknown", "?"), ("3", french)]:
        lines.insert(plugin.SHARD, json.dumps({"case_id": case_id, "model_output": output}))
    (workspace.folder / "many.jsonl").write_text("\n".join(lines))
    plain = workspace.score("--no-cache", "--out", "plain.json", pred="many.jsonl")
    spread = workspace.score("--no-cache", "--out", "ray.json", "--ray", pred="many.jsonl")
    reports = [(workspace.folder / name).read_bytes() for name in ("plain.json", "ray.json")]
    assert reports[0] == reports[1]
    assert spread.stdout == plain.stdout
    assert spread.stderr.count("not in English") == 1


@pytest.fixture(scope="module")
def cluster():
    with pytest.MonkeyPatch.context() as patch:
        for name, value in ENVIRONMENT.items():
            patch.setenv(name, value)
        patch.setenv("PYTHONPATH", str(ROOT))
        patch.setattr(plugin, "SHARD", 2)
        plugin._connect(2)
        yield
        ray.shutdown()


def test_call_gives_the_same_report(cluster, workspace):
    cases = read_cases(workspace.folder / "cases.csv")
    predictions = read_predictions(workspace.folder / "preds.jsonl")
    predictions.append(Prediction("1", "Half an emoji \ud83d and a NUL \0"))
    report = RayScorer(mode="strict").score(cases, predictions)
    assert report == Scorer(mode="strict").score(cases, predictions)
    assert [result.status for result in RayScorer().results(cases, [])] == ["missing"] * len(cases)


def test_worker_on_another_back_end_is_refused(cluster, monkeypatch):
    monkeypatch.setattr(RayScorer, "_prepare_models", lambda self: "torch-cpu")
    results = RayScorer("cosine").results([Case("1", "YES")], [Prediction("1", "Yes")])
    with pytest.raises(ResourceError, match=r"^A Ray worker runs on onnx"):
        list(islice(results, 1))


def test_local_cluster_stays_on_this_machine(cluster):
    assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
    assert os.environ.get("http_proxy") != "http://"
    listening = {
        connection.laddr.ip.removeprefix("::ffff:")
        for process in psutil.Process().children(recursive=True)
        if process.name() in ("raylet", "gcs_server")
        for connection in process.net_connections()
        if connection.status == psutil.CONN_LISTEN
    }
    assert listening == {"127.0.0.1"}
