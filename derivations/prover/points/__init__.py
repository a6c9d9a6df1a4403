"""Finding points at which statements hold. Whatever is proposed here, the evaluator checks."""

from derivations.prover.points.finding import Effort, Finder
from derivations.prover.points.problem import Problem, connected

__all__ = ["Effort", "Finder", "Problem", "connected"]
