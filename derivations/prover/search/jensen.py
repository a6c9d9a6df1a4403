"""Jensen's inequality for exp and log, as the weighted total of a tangent."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, permutations

from flint import fmpq

from derivations.kernel import Part, Refused
from derivations.kernel.polynomials import (
    LENGTHS,
    Monomial,
    Poly,
    Var,
    add,
    invert,
    merge,
    relabel,
    scale,
    subtract,
)
from derivations.kernel.premises import Fact
from derivations.prover.search.knowledge import FactBase
from derivations.prover.search.matching import exponential_part, heads_in

_MOST_TOTALS = 4
_MOST_BOUND = 3

Weights = tuple[Monomial, tuple[Var, ...]]
"""Factors that are not negative, and the indices that they are totalled over."""


class Jensen:
    def __init__(self, known: FactBase) -> None:
        self.proof, self.algebra = known.proof, known.algebra
        self._names: dict[tuple[int, int], Var] = {}

    def facts(self, goal: Poly) -> Iterator[Fact]:
        """For each mean of a logarithm or of an exponential in the goal."""
        if not any(head.kind in ("log", "exp") for head in heads_in(goal)):
            return
        algebra = self.algebra
        for (weight, over), body in islice(self._totals(goal).items(), _MOST_TOTALS):
            unit = scale(body, 1 / min(map(abs, body.values())))
            for exponent in (unit, scale(unit, -1)):
                with suppress(Refused):
                    mean = self._mean({weight: fmpq(1)}, algebra.exp(exponent), over)
                    yield self._tangent({weight: fmpq(1)}, exponent, algebra.log(mean), over)
        sums = [head for head in heads_in(goal) if head.kind == "sum"]
        for head in sums[:_MOST_TOTALS]:
            (summand,) = head.bodies[0]
            if powers := exponential_part(summand):
                with suppress(Refused):
                    rest = {merge(summand + invert(powers)): fmpq(1)}
                    exponent = algebra.log({powers: fmpq(1)})
                    centre = self._mean(rest, exponent, head.bound)
                    yield self._tangent(rest, exponent, centre, head.bound)

    def _mean(self, weight: Poly, body: Poly, over: tuple[Var, ...]) -> Poly:
        algebra = self.algebra
        share = algebra.power(algebra.total(weight, over), -1)
        return algebra.multiply(algebra.total(algebra.multiply(weight, body), over), share)

    def _tangent(self, weight: Poly, exponent: Poly, at: Poly, over: tuple[Var, ...]) -> Fact:
        tangent = self.proof.tangent(subtract(exponent, at))
        return self.proof.combine([Part(tangent, weight, summed=over)])

    def _totals(self, goal: Poly) -> dict[Weights, Poly]:
        """The goal's totals, gathered by their weights."""
        found: dict[Weights, Poly] = {}
        for monomial, coefficient in goal.items():
            summand, bound = self.algebra.flatten(monomial)
            signs = self.algebra.signs
            weight = tuple(f for f in summand if -1 not in signs.of_power(*f, quietly=True))
            rest = merge(summand + invert(weight))
            if 0 < len(bound) <= _MOST_BOUND and rest:
                namings = [self._naming(order) for order in permutations(bound)]
                names = min(namings, key=lambda names: relabel(weight, names))
                key = relabel(weight, names), tuple(sorted(names.values()))
                found[key] = add([found.get(key, {}), {relabel(rest, names): coefficient}])
        return {key: body for key, body in found.items() if body}

    def _naming(self, bound: tuple[Var, ...]) -> dict[Var, Var]:
        """The same names for the first, second and third index of any total."""
        return {
            v: self._names.setdefault((place, v % LENGTHS), self.algebra.fresh(v))
            for place, v in enumerate(bound)
        }
