"""A comparison as sentences and rows, for the terminal, Markdown and the page."""

from collections.abc import Iterator
from dataclasses import dataclass

from semantic_scorer.case_sets import BUNDLED_NOTICE
from semantic_scorer.comparing.differences import SIGNIFICANCE
from semantic_scorer.comparing.records import Comparison, Difference, Entry, Pair, Standing, Sweep
from semantic_scorer.records import Mode
from semantic_scorer.show import markdown, text
from semantic_scorer.show.figures import UNRELIABLE, Rows, change, interval, score

_DRIVERS_SHOWN = 3
_THRESHOLDS_SHOWN = (0.2, 0.4, 0.6, 0.8)


@dataclass(frozen=True, slots=True)
class Section:
    """A table under a title, and the notes below it. Its first `left` columns hold text."""

    title: str
    rows: Rows
    notes: list[str]
    left: int = 1


def render_text(comparison: Comparison) -> str:
    blocks = [[heading(comparison), *notices(comparison), *verdicts(comparison)]]
    blocks += [[s.title, *text.table(s.rows, s.left), *s.notes] for s in _sections(comparison)]
    blocks.append([f"{names}: {signature}" for signature, names in signatures(comparison).items()])
    return "\n\n".join("\n".join(map(text.printable, lines)) for lines in blocks)


def render_markdown(comparison: Comparison) -> str:
    blocks = [f"## {heading(comparison)}"]
    blocks += map(markdown.escape, [*notices(comparison), *verdicts(comparison)])
    for section in _sections(comparison):
        blocks += [f"### {section.title}", "\n".join(markdown.table(section.rows, section.left))]
        blocks += map(markdown.escape, section.notes)
    for signature, names in signatures(comparison).items():
        blocks.append(f"{markdown.escape(names)}: {markdown.code(signature)}")
    return "\n\n".join(blocks) + "\n"


def _sections(comparison: Comparison) -> Iterator[Section]:
    yield leaderboard(comparison)
    if comparison.pairs:
        yield from (differences(comparison, mode) for mode in reversed(comparison.modes))
        if len((cases := _drivers(comparison)).rows) > 1:
            yield cases
    yield from (sweep(comparison, each) for each in comparison.sensitivity)


def heading(comparison: Comparison) -> str:
    return f"{_count(len(comparison.leaderboard), 'report')} on {_count(comparison.cases, 'case')}"


def notices(comparison: Comparison) -> Iterator[str]:
    """What a reader must know before trusting the ranking."""
    if comparison.bundled_cases:
        yield BUNDLED_NOTICE
    if comparison.mismatches:
        yield f"These reports were not scored the same way. {' '.join(comparison.mismatches)}"
        yield f"Differences are over the {_count(comparison.cases, 'case')} that they share."
    if comparison.common_cases:
        yield "Only the cases that every report answered are counted."
    elif any(_has_gaps(entry, comparison.modes[0]) for entry in comparison.leaderboard):
        yield "A case with no scored answer counts 0. Pass --common-cases to leave those out."


def verdicts(comparison: Comparison) -> Iterator[str]:
    """Which report is best in each mode, and whether the modes rank them alike."""
    if not comparison.pairs:
        return
    for mode in reversed(comparison.modes):
        leaders = [e.name for e in comparison.leaderboard if standing(e, mode).rank == 1]
        if winner := comparison.winners[mode]:
            verdict = f"{winner} beats every other report."
        elif len(leaders) > 1:
            verdict = f"no winner. {' and '.join(leaders)} have the same mean."
        else:
            verdict = f"no winner. {leaders[0]} leads, but is not shown to beat every other report."
        yield f"{mode.capitalize()}: {verdict}"
    moves = [
        f"{entry.name} from {entry.strict.rank} to {entry.semantic.rank}"
        for entry in comparison.leaderboard
        if entry.rank_change and entry.strict and entry.semantic
    ]
    if moves:
        yield f"Ranks change from strict to semantic: {', '.join(moves)}."
    elif len(comparison.modes) > 1:
        yield "Both modes give the same ranking."


