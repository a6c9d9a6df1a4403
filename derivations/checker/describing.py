"""Findings in words: for a terminal, a failed test and a notebook."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from derivations.printing import plain_name
from derivations.prover.verdict import Counterexample

if TYPE_CHECKING:
    from derivations.checker.findings import Finding, Report

Paint = Callable[[str, str], str]
"""Colours a text by its role: a verdict, "place" or "faint"."""

_EXCERPT_WIDTH = 88


def _unpainted(text: str, role: str) -> str:
    return text


def printable(text: str) -> str:
    """On one line, and with nothing that a terminal would take for a command."""
    return re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e]", " ", text)


def describe(finding: Finding, paint: Paint = _unpainted, *, verbose: bool = False) -> str:
    place, verdict = printable(str(finding.position)), finding.verdict
    heading = (
        f"{paint(place + ':', 'place')} {paint(verdict, verdict)} {printable(finding.message)}"
    )
    lines = [heading.rstrip(), *_excerpt(finding, paint)]
    details = details_of(finding, verbose=verbose)
    return "\n".join(lines + [f"    {paint(key + ':', 'faint')} {text}" for key, text in details])


def details_of(finding: Finding, *, verbose: bool = False) -> list[tuple[str, str]]:
    shows_reading = verbose or finding.verdict in ("refuted", "undecided")
    details = [
        ("read as", finding.read_as if shows_reading else ""),
        ("assuming", ";  ".join(finding.hypotheses) if shows_reading else ""),
        ("provided", ";  ".join(finding.conditions) if shows_reading else ""),
        ("counterexample", counterexample_text(finding.counterexample)),
    ]
    return [(key, printable(text)) for key, text in details if text]


def counterexample_text(example: Counterexample | None) -> str:
    """With β₀ for `\\beta_0`. Empty where there is none."""
    if example is None:
        return ""
    values = {plain_name(name): value for name, value in example.values.items()}
    return str(replace(example, values=values) if len(values) == len(example.values) else example)


def tally(counts: Mapping[str, int], paint: Paint = _unpainted) -> str:
    return ", ".join(
        paint(f"{count} {verdict}", verdict if count else "faint")
        for verdict, count in counts.items()
    )


def describe_report(report: Report, paint: Paint = _unpainted, *, verbose: bool = False) -> str:
    shown = [step for step in report.steps if verbose or step.needs_attention]
    parts = [describe(step, paint, verbose=verbose) for step in shown]
    return "\n\n".join([*parts, conclusion(report, paint)])


def conclusion(report: Report, paint: Paint = _unpainted) -> str:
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


def _excerpt(finding: Finding, paint: Paint) -> list[str]:
    """The source line, cut to fit around its relation sign, and a mark under that sign."""
    line, column = finding.position.source_line, finding.position.column - 1
    start = max(0, min(column - _EXCERPT_WIDTH // 3, len(line) - _EXCERPT_WIDTH))
    end = start + _EXCERPT_WIDTH
    before = "…" * (start > 0) + printable(line[start:column]).lstrip()
    after = printable(line[column:end]).rstrip() + "…" * (end < len(line))
    bar = paint("|", "faint")
    return [
        f"    {bar} {before}{after}",
        f"    {bar} {' ' * len(before)}{paint('^', finding.verdict)}",
    ]
