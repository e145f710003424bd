"""Tell when text is plainly not English. In doubt, it is English."""

import re

_SAMPLE = 600
_LETTERS = re.compile(r"[^\W\d_]+")
_OTHER_SCRIPT = re.compile(r"[^\W\d_a-z\xaa-\u024f\u1e00-\u1eff]")

_ENGLISH_WORDS = (
    "the and of to that it not with for be are were has have this from by but because cannot"
)
# The commonest words of other languages in Latin script, less any that English has too.
_OTHER_WORDS = (
    "le la les des du une est et pas ne qui que dans sur pour il elle se sont été être peut "
    "el los las una es y en del por para con lo su está puede sin un al "
    "der das und ist nicht ein eine den dem zu sich auf von mit kann wird wurde ohne im "
    "di che è della si sono può gli não uma foi da em os pode sem "
    "het een niet zijn kan och att är inte det og ikke er nie się jest że w z na "
    "bir ve bu için değil yang dan tidak ini itu không của và là"
)
_ENGLISH, _OTHER = frozenset(_ENGLISH_WORDS.split()), frozenset(_OTHER_WORDS.split())


def is_foreign(text: str) -> bool:
    sample = text[:_SAMPLE].lower()
    if not sample.isascii():
        letters = sum(map(len, _LETTERS.findall(sample)))
        if len(_OTHER_SCRIPT.findall(sample)) > max(letters / 2, 5):
            return True
    words = set(sample.split())
    return len(words & _OTHER) >= 3 + 2 * len(words & _ENGLISH)
