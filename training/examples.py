"""Turn labelled outputs into training examples that leave no shortcut."""

import random
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from semantic_scorer.backends.interfaces import Passage, Reading
from semantic_scorer.matching.passages import passages, shorten, windows
from semantic_scorer.parsing.answer import parse_answer
from semantic_scorer.parsing.words import keywords
from semantic_scorer.records import Point
from training.corpus import Output, Wording, read_lines

# Responses per thousand of our outputs, from each public set's training split.
PUBLIC_MIX = {"argkp": 30, "scientsbank": 45, "beetle": 25, "realsumm": 12}


@dataclass(frozen=True)
class Example:
    reading: Reading
    labels: tuple[bool, ...]


def read(text: str, scenario: str = "") -> tuple[Passage, ...]:
    return passages(shorten(parse_answer(text)).statements, scenario)


def plain(output: Output) -> Example:
    """An output with its own labelled points, as it is scored."""
    known = [
        pair for pair in zip(output.case.points, output.labels, strict=True) if None not in pair
    ]
    points, labels = zip(*known, strict=True)
    return Example(Reading(read(output.text, output.case.scenario), points), labels)


def augmented(
    output: Output, others: list[Output], rng: random.Random, toss_ups: bool, misses: list[Point]
) -> Example:
    # Pairs and one-call scoring have no scenario, so the model must cope without one.
    said = read(output.text, output.case.scenario if rng.random() < 0.85 else "")
    if rng.random() < 0.03:
        said = _padded(said, output, others, rng)
    skipped = () if toss_ups else output.toss_ups
    sure = [None if at in skipped else label for at, label in enumerate(output.labels)]
    asked = [
        (Point(w.point.kind, w.reworded) if rng.random() < 0.3 else w.point, label)
        for w, label in zip(output.wordings, sure, strict=True)
        if label is not None
    ]
    pairs = zip(output.wordings, sure, strict=True)
    covered = [wording for wording, label in pairs if label and wording.opposite]
    if covered and rng.random() < 0.35:
        asked.append((Point("bullet", rng.choice(covered).opposite), False))
    # Without points of other cases, a model learns that a good answer covers whatever is asked.
    for _ in range(2 if len(covered) > 1 else rng.random() < 0.3):
        asked.append((_foreign(output, others, rng), False))
    asked += [(point, False) for point in misses]
    points, labels = zip(*asked, strict=True)
    return Example(Reading(said, points), labels)


# A bullet with one of these words may be true of any good answer, so it is no safe negative.
_GENERIC = frozenset({"claim", "continuity", "timeline", "consistent", "contradicts", "rule"})


def _foreign(output: Output, others: list[Output], rng: random.Random) -> Point:
    own = {word for w in output.wordings for word in keywords(f"{w.point.text} {w.reworded}")}
    while True:
        other = rng.choice(others)
        wording: Wording = rng.choice(other.wordings)
        used = set(keywords(wording.point.text))
        risky = wording.abstract and (used & own or used & _GENERIC)
        unrelated = other.case is not output.case and len(used & own) <= len(used) / 3
        if unrelated and wording.point.kind == "bullet" and not risky:
            return wording.point


def _padded(
    said: tuple[Passage, ...], output: Output, others: list[Output], rng: random.Random
) -> tuple[Passage, ...]:
    """The rationale among sentences about other things, as in a window of a long answer."""
    scenes = (other.case for other in rng.sample(others, 12) if other.case is not output.case)
    filler = [Passage(case.initial_state) for case in scenes][: rng.randint(4, 12)]
    at = rng.choice([0, len(filler), len(filler), rng.randrange(len(filler))])
    return (*filler[:at], *said, *filler[at:])


def public(folder: Path, outputs: int, rng: random.Random) -> list[Example]:
    """Pairs labelled by people, which keep a model from narrowing to our own writing."""
    examples = []
    for name, rate in PUBLIC_MIX.items():
        by_response = defaultdict(dict)
        for row in read_lines(folder / name / "train.jsonl"):
            by_response[row["response"]][Point("bullet", row["reference"])] = row["label"]
        for response in rng.sample(sorted(by_response), rate * outputs // 1000):
            said = read(response)
            if len(list(windows(said))) == 1:
                asked = list(by_response[response].items())
                points, labels = zip(*rng.sample(asked, min(len(asked), 8)), strict=True)
                examples.append(Example(Reading(said, points), labels))
    return examples