def leaderboard(comparison: Comparison) -> Section:
    modes = comparison.modes[::-1]
    rows = [["", *(title for mode in modes for title in (mode, "95% interval", "rank"))]]
    rows[0] += ["missing", "failed"]
    for entry in comparison.leaderboard:
        row = [entry.name]
        for own in (standing(entry, mode) for mode in modes):
            row += [score(own.mean), interval(own.ci95, own.ci95_reliable), str(own.rank)]
        rows.append([*row, str(entry.missing), str(entry.errors)])
    reliable = all(standing(e, m).ci95_reliable for e in comparison.leaderboard for m in modes)
    notes = [] if reliable else [f"* {UNRELIABLE}"]
    for entry in comparison.leaderboard:
        if _has_gaps(entry, modes[0]):
            means = (f"{mode} {score(standing(entry, mode).mean_answered)}" for mode in modes)
            notes.append(f"Mean of answered cases in {entry.name}: {', '.join(means)}.")
    return Section("Leaderboard", rows, notes)


def differences(comparison: Comparison, mode: Mode) -> Section:
    rows = [["", "difference", "95% interval", "adjusted p", "better", "worse", "winner"]]
    for pair in comparison.pairs:
        own = difference(pair, mode)
        p = "<0.001" if own.p_adjusted < 0.001 else f"{own.p_adjusted:.3f}"
        figures = [change(0, own.mean), interval(own.ci95, own.ci95_reliable), p]
        rows.append([title(pair), *figures, str(own.better), str(own.worse), own.winner or "none"])
    notes = [f"A winner needs an adjusted p below {SIGNIFICANCE} and an interval without 0."]
    if not all(difference(pair, mode).ci95_reliable for pair in comparison.pairs):
        notes.append(f"* {UNRELIABLE} No winner is declared.")
    return Section(f"Paired differences, {mode}", rows, notes)


def _drivers(comparison: Comparison) -> Section:
    mode = comparison.modes[-1]
    rows = [["", "case", "first", "second", "adds"]]
    for pair in comparison.pairs:
        for index, case in enumerate(difference(pair, mode).drivers[:_DRIVERS_SHOWN]):
            figures = [*map(score, case.scores), change(0, case.contribution)]
            rows.append(["" if index else title(pair), case.case_id, *figures])
    return Section(f"Cases that drive each {mode} difference", rows, [], left=2)


def sweep(comparison: Comparison, moved: Sweep) -> Section:
    steps = [step for step in moved.steps if step.threshold in (*_THRESHOLDS_SHOWN, moved.used)]
    titles = (f"{s.threshold:g}{' (used)' * (s.threshold == moved.used)}" for s in steps)
    rows = [[moved.unit, *titles]]
    for index, entry in enumerate(comparison.leaderboard):
        cells = [
            score(step.means[index]) + (f" ({step.ranks[index]})" if comparison.pairs else "")
            for step in steps
        ]
        rows.append([entry.name, *cells])
    if not comparison.pairs:
        return Section(f"Semantic mean by {moved.kind} threshold", rows, [])
    low, high = moved.stable
    first, last = moved.steps[0].threshold, moved.steps[-1].threshold
    held = f"from {low:g} to {high:g}" if low < high else f"only at {low:g}"
    held = "at all of them" if (low, high) == (first, last) else held
    note = f"Of the thresholds from {first:g} to {last:g}, the ranking holds {held}."
    return Section(f"Semantic mean (and rank) by {moved.kind} threshold", rows, [note])


def signatures(comparison: Comparison) -> dict[str, str]:
    """Each signature, with the names of the reports that have it."""
    entries = comparison.leaderboard
    return {
        signature: ", ".join(entry.name for entry in entries if entry.signature == signature)
        for signature in dict.fromkeys(entry.signature for entry in entries)
    }


def title(pair: Pair) -> str:
    return f"{pair.first} vs {pair.second}"


def standing(entry: Entry, mode: Mode) -> Standing:
    found: Standing = getattr(entry, mode)
    return found


def difference(pair: Pair, mode: Mode) -> Difference:
    found: Difference = getattr(pair, mode)
    return found


def _has_gaps(entry: Entry, mode: Mode) -> bool:
    return standing(entry, mode).mean != standing(entry, mode).mean_answered


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
