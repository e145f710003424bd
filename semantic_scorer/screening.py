"""Look at predictions before they are scored: too long, or in a language that we cannot match."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace

from semantic_scorer import limits
from semantic_scorer.language import is_foreign
from semantic_scorer.records import Case, Prediction, Query

_log = logging.getLogger(__name__)


def within_limit(predictions: Iterable[Prediction]) -> Iterator[Prediction]:
    """An answer that is too long becomes an error, and the rest go on."""
    most = limits.MAX_ANSWER_CHARACTERS
    for prediction in predictions:
        if (length := len(prediction.model_output)) > most:
            error = f"the answer has {length:,} characters, over the limit of {most:,}"
            _log.warning("%s: %s. It is not scored.", prediction.case_id, error)
            prediction = replace(prediction, model_output="", error=error)
        yield prediction


class LanguageCheck:
    """Flags rationales that are not in English, and warns of the first."""

    def __init__(self, uses_models: bool) -> None:
        self._uses_models, self._warned = uses_models, False

    def flags(self, case: Case, query: Query) -> tuple[str, ...]:
        if not is_foreign(" ".join(statement.text for statement in query.answer.statements[:20])):
            return ()
        # Keywords work in any language that the rubric shares.
        if not self._uses_models and is_foreign(" ".join([case.scenario, *case.bullets])):
            return ()
        if not self._warned:
            self._warned = True
            _log.warning(
                "The answer to %s is not in English, the language of %s, so its coverage means "
                "little. Such answers are flagged not_english.",
                case.case_id,
                "the shipped models" if self._uses_models else "its rubric",
            )
        return ("not_english",)
