"""The second opinion: terms as numbers. It shares no code with the kernel's normal form."""

from derivations.evaluator.matrices import Matrix
from derivations.evaluator.point import Point
from derivations.evaluator.reals import Real, Undefined, precisely
from derivations.evaluator.truth import Truth, truth, truth_at
from derivations.evaluator.valuation import Indices, Work

__all__ = [
    "Indices",
    "Matrix",
    "Point",
    "Real",
    "Truth",
    "Undefined",
    "Work",
    "precisely",
    "truth",
    "truth_at",
]
