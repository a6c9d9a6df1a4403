"""Totals over domains: sums with any limits, series, integrals, and the points to try in them."""

from __future__ import annotations

from collections.abc import Hashable
from math import inf

from flint import fmpq

from derivations import terms
from derivations.evaluator import enclosures, quadrature
from derivations.evaluator.degrees import degree_in
from derivations.evaluator.functions import key_of
from derivations.evaluator.matrices import Matrix, scale
from derivations.evaluator.model import Cell, Measure, bare
from derivations.evaluator.quadrature import Integrand, over_atoms, weighted
from derivations.evaluator.reals import UNIT, ZERO, Real, Undefined, sign, whole
from derivations.evaluator.valuation import Indices, Valuation
from derivations.terms import SCALAR, Domain, Shape
from derivations.terms.sharing import kept

MAX_DEGREE = 40
_FIXED_DEGREE = 3
_MAX_TERMS = 2000
_HALF_LINE = [(fmpq(1), fmpq(1, 2)), (fmpq(2), fmpq(2))]
_FIRST_TERMS = [(UNIT, fmpq(k)) for k in range(3)]
_SHARES = [fmpq(x) for x in ("1/2", "1/4", "5/7", "1/64", "63/64")]
_STEPS = [fmpq(x) for x in ("1", "2", "1/3", "1/64", "9")]
_LANDMARKS = [fmpq(x) for x in (0, 1, -1)]


