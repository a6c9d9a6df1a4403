"""Balls that are certain to hold an integral or a series. Each also shows that it converges."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from flint import arb, fmpq

from derivations.evaluator.growth import EARLIEST, Growth
from derivations.evaluator.matrices import Matrix, each, entries, scale
from derivations.evaluator.quadrature import Integrand, size, weighted
from derivations.evaluator.reals import UNIT, ZERO, Dual, Real, Undefined, bounded, sign, split

_TOLERANCE = 2.0**-9
_MAX_SPLITS = 70
_MAX_TERMS = 512


class _Stretch(NamedTuple):
    lower: fmpq
    upper: fmpq | None
    value: Matrix | None
    error: arb


def integral(function: Integrand, is_finite: bool, levels: tuple[float, float]) -> Matrix:
    """Over (0, 1) or (0, ∞). The worst piece is halved until the whole is narrow.

    The levels are for the two derivatives that bound a piece, and are used by nothing else.
    """

    def piece(a: fmpq, b: fmpq | None) -> _Stretch:
        ways: list[Callable[[], Matrix]] = [lambda: _tail(function, a, is_series=False)]
        if b is not None:
            ways = [
                lambda: _by_curvature(function, a, b, levels),
                lambda: scale(b - a, function(arb(a).union(b))),
            ]
            if a == 0 or (is_finite and b == 1):
                ways.append(lambda: _at_end(function, a, b))
        for way in ways:
            with suppress(Undefined):
                value = way()
                return _Stretch(a, b, value, max(map(_radius, entries(value))))
        return _Stretch(a, b, None, arb.pos_inf())

    pieces = [piece(ZERO, UNIT), *([] if is_finite else [piece(UNIT, None)])]
    for _ in range(_MAX_SPLITS):
        pieces.sort(key=lambda piece: piece.error)
        a, b, value, _ = pieces[-1]
        if value is not None:
            mass = sum(size(p.value) - p.error for p in pieces if p.value)
            if sum(p.error for p in pieces) <= mass * _TOLERANCE:
                break
        middle = 2 * a if b is None else (a + b) / 2
        pieces[-1:] = [piece(a, middle), piece(middle, b)]
    if any(p.value is None for p in pieces):
        raise Undefined
    return weighted((UNIT, p.value) for p in pieces if p.value)


def series(function: Integrand) -> Matrix:
    """From 0 on."""
    terms: list[tuple[Real, Matrix]] = []
    last, found = EARLIEST, None
    while last < _MAX_TERMS:
        terms += [(UNIT, function(fmpq(k))) for k in range(len(terms), last + 1)]
        with suppress(Undefined):
            found = weighted([*terms, (UNIT, _tail(function, fmpq(last), is_series=True))])
            if max(map(_radius, entries(found))) <= size(found) * _TOLERANCE:
                break
        last *= 2
    if found is None:
        raise Undefined
    return found


def _radius(x: Real) -> arb:
    if type(x) is Dual:
        return max(map(_radius, [x.value, *x.partials.values()]))
    if type(x) is Growth:
        raise Undefined
    return arb(bounded(x)).rad()


def _by_curvature(function: Integrand, a: fmpq, b: fmpq, levels: tuple[float, float]) -> Matrix:
    """h·f(middle) + h³/24·f″(ξ), for some ξ in the piece."""
    low, high = levels

    def curvature(y: Real) -> Real:
        return split(split(y, high)[1].get(0, ZERO), low)[1].get(0, ZERO)

    x = Dual(high, Dual(low, arb(a).union(b), {0: UNIT}), {0: UNIT})
    bend = each(curvature, function(x))
    return weighted([(b - a, function((a + b) / 2)), ((b - a) ** 3 / 24, bend)])


def _at_end(function: Integrand, a: fmpq, b: fmpq) -> Matrix:
    """At a distance 1/t from the end."""

    def turned(t: Growth) -> Matrix:
        near = Growth.power_of_t(t.start, -1)
        return scale(near * near, function(near if a == 0 else UNIT - near))

    return _tail(turned, 1 / (b - a), is_series=False)


def _tail(function: Integrand, start: fmpq, is_series: bool) -> Matrix:
    def total(x: Real) -> Real:
        if type(x) is Dual:
            return Dual(x.level, total(x.value), {key: total(d) for key, d in x.partials.items()})
        if type(x) is Growth:
            return x.total(is_series)
        if sign(x) != 0:
            raise Undefined
        return ZERO

    return each(total, function(Growth.power_of_t(start, 1)))
