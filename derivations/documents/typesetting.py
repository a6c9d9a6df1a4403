"""Steps and derivations as LaTeX and as Markdown."""

from __future__ import annotations

from derivations.documents.as_latex import page_latex
from derivations.documents.as_markdown import page_markdown
from derivations.documents.latex_text import latex_text
from derivations.documents.outline import outline
from derivations.printing import Notation, latex
from derivations.record.derivation import Record
from derivations.record.steps import Step


def step_latex(step: Step, notation: Notation | None = None) -> str:
    """The formula, to go between dollar signs. One that is not proved says so."""
    if step.statement is None:
        return rf"\text{{{latex_text(step.reason)}}}"
    formula = latex(step.statement, notation)
    return rf"{formula} \qquad \text{{({step.status})}}" if step.failed else formula


def derivation_latex(record: Record, notation: Notation | None = None) -> str:
    return page_latex(outline(record, notation))


def derivation_markdown(record: Record, notation: Notation | None = None) -> str:
    return page_markdown(outline(record, notation))
