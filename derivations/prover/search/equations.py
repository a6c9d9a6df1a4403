"""Proving that a polynomial is zero, as a sum of multiples of the equations in hand."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import combinations, islice

from flint import fmpq

from derivations.kernel import Part, Proof, Refused
from derivations.kernel.polynomials import (
    UNIT,
    Exponent,
    Head,
    Monomial,
    Poly,
    invert,
    merge,
    scale,
    single,
    subtract,
    variables,
)
from derivations.kernel.premises import Fact
from derivations.kernel.signs import NIL
from derivations.prover.search.inverses import Inverses
from derivations.prover.search.knowledge import FactBase
from derivations.prover.search.matching import exponential_part, heads_in, is_logarithm, weight
from derivations.prover.search.span import Span
from derivations.terms.table import FUNCTIONS

Variant = tuple[Poly, Callable[[Fact], Fact]]
"""Another polynomial to prove zero, and the way back from it."""

_MOST_VARIANTS = 12
_FUNCTIONS = ("group", "inverse", "det", "call", "point", "positive", *FUNCTIONS)


class EquationSearch:
    def __init__(self, known: FactBase) -> None:
        self.known, self.proof, self.algebra = known, known.proof, known.algebra
        self._heads_in = cache(lambda *facts: heads_in(*(fact.poly for fact in facts)))
        self._quotient_law = cache(partial(_cancelling, self.proof))

    @cached_property
    def inverses(self) -> Inverses:
        return Inverses(self.known)

    def span(self, *polys: Poly) -> Span:
        facts = [*self.known.equations, *self.inverses.laws]
        heads = sorted({*heads_in(*polys), *self._heads_in(*facts)})
        quotients = [self._quotient_law(h) for h in heads if h.kind == "group" and h.parameters]
        return Span(self.known.multiples, [*facts, *(f for f in quotients if f.signs == NIL)])

    def prove(self, poly: Poly, rounds: int) -> Fact | None:
        above, below = self.algebra.fraction(poly)
        if not above:
            return self.proof.evident(poly)
        variants = self._variants(above)[:_MOST_VARIANTS]
        found = self.span(above).first_spanned([variant for variant, _ in variants], rounds)
        if found is None:
            return None
        fact = variants[found[0]][1](self.proof.combine(found[1]))
        return self.known.multiple(fact, self.algebra.expand(below))

    def by_coefficients(self, poly: Poly, rounds: int) -> Fact | None:
        """Strip the vectors that no equation speaks of: u'Kv = 0 follows from K = 0."""
        bound = set(heads_in(*(fact.poly for fact in (*self.known.equations, *self.inverses.laws))))
        heads = heads_in(poly)
        bound.update(heads_in(*(b for h in heads if h.kind != "sum" for b in h.bodies)))
        vectors = [h for h in heads if h.kind == "symbol" and len(h.parameters) == 1]
        vectors = [head for head in vectors if head not in bound]
        vectors = [head for head in vectors if self.algebra.is_finite(head.parameters[0])]
        return self._stripped(poly, vectors, rounds) if vectors and self.inverses.laws else None

    def _stripped(self, poly: Poly, vectors: Sequence[Head], rounds: int) -> Fact | None:
        """By Euler's rule, what has degree d in v is Σᵢ vᵢ·∂/∂vᵢ of itself, over d."""
        algebra = self.algebra
        head = next((h for h in vectors if h in heads_in(poly)), None)
        if head is None or len(variables(poly)) > 1:
            return self.prove(poly, rounds)
        index = algebra.fresh(head.parameters[0])
        unit = algebra.delta(head.parameters[0], index)
        by_degree: dict[Exponent, dict[Monomial, fmpq]] = {}
        for monomial, coefficient in poly.items():
            degree = sum(k for atom, k in algebra.flatten(monomial)[0] if atom[0] == head)
            by_degree.setdefault(degree, {})[monomial] = coefficient
        parts = []
        for degree, part in by_degree.items():
            slope = algebra.derivation({head: unit}.get)(part) if degree > 0 else part
            others = vectors if degree > 0 else [h for h in vectors if h != head]
            if not (fact := self._stripped(slope, others, rounds)):
                return None
            share = scale(single((head, (index,))), 1 / Fraction(degree or 1))
            parts.append(Part(fact, share, summed=[index]) if degree > 0 else Part(fact))
        fact = self.proof.combine(parts)
        return fact if algebra.is_zero(subtract(fact.poly, poly)) else None

    def logarithms(self) -> Iterator[Fact]:
        """log a = log b, for each a = b that holds an exponential, if the goal has logarithms."""
        algebra, proof = self.algebra, self.proof
        if not any(h.kind == "log" for h in heads_in(*(goal.poly for goal in proof.goals))):
            return
        for fact in self.known.equations:
            if len(fact.poly) == 2 and any(map(exponential_part, fact.poly)):
                with suppress(Refused):
                    first, second = (algebra.log({m: c}) for m, c in fact.poly.items())
                    bounds = []
                    for gap in (subtract(first, second), subtract(second, first)):
                        if zero := self.prove(subtract(UNIT, algebra.exp(gap)), _MOST_VARIANTS):
                            bounds.append(proof.combine([Part(proof.tangent(gap)), Part(zero)]))
                    if len(bounds) == 2:
                        yield self.known.pinched(*bounds)

    def lighten_an_argument(self) -> bool:
        """Apply the equations inside the innermost function that they simplify, if there is one."""
        for head in self.known.heads():
            if head.kind in _FUNCTIONS and head not in self.known.eliminated:
                span = self.span(*head.bodies)
                lighter = [span.lightened(body) for body in head.bodies]
                before = sum(weight(m) for body in head.bodies for m in body)
                if sum(weight(m) for rest, _ in lighter for m in rest) < before:
                    zeros = [self.proof.combine(parts) for _, parts in lighter]
                    self.known.eliminated.add(head)
                    self.known.apply(self.proof.congruent(head, zeros))
                    return True
        return False

    def exponentiated(self, rounds: int) -> Iterator[Fact]:
        """exp u = 1, for each u = 0 that speaks of logarithms or of the goals' exponents."""
        yield from map(
            self._raised, (f for f in self.known.equations if any(map(is_logarithm, f.poly)))
        )
        yield from self.equal_exponentials(rounds)

    def equal_exponentials(self, rounds: int) -> Iterator[Fact]:
        parts = {exponential_part(m): None for goal in self.proof.goals for m in goal.poly}
        for first, second in islice(combinations(parts, 2), _MOST_VARIANTS):
            gap = self.algebra.log({merge(first + invert(second)): fmpq(1)})
            if zero := self.prove(gap, rounds) or self.by_coefficients(gap, rounds):
                yield self._raised(zero)

    def _raised(self, zero: Fact) -> Fact:
        """exp u = 1 from u = 0, between its two tangents."""
        proof, value = self.proof, self.algebra.exp(zero.poly)
        above = [Part(proof.tangent(zero.poly)), Part(zero)]
        below = [Part(proof.tangent(scale(zero.poly, -1)), scale(value, -1)), Part(zero, value)]
        return proof.both(proof.combine(above), proof.combine(below))

    def _variants(self, poly: Poly) -> list[Variant]:
        """The goal, then the goal times each invertible matrix and each known denominator."""
        variants: list[Variant] = [(poly, lambda fact: fact)]
        for side in self.inverses.sides(poly):
            matrix, index, flip = side
            back = partial(self.inverses.undone, poly=poly, matrix=matrix, index=index, flip=flip)
            variants.append((self.inverses.multiplied(poly, *side), back))
        for fact in self.known.facts if self.known.equations else ():
            divisor = self.algebra.fraction(fact.poly)[0]
            is_telling = len(divisor) > 1 or any(a[0].kind == "sum" for m in divisor for a, _ in m)
            if 0 not in fact.signs and is_telling and not variables(divisor):
                back = partial(self.known.multiple, multiplier=self.algebra.power(divisor, -1))
                variants.append((self.algebra.multiply(poly, divisor), back))
        return variants


def _cancelling(proof: Proof, group: Head) -> Fact:
    """f · (1/f) = 1, for a denominator that stands under a sum and so cannot be cleared."""
    quotient = proof.algebra.multiply(group.bodies[0], single((group, group.parameters), -1))
    return proof.evident(subtract(quotient, UNIT))
