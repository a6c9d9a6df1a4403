"""The degree of a term at a point, which tells when a finite rule integrates it exactly."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from math import inf
from typing import Any

from flint import fmpq

from derivations import terms
from derivations.evaluator.arithmetic import inside_bars
from derivations.evaluator.valuation import Indices, Valuation
from derivations.terms import SCALAR, Term, children
from derivations.terms.table import Table

FUNCTION_DEGREE = 3
"""That of an unknown function of one number. One of several numbers has less."""

_FINITE_LAWS = ("bernoulli", "binomial", "moments")


def degree_in(point: Valuation, term: Term, symbol: terms.Symbol, indices: Indices) -> float:
    """An upper bound, or `inf` where it may be no polynomial."""
    return _Degrees(point, indices, {symbol: 1}, by_chance=False).of(term)


def degree_in_chance(point: Valuation, term: Term, indices: Indices) -> float:
    """The same, in each draw from a law that has infinitely many values."""
    laws = (recipe.law for recipe in point.model.recipes.values())
    if all(law is None or law in _FINITE_LAWS for law in laws):
        return 0
    return _Degrees(point, indices, {}, by_chance=True).of(term)


class _Degrees:
    def __init__(
        self, point: Valuation, indices: Indices, bound: Mapping[Any, float], by_chance: bool
    ) -> None:
        self.point, self.indices, self.by_chance = point, indices, by_chance
        self.bound = bound
        """What is bound or varied between the total and here, and so has no one value."""

    def of(self, term: Term) -> float:
        if not (self.by_chance and term.random) and not any(map(self.bound.get, term.free)):
            return 0
        self.point.spend(2)
        return _ROWS[type(term)](self, term)

    def binding(self, more: Mapping[Any, float]) -> _Degrees:
        return _Degrees(self.point, self.indices, {**self.bound, **more}, self.by_chance)

    def highest(self, term: Term) -> float:
        return max(map(self.of, children(term)), default=0)

    def total(self, term: Term) -> float:
        return sum(map(self.of, children(term)))

    def none(self, term: Term) -> float:
        return inf if self.highest(term) else 0

    def drawn(self, owner: terms.Symbol | terms.Unknown) -> float:
        recipe = self.point.model.recipes.get(owner)
        if recipe is None or not (self.by_chance and owner.random):
            return 0
        inner = _Degrees(self.point, (), {x: 0 for p in recipe.parts for x in p.free}, True)
        first, *rest = map(inner.of, recipe.parts)
        if recipe.law is None:
            return first
        if any(rest) or (first and recipe.law != "normal"):
            return inf
        return 0 if recipe.law in _FINITE_LAWS else max(first, 1)

    def symbol(self, term: terms.Symbol) -> float:
        return self.bound.get(term) or self.drawn(term)

    def call(self, term: terms.Call) -> float:
        function, model = term.function, self.point.model
        if not (inner := self.highest(term)):
            return self.drawn(function)
        if function in model.recipes or any(function == x for x, *_ in self.point.nudges):
            return inf
        is_polynomial = model.forms.get(function) in ("polynomial", "even")
        return FUNCTION_DEGREE * inner if is_polynomial else inf

    def power(self, term: terms.Power) -> float:
        base, exponent = term.base, term.exponent
        if not self.highest(term):
            return 0
        if exponent.random or not exponent.free.isdisjoint(self.bound):
            return inf
        times = self.point.scalar(exponent, self.indices)
        if type(times) is not fmpq or times.q != 1 or times < 0:
            return inf
        inner = self.of((inside_bars(base) if times.p % 2 == 0 else None) or base)
        return inf if inner == inf else int(times.p) * inner

    def apply(self, term: terms.Apply) -> float:
        return self.logarithm(term.argument) if term.function == "log" else self.none(term)

    def logarithm(self, term: Term) -> float:
        """That of log |term|, since the log of a normal density is a polynomial."""
        if not self.of(term):
            return 0
        match term:
            case _ if term.shape != SCALAR:
                return inf
            case terms.Named():
                return self.logarithm(term.value)
            case terms.Apply("exp", inner):
                return self.of(inner)
            case terms.Mul() | terms.Div():
                return max(map(self.logarithm, children(term)))
        return inf

    def integral(self, term: terms.Integral) -> float:
        limits = max(map(self.of, term.domain.terms), default=0)
        if limits and (term.domain.kind != "interval" or len(term.domain.terms) < 2):
            return inf
        return self.binding({term.variable: limits}).of(term.body) + limits

    def mean(self, term: terms.Expectation) -> float:
        if any(self.of(x) and not isinstance(x, terms.Symbol) for x in term.given):
            return inf
        return inf if any(map(self.bound.get, term.given)) else self.of(term.body)

    def derivative(self, term: terms.Derivative) -> float:
        if isinstance(term.symbol, terms.Unknown):
            return inf
        return self.binding({term.symbol: self.of(term.symbol)}).of(term.body)


_ROWS: Table[type[Term], Callable[[_Degrees, Any], float]] = Table(
    "the evaluator's test of degree",
    {
        (terms.Number, terms.Constant, terms.Dimension, terms.Index): _Degrees.none,
        (terms.Identity, terms.Filled, terms.Norm, terms.Determinant): _Degrees.none,
        (terms.Add, terms.Neg, terms.Transpose, terms.Trace): _Degrees.highest,
        (terms.Diag, terms.Entry, terms.Block): _Degrees.highest,
        (terms.Mul, terms.Hadamard): _Degrees.total,
        (terms.Sum, terms.Stack): lambda d, t: d.binding({t.index: 0}).of(t.body),
        (terms.Product, terms.Operator, terms.Variable): lambda d, t: inf,
        terms.Symbol: _Degrees.symbol,
        terms.Named: lambda d, t: d.of(t.value),
        terms.Div: lambda d, t: inf if d.of(t.denominator) else d.of(t.numerator),
        terms.Power: _Degrees.power,
        terms.Apply: _Degrees.apply,
        terms.Call: _Degrees.call,
        terms.Integral: _Degrees.integral,
        terms.Expectation: _Degrees.mean,
        terms.Derivative: _Degrees.derivative,
        terms.At: lambda d, t: d.binding({x: d.of(value) for x, value in t.values}).of(t.body),
    },
)
