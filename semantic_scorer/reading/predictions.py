"""Read a model's answers."""

from semantic_scorer.errors import InputError
from semantic_scorer.reading.table import Row, read_rows
from semantic_scorer.reading.text import Source
from semantic_scorer.records import Prediction


def read_predictions(path: Source) -> list[Prediction]:
    """The predictions in a file, in its order."""
    predictions = [_prediction(row) for row in read_rows(path, ("case_id", "model_output"))]
    if not predictions:
        raise InputError(f"{path}:1: the file has no predictions.")
    return predictions


def _prediction(row: Row) -> Prediction:
    case_id, output = row.text("case_id"), row.fields.get("model_output")
    if not case_id:
        raise row.error("case_id is empty.")
    if output is None:
        return Prediction(case_id, error="model_output is null")
    if not isinstance(output, str):
        raise row.error(f"model_output must be text, not {type(output).__name__}.")
    return Prediction(case_id, output)
