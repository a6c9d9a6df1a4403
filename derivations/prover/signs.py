"""The sign of a term under hypotheses, as far as the kernel shows it with little search."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from derivations.prover.search.strategy import prove_at_a_glance
from derivations.terms import Statement


def is_evident(claim: Statement, hypotheses: Iterable[Statement] = ()) -> bool:
    """Whether it holds wherever it is defined and the hypotheses hold. False means "not shown"."""
    return _is_evident(claim, tuple(hypotheses))


@lru_cache(maxsize=4096)
def _is_evident(claim: Statement, hypotheses: tuple[Statement, ...]) -> bool:
    return claim in hypotheses or prove_at_a_glance(claim, hypotheses) is not None
