"""Find bullets of other cases that an answer does not cover, but seems to.

Bullets drawn at random are mostly too easy to teach that "it melted" is not "the fall broke the
teapot". An embedder that has had one pass of training makes that very mistake, so it finds them.
"""

from collections import Counter
from pathlib import Path

import numpy as np

from semantic_scorer.parsing.words import keywords
from semantic_scorer.profiles import shipped_pipeline
from semantic_scorer.records import Point
from training import examples, lora
from training.corpus import Output
from training.learners import EmbedderLearner

CANDIDATES = 30
RARE = 0.02  # the largest share of scenarios that a word can be in, and still name a case's subject


def _stems(text: str) -> set[str]:
    return {word[:4] for word in keywords(text)}


def _subjects(outputs: list[Output]) -> dict[Point, set[str]]:
    """Concrete bullets that name something of their own case. Others may be true of any answer."""
    wordings = {output.case: output.wordings for output in outputs}
    counts = Counter(word for case in wordings for word in set(keywords(case.scenario)))
    named = {
        wording.point: {
            word[:4]
            for word in set(keywords(wording.point.text)) & set(keywords(case.scenario))
            if counts[word] <= max(1, RARE * len(wordings))
        }
        for case in wordings
        for wording in wordings[case]
        if wording.point.kind == "bullet" and not wording.abstract
    }
    return {point: stems for point, stems in named.items() if stems}


def find(outputs: list[Output], adapter: Path, rank: int) -> dict[Output, list[Point]]:
    miner = EmbedderLearner(shipped_pipeline("cosine", adapted=False).embedder, rank)
    lora.load(miner.network, adapter)
    subjects = _subjects(outputs)
    bullets = list(subjects)
    vectors = miner.encoder.encode([point.text for point in bullets], normalize_embeddings=True)
    found = {}
    for output in outputs:
        said = [passage.text for passage in examples.read(output.text)]
        if not said:
            continue
        cosines = (miner.encoder.encode(said, normalize_embeddings=True) @ vectors.T).max(axis=0)
        own = _stems(" ".join([output.case.scenario, output.text, *output.case.bullets]))
        nearest = (bullets[at] for at in np.argsort(-cosines)[: 3 * CANDIDATES])
        found[output] = [point for point in nearest if not subjects[point] & own][:CANDIDATES]
    return found
