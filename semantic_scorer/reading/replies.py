"""What the writers of prediction files have in common: a reply, an error and a reason to stop."""

import json
import sys
from dataclasses import dataclass
from typing import Any

from semantic_scorer.reading.row import Row, dig, is_null, listed
from semantic_scorer.records import Prediction

_FLAGS = {
    **dict.fromkeys(("length", "max_tokens", "max_output_tokens", "incomplete"), ("truncated",)),
    **dict.fromkeys(("model_length", "model_context_window_exceeded"), ("truncated",)),
    **dict.fromkeys(("refusal", "content_filter"), ("refused",)),
}
_ERROR_CHARACTERS = 500


@dataclass(frozen=True, slots=True)
class Reply:
    """A prediction, and the provider, prompt or filter that it came from, if the file says."""

    prediction: Prediction
    run: str = ""


def answer(row: Row, case_id: str, output: Any, stop: Any = None) -> Prediction:
    """`stop` is the writer's word for why the model stopped."""
    if isinstance(output, dict):  # Structured output, which the answer parser reads as JSON.
        output = json.dumps(output, ensure_ascii=False, default=str)
    if not isinstance(output, str):
        raise row.error(f"the answer must be text, not {type(output).__name__}.")
    return Prediction(case_id, output, flags=_FLAGS.get(stop, ()) if isinstance(stop, str) else ())


def failure(case_id: str, error: Any) -> Prediction:
    """Writers give an error as text, or as an object with a message at some depth."""
    while inner := dig(error, "message") or dig(error, "error"):
        error = inner
    message = str(error).partition("\n    at ")[0]  # A JavaScript stack trace follows.
    return Prediction(case_id, error=message[:_ERROR_CHARACTERS])


def content_text(content: Any) -> Any:
    """A message's text, without its thinking and tool calls."""
    if not isinstance(content, list):
        return "" if is_null(content) else content
    blocks = (block for block in content if dig(block, "type") in ("text", "output_text"))
    # Citations split a sentence over several blocks, so nothing may go between them.
    return "".join(str(block.get("text") or "") for block in blocks)


def case_id_in(row: Row, record: Any, field: str) -> str:
    case_id = row.as_text(dig(record, field), field)
    if case_id:
        return sys.intern(case_id)  # A case's samples then share one copy.
    if isinstance(record, dict) and field in record:
        raise row.error(f"{field} is empty.")
    found = listed(record if isinstance(record, dict) else ())
    raise row.error(f"no {field}. Found the fields {found}; name one with --id-field.")
