"""The laws of one number: their moments, their densities, and means under them."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from math import comb, inf, prod
from operator import add
from typing import NamedTuple

from flint import arb, fmpq

from derivations.evaluator import quadrature, reals, totals
from derivations.evaluator.matrices import Matrix, scale
from derivations.evaluator.model import Measure
from derivations.evaluator.quadrature import Atoms, Integrand, over_atoms
from derivations.evaluator.reals import UNIT, ZERO, Real, Undefined, exp, gamma, power, reciprocal
from derivations.evaluator.valuation import Valuation

_HALF = fmpq(1, 2)


class InfiniteLaw(NamedTuple):
    """A law with infinitely many values."""

    kind: str
    lower: Real | None
    upper: Real | None
    moment: Callable[[int], Real]
    density: Callable[[Real], Real]

    def mean_of(self, point: Valuation, function: Integrand, degree: float) -> Matrix:
        if degree <= totals.MAX_DEGREE:
            places = tuple(self._place(k, int(degree)) for k in range(int(degree) + 1))
            point.spend(len(places) ** 2)
            moments = [*map(self.moment, range(len(places)))]
            return over_atoms(function, quadrature.matching(places, moments))

        def weighted(x: Real) -> Matrix:
            point.spend(20)
            return scale(self.density(x), function(x))

        if self.kind == "integers":
            return totals.over_integers(point, weighted, self.lower, self.upper)
        return totals.over_interval(point, weighted, self.lower, self.upper, inf)

    def _place(self, k: int, degree: int) -> fmpq:
        if self.upper is not None:
            return fmpq(k + 1, degree + 2)
        return fmpq(k - degree // 2 if self.lower is None else k + (self.kind == "interval"))

    def two_points(self) -> Atoms:
        """Inside the support, with the same mean and variance."""
        mean = self.moment(1)
        variance = self.moment(2) - mean * mean
        down = UNIT if self.lower is None else mean * _HALF
        if self.upper is not None:
            down = down + variance * reciprocal(self.upper - mean) * _HALF
        return [(weight, mean + x) for weight, x in centred(variance, down)]


Law = InfiniteLaw | Atoms


def centred(variance: Real, down: Real) -> Atoms:
    """Two points with mean 0, of which the lower is this far down."""
    up = variance * reciprocal(down)
    share = reciprocal(up + down)
    return [(up * share, -down), (down * share, up)]


def _rising(x: Real, count: int) -> Real:
    return prod((x + fmpq(k) for k in range(count)), start=UNIT)


def _normal(variance: Real) -> InfiniteLaw:
    return InfiniteLaw(
        "interval",
        None,
        None,
        lambda k: ZERO if k % 2 else power(variance, fmpq(k // 2)) * fmpq(prod(range(1, k, 2))),
        lambda x: (
            exp(-power(x, fmpq(2)) * reciprocal(variance) * _HALF)
            * power(variance * (2 * arb.pi()), -_HALF)
        ),
    )


def _gamma(shape: Real, rate: Real) -> InfiniteLaw:
    return InfiniteLaw(
        "interval",
        ZERO,
        None,
        lambda k: _rising(shape, k) * power(rate, fmpq(-k)),
        lambda x: (
            power(rate, shape) * reciprocal(gamma(shape)) * power(x, shape - UNIT) * exp(-rate * x)
        ),
    )


def _beta(a: Real, b: Real) -> InfiniteLaw:
    return InfiniteLaw(
        "interval",
        ZERO,
        UNIT,
        lambda k: _rising(a, k) * reciprocal(_rising(a + b, k)),
        lambda x: (
            (power(x, a - UNIT) * power(UNIT - x, b - UNIT))
            * (gamma(a + b) * reciprocal(gamma(a) * gamma(b)))
        ),
    )


def _poisson(rate: Real) -> InfiniteLaw:
    def moment(order: int) -> Real:
        found = [UNIT]
        for n in range(order):
            found.append(rate * reduce(add, [x * fmpq(comb(n, k)) for k, x in enumerate(found)]))
        return found[-1]

    return InfiniteLaw(
        "integers",
        ZERO,
        None,
        moment,
        lambda k: power(rate, k) * exp(-rate) * reciprocal(gamma(k + 1)),
    )


def _binomial(point: Valuation, count: Real, chance: Real) -> Atoms:
    n = reals.whole(count)
    if n < 0 or not {reals.sign(chance), reals.sign(UNIT - chance)} <= {0, 1}:
        raise Undefined
    point.spend(n * n)
    weights = (
        power(chance, fmpq(k)) * power(UNIT - chance, fmpq(n - k)) * fmpq(comb(n, k))
        for k in range(n + 1)
    )
    return [(weight, fmpq(k)) for k, weight in enumerate(weights) if reals.sign(weight) != 0]


def _any_with(point: Valuation, variance: Real) -> Atoms:
    if (side := reals.sign(variance)) == 0:
        return [(UNIT, ZERO)]
    if side != 1:
        raise Undefined
    root, skew = reals.sqrt(reals.plain(variance)), point.model.skew
    return centred(variance, root if type(root) is fmpq and not skew else fmpq(skew or 1))


def _positive(*parameters: Real) -> tuple[Real, ...]:
    if any(reals.sign(x) != 1 for x in parameters):
        raise Undefined
    return parameters


_LAWS: dict[str, Callable[..., Law]] = {
    "moments": _any_with,
    "normal": lambda point, variance: _normal(*_positive(variance)),
    "bernoulli": lambda point, chance: _binomial(point, UNIT, chance),
    "binomial": _binomial,
    "poisson": lambda point, rate: _poisson(*_positive(rate)),
    "uniform": lambda point: _beta(UNIT, UNIT),
    "beta": lambda point, a, b: _beta(*_positive(a, b)),
    "gamma": lambda point, shape, rate: _gamma(*_positive(shape, rate)),
    "exponential": lambda point, rate: _gamma(UNIT, *_positive(rate)),
    "chi-squared": lambda point, count: _gamma(*_positive(count * _HALF, _HALF)),
}


def law_of(point: Valuation, name: str, *parameters: Real) -> Law:
    """A normal law, and any with given moments, has mean 0. A uniform one is on (0, 1)."""
    law = _LAWS[name](point, *parameters)
    if isinstance(law, InfiniteLaw) and point.measure is Measure.FIXED_RULE:
        point.reliance.estimates = True
        return law.two_points()
    return law
