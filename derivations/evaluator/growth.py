"""Bounds that hold for all large t. They pass through the evaluator as numbers do."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from flint import arb, fmpq

from derivations.evaluator.errors import Undefined

Number = Any
"""An `fmpq` or an `arb`."""

Rates = tuple[Number, Number, Number, Number]
"""(a, b, c, d) stands for exp(a·t² + b·t·log t + c·t + d·log t)."""

EARLIEST = 4
"""From here on, the slope of each of those four functions outgrows that of the next."""

_ZERO, _UNIT = fmpq(0), fmpq(1)
_UP_TO_ONE = arb(0.5, 0.5)


def _power_of_t(exponent: Number) -> Rates:
    return _ZERO, _ZERO, _ZERO, fmpq(exponent) if type(exponent) is int else exponent


_FLAT = _power_of_t(0)


def _top(x: Number) -> Number:
    if type(x) is arb and not x.is_finite():
        raise Undefined
    return x if type(x) is fmpq else x.upper().fmpq()


def _range_of(rates: Rates, start: fmpq) -> Number:
    """All that it is from the start on. Undefined unless it is constant, or falls from there."""
    if all(x == 0 for x in rates):
        return _UNIT
    t, log = arb(start), arb(start).log()
    sizes, slopes = (t * t, t * log, t, log), (2 * t, log + 1, arb(1), 1 / t)
    tops = [*map(_top, rates)]
    lead = next((k for k, x in enumerate(tops) if x), 3)
    rising = (max(x, _ZERO) * slope for x, slope in zip(tops, slopes, strict=True))
    if tops[lead] > 0 or not sum(rising) + tops[lead] * slopes[lead] <= 0:
        raise Undefined
    return _UP_TO_ONE * arb(sum(x * size for x, size in zip(tops, sizes, strict=True))).exp()


def _less(left: Rates, right: Rates) -> Rates:
    return tuple(x - y for x, y in zip(left, right, strict=True))


class Growth:
    """offset + factor·rates, for each t from the start on, with some numbers from the balls."""

    __slots__ = ("factor", "offset", "rates", "start")

    def __init__(self, start: fmpq, factor: Number, rates: Rates, offset: Number = _ZERO) -> None:
        if any(type(x) is arb and not x.is_finite() for x in (factor, offset, *rates)):
            raise Undefined
        self.start, self.factor, self.rates, self.offset = start, factor, rates, offset

    @staticmethod
    def power_of_t(start: fmpq, exponent: int) -> Growth:
        if start < EARLIEST:
            raise Undefined
        return Growth(start, _UNIT, _power_of_t(exponent))

    def over(self, rates: Rates) -> Number:
        """The range of the part that varies, divided by that scale."""
        return self.factor * _range_of(_less(self.rates, rates), self.start)

    def bounds(self) -> arb:
        return arb(self.offset + self.over(_FLAT))

    def pure(self) -> Growth:
        """With no offset."""
        if self.offset == 0:
            return self
        return Growth(self.start, self.factor, self.rates) + Growth(self.start, self.offset, _FLAT)

    def __add__(self, other: Any) -> Growth:
        if type(other) in (fmpq, arb, int):
            return Growth(self.start, self.factor, self.rates, self.offset + other)
        if type(other) is not Growth:
            return NotImplemented
        if other.start is not self.start:
            raise Undefined  # It is the t of another total.
        offset = self.offset + other.offset
        small, large = sorted((self, other), key=lambda x: [*map(_top, x.rates)])
        with suppress(Undefined):
            return Growth(self.start, large.factor + small.over(large.rates), large.rates, offset)
        both = zip(self.rates, other.rates, strict=True)
        rates: Any = tuple(max(_top(x), _top(y)) for x, y in both)
        return Growth(self.start, sum(x.factor * _UP_TO_ONE for x in (self, other)), rates, offset)

    def __mul__(self, other: Any) -> Any:
        if type(other) in (fmpq, arb, int):
            if other == 0:
                return _ZERO
            return Growth(self.start, self.factor * other, self.rates, self.offset * other)
        if type(other) is not Growth:
            return NotImplemented
        if other.start is not self.start:
            raise Undefined  # It is the t of another total.
        a, b = self.pure(), other.pure()
        rates: Any = tuple(x + y for x, y in zip(a.rates, b.rates, strict=True))
        return Growth(self.start, a.factor * b.factor, rates)

    def __neg__(self) -> Growth:
        return Growth(self.start, -self.factor, self.rates, -self.offset)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __abs__(self) -> Growth:
        pure = self.pure()
        return Growth(self.start, abs(pure.factor), pure.rates)

    __radd__ = __add__
    __rmul__ = __mul__

    def raised(self, factor: Number, exponent: Number) -> Growth:
        """A power of a pure one, given that power of its factor."""
        rates: Any = tuple(x if x == 0 else x * exponent for x in self.rates)
        return Growth(self.start, factor, rates)

    def exp(self) -> Any:
        with suppress(Undefined):
            return self.bounds().exp()
        constant = arb(self.offset).exp()
        with suppress(Undefined):
            return Growth(self.start, constant, (_ZERO, _ZERO, self.over(_power_of_t(1)), _ZERO))
        with suppress(Undefined):
            return Growth(self.start, constant, (self.over(_power_of_t(2)), _ZERO, _ZERO, _ZERO))
        if not self.factor < 0:
            raise Undefined
        most = _top(_range_of(_less(_power_of_t(2), self.rates), self.start))
        rates = (_top(self.factor) / most, _ZERO, _ZERO, _ZERO)
        return Growth(self.start, constant * _UP_TO_ONE, rates)

    def log(self) -> Any:
        pure = self.pure()
        if not pure.factor > 0:
            raise Undefined
        # 0 < log t ≤ (4/e)·t^(1/4)
        log = Growth(self.start, _UP_TO_ONE * fmpq(3, 2), _power_of_t(fmpq(1, 4)))
        t = Growth.power_of_t(self.start, 1)
        parts = (x * rate for x, rate in zip((t * t, t * log, t, log), pure.rates, strict=True))
        return sum(parts, arb(pure.factor).log())

    def gamma(self) -> Growth:
        """By Stirling: log Γ(y) − (y − ½)·log y + y is between 0.9 and 1.01 from y = 1 on."""
        slope = arb(self.pure().over(_power_of_t(1)))
        if not slope * self.start >= 1:
            raise Undefined
        rates = (_ZERO, slope, slope * (slope.log() - 1), fmpq(-1, 2))
        return Growth(self.start, arb(0.955, 0.056).exp() / slope.sqrt(), rates)

    def total(self, is_series: bool) -> Number:
        """The integral from the start on, or the sum over the whole numbers after it."""
        pure = self.pure()
        exponent = pure.rates[3] if all(x == 0 for x in pure.rates[:3]) else fmpq(-2)
        if not exponent < -1:
            raise Undefined
        if type(exponent) is not fmpq:
            exponent = _top(exponent)
        first, later = (arb(self.start + k) ** (exponent + 1) for k in (0, int(is_series)))
        return pure.over(_power_of_t(exponent)) * first.union(later) / -(exponent + 1)
