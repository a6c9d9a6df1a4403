"""Finding points at which statements hold. Whatever is proposed here, the evaluator checks."""

from derivations.prover.points.finding import Finder, Sweep
from derivations.prover.points.problem import PointProblem, Style, connected

__all__ = ["Finder", "PointProblem", "Style", "Sweep", "connected"]
