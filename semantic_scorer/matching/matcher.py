"""The interface that both modes implement."""

from collections.abc import Sequence
from typing import Protocol

from semantic_scorer.records import MatchT, Query


class Matcher(Protocol[MatchT]):
    def match(self, queries: Sequence[Query]) -> Sequence[Sequence[MatchT]]:
        """For each query, a match per point, in the points' order."""
        ...
