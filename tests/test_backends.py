"""The real models, on both back ends."""

import os
import socket
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semantic_scorer import ResourceError, Scorer, read_cases, read_predictions
from semantic_scorer.backends import engine, hub
from semantic_scorer.backends.engine import Engine, Runtime
from semantic_scorer.backends.interfaces import Passage, Reading, class_order
from semantic_scorer.backends.overflow import parts
from semantic_scorer.profiles import choose_calibration, shipped_pipeline
from semantic_scorer.records import Point
from tests.samples import CASES, PREDICTIONS

POINTS = (Point("bullet", "The glass is damaged"), Point("assumption", "It mended itself"))
READINGS = [
    Reading((Passage("The glass broke.", 0.5), Passage("Nobody fixed it.")), POINTS),
    # Long enough to reach the logarithmic part of DeBERTa's positions.
    Reading((Passage("A cat sat down on 1 mat. " * 25 + "The glass broke."),), POINTS[:1]),
]


@pytest.mark.parametrize("adapted", [False, True])
def test_the_back_ends_agree(adapted):
    pipeline = shipped_pipeline("fast", adapted=adapted)
    fast, reference = (Engine(pipeline, Runtime(name)) for name in ("onnx", "torch"))
    [model] = pipeline.entailers
    got, wanted = (np.concatenate(e.entailer(model).entail(READINGS)) for e in (fast, reference))
    np.testing.assert_allclose(got, wanted, atol=1e-3)
    assert got[0].argmax() == 0


def test_an_adapted_embedder_agrees_on_both_back_ends_and_reads_past_its_limit():
    pipeline = shipped_pipeline("cosine", adapted=True)
    texts = ["Ice melts", "1 " * 300 + "ice melts", "1 " * 300 + "taxes rise"]
    got, wanted = (
        Engine(pipeline, Runtime(name)).embedder(pipeline.embedder).embed(texts)
        for name in ("onnx", "torch")
    )
    np.testing.assert_allclose(got, wanted, atol=1e-4)
    assert got[0] @ got[1] > got[0] @ got[2]


def test_a_point_is_blind_to_the_others():
    pipeline = shipped_pipeline("fast", adapted=True)
    entailer = Engine(pipeline, Runtime()).entailer(pipeline.entailers[0])
    many = tuple(Point("bullet", f"Glass {at} is whole") for at in range(17))
    asked = (POINTS[:1], POINTS[::-1], (*many, POINTS[0]))
    alone, swapped, crowded = entailer.entail([READINGS[0]._replace(points=p) for p in asked])
    np.testing.assert_allclose([swapped[1], crowded[-1]], [alone[0]] * 2, atol=1e-4)


@pytest.mark.parametrize(
    ("classes", "order"),
    [
        (["contradiction", "entailment", "neutral"], [1, 2, 0]),
        (["ENTAILMENT", "NEUTRAL", "CONTRADICTION"], [0, 1, 2]),
        (["not_entailment", "entailment"], [1, 0, 0]),
    ],
)
def test_class_order_comes_from_the_config(classes, order):
    assert class_order("model", dict(enumerate(classes))) == order


def test_unnamed_classes_are_refused():
    with pytest.raises(ResourceError, match="LABEL_0"):
        class_order("model", {0: "LABEL_0", 1: "LABEL_1", 2: "LABEL_2"})


@given(st.text("ab ", min_size=1, max_size=80), st.integers(1, 20))
def test_overflowing_text_loses_nothing(text, limit):
    pieces = parts(text, lambda piece: len(piece) <= limit)
    assert "".join(pieces) == text
    assert max(map(len, pieces)) <= limit


def test_a_named_embedder_gets_its_prefix_and_a_warning(tmp_path, caplog):
    folder = tmp_path / "e5-small-v2"
    folder.symlink_to(hub.folder(choose_calibration("cosine").pipeline.embedder))
    pipeline = choose_calibration("cosine", embedder=str(folder)).pipeline
    assert pipeline.embedder.prefix == "query: "
    assert "fitted for other models" in caplog.text
    plain = shipped_pipeline("cosine", adapted=False)
    got = Engine(pipeline, Runtime("torch")).embedder(pipeline.embedder).embed(["ice"])
    wanted = Engine(plain, Runtime()).embedder(plain.embedder).embed(["query: ice"])
    np.testing.assert_allclose(got, wanted, atol=1e-4)


def test_a_model_that_will_not_export_runs_on_the_reference(tmp_path, monkeypatch, caplog):
    def refuse(*_):
        raise PermissionError("read-only")

    monkeypatch.setenv("SEMANTIC_SCORER_CACHE", str(tmp_path))
    monkeypatch.setattr(engine, "_export", refuse)
    report = Scorer("cosine").score(read_cases(CASES), read_predictions(PREDICTIONS))
    assert "backend:torch-cpu" in report.signature
    assert "runs on sentence-transformers" in caplog.text
    assert report.results[0].semantic.bullets[0].matched


@pytest.mark.parametrize("backend", ["onnx", "torch"])
def test_models_on_disk_need_no_network(monkeypatch, backend):
    inputs = read_cases(CASES), read_predictions(PREDICTIONS)
    Scorer("fast", backend=backend).score(*inputs)
    attempts = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: attempts.append(address))
    monkeypatch.setattr(socket.socket, "connect", lambda *address: attempts.append(address))
    assert Scorer("fast", backend=backend, cache=False).score(*inputs).summary.semantic.mean > 80
    assert attempts == []


def test_no_model_and_no_network(tmp_path):
    empty = {name: str(tmp_path) for name in ("HF_HUB_CACHE", "SEMANTIC_SCORER_CACHE")}
    run = subprocess.run(
        [sys.executable, "-m", "semantic_scorer", "score", "--data", CASES, "--pred", PREDICTIONS],
        env={**os.environ, **empty, "HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
    )
    assert (run.returncode, run.stdout) == (3, "")
    assert "hf download sentence-transformers/all-MiniLM-L6-v2" in run.stderr
    assert "--mode strict" in run.stderr
    assert "Traceback" not in run.stderr


def test_onnx_runtime_starts_with_its_telemetry_off():
    code = "import os, semantic_scorer.backends; print(os.environ['ORT_DISABLE_TELEMETRY'])"
    env = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    assert subprocess.check_output([sys.executable, "-c", code], env=env).strip() == b"1"
