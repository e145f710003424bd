"""A rubric check, as the terminal and the page word it."""

from dataclasses import dataclass

from semantic_scorer.rubric_check import Finding, RubricCheck
from semantic_scorer.show.text import excerpt, table

_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Section:
    """One kind of finding: how many each mode has, and those that are worth reading."""

    title: str
    advice: str
    counts: list[int]
    listed: list[Finding]


def sections(check: RubricCheck) -> list[Section]:
    def section(title: str, advice: str, found: tuple[Finding, ...], every: bool) -> Section:
        counts = [sum(mode in finding.modes for finding in found) for mode in check.modes]
        listed = [finding for finding in found if every or finding.modes == check.modes]
        return Section(title, advice, counts, sorted(listed, key=lambda f: -len(f.modes)))

    # Keywords miss most bullets, and listing those that meaning finds would bury the rest.
    never = section(
        "Never covered",
        "No answer covers these in any mode. They may be too hard, or worded oddly.",
        check.never_covered,
        every=False,
    )
    retold = section(
        "Covered by the scenario",
        "An answer that only repeats the scenario gets credit for these.",
        check.covered_by_scenario,
        every=True,
    )
    repeated = section(
        "Near-duplicate pairs",
        "These may make one point, which would then count twice.",
        check.near_duplicates,
        every=True,
    )
    return [never, retold, repeated] if check.answers else [retold, repeated]


def render_check(check: RubricCheck) -> str:
    found = sections(check)
    lines = [f"{check.bullets} bullets, checked against {check.answers} answers", ""]
    lines += table([["", *check.modes], *([s.title, *map(str, s.counts)] for s in found)])
    for section in (section for section in found if section.listed):
        lines += ["", f"{section.title}. {section.advice}"]
        for finding in section.listed[:_SHOWN]:
            bullets = " | ".join(map(excerpt, finding.bullets))
            lines.append(f"  {excerpt(finding.case_id)} ({', '.join(finding.modes)}): {bullets}")
        if len(section.listed) > _SHOWN:
            lines.append(f"  and {len(section.listed) - _SHOWN} more, which --out writes")
    return "\n".join(lines)
