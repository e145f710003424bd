"""Users' text stays text in CSV and Markdown."""

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from semantic_scorer.show import markdown
from semantic_scorer.show.text import printable
from semantic_scorer.writing.tables import original_cell, safe_cell, write_csv

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
MARKUP = st.text("a1 _*`\\[]()<>|&;~#-+.!=:/\n\x1b", max_size=12)


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("- a bullet", "'- a bullet"),
        ("+1", "'+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("  =1+1", "'  =1+1"),
        ("\tx", "'\tx"),
        ("\uff1d1+1", "'\uff1d1+1"),
        ("'=1+1", "''=1+1"),
        ("'quoted'", "'quoted'"),
        ("a = b", "a = b"),
        ("", ""),
    ],
)
def test_a_formula_is_guarded(text, cell):
    assert safe_cell(text) == cell


@given(st.text("'=-+@ \t\r\na"))
def test_guarding_can_be_undone(text):
    assert original_cell(safe_cell(text)) == text


def test_a_table_is_marked_as_utf8_and_keeps_numbers(tmp_path):
    path = tmp_path / "table.csv"
    write_csv(path, ["text", "number"], [['é,"🙂"\nb', -1.5], ["-1.5", None]])
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["text", "number"], ['é,"🙂"\nb', "-1.5"], ["'-1.5", ""]]


def inline(source):
    """The kind and content of each inline piece, as a Markdown parser reads them."""
    blocks = [token for token in GITHUB.parse(source) if token.type == "inline"]
    return [(piece.type, piece.content) for block in blocks for piece in block.children]


@given(MARKUP.filter(str.strip))
def test_escaped_text_renders_as_itself(text):
    plain = ("text", printable(text).strip())
    assert inline(markdown.escape(text)) == [plain]
    assert inline("\n".join(markdown.table([["a", "b"], [text, "c"]])))[2:] == [
        plain,
        ("text", "c"),
    ]


@pytest.mark.parametrize("text", ["a|b", "`a`", "a``b<i>"])
def test_a_code_span_holds_any_text(text):
    assert inline(markdown.code(text)) == [("code_inline", text)]


@pytest.mark.parametrize("text", ["OUT_OF_SCOPE", "-3.25", "+1.0 to 2.5", "gpt-4.1 (new)"])
def test_plain_text_is_left_alone(text):
    assert markdown.escape(text) == text
