"""Find the last decision that an answer commits to."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from semantic_scorer.parsing.markup import GAP

# Only this much text before and after a label is read, which keeps the time linear.
_CONTEXT = 160

_JOINER = r"(?:[ \t\xa0_\\\0\u2010-\u2015-]{0,8})"
_DECORATION = re.compile(r"[*_`\"“”$#\[\](){}<>\0✅❌]|(?<!\w)['\u2018]|['\u2019](?!\w)")
_CUE_WORDS = r"decision|answer|verdict|label|classification|conclusion|judge?ment|assessment"
_CUE = re.compile(
    rf"\b(?:(?:my|the|our)\s+)?(?:(?:final|revised|corrected|correct)[\s_]+)?(?:{_CUE_WORDS})"
    r"(?![^\W_])(?:\s?\(\w+\))?[\W_]*+(?:(?:is|would be|should be|must be|remains)\b[\W_]*+)?"
    r"(?:(?:therefore|thus|clearly)\b[\W_]*+)?\Z",
    re.IGNORECASE,
)
_LABEL_CUE = re.compile(r"\nlabel:")
_CLAUSE_BREAK = re.compile(r"[.!?;]\s|\n|\b(?:but|so|therefore|thus|hence|however)\b", re.I)
_ALTERNATIVE = re.compile(r"\s*,?\s*(?:or|and|vs\.?|versus|/|\||,)\s*|\s*\n\s*[-•]\s*", re.I)
_NEGATED = re.compile(
    r"(?:\b(?:not|never|cannot|neither|nor|than|instead of|no longer)|n['\u2019]t)"
    r"(?:\s+(?:be|been|really|quite|considered|a|an|as|it|this|that|is|say|call|think|fall)){0,4}"
    r"[\s-]*\Z",
    re.IGNORECASE,
)
_SPEAKER_WOULD = re.compile(rf"\b(?:i|we|{_CUE_WORDS})\s+would\b", re.IGNORECASE)
_UNCOMMITTED = re.compile(
    r"\b(?:if|unless|whether|would|could|might|may|maybe|perhaps|only|either|otherwise|tempt\w*"
    r"|at first|initial(?:ly| \w+ (?:was|is))|first thought|choose|reply|respond|example)\b"
    r"|\bfor\b.{1,40}\bto be\b|^\s*to be\b",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"\s*,?\s*(?:only\b|if\b|when\b|unless\b|means\b|would\b|requires\b)", re.I)
_LEAD_IN = re.compile(
    r"(?:\b(?:is|it|be|as|say|with|conclude|choose|pick|select|therefore|thus|hence|so|clearly"
    r"|definitely|still|remains|falls|stays|to|actually|probably|likely|indeed|also|this|claim)"
    r"|['\u2019]s|[:,=→⇒\u2013\u2014-])\s*\Z",
    re.IGNORECASE,
)
_ABOUT_THE_CLAIM = re.compile(
    r"\b(?:claim|it|this|that|scenario|statement|case|one|i|we)(?:['\u2019](?:s|d|ll|m))?"
    r"(?:\s+(?:is|falls|remains|stays|therefore|thus|clearly|actually|say|go|going|with|as"
    r"|would|must|should|has to|be|considered|conclude|classified)){0,4}\s*\Z",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(
    r"[ \t]*(?:\Z|[^\w\s]|\s|(?:because|since|as|given|here|due|and|after all|then|it is"
    r"|for (?:the|these|this|two|three|several))\b)",
    re.IGNORECASE,
)
_NEXT_WORD = re.compile(r"[ \t]+\w")
_QUESTION = re.compile(r"[ \t]*\?")
_NO_WORDS = re.compile(r"[\W\d]*")
_ANY_CUE = re.compile(rf"\b(?:{_CUE_WORDS})\b", re.IGNORECASE)


class _Commitment(IntEnum):
    NONE = 0
    TENTATIVE = 1
    FIRM = 2


@dataclass(frozen=True, slots=True)
class _Mention:
    label: str
    start: int
    end: int


def take_decision(text: str, labels: tuple[str, ...]) -> tuple[str | None, str]:
    """The decision, and the text of the same length without the labels that state one."""
    mentions = [
        _Mention(labels[_longest_first(labels)[(found.lastindex or 1) - 1]], *found.span())
        for found in _pattern(labels).finditer(text)
    ]
    options = _offered_as_options(text, mentions)
    decision, best = None, _Commitment.TENTATIVE
    kept: list[str] = []
    position = 0
    for mention in mentions:
        window = max(position, mention.start - _CONTEXT)
        cue = _CUE.search(text, window, mention.start)
        commitment = _Commitment.NONE if mention in options else _weigh(text, mention, bool(cue))
        if commitment >= best:
            decision, best = mention.label, commitment
        if commitment == _Commitment.FIRM or (cue and commitment) or mention in options:
            start = cue.start() if cue else mention.start
            kept += text[position:start], ("\n" if cue else GAP) * (mention.end - start)
            position = mention.end
    rest = "".join(kept) + text[position:]
    return decision, _LABEL_CUE.sub(lambda cue: "\n" * len(cue[0]), rest)


@lru_cache
def _longest_first(labels: tuple[str, ...]) -> list[int]:
    """So that NOT_VALID is never read as VALID, nor VALID_LATER."""
    return sorted(range(len(labels)), key=lambda index: -len(labels[index]))


@lru_cache
def _pattern(labels: tuple[str, ...]) -> re.Pattern[str]:
    spellings = (
        _JOINER.join(map(re.escape, re.split(r"[\s_-]+", labels[index].strip())))
        for index in _longest_first(labels)
    )
    either = "|".join(f"({spelling})" for spelling in spellings)
    return re.compile(rf"(?<![^\W_])(?:{either})(?![^\W_])", re.IGNORECASE)


def _plain(text: str) -> str:
    return _DECORATION.sub("", text)


def _offered_as_options(text: str, mentions: list[_Mention]) -> set[_Mention]:
    """Labels listed side by side, as in an echoed template."""
    return {
        mention
        for first, second in pairwise(mentions)
        if first.label != second.label
        and second.start - first.end < 20
        and _ALTERNATIVE.fullmatch(_plain(text[first.end : second.start]))
        and not _NEGATED.search(_plain(text[max(0, first.start - 40) : first.start]))
        for mention in (first, second)
    }


def _weigh(text: str, mention: _Mention, cued: bool) -> _Commitment:
    """How firmly the words around a label make it the answer's decision."""
    before = _plain(text[max(0, mention.start - _CONTEXT) : mention.start])
    after = _plain(text[mention.end : mention.end + _CONTEXT])
    clause = _CLAUSE_BREAK.split(before)[-1]
    if _NEGATED.search(clause) or _QUESTION.match(after):
        return _Commitment.NONE
    doubtful = _UNCOMMITTED.search(_SPEAKER_WOULD.sub("", clause))
    if cued:
        # "Decision: X" stands whatever came before it in the sentence; "the answer is X" may not.
        hedged = _CONDITION.match(after) or (doubtful and ":" not in clause)
        return _Commitment.TENTATIVE if hedged else _Commitment.FIRM
    if doubtful or _CONDITION.match(after):
        return _Commitment.NONE
    written = text[mention.start : mention.end]
    as_a_label = "_" in written or (written.isupper() and len(written) > 1)
    if _NO_WORDS.fullmatch(clause):
        if after.startswith(":") or not _CLAUSE_END.match(after):
            # It opens a sentence or a definition, which only counts if nothing else does.
            return _Commitment(as_a_label or not _NEXT_WORD.match(after))
        return _Commitment.FIRM if as_a_label else _Commitment.TENTATIVE
    if not _CLAUSE_END.match(after):
        return _Commitment(as_a_label and bool(_ABOUT_THE_CLAIM.search(clause)))
    if _ABOUT_THE_CLAIM.search(clause) or (as_a_label and _LEAD_IN.search(clause)):
        return _Commitment.FIRM
    return _Commitment(as_a_label or bool(_ANY_CUE.search(clause)))
