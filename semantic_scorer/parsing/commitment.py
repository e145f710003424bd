"""How firmly the words around a decision label make it the answer's decision."""

import re
from enum import IntEnum

CUE_WORDS = r"decision|answer|verdict|label|classification|conclusion|judge?ment|assessment"

_DECORATION = re.compile(r"[*_~`\"“”$#\[\](){}<>\0✅❌]|(?<!\w)['\u2018]|['\u2019](?!\w)")


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


# What comes before a label.
TICK_BOX = _pattern(r"(?:(?P<ticked>\[[x✓✔]\]|[☑☒])|\[ \]|☐)[ \t*_`]*\Z")
_CLAUSE_BREAK = _pattern(r"[.!?;]\s|\n|\b(?:but|so|therefore|thus|hence|however)\b")
_NEGATED = _pattern(
    r"(?:\b(?:not|never|cannot|neither|nor|than|instead of|no longer|hardly|nothing"
    r"|no (?:reason|grounds|way|evidence)"
    r"|(?:wrong|incorrect|false|mistake) (?:to|that))|n['\u2019]t)"
    r"(?:\s+(?:be|been|really|quite|considered|a|an|as|it|this|that|is|say|call|think|fall|to"
    r"|here|makes?|the|claim|classif(?:y|ied)|label(?:l?ed)?|called|consider|deemed|judged"
    r"|regarded|marked|believe|conclude|suggests?|shows?|indicates?)){0,7}(?:[ \t]*|-)\Z"
    r"|\b(?:rul(?:es?|ed|ing) out|reject(?:s|ing)?) \Z"
)
_SPEAKER_WOULD = _pattern(rf"\b(?:i|we|{CUE_WORDS})\s+would\b")
# "Could" or "if" inside a reason, or a concession, does not hedge the verdict that follows it.
_REASON = _pattern(
    r"^\W*(?:since|because|given|after|even if|whether or not|regardless)\b"
    r"(?:[^,]*,|[^,]*(?=\b(?:the claim|it|this) is\s*\Z))"
)
_SUPERSEDED = _pattern(rf"\b(?:initial|earlier|previous|original|preliminary) (?:{CUE_WORDS})\b")
_SUPPOSING = _pattern(
    r"\b(?:if|unless|whether|otherwise|tempt\w*|at first|initially|first thought|reply|respond"
    r"|example)\b|\bfor\b.{1,40}\bto be\b|^\s*(?:to be|choose)\b"
    r"|^\W*(?:had|were) (?:it|the|there|an?|some\w+)\b"
    r"|\b(?:would|could|might|may|maybe|perhaps|only|either(?! way))\b[^,:\u2013\u2014→]*\Z"
)
_WITH_A_CHANGE = _pattern(r"\W*with an?\b.*\bwould be\b")
_ABOUT_THE_CLAIM = _pattern(
    r"\b(?:claim|it|this|that|scenario|statement|case|one|i|we)(?:['\u2019](?:s|d|ll|m))?"
    r"(?:\s+(?:is|falls|remains|stays|therefore|thus|clearly|actually|say|go|going|with|as"
    r"|would|must|should|has to|be|considered|conclude|classified)){0,4}\s*\Z"
)
_LEAD_IN = _pattern(
    r"(?:\b(?:is|be|as|say|with|conclude|choose|pick|select|clearly|definitely|still|remains"
    r"|falls|stays|to|actually|probably|likely|indeed|also|saying|seems|looks|towards?|on|at|yes)"
    r"|['\u2019]s|[:,=→⇒\u2013\u2014-])\s*\Z"
)
_ABOUT_SOMETHING_ELSE = _pattern(r"\b(?:is|are|was|were|falls?|lies?)\s+(?:\w+ly\s+)?\Z")
_ANY_CLAIM = _pattern(r"\b(?:(?P<other>an?|any)|the|this|model's) claim \w.*\bis\s+\Z")
_NO_WORDS = _pattern(r"[\W\d]*")
_ANY_CUE = _pattern(rf"\b(?:{CUE_WORDS})\b")

# What comes after it.
_CONDITION = _pattern(r"[ \t,]*(?:only|if|when|unless|means|would|requires)\b")
_CLAUSE_END = _pattern(
    r"[ \t]*(?:\Z|[^\w \t]|(?:because|since|as|given|here|due|and|after all|then|it is|to me"
    r"|from me|i|on this|is my|rather than|instead|for (?:sure|the|these|this|two|three)"
    r"(?! (?:assistant|ai|chat|conversation|service)\b)"
    r"|is (?:the )?(?:correct|right)(?: \w+)?(?=[.,!\n]|\Z| because))\b)"
)
_DEFINITION = _pattern(r":| ?=")
_GLOSS = _pattern(r" [-\u2013\u2014] ")


class Commitment(IntEnum):
    NONE = 0
    CONDITIONAL = 1  # It counts unless another label is put the same way, as in a legend.
    TENTATIVE = 2  # It counts unless the answer is firm somewhere.
    FIRM = 3


def undecorated(text: str) -> str:
    return _DECORATION.sub("", text)


def is_negated(before: str) -> bool:
    return bool(_NEGATED.search(undecorated(before)))


def weigh(before: str, written: str, after: str, cued: bool) -> Commitment:
    """`cued` says that a word such as "Decision:" introduces the label."""
    if box := TICK_BOX.search(before):
        return Commitment.FIRM if box["ticked"] else Commitment.NONE
    if before.rpartition("\n")[2].count("~~") % 2 and "~~" in after:  # It is struck out.
        return Commitment.NONE
    clause, after = _CLAUSE_BREAK.split(undecorated(before))[-1], undecorated(after)
    if is_negated(clause) or after.lstrip(" ").startswith("?"):
        return Commitment.NONE
    main_clause = _SPEAKER_WOULD.sub("", _REASON.sub("", clause))
    supposing = _SUPPOSING.search(main_clause) or _WITH_A_CHANGE.match(clause)
    if cued and _SUPERSEDED.search(clause[-40:]):
        return Commitment.TENTATIVE
    if cued:
        # "Decision: X" stands whatever came before it in the sentence; "the answer is X" may not.
        hedged = _CONDITION.match(after) or (supposing and ":" not in clause)
        return Commitment.CONDITIONAL if hedged else Commitment.FIRM
    if supposing or _CONDITION.match(after):
        return Commitment.NONE
    # "Out of scope" is also plain English, so it needs more support than OUT_OF_SCOPE does.
    as_a_label = "_" in written or (written.isupper() and len(written) > 1)
    opens = _NO_WORDS.fullmatch(clause)
    about_the_claim = _ABOUT_THE_CLAIM.search(clause)
    if not _CLAUSE_END.match(after):
        return (
            Commitment.CONDITIONAL if as_a_label and (opens or about_the_claim) else Commitment.NONE
        )
    if opens and (_DEFINITION.match(after) or (clause.strip() == "-" and _GLOSS.match(after))):
        return Commitment.CONDITIONAL
    claim = _ANY_CLAIM.search(clause)
    if claim and not about_the_claim and (claim["other"] or not as_a_label):
        return Commitment.TENTATIVE
    if about_the_claim or (as_a_label and (opens or _LEAD_IN.search(clause))):
        return Commitment.FIRM
    concludes = _LEAD_IN.search(clause) and not _ABOUT_SOMETHING_ELSE.search(clause)
    if as_a_label or opens or concludes or _ANY_CUE.search(clause):
        return Commitment.TENTATIVE
    return Commitment.NONE
