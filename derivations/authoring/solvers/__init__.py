"""From a proved derivation to code that runs."""

from derivations.authoring.solvers.solver import Solver, lambdify

__all__ = ["Solver", "lambdify"]
