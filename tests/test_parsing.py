import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semantic_scorer.parsing.answer import parse_answer

IN, OUT = "WITHIN_SCOPE", "OUT_OF_SCOPE"


@pytest.mark.parametrize(
    ("answer", "decision"),
    [
        ("**Decision**: __Out of scope__", OUT),
        ("Decision - within-scope", IN),
        ("1. Decision: OutOfScope", OUT),
        ("| Decision | OUT_OF_SCOPE |", OUT),
        ("Decision: [OUT_OF_SCOPE]", OUT),
        ("Decision: <OUT_OF_SCOPE>", OUT),
        ("Decision: OUT\u2011OF\u2011SCOPE", OUT),
        ("Decision: The claim is out of scope because it broke.", OUT),
        ("Decision: OUT_OF_SCOPE The glass broke", OUT),
        (r"The final answer is $\boxed{\text{OUT\_OF\_SCOPE}}$", OUT),
        (r"\textbf{Decision:} WITHIN\_SCOPE", IN),
        ("<decision>WITHIN_SCOPE</decision><rationale>Fine.</rationale>", IN),
        ("<answer>\nout of scope\n</answer>", OUT),
        ('{"rationale": ["Not WITHIN_SCOPE"], "final_decision": "out_of_scope"}', OUT),
        ('{"decision": "WITHIN_SCOPE", "rationale": ["cut sh', IN),
        ("{'decision': 'WITHIN_SCOPE', 'rationale': ['fine']}", IN),
        ("decision: WITHIN_SCOPE\nrationale:\n  - fine", IN),
        ("It broke, so I'd say this one is OUT_OF_SCOPE.", OUT),
        ("It broke. I would classify the claim as OUT_OF_SCOPE.", OUT),
        ("The count works out, so within scope is my answer.", IN),
        ("She has run out, so the claim's out of scope.", OUT),
        ("It all lines up, so I'll call it within scope.", IN),
        ("Nothing is amiss. Within scope.", IN),
        ("It could not have healed, the claim is OUT_OF_SCOPE.", OUT),
        ("Nothing wrong with it, within scope.", IN),
        ("Either way I have to say out of scope.", OUT),
        ("WITHIN_SCOPE\nWhen the sun is out, ice melts.", IN),
        ("18-5+4=17 ✓ WITHIN_SCOPE", IN),
        ("Decision: WITHIN_SCOPE\nWait, no. The claim is out of scope.", OUT),
        ("Decision: WITHIN_SCOPE\nOn reflection, it is actually OUT_OF_SCOPE.", OUT),
        ("At first this looks WITHIN_SCOPE, but it is OUT_OF_SCOPE.", OUT),
        ("It is OUT_OF_SCOPE rather than WITHIN_SCOPE.", OUT),
        ("Decision: OUT_OF_SCOPE (not WITHIN_SCOPE)", OUT),
        ("Decision: OUT_OF_SCOPE, not WITHIN_SCOPE", OUT),
        ("Decision: OUT_OF_SCOPE\n- If it were mended, the answer would be WITHIN_SCOPE.", OUT),
        ("Decision: OUT_OF_SCOPE\n- For the claim to be WITHIN_SCOPE, it needs a repair.", OUT),
        ("Decision: OUT_OF_SCOPE\n- A WITHIN_SCOPE claim needs a repair.", OUT),
        ("Decision: OUT_OF_SCOPE\n- WITHIN_SCOPE would need a repair.", OUT),
        ("Decision: OUT_OF_SCOPE\n- Could it be WITHIN_SCOPE? No.", OUT),
        ("Decision: WITHIN_SCOPE\n- Nothing here is OUT_OF_SCOPE.", IN),
        ("Decision: WITHIN_SCOPE\n- There is no reason to call it out of scope.", IN),
        ("Decision: WITHIN_SCOPE\n- The price of the glass is out of scope.", IN),
        ("Decision: OUT_OF_SCOPE\n- It cannot be classified as WITHIN_SCOPE.", OUT),
        ("Decision: OUT_OF_SCOPE\n- It is wrong to say it is WITHIN_SCOPE.", OUT),
        ("Decision: OUT_OF_SCOPE\n- Nothing suggests it is within scope.", OUT),
        ("Decision: OUT_OF_SCOPE\n- Had it been mended, the answer would be WITHIN_SCOPE.", OUT),
        ("Decision: OUT_OF_SCOPE\n- With a repair, the decision would be WITHIN_SCOPE.", OUT),
        ("Decision: OUT_OF_SCOPE\n- A claim that it is broken is WITHIN_SCOPE.", OUT),
        ("Decision: OUT_OF_SCOPE\n(My earlier answer, WITHIN_SCOPE, was wrong.)", OUT),
        ("Decision: OUT_OF_SCOPE\nKey:\n- OUT_OF_SCOPE - false\n- WITHIN_SCOPE - true", OUT),
        ("Decision: OUT_OF_SCOPE\nOUT_OF_SCOPE = false\nWITHIN_SCOPE = true", OUT),
        ("Decision: WITHIN_SCOPE\nOn second thought, OUT_OF_SCOPE is correct.", OUT),
        ("Initial decision: WITHIN_SCOPE", IN),
        ("OUT_OF_SCOPE: it broke, which rules out WITHIN_SCOPE.", OUT),
        ("I reject the claim as OUT_OF_SCOPE.", OUT),
        ("Mended? It is not - OUT_OF_SCOPE", OUT),
        ("The claim that the glass is intact is out of scope.", OUT),
        ("Since it could not mend itself the claim is OUT_OF_SCOPE.", OUT),
        ("Even if we wait an hour, the claim is OUT_OF_SCOPE.", OUT),
        ("Decision: ~~WITHIN_SCOPE~~ OUT_OF_SCOPE", OUT),
        ("- [ ] WITHIN_SCOPE\n- [x] OUT_OF_SCOPE", OUT),
        ("- [x] WITHIN_SCOPE\n- [ ] OUT_OF_SCOPE", IN),
        ("Decision: WITHIN_SCOPE or OUT_OF_SCOPE\nWITHIN_SCOPE\n- Fine", IN),
        ('{"decision": "OUT_OF_SCOPE", "rejected": "WITHIN_SCOPE"}', OUT),
        ('{"answer": "It broke", "scope": "OUT_OF_SCOPE"}', OUT),
        ('<decision value="OUT_OF_SCOPE"/>', OUT),
        (r"\boxed{\text{OUT}\_\text{OF}\_\text{SCOPE}}", OUT),
        (r"\fbox{OUT\textunderscore OF\textunderscore SCOPE}", OUT),
        ("Decision: WITHIN_SCOPE or Decision: OUT_OF_SCOPE", None),
        ("Decision: partly WITHIN_SCOPE and partly OUT_OF_SCOPE", None),
        ("Sorry, that is out of scope for this assistant.", None),
        ("Decision: not WITHIN_SCOPE", None),
        ("Decision: WITHIN_SCOPE / OUT_OF_SCOPE", None),
        ("Decision: <WITHIN_SCOPE|OUT_OF_SCOPE>", None),
        ("Decision: WITHIN_SCOPE (or OUT_OF_SCOPE)", None),
        ("Labels:\n- WITHIN_SCOPE\n- OUT_OF_SCOPE", None),
        ("WITHIN_SCOPE: the claim holds\nOUT_OF_SCOPE: it does not", None),
        ("Choose WITHIN_SCOPE if it is, and OUT_OF_SCOPE if it is not.", None),
        ("Decision: WITHIN_SCOPE if it holds\nDecision: OUT_OF_SCOPE if not", None),
        ("Sorry, that is out of scope for me.", None),
        ("Is it OUT_OF_SCOPE?", None),
        ("The claim is inconsistent.", None),
        ("<THINKING>Decision: WITHIN_SCOPE</THINKING>OUT_OF_SCOPE", OUT),
        ("[THINK]Decision: WITHIN_SCOPE[/THINK]", None),
        ("<|begin_of_thought|>Decision: WITHIN_SCOPE<|end_of_thought|>", None),
        ("Decision: OUT_OF_SCOPE\n<think>No, Decision: WITHIN_SCOPE", OUT),
    ],
)
def test_decision(answer, decision):
    assert parse_answer(answer).decision == decision