def integral(point: Valuation, term: terms.Integral, indices: Indices) -> Matrix:
    domain, variable = term.domain, term.variable

    def at(x: Matrix) -> Matrix:
        point.spend(8 + len(point.values) // 4)
        return point.moved({variable: x}).value(term.body, indices)

    if not domain.has_limits:
        return weighted((w, at(x)) for w, x in atoms(point, domain, variable.shape, indices))
    lower, upper = limits(point, domain, indices)
    if variable.shape != SCALAR:
        return _over_space(point, term, indices)
    if domain.kind == "integers":
        return over_integers(point, lambda k: at([[k]]), lower, upper)
    degree = degree_in(point, term.body, variable, indices)
    return over_interval(point, lambda x: at([[x]]), lower, upper, degree)


def limits(point: Valuation, domain: Domain, indices: Indices) -> list[Real | None]:
    return [x and point.scalar(x, indices) for x in (domain.lower, domain.upper)]


def atoms(
    point: Valuation, domain: Domain, shape: Shape, indices: Indices
) -> list[tuple[Real, Matrix]]:
    """The weights and the points of a domain that is known only by its label."""
    parts = key_of(point, [point.value(x, indices) for x in domain.parts])
    return atoms_at(point, bare(domain), parts, shape)


def atoms_at(
    point: Valuation, domain: Domain, parts: Hashable, shape: Shape
) -> list[tuple[Real, Matrix]]:
    (weights,) = point.cell(Cell(domain, (parts, None)), None)
    found = [point.cell(Cell(domain, (parts, shape), k), shape) for k in range(len(weights))]
    if any(x in found[:k] for k, x in enumerate(found)):
        raise Undefined
    # The value that x has is one of the values of x.
    namesake = terms.Symbol(domain.label, shape)
    own = point.root.values.get(namesake) if domain == terms.values_of(namesake) else None
    if own and own not in found:
        found[0] = own
    return list(zip(weights, found, strict=True))


def over_integers(
    point: Valuation, function: Integrand, lower: Real | None, upper: Real | None
) -> Matrix:
    if lower is not None and upper is not None:
        if not (span := _between(point, lower, upper)):
            raise Undefined
        return weighted((UNIT, function(fmpq(k))) for k in span)
    if lower is None and upper is None:
        halves = [over_integers(point, function, *ends) for ends in ((ZERO, None), (None, -UNIT))]
        return weighted((UNIT, half) for half in halves)
    start, side = (whole(upper), -1) if lower is None else (whole(lower), 1)
    if point.measure is Measure.RIGOROUS:
        return enclosures.series(lambda k: function(start + side * k))
    _estimate(point)
    if point.measure is Measure.FIXED_RULE:
        return over_atoms(lambda k: function(start + side * k), _FIRST_TERMS)
    return quadrature.estimated_series(lambda k: function(start + side * k))


def _estimate(point: Valuation) -> None:
    if point.measure is Measure.NONE:
        raise terms.TooLarge("no exact rule is known for a total")
    point.reliance.estimates = True


def _ends(lower: Real | None, upper: Real | None) -> list[tuple[Real, int]]:
    """Each finite end, with the side of it on which the domain lies."""
    return [(end, side) for end, side in ((lower, 1), (upper, -1)) if end is not None]


def _between(point: Valuation, lower: Real, upper: Real) -> range:
    span = range(whole(lower), whole(upper) + 1)
    if span.stop - span.start > _MAX_TERMS:
        raise terms.TooLarge("a sum has too many terms to evaluate")
    point.spend(max(span.stop - span.start, 0))
    return span


def over_interval(
    point: Valuation, function: Integrand, lower: Real | None, upper: Real | None, degree: float
) -> Matrix:
    if lower is None and upper is None:
        ends = ((ZERO, None), (None, ZERO))
        halves = [over_interval(point, function, a, b, inf) for a, b in ends]
        return weighted((UNIT, half) for half in halves)
    if lower is None or upper is None:
        start, side = (upper, -UNIT) if lower is None else (lower, UNIT)
        return _standard(point, lambda x: function(start + side * x), is_finite=False)
    width = upper - lower

    def stretched(share: Real) -> Matrix:
        return function(lower + width * share)

    if degree <= MAX_DEGREE:
        return scale(width, over_atoms(stretched, quadrature.unit_rule(int(degree))))
    return scale(width, _standard(point, stretched, is_finite=True))


def _standard(point: Valuation, function: Integrand, is_finite: bool) -> Matrix:
    if point.measure is Measure.RIGOROUS:
        return _enclosed(point, function, is_finite)
    _estimate(point)
    if point.measure is Measure.FIXED_RULE:
        rule = quadrature.unit_rule(_FIXED_DEGREE) if is_finite else _HALF_LINE
        return over_atoms(function, rule)
    return quadrature.estimated_integral(function, is_finite)


def _enclosed(point: Valuation, function: Integrand, is_finite: bool) -> Matrix:
    """Its derivatives have levels above all outside the integral, and below all inside."""
    point.reliance.enclosing += 1
    low, high = (point.level + 1 - 1 / (2 * point.reliance.enclosing + k) for k in (0, 1))
    try:
        return enclosures.integral(function, is_finite, (low, high))
    finally:
        point.reliance.enclosing -= 1


def _over_space(point: Valuation, term: terms.Integral, indices: Indices) -> Matrix:
    """One entry of the variable after another."""
    rows, columns = point.extent(term.variable.shape)

    def rest(known: list[Real]) -> Matrix:
        if len(known) < rows * columns:
            return over_interval(point, lambda x: rest([*known, x]), None, None, inf)
        point.spend(8 + len(known))
        value = [known[i * columns : (i + 1) * columns] for i in range(rows)]
        return point.moved({term.variable: value}).value(term.body, indices)

    if point.measure is Measure.FIXED_RULE:
        point.reliance.estimates = True
        some = samples(point, term.domain, term.variable.shape, indices)[:3]
        return weighted(
            (UNIT, point.moved({term.variable: x}).value(term.body, indices)) for x in some
        )
    return rest([])


def is_finite(domain: Domain) -> bool:
    """Whether `samples` gives all of it."""
    return not domain.has_limits or (domain.kind == "integers" and len(domain.terms) == 2)


@kept
def ranges_endlessly(statement: terms.Statement) -> bool:
    """Whether it speaks of each of infinitely many values of a variable."""
    return any(type(x) is terms.Variable and not is_finite(x.domain) for x in statement.free)


def samples(point: Valuation, domain: Domain, shape: Shape, indices: Indices) -> list[Matrix]:
    if not domain.has_limits:
        return [x for _, x in atoms(point, domain, shape, indices)]
    found = numbers_in(point, domain.kind, *limits(point, domain, indices))
    rows, columns = point.extent(shape)
    return [
        [
            [found[(k + k * (i * columns + j)) % len(found)] for j in range(columns)]
            for i in range(rows)
        ]
        if shape != SCALAR
        else [[x]]
        for k, x in enumerate(found)
    ]


def numbers_in(point: Valuation, kind: str, lower: Real | None, upper: Real | None) -> list[Real]:
    if kind == "integers":
        if lower is not None and upper is not None:
            return [*map(fmpq, _between(point, lower, upper))]
        if lower is None and upper is None:
            return [*map(fmpq, (0, 1, -1, 2, -2, 7, -7))]
        start, side = (whole(upper), -1) if lower is None else (whole(lower), 1)
        return [fmpq(start + side * k) for k in (0, 1, 2, 3, 4, 11)]
    if lower is None and upper is None:
        return [ZERO, *(side * x for x in _STEPS for side in (1, -1))]
    if lower is None or upper is None:
        found = [start + side * x for start, side in _ends(lower, upper) for x in _STEPS]
    elif sign(upper - lower):
        found = [lower + (upper - lower) * share for share in _SHARES]
    else:
        raise Undefined

    def is_inside(x: Real) -> bool:
        above, below = (
            1 if lower is None else sign(x - lower),
            1 if upper is None else sign(upper - x),
        )
        return bool(above) and above == below

    return [*found, *(x for x in _LANDMARKS if is_inside(x) and x not in found)]
