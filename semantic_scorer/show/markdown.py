"""Users' text, made harmless to GitHub-flavoured Markdown."""

import re
from collections.abc import Sequence

from semantic_scorer.show.text import printable

_SPECIAL = re.compile(
    r"[\\`*\[\]<>|&~$#]"
    r"|(?<![^\W_])_|_(?![^\W_])"  # inside a word, an underscore is plain
    r"|:(?=//)|(?<=www)\."  # bare links
    r"|^[-+](?=[-\s]|$)|(?<=\d)[.)](?=\s)"  # list markers
)


def escape(text: str) -> str:
    """The text on one line, with nothing in it that renders as markup."""
    return _SPECIAL.sub(r"\\\g<0>", printable(text).strip())


def code(text: str) -> str:
    """A code span, fenced by more backticks than the text holds in a row."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {printable(text)} {fence}" if "`" in text else f"`{printable(text)}`"


def table(rows: Sequence[Sequence[str]], left: int = 1) -> list[str]:
    """The lines of a table whose first row is its header. It escapes every cell.

    The first `left` columns are aligned to the left, and the rest to the right.
    """
    header, *body = ([escape(cell) for cell in row] for row in rows)
    rule = [":--" if column < left else "--:" for column in range(len(header))]
    return [f"| {' | '.join(row)} |" for row in (header, rule, *body)]
