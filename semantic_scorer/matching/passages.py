"""Cut a rationale into pieces that a model can read whole."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from semantic_scorer.backends.interfaces import Passage
from semantic_scorer.parsing.words import words
from semantic_scorer.records import Answer, Statement

STATEMENT_CHARACTERS = 400
WINDOW_CHARACTERS = 900

_PIECE = re.compile(
    rf"\S.{{0,{STATEMENT_CHARACTERS - 1}}}(?=\s|\Z)|\S{{1,{STATEMENT_CHARACTERS}}}", re.DOTALL
)


def shorten(answer: Answer) -> Answer:
    """The answer with each run-on statement cut at spaces."""
    pieces = tuple(
        piece for statement in answer.statements for piece in _pieces(answer.output, statement)
    )
    return Answer(answer.output, answer.decision, pieces, answer.flags)


def _pieces(output: str, statement: Statement) -> Iterator[Statement]:
    if len(statement.text) <= STATEMENT_CHARACTERS:
        yield statement
        return
    for piece in _PIECE.finditer(output, statement.start, statement.end):
        yield Statement(piece.start(), piece.end(), piece[0])


def passages(statements: Sequence[Statement], scenario: str) -> tuple[Passage, ...]:
    """Each statement as a sentence, with how much of it is copied from the scenario."""
    given = set(pairwise(words(scenario)))
    result = []
    for statement in statements:
        pairs = list(pairwise(words(statement.text)))
        copied = sum(pair in given for pair in pairs) / max(len(pairs), 3)
        stop = "" if statement.text.rstrip("\"”')").endswith(tuple(".!?:;")) else "."
        result.append(Passage(statement.text + stop, round(copied, 1)))
    return tuple(result)


def windows(pieces: Sequence[Passage]) -> Iterator[range]:
    """Runs of passages that cover them all. Neighbours share one, so no adjacent two are parted."""
    start = size = 0
    for index, piece in enumerate(pieces):
        if size + len(piece.text) > WINDOW_CHARACTERS and index - start > 1:
            yield range(start, index)
            start, size = index - 1, len(pieces[index - 1].text)
        size += len(piece.text)
    if pieces:
        yield range(start, len(pieces))
