"""Values, witnesses and counterexamples for unknown functions, totals and means."""

from fractions import Fraction
from itertools import pairwise

import pytest
from flint import arb, fmpq

from derivations import terms as t
from derivations.evaluator import Point, Truth, Undefined, Work, precisely
from derivations.evaluator.model import Measure
from derivations.prover.counterexamples import Refuter
from derivations.prover.judging import judge
from derivations.prover.showing import counterexample_at
from derivations.prover.witnesses import can_hold
from derivations.terms import Derivative, Sum, Symbol, distributed, opaque, summation
from derivations.terms import expectation as E
from derivations.terms import variance as Var
from derivations.terms.definitions import exp, gamma, log, sqrt

n, p, K = (t.Size.named(name) for name in "npK")
a, b, s, x, y, k = map(Symbol, "absxyk")
X, Y, Z = (Symbol(name, random=True) for name in "XYZ")
i, c = t.Index("i", n), t.Index("c", K)
sample = Symbol("u", (n, t.ONE), random=True)
A, B = Symbol("A", (p, p)), Symbol("B", (p, p))
HALF = t.as_term(Fraction(1, 2))


def f(u):
    return opaque("f(#1)", u)


def eq(left, right):
    return t.relate(left, "=", right)


def total(body, lower=None, upper=None, variable=x):
    return t.integral(variable, body, t.interval(lower, upper))


def value(term, measure):
    return Point({}, {}, Work(3_000_000), measure=measure).scalar(term)


def counterexample(claim, *hypotheses):
    with precisely():
        refuter = Refuter(claim, hypotheses)
        point = refuter.quick()
        return point and str(counterexample_at(point, claim))


def has_witness(*statements):
    with precisely():
        return can_hold(statements, {}, Truth.NEARLY)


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


LAWS = {
    "normal": ((1, 4), 1, 4),
    "bernoulli": ((HALF / 2,), Fraction(1, 4), Fraction(3, 16)),
    "binomial": ((4, HALF), 2, 1),
    "poisson": ((3,), 3, 3),
    "uniform": ((1, 4), Fraction(5, 2), Fraction(3, 4)),
    "beta": ((2, 3), Fraction(2, 5), Fraction(1, 25)),
    "gamma": ((3, 2), Fraction(3, 2), Fraction(3, 4)),
    "exponential": ((2,), HALF, Fraction(1, 4)),
    "chi-squared": ((5,), 5, 10),
}


@pytest.mark.parametrize("name", t.LAWS)
def test_a_named_law_has_its_moments_and_a_density_that_agrees(name):
    parameters, mean, variance = LAWS[name]
    law = distributed(X, name, *parameters)
    # The root hides that the body is a polynomial, so that the density is used.
    by_density = eq(E(sqrt((X**2 + 1) ** 2)), 1 + t.as_term(variance) + t.as_term(mean) ** 2)
    assert has_witness(law, eq(E(X), mean), eq(Var(X), variance), by_density)
    assert counterexample(eq(Var(X), t.as_term(variance) + 1), law)


SIGMA = opaque(r"\Sigma_{#1}", c, size=(p, p))
SHARE, COUNT = opaque(r"\pi_{#1}", c), opaque("n_{#1}", c)
CAN_HOLD = {
    "a mixture": [t.Property(SIGMA, "positive definite"), SHARE > 0, eq(Sum(c, SHARE), 1)],
    "group sizes": [eq(Sum(c, summation(k, opaque("y_{#1#2}", c, k), 1, COUNT)), 0), COUNT > 1],
    "many logarithms": [
        log(t.Determinant(A + B)) + log(t.Determinant(A)) + log(f(a) + f(b)) + gamma(a * s) > b,
        t.Property(A + B, "positive definite"),
    ],
    "a defined function": [t.for_each(eq(f(x), 1 - exp(-a * x)), x), eq(f(1), HALF)],
    "a density": [t.for_each(f(x) > 0, x), eq(total(f(x)), 1)],
    "a covariance matrix": [
        eq(t.covariance(sample), s**2 * t.Identity(n)),
        eq(E(sample), 0),
        s > 0,
    ],
    "a covariance": [eq(Var(X), 1), eq(Var(Y), 1), eq(t.covariance(X, Y), HALF)],
    "a normal sample": [t.iid(sample), distributed(sample[i], "normal", a, s**2)],
    "an arg min": [eq(a, t.operator(r"\arg\min_{#1} #2", x, f(x))), a > 0],
    "a limit": [eq(t.limit(x, (1 + 1 / x) ** x, "+inf"), t.Constant("e"))],
}


