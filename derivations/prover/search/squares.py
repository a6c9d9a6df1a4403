"""Things that are not negative and may have to do with a goal: squares, forms and tangents."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import combinations, combinations_with_replacement

from flint import fmpq

from derivations import terms as t
from derivations.kernel import Part, Refused
from derivations.kernel.intern import COLUMN, ROW, with_serial
from derivations.kernel.matrices import Matrix
from derivations.kernel.polynomials import (
    UNIT,
    Monomial,
    Poly,
    Var,
    add,
    merge,
    scale,
    single,
    subtract,
    variables,
)
from derivations.kernel.premises import Fact
from derivations.kernel.signs import NOT_NEGATIVE
from derivations.prover.search.derived import other_summands
from derivations.prover.search.knowledge import FactBase
from derivations.prover.search.matching import exponential_part, heads_in, is_logarithm

_MOST_PAIRED = 9


class Squares:
    def __init__(self, known: FactBase, written: Sequence[t.Term]) -> None:
        self.known, self.proof, self.algebra = known, known.proof, known.algebra
        self._written = written

    @cached_property
    def vectors(self) -> list[Poly]:
        """The entries of what the author squares, or multiplies from both sides."""
        found: list[Poly] = []
        for term in (part for whole in self._written for part in _squared_in(whole)):
            with suppress(Refused):
                for places in self.proof.lowering.each_value(t.free_indices(term)):
                    found += map(
                        self.known.rewritten, self.proof.lowering.matrix(term, places).flat
                    )
        return self._distinct(found)

    @cached_property
    def cauchy_schwarz(self) -> list[Fact]:
        """For each two written vectors, or a matrix and a vector, along an index they share."""
        algebra, found = self.algebra, []
        for first, second in combinations(self.vectors[:_MOST_PAIRED], 2):
            first, second = sorted((first, second), key=lambda u: -len(variables(u)))
            own = variables(second)
            for index in variables(first) if len(own) == 1 else ():
                if algebra.length(index) == algebra.length(own[0]):
                    minor = self._minor(first, algebra.rename(second, {own[0]: index}), [index])
                    for square in self._facts(self.proof.square, [minor]):
                        found.append(self.proof.combine([Part(square, summed=variables(minor))]))
        return found

    def _distinct(self, polys: Sequence[Poly]) -> list[Poly]:
        """With the same names for their indices, so that two of them line up."""
        kept: list[Poly] = []
        for poly in polys:
            if len(free := variables(poly)) <= 2 and set(poly) - {()}:
                names = {v: with_serial(s, v) for v, s in zip(free, (ROW, COLUMN), strict=False)}
                poly = self.algebra.rename(poly, names)
                if poly not in kept and scale(poly, -1) not in kept:
                    kept.append(poly)
        return kept

    def around(self, *polys: Poly) -> list[Poly]:
        """The written vectors, and those that the polynomials hold the squares of."""
        return self._distinct([*self.vectors, *(u for poly in polys for u in self._halves(poly))])

    def likeliest(self, goal: Poly) -> list[Fact]:
        """The squares of the written vectors that touch the goal, and of their differences."""
        heads = set(heads_in(goal))
        vectors = [u for u in self.vectors[:_MOST_PAIRED] if not heads.isdisjoint(heads_in(u))]
        gaps = [subtract(u, v) for u, v in combinations(vectors, 2) if _line_up(u, v)]
        return list(self._facts(self.proof.square, [*vectors, *gaps]))

    @staticmethod
    def _facts(rule: Callable[[Poly], Fact], polys: Sequence[Poly]) -> Iterator[Fact]:
        """What the rule gives, for those of the polynomials that are known to be defined."""
        for poly in polys:
            with suppress(Refused):
                yield rule(poly)

    def candidates(self, goal: Poly, depth: int) -> list[Fact]:
        """More of them, and less likely ones, at a greater depth."""
        vectors = self.around(goal)
        polys = list(vectors)
        pairs = list(combinations(vectors[:_MOST_PAIRED], 2))
        aligned = [(u, v) for u, v in pairs if _line_up(u, v)]
        if depth > 0:
            polys += [subtract(u, v) for u, v in aligned]
        if depth > 1:
            polys += [add([u, v]) for u, v in aligned]
            polys += [self._minor(u, v) for u, v in [*aligned, *((u, UNIT) for u in vectors)]]
        facts = list(self._facts(self.proof.square, polys))
        facts += [fact for poly in polys for fact in self._forms(poly)]
        facts += self._facts(self.proof.tangent, self._exponents(goal))
        if depth > 1:
            facts += self._products(facts[: len(vectors)]) + list(self._summands(goal))
        return facts

    def _halves(self, goal: Poly) -> list[Poly]:
        """What a monomial of the goal is the square of, or the summed square of."""
        found: list[Poly] = []
        for head in heads_in(goal):
            if head.kind == "symbol" or (head.kind == "sum" and not head.parameters):
                found.append(single((head, head.parameters)))
            if head.kind == "sum":
                found += self._cut_in_two(next(iter(head.bodies[0])), head.bound)
            if head.kind == "abs":
                found.append(self.algebra.absolute(head.bodies[0], Fraction(1, 2)))
        return sorted(found, key=lambda poly: not variables(poly))

    def _cut_in_two(self, summand: Monomial, bound: Sequence[Var]) -> Iterator[Poly]:
        """The part of a sum that hangs on one side of an index at which only two parts meet."""
        for cut in bound:
            touching = [factor for factor in summand if cut in factor[0][1]]
            side, size = touching[:1], 0
            while len(touching) == 2 and len(side) > size:
                size, inner = len(side), set(variables([tuple(side)])) - {cut}
                side += [f for f in summand if f not in side and inner & set(f[0][1])]
            if size > 1 and 2 * size == len(summand):
                yield self.algebra.total({merge(side): fmpq(1)}, sorted(inner & set(bound)))

    def _minor(self, first: Poly, second: Poly, along: Sequence[Var] = ()) -> Poly:
        """uᵢvⱼ − uⱼvᵢ, whose square gives the inequality of Cauchy and Schwarz."""
        algebra = self.algebra
        names = {v: algebra.fresh(v) for v in along or variables(first, second)}
        one = algebra.multiply(first, algebra.rename(second, names))
        return subtract(one, algebra.multiply(second, algebra.rename(first, names)))

    def _forms(self, poly: Poly) -> Iterator[Fact]:
        algebra = self.algebra
        for definite in self.proof.definite:
            rows = definite.matrix.rows
            if len(rows) != 1 or variables(poly) != [algebra.row(rows[0])]:
                continue
            vector = Matrix(rows, (t.ONE,), ((poly,),))
            vectors = [vector]
            if any(head.kind == "inverse" for head in self.known.heads()):
                inverse = algebra.inverse(definite.matrix).map(self.known.rewritten)
                vectors.append(algebra.chain(inverse, vector))
            for each in vectors:
                with suppress(Refused):
                    form = self.proof.quadratic_form(definite, each, each is vector)
                    yield self.known.current(form)

    def _exponents(self, goal: Poly) -> list[Poly]:
        """Each u for which exp u ≥ 1 + u speaks of the logarithms and exponentials at hand."""
        polys = [goal, *(fact.poly for fact in self.known.facts)]
        logs = [single((h, h.parameters)) for h in heads_in(*polys) if h.kind == "log"]
        logs += [{m: c for m, c in p.items() if is_logarithm(m)} for p in polys]
        powers = [exponential_part(m) for p in polys for m in p]
        logs += [self.algebra.log({power: fmpq(1)}) for power in powers if power]
        singles = self._distinct(logs)[:_MOST_PAIRED]
        found = singles + [subtract(u, v) for u, v in combinations(singles, 2)]
        sizes = [{m: fmpq(1)} for m in goal if is_logarithm(m) and not variables([m])]
        found += [add([u, size]) for u in singles if variables(u) for size in sizes]
        return [scale(u, sign) for u in found for sign in (1, -1)]

    def _products(self, squares: Sequence[Fact]) -> list[Fact]:
        bounds = [fact for fact in self.known.bounds if len(fact.poly) > 1][:_MOST_PAIRED]
        pairs = [*combinations_with_replacement(bounds, 2)]
        pairs += [(bound, square) for bound in bounds for square in squares[:_MOST_PAIRED]]
        return [self.proof.multiply(*pair) for pair in pairs]

    def _summands(self, goal: Poly) -> Iterator[Fact]:
        for head in heads_in(goal):
            if head.kind == "sum":
                with suppress(Refused):
                    term = self.proof.evident(head.bodies[0])
                    if not term.signs <= NOT_NEGATIVE:
                        continue
                    yield (others := other_summands(self.proof, term, head.bound))
                    yield self.proof.multiply(others, term)


def _line_up(first: Poly, second: Poly) -> bool:
    one, other = variables(first), variables(second)
    return one == other or not one or not other


def _squared_in(term: t.Term) -> Iterator[t.Term]:
    if isinstance(term, t.Norm):
        yield term.argument
    elif isinstance(term, t.Power) and t.constant_value(term.exponent) == 2:
        if not isinstance(term.base, t.Norm):
            yield term.base
    elif isinstance(term, t.Power) and t.constant_value(term.exponent) == 4 and term.random:
        yield term.base**2
    elif isinstance(term, t.Mul):
        if term.factors[1:] == term.factors[:1]:
            yield term.factors[0]
        for run in term.chains():
            if len(run) > 1 and (run[0].shape[0], run[-1].shape[1]) == t.SCALAR:
                yield t.Transpose(run[0])
                yield from (t.Mul(tuple(run[k:])) for k in range(len(run) - 1, 0, -1))
