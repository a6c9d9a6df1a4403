"""What `derivations check` found, as a page: each step typeset, and each slip with its proof."""

from __future__ import annotations

import re
from collections.abc import Iterator
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING

from derivations.documents.web import badge, flowing, formula, html_document, mathml
from derivations.printing import latex
from derivations.prover.verdict import Counterexample, Value
from derivations.terms import Symbol

if TYPE_CHECKING:
    from derivations.checker.findings import Finding
    from derivations.checker.report import Report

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
        yield f"<p>{'<em>Warning:</em> ' if step.warning else ''}{_message(step.message)}</p>"
    for lead, statements in (("Uses", step.hypotheses), ("Provided that", step.conditions)):
        if statements:
            yield f'<p class="needs">{lead} {"; ".join(map(flowing, statements))}.</p>'
    yield "</div>"
    if step.counterexample:
        yield _counterexample(step.counterexample)
    yield "</div>"


def _message(text: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text))


def _counterexample(example: Counterexample) -> str:
    values = [_equation(latex(Symbol(name)), value) for name, value in example.values.items()]
    sides = [
        f"left side {_equation('{}', example.left)}",
        f"right side {_equation('{}', example.right)}",
    ]
    if not example.right:
        sides = [f"the matrix {_equation('{}', example.left)}"]
    lists = ("".join(f"<li>{item}</li>" for item in items) for items in (values, sides))
    return f"<aside><h3>Counterexample</h3>{''.join(f'<ul>{each}</ul>' for each in lists)}</aside>"


def _equation(name: str, value: Value) -> str:
    if not isinstance(value, str):
        rows = (row if isinstance(row, str) else " & ".join(row) for row in value)
        value = r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"
    sign = r"\approx" if "≈" in value else "="
    value = re.sub(r"(?<=\d)e\+?(-?\d+)", r" \\times 10^{\1}", value.replace("≈", ""))
    return mathml(f"{name} {sign} {value}")
