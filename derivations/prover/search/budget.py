"""How much work the searches for a proof may take, in products of two monomials."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from sys import maxsize

from derivations import terms as t
from derivations.kernel import Proof, Refused
from derivations.prover.search.attempt import Effort, ProofAttempt
from derivations.terms import Statement, TooLarge


@dataclass
class Budget:
    """It is shared by all the attempts that are made with it."""

    left: int = maxsize
    per_attempt: int = maxsize
    per_search: int = maxsize
    """Within an attempt. A thorough attempt is held only to what is left."""
    _failed: set[object] = field(default_factory=set)

    @staticmethod
    def short() -> Budget:
        """For a step of prose, where nearly every proof that is found at all is found at once."""
        return Budget(80_000, 14_000, 4_000)

    @contextmanager
    def part(self, work: int = maxsize) -> Iterator[None]:
        """Keep back all but this much, and at least half."""
        reserve = self.left - min(work, self.left // 2)
        self.left -= reserve
        try:
            yield
        finally:
            self.left += reserve

    def attempt(
        self,
        claim: Statement,
        premises: Sequence[Statement],
        effort: Effort,
        work: int | None = None,
        split: Sequence[dict[str, t.Size]] = ({},),
    ) -> list[Proof] | None:
        """A finished proof of each case."""
        key = claim, (*premises,), effort, work, *((*case.items(),) for case in split)
        if key in self._failed:
            return None
        is_thorough = effort == Effort.THOROUGH
        most = min(work or effort, self.left // 2 if is_thorough else self.per_attempt)
        proofs = []
        for case in split:
            allowed = min(most, self.left)
            self.left -= allowed
            try:
                proofs.append(proof := Proof(claim, premises, case, allowed))
                if proof.goals:
                    ProofAttempt(proof, self.per_search).run(effort)
            except Refused:
                self.left += allowed
                break
            except TooLarge:
                break
            self.left += max(proof.algebra.work, 0)
            if proof.goals:
                break
        else:
            return proofs
        self._failed.add(key)
        return None
