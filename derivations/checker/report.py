"""The findings of a whole check, with their summary for a terminal and a notebook."""

from __future__ import annotations

import html
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from derivations.checker.findings import (
    Finding,
    Outcome,
    Paint,
    describe,
    printable,
    unpainted,
)
from derivations.checker.obstacles import Obstacle, obstacles


@dataclass(frozen=True, repr=False)
class Report:
    """The steps of the pages that were checked, in the order in which they were written."""

    steps: tuple[Finding, ...]
    unreadable: tuple[str, ...] = ()
    """For each file that could not be read, its path and the cause."""
    strict: bool = False
    allow_empty: bool = False
    """Whether the check may pass with no step proved."""
    files: frozenset[Path] = frozenset()
    """Those that were checked to their end, with what they include."""
    excluded: int = 0
    """How many files the settings kept out."""
    mended: int = 0
    """How many failures of the baseline are no longer in these files."""

    @property
    def summary(self) -> dict[str, int]:
        """How many steps have each verdict."""
        counts = Counter(step.verdict for step in self.steps)
        return {verdict: counts[verdict] for verdict in get_args(Outcome)}

    @property
    def exit_status(self) -> int:
        """0 if a step is proved or excused and none fails, 2 if a file is not read, otherwise 1."""
        if self.unreadable:
            return 2
        failed = any(step.fails(strict=self.strict) for step in self.steps)
        is_checked = self.summary["proved"] or any(step.in_baseline for step in self.steps)
        return int(failed or not (is_checked or self.allow_empty))

    def as_json(self) -> dict[str, object]:
        return {
            "steps": [step.as_json() for step in self.steps],
            "summary": self.summary,
            "unreadable": list(self.unreadable),
        }

    def __repr__(self) -> str:
        shown = map(describe, worth_showing(self.steps, strict=self.strict))
        text = "\n\n".join([*shown, *obstacles_text(self), conclusion(self)])
        return "\n".join([*self.unreadable, text])

    def _repr_html_(self) -> str:
        return _notebook_table(self)


def tally(counts: Mapping[str, int], paint: Paint = unpainted) -> str:
    return ", ".join(
        paint(f"{count} {verdict}", verdict if count else "faint")
        for verdict, count in counts.items()
    )


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def coverage(steps: Iterable[Finding]) -> tuple[int, int]:
    """How many claims are proved or refuted, and how many there are."""
    counts = Counter(step.verdict for step in steps)
    checked = counts["proved"] + counts["refuted"]
    return checked, checked + counts["undecided"] + counts["unread"]


def worth_showing(
    steps: Iterable[Finding], *, strict: bool = False, unchecked: bool = False
) -> Iterator[Finding]:
    """What fails, and what is `unchecked` if so asked. A slip that spoils two links comes once."""
    is_slip_shown = False
    for step in steps:
        is_shown = step.needs_attention if unchecked else step.fails(strict=strict)
        if is_shown and not (step.repeats_slip and is_slip_shown):
            yield step
        is_slip_shown = is_shown and step.verdict == "refuted"


def advice_on(obstacle: Obstacle) -> tuple[str, str]:
    """The words before and after the place of its first step."""
    if not obstacle.declaration:
        return "first at ", ""
    wanted = counted(obstacle.wanted_by, "step")
    return f"add `{obstacle.declaration}` before ", f" (wanted by {wanted})"


def obstacles_text(report: Report, paint: Paint = unpainted) -> list[str]:
    """One paragraph, or none if every claim is checked."""
    lines = []
    for each in obstacles(report.steps):
        lines.append(
            f"{each.steps:>6}  {printable(each.reason)} {paint(f'[{each.code}]', 'faint')}"
        )
        before, after = advice_on(each)
        lines.append(" " * 8 + paint(printable(f"{before}{each.first.position}{after}"), "faint"))
    heading = "The commonest reasons why claims were not checked (--show-unchecked lists them all):"
    return ["\n".join([heading, *lines])] if lines else []


def notes_on(report: Report) -> Iterator[str]:
    checked, claims = coverage(report.steps)
    if claims:
        files = counted(len({step.position.path for step in report.steps}), "file")
        share = 100 * checked // claims
        yield f"Checked {checked} of {counted(claims, 'claim')} ({share}%) in {files}."
    if repeats := sum(step.repeats_slip and not step.in_baseline for step in report.steps):
        yield f"A slip that spoils two links is shown once, and counted twice ({repeats} here)."
    if known := sum(step.in_baseline for step in report.steps):
        yield f"The baseline excuses {counted(known, 'known failure')}."
    if report.mended:
        mended = counted(report.mended, "failure")
        # To renew it now would also record what is new.
        is_clean = not any(step.fails(strict=report.strict) for step in report.steps)
        advice = ": renew it with --write-baseline" * is_clean
        yield f"The baseline lists {mended} no longer found{advice}."
    if report.excluded:
        yield f"The settings exclude {counted(report.excluded, 'file')}."


def conclusion(report: Report, paint: Paint = unpainted) -> str:
    lines = [*notes_on(report), tally(report.summary, paint)]
    if not report.steps and not report.unreadable:
        cause = "No display maths was found" if report.files else "No page was checked"
        lines.append(f"{cause}, so nothing was proved.")
    elif report.exit_status == 1 and not any(step.fails() for step in report.steps):
        lines.append(
            "Under --strict, a step that is undecided or unread, or has a warning, fails the check."
            if any(step.fails(strict=report.strict) for step in report.steps)
            else "No step was proved, so the check fails. With --allow-empty it would pass."
        )
    return "\n".join(lines)


def _notebook_table(report: Report) -> str:
    """For Jupyter, which typesets what stands between dollar signs."""

    def cell(*lines: str) -> str:
        text = "<br>".join(html.escape(printable(line)) for line in lines if line)
        return f'<td style="text-align: left">{text}</td>'

    rows = [
        cell(str(step.position))
        + cell(step.verdict)
        + cell(f"$\\displaystyle {step.read_as}$" if step.read_as else step.position.source_line)
        + cell(step.message, str(step.counterexample or ""))
        for step in report.steps
        if step.needs_attention
    ]
    table = "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>" if rows else ""
    notes = [*report.unreadable, *conclusion(report).splitlines()]
    return table + "".join(f"<p>{html.escape(printable(note))}</p>" for note in notes)
