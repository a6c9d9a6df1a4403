"""Terms and statements as LaTeX and as Unicode, in the author's order."""

from functools import lru_cache

from derivations.printing import names
from derivations.printing.as_latex import LatexPrinter
from derivations.printing.as_plain import PlainPrinter
from derivations.printing.breaking import break_lines
from derivations.printing.notation import TRANSPOSE_SIGNS, Notation
from derivations.terms.statements import Statement
from derivations.terms.tree import Term

__all__ = ["TRANSPOSE_SIGNS", "Notation", "break_lines", "latex", "plain", "plain_name"]


def latex(item: Term | Statement, notation: Notation | None = None) -> str:
    return LatexPrinter([item], notation).item(item) if notation else _usual_latex(item)


@lru_cache(maxsize=2048)  # A page's hypotheses and symbols are printed for step after step.
def _usual_latex(item: Term | Statement) -> str:
    return LatexPrinter([item], None).item(item)


def plain(item: Term | Statement, notation: Notation | None = None) -> str:
    return PlainPrinter([item], notation).item(item)


def plain_name(name: str) -> str:
    """β₀ for `\\beta_0`."""
    return names.to_plain(names.parse(name))
