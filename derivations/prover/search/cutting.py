"""Where to cut each size, so that blocks, partial sums and single entries line up."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from derivations.kernel import Proof
from derivations.terms import Size, Statement


def started(
    claim: Statement, premises: Sequence[Statement], case: Mapping[str, Size], work: int
) -> Proof:
    """A proof whose sizes are cut as its statements call for."""
    return Proof(claim, premises, case, work)
