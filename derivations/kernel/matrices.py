"""Matrices as blocks of entries. Inverses, determinants and roots are atoms of the whole."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from typing import NamedTuple

from derivations.kernel.functions import Functions
from derivations.kernel.intern import COLUMN, INNER, ROW
from derivations.kernel.polynomials import (
    LENGTHS,
    UNIT,
    ZERO,
    Head,
    Kind,
    Monomial,
    Poly,
    Var,
    add,
    common_factor,
    frozen,
    invert,
    linear,
    merge,
    read_only,
    require,
    scale,
    single,
)
from derivations.terms import ONE, Size

Lengths = tuple[Size, ...]


class Matrix(NamedTuple):
    """Each block is one polynomial in the variables with the serials ROW and COLUMN."""

    rows: Lengths
    columns: Lengths
    blocks: tuple[tuple[Poly, ...], ...]

    @staticmethod
    def of(rows: Lengths, columns: Lengths, block: Callable[[int, int], Poly]) -> Matrix:
        bands = [tuple([block(a, b) for b in range(len(columns))]) for a in range(len(rows))]
        return Matrix(rows, columns, tuple(bands))

    @staticmethod
    def square(lengths: Lengths, flat: Sequence[Poly]) -> Matrix:
        return Matrix.of(lengths, lengths, lambda a, b: flat[a * len(lengths) + b])

    @staticmethod
    def scalar(value: Poly) -> Matrix:
        return Matrix((ONE,), (ONE,), ((value,),))

    @property
    def flat(self) -> list[Poly]:
        return [block for row in self.blocks for block in row]

    def map(self, change: Callable[..., Poly], *others: Matrix) -> Matrix:
        for other in others:
            require(other[:2] == self[:2], "two matrices are cut into different blocks")
        bands = zip(self.blocks, *[other.blocks for other in others], strict=True)
        return Matrix(self.rows, self.columns, tuple([(*map(change, *band),) for band in bands]))

    def plus(self, *others: Matrix) -> Matrix:
        return self.map(lambda *blocks: add(blocks), *others)


def joined(grid: Sequence[Sequence[Matrix]]) -> Matrix:
    rows = tuple(length for band in grid for length in band[0].rows)
    columns = tuple(length for matrix in grid[0] for length in matrix.columns)
    strips = [strip for band in grid for strip in zip(*(m.blocks for m in band), strict=True)]
    return Matrix(rows, columns, tuple([sum(strip, ()) for strip in strips]))


class Matrices(Functions):
    def row(self, length: Size) -> Var:
        return self.variable(length, ROW)

    def column(self, length: Size) -> Var:
        return self.variable(length, COLUMN)

    def cells(self, matrix: Matrix) -> Iterator[tuple[Poly, Var, Var]]:
        for height, blocks in zip(matrix.rows, matrix.blocks, strict=True):
            for width, block in zip(matrix.columns, blocks, strict=True):
                yield block, self.row(height), self.column(width)

    def identity(self, lengths: Lengths) -> Matrix:
        def block(a: int, b: int) -> Poly:
            return self.delta(self.row(lengths[a]), self.column(lengths[a])) if a == b else ZERO

        return Matrix.of(lengths, lengths, block)

    def transpose(self, matrix: Matrix) -> Matrix:
        def block(b: int, a: int) -> Poly:
            height, width = matrix.rows[a], matrix.columns[b]
            names = {self.row(height): self.column(height), self.column(width): self.row(width)}
            return self.rename(matrix.blocks[a][b], names)

        return Matrix.of(matrix.columns, matrix.rows, block)

    def scaled(self, matrix: Matrix, factor: Poly) -> Matrix:
        return matrix.map(lambda block: self.multiply(factor, block))

    def chain(self, first: Matrix, *others: Matrix) -> Matrix:
        return reduce(self._matmul, others, first)

    def _matmul(self, left: Matrix, right: Matrix) -> Matrix:
        require(left.columns == right.rows, "two matrices are cut into different blocks")

        def part(a: int, k: int, b: int) -> Poly:
            length = left.columns[k]
            inner = self.variable(length, INNER)
            before = self.rename(left.blocks[a][k], {self.column(length): inner})
            after = self.rename(right.blocks[k][b], {self.row(length): inner})
            return self.total(self.multiply(before, after), [inner])

        cuts = range(len(left.columns))
        return Matrix.of(left.rows, right.columns, lambda a, b: add(part(a, k, b) for k in cuts))

    def sum_of_entries(self, matrix: Matrix) -> Poly:
        return add(self.total(block, indices) for block, *indices in self.cells(matrix))

    def squared_norm(self, matrix: Matrix) -> Poly:
        return self.sum_of_entries(matrix.map(self.multiply, matrix))

    def trace(self, matrix: Matrix) -> Poly:
        return self.sum_of_entries(matrix.map(self.multiply, self.identity(matrix.rows)))

    def determinant(self, matrix: Matrix) -> Poly:
        require(matrix.rows == matrix.columns, "the matrix is not square")
        if set(matrix.rows) == {ONE}:
            return self._expansion(matrix.blocks)
        if not any(matrix.flat):
            return ZERO
        if (original := self._known.get(_key(matrix))) is not None:
            return self.power(self.determinant(original), -1)
        if (diagonal := self._diagonal(matrix)) is not None:
            return self.product(diagonal, self.row(matrix.rows[0]))
        content, rest = self._content(matrix)
        head, indices = min(self._closed(rest), self._closed(self.transpose(rest)))
        atom = self.atom("det", indices, (), head.inside)
        scales = [self.product(content, self.variable(length)) for length in matrix.rows]
        return self.multiply(single(atom), *scales)

    def inverse(self, matrix: Matrix) -> Matrix:
        if set(matrix.rows) == {ONE}:
            cofactors = Matrix.of(matrix.rows, matrix.rows, partial(self._cofactor, matrix.blocks))
            return self.scaled(self.transpose(cofactors), self.power(self.determinant(matrix), -1))
        require(any(matrix.flat), "this is not defined: it inverts a zero matrix")
        if isinstance(original := self._known.get(_key(matrix)), Matrix):
            return original
        if (diagonal := self._diagonal(matrix)) is not None:
            return self.scaled(self.identity(matrix.rows), self.power(diagonal, -1))
        content, rest = self._content(matrix)
        result = self.scaled(self._opaque("inverse", rest), self.power(content, -1))
        self._known[_key(result)] = matrix.map(read_only)
        self._known[_key(self.transpose(result))] = self.transpose(matrix).map(read_only)
        return result

    def root(self, matrix: Matrix) -> Matrix:
        return self._opaque("root", matrix)

    def argument(self, head: Head) -> Matrix:
        """The matrix that an inverse, root or determinant is taken of."""
        return Matrix.square(head.lengths, head.bodies)

    def select(self, matrix: Matrix, head: Head) -> Poly:
        """The entry that an inverse or root head stands for, taken from a matrix of its size."""
        a, b = head.detail
        places = self.row(head.lengths[a]), self.column(head.lengths[b])
        wanted = [variable for variable in places if variable % LENGTHS]
        last = head.parameters[len(head.parameters) - len(wanted) :]
        return self.rename(matrix.blocks[a][b], dict(zip(wanted, last, strict=True)))

    def _closed(self, matrix: Matrix) -> tuple[Head, tuple[Var, ...]]:
        return self.close("matrix", matrix.flat, lengths=matrix.rows)

    def _opaque(self, kind: Kind, matrix: Matrix) -> Matrix:
        """Entry (i, j) of f(M) is entry (j, i) of f(Mᵀ); the lower head of the two names both."""
        straight, flipped = self._closed(matrix), self._closed(self.transpose(matrix))
        head, indices = min(straight, flipped)

        def block(a: int, b: int) -> Poly:
            place = [self.row(matrix.rows[a]), self.column(matrix.rows[b])]
            if (flipped, b) < (straight, a):
                a, b, place = b, a, place[::-1]
            swap = (*range(len(indices)), len(indices) + 1, len(indices))
            symmetries = (swap,) if flipped == straight and a == b and matrix.rows[a] != ONE else ()
            return single(self.atom(kind, [*indices, *place], (a, b), head.inside, symmetries))

        return Matrix.of(matrix.rows, matrix.rows, block)

    def _diagonal(self, matrix: Matrix) -> Poly | None:
        (block, row, column), *others = self.cells(matrix)
        delta = self.delta(row, column)
        is_diagonal = not others and all(f in m for m in block for f in next(iter(delta)))
        return self.total(block, [column]) if is_diagonal else None

    def _content(self, matrix: Matrix) -> tuple[Poly, Matrix]:
        """A scalar that divides each term, and what is left."""
        terms = [term for block in matrix.flat for term in block.items()]
        common = tuple(
            ((head, indices), exponent)
            for (head, indices), exponent in common_factor(monomial for monomial, _ in terms)
            if not any(v // LENGTHS in (ROW, COLUMN) for v in indices)
        )
        rests = [(merge(monomial + invert(common)), c) for monomial, c in terms]
        lead = min(rests, key=lambda term: ([(a[0], k) for a, k in term[0]], abs(term[1])))[1]

        def divided(monomial: Monomial) -> Poly:
            return scale(self.expand(merge(monomial + invert(common))), 1 / lead)

        return {common: lead}, matrix.map(partial(linear, divided))

    def _expansion(self, entries: Sequence[Sequence[Poly]]) -> Poly:
        if not entries:
            return UNIT
        first = [(b, entry) for b, entry in enumerate(entries[0]) if entry]
        return add(self.multiply(entry, self._cofactor(entries, 0, b)) for b, entry in first)

    def _cofactor(self, entries: Sequence[Sequence[Poly]], a: int, b: int) -> Poly:
        minor = [[*row[:b], *row[b + 1 :]] for k, row in enumerate(entries) if k != a]
        return scale(self._expansion(minor), (-1) ** (a + b))


def _key(matrix: Matrix) -> object:
    return "inverse", matrix.rows, tuple(map(frozen, matrix.flat))
