"""What the semantic matcher needs from a model, whatever runs it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from semantic_scorer.errors import ResourceError
from semantic_scorer.records import Point

Floats = NDArray[np.float32]


class Passage(NamedTuple):
    """A statement, and the share of its word pairs that also stand in the scenario."""

    text: str
    copied: float = 0.0


class Reading(NamedTuple):
    """Some passages, and the points to check against them."""

    passages: tuple[Passage, ...]
    points: tuple[Point, ...]

    @property
    def premise(self) -> str:
        return " ".join(passage.text for passage in self.passages)


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text, from all of that text."""
        ...


class Entailer(Protocol):
    def entail(self, readings: Sequence[Reading]) -> list[Floats]:
        """For each reading, a row per point: the entailment, neutral and contradiction logits."""
        ...


def class_order(name: str, classes: Mapping[int, str]) -> list[int]:
    """Where a model puts entailment, neutral and contradiction. Checkpoints differ in this."""
    found = {label.lower()[:6]: int(index) for index, label in classes.items()}
    if "entail" in found and len(found) == 2:
        other = 1 - found["entail"]
        return [found["entail"], other, other]
    if {"entail", "neutra", "contra"} <= found.keys():
        return [found["entail"], found["neutra"], found["contra"]]
    raise ResourceError(
        f"{name} is not an entailment model: its config names the classes "
        f"{', '.join(classes.values())}, and we need entailment, neutral and contradiction."
    )
