"""The degree of a term as a polynomial in some symbols, read off its written form."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from math import inf
from typing import Any

from derivations.terms import tree as t
from derivations.terms.conditions import squared_size
from derivations.terms.statements import Relation
from derivations.terms.table import Table
from derivations.terms.tree import Symbol, Term

Degrees = Mapping[Symbol, float]


def degree(term: Term, symbols: Iterable[Symbol]) -> float:
    """An upper bound, since nothing cancels: x − x has 1. `inf` where it may be no polynomial."""
    return _degree(term, dict.fromkeys(symbols, 1))


def is_affine(written: Term | Relation, symbols: Iterable[Symbol]) -> bool:
    sides = written.terms if isinstance(written, Relation) else (written,)
    return _are_affine(sides, frozenset(symbols))


@lru_cache(maxsize=4096)
def _are_affine(sides: tuple[Term, ...], symbols: frozenset[Symbol]) -> bool:
    return all(degree(side, symbols) <= 1 for side in sides)


def _degree(term: Term, degrees: Degrees) -> float:
    return 0 if term.free.isdisjoint(degrees) else _DEGREES[type(term)](term, degrees)


def _highest(term: Term, degrees: Degrees) -> float:
    return max(_degree(child, degrees) for child in t.children(term))


def _total(term: Term, degrees: Degrees) -> float:
    return sum(_degree(child, degrees) for child in t.children(term))


def _under_a_total(term: t.Integral | t.Expectation, fixed: Iterable[Term], of: Degrees) -> float:
    inner = {x: k for x, k in of.items() if x in term.free}
    return inf if any(_degree(part, of) for part in fixed) else _degree(term.body, inner)


def _power(term: t.Power, degrees: Degrees) -> float:
    if squared := squared_size(term):
        return 2 * squared[1] * _degree(squared[0], degrees)
    times = t.constant_value(term.exponent)
    return int(times) * _degree(term.base, degrees) if times and times in range(100) else inf


def _derivative(term: t.Derivative, degrees: Degrees) -> float:
    lost = degrees.get(term.symbol, 0) if isinstance(term.symbol, Symbol) else 0
    return inf if lost == inf else max(_degree(term.body, degrees) - lost, 0)


def _at(term: t.At, degrees: Degrees) -> float:
    inner = {**degrees, **{symbol: _degree(value, degrees) for symbol, value in term.values}}
    return _degree(term.body, {symbol: degree for symbol, degree in inner.items() if degree})


_DEGREES: Table[type[Term], Callable[[Any, Degrees], float]] = Table(
    "the test of degree",
    {
        (t.Number, t.Constant, t.Dimension, t.Index, t.Identity, t.Filled): lambda term, of: 0,
        t.Symbol: lambda term, of: of[term],
        t.Named: lambda term, of: _degree(term.value, of),
        (t.Add, t.Neg, t.Transpose, t.Trace, t.Diag, t.Entry, t.Block, t.Sum, t.Stack): _highest,
        (t.Mul, t.Hadamard): _total,
        t.Div: lambda term, of: inf if _degree(term.denominator, of) else _highest(term, of),
        t.Power: _power,
        (t.Apply, t.Norm, t.Determinant, t.Product): lambda term, of: inf,
        (t.Variable, t.Call, t.Operator): lambda term, of: inf,
        t.Integral: lambda term, of: _under_a_total(term, term.domain.terms, of),
        t.Expectation: lambda term, of: _under_a_total(term, term.given, of),
        t.Derivative: _derivative,
        t.At: _at,
    },
)
