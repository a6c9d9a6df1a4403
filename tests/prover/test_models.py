"""Witnesses and counterexamples for unknown functions, totals and means."""

from fractions import Fraction
from itertools import pairwise

import pytest
from support.vocabulary import equal, f

from derivations import terms as t
from derivations import verify
from derivations.evaluator import Truth, precisely
from derivations.prover.counterexamples import Refuter
from derivations.prover.judging import judge
from derivations.prover.showing import counterexample_at
from derivations.prover.witnesses import can_hold
from derivations.terms import Derivative, Sum, Symbol, distributed, opaque, summation
from derivations.terms import expectation as E
from derivations.terms import variance as Var
from derivations.terms.definitions import exp, gamma, log, sqrt

n, p, K = (t.Size.named(name) for name in "npK")
a, b, s, x, k = map(Symbol, "absxk")
X, Y, Z = (Symbol(name, random=True) for name in "XYZ")
i, c = t.Index("i", n), t.Index("c", K)
sample = Symbol("u", (n, t.ONE), random=True)
A, B = Symbol("A", (p, p)), Symbol("B", (p, p))
HALF = t.as_term(Fraction(1, 2))


def total(body, lower=None, upper=None, variable=x):
    return t.integral(variable, body, t.interval(lower, upper))


def counterexample(claim, *hypotheses):
    with precisely():
        refuter = Refuter(claim, hypotheses)
        point = refuter.quick()
        return point and str(counterexample_at(point, claim))


def has_witness(*statements):
    with precisely():
        return can_hold(statements, {}, Truth.NEARLY)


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
    by_density = equal(E(sqrt((X**2 + 1) ** 2)), 1 + t.as_term(variance) + t.as_term(mean) ** 2)
    assert has_witness(law, equal(E(X), mean), equal(Var(X), variance), by_density)
    assert counterexample(equal(Var(X), t.as_term(variance) + 1), law)


SIGMA = opaque(r"\Sigma_{#1}", c, size=(p, p))
SHARE, COUNT = opaque(r"\pi_{#1}", c), opaque("n_{#1}", c)
CAN_HOLD = {
    "a mixture": [t.Property(SIGMA, "positive definite"), SHARE > 0, equal(Sum(c, SHARE), 1)],
    "group sizes": [equal(Sum(c, summation(k, opaque("y_{#1#2}", c, k), 1, COUNT)), 0), COUNT > 1],
    "many logarithms": [
        log(t.Determinant(A + B)) + log(t.Determinant(A)) + log(f(a) + f(b)) + gamma(a * s) > b,
        t.Property(A + B, "positive definite"),
    ],
    "a defined function": [t.for_each(equal(f(x), 1 - exp(-a * x)), x), equal(f(1), HALF)],
    "a density": [t.for_each(f(x) > 0, x), equal(total(f(x)), 1)],
    "a covariance matrix": [
        equal(t.covariance(sample), s**2 * t.Identity(n)),
        equal(E(sample), 0),
        s > 0,
    ],
    "a covariance": [equal(Var(X), 1), equal(Var(Y), 1), equal(t.covariance(X, Y), HALF)],
    "a normal sample": [t.iid(sample), distributed(sample[i], "normal", a, s**2)],
    "an arg min": [equal(a, t.operator(r"\arg\min_{#1} #2", x, f(x))), a > 0],
    "a limit": [equal(t.limit(x, (1 + 1 / x) ** x, "+inf"), t.Constant("e"))],
}


@pytest.mark.parametrize("name", CAN_HOLD)
def test_a_witness_is_found(name):
    assert has_witness(*CAN_HOLD[name])


def test_a_long_chain_of_equations_is_met_at_once():
    links = [Symbol(f"a_{{{number}}}") for number in range(31)]
    steps = [equal(after, before + 1) for before, after in pairwise(links)]
    assert "is 30 and" in counterexample(equal(links[-1], 31), equal(links[0], 0), *steps)


