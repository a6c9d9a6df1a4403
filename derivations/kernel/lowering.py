"""From terms to their entries in normal form. No hypothesis takes part in this."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product

from derivations import terms as t
from derivations.kernel.calculus import Algebra, Leaf
from derivations.kernel.matrices import Matrix, joined
from derivations.kernel.partition import Partition
from derivations.kernel.polynomials import (
    LENGTHS,
    UNIT,
    Head,
    Poly,
    Refused,
    Var,
    add,
    constant,
    read_only,
    single,
)
from derivations.terms import NONE, ONE, SCALAR, Size, Term
from derivations.terms.conditions import is_whole, squared_size

Place = tuple[Size, Var]
"""Stands for the position `size + variable`."""
Places = Mapping[t.Index, Place]
_HALF = Fraction(1, 2)


class Lowering:
    def __init__(self, algebra: Algebra, partition: Partition) -> None:
        self.algebra, self.partition = algebra, partition
        self._known: dict[object, Matrix] = {}

    def each_value(self, indices: Sequence[t.Index]) -> Iterator[Places]:
        """Together these cover all values of the indices."""
        for places in product(*map(self._places, indices)):
            self.algebra.spend(1)
            yield dict(zip(indices, places, strict=True))

    def _places(self, index: t.Index) -> list[Place]:
        pieces = self.partition.placed(index.count, index.first.minus(ONE))
        return [(start, self.algebra.variable(length)) for start, length in pieces]

    def scalar(self, term: Term, places: Places) -> Poly:
        return self.matrix(term, places).blocks[0][0]

    def matrix(self, term: Term, places: Places) -> Matrix:
        key = term, frozenset(item for item in places.items() if item[0] in term.free)
        if key not in self._known:
            self.algebra.spend(1)
            rows, columns = map(self.partition.pieces, term.shape)
            if not rows or not columns:
                raise Refused("a matrix has no entries")
            result = self._lower(term, places)
            result = result if isinstance(result, Matrix) else Matrix.scalar(result)
            if (result.rows, result.columns) != (rows, columns):
                raise Refused("the blocks of a matrix do not line up with its other uses")
            self._known[key] = result.map(read_only)
        return self._known[key]

    def _lower(self, term: Term, places: Places) -> Matrix | Poly:
        algebra = self.algebra
        rows, columns = map(self.partition.pieces, term.shape)

        def lower(part: Term) -> Matrix:
            return self.matrix(part, places)

        match term:
            case t.Number(value):
                return constant(value)
            case t.Constant(name):
                return algebra.exp(UNIT) if name == "e" else single(algebra.atom("pi"))
            case t.Dimension(name):
                return algebra.size(self.partition.resolve(Size.named(name)))
            case t.Index():
                start, variable = places[term]
                within = single(algebra.atom("index", [variable])) if variable % LENGTHS else UNIT
                return add([algebra.size(start), within])
            case t.Symbol() | t.Entry():
                return self._entries(term, places)
            case t.Named(_, value):
                return lower(value)
            case t.Identity():
                return algebra.identity(rows)
            case t.Filled(entry):
                return Matrix.of(rows, columns, lambda a, b: constant(entry))
            case t.Add((first, *others)):
                return lower(first).map(lambda *blocks: add(blocks), *map(lower, others))
            case t.Neg(argument):
                return algebra.scaled(lower(argument), constant(-1))
            case t.Mul():
                *scalars, last = (algebra.chain(*map(lower, run)) for run in term.chains())
                return algebra.scaled(last, algebra.multiply(*(m.blocks[0][0] for m in scalars)))
            case t.Hadamard(left, right):
                return lower(left).map(algebra.multiply, lower(right))
            case t.Div(above, below):
                return algebra.scaled(lower(above), algebra.power(self.scalar(below, places), -1))
            case t.Power():
                return self._power(term, places)
            case t.Apply("sqrt", argument):
                return lower(argument).map(lambda block: algebra.absolute(block, _HALF))
            case t.Apply(function, argument):
                table = {"exp": algebra.exp, "log": algebra.log, "abs": algebra.absolute}
                return lower(argument).map(table[function])
            case t.Transpose(argument):
                return algebra.transpose(lower(argument))
            case t.Trace(argument):
                return algebra.trace(lower(argument))
            case t.Determinant(argument):
                return algebra.determinant(lower(argument))
            case t.Norm(argument):
                return algebra.absolute(algebra.squared_norm(lower(argument)), _HALF)
            case t.Diag(argument):
                ones = Matrix.of(rows, (ONE,), lambda a, b: UNIT)
                if argument.shape[1] == ONE:
                    spread = algebra.chain(lower(argument), algebra.transpose(ones))
                    return spread.map(algebra.multiply, algebra.identity(rows))
                diagonal = lower(argument).map(algebra.multiply, algebra.identity(rows))
                return algebra.chain(diagonal, ones)
            case t.Block():
                return joined([[lower(block) for block in row] for row in term.rows])
            case t.Binder():
                return self._over(term, places)
            case t.Derivative():
                return self._derivative(term, places)
            case t.At(body, values):
                return lower(body).map(algebra.substitution(self._valued(dict(values), places)))
        raise Refused(f"there is no rule for {type(term).__name__}")

    def _power(self, term: t.Power, places: Places) -> Matrix | Poly:
        algebra = self.algebra
        if squared := squared_size(term):
            return algebra.power(algebra.squared_norm(self.matrix(squared[0], places)), squared[1])
        value, matrix = t.constant_value(term.exponent), self.matrix(term.base, places)
        if term.shape != SCALAR and value is not None:
            matrix = algebra.root(matrix) if value.denominator == 2 else matrix
            matrix = algebra.inverse(matrix) if value < 0 else matrix
            algebra.spend(abs(value.numerator))
            return algebra.chain(algebra.identity(matrix.rows), *[matrix] * abs(value.numerator))
        base = matrix.blocks[0][0]
        if value is not None:
            return algebra.raised(base, value)
        if (size := t.size_of(term.exponent)) is not None:
            size = self.partition.resolve(size)
            parts = [
                algebra.power(algebra.product(base, algebra.variable(Size.named(name))), multiple)
                for name, multiple in size.parts
            ]
            return algebra.multiply(algebra.power(base, size.constant), *parts)
        exponent = self.scalar(term.exponent, places)
        if is_whole(term.exponent):
            return algebra.whole_power(base, exponent)
        return algebra.exp(algebra.multiply(exponent, algebra.log(base)))

    def _over(self, term: t.Binder, places: Places) -> Matrix | Poly:
        algebra = self.algebra
        pieces = [
            (self.matrix(term.body, {**places, term.index: place}), place[1])
            for place in self._places(term.index)
        ]
        if isinstance(term, t.Product):
            return algebra.multiply(*(algebra.product(m.blocks[0][0], v) for m, v in pieces))
        if isinstance(term, t.Stack):
            names = {v: algebra.row(algebra.length(v)) for _, v in pieces}
            blocks = tuple(tuple(algebra.rename(b, names) for b in m.flat) for m, _ in pieces)
            return Matrix(self.partition.pieces(term.shape[0]), pieces[0][0].columns, blocks)
        rows, columns = map(self.partition.pieces, term.shape)
        return Matrix.of(
            rows, columns, lambda a, b: add(algebra.total(m.blocks[a][b], [v]) for m, v in pieces)
        )

    def _entries(self, term: t.Symbol | t.Entry, places: Places) -> Matrix:
        algebra = self.algebra
        whole = term.matrix if isinstance(term, t.Entry) else term
        subscripts = (term.row, term.column) if isinstance(term, t.Entry) else (None, None)
        cuts = [self.partition.placed(size) for size in whole.shape]
        axes = [
            [(start, own(length)) for start, length in pieces]
            if subscript is None
            else [self._place(subscript, places)]
            for subscript, pieces, own in zip(
                subscripts, cuts, (algebra.row, algebra.column), strict=True
            )
        ]

        def block(a: int, b: int) -> Poly:
            (top, row), (left, column) = axes[0][a], axes[1][b]
            spans = (top, algebra.length(row)), (left, algebra.length(column))
            if isinstance(whole, t.Symbol):
                return single(algebra.atom("symbol", (row, column), (whole, spans)))
            names = {algebra.row(spans[0][1]): row, algebra.column(spans[1][1]): column}
            return algebra.rename(self._block(whole, spans, places), names)

        rows, columns = map(self.partition.pieces, term.shape)
        return Matrix.of(rows, columns, block)

    def _place(self, subscript: Term, places: Places) -> Place:
        index, shift = t.position(subscript) or (None, NONE)
        start, variable = places[index] if index else (Size(-1), self.algebra.variable(ONE))
        return start.plus(self.partition.resolve(shift)), variable

    def _block(self, term: Term, spans: Sequence[tuple[Size, Size]], places: Places) -> Poly:
        rows, columns = map(self.partition.placed, term.shape)
        if spans[0] not in rows or spans[1] not in columns:
            raise Refused("a subscript does not run over whole blocks")
        return self.matrix(term, places).blocks[rows.index(spans[0])][columns.index(spans[1])]

    def _valued(self, values: Mapping[t.Symbol, Term], places: Places) -> Leaf:
        def leaf(head: Head) -> Poly | None:
            if head.kind != "symbol" or head.detail[0] not in values:
                return None
            symbol, spans = head.detail
            own = self.algebra.row(spans[0][1]), self.algebra.column(spans[1][1])
            names = dict(zip((v for v in own if v % LENGTHS), head.parameters, strict=True))
            return self.algebra.rename(self._block(values[symbol], spans, places), names)

        return leaf

    def _derivative(self, term: t.Derivative, places: Places) -> Matrix:
        algebra = self.algebra
        body, variable = self.matrix(term.body, places), self.matrix(term.variable, places)
        is_jacobian = SCALAR not in (term.body.shape, term.variable.shape)
        variable = algebra.transpose(variable) if is_jacobian else variable

        def by(entry: Poly, row: Var, column: Var) -> Matrix:
            # The variable's indices are hidden, since matrices inside the body bind those names.
            hidden = {row: algebra.fresh(row), column: algebra.fresh(column)}
            ((((target, indices), _),),) = algebra.rename(entry, hidden)

            def leaf(head: Head) -> Poly | None:
                if head == target:
                    return algebra.multiply(*map(algebra.delta, head.parameters, indices))
                if head.detail[0] == term.symbol and not _apart(head.detail[1], target.detail[1]):
                    raise Refused("two ranges of the variable may overlap")
                return None

            shown = {new: old for old, new in hidden.items()}
            blocks = body.map(algebra.derivation(leaf)).map(lambda b: algebra.rename(b, shown))
            rows = (algebra.length(row),) if term.body.shape == SCALAR else body.rows
            columns = body.columns if term.variable.shape == SCALAR else (algebra.length(column),)
            return Matrix(rows, columns, blocks.blocks)

        parts = [by(*cell) for cell in algebra.cells(variable)]
        width = len(variable.columns)
        return joined([parts[k : k + width] for k in range(0, len(parts), width)])


def _apart(first: Sequence[tuple[Size, Size]], second: Sequence[tuple[Size, Size]]) -> bool:
    return any(
        start.at_least(other.plus(length)) or other.at_least(start.plus(extent))
        for (start, extent), (other, length) in zip(first, second, strict=True)
    )
