"""The findings of a whole check, with their summary for a terminal and a notebook."""

from __future__ import annotations

import html
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import get_args

from derivations.checker.findings import (
    Finding,
    Outcome,
    Paint,
    counterexample_text,
    describe,
    printable,
    unpainted,
)


@dataclass(frozen=True, repr=False)
class Report:
    """The steps of the pages that were checked, in the order in which they were written."""

    steps: tuple[Finding, ...]
    unreadable: tuple[str, ...] = ()
    """For each file that could not be read, its path and the cause."""
    strict: bool = False
    allow_empty: bool = False
    """Whether the check may pass with no step proved."""

    @property
    def summary(self) -> dict[str, int]:
        """How many steps have each verdict."""
        counts = Counter(step.verdict for step in self.steps)
        return {verdict: counts[verdict] for verdict in get_args(Outcome)}

    @property
    def exit_status(self) -> int:
        """0 if a step is proved and none fails, 2 if a file could not be read, otherwise 1."""
        if self.unreadable:
            return 2
        failed = any(step.fails(strict=self.strict) for step in self.steps)
        return int(failed or not (self.summary["proved"] or self.allow_empty))

    def as_json(self) -> dict[str, object]:
        return {
            "steps": [step.as_json() for step in self.steps],
            "summary": self.summary,
            "unreadable": list(self.unreadable),
        }

    def __repr__(self) -> str:
        return "\n".join([*self.unreadable, describe_report(self)])

    def _repr_html_(self) -> str:
        return report_html(self)


def tally(counts: Mapping[str, int], paint: Paint = unpainted) -> str:
    return ", ".join(
        paint(f"{count} {verdict}", verdict if count else "faint")
        for verdict, count in counts.items()
    )


def describe_report(report: Report, paint: Paint = unpainted, *, verbose: bool = False) -> str:
    shown = [step for step in report.steps if verbose or step.needs_attention]
    parts = [describe(step, paint, verbose=verbose) for step in shown]
    return "\n\n".join([*parts, conclusion(report, paint)])


def conclusion(report: Report, paint: Paint = unpainted) -> str:
    lines = [tally(report.summary, paint)]
    if not report.steps and not report.unreadable:
        lines.append("No display maths was found, so nothing was proved.")
    elif report.exit_status == 1 and not any(step.fails() for step in report.steps):
        lines.append(
            "Under --strict, a step that is undecided or unread, or has a warning, fails the check."
            if any(step.fails(strict=report.strict) for step in report.steps)
            else "No step was proved, so the check fails."
        )
    return "\n".join(lines)


def report_html(report: Report) -> str:
    """For Jupyter, which typesets what stands between dollar signs."""

    def cell(*lines: str) -> str:
        text = "<br>".join(html.escape(printable(line)) for line in lines if line)
        return f'<td style="text-align: left">{text}</td>'

    rows = [
        cell(str(step.position))
        + cell(step.verdict)
        + cell(f"$\\displaystyle {step.read_as}$" if step.read_as else step.position.source_line)
        + cell(step.message, counterexample_text(step.counterexample))
        for step in report.steps
        if step.needs_attention
    ]
    table = "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>" if rows else ""
    notes = [*report.unreadable, conclusion(report)]
    return table + "".join(f"<p>{html.escape(printable(note))}</p>" for note in notes)
