"""Terms and statements as LaTeX and as Unicode, in the author's order."""

from derivations.terms.printing.as_latex import LatexPrinter
from derivations.terms.printing.notation import Notation
from derivations.terms.statements import Statement
from derivations.terms.tree import Term

__all__ = ["Notation", "latex"]


def latex(item: Term | Statement, notation: Notation | None = None) -> str:
    return LatexPrinter([item], notation).item(item)
