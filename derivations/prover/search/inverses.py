"""What inverses contribute, and how to multiply through by a matrix."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from derivations.kernel import Part, Refused
from derivations.kernel.matrices import Matrix
from derivations.kernel.polynomials import Poly, Var, constant, frozen, scale, variables
from derivations.kernel.premises import Fact
from derivations.prover.search.knowledge import FactBase
from derivations.prover.search.matching import heads_in, weight
from derivations.prover.search.span import Span

_STRIPPING_DEPTH = 4
_MOST_STRIPPED = 24
_LONGEST_STRIPPED = 6


@dataclass(frozen=True)
class Invertible:
    """An unpartitioned matrix M, by its entries in `row` and `column`."""

    entry: Poly
    inverse: Poly
    row: Var
    column: Var
    laws: Sequence[Fact]
    """M⁻¹M − I, then MM⁻¹ − I."""


class Inverses:
    def __init__(self, known: FactBase) -> None:
        self.known, self.proof, self.algebra = known, known.proof, known.algebra
        self.laws: list[Fact] = []
        self.invertible: list[Invertible] = []
        seen = set()
        for head in [*known.heads(), *sorted(known.regular)]:
            if head.kind not in ("inverse", "det"):
                continue
            matrix = self.algebra.argument(head)
            if (key := tuple(map(frozen, matrix.flat))) not in seen:
                seen.add(key)
                self._add(matrix)

    def _add(self, matrix: Matrix) -> None:
        algebra = self.algebra
        try:
            laws = self.proof.law("inverse", matrix)
        except Refused:
            return
        inverse = algebra.inverse(matrix)
        if any(self.known.rewritten(block) != block for block in inverse.flat):
            return
        self.laws += laws
        if len(matrix.rows) == 1:
            ((entry, row, column),) = algebra.cells(matrix)
            self.invertible.append(Invertible(entry, inverse.flat[0], row, column, laws))

    def sides(self, poly: Poly) -> Iterator[tuple[Invertible, Var, bool]]:
        """Each matrix that can multiply the polynomial, at which index, and if transposed."""
        members = (each for matrix in self.invertible for each in self._members(matrix, poly))
        for matrix, index in product(members, variables(poly)):
            if self.algebra.length(index) == self.algebra.length(matrix.row):
                yield matrix, index, False
                if self._at(matrix, matrix.entry, matrix.row, matrix.column, True) != matrix.entry:
                    yield matrix, index, True

    def _members(self, matrix: Invertible, poly: Poly) -> Iterator[Invertible]:
        """A matrix of a family, such as Σₖ, at the indices that the polynomial has."""
        algebra = self.algebra
        own = [v for v in variables(matrix.entry) if v not in (matrix.row, matrix.column)]
        fits = ([v for v in variables(poly) if algebra.length(v) == algebra.length(u)] for u in own)
        if not own:
            yield matrix
            return
        for chosen in product(*fits):
            if {matrix.row, matrix.column}.isdisjoint(chosen):
                names = dict(zip(own, chosen, strict=True))
                entry, inverse = (algebra.rename(p, names) for p in (matrix.entry, matrix.inverse))
                laws = [self.proof.combine([Part(law, constant(1), names)]) for law in matrix.laws]
                yield Invertible(entry, inverse, matrix.row, matrix.column, laws)

    def _at(self, matrix: Invertible, entry: Poly, row: Var, column: Var, flip: bool) -> Poly:
        row, column = (column, row) if flip else (row, column)
        return self.algebra.rename(entry, {matrix.row: row, matrix.column: column})

    def multiplied(self, poly: Poly, matrix: Invertible, index: Var, flip: bool) -> Poly:
        algebra, inner = self.algebra, self.algebra.fresh(index)
        factor = self._at(matrix, matrix.entry, index, inner, flip)
        return algebra.total(
            algebra.multiply(factor, algebra.rename(poly, {index: inner})), [inner]
        )

    def undone(self, fact: Fact, poly: Poly, matrix: Invertible, index: Var, flip: bool) -> Fact:
        """From M·poly = 0, poly = M⁻¹(M·poly) − (M⁻¹M − I)·poly = 0."""
        inner = self.algebra.fresh(index)
        back = self._at(matrix, matrix.inverse, index, inner, flip)
        places = (inner, index) if flip else (index, inner)
        names = dict(zip((matrix.row, matrix.column), places, strict=True))
        moved = scale(self.algebra.rename(poly, {index: inner}), -1)
        return self.proof.combine(
            [
                Part(fact, back, {index: inner}, [inner]),
                Part(matrix.laws[flip], moved, names, [inner]),
            ]
        )

    def stripped(self, equations: Sequence[Fact]) -> list[Fact]:
        """Equations that follow by moving an invertible factor to the other side."""
        found: list[Fact] = []
        seen = {frozenset(fact.poly) for fact in equations}
        level = [fact for fact in equations if len(fact.poly) <= _LONGEST_STRIPPED]
        for _ in range(_STRIPPING_DEPTH):
            start = len(found)
            for fact in level:
                for new in self._strip(fact):
                    if new.poly and frozenset(new.poly) not in seen and len(found) < _MOST_STRIPPED:
                        seen.add(frozenset(new.poly))
                        found.append(new)
            level = found[start:]
        return found

    def _strip(self, fact: Fact) -> Iterator[Fact]:
        present = set(heads_in(fact.poly))
        for matrix, index, flip in self.sides(fact.poly):
            for factor, other in ((matrix.inverse, matrix.entry), (matrix.entry, matrix.inverse)):
                if len(matrix.entry) > 1 or not present.issuperset(heads_in(other)):
                    continue
                inner = self.algebra.fresh(index)
                multiplier = self._at(matrix, factor, index, inner, flip)
                longer = Part(fact, multiplier, {index: inner}, [inner])
                poly = self.proof.combine([longer]).poly
                rest, parts = Span(self.known.multiples, matrix.laws).lightened(poly)
                if parts and sum(map(weight, rest)) <= sum(map(weight, fact.poly)):
                    yield self.proof.combine([longer, *parts])
