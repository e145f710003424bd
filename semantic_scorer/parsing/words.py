"""What counts as a word, and which words carry content."""

import re
import unicodedata
from functools import lru_cache

# Library stop lists drop "before", "after", "still" and "not", which carry the meaning here.
_FUNCTION_WORDS = (
    "a an and are as at be been by for from in is it its must of on or that the this to was were"
    " with"
)
STOP_WORDS = frozenset(_FUNCTION_WORDS.split())

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_APOSTROPHE = re.compile("[\u2018\u2019\u02bc]")


def words(text: str) -> list[str]:
    if not text.isascii():
        text = _APOSTROPHE.sub("'", unicodedata.normalize("NFKC", text))
    return _WORD.findall(text.casefold())


@lru_cache(maxsize=8192)
def keywords(point: str) -> tuple[str, ...]:
    """A point's distinct content words, or all of its words if it has none."""
    every = dict.fromkeys(words(point))
    return tuple(word for word in every if word not in STOP_WORDS) or tuple(every)
