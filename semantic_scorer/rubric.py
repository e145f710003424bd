"""The arithmetic that both modes share."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

from semantic_scorer.errors import InputError
from semantic_scorer.records import Case, Grade, Match, MatchT


@dataclass(frozen=True, slots=True)
class Weights:
    """The points for a correct decision and for full coverage, and those lost to an assumption."""

    decision: float = 70.0
    coverage: float = 25.0
    penalty: float = 25.0

    def __post_init__(self) -> None:
        if not all(0 <= weight <= 100 for weight in astuple(self)):
            raise InputError(f"Each weight must be from 0 to 100, not {astuple(self)}.")

    def __str__(self) -> str:
        return f"{self.decision:g}+{self.coverage:g}-{self.penalty:g}"

    @property
    def best(self) -> float:
        """The highest score that an answer can have."""
        return self.score(True, [True], [])

    def score(self, correct: bool, covered: Sequence[bool], asserted: Sequence[bool]) -> float:
        points = (
            self.decision * correct
            + self.coverage * coverage(correct, covered)
            - self.penalty * any(asserted)
        )
        return min(100.0, max(0.0, points))

    def grade(self, case: Case, correct: bool, matches: Sequence[MatchT]) -> Grade[MatchT]:
        """Score the matches of `case.points`."""
        count = len(case.bullets)
        bullets, assumptions = tuple(matches[:count]), tuple(matches[count:])
        score = self.score(correct, verdicts(bullets), verdicts(assumptions))
        return Grade(score, bullets, assumptions)


def coverage(correct: bool, covered: Sequence[bool]) -> float:
    """The share of bullets covered. With none to cover, it goes with the decision."""
    return sum(covered) / len(covered) if covered else float(correct)


def verdicts(matches: Sequence[Match]) -> list[bool]:
    return [match.matched for match in matches]
