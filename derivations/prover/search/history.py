"""What has been tried for each claim, so that no search is made twice, or in vain."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from derivations.prover.search.attempt import ProofAttempt
from derivations.terms import Statement


class PremiseSets:
    """For each claim, the sets of premises with which something came about."""

    def __init__(self) -> None:
        self._sets: dict[Statement, set[frozenset[Statement]]] = {}

    def add(self, claim: Statement, premises: Iterable[Statement]) -> None:
        self._sets.setdefault(claim, set()).add(frozenset(premises))

    def has_all_of(self, claim: Statement, premises: Iterable[Statement]) -> bool:
        return any(map(frozenset(premises).issubset, self._sets.get(claim, ())))

    def has_more_than(self, claim: Statement, premises: Iterable[Statement]) -> bool:
        own = frozenset(premises)
        return any(own < each for each in self._sets.get(claim, ()))

    def has_fewer_than(self, claim: Statement, premises: Iterable[Statement]) -> bool:
        own = frozenset(premises)
        return any(each < own for each in self._sets.get(claim, ()))

    def has_some_of(self, claim: Statement, premises: Iterable[Statement]) -> bool:
        return any(map(frozenset(premises).issuperset, self._sets.get(claim, ())))


@dataclass
class History:
    attempts: dict[object, tuple[ProofAttempt | None, int]] = field(default_factory=dict)
    """Each with the work that it has been given."""
    refuted: PremiseSets = field(default_factory=PremiseSets)
    exhausted: PremiseSets = field(default_factory=PremiseSets)
    """A brief attempt failed with work to spare."""
    swamped: PremiseSets = field(default_factory=PremiseSets)
    """A brief attempt ran out of work on the premises alone."""
    searched: PremiseSets = field(default_factory=PremiseSets)
    """All the searches failed."""
    borne_out: PremiseSets = field(default_factory=PremiseSets)
    """A glance found points, and the claim failed at none for certain."""
    unmet: PremiseSets = field(default_factory=PremiseSets)
    """A glance found no point."""
