"""What `derivations check` found, as a page: each step typeset, and each slip with its proof."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from derivations.documents import model
from derivations.documents.as_html import html_file
from derivations.documents.model import Badge, Bullets, Maths, Paragraph
from derivations.printing import latex
from derivations.prover.verdict import Counterexample, Value
from derivations.terms import Symbol

if TYPE_CHECKING:
    from derivations.checker.findings import Finding
    from derivations.checker.report import Report

_ATTENTION = ("refuted", "error", "undecided", "unread")


def check_html(report: Report) -> str:
    counts = [(f"{n} ", Badge(verdict)) for verdict, n in report.summary.items() if n]
    blocks: list[model.Block] = [Bullets(counts or [("No steps were found.",)], "summary")]
    blocks += (Paragraph((Badge("error"), f" {cause}")) for cause in report.unreadable)
    anchored = [(f"step-{number}", step) for number, step in enumerate(report.steps, 1)]
    slips = [
        (model.Hyperlink(anchor, f"{step.position.path}, {_place(step)}"), " ", Badge(step.verdict))
        for anchor, step in anchored
        if step.verdict in ("refuted", "error")
    ]
    if slips:
        blocks.append(Bullets(slips, "slips"))
    for path, steps in groupby(anchored, lambda pair: pair[1].position.path):
        blocks.append(model.Heading(path, "path"))
        for anchor, step in steps:
            aside = _counterexample(step.counterexample) if step.counterexample else []
            blocks.append(model.Card(anchor, _place(step), step.verdict, [*_claim(step)], aside))
    return html_file(model.Document("findings", "Checked steps", blocks))


def _place(step: Finding) -> str:
    cell = f"cell {step.position.cell}, " if step.position.cell else ""
    return f"{cell}line {step.position.line}"


def _claim(step: Finding) -> Iterator[model.Block]:
    if step.read_as:
        yield model.Formulas([(step.read_as, "")])
    if not step.read_as or step.verdict in _ATTENTION:
        yield model.Listing(step.position.source_line.strip())
    if step.message:
        parts = enumerate(re.split("`([^`]+)`", step.message))
        words = tuple(model.Monospace(part) if k % 2 else part for k, part in parts)
        yield Paragraph((model.Lead("Warning:"), " ", *words) if step.warning else words)
    for lead, statements in (("Uses ", step.hypotheses), ("Provided that ", step.conditions)):
        if listed := [word for each in statements for word in ("; ", Maths(each))]:
            yield Paragraph((lead, *listed[1:], "."), "needs")


def _counterexample(example: Counterexample) -> list[model.Block]:
    values = [(_equation(latex(Symbol(name)), value),) for name, value in example.values.items()]
    sides = {"left side ": example.left, "right side ": example.right}
    sides = sides if example.right else {"the matrix ": example.left}
    found = [(words, _equation("{}", value)) for words, value in sides.items()]
    return [model.Heading("Counterexample"), Bullets(values), Bullets(found)]


def _equation(name: str, value: Value) -> Maths:
    if not isinstance(value, str):
        rows = (row if isinstance(row, str) else " & ".join(row) for row in value)
        value = r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"
    sign = r"\approx" if "≈" in value else "="
    value = re.sub(r"(?<=\d)e\+?(-?\d+)", r" \\times 10^{\1}", value.replace("≈", ""))
    return Maths(f"{name} {sign} {value}")
