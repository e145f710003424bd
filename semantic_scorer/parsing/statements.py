"""Split a rationale into sentences, lines and list items."""

import re

from semantic_scorer.parsing.markup import GAP
from semantic_scorer.records import Statement

_ABBREVIATIONS = ("e.g", "i.e", "vs", "Mr", "Mrs", "Ms", "Dr", "St", "approx", "cf")
_BREAKS = r"\n\r\v\f\x85\u2028\u2029•"
# It opens with one character class, which lets the search skip ahead.
_BOUNDARY = re.compile(
    rf"[{_BREAKS}.!?。](?:(?<=[{_BREAKS}])[{_BREAKS}]*|(?P<stop>(?<=。)"
    r"|(?<!\b[ap]\.m\.(?= [a-z0-9]))"
    + "".join(rf"(?<!\b{re.escape(short)}\.)" for short in _ABBREVIATIONS)
    + r"[\"'”\u2019)*_\0]{0,8}(?=\s)))"
)
# List markers, leftover punctuation and a heading that only announces the rationale.
_OPENING = re.compile(
    r"(?:[\s\0*_#>+|`.,:;\])\u2013\u2014·◦▪‣]|-(?!\d)|\(?\d{1,2}[.)](?!\d)|\(?[a-z]\)\s"
    r"|(?:rationale|reasoning)(?: bullets)?[\s\0*_]*+(?::|\Z))*+",
    re.IGNORECASE,
)
_EMPHASIS = re.compile(r"\0|`|\*\*+|__+|\*(?=\w)(?<!\w\*)|\*(?<=\w\*)(?!\w)")
_HAS_WORD = re.compile(r"[^\W_]")


def split_statements(text: str) -> tuple[Statement, ...]:
    statements = []
    start = 0
    for boundary in _BOUNDARY.finditer(text + "\n"):
        end = boundary.end() if boundary.lastgroup else boundary.start()
        if opening := _OPENING.match(text, start, end):
            start = opening.end()
        piece = text[start:end].rstrip(GAP + " \t")
        if _HAS_WORD.search(piece):
            plain = " ".join(_EMPHASIS.sub("", piece).split())
            statements.append(Statement(start, start + len(piece), plain))
        start = boundary.end()
    return tuple(statements)
