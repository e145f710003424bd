"""Find the last decision that an answer commits to."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from semantic_scorer.parsing.commitment import (
    CUE_WORDS,
    TICK_BOX,
    Commitment,
    is_negated,
    undecorated,
    weigh,
)
from semantic_scorer.parsing.markup import DECISION_CUE, GAP

# Only this much text before and after a label is read, which keeps the time linear.
_CONTEXT = 160

_JOINER = r"\0{0,32}+(?:[ \t\xa0_\\\u2010-\u2015-]\0{0,32}+){0,8}"
_CUE = re.compile(
    rf"(?<![^\W_])(?:(?:my|the|our)\s+)?(?:(?:final|revised|corrected|correct)[\s_]+)?"
    rf"(?:{CUE_WORDS})(?![^\W_])(?:\s?\(\w+\))?[\W_]*+"
    r"(?:(?:is|would be|should be|must be|remains)\b[\W_]*+)?"
    r"(?:(?:therefore|thus|clearly)\b[\W_]*+)?\Z",
    re.IGNORECASE,
)
_ENDS_A_SENTENCE = re.compile(r"[\w ]+[.!?\n][\W_]*")
_MID_SENTENCE = re.compile(r"[^\W\d_],? +\Z")
_ALTERNATIVE = re.compile(
    rf"\s*,?\s*(?:or|and|vs\.?|versus|/|\||,)\s*(?:partly\s*)?|\s*or\s+(?:{CUE_WORDS}):\s*",
    re.IGNORECASE,
)
_NEXT_ITEM = re.compile(r"\s*\n\s*[-•]?\s*")
_LINE_END = re.compile(r"[^\w\n]*(?:\n|\Z)")


@dataclass(frozen=True, slots=True)
class _Mention:
    label: str
    start: int
    end: int
    is_option: bool = False
    cued: bool = False
    commitment: Commitment = Commitment.NONE


def take_decision(text: str, labels: tuple[str, ...]) -> tuple[str | None, str]:
    """The decision, and the text of the same length without the labels that state one."""
    mentions = [_in_context(text, mention) for mention in _mentions(text, labels)]
    firmest = max((mention.commitment for mention in mentions), default=Commitment.NONE)
    stated = [m.label for m in mentions if firmest and m.commitment == firmest]
    kept: list[str] = []
    position = 0
    for mention in mentions:
        if mention.is_option or (firmest and mention.commitment == firmest):
            start = max(position, mention.start)
            kept += text[position:start], ("\n" if mention.cued else GAP) * (mention.end - start)
            position = mention.end
    rationale = ("".join(kept) + text[position:]).replace(DECISION_CUE, "\n" * len(DECISION_CUE))
    undecided = not stated or (firmest == Commitment.CONDITIONAL and len(set(stated)) > 1)
    return None if undecided else stated[-1], rationale


def _in_context(text: str, mention: _Mention) -> _Mention:
    """The mention with its commitment, and widened to the cue that introduces it."""
    start, end = mention.start, mention.end
    window = max(0, start - _CONTEXT)
    cue = _CUE.search(text, window, start)
    # In "It broke after the decision.", the last words belong to the rationale.
    if (
        cue
        and _ENDS_A_SENTENCE.fullmatch(cue[0])
        and _MID_SENTENCE.search(text, window, cue.start())
    ):
        cue = None
    commitment = Commitment.NONE
    if not mention.is_option:
        commitment = weigh(
            text[window:start], text[start:end], text[end : end + _CONTEXT], bool(cue)
        )
    start = cue.start() if cue else start
    return _Mention(mention.label, start, end, mention.is_option, bool(cue), commitment)


def _mentions(text: str, labels: tuple[str, ...]) -> list[_Mention]:
    """Every label in the text. Those listed side by side, as in a template, are one option."""
    pattern, ordered = _pattern(labels)
    found = [_Mention(ordered[(m.lastindex or 1) - 1], *m.span()) for m in pattern.finditer(text)]
    mentions = found[:1]
    listed: set[str] = set()
    for first, second in pairwise(found):
        listed.add(first.label)
        # A list names each label once, so one that comes again is the answer to it.
        if second.label not in listed and _side_by_side(text, first, second):
            second = _Mention(second.label, mentions.pop().start, second.end, is_option=True)
        else:
            listed.clear()
        mentions.append(second)
    return mentions


def _side_by_side(text: str, first: _Mention, second: _Mention) -> bool:
    if second.start - first.end > 20 or TICK_BOX.search(text, first.end, second.start):
        return False
    between = undecorated(text[first.end : second.start])
    if _NEXT_ITEM.fullmatch(between):
        return bool(_LINE_END.match(text, second.end, second.end + _CONTEXT))
    before = text[max(0, first.start - 40) : first.start]
    return bool(_ALTERNATIVE.fullmatch(between)) and not is_negated(before)


@lru_cache
def _pattern(labels: tuple[str, ...]) -> tuple[re.Pattern[str], list[str]]:
    """A group for each label, longest first, so that VALID_LATER is never read as VALID."""
    ordered = sorted(labels, key=len, reverse=True)
    parts = (re.split(r"[\s_-]+", label.strip()) for label in ordered)
    either = "|".join(f"({_JOINER.join(map(re.escape, words))})" for words in parts)
    return re.compile(rf"(?<![^\W_])(?:{either})(?![^\W_])", re.IGNORECASE), ordered
