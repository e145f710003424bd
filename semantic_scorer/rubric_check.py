"""Find bullets that measure little: never covered, given away by the scenario, or repeated."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from semantic_scorer.parsing.words import keywords
from semantic_scorer.records import MODES, Case, Mode, Prediction, Result
from semantic_scorer.scoring import Scorer

CHECK_FORMAT = 1

DUPLICATE_WORDS = 0.75
DUPLICATE_COSINE = 0.7

_Verdicts = dict[tuple[str, int], dict[Mode, bool]]


@dataclass(frozen=True, slots=True)
class Finding:
    """A bullet, or a pair of them, and the modes in which the finding holds."""

    case_id: str
    bullets: tuple[str, ...]
    modes: tuple[Mode, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class RubricCheck:
    """`never_covered` says nothing of a case with no scored answer."""

    format: int = CHECK_FORMAT
    modes: tuple[Mode, ...]
    bullets: int
    answers: int
    never_covered: tuple[Finding, ...]
    covered_by_scenario: tuple[Finding, ...]
    near_duplicates: tuple[Finding, ...]


def check_rubric(scorer: Scorer, cases: Sequence[Case], results: Iterable[Result]) -> RubricCheck:
    """Check the bullets against `results`, which may come from several models.

    It costs about as much as scoring one more answer for each case.
    """
    answers, covered = _ever_covered(results)
    bare = [replace(case, assumptions=()) for case in cases]
    _, retold = _ever_covered(
        scorer.results(bare, (Prediction(case.case_id, case.scenario) for case in cases))
    )
    return RubricCheck(
        modes=scorer.modes,
        bullets=sum(len(case.bullets) for case in cases),
        answers=answers,
        never_covered=tuple(_findings(cases, covered, False)),
        covered_by_scenario=tuple(_findings(cases, retold, True)),
        near_duplicates=tuple(_near_duplicates(scorer, cases)),
    )


def _ever_covered(results: Iterable[Result]) -> tuple[int, _Verdicts]:
    """How many answers were scored, and for each bullet and mode whether any covers it."""
    answers = 0
    covered: _Verdicts = defaultdict(dict)
    for result in results:
        answers += result.status == "scored"
        for mode in MODES:
            grade = result.grade(mode)
            for index, match in enumerate(grade.bullets if grade else ()):
                modes = covered[result.case_id, index]
                modes[mode] = modes.get(mode, False) or match.matched
    return answers, covered


def _findings(cases: Sequence[Case], covered: _Verdicts, wanted: bool) -> Iterator[Finding]:
    for case in cases:
        for index, bullet in enumerate(case.bullets):
            verdicts = covered.get((case.case_id, index), {})
            if modes := tuple(mode for mode, verdict in verdicts.items() if verdict == wanted):
                yield Finding(case.case_id, (bullet,), modes)


def _near_duplicates(scorer: Scorer, cases: Sequence[Case]) -> Iterator[Finding]:
    pairs = [(case, pair) for case in cases for pair in combinations(case.bullets, 2)]
    texts = [pair for _, pair in pairs]
    alike: dict[Mode, set[tuple[str, str]]] = {"strict": set(filter(_same_words, texts))}
    if "semantic" in scorer.modes:
        # Opposites have a high cosine too, so each bullet must also cover the other.
        alike["semantic"] = set(_swapped(_covering(scorer, _swapped(_covering(scorer, texts)))))
    for case, pair in pairs:
        if modes := tuple(mode for mode in scorer.modes if pair in alike[mode]):
            yield Finding(case.case_id, pair, modes)


def _same_words(pair: tuple[str, str]) -> bool:
    first, second = (set(keywords(bullet)) for bullet in pair)
    return len(first & second) >= DUPLICATE_WORDS * len(first | second)


def _covering(scorer: Scorer, pairs: Sequence[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """The pairs whose first text, given as an answer, is close to the second and covers it."""
    if not pairs:
        return
    cases = [Case(str(number), "OUT_OF_SCOPE", (pair[1],)) for number, pair in enumerate(pairs)]
    answers = (Prediction(str(number), pair[0]) for number, pair in enumerate(pairs))
    for pair, result in zip(pairs, scorer.results(cases, answers), strict=True):
        matches = result.semantic.bullets if result.semantic else ()
        if any(match.matched and match.cosine >= DUPLICATE_COSINE for match in matches):
            yield pair


def _swapped(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    return [(second, first) for first, second in pairs]
