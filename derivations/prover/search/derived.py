"""Rules that follow from the kernel's, and so need no trust."""

from __future__ import annotations

from collections.abc import Sequence

from derivations.kernel import Part, Proof
from derivations.kernel.polynomials import UNIT, Var, require, subtract
from derivations.kernel.premises import Fact
from derivations.kernel.signs import NOT_NEGATIVE
from derivations.terms import Size


def other_summands(proof: Proof, fact: Fact, over: Sequence[Var]) -> Fact:
    """A sum less one of its terms is Σⱼ (1 − δᵢⱼ)·fⱼ, and 1 − δ is its own square."""
    require(fact.signs <= NOT_NEGATIVE, "a term may be negative")
    names = {v: proof.algebra.fresh(v) for v in over}
    others = proof.multiply(_apart(proof, names), proof.combine([Part(fact, names=names)]))
    return proof.combine([Part(others, summed=[*names.values()])])


def at_least_one(proof: Proof, name: str) -> Fact:
    """n − 1 is Σⱼ (1 − δᵢⱼ)."""
    i, j = (proof.algebra.variable(Size.named(name)) for _ in range(2))
    return proof.combine([Part(_apart(proof, {i: j}), summed=[j])])


def _apart(proof: Proof, pairs: dict[Var, Var]) -> Fact:
    same = proof.algebra.multiply(*(proof.algebra.delta(*pair) for pair in pairs.items()))
    return proof.square(subtract(UNIT, same))
