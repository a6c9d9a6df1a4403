"""Plain arithmetic on scalars, compiled once for each term.

Most nodes are of this kind, and to work one out again costs less than to remember its value.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from flint import fmpq

from derivations import terms
from derivations.evaluator.reals import Real, Undefined, bounded, power, quotient
from derivations.evaluator.valuation import Indices, Valuation
from derivations.terms import SCALAR, Term
from derivations.terms.sharing import kept

Run = Callable[[Valuation, Indices], Real]

_STEP_COST = 8
_MOST_REPEATED = 8 * _STEP_COST
"""What costs more is remembered, or a part that is shared many times over would be dear."""


class Compiled(NamedTuple):
    run: Run
    cost: int
    """The work of its own steps. What it asks of the point is paid for there."""


@kept
def compiled(term: Term) -> Compiled | None:
    """None unless the topmost node is such arithmetic."""
    build, operands = ARITHMETIC.get(type(term)), terms.children(term)
    if build is None or not operands or any(x.shape != SCALAR for x in operands):
        return None
    if type(term) is terms.Power:
        if type(term.exponent) is not terms.Number or inside_bars(term.base):
            return None
    runs, costs = zip(*map(_operand, operands), strict=True)
    return Compiled(build(*runs), _STEP_COST + sum(costs))


@kept
def rational(number: terms.Number) -> fmpq:
    return fmpq(*number.value.as_integer_ratio())


@kept
def inside_bars(term: Term) -> Term | None:
    """The v of ‖v‖ or |v|."""
    while isinstance(term, terms.Named):
        term = term.value
    is_size = type(term) is terms.Norm or (type(term) is terms.Apply and term.function == "abs")
    return terms.children(term)[0] if is_size else None


@kept
def _operand(term: Term) -> Compiled:
    if type(term) is terms.Named:
        return _operand(term.value)
    if type(term) is terms.Number:
        number = rational(term)
        return Compiled(lambda point, at: number, 0)
    if type(term) is terms.Symbol:
        return Compiled(lambda p, at: (p.values.get(term) or p.value(term, at))[0][0], 0)
    if type(term) is terms.Entry and type(term.row) is terms.Index and term.column is None:
        if type(term.matrix) is terms.Symbol:
            return Compiled(_member(term), _STEP_COST // 2)
    if (steps := compiled(term)) and steps.cost <= _MOST_REPEATED:
        return steps
    return Compiled(lambda point, at: point.value(term, at)[0][0], 0)


def _member(term: terms.Entry) -> Run:
    vector, index = term.matrix, term.row

    def run(point: Valuation, at: Indices) -> Real:
        if rows := point.values.get(vector):
            for key, place in at:
                if key == index:
                    if not 1 <= place <= len(rows):
                        raise Undefined
                    return rows[place - 1][0]
        return point.value(term, at)[0][0]

    return run


def _sum(first: Run, *rest: Run) -> Run:
    def run(point: Valuation, at: Indices) -> Real:
        found = first(point, at)
        for part in rest:
            found = found + part(point, at)
        return bounded(found)

    return run


def _product(first: Run, *rest: Run) -> Run:
    def run(point: Valuation, at: Indices) -> Real:
        found = first(point, at)
        for factor in rest:
            found = bounded(found * factor(point, at))
        return found

    return run


ARITHMETIC: dict[type[Term], Callable[..., Run]] = {
    terms.Add: _sum,
    terms.Mul: _product,
    terms.Neg: lambda x: lambda point, at: -x(point, at),
    terms.Div: lambda x, y: lambda point, at: quotient(x(point, at), y(point, at)),
    terms.Power: lambda x, y: lambda point, at: power(x(point, at), y(point, at)),
}
