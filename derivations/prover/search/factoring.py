"""Inverses and determinants of square products and of blocks, in terms of those of the parts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from flint import fmpq

from derivations.kernel import Part, Refused
from derivations.kernel.matrices import Matrix, joined
from derivations.kernel.polynomials import LENGTHS, constant, frozen, scale, subtract, variables
from derivations.kernel.premises import Fact
from derivations.prover.search.knowledge import FactBase
from derivations.prover.search.matching import cuts, heads_in
from derivations.prover.search.span import Span
from derivations.terms import ONE

_ROUNDS = 200


class Factoring:
    def __init__(self, known: FactBase) -> None:
        self.known, self.proof, self.algebra = known, known.proof, known.algebra

    def of_inverses(self) -> Iterator[Fact]:
        """(LR)⁻¹ = R⁻¹L⁻¹, for each inverse of such a product."""
        for head in self.known.heads():
            if head.kind == "inverse" and head not in self.known.eliminated:
                with suppress(Refused):
                    yield from self._reversed(self.algebra.argument(head))

    def of_blocks(self) -> Iterator[Fact]:
        """Each block of the inverse of a partitioned matrix."""
        wholes = {
            tuple(map(frozen, h.bodies)): h for h in self.known.heads() if h.kind == "inverse"
        }
        for head in wholes.values():
            with suppress(Refused):
                yield from self._by_blocks(self.algebra.argument(head))

    def of_determinants(self) -> Iterator[Fact]:
        """The law for each product under a determinant, or in an equation of two terms."""
        algebra = self.algebra
        for head in heads_in(*(goal.poly for goal in self.proof.goals)):
            if head.kind == "det":
                yield from self._determinants(algebra.argument(head))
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
                _, parts = Span(self.known.multiples, [equation]).lightened(head.bodies[0])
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
        if halves := self._halves(matrix):
            yield self._shares_regularity(matrix, "product", *halves)
            guess = self.algebra.chain(*map(self.algebra.inverse, halves[::-1]))
            yield from self._inverse_is(matrix, guess, halves)

    def _by_blocks(self, matrix: Matrix) -> Iterator[Fact]:
        """By way of a Schur complement whose inverse, if it is a matrix, is spoken of."""
        algebra, present = self.algebra, set(self.known.heads())
        for cut, law in product(range(1, len(matrix.rows)), ("schur", "lower_schur")):
            blocks = _quartered(matrix, cut)
            a, b, c, d = blocks if law == "schur" else blocks[::-1]
            if 0 in algebra.sign(algebra.determinant(a)) or not _is_plain(a, d):
                continue
            back = algebra.inverse(a)
            rest = d.map(subtract, algebra.chain(c, back, b))
            corner = algebra.inverse(rest)
            if present.issuperset(h for h in heads_in(*corner.flat) if h.kind == "inverse"):
                minus = algebra.scaled(back, constant(-1))
                right, below = algebra.chain(minus, b, corner), algebra.chain(corner, c, minus)
                parts = [back.map(subtract, algebra.chain(right, c, back)), right, below, corner]
                parts = parts if law == "schur" else parts[::-1]
                yield self._shares_regularity(matrix, law, *blocks)
                yield from self._inverse_is(matrix, joined([parts[:2], parts[2:]]), [a, rest])
                return

    def _shares_regularity(self, matrix: Matrix, name: str, *parts: Matrix) -> Fact:
        """A law that factors the determinant, which shows that no factor is zero."""
        proof, (law,) = self.proof, self.proof.law(name, *parts)
        whole = proof.evident(self.algebra.determinant(matrix))
        proof.learn(proof.combine([Part(whole), Part(law, constant(-1))]))
        return law

    def _inverse_is(self, matrix: Matrix, guess: Matrix, parts: Sequence[Matrix]) -> Iterator[Fact]:
        """If the parts' inverses show that MK = I, then M⁻¹ − K = (M⁻¹M − I)K − M⁻¹(MK − I)."""
        algebra, proof, count = self.algebra, self.proof, len(matrix.rows)
        laws = [law for part in parts for law in proof.law("inverse", part)]
        gaps = []
        for gap in algebra.chain(matrix, guess).map(subtract, algebra.identity(matrix.rows)).flat:
            above, below = algebra.fraction(gap)
            if (found := Span(self.known.multiples, laws).first_spanned([above], _ROUNDS)) is None:
                return
            gaps.append(self.known.multiple(proof.combine(found[1]), algebra.expand(below)))
        own, back = proof.law("inverse", matrix), algebra.inverse(matrix)
        for a, b in product(range(count), repeat=2):
            terms = []
            for k, length in enumerate(matrix.rows):
                row, column, inner = (
                    algebra.row(length),
                    algebra.column(length),
                    algebra.variable(length),
                )
                after = algebra.rename(guess.blocks[k][b], {row: inner})
                before = scale(algebra.rename(back.blocks[a][k], {column: inner}), -1)
                terms.append(Part(own[a * count + k], after, {column: inner}, [inner]))
                terms.append(Part(gaps[k * count + b], before, {row: inner}, [inner]))
            yield proof.combine(terms)


def _quartered(matrix: Matrix, cut: int) -> list[Matrix]:
    return [
        Matrix(
            matrix.rows[down], matrix.columns[across], tuple(r[across] for r in matrix.blocks[down])
        )
        for down, across in product((slice(cut), slice(cut, None)), repeat=2)
    ]


def _is_plain(*matrices: Matrix) -> bool:
    return all(len(matrix.rows) == 1 or set(matrix.rows) == {ONE} for matrix in matrices)
