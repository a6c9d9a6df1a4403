"""Theorems, and the only way to make one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from derivations.kernel.polynomials import Refused
from derivations.kernel.proof import Proof
from derivations.terms import Size, Statement, conditions


@dataclass(frozen=True, init=False)
class Theorem:
    """The statement holds for all sizes and values at which the hypotheses and conditions do."""

    statement: Statement
    hypotheses: tuple[Statement, ...]
    conditions: tuple[Statement, ...]

    def __init__(self, proofs: Sequence[Proof], lemmas: Sequence[Theorem] = ()) -> None:
        """From a finished proof of each case. A premise that is a lemma gives way to its own."""
        claim = proofs[0].claim
        if any(type(proof) is not Proof or proof.goals or proof.claim != claim for proof in proofs):
            raise Refused("the proof is not finished")
        name = next(iter(proofs[0].case), "")
        if [proof.case for proof in proofs] != cases(name, len(proofs) - 1):
            raise Refused("the cases do not cover all sizes")
        hypotheses: list[Statement] = []
        needed = list(conditions(claim))
        proved = {lemma.statement: lemma for lemma in lemmas if type(lemma) is Theorem}
        for proof in proofs:
            for number in sorted(proof.uses | proof.algebra.signs.consulted):
                premise = proof.premises[number]
                lemma = proved.get(premise)
                hypotheses += lemma.hypotheses if lemma else [premise]
                needed += lemma.conditions if lemma else conditions(premise)
        vars(self).update(
            statement=claim,
            hypotheses=tuple(dict.fromkeys(hypotheses)),
            conditions=tuple(dict.fromkeys(needed)),
        )


def cases(name: str, small: int) -> list[dict[str, Size]]:
    """A size is one of the first few numbers, or exceeds them by a size."""
    if not small:
        return [{}]
    values = [*map(Size, range(1, small + 1)), Size.named(name).plus(Size(small))]
    return [{name: value} for value in values]