@pytest.mark.parametrize("claim", [equal(E(Y, X) + 1, E(Y) + 1), equal(E(2 * X * Y), 2 * X * Y)])
def test_a_hint_may_ask_for_what_has_not_been_drawn(claim):
    assert judge(claim, search=False).status == "refuted"


def test_a_moment_that_does_not_exist_has_no_witness():
    assert not has_witness(distributed(X, "exponential", 1), E(1 / X) > 0)


PAIRS = [t.independent(X, Y), t.independent(Y, Z), t.independent(X, Z)]
MOMENTS = [equal(E(sample[i]), a), equal(Var(sample[i]), s**2), s > 0]
MEAN_VARIANCE = equal(Var(Sum(i, sample[i])), t.Dimension("n") * s**2)
REFUTED = [
    (equal(E(X**2), E(X) ** 2), [], "X = 0 or 1, each with probability 1/2"),
    (equal(E(X * Y * Z), E(X) * E(Y) * E(Z)), PAIRS, "each with probability 1/4"),
    (MEAN_VARIANCE, MOMENTS, "u = (-1, -1) or (1, 1)"),
    (equal(Var(Y), E(Var(Y, X))), [], "(Y, X) = "),
    (equal(Derivative(f(2 * a), a), t.slope(f, 2 * a)), [], "f(x) = x,"),
    (equal(f(a + b), f(a) + f(b)), [], "f(0) = 1"),
    (equal(t.integral(x, 1, t.members("S")), 1), [], "S = {"),
    (equal(total(exp(-a * x**2)), sqrt(t.Constant("pi")) / a), [a > 0], "a = 2"),
    (equal(E(exp(X)), exp(a + s)), [distributed(X, "normal", a, s)], "s = 1"),
]


@pytest.mark.parametrize(("claim", "hypotheses", "words"), REFUTED)
def test_a_counterexample_can_be_checked_by_hand(claim, hypotheses, words):
    assert words in counterexample(claim, *hypotheses)


LOWEST = t.operator(r"\min_{#1} #2", x, x**2)
NOT_REFUTED = {
    "mutual independence": (equal(E(X * Y * Z), E(X) * E(Y) * E(Z)), [t.independent(X, Y, Z)]),
    "an independent sample": (MEAN_VARIANCE, [*MOMENTS, t.independent_members(sample)]),
    "an operator": (equal(LOWEST, 0), []),
    "an operator in a hypothesis": (equal(a, 0), [equal(a, LOWEST)]),
    "a sample of a hypothesis": (f(t.as_term(1000)) < 5, [t.for_each(f(x) < 5, x)]),
    "an outcome of probability zero": (t.relate(X, "!=", 1), [distributed(X, "normal", 0, 1)]),
    "a narrow peak": (total(exp(-((10**6 * (x - HALF / 5)) ** 2)), 0, 1) > HALF**30, []),
    "a value among all values": (f(x) > 0, [t.for_each(f(x) > 0, x, t.values_of(x))]),
    "no derivative under the sign": (
        equal(Derivative(total(a**3 * exp(-(a**2) * x), 0), a), 1),
        [],
    ),
    "the same law": (equal(E(f(sample[i])), E(f(sample[1]))), [t.iid(sample)]),
}


@pytest.mark.parametrize("name", NOT_REFUTED)
def test_a_true_claim_has_no_counterexample(name):
    claim, hypotheses = NOT_REFUTED[name]
    assert not counterexample(claim, *hypotheses)


def test_a_condition_must_be_possible_under_the_law():
    claim = r"\mathbb{E}[X / X] = 1"
    assert not verify(claim, [r"assume X \sim \mathrm{Poisson}(2)"])
    assert verify(claim, [r"assume X \sim \mathrm{Exp}(2)"])


def test_variables_that_follow_one_draw_have_one_joint_law():
    parts = E(t.covariance(X, Y, (Z,))) + t.covariance(E(X, Z), E(Y, Z))
    assert judge(equal(t.covariance(X, Y), parts)).status == "proved"
