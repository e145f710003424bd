"""Prompts in the form that a batch API takes. Its results come back under the same ids."""

import json
import re
from collections.abc import Mapping
from typing import Any

from semantic_scorer.errors import InputError

BATCH_FORMATS = ("openai", "openai-responses", "anthropic")

# Anthropic requires a token limit, and refuses a whole batch for one id of another form.
ANTHROPIC_MAX_TOKENS = 4096
_ANTHROPIC_ID = re.compile(r"[a-zA-Z0-9_-]{1,64}")


def batch_file(prompts: Mapping[str, str], api: str, model: str, max_tokens: int | None) -> str:
    """JSON lines to upload to OpenAI or give to vLLM, or the JSON body to post to Anthropic."""
    if api == "anthropic":
        limit = max_tokens or ANTHROPIC_MAX_TOKENS
        requests = (_anthropic(*each, model, limit) for each in prompts.items())
        return '{"requests": [\n' + ",\n".join(map(json.dumps, requests)) + "\n]}\n"
    lines = (_openai(*each, api, model, max_tokens) for each in prompts.items())
    return "".join(json.dumps(line) + "\n" for line in lines)


def _openai(case_id: str, text: str, api: str, model: str, limit: int | None) -> dict[str, Any]:
    url, messages, tokens = {
        "openai": ("/v1/chat/completions", "messages", "max_completion_tokens"),
        "openai-responses": ("/v1/responses", "input", "max_output_tokens"),
    }[api]
    body = {"model": model, messages: _messages(text), **({tokens: limit} if limit else {})}
    return {"custom_id": case_id, "method": "POST", "url": url, "body": body}


def _anthropic(case_id: str, text: str, model: str, limit: int) -> dict[str, Any]:
    if not _ANTHROPIC_ID.fullmatch(case_id):
        raise InputError(
            f"Anthropic takes ids of up to 64 letters, digits, - and _. Rename the case {case_id}."
        )
    params = {"model": model, "max_tokens": limit, "messages": _messages(text)}
    return {"custom_id": case_id, "params": params}


def _messages(text: str) -> list[dict[str, str]]:
    return [{"role": "user", "content": text}]
