"""Scoring: an iterator from predictions to results."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any, Literal

from semantic_scorer.backends.engine import Backend, Runtime
from semantic_scorer.calibration import Calibration
from semantic_scorer.case_sets import cases_hash, count_unknown, is_bundled
from semantic_scorer.correction import Correction
from semantic_scorer.decisions import label_key, label_set
from semantic_scorer.errors import InputError
from semantic_scorer.matching.cached_models import CachedModels
from semantic_scorer.matching.matcher import Matcher
from semantic_scorer.matching.semantic import SemanticMatcher
from semantic_scorer.matching.strict import StrictMatcher
from semantic_scorer.parsing.answer import parse_answer
from semantic_scorer.profiles import choose_calibration, with_thresholds
from semantic_scorer.reading.text import Source
from semantic_scorer.records import (
    MODES,
    Case,
    Grade,
    Labelled,
    MatchT,
    Mode,
    Prediction,
    Query,
    Result,
)
from semantic_scorer.report import CalibrationUsed, Report, Run, Thresholds
from semantic_scorer.rubric import Weights
from semantic_scorer.screening import LanguageCheck, within_limit
from semantic_scorer.summary import Tally
from semantic_scorer.version import __version__

CHUNK = 64


class Scorer:
    """Scores predictions in strict mode, semantic mode or both.

    The options are those of the `score` command. Models are loaded on first use and then kept.
    """

    def __init__(
        self,
        profile: str | None = None,
        *,
        mode: Literal["both", "strict", "semantic"] = "both",
        calibration: Source | Calibration | None = None,
        bullet_threshold: float | None = None,
        assumption_threshold: float | None = None,
        strict_share: float = 1.0,
        weights: Weights | None = None,
        embedder: str | None = None,
        entailer: str | None = None,
        backend: Backend = "auto",
        device: str = "cpu",
        threads: int | None = None,
        cache: bool = True,
    ) -> None:
        if mode not in ("both", *MODES):
            raise InputError(f"The mode must be both, strict or semantic, not {mode}.")
        if not 0 < strict_share <= 1:
            raise InputError(f"--strict-share must be above 0 and at most 1, not {strict_share}.")
        self._modes: tuple[Mode, ...] = MODES if mode == "both" else (mode,)
        self._weights = weights or Weights()
        self._strict = StrictMatcher(strict_share)
        self._language = LanguageCheck(uses_models=mode != "strict")
        self._runtime = Runtime(backend, device, threads, cache)
        self._calibration = self._fitted = None
        if mode != "strict":
            self._fitted = choose_calibration(profile, calibration, embedder, entailer)
            self._calibration = with_thresholds(
                self._fitted, bullet_threshold, assumption_threshold
            )

    @property
    def modes(self) -> tuple[Mode, ...]:
        return self._modes

    def score(
        self,
        cases: Iterable[Case],
        predictions: Iterable[Prediction],
        *,
        name: str = "predictions",
        allow_unknown: bool = False,
    ) -> Report:
        """Score every prediction, and collect the results in a report."""
        scoring = Scoring(self, list(cases), list(predictions), name, allow_unknown)
        results = tuple(scoring.counted(self.results(scoring.cases, scoring.predictions)))
        return replace(scoring.report(), results=results)

    def results(self, cases: Iterable[Case], predictions: Iterable[Prediction]) -> Iterator[Result]:
        """A result per prediction, lazily and in order, then one per case that has none.

        Predictions for unknown cases are passed over.
        """
        by_id = index_cases(cases)
        labels = label_set(by_id.values())
        known = within_limit(p for p in predictions if p.case_id in by_id)
        pairs = ((by_id[p.case_id], p) for p in known)
        return numbered(by_id, self._graded(pairs, labels))

    def _graded(
        self, pairs: Iterator[tuple[Case, Prediction]], labels: tuple[str, ...]
    ) -> Iterator[Result]:
        while chunk := list(islice(pairs, CHUNK)):
            yield from self._grade(chunk, labels)

    @cached_property
    def _semantic(self) -> SemanticMatcher | None:
        if self._calibration is None:
            return None
        models = CachedModels(self._calibration.pipeline, self._runtime)
        return SemanticMatcher(models, self._calibration)

    def __getstate__(self) -> dict[str, Any]:
        """A copy in another process loads its own models."""
        return {name: value for name, value in vars(self).items() if name != "_semantic"}

    def _grade(
        self, chunk: Sequence[tuple[Case, Prediction]], labels: tuple[str, ...]
    ) -> Iterator[Result]:
        answered = [(case, p) for case, p in chunk if p.error is None]
        queries = [
            Query(parse_answer(p.model_output, labels), case.points, case.scenario)
            for case, p in answered
        ]
        outcomes = [
            (case, label_key(query.answer.decision or "") == label_key(case.expected_decision))
            for (case, _), query in zip(answered, queries, strict=True)
        ]

        def grades(matcher: Matcher[MatchT] | None) -> list[Grade[MatchT] | None]:
            if matcher is None:
                return [None] * len(queries)
            found = zip(outcomes, matcher.match(queries), strict=True)
            return [self._weights.grade(*outcome, matches) for outcome, matches in found]

        strict = grades(self._strict if "strict" in self._modes else None)
        scored = zip(queries, outcomes, strict, grades(self._semantic), strict=True)
        for case, prediction in chunk:
            if prediction.error is not None:
                yield Result(
                    case.case_id, 0, "error", flags=prediction.flags, error=prediction.error
                )
                continue
            query, (_, correct), strict_grade, semantic_grade = next(scored)
            yield Result(
                case_id=case.case_id,
                sample=0,
                status="scored",
                model_output=query.answer.output,
                decision=query.answer.decision,
                decision_correct=correct,
                flags=prediction.flags + query.answer.flags + self._language.flags(case, query),
                strict=strict_grade,
                semantic=semantic_grade,
            )

    def _describe(self, name: str, cases: Sequence[Case]) -> Run:
        run = Run(
            name=name,
            version=__version__,
            modes=self._modes,
            cases_hash=cases_hash(cases),
            bundled_cases=is_bundled(cases),
            weights=self._weights,
            strict_share=self._strict.share,
        )
        if self._semantic is None or self._fitted is None:
            return run
        fitted, used = self._fitted, self._semantic.calibration
        return replace(
            run,
            pipeline=used.pipeline,
            backend=self._semantic.models.backend,
            calibration=CalibrationUsed.of(fitted),
            thresholds=Thresholds(used.bullet.threshold, used.assumption.threshold),
        )


class Scoring:
    """One run in progress: results pass through it, and it ends as a report without them."""

    def __init__(
        self,
        scorer: Scorer,
        cases: Sequence[Case],
        predictions: Sequence[Prediction],
        name: str,
        allow_unknown: bool,
        labels: Iterable[Labelled] | None = None,
    ) -> None:
        self.cases, self.predictions = tuple(index_cases(cases).values()), predictions
        self._unknown = count_unknown(cases, predictions, allow_unknown)
        self._correction = None
        if labels is not None:
            mode, fitted = scorer._modes[-1], scorer._fitted
            self._correction = Correction(labels, predictions, fitted, mode, scorer._weights)
        self.run = scorer._describe(name, cases)
        self._tally = Tally(cases, self.run.modes, self.run.weights)

    @property
    def size(self) -> int:
        """How many predictions will be scored."""
        return len(self.predictions) - self._unknown

    def counted(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            self._tally.add(result)
            if self._correction:
                self._correction.add(result)
            yield result

    def report(self) -> Report:
        summary = self._tally.summary(self._unknown)
        if self._correction:
            scores = self._tally.case_scores(self._correction.mode)
            summary = replace(summary, corrected=self._correction.corrected(scores))
        return Report(signature=self.run.signature, run=self.run, summary=summary, cases=self.cases)


def index_cases(cases: Iterable[Case]) -> dict[str, Case]:
    by_id: dict[str, Case] = {}
    for case in cases:
        if by_id.setdefault(case.case_id, case) is not case:
            raise InputError(f"Duplicate case id {case.case_id}.")
    if not by_id:
        raise InputError("There are no cases to score against.")
    return by_id


def numbered(case_ids: Iterable[str], results: Iterable[Result]) -> Iterator[Result]:
    """Number each case's samples in order, and end with the cases that have none."""
    samples: Counter[str] = Counter()
    for result in results:
        sample = samples[result.case_id]
        samples[result.case_id] += 1
        yield replace(result, sample=sample) if sample else result
    yield from (Result(case_id, 0, "missing") for case_id in case_ids if case_id not in samples)
