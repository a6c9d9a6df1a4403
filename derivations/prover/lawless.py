"""A proof with no mean in it, made again with no law.

A page writes y = Xβ + ε of the y that was observed, and log y of a count that happened to be
positive. Neither can hold at every outcome of the law, but the step holds wherever they do.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from derivations.prover.points.pointwise import at_one_outcome, is_of_chance
from derivations.prover.search import Budget, prove
from derivations.terms import Statement, TooLarge

if TYPE_CHECKING:
    from derivations.kernel import Theorem


def without_laws(
    theorem: Theorem, laws: Sequence[Statement]
) -> tuple[Theorem, Sequence[Statement]] | None:
    """The theorem from the supports of its laws alone, and the supports of the other laws."""
    claim, used = theorem.statement, theorem.hypotheses
    given, supports = at_one_outcome(claim, used), at_one_outcome(claim, laws)
    if not any(map(is_of_chance, [*used, *laws])) or any(map(is_of_chance, [*given, *supports])):
        return None
    with suppress(TooLarge):
        if found := prove(claim, given, patient=False, budget=Budget.short()):
            return found, supports
    return None
