"""What `derivations check` found, as a page: each step typeset, and each slip with its proof."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING

from derivations.export.web import badge, flowing, formula, html_document, mathml
from derivations.prover.verdict import Counterexample, Value

if TYPE_CHECKING:
    from derivations.pages.findings import Finding, Report

_ATTENTION = ("refuted", "error", "undecided", "unread")


def check_html(report: Report) -> str:
    counts = (f"<li>{n} {badge(verdict)}</li>" for verdict, n in report.summary.items() if n)
    parts = [f'<ul class="summary">{"".join(counts) or "<li>No steps were found.</li>"}</ul>']
    parts += (f"<p>{badge('error')} {escape(cause)}</p>" for cause in report.unreadable)
    numbered = list(enumerate(report.steps, 1))
    slips = [
        f'<li><a href="#step-{number}">{escape(step.position.path)}, {_place(step)}</a>'
        f" {badge(step.verdict)}</li>"
        for number, step in numbered
        if step.verdict in ("refuted", "error")
    ]
    if slips:
        parts.append(f'<ul class="slips">{"".join(slips)}</ul>')
    for path, steps in groupby(numbered, lambda pair: pair[1].position.path):
        parts.append(f'<h2 class="path">{escape(path)}</h2>')
        parts += ("\n".join(_finding(number, step)) for number, step in steps)
    return html_document("Checked steps", parts)


def _place(step: Finding) -> str:
    cell = f"cell {step.position.cell}, " if step.position.cell else ""
    return f"{cell}line {step.position.line}"


def _finding(number: int, step: Finding) -> Iterator[str]:
    yield f'<div class="finding {step.verdict}" id="step-{number}">'
    yield f'<div class="margin">{_place(step)} {badge(step.verdict)}</div><div class="claim">'
    if step.read_as:
        yield f'<div class="whole">{formula(step.read_as)}</div>'
    if not step.read_as or step.verdict in _ATTENTION:
        yield f"<pre>{escape(step.position.source_line.strip())}</pre>"
    if step.message:
        yield f"<p>{'<em>Warning:</em> ' if step.warning else ''}{escape(step.message)}</p>"
    for lead, statements in (("Uses", step.hypotheses), ("Provided that", step.conditions)):
        if statements:
            yield f'<p class="needs">{lead} {"; ".join(map(flowing, statements))}.</p>'
    yield "</div>"
    if step.counterexample:
        yield _counterexample(step.counterexample)
    yield "</div>"


def _counterexample(example: Counterexample) -> str:
    values = "".join(
        f"<li>{mathml(f'{name} = {_value(value)}')}</li>" for name, value in example.values.items()
    )
    sides = "".join(
        f"<li>{side} side {mathml('{} = ' + _value(value))}</li>"
        for side, value in (("left", example.left), ("right", example.right))
    )
    return f"<aside><h3>Counterexample</h3><ul>{values}</ul><ul>{sides}</ul></aside>"


def _value(value: Value) -> str:
    if isinstance(value, str):
        return value
    rows = (row if isinstance(row, str) else " & ".join(row) for row in value)
    return r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"
