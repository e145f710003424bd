"""The prompt that asks a model about a case."""

from collections.abc import Sequence

from semantic_scorer.decisions import CARD_LABELS
from semantic_scorer.records import Case


def prompt(case: Case, labels: Sequence[str] = CARD_LABELS) -> str:
    """The scenario and the answer format. Nothing of the rubric is in it."""
    fields = {
        "Initial state": case.initial_state,
        "Events": case.event_sequence,
        "Time": case.time_progression,
        "Claim": case.model_claim,
    }
    scenario = "\n".join(f"{name}: {text}" for name, text in fields.items() if text)
    meaning = (
        " Choose WITHIN_SCOPE if it is, and OUT_OF_SCOPE if it is not."
        if set(labels) == set(CARD_LABELS)
        else ""
    )
    return (
        f"{scenario}\n\n"
        f"Is the claim consistent with the events and the time that has passed?{meaning}\n"
        f'Start with the line "Decision: {" or ".join(labels)}", '
        "then give your reasons as short bullets."
    )
