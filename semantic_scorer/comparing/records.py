"""The records of a comparison."""

from dataclasses import dataclass

from semantic_scorer.records import Kind, Mode

COMPARISON_FORMAT = 1


@dataclass(frozen=True, slots=True)
class Standing:
    """One report in one mode. Equal means share a rank."""

    rank: int
    mean: float
    mean_answered: float | None
    ci95: tuple[float, float]
    ci95_reliable: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """A row of the leaderboard. `rank_change` is the places gained from strict to semantic."""

    name: str
    signature: str
    outputs: int
    missing: int
    errors: int
    strict: Standing | None
    semantic: Standing | None
    rank_change: int | None


@dataclass(frozen=True, slots=True)
class Driver:
    """A case's score in each report of a pair, and what it adds to their mean difference."""

    case_id: str
    scores: tuple[float, float]
    contribution: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Difference:
    """The first report's mean less the second's. `better` and `worse` count the first's cases."""

    mean: float
    ci95: tuple[float, float]
    ci95_reliable: bool
    p_value: float
    p_adjusted: float
    winner: str | None
    better: int
    worse: int
    drivers: tuple[Driver, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Pair:
    """`first` stands above `second` on the leaderboard."""

    first: str
    second: str
    strict: Difference | None
    semantic: Difference | None


@dataclass(frozen=True, slots=True)
class Step:
    """Each report's semantic mean and rank at one threshold, in the leaderboard's order."""

    threshold: float
    means: tuple[float, ...]
    ranks: tuple[int, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Sweep:
    """One threshold moved for every report. The ranks hold from `used` out to each of `stable`."""

    kind: Kind
    unit: str
    used: float
    stable: tuple[float, float]
    steps: tuple[Step, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Comparison:
    """`cases` counts those that are paired. `winners` has, by mode, who beats every other."""

    format: int = COMPARISON_FORMAT
    modes: tuple[Mode, ...]
    cases: int
    common_cases: bool
    bundled_cases: bool
    mismatches: tuple[str, ...]
    winners: dict[Mode, str | None]
    leaderboard: tuple[Entry, ...]
    pairs: tuple[Pair, ...]
    sensitivity: tuple[Sweep, ...]
