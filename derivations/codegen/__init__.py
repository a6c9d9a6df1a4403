"""From a proved derivation to code that runs."""

from derivations.codegen.cross_checking import CrossCheck, cross_check
from derivations.codegen.solver import Solver, lambdify

__all__ = ["CrossCheck", "Solver", "cross_check", "lambdify"]
