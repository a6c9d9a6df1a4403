"""Which facts of analysis bear on a claim. Each is proposed here, and made by the kernel."""

from derivations.prover.search.analysis.proposing import lemmas, may_change_variable

__all__ = ["lemmas", "may_change_variable"]
