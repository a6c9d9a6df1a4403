"""The value of a term where the sizes and symbols have values."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from typing import Any

from flint import arb, fmpq

from derivations import terms
from derivations.evaluator import chance, matrices, operators, reals, totals
from derivations.evaluator.arithmetic import ARITHMETIC, compiled, inside_bars, rational
from derivations.evaluator.chance import SamplePoint, outcome_in
from derivations.evaluator.matrices import Matrix, each, entries, pairwise, speed, square
from derivations.evaluator.model import Measure
from derivations.evaluator.reals import UNIT, ZERO, Dual, Real, Undefined, bounded, split
from derivations.evaluator.valuation import OUTCOME, HeldValue, Indices, Valuation
from derivations.terms import SCALAR, Index, Named, Number, Shape, Statement, Symbol, Term, Variable
from derivations.terms.sharing import kept
from derivations.terms.table import Table

_FUNCTIONS: Table[str, Callable[[Real], Real]] = Table(
    "the evaluator",
    {
        "exp": reals.exp,
        "log": reals.log,
        "sqrt": reals.sqrt,
        "abs": reals.absolute,
        "gamma": reals.gamma,
        "digamma": reals.polygamma,
        "sin": reals.sin,
        "cos": reals.cos,
        "erf": reals.erf,
        "step": reals.step,
        "arctan": reals.arctan,
    },
)
_CONSTANTS: dict[str, Callable[[], Real]] = {"pi": arb.pi, "e": lambda: reals.exp(UNIT)}
_NODE_COST = 8


class Point(Valuation):
    def value(self, term: Term, indices: Indices = ()) -> Matrix:
        while type(term) is Named:
            term = term.value
        if type(term) is Symbol and (given := self.values.get(term)):
            return given
        if type(term) is Number:
            return [[rational(term)]]
        free = term.free
        while self._outer and self._changed.isdisjoint(free):
            self = self._outer
        if term.random:
            return self._by_outcome(term, indices)
        if indices:
            indices = _bearing_on(free, indices)
        key = (term, indices) if indices else term
        known = self._known.get(key)
        if known is None:
            known = self._known[key] = self._worked_out(term, indices)
        return known

    def _by_outcome(self, term: Term, indices: Indices) -> Matrix:
        """What needed only the first few draws stays the same after more are made."""
        outcome, indices = outcome_in(indices), _bearing_on(term.free, indices)
        values = self._known_by_outcome.setdefault((term, indices), {})
        earlier: SamplePoint | None = outcome if values else None
        while earlier:
            if known := values.get(earlier):
                return known
            earlier = earlier.before
        known = values[outcome] = self._worked_out(term, (*indices, (OUTCOME, outcome)))
        return known

    def _worked_out(self, term: Term, indices: Indices) -> Matrix:
        if type(term) in ARITHMETIC and (steps := compiled(term)):
            self.work.spend(steps.cost * self._weight)
            found = [[steps.run(self, indices)]]
        else:
            rows, columns = (1, 1) if term.shape is SCALAR else self.extent(term.shape)
            self.work.spend((_NODE_COST + rows * columns) * self._weight)
            found = _RULES[type(term)](self, term, indices)
        if self.level:
            self._weight = max(self._weight, reals.breadth(found[-1][-1]) // 2)
        return found

    def assignments(self, statement: Statement) -> Iterator[Indices]:
        """Every way to give values to the free indices and variables, and every outcome.

        Of infinitely many, it gives a sample.
        """
        ranging, is_random = _what_varies(statement)
        every = self.choices(ranging)
        if not is_random:
            return every
        return (at for made in every for _, at in chance.outcomes(self, statement.terms, made))

    def choices(self, free: Sequence[Index | Variable], made: Indices = ()) -> Iterator[Indices]:
        if not free:
            self.spend(1)
            yield made
        elif isinstance(first := free[0], Index):
            for number in self.span(first):
                if free[1:]:
                    yield from self.choices(free[1:], (*made, (first, number)))
                else:
                    yield (*made, (first, number))
        else:
            starts = [made]
            if first.random:
                starts = [at for _, at in chance.outcomes(self, first.domain.terms, made)]
            for start in starts:
                for x in totals.samples(self, first.domain, first.shape, start):
                    yield from self.choices(free[1:], (*start, (first, HeldValue(x))))


def _bearing_on(free: frozenset[terms.Free], indices: Indices) -> Indices:
    found: Indices = ()
    for pair in indices:
        if pair[0] in free:
            found += (pair,)
    return found


@kept
def _what_varies(statement: Statement) -> tuple[Sequence[Index | Variable], bool]:
    """The free indices and variables, and whether the outcome does."""
    sides = statement.terms
    is_random = not isinstance(statement, terms.Predicate) and any(x.random for x in sides)
    return [*terms.free_indices(*sides), *terms.free_variables(*sides)], is_random


def _variable(point: Point, term: Variable, indices: Indices) -> Matrix:
    found = point.values.get(term) or next((x.value for key, x in indices if key == term), None)
    if found is None:
        raise Undefined
    return found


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


def _multiplied(factors: Iterable[Real]) -> Real:
    found = UNIT
    for factor in factors:
        found = bounded(factor if found is UNIT else found * factor)
    return found


def _mul(point: Point, term: terms.Mul, indices: Indices) -> Matrix:
    """Scalars are set aside, and so is any stretch of matrices that closes to 1×1."""
    scalars: list[Real] = []
    stretches: list[tuple[Shape, Matrix]] = []
    for factor in term.factors:
        shape, value = factor.shape, point.value(factor, indices)
        if shape != SCALAR and stretches and stretches[-1][0][1] == shape[0]:
            (rows, _), left = stretches.pop()
            point.spend(len(left) * len(value) * len(value[0]) // speed(left, value))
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
    exponent = point.scalar(term.exponent, indices)
    if term.shape is not SCALAR:
        return _matrix_power(point, point.value(term.base, indices), exponent)
    inner = inside_bars(term.base)
    if inner and type(exponent) is fmpq and exponent.q == 1 and exponent.p % 2 == 0:
        # ‖v‖² is a polynomial: exact, and smooth at 0.
        return [[reals.power(_squares(point.value(inner, indices)), exponent / 2)]]
    return [[reals.power(point.scalar(term.base, indices), exponent)]]


def _matrix_power(point: Point, base: Matrix, exponent: Real) -> Matrix:
    if type(exponent) is not fmpq:
        raise Undefined
    if exponent.q == 2:
        point.spend(1000 + len(base) ** 5)
        base = matrices.root(base)
    bits = exponent.height_bits()
    point.spend(len(base) ** 3 * bits**2 // speed(base))
    return each(bounded, matrices.whole_power(square(point.spend, base), int(exponent.p)))


def _diag(point: Point, term: terms.Diag, indices: Indices) -> Matrix:
    value = point.value(term.argument, indices)
    if term.argument.shape[1] == terms.ONE:
        return matrices.diagonal(entries(value))
    return [[row[i]] for i, row in enumerate(value)]


def selected(point: Point, term: Term, indices: Indices) -> tuple[range, range]:
    """The rows and columns that an entry takes from its matrix; all of them for other terms."""
    whole = term.matrix if isinstance(term, terms.Entry) else term
    subscripts = (term.row, term.column) if isinstance(term, terms.Entry) else (None, None)
    spans = []
    for subscript, length in zip(subscripts, point.extent(whole.shape), strict=True):
        if subscript is None:
            spans.append(range(length))
        elif 1 <= (place := reals.whole(point.scalar(subscript, indices))) <= length:
            spans.append(range(place - 1, place))
        else:
            raise Undefined
    return spans[0], spans[1]


def _entry(point: Point, term: terms.Entry, indices: Indices) -> Matrix:
    rows, columns = selected(point, term, indices)
    whole = term.matrix
    if whole.random and type(whole) is Symbol and whole not in point.values:
        found = chance.rows_of(point, whole, rows, indices)
        return [row[columns.start : columns.stop] for row in found]
    value = point.value(whole, indices)
    return [value[i][columns.start : columns.stop] for i in rows]


def _block(point: Point, term: terms.Block, indices: Indices) -> Matrix:
    bands = ([point.value(block, indices) for block in row] for row in term.rows)
    return [entries(list(pieces)) for band in bands for pieces in zip(*band, strict=True)]


def _derivative(point: Point, term: terms.Derivative, indices: Indices) -> Matrix:
    rows, columns = selected(point, term.variable, indices)
    target = varied_by(term)
    nudge = [list(row) for row in _filled(point, target.shape, ZERO)]
    point.spend(4 * len(rows) * len(columns))
    # A bound on a tail lets the derivative pass under the sign only if it holds close by too.
    start = reals.blurred(ZERO) if point.measure is Measure.RIGOROUS else ZERO
    for i in rows:
        for j in columns:
            nudge[i][j] = Dual(point.level + 1, start, {(i, j): UNIT})
    if isinstance(target, terms.Call):
        inner = point.deeper({}, [target.function])
        member = [point.value(argument, indices) for argument in target.arguments]
        inner.nudges += ((target.function, member, nudge),)
    else:
        moving = pairwise(
            lambda x, d: x if d is ZERO else d + x, point.value(target, indices), nudge
        )
        inner = point.deeper({target: moving})
    partials = each(lambda x: split(x, inner.level)[1], inner.value(term.body, indices))
    return arranged(term, partials, rows, columns)


def varied_by(term: terms.Derivative) -> Term:
    return term.variable.matrix if isinstance(term.variable, terms.Entry) else term.variable


def arranged(term: terms.Derivative, partials: Matrix, rows: range, columns: range) -> Matrix:
    """The derivative, from the partials of each entry of its body by each place of its variable."""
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
        terms.Number: lambda p, t, at: [[rational(t)]],
        terms.Constant: lambda p, t, at: [[_CONSTANTS[t.name]()]],
        terms.Dimension: lambda p, t, at: [[fmpq(p.sizes[t.name])]],
        terms.Index: lambda p, t, at: [[fmpq(at[0][1])]],
        terms.Symbol: chance.symbol,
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
            [bounded(matrices.determinant(square(p.spend, p.value(t.argument, at))))]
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
        terms.Variable: _variable,
        terms.Call: chance.call,
        terms.Integral: totals.integral,
        terms.Operator: operators.operator,
        terms.Expectation: chance.expectation,
    },
)
