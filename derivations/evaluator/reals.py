"""Real numbers: exact rationals where possible, else rigorous balls, and duals over both."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from math import factorial
from typing import Any

from flint import arb, ctx, fmpq

from derivations.evaluator.errors import Undefined as Undefined
from derivations.evaluator.growth import Growth

Real = Any
"""An `fmpq`, an `arb`, a `Growth` or a `Dual`. One ball object always stands for one number."""

ZERO, UNIT = fmpq(0), fmpq(1)
PRECISION = 256
MAX_EXACT_BITS = 8192
MAX_EXPONENT_BITS = 64
_MAX_EXACT_FACTORIAL = 200


@contextmanager
def precisely() -> Iterator[None]:
    """Balls are rigorous at any precision, but only narrow ones settle anything."""
    before, ctx.prec = ctx.prec, PRECISION
    try:
        yield
    finally:
        ctx.prec = before


class Dual:
    """A value with its partial derivatives, which are themselves reals of a lower level.

    Each nested derivative has a level of its own, so their perturbations never mix.
    """

    __slots__ = ("level", "partials", "value")

    def __init__(self, level: float, value: Real, partials: dict[Hashable, Real]) -> None:
        self.level, self.value, self.partials = level, value, partials

    def chain(self, value: Real, slope: Real) -> Dual:
        """f(self), given f and f′ at its value."""
        return Dual(self.level, value, {key: slope * d for key, d in self.partials.items()})

    def __add__(self, other: Real) -> Dual:
        if type(other) is not Dual or other.level < self.level:
            return Dual(self.level, self.value + other, self.partials)
        if other.level > self.level:
            return other + self
        partials = dict(self.partials)
        for key, d in other.partials.items():
            partials[key] = partials[key] + d if key in partials else d
        return Dual(self.level, self.value + other.value, partials)

    def __mul__(self, other: Real) -> Dual:
        if type(other) is not Dual or other.level < self.level:
            return self.chain(self.value * other, other)
        if other.level > self.level:
            return other * self
        product = self.chain(self.value * other.value, other.value)
        partials, value = product.partials, self.value
        for key, d in other.partials.items():
            partials[key] = partials[key] + value * d if key in partials else value * d
        return product

    def __neg__(self) -> Dual:
        return Dual(self.level, -self.value, {key: -d for key, d in self.partials.items()})

    def __sub__(self, other: Real) -> Real:
        return self + -other

    def __rsub__(self, other: Real) -> Real:
        return -self + other

    __radd__ = __add__
    __rmul__ = __mul__


def split(x: Real, level: float) -> tuple[Real, dict[Hashable, Real]]:
    """The value and the partials at the topmost level."""
    return (x.value, x.partials) if type(x) is Dual and x.level == level else (x, {})


def breadth(x: Real) -> int:
    """About how many plain numbers it holds."""
    return (1 + len(x.partials)) * breadth(x.value) if type(x) is Dual else 1


def sign(x: Real) -> int | None:
    """None for a ball that holds zero and other numbers too."""
    if type(x) is fmpq:
        return (1 if x.p > 0 else -1) if x else 0
    if type(x) is Dual:
        return sign(x.value)
    if type(x) is Growth:
        return sign(x.pure().factor)
    return 1 if x > ZERO else -1 if x < ZERO else 0 if x == ZERO else None


def difference(x: Real, y: Real) -> Real:
    return ZERO if x is y else x - y


def bounded(x: Real) -> Real:
    """The same number, as a ball if it has grown too long to keep exactly."""
    if type(x) is fmpq:
        return x if x.height_bits() <= MAX_EXACT_BITS else arb(x)
    if type(x) is Dual:
        return Dual(x.level, bounded(x.value), {key: bounded(d) for key, d in x.partials.items()})
    if type(x) is arb and not x.is_finite():
        raise Undefined
    return x


def nearest_fraction(x: Real, max_denominator: int) -> fmpq:
    if type(x) is arb:
        if not abs(x) < 2**PRECISION:
            raise Undefined
        x = (x.mid() * 2**PRECISION).floor().mid().fmpq() / 2**PRECISION
    near = Fraction(int(x.p), int(x.q)).limit_denominator(max_denominator)
    return fmpq(near.numerator, near.denominator)


def _ball(x: Real) -> Any:
    return x if type(x) is Growth else arb(x)


def _range(x: Real) -> arb:
    """A ball that holds it, which may be the whole line."""
    if type(x) is not Growth:
        return arb(x)
    try:
        return x.bounds()
    except Undefined:
        return arb(0, "inf")


def reciprocal(x: Real) -> Real:
    if type(x) is Dual:
        value = reciprocal(x.value)
        return x.chain(value, -(value * value))
    if not sign(x):
        raise Undefined
    return power(x, -UNIT) if type(x) is Growth else 1 / x


def quotient(top: Real, bottom: Real) -> Real:
    if type(top) is fmpq is type(bottom) and bottom:
        return bounded(top / bottom)
    return bounded(reciprocal(bottom) * top)


def exp(x: Real) -> Real:
    if type(x) is Dual:
        value = exp(x.value)
        return x.chain(value, value)
    return UNIT if x == 0 else bounded(_ball(x).exp())


def log(x: Real) -> Real:
    if type(x) is Dual:
        return x.chain(log(x.value), reciprocal(x.value))
    if sign(x) != 1:
        raise Undefined
    return ZERO if x == 1 else bounded(_ball(x).log())


def arctan(x: Real) -> Real:
    if type(x) is Dual:
        return x.chain(arctan(x.value), reciprocal(x.value * x.value + UNIT))
    return ZERO if x == 0 else _range(x).atan()


def sqrt(x: Real) -> Real:
    return power(x, fmpq(1, 2))


def absolute(x: Real) -> Real:
    if type(x) is not Dual:
        return abs(x)
    if not (side := sign(x)):
        raise Undefined
    return x if side > 0 else -x


def power(base: Real, exponent: Real) -> Real:
    if type(base) is Growth and type(exponent) in (fmpq, arb):
        pure = base.pure()
        return pure.raised(power(pure.factor, exponent), exponent)
    if type(exponent) is not fmpq or exponent.height_bits() > MAX_EXPONENT_BITS:
        return exp(exponent * log(base))
    if exponent.q == 1:
        return _whole_power(base, int(exponent.p))
    if type(base) is Dual:
        value = power(base.value, exponent)
        return base.chain(value, exponent * value * reciprocal(base.value))
    if base == 0 and exponent > 0:
        return ZERO
    if type(base) is fmpq and base > 0 and exponent.q <= MAX_EXACT_BITS:
        degree = int(exponent.q)
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree == base:
            return _whole_power(root, int(exponent.p))
    return exp(exponent * log(base))


def _whole_power(base: Real, exponent: int) -> Real:
    if type(base) is fmpq and 0 < exponent * base.height_bits() <= MAX_EXACT_BITS:
        return base**exponent
    if exponent <= 0:
        return _whole_power(reciprocal(base), -exponent) if exponent else UNIT
    if type(base) is Dual:
        lower = _whole_power(base.value, exponent - 1)
        return base.chain(lower * base.value, lower * fmpq(exponent))
    if type(base) is Growth:
        return power(base, fmpq(exponent))
    if type(base) is fmpq and (base.height_bits() - 1) * exponent > MAX_EXACT_BITS:
        base = arb(base)
    # Arb's own power gives up on a ball that holds zero.
    if type(base) is arb and sign(base) is None:
        return arb(0, base.abs_upper() ** exponent)
    return base**exponent


def plain(x: Real) -> Real:
    """Without its partials."""
    while type(x) is Dual:
        x = x.value
    return x


def whole(x: Real) -> int:
    if type(x := plain(x)) is not fmpq or x.q != 1:
        raise Undefined
    return int(x.p)


def magnitude(x: Real) -> Real:
    """An upper bound for the number and for each of its partials."""
    if type(x) is arb:
        return bounded(x).abs_upper()
    if type(x) is Dual:
        return max(map(magnitude, [x.value, *x.partials.values()]))
    return bounded(_range(x)).abs_upper()


def widened(x: Real, radius: arb) -> Real:
    if type(x) is not Dual:
        return bounded(x + arb(0, radius.abs_upper()))
    partials = {key: widened(d, radius) for key, d in x.partials.items()}
    return Dual(x.level, widened(x.value, radius), partials)


def blurred(x: Real) -> Real:
    """What holds of this holds on a whole neighbourhood of the number."""
    return x + arb(0, 2.0**-200)


def gamma(x: Real) -> Real:
    if type(x) is Dual:
        value = gamma(x.value)
        return x.chain(value, value * polygamma(x.value))
    if sign(x) != 1:
        raise Undefined
    if type(x) is fmpq and x.q == 1 and x <= _MAX_EXACT_FACTORIAL:
        return fmpq(factorial(int(x.p) - 1))
    return bounded(_ball(x).gamma())


def polygamma(x: Real, order: int = 0) -> Real:
    if type(x) is Dual:
        return x.chain(polygamma(x.value, order), polygamma(x.value, order + 1))
    if sign(x) != 1:
        raise Undefined
    if not order:
        return bounded(_range(x).digamma())
    return bounded(arb(order + 1).zeta(_range(x)) * (factorial(order) * (-1) ** (order + 1)))


def sin(x: Real) -> Real:
    if type(x) is Dual:
        return x.chain(sin(x.value), cos(x.value))
    return ZERO if x == 0 else _range(x).sin()


def cos(x: Real) -> Real:
    if type(x) is Dual:
        return x.chain(cos(x.value), -sin(x.value))
    return UNIT if x == 0 else _range(x).cos()


def erf(x: Real) -> Real:
    if type(x) is Dual:
        return x.chain(erf(x.value), exp(-power(x.value, fmpq(2))) * (2 / arb.pi().sqrt()))
    return ZERO if x == 0 else bounded(_range(x).erf())


def step(x: Real) -> Real:
    side = sign(x)
    if type(x) is Dual and not side:
        raise Undefined
    return arb(0.5, 0.5) if side is None else UNIT if side > 0 else ZERO
