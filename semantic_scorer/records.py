"""The plain records that the steps of scoring pass along."""

from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

Kind = Literal["bullet", "assumption"]
Mode = Literal["strict", "semantic"]
Status = Literal["scored", "error", "missing"]

KINDS: tuple[Kind, ...] = ("bullet", "assumption")
MODES: tuple[Mode, ...] = ("strict", "semantic")


@dataclass(frozen=True, slots=True)
class Point:
    """One expected bullet or disallowed assumption."""

    kind: Kind
    text: str


@dataclass(frozen=True, slots=True)
class Case:
    """A scenario and its rubric."""

    case_id: str
    expected_decision: str
    bullets: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()
    initial_state: str = ""
    event_sequence: str = ""
    time_progression: str = ""
    model_claim: str = ""
    temporal_failure: str = ""
    risk_level: str = ""

    @property
    def points(self) -> tuple[Point, ...]:
        """The bullets, then the assumptions."""
        return (
            *(Point("bullet", text) for text in self.bullets),
            *(Point("assumption", text) for text in self.assumptions),
        )

    @property
    def scenario(self) -> str:
        """All that the answering model was shown of the case."""
        parts = self.initial_state, self.event_sequence, self.time_progression, self.model_claim
        return "\n".join(filter(None, parts))


@dataclass(frozen=True, slots=True)
class Prediction:
    """A model's answer to a case or, with `error`, the reason that there is none."""

    case_id: str
    model_output: str = ""
    error: str | None = None
    flags: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Statement:
    """A sentence, line or list item: its place in the output, and its text without markup."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Span:
    """A slice of the output, in code points."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Answer:
    """A parsed output."""

    output: str
    decision: str | None
    statements: tuple[Statement, ...]
    flags: tuple[str, ...] = ()

    def span(self, first: int, last: int) -> Span:
        """The output from one statement to another, inclusive."""
        start, end = self.statements[first].start, self.statements[last].end
        return Span(start, end, self.output[start:end])


@dataclass(frozen=True, slots=True)
class Query:
    """What a matcher is asked. It holds no expected decision, which would then count twice."""

    answer: Answer
    points: tuple[Point, ...]
    scenario: str = ""


@dataclass(frozen=True, slots=True)
class Match:
    """Whether an answer makes one point of the rubric, and where."""

    text: str
    matched: bool
    evidence: Span | None


@dataclass(frozen=True, slots=True)
class StrictMatch(Match):
    """A keyword verdict, with the point's words that the rationale has and lacks."""

    found: tuple[str, ...]
    missing: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class SemanticMatch(Match):
    """A verdict on meaning, with the values that a threshold is compared with."""

    cosine: float
    probability: float


MatchT = TypeVar("MatchT", bound=Match, covariant=True)


@dataclass(frozen=True, slots=True)
class Grade(Generic[MatchT]):
    """One answer's score in one mode, and the matches behind it."""

    score: float
    bullets: tuple[MatchT, ...]
    assumptions: tuple[MatchT, ...]

    def matches(self, kind: Kind) -> tuple[MatchT, ...]:
        return self.bullets if kind == "bullet" else self.assumptions


@dataclass(frozen=True, slots=True)
class Result:
    """One prediction, graded. A mode is `None` if it was not run or there is no answer."""

    case_id: str
    sample: int
    status: Status
    model_output: str | None = None
    decision: str | None = None
    decision_correct: bool = False
    flags: tuple[str, ...] = ()
    error: str | None = None
    strict: Grade[StrictMatch] | None = None
    semantic: Grade[SemanticMatch] | None = None

    def grade(self, mode: Mode) -> Grade[Match] | None:
        return self.strict if mode == "strict" else self.semantic


@dataclass(frozen=True, slots=True)
class Labelled:
    """A grader's verdicts on one answer, in the order of `points`. `None` is not labelled.

    `group` is what related answers share, and what splits must keep together. `case` is `None`
    for a pair, whose `text` is a bare rationale.
    """

    group: str
    text: str
    points: tuple[Point, ...]
    labels: tuple[bool | None, ...]
    case: Case | None = None
    labelled_by: str = "unknown"
    selection: Literal["random", "informative"] = "random"

    @property
    def marks(self) -> list[tuple[Point, bool]]:
        """The points that have a label, each with it."""
        pairs = zip(self.points, self.labels, strict=True)
        return [(point, label) for point, label in pairs if label is not None]
