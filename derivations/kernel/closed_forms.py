"""The facts taken from analysis: integrals, series, moments and limits that have a closed form.

`docs/trust.md` lists each row, and a test checks it against rigorous numerics.
"""

from __future__ import annotations

from collections.abc import Callable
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


def _gaussian(x: Term, b: Term, a: Term) -> ClosedForm:
    if x.shape == t.SCALAR:
        return ClosedForm(exp(b * x - a * x**2), sqrt(PI / a) * exp(b**2 / (4 * a)), [a > 0])
    scale = PI ** (t.size_term(x.shape[0]) / 2) / sqrt(t.Determinant(a))
    value = scale * exp(b.T * a**-1 * b / 4)
    return ClosedForm(exp(b.T * x - x.T * a * x), value, [t.Property(a, "positive definite")])


def _gamma(x: Term, a: Term, b: Term, c: Term) -> ClosedForm:
    value = gamma(a / c) / (abs(c) * b ** (a / c))
    return ClosedForm(x ** (a - 1) * exp(-(b * x**c)), value, [a / c > 0, b > 0], interval(0, None))


def _binomial(k: Term, x: Term, y: Term, n: Term) -> ClosedForm:
    body = t.binomial(n, k) * x**k * y ** (n - k)
    return ClosedForm(body, (x + y) ** n, [n >= 0], integers(0, n))


def _gamma_law(x: Term, s: Term, u: Term, a: Term, b: Term) -> ClosedForm:
    value = gamma(a + s) / gamma(a) * b**a / (b - u) ** (a + s)
    return ClosedForm(x**s * exp(u * x), value, [a + s > 0, u < b])


def _beta_law(x: Term, s: Term, u: Term, a: Term, b: Term) -> ClosedForm:
    value = t.beta_function(a + s, b + u) / t.beta_function(a, b)
    return ClosedForm(x**s * (1 - x) ** u, value, [a + s > 0, b + u > 0])


Rows = dict[str, tuple[int, Callable[..., ClosedForm]]]
"""By how many of the first parameters the row may be differentiated, and the row."""

TOTALS: Rows = {
    "gaussian": (1, _gaussian),
    "gamma": (2, _gamma),
    "beta": (
        2,
        lambda x, a, b: ClosedForm(
            x ** (a - 1) * (1 - x) ** (b - 1), t.beta_function(a, b), [a > 0, b > 0], interval(0, 1)
        ),
    ),
    "tail": (
        1,
        lambda x, a, m: ClosedForm(x ** (a - 1), -(m**a) / a, [a < 0, m > 0], interval(m, None)),
    ),
    "power": (
        1,
        lambda x, a, m: ClosedForm(x ** (a - 1), m**a / a, [a > 0, m > 0], interval(0, m)),
    ),
    "geometric": (
        1,
        lambda k, r: ClosedForm(r**k, 1 / (1 - r), [r > -1, r < 1], integers(0, None)),
    ),
    "exponential": (
        1,
        lambda k, r: ClosedForm(r**k / t.factorial(k), exp(r), [], integers(0, None)),
    ),
    "binomial": (2, _binomial),
}
MOMENTS: Rows = {
    "normal": (1, lambda x, u, m, v: ClosedForm(exp(u.T * x), exp(u.T * m + u.T * v * u / 2), [])),
    "bernoulli": (1, lambda x, u, p: ClosedForm(exp(u * x), 1 - p + p * exp(u), [])),
    "binomial": (1, lambda x, u, n, p: ClosedForm(exp(u * x), (1 - p + p * exp(u)) ** n, [])),
    "poisson": (1, lambda x, u, rate: ClosedForm(exp(u * x), exp(rate * (exp(u) - 1)), [])),
    "beta": (2, _beta_law),
    "gamma": (2, _gamma_law),
    "exponential": (2, lambda x, s, u, rate: _gamma_law(x, s, u, t.as_term(1), rate)),
    "chi-squared": (2, lambda x, s, u, k: _gamma_law(x, s, u, k / 2, t.as_term(1) / 2)),
}
AT_INFINITY: dict[str, Callable[..., ClosedForm]] = {
    "power": lambda x, p, k: ClosedForm(x**p * log(x) ** k, t.as_term(0), [p < 0]),
    "exponential": lambda x, p, b: ClosedForm(x**p * exp(b * x), t.as_term(0), [b < 0]),
    "gaussian": lambda x, p, b, a: ClosedForm(x**p * exp(b * x - a * x**2), t.as_term(0), [a > 0]),
    "erf": lambda x, a, b: ClosedForm(t.Apply("erf", a * x + b), t.as_term(1), [a > 0]),
    "arctan": lambda x, a, b: ClosedForm(t.Apply("arctan", a * x + b), PI / 2, [a > 0]),
    "compound": lambda x, a: ClosedForm((1 + a / x) ** x, exp(a), []),
}
