"""From SymPy. Its expressions are taken as received, with whatever it has simplified."""

from derivations.readers.sympy.expressions import Translator, from_sympy

__all__ = ["Translator", "from_sympy"]
