"""Untrusted: the search for certificates and counterexamples, and the verdict that follows."""

from derivations.prover.judging import judge, satisfiable
from derivations.prover.repairs import Repair, repair
from derivations.prover.verdict import Counterexample, Verdict

__all__ = ["Counterexample", "Repair", "Verdict", "judge", "repair", "satisfiable"]
