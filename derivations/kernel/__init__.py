"""The trusted code: normal form, differentiation and the rules of inference. It never searches."""

from derivations.kernel.polynomials import Refused
from derivations.kernel.proof import Part, Proof, Theorem, cases

__all__ = ["Part", "Proof", "Refused", "Theorem", "cases"]
