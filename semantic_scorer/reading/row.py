"""One record of a file, whatever the file's format."""

import math
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from semantic_scorer.errors import InputError
from semantic_scorer.parsing.words import normalised
from semantic_scorer.show.text import excerpt

_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_SURROGATE = re.compile("[\ud800-\udfff]")
_PADDING = re.compile("[\u200b\ufeff]")
_NAMES_SHOWN = 20


@dataclass(frozen=True, slots=True)
class Row:
    """`where` is `file:line`. The keys of `fields` are spelled as `field_key` spells them."""

    where: str
    fields: dict[str, Any]

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.where}: {cause}")

    def text(self, name: str) -> str:
        """A field as trimmed text, which is empty if the field is absent."""
        return self.as_text(self.fields.get(name), name)

    def as_text(self, value: Any, name: str) -> str:
        if isinstance(value, dict | list | bytes):
            raise self.error(f"{name} must be text, not {type(value).__name__}.")
        text = cell_text(value)
        if not text.isascii():
            # Text that looks the same must compare and hash the same.
            text = _PADDING.sub("", text).replace("\xa0", " ")
            text = _SURROGATE.sub("\ufffd", normalised("NFC", text))
        return text.strip()

    def require(self, names: Iterable[str], hint: str = "") -> None:
        if missing := [name for name in names if name not in self.fields]:
            raise self.error(f"no {' or '.join(missing)}. Found {listed(self.fields)}.{hint}")


@lru_cache(maxsize=1024)
def field_key(name: str) -> str:
    """`Case ID`, `case-id` and `caseId` are all `case_id`."""
    return _WORD_BREAK.sub("_", name).strip("_").casefold()


def keyed_row(where: str, record: Mapping[str, Any], known: Collection[str] = ()) -> Row:
    fields = {field_key(name): value for name, value in record.items()}
    if len(fields) < len(record):
        refuse_repeats(where, list(map(field_key, record)), known)
    return Row(where, fields)


def refuse_repeats(where: str, keys: list[str], known: Collection[str]) -> None:
    for name in known:
        if keys.count(name) > 1:
            raise InputError(f"{where}: {name} appears twice. Remove or rename one.")


def is_null(value: Any) -> bool:
    """pandas writes NaN for a value that is not there."""
    return value is None or (isinstance(value, float) and math.isnan(value))


def cell_text(value: Any) -> str:
    """Spreadsheets and data frames hold the id 7 as 7.0."""
    if is_null(value):
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def dig(value: Any, *path: str | int) -> Any:
    """What lies at a path of keys and indices, or `None`."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def listed(names: Iterable[str]) -> str:
    """Names for a message, which stays short whatever the file holds."""
    every = [name for name in names if name]
    more = f" and {len(every) - _NAMES_SHOWN} more" if len(every) > _NAMES_SHOWN else ""
    return ", ".join(map(excerpt, every[:_NAMES_SHOWN])) + more or "nothing"
