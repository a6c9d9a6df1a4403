"""The second opinion: terms as numbers. It shares no code with the kernel's normal form."""

from derivations.prover.evaluation.matrices import Matrix
from derivations.prover.evaluation.point import Indices, Point, Work
from derivations.prover.evaluation.reals import Real, Undefined, precisely
from derivations.prover.evaluation.truth import Truth, truth, truth_at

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
