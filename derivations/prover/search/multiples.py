"""The multiples of known facts that hold a given monomial: the rows of every linear search."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from flint import fmpq

from derivations.kernel import Part, Proof
from derivations.kernel.polynomials import (
    LENGTHS,
    Atom,
    Exponent,
    Head,
    Monomial,
    Poly,
    Var,
    merge,
    scale,
    variables,
)
from derivations.kernel.premises import Fact
from derivations.kernel.signs import NIL
from derivations.prover.search.matching import (
    Contraction,
    as_pattern,
    as_target,
    divide,
    embeddings,
    weight,
    with_conditions_dropped,
)


@dataclass(frozen=True)
class Pattern:
    fact: Fact
    network: Contraction
    rise: Exponent
    """How much heavier the fact's heaviest monomial is."""
    needs: frozenset[Head]
    """Without these a monomial cannot hold it."""


def times(part: Part, factor: fmpq | int) -> Part:
    return Part(part.fact, scale(part.multiplier, factor), part.names, part.summed)


def _spans_the_ones(fact: Fact) -> bool:
    kinds = {atom[0].kind for monomial in fact.poly for atom, _ in monomial if atom[1]}
    return fact.signs == NIL and len(variables(fact.poly)) == 1 and kinds == {"sum"}


class Multiples:
    def __init__(self, proof: Proof) -> None:
        self.algebra = proof.algebra
        self._targets: dict[Monomial, Contraction] = {}
        self._seen: set[object] = set()

    def patterns(self, fact: Fact) -> list[Pattern]:
        heaviest = max(map(weight, fact.poly), default=0)
        return [
            Pattern(fact, network, heaviest - weight(m), self._needed(network))
            for m in fact.poly
            for network in with_conditions_dropped(as_pattern(self.algebra, m))
        ]

    def _needed(self, network: Contraction) -> frozenset[Head]:
        factors = network.linked + network.closed
        return frozenset(atom[0] for atom, _ in factors if not self.is_unit(atom))

    def fitting(self, monomial: Monomial, patterns: Iterable[Pattern]) -> list[Pattern]:
        """A quick sieve of the patterns that the monomial may hold."""
        heads = {atom[0] for atom, _ in monomial}
        heads |= {a[0] for h in heads if h.kind == "sum" for m in h.bodies[0] for a, _ in m}
        return [pattern for pattern in patterns if pattern.needs <= heads]

    def value(self, part: Part) -> Poly:
        algebra = self.algebra
        row = algebra.multiply(part.multiplier, algebra.rename(part.fact.poly, part.names))
        return algebra.total(row, part.summed)

    def is_unit(self, atom: Atom) -> bool:
        return 0 not in self.algebra.signs.of_power(atom, quietly=True)

    def holding(self, monomial: Monomial, pattern: Pattern) -> Iterator[Part]:
        """Those that have not been given before."""
        self.algebra.spend(1)
        for part in self._all_holding(monomial, pattern):
            # A stand-in for the fact names the row, at the price of one monomial.
            places = [part.names[v] for v in variables(part.fact.poly)]
            mark = ((self.algebra.atom("symbol", places, (part.fact,)), 1),)
            marked = {merge(m + mark): c for m, c in part.multiplier.items()}
            name = tuple(self.algebra.total(marked, part.summed))
            if name not in self._seen:
                self._seen.add(name)
                yield part

    def _all_holding(self, monomial: Monomial, pattern: Pattern) -> Iterator[Part]:
        fact, network = pattern.fact, pattern.network
        free = variables(fact.poly)
        if not free:
            if (rest := divide(monomial, network.closed, self.is_unit)) is not None:
                yield Part(fact, {rest: fmpq(1)})
            return
        # Every monomial holds a constant. As the 1 of Xz = 1, it is worth placing under a sum.
        is_constant = not network.linked and all(self.is_unit(atom) for atom, _ in network.closed)
        if is_constant and not _spans_the_ones(fact):
            return
        if monomial not in self._targets:
            self._targets[monomial] = as_target(self.algebra, monomial)
        target = self._targets[monomial]
        if (outside := divide(target.closed, network.closed, self.is_unit)) is None:
            return
        present = variables([target.linked])
        for names, inside, summed in embeddings(network, target, self.is_unit):
            self.algebra.spend(len(target.linked))
            missing = [v for v in free if v not in names]
            usable = [v for v in present if v in summed or v not in target.bound]
            for choice in product(*(self._choices(v, usable) for v in missing)):
                extra = [v for v in choice if v not in usable]
                counts = [self.algebra.size(self.algebra.length(v)) for v in extra]
                if all(len(count) == 1 for count in counts) and not (is_constant and extra):
                    shares = [self.algebra.power(count, -1) for count in counts]
                    rest_poly = self.algebra.multiply({merge(outside + inside): fmpq(1)}, *shares)
                    whole = {**names, **dict(zip(missing, choice, strict=True))}
                    yield Part(fact, rest_poly, {v: whole[v] for v in free}, summed + extra)

    def _choices(self, variable: Var, usable: list[Var]) -> list[Var]:
        """An index that the pattern leaves open is one of the target's, or is averaged over."""
        alike = [v for v in usable if v % LENGTHS == variable % LENGTHS]
        return [*alike, self.algebra.fresh(variable)]
