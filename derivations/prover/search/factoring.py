"""Products of square matrices: the factors of an invertible one are invertible."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from derivations.kernel import Part, Refused
from derivations.kernel.matrices import Matrix
from derivations.kernel.polynomials import LENGTHS, Poly, constant, variables
from derivations.kernel.premises import Fact
from derivations.prover.search.knowledge import Knowledge
from derivations.prover.search.matching import cuts, heads_in
from derivations.prover.search.span import Span


class Factoring:
    def __init__(self, known: Knowledge) -> None:
        self.known, self.proof, self.algebra = known, known.proof, known.algebra

    def of_inverses(self) -> Iterator[Fact]:
        """(LR)⁻¹ = R⁻¹L⁻¹, for each inverse of such a product."""
        for head in self.known.heads():
            if head.kind == "inverse" and head not in self.known.eliminated:
                with suppress(Refused):
                    yield from self._reversed(self.algebra.argument(head))

    def of_equations(self) -> Iterator[Fact]:
        """The determinant law for each product that an equation of two terms speaks of."""
        algebra = self.algebra
        for fact in self.known.equations:
            free = variables(fact.poly)
            if len(fact.poly) == len(free) == 2 and free[0] % LENGTHS == free[1] % LENGTHS:
                size = algebra.length(free[0])
                names = {free[0]: algebra.row(size), free[1]: algebra.column(size)}
                sides = algebra.rename(fact.poly, names)
                if fact not in self.known.spent:
                    for monomial in sides:
                        side = Matrix.square((size,), [{monomial: fmpq(1)}])
                        yield from (self._using(fact, law) for law in self._determinants(side))

    def _determinants(self, matrix: Matrix) -> Iterator[Fact]:
        if halves := self._halves(matrix):
            yield from self.proof.law("product", *halves)
            for half in halves:
                yield from self._determinants(half)

    def _using(self, equation: Fact, law: Fact) -> Fact:
        """The law, with the equation applied inside its determinants."""
        for head in heads_in(law.poly):
            if head.kind == "det" and len(head.bodies) == 1:
                _, parts = Span(self.proof, [equation]).lightened(head.bodies[0])
                if parts:
                    rule = self.proof.congruent(head, [self.proof.combine(parts)])
                    law = self.proof.rewrite(law, rule)
        return law

    def _halves(self, matrix: Matrix) -> tuple[Matrix, Matrix] | None:
        algebra = self.algebra
        (entry, row, column), *others = algebra.cells(matrix)
        if others or len(entry) != 1:
            return None
        for cut, *sides in cuts(algebra, entry):
            first, second = sides if row in variables(sides[0]) else sides[::-1]
            ends = variables(first), variables(second)
            if cut % LENGTHS == row % LENGTHS and ends == ([row, cut], [column, cut]):
                left, right = (
                    algebra.rename(first, {cut: column}),
                    algebra.rename(second, {cut: row}),
                )
                halves = Matrix.square(matrix.rows, [left]), Matrix.square(matrix.rows, [right])
                if algebra.chain(*halves) == matrix:
                    return halves
        return None

    def _reversed(self, matrix: Matrix) -> Iterator[Fact]:
        """With N = (LR)⁻¹: N − R⁻¹L⁻¹ = (NLR − I)R⁻¹L⁻¹ − NL(RR⁻¹ − I)L⁻¹ − N(LL⁻¹ − I)."""
        if not (halves := self._halves(matrix)):
            return
        algebra, proof, (left, right) = self.algebra, self.proof, halves
        (law,) = proof.law("product", left, right)
        whole = proof.evident(algebra.determinant(matrix))
        proof.learn(proof.combine([Part(whole), Part(law, constant(-1))]))
        back, unit = algebra.inverse(matrix), algebra.identity(matrix.rows)
        minus = algebra.scaled(back, constant(-1))
        of_left, of_right = (proof.law("inverse", half)[1] for half in halves)
        undo_left, undo_right = map(algebra.inverse, halves)
        yield law
        yield proof.combine(
            [
                self._between(
                    unit, proof.law("inverse", matrix)[0], algebra.chain(undo_right, undo_left)
                ),
                self._between(algebra.chain(minus, left), of_right, undo_left),
                self._between(minus, of_left, unit),
            ]
        )

    def _between(self, before: Matrix, fact: Fact, after: Matrix) -> Part:
        algebra = self.algebra
        ((entry, row, column),) = algebra.cells(before)
        i, j = algebra.fresh(row), algebra.fresh(column)
        sides: list[Poly] = [
            algebra.rename(entry, {column: i}),
            algebra.rename(after.flat[0], {row: j}),
        ]
        return Part(fact, algebra.multiply(*sides), {row: i, column: j}, [i, j])
