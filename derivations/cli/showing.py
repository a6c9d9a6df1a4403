"""A derivation as text for a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derivations.algebra.conditions import essential, goes_without_saying
from derivations.checker.findings import printable
from derivations.cli.terminal import paint, wrap
from derivations.documents.declarations import MOMENTS_EXIST, is_finite_moment
from derivations.printing import Notation, plain
from derivations.record.derivation import Record
from derivations.record.steps import Step
from derivations.terms import Relation, Statement

_STEP_MARGIN = 13


def derivation_lines(record: Record, notation: Notation | None = None) -> Iterator[str]:
    yield heading(record)
    for paragraph in filter(None, record.description.split("\n\n")):
        yield from wrap(printable(paragraph), 2)
    section = None
    for step in record.shown_steps:
        if step.section != section:
            section = step.section
            yield from ["", paint(f"  {printable(section)}", "title")] if section else [""]
        yield from step_lines(step, notation)
    if record.proved and record.results:
        yield from ["", paint("  Results", "title"), *result_lines(record, notation)]


def heading(record: Record) -> str:
    name = paint(printable(record.name), "title")
    return name if record.title in ("", record.name) else f"{name}: {printable(record.title)}"


def step_lines(step: Step, notation: Notation | None = None) -> Iterator[str]:
    """The verdict beside the statement; then the reason, the label, and conditions or a fault."""
    reason = _reason(step, notation)
    if step.statement is None:
        lines, reason = wrap(reason, _STEP_MARGIN) or [""], ""
    else:
        lines = _formula(step.statement, notation, _STEP_MARGIN, continues=step.continues)
    yield f"  {paint(step.status.ljust(_STEP_MARGIN - 2), step.status)}{lines[0].lstrip()}"
    yield from lines[1:]
    for line in wrap(f"{reason} [{step.label}]".strip(), _STEP_MARGIN + 2):
        yield paint(line, "faint")
    if step.verdict is None:
        return
    needs = [
        each
        for each in essential(step.verdict.conditions)
        if not goes_without_saying(each, step.in_force)
    ]
    yield from (paint(line, "faint") for line in wrap(_if(needs, notation), _STEP_MARGIN + 2))
    if step.failed:
        example = str(step.verdict.counterexample or "")
        for detail in (step.verdict.message, example and f"counterexample: {example}"):
            yield from (paint(line, step.status) for line in wrap(detail, _STEP_MARGIN + 2))


def result_lines(record: Record, notation: Notation | None = None) -> Iterator[str]:
    for result in record.results:
        if result.statement is None:
            yield from wrap(f"Cited, not proved: {_reason(result.step, notation)}", 4)
            continue
        yield from _formula(result.statement, notation, 4)
        notes = ["cited, not proved"] * (result.step.kind == "cited")
        if result.conditions:
            notes.append(_if(result.conditions, notation))
        yield from (paint(line, "faint") for line in wrap("; ".join(notes), 8))


def _if(needs: Sequence[Statement], notation: Notation | None) -> str:
    words = [plain(each, notation) for each in needs if not is_finite_moment(each)]
    words += [MOMENTS_EXIST] * any(map(is_finite_moment, needs))
    return "if " + " and ".join(words) if words else ""


def _reason(step: Step, notation: Notation | None) -> str:
    parts = (part if isinstance(part, str) else plain(part, notation) for part in step.wording)
    return printable("".join(parts))


def _formula(
    statement: Statement, notation: Notation | None, margin: int, *, continues: bool = False
) -> list[str]:
    text = plain(statement, notation)
    if continues and isinstance(statement, Relation):
        text = "… " + text.removeprefix(plain(statement.left, notation)).lstrip()
    # A line may break only before a sign.
    unbroken = text.replace(" ", "\xa0")
    for sign in "=+−≤≥<>":
        unbroken = unbroken.replace(f"\xa0{sign}\xa0", f" {sign}\xa0")
    return [line.replace("\xa0", " ") for line in wrap(unbroken, margin, hang=4)]
