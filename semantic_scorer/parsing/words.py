"""What counts as a word, and which words carry content."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

# Library stop lists drop "before", "after", "still" and "not", which carry the meaning here.
_FUNCTION_WORDS = (
    "a an and are as at be been by for from in is it its must of on or that the this to was were"
    " with"
)
STOP_WORDS = frozenset(_FUNCTION_WORDS.split())

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_APOSTROPHE = re.compile("[\u2018\u2019\u02bc]")
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:'[a-z0-9]+)*")
_PIECE = re.compile(r".{1,400}(?=[ -~]|\Z)|.{400}", re.DOTALL)


def normalised(form: Literal["NFC", "NFKC"], text: str) -> str:
    """Normalising a run of accents takes quadratic time, so text is taken in pieces."""
    return _PIECE.sub(lambda piece: unicodedata.normalize(form, piece[0]), text)


def words(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    text = _APOSTROPHE.sub("'", normalised("NFKC", text))
    return _WORD.findall(text.casefold())


@lru_cache(maxsize=8192)
def keywords(point: str) -> tuple[str, ...]:
    """A point's distinct content words, or all of its words if it has none."""
    every = dict.fromkeys(words(point))
    return tuple(word for word in every if word not in STOP_WORDS) or tuple(every)
