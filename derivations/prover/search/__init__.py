"""The search for proofs. It is not trusted: the kernel checks each step that it takes."""

from derivations.prover.search.analysis import may_change_variable
from derivations.prover.search.budget import Budget
from derivations.prover.search.history import History
from derivations.prover.search.relevance import (
    cannot_cancel,
    gives_a_free_value,
    has_a_lone_name,
    relevant,
)
from derivations.prover.search.strategy import contradiction, identities, prove, prove_from_nearest

__all__ = [
    "Budget",
    "History",
    "cannot_cancel",
    "contradiction",
    "gives_a_free_value",
    "has_a_lone_name",
    "identities",
    "may_change_variable",
    "prove",
    "prove_from_nearest",
    "relevant",
]
