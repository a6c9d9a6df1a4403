"""Integrals and series lie in narrow balls, and what diverges has no value."""

from fractions import Fraction

import pytest
from flint import arb, fmpq

from derivations import terms as t
from derivations.evaluator import Point, Undefined, Work, precisely
from derivations.evaluator.model import Measure
from derivations.terms import Symbol, summation
from derivations.terms.definitions import exp, log

x, y, k = map(Symbol, "xyk")
HALF = t.as_term(Fraction(1, 2))


def total(body, lower=None, upper=None, variable=x):
    return t.integral(variable, body, t.interval(lower, upper))


def value(term, measure):
    return Point({}, {}, Work(3_000_000), measure=measure).scalar(term)


TOTALS = {
    "Gaussian": (total(exp(-((x - 3) ** 2) / 2)), lambda: (2 * arb.pi()).sqrt()),
    "Gamma with a pole": (total(x**-HALF * exp(-x), 0), lambda: arb.pi().sqrt()),
    "Beta with two poles": (total((x * (1 - x)) ** -HALF, 0, 1), arb.pi),
    "heavy tails": (total(1 / (1 + x**2)), arb.pi),
    "Pareto": (total(x**-3, 2), lambda: fmpq(1, 8)),
    "logarithm": (total(log(x), 0, 1), lambda: -1),
    "kink": (total(abs(x), -1, 2), lambda: fmpq(5, 2)),
    "backwards": (total(exp(x), 1, 0), lambda: 1 - arb(1).exp()),
    "logistic": (total(exp(-x) / (1 + exp(-x)) ** 2), lambda: 1),
    "Gumbel": (total(exp(-x - exp(-x))), lambda: 1),
    "geometric": (summation(k, k * HALF**k, 1, None), lambda: 2),
    "exponential": (summation(k, 3**k / t.factorial(k), 0, None), lambda: arb(3).exp()),
    "Basel": (summation(k, 1 / k**2, 1, None), lambda: arb.pi() ** 2 / 6),
    "under the sign": (t.slope(lambda u: total(exp(-u * x), 0), t.as_term(2)), lambda: -0.25),
}


@pytest.mark.parametrize("measure", [Measure.APPROXIMATE, Measure.RIGOROUS])
@pytest.mark.parametrize("name", TOTALS)
def test_a_total_lies_in_its_narrow_ball(name, measure):
    term, exact = TOTALS[name]
    with precisely():
        found = arb(value(term, measure))
        assert found.contains(arb(exact()))
        assert found.rad() < 0.02


DIVERGENT = {
    "harmonic": summation(k, 1 / k, 1, None),
    "constant": summation(k, 1, 0, None),
    "pole inside": total(1 / (x - HALF / 3) ** 2, -1, 1),
    "odd pole inside": total(1 / (3 * x - 1), -1, 1),
    "pole at an end": total(1 / (1 - x), 0, 1),
    "Cauchy mean": total(x / (1 + x**2)),
    "not absolutely": total(t.Apply("sin", x) / x, 1),
    "growth": total(exp(x / 100 - 50), 0),
}


@pytest.mark.parametrize("measure", [Measure.APPROXIMATE, Measure.RIGOROUS])
@pytest.mark.parametrize("name", DIVERGENT)
def test_what_diverges_has_no_value(name, measure):
    with precisely(), pytest.raises(Undefined):
        value(DIVERGENT[name], measure)


def test_a_polynomial_is_integrated_exactly():
    inner = total(8 * x * y, 0, y)
    assert value(total(inner, 0, 1, y), Measure.APPROXIMATE) == fmpq(1)
