"""Writing a derivation in Python, and verifying a single claim."""

from derivations.terms import Term
from derivations.terms.building import FOREIGN_READERS


def _from_sympy(expression: object) -> Term:
    from derivations.readers.sympy import from_sympy

    return from_sympy(expression)


FOREIGN_READERS["sympy"] = _from_sympy
