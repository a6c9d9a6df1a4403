"""The value of a term where the sizes and symbols have values."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import reduce
from typing import Any

from flint import arb, fmpq

from derivations import terms
from derivations.evaluator import matrices, reals
from derivations.evaluator.matrices import Matrix, each, entries, pairwise
from derivations.evaluator.reals import UNIT, ZERO, Dual, Real, Undefined, bounded, split
from derivations.terms import SCALAR, Index, Shape, Statement, Symbol, Term, TooLarge
from derivations.terms.table import Table

Indices = tuple[tuple[Index, int], ...]
"""The values of the indices in scope, each index once."""

Place = tuple[Symbol, int, int]
"""An entry of a symbol, counted from 0."""


def _no_value(*_: object) -> Any:
    raise Undefined


_FUNCTIONS: Table[str, Callable[[Real], Real]] = Table(
    "the evaluator",
    {
        "exp": reals.exp,
        "log": reals.log,
        "sqrt": reals.sqrt,
        "abs": reals.absolute,
        ("gamma", "digamma", "sin", "cos", "erf", "step"): _no_value,
        "arctan": reals.arctan,
    },
)
_CONSTANTS: dict[str, Callable[[], Real]] = {"pi": arb.pi, "e": lambda: reals.exp(UNIT)}
_NODE_COST = 8


class Work:
    """A budget, in units of about one operation on small numbers."""

    def __init__(self, left: int) -> None:
        self.left = left

    def spend(self, amount: int) -> None:
        if amount > self.left:
            raise TooLarge("the expression takes too much work to evaluate")
        self.left -= amount


class Point:
    def __init__(self, sizes: Mapping[str, int], values: Mapping[Symbol, Matrix], work: Work):
        self.sizes, self.values, self.work = sizes, values, work
        self.solved: frozenset[Statement] = frozenset()
        """Equations shown to hold together somewhere inside the balls of this point."""
        self.level = 0
        self._weight = 1
        """What one operation costs, which grows with the partials that numbers carry."""
        self._outer: Point | None = None
        self._changed: frozenset[Symbol] = frozenset()
        self._known: dict[Hashable, Matrix] = {}

    def value(self, term: Term, indices: Indices = ()) -> Matrix:
        """Raises `Undefined`, or `TooLarge` when the work runs out."""
        if self._outer and self._changed.isdisjoint(term.free):
            return self._outer.value(term, indices)
        if type(term) is Symbol:
            return self.values[term]
        if indices:
            indices = tuple([pair for pair in indices if pair[0] in term.free])
        key = (term, indices)
        known = self._known.get(key)
        if known is None:
            rows, columns = self.extent(term.shape)
            self.spend(_NODE_COST + rows * columns)
            known = self._known[key] = _RULES[type(term)](self, term, indices)
            if self.level:
                self._weight = max(self._weight, reals.breadth(known[-1][-1]) // 2)
        return known

    def scalar(self, term: Term, indices: Indices = ()) -> Real:
        return self.value(term, indices)[0][0]

    def spend(self, operations: int) -> None:
        self.work.spend(operations * self._weight)

    def extent(self, shape: Shape) -> tuple[int, int]:
        if shape == SCALAR:
            return 1, 1
        rows, columns = shape[0].value(self.sizes), shape[1].value(self.sizes)
        if rows < 1 or columns < 1:
            raise Undefined
        return rows, columns

    def span(self, index: Index) -> range:
        span = range(index.first.value(self.sizes), index.last.value(self.sizes) + 1)
        self.spend(max(span.stop - span.start, 0))
        return span

    def assignments(self, statement: Statement) -> Iterator[Indices]:
        """Every way to give values to the free indices."""
        free = terms.free_indices(*statement.terms)
        for values in itertools.product(*map(self.span, free)):
            self.spend(1)
            yield tuple(zip(free, values, strict=True))

    def moved(self, values: Mapping[Symbol, Matrix]) -> Point:
        """With other values for some symbols. What does not depend on them is shared."""
        inner = Point(self.sizes, {**self.values, **values}, self.work)
        inner.level, inner._weight = self.level, self._weight
        inner._outer, inner._changed = self, frozenset(values)
        return inner

    def varied(self, keys: Mapping[Place, Hashable]) -> Point:
        """Where values carry their partials by these entries. Entries of one key move together."""
        self.spend(4 * len(keys))
        values = {symbol: self.values[symbol] for symbol, _, _ in keys}
        values = {symbol: [list(row) for row in matrix] for symbol, matrix in values.items()}
        for (symbol, i, j), key in keys.items():
            values[symbol][i][j] = Dual(self.level + 1, values[symbol][i][j], {key: UNIT})
        inner = self.moved(values)
        inner.level += 1
        inner._weight *= 2
        return inner


def _over_range(point: Point, term: terms.Binder, indices: Indices) -> list[Matrix]:
    # The bound index is not free in the term, so `value` has dropped any outer one like it.
    return [point.value(term.body, (*indices, (term.index, k))) for k in point.span(term.index)]


def _filled(point: Point, shape: Shape, value: Real) -> Matrix:
    rows, columns = point.extent(shape)
    return [[value] * columns for _ in range(rows)]


def _total(point: Point, shape: Shape, parts: list[Matrix]) -> Matrix:
    if not parts:
        return _filled(point, shape, ZERO)
    point.spend(len(parts) * len(parts[0]) * len(parts[0][0]))
    if shape == SCALAR:
        return [[bounded(reduce(operator.add, [part[0][0] for part in parts]))]]
    return each(bounded, reduce(lambda a, b: pairwise(operator.add, a, b), parts))


def _speed(*operands: Matrix) -> int:
    return 16 if matrices.is_bulk(*operands) else 1


def _multiplied(factors: Iterable[Real]) -> Real:
    return reduce(lambda a, b: bounded(a * b), factors, UNIT)


def _mul(point: Point, term: terms.Mul, indices: Indices) -> Matrix:
    """Scalars are set aside, and so is any stretch of matrices that closes to 1×1."""
    scalars: list[Real] = []
    stretches: list[tuple[Shape, Matrix]] = []
    for factor in term.factors:
        shape, value = factor.shape, point.value(factor, indices)
        if shape != SCALAR and stretches and stretches[-1][0][1] == shape[0]:
            (rows, _), left = stretches.pop()
            point.spend(len(left) * len(value) * len(value[0]) // _speed(left, value))
            shape, value = (rows, shape[1]), each(bounded, matrices.product(left, value))
        if shape == SCALAR:
            scalars.append(value[0][0])
        else:
            stretches.append((shape, value))
    if not stretches:
        return [[_multiplied(scalars)]]
    return matrices.scale(_multiplied(scalars), stretches[0][1]) if scalars else stretches[0][1]


def _squares(matrix: Matrix) -> Real:
    return reduce(operator.add, [reals.power(x, fmpq(2)) for x in entries(matrix)])


def _power(point: Point, term: terms.Power, indices: Indices) -> Matrix:
    exponent, inner = point.scalar(term.exponent, indices), term.base
    if term.shape != SCALAR:
        return _matrix_power(point, point.value(inner, indices), exponent)
    while isinstance(inner, terms.Named):
        inner = inner.value
    is_even = type(exponent) is fmpq and exponent.q == 1 and exponent.p % 2 == 0
    if is_even and (
        isinstance(inner, terms.Norm)
        or (isinstance(inner, terms.Apply) and inner.function == "abs")
    ):
        # ‖v‖² is a polynomial: exact, and smooth at 0.
        return [[reals.power(_squares(point.value(inner.argument, indices)), exponent / 2)]]
    return [[reals.power(point.scalar(inner, indices), exponent)]]


def _matrix_power(point: Point, base: Matrix, exponent: Real) -> Matrix:
    if type(exponent) is not fmpq:
        raise Undefined
    if exponent.q == 2:
        point.spend(1000 + len(base) ** 5)
        base = matrices.root(base)
    bits = exponent.height_bits()
    point.spend(len(base) ** 3 * bits**2 // _speed(base))
    return each(bounded, matrices.whole_power(square(point, base), int(exponent.p)))


def square(point: Point, matrix: Matrix) -> Matrix:
    """The matrix, once the work of inverting it or of finding its invariants is paid for."""
    point.spend(len(matrix) ** (3 if matrices.is_rational(matrix) else 4) // _speed(matrix))
    return matrix


def _diag(point: Point, term: terms.Diag, indices: Indices) -> Matrix:
    value = point.value(term.argument, indices)
    if term.argument.shape[1] == terms.ONE:
        return matrices.diagonal(entries(value))
    return [[row[i]] for i, row in enumerate(value)]


def _selected(point: Point, term: Term, indices: Indices) -> tuple[range, range]:
    """The rows and columns that an entry takes from its matrix; all of them for other terms."""
    whole = term.matrix if isinstance(term, terms.Entry) else term
    subscripts = (term.row, term.column) if isinstance(term, terms.Entry) else (None, None)
    spans = []
    for subscript, length in zip(subscripts, point.extent(whole.shape), strict=True):
        if subscript is None:
            spans.append(range(length))
        elif type(place := point.scalar(subscript, indices)) is fmpq and 1 <= place <= length:
            spans.append(range(int(place.p) - 1, int(place.p)))
        else:
            raise Undefined
    return spans[0], spans[1]


def _entry(point: Point, term: terms.Entry, indices: Indices) -> Matrix:
    rows, columns = _selected(point, term, indices)
    value = point.value(term.matrix, indices)
    return [value[i][columns.start : columns.stop] for i in rows]


def _block(point: Point, term: terms.Block, indices: Indices) -> Matrix:
    bands = ([point.value(block, indices) for block in row] for row in term.rows)
    return [entries(list(pieces)) for band in bands for pieces in zip(*band, strict=True)]


def _derivative(point: Point, term: terms.Derivative, indices: Indices) -> Matrix:
    if not isinstance(term.symbol, Symbol):
        raise Undefined
    rows, columns = _selected(point, term.variable, indices)
    inner = point.varied({(term.symbol, i, j): (i, j) for i in rows for j in columns})
    partials = each(lambda x: split(x, inner.level)[1], inner.value(term.body, indices))
    if term.body.shape == SCALAR:
        return [[partials[0][0].get((i, j), ZERO) for j in columns] for i in rows]
    if term.variable.shape == SCALAR:
        return each(lambda found: found.get((rows[0], columns[0]), ZERO), partials)
    return [[found.get((i, columns[0]), ZERO) for i in rows] for (found,) in partials]


def _at(point: Point, term: terms.At, indices: Indices) -> Matrix:
    values = {symbol: point.value(value, indices) for symbol, value in term.values}
    return point.moved(values).value(term.body, indices)


_RULES: Table[type[Term], Callable[[Point, Any, Indices], Matrix]] = Table(
    "the evaluator",
    {
        terms.Number: lambda p, t, at: [[fmpq(t.value.numerator, t.value.denominator)]],
        terms.Constant: lambda p, t, at: [[_CONSTANTS[t.name]()]],
        terms.Dimension: lambda p, t, at: [[fmpq(p.sizes[t.name])]],
        terms.Index: lambda p, t, at: [[fmpq(at[0][1])]],
        terms.Symbol: lambda p, t, at: p.values[t],
        terms.Named: lambda p, t, at: p.value(t.value, at),
        terms.Identity: lambda p, t, at: matrices.identity(t.size.value(p.sizes)),
        terms.Filled: lambda p, t, at: _filled(p, t.size, fmpq(t.entry)),
        terms.Add: lambda p, t, at: _total(p, t.shape, [p.value(part, at) for part in t.terms]),
        terms.Neg: lambda p, t, at: each(operator.neg, p.value(t.argument, at)),
        terms.Mul: _mul,
        terms.Hadamard: lambda p, t, at: pairwise(
            lambda a, b: bounded(a * b), p.value(t.left, at), p.value(t.right, at)
        ),
        terms.Div: lambda p, t, at: each(
            bounded,
            matrices.scale(reals.reciprocal(p.scalar(t.denominator, at)), p.value(t.numerator, at)),
        ),
        terms.Power: _power,
        terms.Apply: lambda p, t, at: each(_FUNCTIONS[t.function], p.value(t.argument, at)),
        terms.Transpose: lambda p, t, at: matrices.transpose(p.value(t.argument, at)),
        terms.Trace: lambda p, t, at: [[matrices.trace(p.value(t.argument, at))]],
        terms.Determinant: lambda p, t, at: [
            [bounded(matrices.determinant(square(p, p.value(t.argument, at))))]
        ],
        terms.Norm: lambda p, t, at: [[reals.sqrt(_squares(p.value(t.argument, at)))]],
        terms.Diag: _diag,
        terms.Entry: _entry,
        terms.Block: _block,
        terms.Sum: lambda p, t, at: _total(p, t.shape, _over_range(p, t, at)),
        terms.Product: lambda p, t, at: [[_multiplied(x for ((x,),) in _over_range(p, t, at))]],
        terms.Stack: lambda p, t, at: [row for (row,) in _over_range(p, t, at)],
        terms.Derivative: _derivative,
        terms.At: _at,
        (terms.Variable, terms.Call, terms.Integral, terms.Operator, terms.Expectation): _no_value,
    },
)
