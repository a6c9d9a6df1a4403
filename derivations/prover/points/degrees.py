"""Which symbols a relation can be solved for by linear algebra."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from math import inf

from derivations import terms
from derivations.terms import Relation, Symbol, Term
from derivations.terms.conditions import squared_size


@lru_cache(maxsize=4096)
def is_affine(relation: Relation, symbols: frozenset[Symbol]) -> bool:
    return all(_degree(side, dict.fromkeys(symbols, 1)) <= 1 for side in relation.terms)


def _degree(term: Term, degrees: Mapping[Symbol, float]) -> float:
    """A bound on the degree as a polynomial, where the symbols have these degrees."""
    if term.free.isdisjoint(degrees):
        return 0
    match term:
        case Symbol():
            return degrees[term]
        case terms.Named():
            return _degree(term.value, degrees)
        case terms.At(body, values):
            inner = {**degrees, **{symbol: _degree(value, degrees) for symbol, value in values}}
            return _degree(body, {symbol: degree for symbol, degree in inner.items() if degree})
        case terms.Derivative(body):
            lost = degrees.get(term.symbol, 0)
            return inf if lost == inf else max(_degree(body, degrees) - lost, 0)
        case terms.Power(base, exponent):
            if squared := squared_size(term):
                return 2 * squared[1] * _degree(squared[0], degrees)
            times = terms.constant_value(exponent)
            return int(times) * _degree(base, degrees) if times and times in range(10) else inf
        case terms.Div(numerator, denominator):
            return inf if _degree(denominator, degrees) else _degree(numerator, degrees)
        case terms.Apply() | terms.Norm() | terms.Determinant() | terms.Product():
            return inf
    below = [_degree(child, degrees) for child in terms.children(term)]
    return sum(below) if isinstance(term, terms.Mul | terms.Hadamard) else max(below)
