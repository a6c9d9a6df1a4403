"""The search for proofs. It is not trusted: the kernel checks each step that it takes."""

from derivations.prover.search.strategy import contradiction, prove

__all__ = ["contradiction", "prove"]
