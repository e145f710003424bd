"""JSON text to values, each with the line that it starts on."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from semantic_scorer import limits
from semantic_scorer.errors import InputError

# Joining files leaves a byte-order mark at the start of a line, and DOS ends one with Ctrl-Z.
BLANK = " \t\r\n\ufeff\x1a"

_SKIP = re.compile(f"[{BLANK}]*")
_decode = json.JSONDecoder().raw_decode


def parse_json(name: str, text: str, line: int = 1) -> Any:
    """The one value in `text`, which starts on `line` of its file."""
    cursor = _Cursor(name, text, line)
    value = cursor.value()
    if not cursor.at_end:
        raise cursor.broken("Extra data")
    return value


def json_lines(name: str, lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines, start=1):
        if line := line.rstrip(BLANK):
            yield number, parse_json(name, line, number)


def json_sequence(name: str, lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
    """The items of an array, or values that follow one another over any number of lines."""
    cursor = _Cursor(name, "".join(line.rstrip("\r\n") + "\n" for line in lines).rstrip(BLANK))
    while not cursor.at_end:
        if not cursor.take("["):
            yield cursor.line, cursor.value()
            continue
        while not cursor.take("]"):
            yield cursor.line, cursor.value()
            if not cursor.take(",") and not cursor.at("]"):
                raise cursor.broken("Expecting ',' or ']'")


class _Cursor:
    """A place in JSON text, and the line that it is on."""

    def __init__(self, name: str, text: str, line: int = 1) -> None:
        self._name, self._text, self._position, self.line = name, text, 0, line
        self._move(0)

    @property
    def at_end(self) -> bool:
        return self._position == len(self._text)

    def at(self, mark: str) -> bool:
        return self._text.startswith(mark, self._position)

    def take(self, mark: str) -> bool:
        if found := self.at(mark):
            self._move(self._position + 1)
        return found

    def value(self) -> Any:
        try:
            value, end = _decode(self._text, self._position)
        except json.JSONDecodeError as error:
            self._move(error.pos, past_space=False)
            raise self.broken(error.msg.removesuffix(" at").removesuffix(" starting")) from error
        except ValueError as error:
            raise self.broken("A number is too long") from error
        except RecursionError as error:
            raise self._too_deep() from error
        # Counting brackets is much cheaper than walking the value, and clears nearly every row.
        start, count = self._position, self._text.count
        if count("[", start, end) + count("{", start, end) > limits.MAX_NESTING < _depth(value):
            raise self._too_deep()
        self._move(end)
        return value

    def broken(self, cause: str) -> InputError:
        column = self._position - self._text.rfind("\n", 0, self._position)
        return InputError(f"{self._name}:{self.line}: broken JSON at column {column} ({cause}).")

    def _too_deep(self) -> InputError:
        return InputError(
            f"{self._name}:{self.line}: over the limit of {limits.MAX_NESTING} levels of nesting."
        )

    def _move(self, position: int, past_space: bool = True) -> None:
        if past_space and (blank := _SKIP.match(self._text, position)):
            position = blank.end()
        self.line += self._text.count("\n", self._position, position)
        self._position = position


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [
            inner for item in level for inner in (item.values() if isinstance(item, dict) else item)
        ]
    return depth
