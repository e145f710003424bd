"""The keyword matcher."""

from collections.abc import Sequence
from dataclasses import dataclass

from semantic_scorer.parsing.words import keywords, words
from semantic_scorer.records import Answer, Query, StrictMatch


@dataclass(frozen=True, slots=True)
class StrictMatcher:
    """A bullet needs `share` of its content words, and an assumption all its words in a row."""

    share: float = 1.0

    def match(self, queries: Sequence[Query]) -> list[list[StrictMatch]]:
        return [self._match(query) for query in queries]

    def _match(self, query: Query) -> list[StrictMatch]:
        lines = [words(statement.text) for statement in query.answer.statements]
        sets = list(map(set, lines))
        vocabulary: set[str] = set().union(*sets)
        return [
            self._bullet(point.text, query.answer, sets, vocabulary)
            if point.kind == "bullet"
            else _assumption(point.text, query.answer, lines, vocabulary)
            for point in query.points
        ]

    def _bullet(
        self, text: str, answer: Answer, lines: list[set[str]], vocabulary: set[str]
    ) -> StrictMatch:
        wanted = keywords(text)
        found, missing = _partition(wanted, vocabulary)
        if not found:
            return StrictMatch(text, False, None, found, missing)
        matched = len(found) / len(wanted) >= self.share
        hits = [line.intersection(found) for line in lines]
        best = hits.index(max(hits, key=len))
        used = [best]
        if matched:
            for word in set(found) - hits[best]:
                having = (index for index, hit in enumerate(hits) if word in hit)
                used.append(min(having, key=lambda index: abs(index - best)))
        return StrictMatch(text, matched, answer.span(min(used), max(used)), found, missing)


def _assumption(
    text: str, answer: Answer, lines: list[list[str]], vocabulary: set[str]
) -> StrictMatch:
    wanted = words(text)
    found, missing = _partition(tuple(dict.fromkeys(wanted)), vocabulary)
    if found and not missing:
        phrase = f" {' '.join(wanted)} "
        for index, line in enumerate(lines):
            if phrase in f" {' '.join(line)} ":
                return StrictMatch(text, True, answer.span(index, index), found, missing)
    return StrictMatch(text, False, None, found, missing)


def _partition(
    wanted: tuple[str, ...], vocabulary: set[str]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return (
        tuple([word for word in wanted if word in vocabulary]),
        tuple([word for word in wanted if word not in vocabulary]),
    )
