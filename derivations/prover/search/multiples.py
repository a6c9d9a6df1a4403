"""The multiples of known facts that hold a given monomial: the rows of every linear search."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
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
from derivations.kernel.signs import NIL, NOT_ZERO
from derivations.prover.search.matching import (
    Contraction,
    as_pattern,
    as_target,
    divide,
    embeddings,
    weight,
    with_conditions_dropped,
)

Row = tuple[Part, Poly]
"""A multiple of a fact, and its value."""


@dataclass(frozen=True, eq=False)
class Pattern:
    fact: Fact
    network: Contraction
    heaviest: Exponent
    """The weight of the fact's heaviest monomial."""
    rise: Exponent
    """How much heavier that is than this."""
    needs: frozenset[Head]
    """Without these a monomial cannot hold it."""


def times(part: Part, factor: fmpq | int) -> Part:
    return Part(part.fact, scale(part.multiplier, factor), part.names, part.summed)


def _spans_the_ones(fact: Fact) -> bool:
    kinds = {atom[0].kind for monomial in fact.poly for atom, _ in monomial if atom[1]}
    return fact.signs == NIL and len(variables(fact.poly)) == 1 and kinds == {"sum"}


class Multiples:
    """All the searches of an attempt share what this works out, until a sign is learnt."""

    def __init__(self, proof: Proof) -> None:
        self.algebra = proof.algebra
        self._targets: dict[Monomial, Contraction] = {}
        self._holding: dict[tuple[Monomial, Pattern], dict[object, Part]] = {}
        self._rows: dict[object, Row] = {}
        self._patterns: dict[Fact, list[Pattern]] = {}
        self.weight = cache(weight)
        self._free = cache(lambda fact: variables(fact.poly))

    def patterns(self, fact: Fact) -> list[Pattern]:
        if fact not in self._patterns:
            self._patterns[fact] = self._patterns_of(fact)
        return self._patterns[fact]

    def _patterns_of(self, fact: Fact) -> list[Pattern]:
        self.algebra.spend(len(fact.poly))
        heaviest = max(map(self.weight, fact.poly), default=0)
        return [
            Pattern(fact, network, heaviest, heaviest - self.weight(m), self._needed(network))
            for m in fact.poly
            for network in with_conditions_dropped(as_pattern(self.algebra, m))
        ]

    def _needed(self, network: Contraction) -> frozenset[Head]:
        factors = network.linked + network.closed
        return frozenset(atom[0] for atom, _ in factors if not self.is_unit(atom))

    def fitting(self, monomial: Monomial, patterns: Sequence[Pattern]) -> list[Pattern]:
        """A quick sieve of the patterns that the monomial may hold."""
        self.algebra.spend(len(patterns) // 64)
        heads = {atom[0] for atom, _ in monomial}
        heads |= {a[0] for h in heads if h.kind == "sum" for m in h.bodies[0] for a, _ in m}
        return [pattern for pattern in patterns if pattern.needs <= heads]

    def is_unit(self, atom: Atom) -> bool:
        return 0 not in self.algebra.signs.of_power(atom, quietly=True)

    def holding(
        self, monomial: Monomial, pattern: Pattern, seen: set[object], *, signed: bool = False
    ) -> list[Row]:
        """Those that are not among the ones `seen`, which they then join.

        If they must be `signed`, only those whose multiplier is on one side of zero.
        """
        self.algebra.spend(1)
        if (named := self._holding.get((monomial, pattern))) is None:
            named = {}
            for part in self._all_holding(monomial, pattern):
                named.setdefault(self._name(part), part)
            self._holding[monomial, pattern] = named
        new = [
            self._row(name, part)
            for name, part in named.items()
            if name not in seen and not (signed and self.algebra.sign(part.multiplier) >= NOT_ZERO)
        ]
        seen.update(named)
        return new

    def _row(self, name: object, part: Part) -> Row:
        algebra = self.algebra
        if (row := self._rows.get(name)) is None:
            term = algebra.multiply(part.multiplier, algebra.rename(part.fact.poly, part.names))
            row = self._rows[name] = part, algebra.total(term, part.summed)
        algebra.spend(1 + len(row[1]) // 4)
        return row

    def _name(self, part: Part) -> object:
        """A stand-in for the fact names the row, at the price of one monomial."""
        if not self._free(part.fact):
            return part.fact, *part.multiplier
        places = [part.names[v] for v in self._free(part.fact)]
        mark = ((self.algebra.atom("symbol", places, (part.fact,)), 1),)
        marked = {merge(m + mark): c for m, c in part.multiplier.items()}
        return tuple(self.algebra.total(marked, part.summed))

    def _all_holding(self, monomial: Monomial, pattern: Pattern) -> Iterator[Part]:
        fact, network = pattern.fact, pattern.network
        free = self._free(fact)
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
