"""Each fact that the kernel takes from analysis, against Arb's rigorous quadrature and sums.

A tail is cut where it is far below the tolerance. All else is enclosed in balls.
"""

from fractions import Fraction
from functools import reduce
from itertools import pairwise
from operator import add, mul
from pathlib import Path

import pytest
from flint import acb, arb, fmpq

from derivations import terms as t
from derivations.evaluator import precisely
from derivations.kernel import Proof
from derivations.kernel.closed_forms import AT_INFINITY, MOMENTS, TOTALS
from derivations.prover.search import prove

X = t.Symbol("x")
TOLERANCE = 1e-12
FUNCTIONS = {"arctan": acb.atan, "abs": lambda z: acb(abs(z))}


def value(term, x=None, analytic=False):
    """Shares nothing with the kernel or the evaluator."""
    if term == X:
        return x
    if isinstance(term, t.Named):
        return value(term.value, x, analytic)
    parts = [value(child, x, analytic) for child in t.children(term)]
    match term:
        case t.Number(number):
            return acb(fmpq(number.numerator, number.denominator))
        case t.Constant("pi"):
            return acb.pi()
        case t.Add() | t.Mul() | t.Transpose():
            return reduce(add if isinstance(term, t.Add) else mul, parts)
        case t.Neg():
            return -parts[0]
        case t.Div():
            return parts[0] / parts[1]
        case t.Power():
            return parts[0].pow(parts[1], analytic=analytic)
        case t.Apply("log" | "sqrt" as name):
            return getattr(parts[0], name)(analytic=analytic)
    return (FUNCTIONS.get(term.function) or getattr(acb, term.function))(parts[0])


def total(body, domain):
    lower, upper = (end and value(end) for end in (domain.lower, domain.upper))
    if domain.kind == "integers":
        last = 400 if upper is None else int(upper.real.unique_fmpz())
        return sum(value(body, acb(k)) for k in range(int(lower.real.unique_fmpz()), last + 1))
    if lower is None:
        return acb.integral(lambda x, a: value(body, x, a), -30, 30, rel_tol=1e-16)

    def stretched(u, analytic):
        """With the ends moved to infinity, where the integrand dies out."""
        if upper is None:
            x, slope = lower + u.exp(), u.exp()
        else:
            x = lower + (upper - lower) / (1 + (-u).exp())
            slope = (upper - lower) / (2 + u.exp() + (-u).exp())
        return value(body, x, analytic) * slope

    cuts = [-60, -30, -10, -3, 0, 3, 6, 10, 30, 60]
    pieces = pairwise(cuts)
    return sum(acb.integral(stretched, a, b, abs_tol=1e-14, rel_tol=1e-14) for a, b in pieces)


def numbers(text):
    return [t.as_term(Fraction(word)) for word in text.split()]


def assert_agrees(found, form):
    assert all(prove(need) for need in form.needs)
    assert abs(found - value(form.value)) < TOLERANCE


TOTAL_CASES = {
    "gaussian": ["1/3 2", "-2 3/4"],
    "gamma": ["3/4 2 1", "5/2 1/3 2", "-3/2 2 -1"],
    "beta": ["3/4 5/2", "3 7/3"],
    "tail": ["-3/2 2", "-4 1/3"],
    "power": ["2/3 2", "3 1/3"],
    "geometric": ["2/3", "-1/2"],
    "exponential": ["3", "-5/2"],
    "binomial": ["2/3 -3 5", "2 3 0"],
}
MOMENT_CASES = {
    "normal": ["2/3 -1 3/2"],
    "bernoulli": ["2/3 1/5"],
    "binomial": ["-2/3 6 1/5"],
    "poisson": ["1/2 7/3"],
    "beta": ["-1/2 4/3 5/2 9/4"],
    "gamma": ["-1/2 1/3 5/2 3/4", "2 -1 3/2 2"],
    "exponential": ["3/2 1/3 2"],
    "chi-squared": ["2 1/5 3"],
}
LIMIT_CASES = {
    "power": ["-1/2 3"],
    "exponential": ["7 -1/9"],
    "gaussian": ["3 5 1/9"],
    "erf": ["1/9 -4"],
    "arctan": ["1/9 -4"],
    "compound": ["3/2", "-2"],
}
LAW_CASES = {
    name: cases[0].split()[-t.LAWS[name].parameters :] for name, cases in MOMENT_CASES.items()
}


