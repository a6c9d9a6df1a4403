"""The search for proofs. It is not trusted: the kernel checks each step that it takes."""

from derivations.prover.search.relevance import relevant
from derivations.prover.search.strategy import contradiction, identities, prove, prove_from_nearest

__all__ = ["contradiction", "identities", "prove", "prove_from_nearest", "relevant"]
