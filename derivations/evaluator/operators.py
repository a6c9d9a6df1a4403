"""Values for unknown operators, such as an arg min or a limit. None of them is rigorous."""

from __future__ import annotations

from contextlib import suppress
from operator import sub

from flint import fmpq

from derivations import terms
from derivations.evaluator import functions, totals
from derivations.evaluator.matrices import Matrix, each, pairwise
from derivations.evaluator.quadrature import size
from derivations.evaluator.reals import Undefined, widened
from derivations.evaluator.valuation import Indices, Valuation

_ENDS = {label: end for end, label in terms.LIMITS.items()}
_FAR = (fmpq(2**40), fmpq(2**56))
_TOLERANCE = 2.0**-18


def operator(point: Valuation, term: terms.Operator, indices: Indices) -> Matrix:
    """Any function of the arguments' values at some points of the domain."""
    point.reliance.stand_ins = True
    if term.function.name in _ENDS and term.variable.shape == terms.SCALAR:
        with suppress(Undefined):
            return limit(point, term, indices)
    places = totals.samples(point, term.domain, term.variable.shape, indices)[:3]
    inner = [point.moved({term.variable: x}) for x in places]
    values = [at.value(argument, indices) for at in inner for argument in term.arguments]
    return functions.value_of(point, term.function, [*places, *values])


def limit(point: Valuation, term: terms.Operator, indices: Indices) -> Matrix:
    """Where the values far out, or on both sides close by, agree."""
    end, body = _ENDS[term.function.name], term.arguments[0]
    places = [*_FAR] if end == "+inf" else [-x for x in _FAR]
    if end == "point":
        centre = point.scalar(term.arguments[1], indices)
        places = [centre + 1 / _FAR[0], centre + 1 / _FAR[1], centre - 1 / _FAR[1]]
    values = []
    for x in places:
        with suppress(Undefined):
            values.append(point.moved({term.variable: [[x]]}).value(body, indices))
    if len(values) < 2:
        raise Undefined
    error = (1 + size(values[1])) * _TOLERANCE
    if not all(size(pairwise(sub, value, values[1])) < error for value in values):
        raise Undefined
    point.reliance.estimates = True
    return each(lambda x: widened(x, error / 16), values[1])