@pytest.mark.parametrize("name", TOTALS)
@precisely()
def test_a_total(name):
    for case in TOTAL_CASES[name]:
        form = TOTALS[name](X, *numbers(case))
        assert_agrees(total(form.body, form.domain), form)


@pytest.mark.parametrize("name", MOMENTS)
@precisely()
def test_a_moment(name):
    row, law = MOMENTS[name], t.LAWS[name]
    for case in MOMENT_CASES[name]:
        form, parameters = row(X, *numbers(case)), numbers(case)[-law.parameters :]
        weighted = form.body * law.density(X, *parameters)
        assert_agrees(total(weighted, law.support(*parameters)), form)


@pytest.mark.parametrize("name", t.LAWS)
@precisely()
def test_a_density_has_mass_one(name):
    law, parameters = t.LAWS[name], numbers(" ".join({**LAW_CASES, "uniform": ["-1 2"]}[name]))
    assert abs(total(law.density(X, *parameters), law.support(*parameters)) - 1) < TOLERANCE


@pytest.mark.parametrize("name", AT_INFINITY)
@precisely()
def test_a_limit(name):
    for case in LIMIT_CASES[name]:
        form = AT_INFINITY[name](X, *numbers(case))
        assert_agrees(value(form.body, acb(10**40)), form)


def test_the_rows_for_vectors_are_products_of_those_for_scalars_along_their_axes():
    """With A = RᵀDR for a rotation R, the change of variable y = Rx takes them apart."""
    rotation = t.Block(tuple(tuple(numbers(row)) for row in ("3/5 4/5", "-4/5 3/5")))
    scales, centre, slope = (t.Block(tuple(zip(numbers(x)))) for x in ("2 3", "1 -2", "1/2 5"))
    matrix, x = rotation.T * t.Diag(scales) * rotation, t.Symbol("x", slope.shape)
    turned, middle = rotation * slope, rotation * centre
    gaussian, normal = TOTALS["gaussian"], MOMENTS["normal"]
    for whole, parts in (
        (gaussian(x, slope, matrix), [gaussian(X, turned[k], scales[k]) for k in (1, 2)]),
        (
            normal(x, slope, centre, matrix),
            [normal(X, turned[k], middle[k], scales[k]) for k in (1, 2)],
        ),
    ):
        body = t.Mul(
            tuple(t.substitute(p.body, {X: (rotation * x)[k + 1]}) for k, p in enumerate(parts))
        )
        assert prove(t.relate(whole.body, "=", body), search=False)
        assert prove(t.relate(whole.value, "=", parts[0].value * parts[1].value), search=False)


def atom_value(head):
    if head.kind == "pi":
        return acb.pi()
    inner = poly_value(head.bodies[0])
    if head.kind in ("number", "group"):
        return inner
    if head.kind == "call":
        return inner.polygamma(1)
    inner = acb(abs(inner)) if head.kind == "log" else inner
    return (FUNCTIONS.get(head.kind) or getattr(acb, head.kind))(inner)


def poly_value(poly):
    powers = (
        [atom_value(a[0]) ** acb(fmpq(k.numerator, k.denominator)) for a, k in m] for m in poly
    )
    return sum(
        (reduce(mul, fs, acb(c)) for fs, c in zip(powers, poly.values(), strict=True)), acb(0)
    )


@pytest.mark.parametrize("name", ["gamma", "digamma", "sin", "cos", "arctan", "erf"])
@precisely()
def test_the_normal_form_and_the_derivative_of_a_function(name):
    pi, root = t.Constant("pi"), t.Apply("sqrt", t.as_term(2))
    lowering = Proof(t.relate(0, "=", 0), (), {}, 1_000_000).lowering
    term = t.Apply(name, X)
    for point in (*numbers("5 7/2 10/3"), 3 * root + 2, 3 * pi / 2 - root / 3, pi + 3):
        found = poly_value(lowering.scalar(t.substitute(term, {X: point}), {}))
        assert abs(found - value(term, value(point))) < TOLERANCE
        slope = poly_value(lowering.scalar(t.At(t.Derivative(term, X), ((X, point),)), {}))
        step = acb(arb(2) ** -80)
        quotient = (value(term, value(point) + step) - value(term, value(point))) / step
        assert abs(slope - quotient) < TOLERANCE


def test_the_manual_lists_each_row():
    manual = (Path(__file__).parents[2] / "docs" / "trust.md").read_text(encoding="utf-8")
    assert [name for name in (*TOTALS, *MOMENTS, *AT_INFINITY) if f"`{name}`" not in manual] == []
