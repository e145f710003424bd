"""The card's prediction format: an id and an answer, under its names or the user's."""

from typing import Any

from semantic_scorer.errors import InputError
from semantic_scorer.reading.replies import Reply, answer, case_id_in, failure
from semantic_scorer.reading.row import Row, cell_text, field_key, is_null, listed

_IDS = ("case_id", "custom_id", "id")
_RUN_FIELDS = ("provider", "model")
_NO_ERROR = frozenset({"", "false", "0", "no", "none", "null", "nan", "na", "n/a", "{}", "[]"})
_ABSENT = object()


class PlainFormat:
    def __init__(self, id_field: str | None, output_field: str | None) -> None:
        self._id, self._output = id_field, output_field or "model_output"
        self.names = (*([field_key(id_field)] if id_field else _IDS), field_key(self._output))

    def check(self, header: Row) -> None:
        """Refuse a table at its header, which is where the fault lies."""
        if _field(header, self._output) is _ABSENT:
            raise self._no_answer(header)
        self._case_id(Row(header.where, {name: name for name in header.fields}))

    def reply(self, row: Row) -> Reply:
        fields = row.fields
        output, error = _field(row, self._output), fields.get("error")
        failed = cell_text(error).strip().casefold() not in _NO_ERROR
        if output is _ABSENT and not failed:
            raise self._no_answer(row)
        case_id = self._case_id(row)
        parts = (fields[key] for key in _RUN_FIELDS if isinstance(fields.get(key), str))
        run = "/".join(filter(None, parts))
        if failed or is_null(output):
            return Reply(failure(case_id, error if failed else f"{self._output} is null"), run)
        stop = fields.get("finish_reason") or fields.get("stop_reason")
        return Reply(answer(row, case_id, output, stop), run)

    def _no_answer(self, row: Row) -> InputError:
        return row.error(
            f"no answer text ({self._output}). Found the fields {listed(row.fields)}; "
            "name one with --output-field."
        )

    def _case_id(self, row: Row) -> str:
        name = self._id or next((key for key in _IDS if key in row.fields), "case_id")
        value = _field(row, name)
        return case_id_in(row, row.fields if value is _ABSENT else {name: value}, name)


def _field(row: Row, name: str) -> Any:
    """A field by name or by dotted path. A null on the way is a null at the end."""
    if (key := field_key(name)) in row.fields:
        return row.fields[key]
    first, *steps = name.split(".")
    value = row.fields.get(field_key(first), _ABSENT)
    for step in steps:
        if isinstance(value, list):
            value = {str(index): item for index, item in enumerate(value)}
        if value is not None:
            value = value.get(step, _ABSENT) if isinstance(value, dict) else _ABSENT
    return value
