"""Users' text, made harmless to a terminal."""

import re

# Control characters, half emoji, and the marks that reorder a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text on one line, with control characters spelled out."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def excerpt(text: str, width: int = 90) -> str:
    line = " ".join(text.split())
    return printable(line if len(line) <= width else line[: width - 3] + "...")


def table(rows: list[list[str]], left: int = 1) -> list[str]:
    """Aligned lines: the first `left` columns to the left, and the rest to the right."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = [str.ljust if column < left else str.rjust for column in range(len(widths))]
    return [
        "  ".join(pad(cell, n) for pad, cell, n in zip(sides, row, widths, strict=True)).rstrip()
        for row in rows
    ]
