"""Blank out reasoning blocks and the syntax of JSON, tags and LaTeX.

Every rewrite keeps the length of the text, so a position in the result is the same position in
the output. What separates statements becomes line breaks, and what does not becomes `GAP`.
"""

import html
import json
import re

GAP = "\0"

_REASONING_NAMES = (
    r"think|thinking|thought|thoughts|reasoning|reflection|scratchpad|analysis|inner_monologue"
)
_REASONING = re.compile(
    rf"[<\[◁](?P<close>/?)(?:\w{{1,12}}:)?(?P<name>{_REASONING_NAMES})(?: [^<>\n]{{0,80}}(?=>))?"
    r"[>\]▷]"
    r"|<\|(?:begin|(?P<end>end))_of_thought\|>"
    r"|<\|channel\|>(?:analysis|(?P<final>final))<\|message\|>",
    re.IGNORECASE,
)
_DECISION_FIELD = re.compile(
    r"(?:final[ _-]?)?(?:decision|answer|verdict|label|classification)", re.IGNORECASE
)
_JSON_START = re.compile(r'\{\s*"[^"\n]{1,60}"\s*:')
_JSON_TOKEN = re.compile(
    r'"(?P<string>(?:[^"\\]|\\.)*+)(?:"(?P<key>\s*:)?|\\?\Z)|(?P<open>[{\[])|(?P<close>[}\]])|[^"{}\[\]]+',
    re.DOTALL,
)
_JSON_ESCAPE = re.compile(r'(?:\\u[0-9a-fA-F]{4})+|\\["\\/bfnrt]')
_TAG = re.compile(
    r"""<(?P<close>/?)(?P<name>[A-Za-z][\w:-]{0,30})(?:\s+[\w-]+=(?:"[^"<>]*"|'[^'<>]*'))*\s*/?>"""
    r"|<\|[\w-]{1,30}\|>"
)
_INLINE_TAGS = frozenset({"b", "i", "u", "em", "strong", "code", "span", "mark", "a"})
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|nbsp|#39);")
_LATEX = re.compile(
    r"(?P<box>\\boxed\{)"
    r"|(?P<line>\\(?:begin|end)\{\w+\*?\}|\\item\b|\\\\|\\[\[\]])"
    r"|\\(?:text[a-z]{0,2}|math[a-z]{2}|emph|underline)\{|\\[()]|\\(?=[_*%& ])|[{}]|\$(?!\d)"
)
_FENCE = re.compile(r"```(?:[a-z]{1,12}(?=\s))?")
# Control and zero-width characters, and the colour codes of a terminal.
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\u00ad\u200b\u2060\ufeff]")
DECISION_CUE = "\nlabel:"


def flatten(output: str) -> tuple[str, bool]:
    """The output with its markup blanked, and whether a reasoning block was never closed."""
    text, unclosed = _drop_reasoning(output.replace(GAP, " "))
    text = _flatten_json(text)
    if "<" in text:
        text = _TAG.sub(_replace_tag, text)
    if "\\" in text:
        text = _LATEX.sub(_replace_latex, text)
    text = _FENCE.sub(lambda match: _fit("\n", match), text)
    text = _ENTITY.sub(lambda match: _fit(html.unescape(match[0]), match), text)
    return _INVISIBLE.sub(lambda match: _fit("", match), text), unclosed


def _fit(replacement: str, match: re.Match[str]) -> str:
    return replacement.ljust(len(match[0]), GAP)


def _drop_reasoning(text: str) -> tuple[str, bool]:
    blocks: list[tuple[int, int]] = []
    opened: re.Match[str] | None = None
    for tag in _REASONING.finditer(text):
        closes = tag["close"] or tag["end"] or tag["final"]
        if opened is not None:
            if closes and (tag["name"] or "").lower() == (opened["name"] or "").lower():
                blocks.append((opened.start(), tag.end()))
                opened = None
        elif closes:
            blocks = [(0, tag.end())]
        elif tag[0][0] != "[" or tag["name"].lower() == "think":
            # "[Reasoning]" is a heading, not a tag.
            opened = tag
    if opened is not None:
        blocks.append((opened.start(), len(text)))
    kept: list[str] = []
    position = 0
    for start, end in blocks:
        kept += text[position:start], "\n" * (end - start)
        position = end
    return "".join(kept) + text[position:], opened is not None


def _flatten_json(text: str) -> str:
    """Keep the values of JSON objects, token by token, so that one cut short is read too."""
    kept, position = [], 0
    while start := _JSON_START.search(text, position):
        kept.append(text[position : start.start()])
        depth = 0
        for token in _JSON_TOKEN.finditer(text, start.start()):
            kept.append(_replace_json(token))
            position = token.end()
            depth += bool(token["open"]) - bool(token["close"])
            if depth == 0:
                break
    return "".join(kept) + text[position:]


def _replace_json(token: re.Match[str]) -> str:
    string = token["string"]
    if string is None:
        return re.sub(r"\W", "\n", token[0])
    if token["key"]:
        return _fit(DECISION_CUE if _DECISION_FIELD.fullmatch(string) else "\n", token)
    return _fit("\n" + _JSON_ESCAPE.sub(_unescape, string), token)


def _unescape(escape: re.Match[str]) -> str:
    decoded: str = json.loads(f'"{escape[0]}"')
    return _fit(decoded.encode(errors="replace").decode(), escape)


def _replace_tag(tag: re.Match[str]) -> str:
    name = tag["name"] or ""
    if name.isupper() and "_" in name:  # <OUT_OF_SCOPE> is a label in brackets.
        return tag[0]
    if not tag["close"] and _DECISION_FIELD.fullmatch(name):
        return _fit(DECISION_CUE, tag)
    return _fit("" if name.lower() in _INLINE_TAGS else "\n", tag)


def _replace_latex(match: re.Match[str]) -> str:
    if match["box"]:
        return _fit(DECISION_CUE, match)
    return _fit("\n" if match["line"] else "", match)
