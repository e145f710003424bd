"""The prompt that asks a model about a case."""

from collections.abc import Sequence

from semantic_scorer.decisions import CARD_LABELS, label_set
from semantic_scorer.errors import InputError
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


def prompts_by_id(cases: Sequence[Case]) -> dict[str, str]:
    """Each case's prompt."""
    if empty := next((case for case in cases if not case.scenario), None):
        raise InputError(
            f"The case {empty.case_id} has no scenario to ask about. A prompt is made of "
            "initial_state, event_sequence, time_progression and model_claim; see --column."
        )
    labels = offered_labels(cases)
    return {case.case_id: prompt(case, labels) for case in cases}


def offered_labels(cases: Sequence[Case]) -> tuple[str, ...]:
    """A rubric that expects neither of the card's labels is not offered them."""
    labels = label_set(cases)
    own = labels[len(CARD_LABELS) :]
    return own if len(own) > 1 and all(c.expected_decision in own for c in cases) else labels
