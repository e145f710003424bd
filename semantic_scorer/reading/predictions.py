"""Read a model's answers. Each record's shape tells which tool wrote it."""

import logging
from collections import defaultdict
from collections.abc import Iterable

from semantic_scorer.errors import InputError
from semantic_scorer.reading import batches, harnesses
from semantic_scorer.reading.plain import PlainFormat
from semantic_scorer.reading.replies import Reply
from semantic_scorer.reading.row import Row, listed
from semantic_scorer.reading.table import open_table
from semantic_scorer.reading.text import Source, source_name
from semantic_scorer.records import Prediction

_log = logging.getLogger(__name__)


def read_predictions(
    path: Source,
    *,
    id_field: str | None = None,
    output_field: str | None = None,
    run: str | None = None,
) -> list[Prediction]:
    """The predictions in a file, in its order.

    The fields may be paths, such as `reply.choices.0.text`. `run` picks one of several providers,
    prompts or filters.
    """
    name, plain = source_name(path), PlainFormat(id_field, output_field)
    header, rows = open_table(path, (*plain.names, "eval"))
    if header:
        plain.check(header)
    predictions: list[Prediction] = []
    runs: defaultdict[str, set[str]] = defaultdict(set)
    for row in rows:
        known = None if header or output_field else _from_a_tool(row, id_field or "case_id")
        for reply in known or [plain.reply(row)]:
            runs[reply.run].add(reply.prediction.case_id)
            # A failed request seldom says which model it was for.
            if run is None or reply.run == run or (reply.prediction.error and not reply.run):
                predictions.append(reply.prediction)
    if not runs:
        raise InputError(f"{name}:1: the file has no predictions.")
    _check_runs(name, {key: ids for key, ids in runs.items() if key}, run)
    return predictions


def _from_a_tool(row: Row, id_field: str) -> Iterable[Reply] | None:
    if "model_output" in row.fields:
        return None
    match row.fields:
        case {"custom_id": _, "result": dict()}:
            return batches.anthropic_batch(row)
        case {"custom_id": _, "response": dict() | None}:
            return batches.openai_batch(row)
        case {"custom_id": _, "error": error} if error:
            return batches.openai_batch(row)
        case {"custom_id": _, "body": dict()} | {"custom_id": _, "params": dict()}:
            raise row.error("these are a batch's requests. Score the file of its results.")
        case {"doc": dict(), "resps": list()}:
            return harnesses.lm_eval_sample(row, id_field)
        case {"eval": dict()}:
            return harnesses.inspect_log(row)
        case {"results": {"results": list()}}:
            return harnesses.promptfoo_results(row, id_field)
        case {"vars": dict(), "provider": dict()} | {"test_case": dict(), "provider": dict()}:
            return harnesses.promptfoo_result(row, id_field)
    return None


def _check_runs(name: str, runs: dict[str, set[str]], picked: str | None) -> None:
    if picked is not None:
        if picked not in runs:
            raise InputError(f"{name}: no run {picked}. Found {listed(sorted(runs))}.")
    elif sum(map(len, runs.values())) > len(set().union(*runs.values())):
        raise InputError(
            f"{name}: it mixes {len(runs)} runs, which are not samples of one model: "
            f"{listed(sorted(runs))}. Pick one with --run."
        )
    elif len(runs) > 1:
        _log.warning("%s: different cases were answered by different runs: %s.", name, listed(runs))