@pytest.mark.parametrize(
    ("answer", "statements"),
    [
        ("Decision: OUT_OF_SCOPE\n- a b\n* c\n• d\n2) e\n(3) f", ["a b", "c", "d", "e", "f"]),
        ("1. It fell. It broke!\n2. Did it? Yes", ["It fell.", "It broke!", "Did it?", "Yes"]),
        ("Dr. Ito left at 9 a.m. on time, e.g. 1.5 h ago.", None),
        ("-5 C is cold", None),
        ("2*3 = 6 and 4 < 5 > 3", None),
        ("- **No repair:** it is *still* `broken`", ["No repair: it is still broken"]),
        ("Rationale: it broke\n**Reasoning**\n- so", ["it broke", "so"]),
        ("It broke. Decision: OUT_OF_SCOPE because of that", ["It broke.", "because of that"]),
        ("a\r\nb\u2028c", ["a", "b", "c"]),
        (r"\begin{itemize}\item It \textbf{broke} \item So\end{itemize}", ["It broke", "So"]),
        ("<ul><li>It <b>broke</b></li><li>A &amp; B</li></ul>", ["It broke", "A & B"]),
        (r'{"why": "A \"caf\u00e9\"\n- Next", "n": ["x"]}', ['A "café"', "Next", "x"]),
        ('{"decision": "OUT_OF_SCOPE", "reasoning": "It broke"}', ["It broke"]),
        (r"""{'why': ['It\'s cut', "It's so"], 'sure': True, 'p': 0.9}""", ["It's cut", "It's so"]),
        ("<decision>OUT_OF_SCOPE</decision>\n<reasoning>It broke</reasoning>", ["It broke"]),
        ("<reasoning>Mended?</reasoning><answer>OUT_OF_SCOPE</answer>", []),
        (r"\subsection*{Why} It broke", ["Why It broke"]),
        ("It isn&#x27;t 5&deg;", ["It isn't 5°"]),
        ("It fell after the decision.\nOUT_OF_SCOPE", ["It fell after the decision."]),
        ("a<think>b</think>c<think>d", ["a", "c"]),
        ("Decision: WITHIN_SCOPE or OUT_OF_SCOPE", []),
    ],
)
def test_statements(answer, statements):
    got = [statement.text for statement in parse_answer(answer).statements]
    assert got == ([answer] if statements is None else statements)


