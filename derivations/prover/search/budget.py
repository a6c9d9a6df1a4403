"""How much work the searches for a proof may take, in products of two monomials."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from sys import maxsize

from derivations import terms as t
from derivations.kernel import Proof, Refused
from derivations.prover.search.attempt import Effort, ProofAttempt
from derivations.prover.search.cutting import started
from derivations.terms import Statement, TooLarge

Case = dict[str, t.Size]
_NORMAL_FORM_WORK = 300_000


@dataclass
class Budget:
    """It is shared by all the attempts that are made with it."""

    left: int = maxsize
    per_attempt: int = maxsize
    per_search: int = maxsize
    """Within an attempt. A thorough attempt is held only to what is left."""
    _attempts: dict[object, tuple[ProofAttempt | None, int]] = field(default_factory=dict)
    """Each with the work that it has been given."""
    _refuted: dict[Statement, list[frozenset[Statement]]] = field(default_factory=dict)

    @staticmethod
    def short() -> Budget:
        """For a page with no directives, where nearly each proof is found at once or never."""
        return Budget(80_000, Effort.GLANCE, 1_500)

    @contextmanager
    def part(self, work: int = maxsize) -> Iterator[None]:
        """Keep back all but this much, and at least half."""
        reserve = self.left - min(work, self.left // 2)
        self.left -= reserve
        try:
            yield
        finally:
            self.left += reserve

    def normal_form(self, claim: Statement) -> Proof | None:
        """The proof that needs no search, which is not charged. TooLarge if it is out of reach."""
        key = claim, ()
        if key not in self._attempts:
            try:
                proof = started(claim, (), {}, _NORMAL_FORM_WORK)
            except Refused:
                self._attempts[key] = None, maxsize
            else:
                self._attempts[key] = ProofAttempt(proof, self.per_search), 0
                proof.algebra.work -= _NORMAL_FORM_WORK
        attempt, _ = self._attempts[key]
        return attempt.proof if attempt and not attempt.proof.goals else None

    @property
    def is_short(self) -> bool:
        return self.per_attempt < maxsize

    def rule_out(self, claim: Statement, premises: Sequence[Statement]) -> None:
        """After a counterexample, no attempt is made from these premises, or from some of them."""
        self._refuted.setdefault(claim, []).append(frozenset(premises))

    def attempt(
        self,
        claim: Statement,
        premises: Sequence[Statement],
        effort: Effort,
        work: int | None = None,
        split: Sequence[Case] = ({},),
    ) -> list[Proof] | None:
        """A finished proof of each case."""
        if any(each.issuperset(premises) for each in self._refuted.get(claim, ())):
            return None
        most = self.left // 2 if effort == Effort.THOROUGH else self.per_attempt
        proofs = []
        for case in split:
            proof = self._in_case(claim, premises, case, effort, min(work or effort, most))
            if proof is None:
                return None
            proofs.append(proof)
        return proofs

    def _in_case(
        self, claim: Statement, premises: Sequence[Statement], case: Case, effort: Effort, work: int
    ) -> Proof | None:
        """An earlier attempt is taken up where it ended, unless it was short of work."""
        key, work = (claim, (*premises,), *case.items()), min(work, self.left)
        attempt, had = self._attempts.get(key, (None, 0))
        if attempt is None or attempt.was_short:
            if work > had:
                attempt, had = None, work
                try:
                    attempt = ProofAttempt(started(claim, premises, case, work), self.per_search)
                    self.left -= work - attempt.algebra.work
                except TooLarge:
                    self.left -= work
                except Refused:
                    had = maxsize
        elif work > had:
            attempt.algebra.work += work - had
            had = work
        self._attempts[key] = attempt, had
        if attempt is None:
            return None
        before = max(attempt.algebra.work, 0)
        with suppress(Refused, TooLarge):
            attempt.run(effort)
        self.left = max(self.left - before + max(attempt.algebra.work, 0), 0)
        return None if attempt.proof.goals else attempt.proof
