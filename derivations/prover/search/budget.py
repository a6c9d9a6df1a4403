"""How much work the searches for a proof may take, in products of two monomials."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from sys import maxsize

from derivations import terms as t
from derivations.kernel import Proof, Refused
from derivations.kernel.polynomials import Poly
from derivations.prover.search.attempt import Effort, ProofAttempt
from derivations.prover.search.cutting import started
from derivations.prover.search.history import History
from derivations.terms import Statement, TooLarge

Case = dict[str, t.Size]
WHOLE: Sequence[Case] = [{}]
_NORMAL_FORM_WORK = 300_000


@dataclass
class Budget:
    """It is shared by all the attempts that are made with it."""

    left: int = maxsize
    per_attempt: int = maxsize
    per_search: int = maxsize
    """Within an attempt. The searches of a thorough one get a few times as much."""
    history: History = field(default_factory=History)

    @staticmethod
    def short() -> Budget:
        """For a page with no directives, where nearly each proof is found at once or never."""
        return Budget(80_000, 8_000, 750)

    def part(self, work: int = maxsize) -> AbstractContextManager[None]:
        """Keep back all but this much, and at least half."""
        return self.at_most(min(work, self.left // 2))

    @contextmanager
    def at_most(self, work: int) -> Iterator[None]:
        reserve = max(self.left - work, 0)
        self.left -= reserve
        try:
            yield
        finally:
            self.left += reserve

    def normal_form(self, claim: Statement) -> Proof | None:
        """The proof that needs no search, which is not charged. TooLarge if it is out of reach."""
        key = claim, ()
        if key not in self.history.attempts:
            try:
                proof = started(claim, (), {}, _NORMAL_FORM_WORK)
            except Refused:
                self.history.attempts[key] = None, maxsize
            else:
                self.history.attempts[key] = ProofAttempt(proof, self.per_search), 0
                proof.algebra.work -= _NORMAL_FORM_WORK
        attempt, _ = self.history.attempts[key]
        return attempt.proof if attempt and not attempt.proof.goals else None

    @property
    def is_short(self) -> bool:
        return self.per_attempt < maxsize

    def remainders(self, claim: Statement) -> list[Poly]:
        """What its normal form, once that is taken, leaves to be shown."""
        attempt, _ = self.history.attempts.get((claim, ()), (None, 0))
        return [goal.poly for goal in attempt.proof.goals] if attempt else []

    def attempt(
        self,
        claim: Statement,
        premises: Sequence[Statement],
        effort: Effort,
        work: int | None = None,
        split: Sequence[Case] = WHOLE,
    ) -> list[Proof] | None:
        """A finished proof of each case."""
        history = self.history
        if history.refuted.has_all_of(claim, premises):
            return None
        is_routine = self.is_short and effort <= Effort.BRIEF and split == WHOLE
        if is_routine and (
            history.exhausted.has_more_than(claim, premises)
            or history.swamped.has_fewer_than(claim, premises)
        ):
            return None
        most = self.left // 2 if effort == Effort.THOROUGH else self.per_attempt
        proofs = []
        for case in split:
            proof = self._in_case(claim, premises, case, effort, min(work or effort, most))
            if proof is None:
                if is_routine:
                    self._note_failure(claim, premises, effort)
                return None
            proofs.append(proof)
        return proofs

    def _note_failure(
        self, claim: Statement, premises: Sequence[Statement], effort: Effort
    ) -> None:
        attempt, had = self.history.attempts[claim, (*premises,)]
        if attempt is None or attempt.was_swamped:
            if had == self.per_attempt:
                self.history.swamped.add(claim, premises)
        # With more equations a sign may be harder to see, but a zero seldom is.
        elif effort == Effort.BRIEF and not attempt.was_short and getattr(claim, "sign", "") == "=":
            self.history.exhausted.add(claim, premises)

    def _in_case(
        self, claim: Statement, premises: Sequence[Statement], case: Case, effort: Effort, work: int
    ) -> Proof | None:
        """An earlier attempt is taken up where it ended, unless it was short of work."""
        key, work = (claim, (*premises,), *case.items()), min(work, self.left)
        attempt, had = self.history.attempts.get(key, (None, 0))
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
        self.history.attempts[key] = attempt, had
        if attempt is None:
            return None
        before = max(attempt.algebra.work, 0)
        with suppress(Refused, TooLarge):
            attempt.run(effort)
        self.left = max(self.left - before + max(attempt.algebra.work, 0), 0)
        return None if attempt.proof.goals else attempt.proof
