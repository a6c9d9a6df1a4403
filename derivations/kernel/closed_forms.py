"""The facts taken from analysis: integrals, series, moments and limits that have a closed form.

`docs/trust.md` lists each row, and a test checks it against rigorous numerics.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from derivations import terms as t
from derivations.terms import Domain, Statement, Term, integers, interval
from derivations.terms.definitions import exp, gamma, log, sqrt
from derivations.terms.distributions import PI


class ClosedForm(NamedTuple):
    """Where the needs hold, the total, mean or limit of the body is the value."""

    body: Term
    value: Term
    needs: list[Statement]
    domain: Domain = t.REALS
    varied: int = 1
    """By how many of its first parameters it may be differentiated."""


def _gaussian(x: Term, b: Term, a: Term) -> ClosedForm:
    if x.shape == t.SCALAR:
        return ClosedForm(exp(b * x - a * x**2), sqrt(PI / a) * exp(b**2 / (4 * a)), [a > 0])
    scale = PI ** (t.size_term(x.shape[0]) / 2) / sqrt(t.Determinant(a))
    value = scale * exp(b.T * a**-1 * b / 4)
    return ClosedForm(exp(b.T * x - x.T * a * x), value, [t.Property(a, "positive definite")])


def _gamma(x: Term, a: Term, b: Term, c: Term) -> ClosedForm:
    body, value = x ** (a - 1) * exp(-(b * x**c)), gamma(a / c) / (abs(c) * b ** (a / c))
    return ClosedForm(body, value, [a / c > 0, b > 0], interval(0, None), varied=2)


def _beta(x: Term, a: Term, b: Term) -> ClosedForm:
    body = x ** (a - 1) * (1 - x) ** (b - 1)
    return ClosedForm(body, t.beta_function(a, b), [a > 0, b > 0], interval(0, 1), varied=2)


def _power(side: int, x: Term, a: Term, m: Term) -> ClosedForm:
    domain = interval(0, m) if side > 0 else interval(m, None)
    return ClosedForm(x ** (a - 1), side * m**a / a, [side * a > 0, m > 0], domain)


def _binomial(k: Term, x: Term, y: Term, n: Term) -> ClosedForm:
    body = t.binomial(n, k) * x**k * y ** (n - k)
    return ClosedForm(body, (x + y) ** n, [n >= 0], integers(0, n), varied=2)


def _gamma_law(x: Term, s: Term, u: Term, a: Term, b: Term) -> ClosedForm:
    value = gamma(a + s) / gamma(a) * b**a / (b - u) ** (a + s)
    return ClosedForm(x**s * exp(u * x), value, [a + s > 0, u < b], varied=2)


def _beta_law(x: Term, s: Term, u: Term, a: Term, b: Term) -> ClosedForm:
    value = t.beta_function(a + s, b + u) / t.beta_function(a, b)
    return ClosedForm(x**s * (1 - x) ** u, value, [a + s > 0, b + u > 0], varied=2)


Row = Callable[..., ClosedForm]
TOTALS: dict[str, Row] = {
    "gaussian": _gaussian,
    "gamma": _gamma,
    "beta": _beta,
    "power": partial(_power, 1),
    "tail": partial(_power, -1),
    "geometric": lambda k, r: ClosedForm(r**k, 1 / (1 - r), [r > -1, r < 1], integers(0, None)),
    "exponential": lambda k, r: ClosedForm(r**k / t.factorial(k), exp(r), [], integers(0, None)),
    "binomial": _binomial,
}
MOMENTS: dict[str, Row] = {
    "normal": lambda x, u, m, v: ClosedForm(exp(u.T * x), exp(u.T * m + u.T * v * u / 2), []),
    "bernoulli": lambda x, u, p: ClosedForm(exp(u * x), 1 - p + p * exp(u), []),
    "binomial": lambda x, u, n, p: ClosedForm(exp(u * x), (1 - p + p * exp(u)) ** n, []),
    "poisson": lambda x, u, rate: ClosedForm(exp(u * x), exp(rate * (exp(u) - 1)), []),
    "beta": _beta_law,
    "gamma": _gamma_law,
    "exponential": lambda x, s, u, rate: _gamma_law(x, s, u, t.as_term(1), rate),
    "chi-squared": lambda x, s, u, k: _gamma_law(x, s, u, k / 2, t.as_term(1) / 2),
}
AT_INFINITY: dict[str, Row] = {
    "power": lambda x, p, k: ClosedForm(x**p * log(x) ** k, t.as_term(0), [p < 0]),
    "exponential": lambda x, p, b: ClosedForm(x**p * exp(b * x), t.as_term(0), [b < 0]),
    "gaussian": lambda x, p, b, a: ClosedForm(x**p * exp(b * x - a * x**2), t.as_term(0), [a > 0]),
    "erf": lambda x, a, b: ClosedForm(t.Apply("erf", a * x + b), t.as_term(1), [a > 0]),
    "arctan": lambda x, a, b: ClosedForm(t.Apply("arctan", a * x + b), PI / 2, [a > 0]),
    "compound": lambda x, a: ClosedForm((1 + a / x) ** x, exp(a), []),
}
