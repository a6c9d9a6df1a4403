"""The functions of one real number: the normal form, the derivative and the sign of each."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from flint import fmpq

from derivations.kernel.calls import Signature, call
from derivations.kernel.functions import Functions
from derivations.kernel.polynomials import (
    UNIT,
    ZERO,
    Kind,
    Poly,
    add,
    constant,
    scale,
    single,
    subtract,
)
from derivations.kernel.signs import (
    ANY,
    NOT_NEGATIVE,
    NOT_POSITIVE,
    NOT_ZERO,
    POSITIVE,
    Signs,
    magnitudes,
)
from derivations.terms import ONE
from derivations.terms.table import Table

_HALF = Fraction(1, 2)


class Elementary(NamedTuple):
    """All that the kernel knows of a function f of one real number u."""

    value: Callable[[Functions, Poly], Poly]
    """The normal form of f(u). With no law to apply, that is `single(close(name, [u]))`."""
    rate: Callable[[Functions, Poly], Poly]
    """f′(u)."""
    sign: Signs | Callable[[Signs], Signs]
    """The signs of f(u), or how they follow from those of u."""
    domain: Signs
    """The signs of u for which the head f(u) has a value."""
    is_logarithmic: bool = False
    """Whether `rate` is that of log|f(u)|, so that f(u) stays as a factor."""


def _reciprocal(algebra: Functions, u: Poly) -> Poly:
    return algebra.power(u, -1)


def _lowered(algebra: Functions, u: Poly) -> list[Poly]:
    """u, u − 1, u − 2 and so on, down to the last that is known to be positive."""
    most = max(int(u.get((), fmpq(0))), 0) + 2
    algebra.spend(most * (most + len(u)))
    steps = [subtract(u, constant(k)) for k in range(most + 1)]
    while len(steps) > 1 and algebra.sign(steps[-1]) != POSITIVE:
        steps.pop()
    return steps


def _gamma(algebra: Functions, u: Poly) -> Poly:
    """Γ(u + 1) = uΓ(u), Γ(1) = 1 and Γ(½) = √π."""
    steps = _lowered(algebra, u)
    if steps[-1] == constant(_HALF):
        return algebra.multiply(algebra.absolute(single(algebra.atom("pi")), _HALF), *steps[1:])
    rest = UNIT if steps[-1] == UNIT else single(algebra.close("gamma", steps[-1:]))
    return algebra.multiply(rest, *steps[1:])


def _digamma(algebra: Functions, u: Poly) -> Poly:
    """ψ(u + 1) = ψ(u) + 1/u."""
    steps = _lowered(algebra, u)
    rest = single(algebra.close("digamma", steps[-1:]))
    return add([rest, *(algebra.power(step, -1) for step in steps[1:])])


def _trigamma(algebra: Functions, u: Poly) -> Poly:
    """Nothing is known of ψ′ but that it is smooth."""
    return call(algebra, "call", Signature("ψ′", (), ((ONE, ONE),)), [u])


def _wave(x: Poly, y: Poly, algebra: Functions, u: Poly) -> Poly:
    """x·cos u − y·sin u, by the addition formulas."""
    times = algebra.multiply
    for monomial, coefficient in u.items():
        if {monomial: 1} == single(algebra.atom("pi")) and (2 * coefficient).denominator == 1:
            cos, sin, count = ZERO, UNIT, int(2 * coefficient) % 4
        else:
            angle, count = {monomial: fmpq(1, coefficient.denominator)}, int(coefficient.numerator)
            cos, sin = single(algebra.close("cos", [angle])), single(algebra.close("sin", [angle]))
        sin = scale(sin, -1) if count < 0 else sin
        for _ in range(abs(count)):
            x, y = subtract(times(x, cos), times(y, sin)), add([times(x, sin), times(y, cos)])
    return x


def _odd(name: Kind, algebra: Functions, u: Poly) -> Poly:
    atom, side = min((algebra.close(name, [scale(u, side)]), side) for side in (1, -1))
    return scale(single(atom), side) if u else ZERO


def _bell(algebra: Functions, u: Poly) -> Poly:
    height = scale(algebra.absolute(single(algebra.atom("pi")), -_HALF), 2)
    return algebra.multiply(height, algebra.exp(scale(algebra.power(u, 2), -1)))


def _step(algebra: Functions, u: Poly) -> Poly:
    if (signs := algebra.sign(u)) <= NOT_POSITIVE:
        return ZERO
    if signs == POSITIVE:
        return UNIT
    if signs == NOT_ZERO:
        side = algebra.multiply(algebra.absolute(u), _reciprocal(algebra, u))
        return scale(add([UNIT, side]), _HALF)
    return single(algebra.close("step", [scale(u, 1 / max(map(abs, u.values())))]))


_COS, _SIN = partial(_wave, UNIT, ZERO), partial(_wave, ZERO, constant(-1))
_ABS = Elementary(Functions.absolute, _reciprocal, magnitudes, ANY, True)
ELEMENTARY: Table[str, Elementary] = Table(
    "the kernel",
    {
        "exp": Elementary(Functions.exp, lambda f, u: UNIT, POSITIVE, ANY, True),
        "log": Elementary(Functions.log, _reciprocal, ANY, NOT_ZERO),
        "abs": _ABS,
        "sqrt": _ABS._replace(value=lambda f, u: f.absolute(u, _HALF)),  # Its head is that of abs.
        "gamma": Elementary(_gamma, _digamma, POSITIVE, POSITIVE, True),
        "digamma": Elementary(_digamma, _trigamma, ANY, POSITIVE),
        "cos": Elementary(_COS, lambda f, u: scale(_SIN(f, u), -1), ANY, ANY),
        "sin": Elementary(_SIN, _COS, ANY, ANY),
        "arctan": Elementary(
            partial(_odd, "arctan"),
            lambda f, u: _reciprocal(f, add([UNIT, f.power(u, 2)])),
            lambda signs: signs,
            ANY,
        ),
        "erf": Elementary(partial(_odd, "erf"), _bell, lambda signs: signs, ANY),
        "step": Elementary(_step, lambda f, u: ZERO, NOT_NEGATIVE, ANY),
    },
)