@pytest.mark.parametrize("name", CAN_HOLD)
def test_a_witness_is_found(name):
    assert has_witness(*CAN_HOLD[name])


def test_a_long_chain_of_equations_is_met_at_once():
    links = [Symbol(f"a_{{{number}}}") for number in range(31)]
    steps = [eq(after, before + 1) for before, after in pairwise(links)]
    assert "is 30 and" in counterexample(eq(links[-1], 31), eq(links[0], 0), *steps)


@pytest.mark.parametrize("claim", [eq(E(Y, X) + 1, E(Y) + 1), eq(E(2 * X * Y), 2 * X * Y)])
def test_a_hint_may_ask_for_what_has_not_been_drawn(claim):
    assert judge(claim, search=False).status == "refuted"


def test_a_moment_that_does_not_exist_has_no_witness():
    assert not has_witness(distributed(X, "exponential", 1), E(1 / X) > 0)


PAIRS = [t.independent(X, Y), t.independent(Y, Z), t.independent(X, Z)]
MOMENTS = [eq(E(sample[i]), a), eq(Var(sample[i]), s**2), s > 0]
MEAN_VARIANCE = eq(Var(Sum(i, sample[i])), t.Dimension("n") * s**2)
REFUTED = [
    (eq(E(X**2), E(X) ** 2), [], "X = 0 or 1, each with probability 1/2"),
    (eq(E(X * Y * Z), E(X) * E(Y) * E(Z)), PAIRS, "each with probability 1/4"),
    (MEAN_VARIANCE, MOMENTS, "u = (-1, -1) or (1, 1)"),
    (eq(Var(Y), E(Var(Y, X))), [], "(Y, X) = "),
    (eq(Derivative(f(2 * a), a), t.slope(f, 2 * a)), [], "f(x) = x,"),
    (eq(f(a + b), f(a) + f(b)), [], "f(0) = 1"),
    (eq(t.integral(x, 1, t.members("S")), 1), [], "S = {"),
    (eq(total(exp(-a * x**2)), sqrt(t.Constant("pi")) / a), [a > 0], "a = 2"),
    (eq(E(exp(X)), exp(a + s)), [distributed(X, "normal", a, s)], "s = 1"),
]


@pytest.mark.parametrize(("claim", "hypotheses", "words"), REFUTED)
def test_a_counterexample_can_be_checked_by_hand(claim, hypotheses, words):
    assert words in counterexample(claim, *hypotheses)


LOWEST = t.operator(r"\min_{#1} #2", x, x**2)
NOT_REFUTED = {
    "mutual independence": (eq(E(X * Y * Z), E(X) * E(Y) * E(Z)), [t.independent(X, Y, Z)]),
    "an independent sample": (MEAN_VARIANCE, [*MOMENTS, t.independent_members(sample)]),
    "an operator": (eq(LOWEST, 0), []),
    "an operator in a hypothesis": (eq(a, 0), [eq(a, LOWEST)]),
    "a sample of a hypothesis": (f(t.as_term(1000)) < 5, [t.for_each(f(x) < 5, x)]),
    "an outcome of probability zero": (t.relate(X, "!=", 1), [distributed(X, "normal", 0, 1)]),
    "a narrow peak": (total(exp(-((10**6 * (x - HALF / 5)) ** 2)), 0, 1) > HALF**30, []),
    "a value among all values": (f(x) > 0, [t.for_each(f(x) > 0, x, t.values_of(x))]),
    "no derivative under the sign": (eq(Derivative(total(a**3 * exp(-(a**2) * x), 0), a), 1), []),
    "the same law": (eq(E(f(sample[i])), E(f(sample[1]))), [t.iid(sample)]),
}


@pytest.mark.parametrize("name", NOT_REFUTED)
def test_a_true_claim_has_no_counterexample(name):
    claim, hypotheses = NOT_REFUTED[name]
    assert not counterexample(claim, *hypotheses)


def test_variables_that_follow_one_draw_have_one_joint_law():
    from derivations import terms
    from derivations.prover import judge

    u, v, w = (terms.Symbol(name, random=True) for name in "UVW")
    mean, covariance = terms.expectation, terms.covariance
    total = mean(covariance(u, v, (w,))) + covariance(mean(u, w), mean(v, w))
    assert judge(terms.relate(covariance(u, v), "=", total)).status == "proved"


def test_a_condition_must_be_possible_under_the_law():
    from derivations import verify

    claim = r"\mathbb{E}[X / X] = 1"
    assert not verify(claim, [r"assume X \sim \mathrm{Poisson}(2)"])
    assert verify(claim, [r"assume X \sim \mathrm{Exp}(2)"])
