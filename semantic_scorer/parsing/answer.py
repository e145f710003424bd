"""Parse a model's output."""

import re

from semantic_scorer.decisions import CARD_LABELS
from semantic_scorer.parsing.decision import take_decision
from semantic_scorer.parsing.markup import flatten
from semantic_scorer.parsing.statements import split_statements
from semantic_scorer.records import Answer

_SURROGATE = re.compile("[\ud800-\udfff]")


def parse_answer(output: str, labels: tuple[str, ...] = CARD_LABELS) -> Answer:
    """The decision, as spelled in `labels`, and the rationale's statements."""
    # Half an emoji is no character: neither a tokenizer nor a UTF-8 file can hold it.
    output = _SURROGATE.sub("\ufffd", output)
    text, unclosed = flatten(output)
    decision, rationale = take_decision(text, labels)
    statements = split_statements(rationale)
    flags = {
        "no_decision": decision is None,
        "no_rationale": not statements,
        "unclosed_reasoning": unclosed,
    }
    return Answer(output, decision, statements, tuple(flag for flag, on in flags.items() if on))
