import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from semantic_scorer.backends.engine import Runtime
from semantic_scorer.matching import cached_models
from semantic_scorer.matching.cache import Cache, key
from semantic_scorer.matching.features import measure
from semantic_scorer.parsing.answer import parse_answer
from semantic_scorer.pipelines import Model, Pipeline
from semantic_scorer.records import Point, Query

ONE = {key(1): np.ones(3, np.float32)}

WRITER = """
import sys, pathlib, numpy as np
from semantic_scorer.matching.cache import Cache, key
cache = Cache(pathlib.Path(sys.argv[1]))
for at in range(int(sys.argv[2]), int(sys.argv[3])):
    cache.put({key(at): np.full(300, at, np.float32)})
    print(at, flush=True)
"""


def writer(path, start, stop):
    command = [sys.executable, "-c", WRITER, path, str(start), str(stop)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def test_two_processes_and_a_kill(tmp_path):
    path = tmp_path / "cache"
    with writer(path, 0, 200) as steady, writer(path, 1000, 50_000) as doomed:
        confirmed = [int(doomed.stdout.readline()) for _ in range(50)]
        doomed.kill()
        assert steady.communicate()[1] == b""
    wanted = [*range(200), *confirmed]
    found = Cache(path).get([key(at) for at in wanted])
    assert [found[key(at)][0] for at in wanted] == wanted


def test_the_size_is_bounded_and_the_oldest_go(tmp_path):
    cache = Cache(tmp_path / "cache", limit=200_000)
    for at in range(600):
        cache.put({key(at): np.zeros(384, np.float32)})
    assert (tmp_path / "cache").stat().st_size < 220_000
    assert list(cache.get([key(0), key(599)])) == [key(599)]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 100,
        lambda data: data[:4096] + os.urandom(len(data) - 4096),
        lambda data: data.replace(np.ones(3, np.float32).tobytes(), bytes(12)),
    ],
)
def test_damage_is_never_served_and_heals(tmp_path, damage):
    path = tmp_path / "cache"
    Cache(path).put(ONE)
    path.write_bytes(damage(path.read_bytes()))
    cache = Cache(path)
    assert cache.get(list(ONE)) == {}
    cache.put(ONE)
    assert Cache(path).get(list(ONE))[key(1)].tolist() == [1, 1, 1]


def test_an_unwritable_place_only_disables_it(tmp_path, caplog):
    (tmp_path / "file").touch()
    cache = Cache(tmp_path / "file" / "cache")
    cache.put(ONE)
    assert list(cache.get(list(ONE))) == list(ONE)
    assert "running without the cache" in caplog.text


class CountingEngine:
    """Stands in for the models, and records what they were asked."""

    def __init__(self):
        self.asked, self.name = [], "one"

    def backend(self, model):
        return self.name

    def embedder(self, model):
        return self

    entailer = embedder

    def embed(self, texts):
        self.asked += texts
        return np.ones((len(texts), 1), np.float32)

    def entail(self, readings):
        self.asked += [(r.premise, *(point.text for point in r.points)) for r in readings]
        return [np.zeros((len(reading.points), 3), np.float32) for reading in readings]


def test_a_run_costs_only_what_is_new(tmp_path, monkeypatch):
    engine = CountingEngine()
    monkeypatch.setenv("SEMANTIC_SCORER_CACHE", str(tmp_path))
    monkeypatch.setattr(cached_models, "Engine", lambda *_: engine)
    pipeline = Pipeline("balanced", Model("e", "1"), (Model("n", "1", "adapter"),))

    def cost(answers, points, pipeline=pipeline, cache=True):
        engine.asked.clear()
        asked = tuple(Point("bullet", text) for text in points)
        models = cached_models.CachedModels(pipeline, Runtime(cache=cache))
        measure(models, [Query(parse_answer(text), asked) for text in answers])
        return list(engine.asked)

    everything = ["a", "p", "q", ("a.", "p", "q")]
    assert cost("aa", "pq") == everything
    assert cost("a", "qp") == []
    assert cost("ab", "pq") == ["b", ("b.", "p", "q")]
    assert cost("a", "pqr") == ["r", ("a.", "r")]
    assert cost("a", "pq", cache=False) == everything
    retrained = replace(pipeline, entailers=(Model("n", "1", "other adapter"),))
    assert cost("a", "pq", retrained) == [("a.", "p", "q")]
    engine.name = "another"
    assert cost("a", "pq") == everything