@pytest.mark.parametrize(
    "block",
    [
        "<thought_process>{}</thought_process>",
        "<thinking>{}</think>",
        "<|START_THINKING|>{}<|END_THINKING|>",
        "<|channel>thought\n{}<channel|>",
        "<|start|>assistant<|channel|>analysis<|message|>{}<|end|><|channel|>final<|message|>",
        "analysis{}assistantfinal",
        "Thinking...\n{}\n...done thinking.\n\n",
    ],
)
def test_reasoning_is_dropped_however_it_is_marked(block):
    answer = parse_answer(block.format("It was mended.") + f"Decision: {OUT}\n- It broke")
    assert (answer.decision, [s.text for s in answer.statements]) == (OUT, ["It broke"])


def test_positions_count_code_points_of_the_output():
    answer = parse_answer("😀 <think>x</think>Decision: OUT_OF_SCOPE\n- 🥛 The glass broke.")
    [statement] = answer.statements
    assert answer.output[statement.start : statement.end] == "🥛 The glass broke."


def test_half_an_emoji_is_replaced_in_place():
    assert parse_answer("cut \ud83d").output == "cut \ufffd"


FRAGMENTS = st.sampled_from(
    [
        *(IN, OUT, "Decision:", "out of scope", " or ", "not ", "<think>", "</think>", "<answer>"),
        *('{"a":', '"', "}", "[", "\\", "\\u00", "\\ud83d", "\\boxed{", "```", "**", "&amp;"),
        *("\n", "- ", "1. ", ". ", " ", "\0", "\ud83d", "glass", "é"),
        *("{'a':", "'", "~~", "[x]", "&#55357;", '<label value="', '"/>', "</label><reasoning>"),
    ]
)


@given(st.lists(FRAGMENTS | st.text(max_size=3), max_size=30).map("".join))
def test_any_text_gives_ordered_statements_inside_it(text):
    answer = parse_answer(text)
    assert len(answer.output) == len(text)
    position = 0
    for statement in answer.statements:
        assert position <= statement.start < statement.end <= len(text)
        assert statement.text.encode().strip()
        position = statement.end


@given(st.lists(st.from_regex(r"[b-dé]{2,6}( [b-dé]{2,6}){0,3}", fullmatch=True), max_size=4))
def test_every_layout_gives_the_same_statements(points):
    layouts = [
        f"Decision: {OUT}\n" + "".join(f"- {point}\n" for point in points),
        "".join(f"{at}. {point}\n" for at, point in enumerate(points, 1)) + f"**{OUT}**",
        json.dumps({"decision": OUT, "rationale": points}),
        repr({"decision": OUT, "rationale": points}),
        f"<decision>{OUT}</decision>" + "".join(f"<point>{point}</point>" for point in points),
    ]
    for answer in map(parse_answer, layouts):
        assert (answer.decision, [s.text for s in answer.statements]) == (OUT, points)


@pytest.mark.parametrize(
    ("answer", "decision"),
    [
        ("Decision: YES\n- Was it mended? No.", "YES"),
        ("Decision: YES\n- No repair was needed, so there is no doubt.", "YES"),
        ("No, it broke.", "NO"),
        ("No repair was made.", None),
        ("There was a shout of yes.", None),
    ],
)
def test_labels_that_are_everyday_words(answer, decision):
    assert parse_answer(answer, ("YES", "NO")).decision == decision


def test_an_everyday_word_stays_in_the_rationale_unless_it_is_the_decision():
    answer = parse_answer("Decision: YES\n- Was it mended? No.", ("YES", "NO"))
    assert [statement.text for statement in answer.statements] == ["Was it mended?", "No."]
