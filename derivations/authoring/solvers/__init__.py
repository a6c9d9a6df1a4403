"""From a proved derivation to code that runs."""

from derivations.authoring.solvers.checking import CrossCheck, cross_check
from derivations.authoring.solvers.solver import Solver, lambdify

__all__ = ["CrossCheck", "Solver", "cross_check", "lambdify"]
