"""The logs of evaluation harnesses: lm-evaluation-harness, Inspect and promptfoo."""

from collections.abc import Iterator

from semantic_scorer.reading.replies import Reply, answer, case_id_in, content_text, failure
from semantic_scorer.reading.row import Row, dig, keyed_row

# promptfoo's failureReason. A failed assertion sets `error` too, though its answer is valid.
_ASSERTION_FAILED, _REQUEST_FAILED = 1, 2


def lm_eval_sample(row: Row, id_field: str) -> Iterator[Reply]:
    case_id = case_id_in(row, row.fields["doc"], id_field)
    repeats = dig(row.fields["resps"], 0)
    for output in repeats if isinstance(repeats, list) and repeats else [repeats]:
        if output is None:
            yield Reply(failure(case_id, "no response"), row.text("filter"))
        else:
            yield Reply(answer(row, case_id, output), row.text("filter"))


def inspect_log(log: Row) -> Iterator[Reply]:
    samples = log.fields.get("samples")
    if not isinstance(samples, list) or not samples:
        raise log.error("this Inspect log holds no samples. Run it without --no-log-samples.")
    for number, sample in enumerate(samples, start=1):
        row = Row(f"{log.where} (sample {number})", {})
        case_id, output = case_id_in(row, sample, "id"), dig(sample, "output")
        choice = dig(output, "choices", 0)
        text = dig(output, "completion") or content_text(dig(choice, "message", "content"))
        if error := dig(sample, "error") or dig(output, "error"):
            yield Reply(failure(case_id, error))
        elif not (text or choice):
            yield Reply(failure(case_id, "the sample ended before the model answered"))
        else:
            yield Reply(answer(row, case_id, text, dig(choice, "stop_reason")))


def promptfoo_results(log: Row, id_field: str) -> Iterator[Reply]:
    for number, result in enumerate(log.fields["results"]["results"], start=1):
        where = f"{log.where} (result {number})"
        row = keyed_row(where, result if isinstance(result, dict) else {})
        yield from promptfoo_result(row, id_field)


def promptfoo_result(row: Row, id_field: str) -> Iterator[Reply]:
    fields = row.fields
    case_id = case_id_in(row, fields.get("vars") or dig(fields, "test_case", "vars"), id_field)
    provider = dig(fields, "provider", "label") or dig(fields, "provider", "id") or "provider"
    # promptIdx numbers the columns of promptfoo's table: each is one provider with one prompt.
    run = f"{provider}#{row.text('prompt_idx') or 0}"
    output, reason = dig(fields, "response", "output"), fields.get("failure_reason")
    error = dig(fields, "response", "error") or fields.get("error")
    failed = reason == _REQUEST_FAILED or dig(fields, "response", "error")
    if failed or (output is None and reason != _ASSERTION_FAILED):
        yield Reply(failure(case_id, error or "no response"), run)
    else:
        stop = dig(fields, "response", "finishReason")
        yield Reply(answer(row, case_id, "" if output is None else output, stop), run)
