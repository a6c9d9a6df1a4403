"""Which facts of analysis bear on a claim. Each is proposed here, and made by the kernel."""

from derivations.prover.search.analysis.proposing import lemmas

__all__ = ["lemmas"]
