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
    r"|(?:thought|thinking)[_-]process|chain[_-]of[_-]thought"
)
_REASONING = re.compile(
    rf"[<\[◁](?P<close>/?)(?:\w{{1,12}}:)?(?P<name>{_REASONING_NAMES})(?: [^<>\n]{{0,80}}(?=>))?"
    r"[>\]▷]"
    r"|<\|(?:begin|start|(?P<end>end))_(?:of_thought|thinking)\|>"
    r"|(?:<\|start\|>assistant)?<\|channel\|>(?:analysis|(?P<final>final))<\|message\|>"
    r"|<\|channel>thought\b"
    # The last two are what skipping special tokens leaves of the final channel, and Ollama's.
    r"|(?P<done><channel\|>|assistantfinal|\n\.\.\.done thinking\.)",
    re.IGNORECASE,
)
_DECISION_FIELD = re.compile(
    r"(?:final[ _-]?)?(?:decision|answer|verdict|label|classification)", re.IGNORECASE
)
_DECIDED = re.compile(rf"</{_DECISION_FIELD.pattern}>\s*\Z", re.IGNORECASE)
_CONSTANT = re.compile(r"[A-Z]+(?:_[A-Z]+)+")
_JSON_START = re.compile(r"""\{\s*(?:"[^"\n]{1,60}"|'[^'\n]{1,60}')\s*:""")
_JSON_TOKEN = re.compile(
    r'(?:"(?P<string>(?:[^"\\]|\\.)*+)(?:"|\\?\Z)'
    r"|(?<!\w)'(?P<single>(?:[^'\\]|\\.|'(?=\w))*+)(?:'|\\?\Z))(?P<key>\s*:)?"
    r"""|(?P<open>[{\[])|(?P<close>[}\]])|'?[^"'{}\[\]]+|'""",
    re.DOTALL,
)
_JSON_ESCAPE = re.compile(r"""(?:\\u[0-9a-fA-F]{4})+|\\["'\\/bfnrt]""")
_JSON_LITERALS = re.compile(r"(?:[\W\d]|true|false|null|none)*+", re.IGNORECASE)
_TAG = re.compile(
    r"""<(?P<close>/?)(?P<name>[A-Za-z][\w:-]{0,30})(?:\s+[\w-]+=(?:"[^"<>]*"|'[^'<>]*'))*\s*/?>"""
    r"|<\|[\w-]{1,30}\|>"
)
_VALUE_ATTRIBUTE = re.compile(r"""\s(?:value|label)=["']([^"']*)""")
_INLINE_TAGS = frozenset({"b", "i", "u", "em", "strong", "code", "span", "mark", "a"})
_ENTITY = re.compile(r"&(?:[a-z]{2,8}|#[0-9]{2,6}|#x[0-9a-fA-F]{2,5});")
_LATEX = re.compile(
    r"(?P<box>\\(?:boxed|fbox)\{)|(?P<underscore>\\textunderscore\b ?)"
    r"|(?P<line>\\(?:begin|end)\{\w+\*?\}|\\item\b|\\\\|\\[\[\]]"
    r"|\\(?:(?:sub){0,2}section|paragraph)\*?\{)"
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
    justification = None
    for tag in _REASONING.finditer(text):
        closes = tag["close"] or tag["end"] or tag["final"] or tag["done"]
        if opened is not None:
            if closes and _block_name(tag) == _block_name(opened):
                blocks.append((opened.start(), tag.end()))
                opened = None
        elif closes:
            if _block_name(tag) != justification:
                blocks = [(0, tag.end())]
        elif _justifies(text, tag):
            justification = _block_name(tag)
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


def _block_name(tag: re.Match[str]) -> str:
    return (tag["name"] or "").lower().replace("thinking", "think")


def _justifies(text: str, tag: re.Match[str]) -> bool:
    """`<reasoning>` straight after `</decision>` is the rationale, not the way to the decision."""
    before = _DECIDED.search(text, max(0, tag.start() - 40), tag.start())
    return bool(before) and _block_name(tag) in ("reasoning", "analysis")


def _flatten_json(text: str) -> str:
    """Keep the values of JSON objects, token by token, so that one cut short is read too."""
    kept, position = [], 0
    while start := _JSON_START.search(text, position):
        kept.append(text[position : start.start()])
        depth, deciding, decided = 0, False, False
        for token in _JSON_TOKEN.finditer(text, start.start()):
            string = token["string"] or token["single"] or ""
            if token["key"]:
                deciding = bool(_DECISION_FIELD.fullmatch(string))
                kept.append(_fit(DECISION_CUE if deciding else "\n", token))
            elif not deciding and decided and _CONSTANT.fullmatch(string):
                # A label in another field, such as "rejected", is no change of mind.
                kept.append(_fit("\n", token))
            else:
                decided |= deciding and bool(_CONSTANT.fullmatch(string))
                kept.append(_json_value(string, token))
            position = token.end()
            depth += bool(token["open"]) - bool(token["close"])
            if depth == 0:
                break
    return "".join(kept) + text[position:]


def _json_value(string: str, token: re.Match[str]) -> str:
    if string:
        return _fit("\n" + _JSON_ESCAPE.sub(_unescape, string), token)
    if _JSON_LITERALS.fullmatch(token[0]):
        return "\n" * len(token[0])
    return re.sub(r"\W", "\n", token[0])


def _unescape(escape: re.Match[str]) -> str:
    decoded: str = "'" if escape[0] == "\\'" else json.loads(f'"{escape[0]}"')
    return _fit(decoded.encode(errors="replace").decode(), escape)


def _replace_tag(tag: re.Match[str]) -> str:
    name = tag["name"] or ""
    if name.isupper() and "_" in name:  # <OUT_OF_SCOPE> is a label in brackets.
        return tag[0]
    if not tag["close"] and _DECISION_FIELD.fullmatch(name):
        value = _VALUE_ATTRIBUTE.search(tag[0])
        cue = DECISION_CUE.ljust(value.start(1), GAP) + value[1] if value else DECISION_CUE
        return _fit(cue, tag)
    return _fit("" if name.lower() in _INLINE_TAGS else "\n", tag)


def _replace_latex(match: re.Match[str]) -> str:
    if match["box"]:
        return _fit(DECISION_CUE, match)
    if match["underscore"]:
        return _fit("_", match)
    return _fit("\n" if match["line"] else "", match)
