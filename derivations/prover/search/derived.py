"""Rules that follow from the kernel's, and so need no trust."""

from __future__ import annotations

from collections.abc import Sequence

from derivations.kernel import Part, Proof
from derivations.kernel.polynomials import (
    UNIT,
    ZERO,
    Atom,
    Head,
    Var,
    add,
    constant,
    merge,
    require,
    scale,
    single,
    subtract,
)
from derivations.kernel.premises import Fact
from derivations.kernel.proof import Rewrite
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


def solved(proof: Proof, fact: Fact, atom: Atom) -> Rewrite:
    """From c·atom + rest = 0, with c not zero, write −rest/c for the atom everywhere."""
    algebra, (head, indices) = proof.algebra, atom
    holding = {m: c for m, c in fact.poly.items() if (atom, 1) in m}
    coefficient = {merge((*m, (atom, -1))): c for m, c in holding.items()}
    names = dict(zip(indices, head.parameters, strict=True))
    reciprocal = algebra.rename(algebra.power(coefficient, -1), names)
    zero = proof.combine([Part(fact, scale(reciprocal, -1), names)])
    own = single((head, head.parameters))
    if any(part == head for monomial in add([zero.poly, own]) for (part, _), _ in monomial):
        # The normal form does not cancel c against 1/c by itself.
        value = algebra.multiply(algebra.rename(subtract(holding, fact.poly), names), reciprocal)
        zero = proof.both(proof.evident(subtract(value, own)), zero)
    return proof.replace(head, zero)


def symmetrised(proof: Proof, fact: Fact, head: Head) -> Rewrite:
    """From A(.., i, j) = A(.., j, i), whatever the indices are called."""
    (((_, indices), _),), coefficient = next(iter(fact.poly.items()))
    names = dict(zip(indices, head.parameters, strict=True))
    zero, last = proof.combine([Part(fact, constant(1 / coefficient), names)]), len(indices) - 1
    return proof.symmetrise(head, (*range(last - 1), last, last - 1), zero)


def refreshed(proof: Proof) -> Rewrite:
    """Any rewrite brings the signs learnt so far to bear, even that of π as π + 0."""
    return proof.replace(proof.algebra.atom("pi")[0], proof.evident(ZERO))


def _apart(proof: Proof, pairs: dict[Var, Var]) -> Fact:
    same = proof.algebra.multiply(*(proof.algebra.delta(*pair) for pair in pairs.items()))
    return proof.square(subtract(UNIT, same))
