"""The results of batch APIs: OpenAI's, vLLM's and Anthropic's."""

from collections.abc import Iterator
from typing import Any

from semantic_scorer.reading.replies import Reply, answer, case_id_in, content_text, failure
from semantic_scorer.reading.row import Row, dig
from semantic_scorer.records import Prediction


def openai_batch(row: Row) -> Iterator[Reply]:
    case_id, response = case_id_in(row, row.fields, "custom_id"), row.fields.get("response")
    body = dig(response, "body") or response  # Early versions of vLLM wrote the bare body.
    status, choices = dig(response, "status_code"), dig(body, "choices")
    run = row.as_text(dig(body, "model"), "model")
    if error := row.fields.get("error") or dig(body, "error"):
        yield Reply(failure(case_id, error), run)
    elif status not in (None, 200):
        yield Reply(failure(case_id, f"HTTP status {status}"), run)
    elif isinstance(choices, list) and choices:
        yield from (Reply(_choice(row, case_id, choice), run) for choice in choices)
    elif isinstance(dig(body, "output"), list):
        yield Reply(_response(row, case_id, body), run)
    else:
        yield Reply(failure(case_id, "the response holds no answer"), run)


def _choice(row: Row, case_id: str, choice: Any) -> Prediction:
    stop = dig(choice, "finish_reason")
    if stop in ("error", "abort"):
        return failure(case_id, dig(choice, "error") or f"the request ended with {stop}")
    if refusal := dig(choice, "message", "refusal"):
        return answer(row, case_id, refusal, "refusal")
    content = dig(choice, "message", "content") or dig(choice, "text")
    return answer(row, case_id, content_text(content), stop)


def _response(row: Row, case_id: str, body: Any) -> Prediction:
    status = body.get("status")
    if status not in (None, "completed", "incomplete"):
        return failure(case_id, f"the response's status is {status}")
    contents = [
        item["content"]
        for item in body["output"]
        if dig(item, "type") == "message"
        and item.get("phase") != "commentary"
        and isinstance(item.get("content"), list)
    ]
    for content in contents:
        if refusal := dig(content, 0, "refusal"):
            return answer(row, case_id, refusal, "refusal")
    filtered = dig(body, "incomplete_details", "reason") == "content_filter"
    text = "\n".join(map(content_text, contents))
    return answer(row, case_id, text, "content_filter" if filtered else status)


def anthropic_batch(row: Row) -> Iterator[Reply]:
    case_id, result = case_id_in(row, row.fields, "custom_id"), row.fields["result"]
    message = result.get("message")
    if result.get("type") != "succeeded" or not isinstance(message, dict):
        yield Reply(failure(case_id, result.get("error") or f"request {result.get('type')}"))
        return
    text = content_text(message.get("content"))
    run = row.as_text(message.get("model"), "model")
    yield Reply(answer(row, case_id, text, message.get("stop_reason")), run)
