"""Integrals and series of a function, by exact rules or with an estimate of the error."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial

from flint import arb, fmpq, fmpq_mat

from derivations.evaluator.matrices import Matrix, dot, each, pairwise, scale
from derivations.evaluator.reals import (
    UNIT,
    Real,
    Undefined,
    bounded,
    magnitude,
    precisely,
    widened,
)

Integrand = Callable[[Real], Matrix]
Atoms = Sequence[tuple[Real, Real]]
"""Weights with their points."""

_TOLERANCE = 1e-7
_NEGLIGIBLE = 1e-13
_LEVELS = 7
_FARTHEST = 6
_SPLITS = 9
_MAX_TERMS = 384


def weighted(parts: Iterable[tuple[Real, Matrix]]) -> Matrix:
    """Their total. There must be at least one."""
    (weight, first), *rest = parts
    if len(first) == 1 == len(first[0]):
        number = first[0][0] if weight is UNIT else weight * first[0][0]
        for weight, ((x,),) in rest:
            number = number + (x if weight is UNIT else weight * x)
        return [[bounded(number)]]
    total = first if weight is UNIT else scale(weight, first)
    for weight, part in rest:
        total = pairwise(operator.add, total, part if weight is UNIT else scale(weight, part))
    return each(bounded, total)


def over_atoms(function: Integrand, atoms: Atoms) -> Matrix:
    return weighted((weight, function(x)) for weight, x in atoms)


def matching(points: tuple[fmpq, ...], moments: Sequence[Real]) -> Atoms:
    """The rule on these points that has these moments, from that of order 0."""
    return [(dot(row, moments), x) for row, x in zip(_interpolation(points), points, strict=True)]


@lru_cache(maxsize=256)
def _interpolation(points: tuple[fmpq, ...]) -> Matrix:
    return fmpq_mat([[x**k for x in points] for k in range(len(points))]).inv().tolist()


@lru_cache(maxsize=64)
def unit_rule(degree: int) -> Atoms:
    """Exact on (0, 1) for polynomials of this degree."""
    count = degree + 1 - degree % 2
    points = tuple(fmpq(2 * k + 1, 2 * count) for k in range(count))
    return matching(points, [fmpq(1, k + 1) for k in range(count)])


def size(matrix: Matrix) -> Real:
    return max(map(magnitude, itertools.chain(*matrix)))


@lru_cache(maxsize=4096)
@precisely()
def _node(is_finite: bool, t: float) -> tuple[Real, Real]:
    """The weight and the point."""
    u = (arb(t).sinh() * (3 if is_finite else 1.5)).exp().mid()
    slope = u * arb(t).cosh() * (3 if is_finite else 1.5)
    return (slope / (1 + u) ** 2, (u / (1 + u)).mid()) if is_finite else (slope, u)


def estimated_integral(function: Integrand, is_finite: bool) -> Matrix:
    """Over (0, 1) or (0, ∞), by Takahasi and Mori's rule. Undefined if it seems to diverge."""
    node = partial(_node, is_finite)
    _require_decay(function, lambda far: (1 / far, 1 / far))
    _require_decay(function, lambda far: (1 / far, 1 - 1 / far) if is_finite else (far, far))
    parts: dict[float, Matrix] = {}
    sizes: dict[float, arb] = {}

    def visit(t: float) -> None:
        weight, x = node(t)
        parts[t] = scale(weight, function(x))
        sizes[t] = size(parts[t])

    for k in range(-2, 3):
        visit(k / 2)
    for side in (-0.5, 0.5):
        t = 2 * side
        while abs(t) < _FARTHEST and (abs(t) < 2 or sizes[t] > max(sizes.values()) * _NEGLIGIBLE):
            t += side
            if node(t)[1] == 1:
                break
            visit(t)
    step, (low, *_, high) = 0.5, sorted(parts)
    total = weighted((arb(step), part) for part in parts.values())
    error = arb(0)
    for _ in range(_LEVELS):
        step /= 2
        for k in range(1, round((high - low) / step), 2):
            visit(low + k * step)
        before, total = total, weighted((arb(step), part) for part in parts.values())
        earlier, error = error, size(pairwise(operator.sub, before, total))
        # Each halving of the step at least repeats the gain of the last.
        left = (error * error / earlier if earlier > error else error) + (sizes[low] + sizes[high])
        if step < 0.25 and left <= (least := sum(sizes.values()) * step * _TOLERANCE):
            return _give_or_take(total, 8 * least)
    # A kink slows the rule down, and so does a pole.
    ends = [node(t)[1] for t in (-2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2)]
    for a, b in itertools.pairwise(ends):
        _require_bounded(function, a, b, _SPLITS)
    return _give_or_take(total, 4 * (error + left))


def _give_or_take(value: Matrix, error: Real) -> Matrix:
    return each(lambda x: widened(x, error), value)


def _require_bounded(function: Integrand, a: arb, b: arb, splits: int) -> None:
    try:
        each(bounded, function(a.union(b)))
    except Undefined:
        if not splits:
            raise
        middle = ((a + b) / 2).mid()
        _require_bounded(function, a, middle, splits - 1)
        _require_bounded(function, middle, b, splits - 1)


def _require_decay(function: Integrand, place: Callable[[fmpq], tuple[fmpq, fmpq]]) -> None:
    """The mass near a point must shrink towards the end, as that of 1/x does not."""
    near, far = (
        max(size(function(x)) * width for width, x in (place(fmpq(k << bits)) for k in (2, 3)))
        for bits in (16, 56)
    )
    if not far <= near / 8 + 2.0**-100:
        raise Undefined


def estimated_series(function: Integrand) -> Matrix:
    """From 0 on. Undefined if it seems not to converge absolutely."""
    _require_decay(function, lambda far: (far, far))
    total = function(fmpq(0))
    mass, quiet, sums = size(total), 0, [total]
    for k in range(1, _MAX_TERMS):
        term = function(fmpq(k))
        total = weighted([(UNIT, total), (UNIT, term)])
        sums.append(total)
        mass += (last := size(term))
        quiet = quiet + 1 if last <= mass * _NEGLIGIBLE else 0
        if quiet >= 8 and k >= 16:
            return _give_or_take(total, mass * _TOLERANCE)
        if len(sums) % 64 == 0:
            coarse, fine = (_extrapolated(sums, count) for count in (7, 9))
            error = 16 * size(pairwise(operator.sub, coarse, fine))
            if error <= mass * _TOLERANCE:
                break
    return _give_or_take(fine, error + mass * _TOLERANCE)


def _extrapolated(sums: Sequence[Matrix], count: int) -> Matrix:
    """Richardson's limit of partial sums that are a series in 1/n."""
    lengths = [len(sums) - 4 * k for k in range(count)]
    weights = (math.prod(fmpq(n, n - m) for m in lengths if m != n) for n in lengths)
    return weighted(zip(weights, (sums[n - 1] for n in lengths), strict=True))
