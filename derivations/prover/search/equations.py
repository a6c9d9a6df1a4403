"""Proving that a polynomial is zero, as a sum of multiples of the equations in hand."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from derivations.kernel.polynomials import UNIT, Poly, single, subtract, variables
from derivations.kernel.premises import Fact
from derivations.kernel.signs import NIL
from derivations.prover.search.inverses import Inverses
from derivations.prover.search.knowledge import Knowledge
from derivations.prover.search.matching import heads_in
from derivations.prover.search.span import Span

Variant = tuple[Poly, Callable[[Fact], Fact]]
"""Another polynomial to prove zero, and the way back from it."""

_MOST_VARIANTS = 12


class Equations:
    def __init__(self, known: Knowledge) -> None:
        self.known, self.proof, self.algebra = known, known.proof, known.algebra
        self.inverses = Inverses(known)

    def span(self, *polys: Poly) -> Span:
        facts = [*self.known.equations, *self.inverses.laws]
        return Span(self.proof, [*facts, *self._quotient_laws([*polys, *(f.poly for f in facts)])])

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

    def _variants(self, poly: Poly) -> list[Variant]:
        """The goal; times a matrix that it inverts or that is inverted; times a known denominator."""
        variants: list[Variant] = [(poly, lambda fact: fact)]
        for side in self.inverses.sides(poly):
            matrix, index, flip = side
            back = partial(self.inverses.undone, poly=poly, matrix=matrix, index=index, flip=flip)
            variants.append((self.inverses.multiplied(poly, *side), back))
        for fact in self.known.facts if self.known.equations else ():
            divisor = self.algebra.fraction(fact.poly)[0]
            if 0 not in fact.signs and len(divisor) > 1 and not variables(divisor):
                back = partial(self.known.multiple, multiplier=self.algebra.power(divisor, -1))
                variants.append((self.algebra.multiply(poly, divisor), back))
        return variants

    def _quotient_laws(self, polys: Sequence[Poly]) -> list[Fact]:
        """f · (1/f) = 1, for the denominators that stand under a sum and so cannot be cleared."""
        laws = []
        for head in heads_in(*polys):
            if head.kind == "group" and head.parameters:
                quotient = self.algebra.multiply(
                    head.bodies[0], single((head, head.parameters), -1)
                )
                laws.append(self.proof.evident(subtract(quotient, UNIT)))
        return [law for law in laws if law.signs == NIL]
