"""To and from SymPy. Its expressions are taken as received, with whatever it has simplified."""

from derivations.terms.sympy_bridge.inward import Translator, from_sympy
from derivations.terms.sympy_bridge.outward import to_sympy

__all__ = ["Translator", "from_sympy", "to_sympy"]
